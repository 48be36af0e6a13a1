"""How to have `tick` run every two minutes, in each system's own words."""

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


def instructions(scheduler: str, config: Path) -> str:
    # The interpreter's own path, since a scheduler has neither our PATH nor our virtualenv.
    command = [sys.executable, "-m", "ketchup_pbem", "--config", str(config), "tick"]
    if scheduler == "cron":
        line = shlex.join(command).replace("%", r"\%")
        return f"Run `crontab -e` and add this line:\n\n*/2 * * * * {line}"
    if scheduler == "systemd":
        start = shlex.join(command).replace("%", "%%").replace("$", "$$")
        return (
            f"Save as ~/.config/systemd/user/ketchup.service:\n\n[Service]\nType=oneshot\nExecStart={start}\n\n"
            "Save as ~/.config/systemd/user/ketchup.timer:\n\n"
            "[Timer]\nOnCalendar=*:0/2\n\n[Install]\nWantedBy=timers.target\n\n"
            "Then run: systemctl --user enable --now ketchup.timer && loginctl enable-linger"
        )
    log = log_file(config)
    lines = _launchd(command, log) if scheduler == "launchd" else _task_scheduler(command)
    return f"{lines}\n\nIts warnings and errors will be in {log}."


def _launchd(command: list[str], log: Path) -> str:
    file = "~/Library/LaunchAgents/ketchup.tick.plist"
    job = {"Label": "ketchup.tick", "ProgramArguments": command, "StartInterval": 120, "StandardErrorPath": str(log)}
    return f"Save as {file}:\n\n{plistlib.dumps(job).decode()}\nThen run: launchctl load {file}"


def _task_scheduler(command: list[str]) -> str:
    """For PowerShell, since `schtasks` has no option that lets a task run on battery."""
    program = command[0].replace("python.exe", "pythonw.exe")  # Opens no window.
    arguments = subprocess.list2cmdline(command[1:])
    return (
        "Paste these lines into PowerShell:\n\n"
        f"$do = New-ScheduledTaskAction -Execute {_quoted(program)} -Argument {_quoted(arguments)}\n"
        "$when = New-ScheduledTaskTrigger -Once -At (Get-Date) -RepetitionInterval (New-TimeSpan -Minutes 2)\n"
        "$how = New-ScheduledTaskSettingsSet -AllowStartIfOnBatteries -DontStopIfGoingOnBatteries -StartWhenAvailable\n"
        "Register-ScheduledTask -TaskName 'Ketch Up' -Action $do -Trigger $when -Settings $how -Force"
    )


def _quoted(text: str) -> str:
    return "'" + _SINGLE_QUOTE.sub(lambda quote: quote[0] * 2, text) + "'"
