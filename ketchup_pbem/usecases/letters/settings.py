"""What `settings` shows: each of a player's preferences, beside a line that would change it."""

from collections.abc import Iterator
from typing import Any

from sqlmodel import col, select

from ketchup_pbem import languages
from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.store.tables import Alias, Player
from ketchup_pbem.usecases.core import links, people
from ketchup_pbem.usecases.core.answers import Answer
from ketchup_pbem.usecases.core.work import Work


def section(work: Work, player: Player) -> Section:
    return Section(None, [Note("how_to_change_settings"), *_rows(work, player)])


def remarks(work: Work, player: Player, answer: Answer) -> Iterator[Note]:
    """What the other settings make of an hour that was just set."""
    if any(note.code in ("quiet_set", "daily_set") for note in answer.notes):
        quiet = people.quiet_hours_of(work, player)
        if player.daily_at is not None and quiet.includes(player.daily_at):
            yield Note("daily_after_quiet", {"end": f"{quiet.end:%H:%M}"})
        if not player.zone:
            yield Note("zone_assumed", {"zone": work.config.service.timezone})


def _rows(work: Work, player: Player) -> Iterator[Note]:
    language, zone = people.language_of(work, player), people.zone_of(work, player).key
    mail, quiet = people.mailing_of(work, player), people.quiet_hours_of(work, player)
    yield _row("setting_name", ["name Jo"], name=player.name)
    yield _row("setting_language", [f"language {code}" for code in languages.available() if code != language])
    yield _row("setting_zone", ["timezone Paris" if zone == "Europe/London" else "timezone London"], zone=zone)
    if quiet.length:
        yield _row("setting_quiet", ["quiet 22-7", "quiet off"], begin=f"{quiet.begin:%H:%M}", end=f"{quiet.end:%H:%M}")
    else:
        yield _row("setting_no_quiet", ["quiet 21-8"])
    others = [f"mail {which}" for which in ("all", "turns") if which != mail]
    at = f"{player.daily_at:%H:%M}" if player.daily_at else None
    yield _row("setting_mail", [*others, "mail daily 8:00" if at == "18:00" else "mail daily 18:00"], which=mail, at=at)
    orders = [f"auto {order} all" for order in ("routine", "safe", "take", "off") if order != (player.order or "off")]
    yield _row("setting_order", orders, order=player.order)
    yield _row("setting_away", ["back" if player.away else "away 5d"], absence=player.away)
    if planned := player.planned_absence:
        yield _row("away_span", ["back"], since=planned.since, until=planned.until)
    yield _row("setting_listed", ["unlist me" if player.listed else "list me"], on=player.listed)
    yield _row("setting_spectators", [f"spectators {'off' if player.spectators else 'on'}"], on=player.spectators)
    if browsers := links.count_browsers(work, player):
        yield _row("setting_browsers", ["revoke"], count=browsers)
    aliases = work.session.exec(select(Alias.address).where(Alias.player_id == player.id).order_by(col(Alias.address)))
    yield from [_row("setting_alias", [f"remove {address}"], address=address) for address in aliases] or [
        Note("setting_no_alias")
    ]


def _row(code: str, commands: list[str], **fields: Any) -> Note:
    return Note("setting", {"state": Note(code, fields), "commands": tuple(commands)})
