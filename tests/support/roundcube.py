"""Debian's Roundcube on loopback, and someone using it in Chromium."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.dovecot import PASSWORD, listens
from tests.support.machine import eventually, need
from tests.support.ports import free_port

_SITE = Path("/var/lib/roundcube/public_html")
_WHEN_IDLE = "window.rcmail && rcmail.env.action == '{}' && !rcmail.busy && document.readyState == 'complete'"


class Roundcube:
    """It reads from `dovecot` and sends to `smtp_port`. Its user's preferences may be changed at any time."""

    def __init__(self, dovecot, smtp_port):
        self.php = need("php", "php-cli")
        if not _SITE.exists():
            pytest.skip("install roundcube-core and roundcube-sqlite3 for this test")
        self.dovecot, self.smtp_port, self.port = dovecot, smtp_port, free_port()

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="ketchup-rc-"))
        (self.folder / "defaults.inc.php").symlink_to("/etc/roundcube/defaults.inc.php")
        self.prefer()
        command = [self.php, "-d", "opcache.revalidate_freq=0", "-S", f"127.0.0.1:{self.port}", "-t", _SITE]
        environment = os.environ | {"ROUNDCUBE_CONFIG_DIR": str(self.folder)}
        self.process = subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)
        eventually(lambda: listens(self.port))
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def prefer(self, **preferences):
        settings = {
            "db_dsnw": f"sqlite:///{self.folder}/roundcube.db",
            "imap_host": f"127.0.0.1:{self.dovecot.port}",
            "smtp_host": f"127.0.0.1:{self.smtp_port}",
            "smtp_user": "",
            "smtp_pass": "",
            "des_key": "k" * 24,
            "log_dir": str(self.folder),
            "temp_dir": str(self.folder),
            "plugins": [],
            "sent_mbox": "",
            "drafts_mbox": "",
            "enable_spellcheck": False,
            "layout": "list",
        } | preferences
        lines = "".join(f"$config[{key!r}] = {value!r};\n" for key, value in settings.items())
        (self.folder / "config.inc.php").write_text(f"<?php\n{lines}")


class Webmail:
    """One user's browser tab. Typing goes wherever Roundcube has put the cursor."""

    def __init__(self, page, roundcube, user):
        self.page, self.url = page, f"http://127.0.0.1:{roundcube.port}/"
        page.set_default_timeout(60_000)
        page.goto(self.url)
        page.fill("#rcmloginuser", user)
        page.fill("#rcmloginpwd", PASSWORD)
        page.click("#rcmloginsubmit")
        page.wait_for_selector("#messagelist", state="attached")

    def open(self, uid):
        self.page.goto(f"{self.url}?_task=mail&_action=show&_mbox=INBOX&_uid={uid}")
        self.page.wait_for_function(_WHEN_IDLE.format("show"))

    def reply(self, key=None):
        self.page.click("#toolbar-menu a.reply")
        self._wait_for_the_cursor()
        if key:
            self.page.keyboard.press(key)

    def press(self, words):
        """Click the first button whose link holds `words`. Roundcube moves a link's body into its script."""
        self.page.click(f'//*[@id="messagebody"]//a[contains(@onclick, "{words}")]')
        # The menu opens from a timer, and Roundcube leaves its entry marked as disabled, so a plain click never comes.
        self.page.wait_for_selector("#mailto-menu a.compose", state="visible").dispatch_event("click")
        self._wait_for_the_cursor()

    def send(self, typing=""):
        self.page.keyboard.type(typing)
        self.page.click("button.send")
        self.page.wait_for_url(lambda url: "_action=compose" not in url)

    def threads(self):
        """How many conversations the inbox shows."""
        with self.page.expect_response(lambda response: "_action=list" in response.url) as listed:
            self.page.goto(f"{self.url}?_task=mail&_mbox=INBOX&_threads=1")
        assert listed.value.json()["env"]["threading"]
        return listed.value.json()["env"]["messagecount"]

    def _wait_for_the_cursor(self):
        self.page.wait_for_function(_WHEN_IDLE.format("compose"))
        self.page.wait_for_function("document.activeElement.id.startsWith('composebody')")
