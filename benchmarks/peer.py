"""The peer: Roundup's mail gateway, in process, on SQLite. One mail in, a commit, four mails out.

It runs in a process of its own, so that it shares the relay's interpreter no more than `serve` does.
"""

import io
import subprocess
import sys
import time
import uuid
from argparse import Namespace
from contextlib import contextmanager
from pathlib import Path

READERS = [f"reader{number}@players.test" for number in range(4)]
ISSUES = 50


@contextmanager
def running(folder, relay):
    """Yields a function that has the peer take some mails, and gives the seconds that each took."""
    command = [sys.executable, __file__, str(folder), str(relay.port)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def take(count):
            print(count, file=process.stdin, flush=True)
            times = [float(word) for word in process.stdout.readline().split()]
            for reader in READERS * count:
                relay.box(reader).get(timeout=10)
            return times

        yield take


def _main(folder, port):
    from roundup import instance, mailgw

    home = folder / "tracker"
    settings = (
        f"tracker_web=http://tracker.test/,mail_domain=game.test,mail_host=127.0.0.1,mail_port={port},"
        "mail_local_hostname=game.test,nosy_email_sending=multiple"
    )
    admin = [str(Path(sys.executable).with_name("roundup-admin")), "-i", str(home)]
    for words in (["install", "classic", "sqlite", settings], ["initialise", "password"]):
        subprocess.run([*admin, *words], check=True, stdout=subprocess.DEVNULL, stdin=subprocess.DEVNULL)
    tracker = instance.open(str(home), optimize=1)
    db = tracker.open("admin")
    users = [db.user.create(username=one, address=one, roles="User") for one in ["writer@players.test", *READERS]]
    for _ in range(ISSUES):
        db.issue.create(title="A game", nosy=users)
    db.commit()
    db.close()
    gateway, sent = mailgw.MailGW(tracker, Namespace(default_class="", set_value=[])), 0
    for line in sys.stdin:
        times = []
        for _ in range(int(line)):
            head = (
                f"From: writer@players.test\r\nTo: issue_tracker@game.test\r\n"
                f"Subject: Re: [issue{sent % ISSUES + 1}]\r\n"
                f"Message-ID: <{uuid.uuid4().hex}@players.test>\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n"
            )
            began = time.perf_counter()
            gateway.main(io.BytesIO(head.encode() + b"3 5\r\n"))
            times.append(time.perf_counter() - began)
            sent += 1
        print(*times, flush=True)


if __name__ == "__main__":
    _main(Path(sys.argv[1]), int(sys.argv[2]))
