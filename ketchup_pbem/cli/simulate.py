"""`simulate`: bots against bots."""

from collections.abc import Sequence
from random import Random

import click
from rich.console import Console
from rich.progress import track

from ketchup_pbem.bots import LEVELS, simulation
from ketchup_pbem.bots.orders import ORDERS
from ketchup_pbem.cli.screen import json_option, print_json, print_table
from ketchup_pbem.engine.position import PLAYERS
from ketchup_pbem.errors import HostError


@click.command()
@click.argument("bots", nargs=-1, metavar="BOT BOT...")
@click.option("--games", type=click.IntRange(1), default=1000, show_default=True, help="How many to play.")
@click.option("--seed", type=int, help="For a run that can be repeated.")
@json_option
def simulate(bots: tuple[str, ...], games: int, seed: int | None, as_json: bool) -> None:
    """Let 2 to 5 bots play each other, with the seats rotated.

    BOT is easy, even, normal or hard. Add +routine, +take or +safe for that standing order: "Replies" then counts only
    the moves that a person would have been asked for.

    Example: ketchup simulate normal normal+safe --games 2000
    """
    if len(bots) not in PLAYERS:
        raise HostError(f"a game needs 2 to 5 bots, not {len(bots)}")
    console = Console(stderr=True)
    running = simulation.simulate([_entrant(bot) for bot in bots], games, Random(seed))
    outcomes = list(track(running, "Playing", games, console=console, transient=True, disable=not console.is_terminal))
    wins = [round(sum(outcome.wins[who] for outcome in outcomes), 6) for who in range(len(bots))]
    replies = [sum(outcome.replies[who] for outcome in outcomes) / games for who in range(len(bots))]
    if as_json:
        print_json({"games": games, "wins": wins, "replies": replies})
    else:
        rows = zip(bots, wins, replies, strict=True)
        print_table(
            ("Bot", "Wins", "Share", "Replies a game"),
            ((bot, f"{won:.1f}", f"{won / games:.1%}", f"{asked:.1f}") for bot, won, asked in rows),
        )


def _entrant(word: str) -> simulation.Entrant:
    bot, _, order = word.lower().partition("+")
    level = "normal" if bot == "bot" else bot.removeprefix("bot:")
    if level not in LEVELS or (order and order not in ORDERS):
        levels, orders = _either(LEVELS), _either([f"+{each}" for each in ORDERS])
        raise HostError(f"there is no bot {word!r}; choose {levels}, perhaps with {orders}")
    return simulation.Entrant(level, order or None)


def _either(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} or {words[-1]}"
