"""A private PostgreSQL on loopback."""

import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

from tests.support.machine import IS_ROOT
from tests.support.ports import free_port


class Postgres:
    def __init__(self, pg_ctl):
        self.bin, self.port = Path(pg_ctl).resolve().parent, free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="ketchup-pg-"))
        if IS_ROOT:  # It refuses to run as root.
            shutil.chown(self.folder, "postgres")
        self._run("initdb", "-D", "data", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--no-sync")

    def start(self, durable=False):
        options = f"-c listen_addresses=127.0.0.1 -c fsync={'on' if durable else 'off'} -p {self.port} -k {self.folder}"
        self._run("pg_ctl", "-D", "data", "-o", options, "-l", "log", "-w", "start")

    def stop(self):
        self._run("pg_ctl", "-D", "data", "-m", "fast", "-w", "stop")

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)

    def new_database(self, template="template1"):
        """Its URL."""
        import psycopg

        name, server = f"k{uuid.uuid4().hex}", f"postgresql://postgres@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return f"{server}/{name}"

    def _run(self, program, *words):
        user = "postgres" if IS_ROOT else None
        subprocess.run([self.bin / program, *words], cwd=self.folder, user=user, check=True, stdout=subprocess.DEVNULL)
