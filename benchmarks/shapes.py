"""What the heaviest shapes of mail cost: `python -m benchmarks.shapes [SHAPE...]`.

Each shape is sent by a player, so that none of it is passed over. The reader alone is timed on each at sizes below
the limits; `ketchup receive` and the listener are measured on each at a tenth of the largest size, and at the largest.
"""

import base64
import os
import re
import smtplib
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.scale import scaled
from ketchup_pbem import incoming
from ketchup_pbem.incoming.commands.grammar import parse_line
from tests.support.club import Club
from tests.support.serving import KETCHUP, Serve, in_real_time

LARGEST = incoming.MAX_BYTES - 2000
TEXT, HTML = "Content-Type: text/plain\r\n\r\n", "Content-Type: text/html\r\n\r\n"
MIXED = "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n"
BASE64 = "Content-Transfer-Encoding: base64\r\n"
NESTED = "".join(f"Content-Type: multipart/mixed; boundary={n}.\r\n\r\n--{n}.\r\n" for n in range(19))
SIGNED = bytes.fromhex("308006092a864886f70d010702a08030800201013100308006092a864886f70d010701a08024800403333333")
# A child's peak memory starts from its parent's, so a small process stands between.
METER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)"""

# How a mail starts, after its usual headers, and what it then repeats.
SHAPES = {
    "a bare move, for comparison": (TEXT + "3", ""),
    "prose": (TEXT, "I thought about the 4 for a while, and then about lunch at noon today\r\n"),
    "digits": (TEXT, "3,4,5,6,7," * 6 + "\r\n"),
    "commas": (TEXT, "away " + ", " * 290 + "x\r\n"),
    "one line": (TEXT + "👍", "word "),
    "blank lines": (TEXT + "3", "\r\n"),
    "quote": (TEXT + "3\r\n", ">\r\n"),
    "quote headers": (TEXT, "On 3 May 2027 at 9:30, Ketch Up <k@g.example> wrote:\r\n> x\r\n"),
    "fields": (TEXT, "Colour: red\r\n\r\nx\r\n"),
    "style words": (HTML + "<a ", "text-decoration"),
    "tags": (HTML, "<a>"),
    "entities": (HTML, "&amp"),
    "picture": (HTML + '3<img src="data:image/png;base64,', "QUJD" * 19 + "\r\n"),
    "attachment": (f"{MIXED}\r\n3\r\n--b\r\nContent-Type: image/png\r\n{BASE64}\r\n", "QUJD" * 19 + "\r\n"),
    "parts": (MIXED, "\r\n" + "word " * 10 + "\r\n--b\r\n"),
    "nesting": (NESTED + "\r\n", "\r\n--"),
    "padding": (BASE64 + TEXT, "Mw=="),
    "headers": ("", "To: a\r\n"),
    "bounce": (f"{MIXED}Content-Type: message/delivery-status\r\n\r\n", "Action: failed\r\n"),
    "signed": (f"{BASE64}Content-Type: application/pkcs7-mime\r\n\r\n{base64.b64encode(SIGNED).decode()}", "BAEz"),
}


def build(shape, size, head=b"From: ann@players.test\r\n"):
    start, unit = (piece.encode() for piece in SHAPES[shape])
    return head + start + unit * (size // max(len(unit), 1)) + b"\r\n"


def reading_ms(raw):
    """The least processor time of three."""
    times = []
    for _ in range(3):
        parse_line.cache_clear()
        start = time.process_time()
        incoming.read(raw)
        times.append(time.process_time() - start)
    return min(times) * 1000


def head_for(club):
    turn = club.start("ann", "bot").last
    return f"From: {turn.to}\r\nTo: {turn.reply_to}\r\nMessage-ID: <{os.urandom(8).hex()}@x>\r\n".encode()


def by_pipe(club, shape, size):
    """Processor seconds and peak megabytes of the whole process."""
    with tempfile.TemporaryFile() as file:
        file.write(build(shape, size, head_for(club)))
        file.seek(0)
        command = [sys.executable, "-c", METER, *KETCHUP, "--config", club.config_file, "receive"]
        seconds, kilobytes = subprocess.check_output(command, stdin=file).split()
    return float(seconds), int(kilobytes) / 1024


def by_listener(club, serve, shape, size):
    """The processor seconds that the mail adds to `serve`, and its peak megabytes so far."""
    raw, process = build(shape, size, head_for(club)), Path(f"/proc/{serve.process.pid}")

    def seconds():
        return sum(map(int, (process / "stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")

    before = seconds()
    with smtplib.SMTP("127.0.0.1", serve.port, "players.test", timeout=120) as client:
        client.sendmail("ann@players.test", ["ketchup@game.test"], raw)
    return seconds() - before, int(re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())[1]) / 1024


def main(shapes):
    print("| Shape | Reader, 3 kB | 30 kB | `receive`, 2.5 MiB | 25 MiB | Listener, 2.5 MiB | 25 MiB |")
    print("|---" * 7 + "|")
    sizes = scaled((LARGEST // 10, LARGEST), (30_000, 60_000))
    for shape in shapes:
        with tempfile.TemporaryDirectory() as folder, closing(in_real_time(Club(Path(folder)))) as club:
            costs = [by_pipe(club, shape, size) for size in sizes]
            with Serve(club) as serve:
                costs += [by_listener(club, serve, shape, size) for size in sizes]
        cells = [f"{reading_ms(build(shape, size)):.0f} ms" for size in (3_000, 30_000)]
        cells += [f"{seconds:.1f} s, {megabytes:.0f} MB" for seconds, megabytes in costs]
        print(f"| {shape} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or scaled(SHAPES, list(SHAPES)[:2]))
