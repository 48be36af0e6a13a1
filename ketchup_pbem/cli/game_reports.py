"""A game as the host may see it, which is as a spectator would."""

from collections.abc import Sequence
from datetime import tzinfo
from typing import Any

import click

from ketchup_pbem.cli.screen import print_json, print_table, when
from ketchup_pbem.engine import VALUES
from ketchup_pbem.model.board import BotName
from ketchup_pbem.model.states import CURRENT, RUNNING, Status
from ketchup_pbem.model.story import places
from ketchup_pbem.store.tables import Seat
from ketchup_pbem.usecases.core import clocks
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.host import riddles
from ketchup_pbem.usecases.office import Office

GAME_COLUMNS = ("Game", "Waiting for", "Deadline", "Players", "")
SHEET_COLUMNS = (
    *("Game", "Status", "Tournament", "Started", "Finished", "Moves"),
    *(f"{column} {seat}" for seat in range(1, 6) for column in ("Player", "Score", "Place")),
)


def describe(look: Work, match: Match) -> dict[str, Any]:
    game, position, misread = match.game, match.position, _misread(look, match)
    return {
        "id": game.id,
        "status": game.status,
        "moves": match.turn,
        "to_move": match.awaited.number + 1 if match.awaited else None,
        "waiting_since": game.waiting_since if game.status in CURRENT else None,
        "deadline_at": clocks.deadline_for(look, match, match.awaited) if match.awaited else None,
        "winners": [seat + 1 for seat in position.winners],
        "ended_at": game.ended_at,
        "first_to": game.first_to,
        "quick": game.quick,
        "table": dict(zip(map(str, VALUES), position.rows, strict=True)),
        "seats": [
            {
                "name": name,
                "address": (player.address or None) if (player := match.player(seat)) else None,
                "bot": seat.bot,
                "score": position.scores[seat.number],
                "cards_left": len(position.hands[seat.number] + position.piles[seat.number]) if game.dealt else 0,
                "replied": seat.replied,
                "not_understood": seat.player_id in misread,
                "resigned": seat.resigned,
                "mail_problem": player.mail_problem if player else None,
            }
            for seat, name in zip(match.seats, match.names(), strict=True)
        ],
    }


def game_row(look: Work, match: Match) -> tuple[object, ...]:
    game, zone, names = match.game, look.config.service.zone, short_names(match.names())
    awaited = [names[seat.number] for seat, _ in match.people() if seat is match.awaited or seat.accepted is None]
    mover = match.player(match.awaited) if match.awaited else None
    due = when(clocks.deadline_for(look, match, match.awaited), zone) if match.awaited else ""
    scores = [f"{name} {score}" for name, score in zip(names, match.position.scores, strict=True)]
    misread = _misread(look, match)
    troubles = [
        f"{names[seat.number]} ({'mail fails' if player.mail_problem else 'wrote, not understood'})"
        for seat, player in match.people()
        if game.status in CURRENT and (player.mail_problem or player.id in misread)
    ]
    return (
        game.id,
        ", ".join(awaited) if game.status in (Status.PLAYING, Status.INVITING) else f"({game.status})",
        f"away to {when(mover.away.until, zone)[:10]}" if mover and mover.away else due,
        ", ".join(scores if game.dealt else names),
        ", ".join(troubles),
    )


def _misread(look: Work, match: Match) -> set[int]:
    """The players whose last mail about this game we did not understand."""
    return set(riddles.unsolved(look, match.game.id).values()) if match.game.status in CURRENT else set()


def short_names(names: Sequence[str]) -> list[str]:
    """First names, where those tell the players apart."""
    firsts = [name if isinstance(name, BotName) else name.split()[0] for name in names]
    return [first if firsts.count(first) == 1 else name for first, name in zip(firsts, names, strict=True)]


def sheet_row(look: Work, match: Match) -> list[object]:
    """A game for a spreadsheet, with each seat's player, score and final place."""
    game, zone = match.game, look.config.service.zone
    started, ended = when(game.created_at, zone), when(game.ended_at, zone)
    row: list[object] = [game.id, game.status.value, match.tournament, started, ended, match.turn]
    placed = places(match.view(match.seats[0]))
    for name, score, place in zip(match.names(), match.position.scores, placed, strict=True):
        row += [name, score, place if game.status is Status.FINISHED else None]
    return row + [None] * (len(SHEET_COLUMNS) - len(row))


def show(office: Office, game_id: int, as_json: bool = False, more: dict[str, Any] | None = None) -> None:
    with office.look() as look:
        if as_json:
            print_json(describe(look, look.peek(game_id)) | (more or {}))
        else:
            _print_game(look, look.peek(game_id))


def _print_game(look: Work, match: Match) -> None:
    described, zone = describe(look, match), look.config.service.zone
    short = f", first to {match.game.first_to}" if match.game.first_to else ""
    short += ", quick" if match.game.quick else ""
    click.echo(f"Game {match.game.id}: {match.game.status}, {match.turn} move{'s' * (match.turn != 1)} made{short}\n")
    print_table(
        ("Seat", "Player", "Address", "Points", "Cards left", ""),
        (
            (
                seat.number + 1,
                *(shown[key] for key in ("name", "address", "score", "cards_left")),
                _remarks(match, seat, zone, shown["not_understood"]),
            )
            for seat, shown in zip(match.seats, described["seats"], strict=True)
        ),
    )
    if match.game.dealt:
        click.echo(f"\nDeadline: {when(described['deadline_at'], zone)}\n" if described["deadline_at"] else "")
        for value, count in zip(VALUES, match.position.rows, strict=True):
            click.echo(f"{value}s  {'●' * count + '○' * (value - count):7}  needs {value - count} more")


def _remarks(match: Match, seat: Seat, zone: tzinfo, is_misread: bool) -> str:
    player, running = match.player(seat), match.game.status in RUNNING
    remarks = [
        seat is match.awaited and "to move",
        seat.number in match.position.winners and "won",
        seat.accepted is None and "invited",
        seat.accepted is False and "not playing",
        seat.resigned and "resigned",
        not running and seat.number in match.position.barred and "chose no move",
        running and is_misread and "wrote, not understood",
        running and not seat.resigned and match.bot_plays_for(seat) and "a bot holds the seat",
        running and player and player.away and f"away until {when(player.away.until, zone)}",
        player and player.mail_problem and f"mail {player.mail_problem}",
    ]
    return ", ".join(remark for remark in remarks if isinstance(remark, str) and remark)
