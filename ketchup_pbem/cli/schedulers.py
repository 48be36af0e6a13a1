"""How to have `tick` run every two minutes, and `serve` all the time, in each system's own words."""

import plistlib
import re
import shlex
import subprocess
import sys
from pathlib import Path

from ketchup_pbem.cli.streams import log_file

NAMES = ("cron", "systemd", "launchd", "windows")
USUAL = {"darwin": "launchd", "win32": "windows"}.get(sys.platform, "cron")
_SINGLE_QUOTE = re.compile("['‘’‚‛]")  # PowerShell takes any of these for one.


def for_tick(scheduler: str, config: Path) -> str:
    command = _command(config, "tick")
    if scheduler == "cron":
        line = shlex.join(command).replace("%", r"\%")
        return f"Run `crontab -e` and add this line:\n\n*/2 * * * * {line}"
    if scheduler == "systemd":
        return (
            f"{_unit('ketchup.service', command, 'Type=oneshot')}\n\nSave as ~/.config/systemd/user/ketchup.timer:\n\n"
            f"[Timer]\nOnCalendar=*:0/2\n\n[Install]\nWantedBy=timers.target\n\n{_enabling('ketchup.timer')}"
        )
    log = log_file(config)
    lines = _launchd(command, log, StartInterval=120) if scheduler == "launchd" else _task("Ketch Up", command)
    return f"{lines}\n\nIts warnings and errors will be in {log}."


def for_serve(scheduler: str, config: Path) -> str:
    """Each starts it again when it has stopped. Cron cannot, so its users get systemd's lines."""
    command = _command(config, "serve")
    if scheduler == "launchd":
        return _launchd(command, log_file(config), KeepAlive=True)
    if scheduler == "windows":  # It starts no second copy of a task that is still running.
        return _task("Ketch Up table", command, " -ExecutionTimeLimit 0 -MultipleInstances IgnoreNew")
    unit = _unit("ketchup-serve.service", command, "Restart=always\nRestartSec=5")
    return f"{unit}\n\n[Install]\nWantedBy=default.target\n\n{_enabling('ketchup-serve')}"


def _command(config: Path, name: str) -> list[str]:
    """With the interpreter's own path, since a scheduler has neither our PATH nor our virtualenv."""
    return [sys.executable, "-m", "ketchup_pbem", "--config", str(config), name]


def _unit(name: str, command: list[str], settings: str) -> str:
    start = shlex.join(command).replace("%", "%%").replace("$", "$$")
    return f"Save as ~/.config/systemd/user/{name}:\n\n[Service]\n{settings}\nExecStart={start}"


def _enabling(unit: str) -> str:
    return f"Then run: systemctl --user enable --now {unit} && loginctl enable-linger"


def _launchd(command: list[str], log: Path, **when: int) -> str:
    label = f"ketchup.{command[-1]}"
    file = f"~/Library/LaunchAgents/{label}.plist"
    job = {"Label": label, "ProgramArguments": command, "StandardErrorPath": str(log), **when}
    return f"Save as {file}:\n\n{plistlib.dumps(job).decode()}\nThen run: launchctl load {file}"


def _task(name: str, command: list[str], settings: str = "") -> str:
    """For PowerShell, since `schtasks` has no option that lets a task run on battery."""
    program = command[0].replace("python.exe", "pythonw.exe")  # Opens no window.
    arguments = subprocess.list2cmdline(command[1:])
    return (
        "Paste these lines into PowerShell:\n\n"
        f"$do = New-ScheduledTaskAction -Execute {_quoted(program)} -Argument {_quoted(arguments)}\n"
        "$when = New-ScheduledTaskTrigger -Once -At (Get-Date) -RepetitionInterval (New-TimeSpan -Minutes 2)\n"
        "$how = New-ScheduledTaskSettingsSet -AllowStartIfOnBatteries -DontStopIfGoingOnBatteries -StartWhenAvailable"
        f"{settings}\nRegister-ScheduledTask -TaskName '{name}' -Action $do -Trigger $when -Settings $how -Force"
    )


def _quoted(text: str) -> str:
    return "'" + _SINGLE_QUOTE.sub(lambda quote: quote[0] * 2, text) + "'"
