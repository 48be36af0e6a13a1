"""The `ketchup` command. Only Click is imported until a command is chosen."""

import gc
import sys
from contextlib import suppress
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

from ketchup_pbem.cli import streams
from ketchup_pbem.errors import HostError

EX_TEMPFAIL = 75
# By group: each command, the module that holds it, and its line in the help.
COMMANDS = {
    "Getting started": {
        "demo": ("demo", "Play against bots, with no set-up."),
        "init": ("init", "Write a config file."),
        "login": ("login", "Sign in to an Outlook or Microsoft 365 mailbox."),
        "doctor": ("doctor", "Check that everything works."),
    },
    "Games": {
        "new": ("game_commands", "Start a game."),
        "games": ("game_commands", "List the games, and who is awaited."),
        "show": ("game_commands", "Show one table."),
        "log": ("game_commands", "Show a game's moves and talk."),
        "play": ("steering", "Move for the player whose turn it is."),
        "pause": ("steering", "Stop a game and its clock."),
        "resume": ("steering", "Let a paused game go on."),
        "cancel": ("steering", "End a game with no result."),
        "resend": ("steering", "Send the position again."),
        "replace": ("steering", "Give a seat to someone else."),
        "simulate": ("simulate", "Let bots play each other."),
    },
    "People": {
        "players": ("player_commands", "List, add, change, block or forget players."),
        "ratings": ("player_commands", "Show everyone's rating."),
    },
    "The club": {
        "tournament": ("tournament_commands", "Run a season."),
        "announce": ("organising", "Mail a text to many players."),
        "export": ("organising", "Print a finished game as deck and moves."),
        "site": ("organising", "Write standings, ratings and replays as web pages."),
    },
    "Running the service": {
        "status": ("status_command", "Say what needs you."),
        "tick": ("running", "For cron: fetch, keep the clocks, send."),
        "serve": ("running", "Do all that, and listen, until stopped."),
        "receive": ("running", "Take one message from a mail server's pipe."),
        "inbox": ("mail", "List or read what came in; retry parked messages."),
        "outbox": ("mail", "List, retry or drop letters."),
        "explain": ("explain", "Say how saved messages would be read."),
        "backup": ("backup_commands", "Copy the database to a file."),
        "restore": ("backup_commands", "Go back to a backup."),
    },
}
_MODULES = {name: module for group in COMMANDS.values() for name, (module, _) in group.items()}


class _Ketchup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{_MODULES[cmd_name]}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, group in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(10), line) for name, (_, line) in group.items()])

    def invoke(self, ctx: click.Context) -> Any:
        streams.replace_missing(ctx.params["config"])
        try:
            return super().invoke(ctx)
        except HostError as error:
            raise click.ClickException(str(error)) from None
        except click.exceptions.NoArgsIsHelpError:
            raise
        except click.UsageError as error:  # Click would print four lines.
            path = (error.ctx or ctx).command_path
            click.echo(f"Error: {error.format_message().rstrip('.')}; see `{path} --help`", err=True)
            ctx.exit(error.exit_code)
        except BrokenPipeError:
            raise
        except Exception as error:
            from ketchup_pbem.store.database import PASSING_FAULTS, describe, is_damage

            if is_damage(error):
                raise click.ClickException(f"{describe(error)}; `ketchup restore` puts a backup in its place") from None
            if not isinstance(error, PASSING_FAULTS):
                raise
            raise click.ClickException(f"{describe(error)}; check the disk and the database, and try again") from None


@click.group(cls=_Ketchup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "--config",
    type=click.Path(path_type=Path, readable=False),
    envvar="KETCHUP_CONFIG",
    metavar="FILE",
    help="The config file. Else KETCHUP_CONFIG, else the one in your config folder.",
)
@click.version_option(package_name="ketchup-pbem")
@click.pass_context
def ketchup(ctx: click.Context, config: Path | None) -> None:
    """Host games of Ketch Up that people play by replying to mail.

    Try `ketchup demo` first. Each command has its own --help, with an example.
    """
    ctx.obj = config
    # The imports are done. They made no garbage, and need never be searched for any.
    gc.freeze()
    gc.enable()


def _leave_word_of_put_off_mail() -> None:
    """The message may be a move, so the next `tick` must hold the deadlines. Anything at all may be broken by now."""
    with suppress(Exception):
        from ketchup_pbem.service import failure_files

        options = ketchup.make_context("ketchup", sys.argv[1:], resilient_parsing=True).params
        failure_files.for_config_file(options["config"]).set(failure_files.PUT_OFF)


def _chosen_command(words: list[str]) -> str | None:
    """The command that the arguments name, even if they cannot be parsed.

    The word after --config counts only if there is no other, as when a mail server's setting has lost its path.
    """
    named = [(before == "--config", word) for before, word in pairwise(["", *words]) if word in _MODULES]
    return min(named, key=lambda each: each[0])[1] if named else None


def main() -> None:
    gc.disable()
    streams.print_what_can_be_shown()
    try:
        ketchup(prog_name="ketchup")
    except BaseException as error:
        # A mail server bounces the message for any other failure, even a usage error or a missing module.
        if _chosen_command(sys.argv[1:]) != "receive" or (isinstance(error, SystemExit) and not error.code):
            raise
        if not isinstance(error, SystemExit):
            click.echo(f"Error: {type(error).__name__}; the message will be tried again", err=True)
        _leave_word_of_put_off_mail()
        sys.exit(EX_TEMPFAIL)
