"""A private Postfix on loopback, in front of a Dovecot. It asks no DNS and relays nowhere."""

import os
import re
import shutil
import smtplib
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.dovecot import PASSWORD, listens
from tests.support.machine import IS_ROOT, eventually, need
from tests.support.ports import free_port

_DAEMONS = """
cleanup unix n - n - 0 cleanup
qmgr unix n - n 300 1 qmgr
tlsmgr unix - - n 1000? 1 tlsmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
proxymap unix - - n - - proxymap
error unix - - n - - error
retry unix - - n - - error
lmtp unix - - n - - lmtp
anvil unix - - n - 1 anvil
scache unix - - n - 1 scache
postlog unix-dgram n - n - 1 postlogd
"""


class Postfix:
    """`port` takes mail from anyone for our two domains; the other ports want TLS and a login."""

    def __init__(self, dovecot, services="", **settings):
        self.program = need("postfix", "postfix")
        if not IS_ROOT:
            pytest.skip("run as root for this test, as Postfix starts for nobody else")
        self.dovecot, self.services, self.settings = dovecot, services, settings
        self.port, self.starttls_port, self.tls_port = (free_port() for _ in range(3))

    def __enter__(self):
        self.folder = folder = Path(tempfile.mkdtemp(prefix="ketchup-pf-"))
        for part in ("", "etc", "queue", "data"):
            (folder / part).mkdir(exist_ok=True)
            (folder / part).chmod(0o755)
        shutil.chown(folder / "data", "postfix")
        closed = "-o smtpd_sasl_auth_enable=yes -o smtpd_client_restrictions=permit_sasl_authenticated,reject"
        files = {
            "main.cf": "".join(f"{key} = {value}\n" for key, value in (self._usual() | self.settings).items()),
            "master.cf": f"127.0.0.1:{self.port} inet n - n - - smtpd\n"
            f"127.0.0.1:{self.starttls_port} inet n - n - - smtpd {closed} -o smtpd_tls_security_level=encrypt\n"
            f"127.0.0.1:{self.tls_port} inet n - n - - smtpd {closed} -o smtpd_tls_wrappermode=yes"
            f"{_DAEMONS}{self.services}\n",
        }
        for name, text in self._adapt(files).items():
            (folder / "etc" / name).write_text(text)
            os.utime(folder / "etc" / name, (0, 0))  # Postfix waits for a file that has only just changed.
        for queue in ("incoming", "active", "deferred", "bounce", "defer", "trace", "hold", "private", "public", "pid"):
            (folder / "queue" / queue).mkdir()
            shutil.chown(folder / "queue" / queue, "postfix")
        # Its master process alone: `postfix start` spends seconds on checking the whole installation.
        ask = [Path(self.program).with_name("postconf"), "-c", folder / "etc", "-h", "daemon_directory"]
        master = Path(subprocess.check_output(ask, text=True).strip(), "master")
        self.process = subprocess.Popen([master, "-c", folder / "etc"], stdin=subprocess.DEVNULL)
        eventually(lambda: listens(self.port) or self.process.poll())
        assert self.process.poll() is None, self.log
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()
        print(self.log)  # Shown if the test has failed.
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def log(self):
        return (self.folder / "log").read_text() if (self.folder / "log").exists() else ""

    def relay(self):
        """The [send] section of a host on the same machine."""
        return {"host": "127.0.0.1", "port": self.port, "security": "none"}

    def account(self, user="ketchup@game.test", **changes):
        """The [send] section of a provider's customer."""
        where = {"host": "127.0.0.1", "port": self.starttls_port, "ca_file": str(self.dovecot.ca_file)}
        keys = where | {"username": user, "password": PASSWORD} | changes
        return {key: value for key, value in keys.items() if value is not None}

    def post(self, message, sender=None):
        with smtplib.SMTP("127.0.0.1", self.port, "players.test", timeout=30) as client:
            client.sendmail(message["From"] if sender is None else sender, [message["To"]], message.as_bytes())

    def _adapt(self, files):
        return files

    def _usual(self):
        return {
            "compatibility_level": "3.6",
            "queue_directory": self.folder / "queue",
            "data_directory": self.folder / "data",
            "maillog_file": self.folder / "log",
            "maillog_file_prefixes": self.folder,
            "myhostname": "postfix.test",
            "inet_interfaces": "127.0.0.1",
            "inet_protocols": "ipv4",
            "mynetworks": "127.0.0.1",
            "mydestination": "",
            "alias_maps": "",
            "smtpd_peername_lookup": "no",
            "smtp_dns_support_level": "disabled",
            "lmtp_dns_support_level": "disabled",
            "default_transport": "error:nothing leaves this machine",
            "virtual_mailbox_domains": "players.test game.test",
            "virtual_transport": f"lmtp:inet:127.0.0.1:{self.dovecot.lmtp_port}",
            "recipient_delimiter": "+",
            "smtpd_tls_chain_files": self.dovecot.certificate,
            "smtpd_sasl_type": "dovecot",
            "smtpd_sasl_path": f"inet:127.0.0.1:{self.dovecot.auth_port}",
            "in_flow_delay": "0",
        }


class StockPostfix(Postfix):
    """Debian's own configuration, kept to its folder and to loopback, with a host's `lines` added to main.cf."""

    _CONFINING = (
        *("queue_directory", "data_directory", "maillog_file", "maillog_file_prefixes", "myhostname", "alias_maps"),
        *("inet_interfaces", "inet_protocols", "smtpd_peername_lookup", "default_transport", "in_flow_delay"),
    )

    def __init__(self, dovecot, lines, services=""):
        super().__init__(dovecot, services)
        self.lines = lines

    def _adapt(self, files):
        stock, usual = Path("/usr/share/postfix"), self._usual()
        confined = "".join(f"{key} = {usual[key]}\n" for key in self._CONFINING)
        master = re.sub(r"(?m)^smtp(?= +inet)", f"127.0.0.1:{self.port}", (stock / "master.cf.dist").read_text())
        return {
            "main.cf": (stock / "main.cf.debian").read_text() + confined + self.lines,
            "master.cf": master + self.services,
        }
