"""Letters written into a folder, for trying things out and for mail programs on the same machine."""

import os
import time
from pathlib import Path

from ketchup_pbem.transports.faults import Fault


class Maildir:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def send(self, address: str, raw: bytes) -> None:
        self.open()
        now = time.time_ns()
        name = f"{now // 10**9}.N{now % 10**9:09}P{os.getpid()}.ketchup"
        try:
            with open(self.folder / "tmp" / name, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(raw.replace(b"\r\n", b"\n"))
                file.flush()
                os.fsync(file.fileno())
            os.rename(self.folder / "tmp" / name, self.folder / "new" / name)
            if os.name == "posix":  # The new name must be on disk too.
                folder = os.open(self.folder / "new", os.O_RDONLY)
                try:
                    os.fsync(folder)
                finally:
                    os.close(folder)
        except OSError as error:
            raise self._fault(error) from None

    def offer(self, address: str, raw: bytes, patience: float) -> None:
        self.send(address, raw)

    def open(self) -> None:
        try:
            for part in ("", "tmp", "new", "cur"):
                (self.folder / part).mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise self._fault(error) from None

    def close(self) -> None:
        pass

    def _fault(self, error: OSError) -> Fault:
        return Fault(f"cannot write to {self.folder} ({error.strerror}); check send.maildir", needs_host=True)
