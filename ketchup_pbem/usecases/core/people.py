"""Finding and adding players."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy.orm import aliased
from sqlmodel import col, delete, select, update
from sqlmodel.sql.expression import SelectOfScalar

from ketchup_pbem import languages
from ketchup_pbem.bots import LEVELS
from ketchup_pbem.errors import HostError
from ketchup_pbem.model.quiet_hours import QuietHours, next_time
from ketchup_pbem.model.states import Mailing
from ketchup_pbem.store.database import lock_people
from ketchup_pbem.store.tables import Alias, Game, Player, Seat, new_key
from ketchup_pbem.text import NAME_LENGTH, as_name, guess_name, one_line, parted_address
from ketchup_pbem.usecases.core.work import Work


@dataclass(frozen=True)
class Person:
    """Someone as the host wrote them."""

    address: str
    name: str | None = None
    language: str | None = None  # Counts only for a newcomer.


def bot_level(word: str) -> str | None:
    kind, _, level = word.lower().partition(":")
    return (level or "normal") if kind == "bot" and (not level or level in LEVELS) else None


def checked_address(text: str) -> str:
    """The address as we store it: lower case, in ASCII. Raises ValueError with the reason."""
    from email_validator import validate_email

    # `globally_deliverable` would refuse the dotless and .test domains of home networks.
    found = validate_email(
        text,
        check_deliverability=False,
        allow_smtputf8=False,
        globally_deliverable=False,
        test_environment=True,
        strict=True,
    )
    return str(found.ascii_email).lower()


def usable_address(text: str) -> str | None:
    """As `checked_address`, for callers that have no use for the reason."""
    try:
        return checked_address(text)
    except ValueError:
        return None


def checked_person(address: str, name: str | None = None) -> Person:
    if name and not as_name(name):
        raise HostError(f"{one_line(name, 60)!r} cannot be a name; use up to {NAME_LENGTH} letters, digits and spaces")
    try:
        return Person(checked_address(address.strip()), as_name(name) if name else None)
    except ValueError as error:
        raise HostError(f"{one_line(address, 80)!r} is not an address: {one_line(str(error))}") from None


def checked_language(text: str) -> str:
    """The code of the language that the host means by `de`, `de-AT`, `Deutsch` or `German`."""
    wanted = text.strip().casefold().replace("_", "-")
    for code in languages.available():
        names = [code, languages.own_name(code), *languages.word_list(code).get("other_names", "").split(",")]
        if wanted and {wanted, wanted.partition("-")[0]} & {name.strip().casefold() for name in names}:
            return code
    raise HostError(f"{one_line(text, 40)!r} is not one of our languages: {', '.join(languages.available())}")


def parse_person(text: str) -> Person:
    """`ann@x` or `Ann <ann@x>`."""
    if text.lower().startswith("bot:") and "@" not in text:
        *others, last = (f"bot:{level}" for level in LEVELS)
        raise HostError(f"there is no {one_line(text, 40)}; choose {', '.join(others)} or {last}")
    named = re.fullmatch(r"([^<>]*)<([^<>]*)>", text.strip())
    return checked_person(named[2], named[1].strip().strip('"')) if named else checked_person(text)


def at_address(work: Work, address: str) -> list[Player]:
    """The players who share this address, first comer first."""
    query = select(Player).where(Player.address == address).order_by(col(Player.id))
    return list(work.session.exec(query)) if address else []


def same_as(work: Work, other: Player) -> Player | None:
    """The row here of a player from another copy of the database."""
    found = work.session.exec(select(Player).where(Player.identity == other.identity)).first()
    return found or next((one for one in at_address(work, other.address) if is_called(one, other.name)), None)


def writing_from(work: Work, address: str) -> list[Player]:
    """The players whose mail may come from this address."""
    return at_address(work, address) or list(
        work.session.exec(select(Player).join(Alias).where(Alias.address == address))
    )


def remove_alias(work: Work, player: Player, address: str) -> bool:
    """False if the player has no such second address."""
    alias = work.session.get(Alias, (address, player.id))
    if alias:
        work.session.delete(alias)
    return alias is not None


def is_called(player: Player, name: str) -> bool:
    return name.casefold() in (player.name.casefold(), (player.given_name or "").casefold())


def new_player(person: Person) -> Player:
    name = person.name or guess_name(person.address)
    # SQLModel inspects each default's factory every time, which would take most of the time of adding a club.
    made: dict[str, Any] = {"identity": new_key(), "link_key": new_key(), "idle_gists": [], "stamps": {}}
    return Player(address=person.address, name=name, given_name=person.name, language=person.language, **made)


def create(work: Work, person: Person) -> Player:
    player = new_player(person)
    work.session.add(player)
    work.session.exec(delete(Alias).where(col(Alias.address) == person.address))  # It now has an owner of its own.
    return player


def language_of(work: Work, player: Player) -> str:
    """The player's own language, or the service's if they have none or theirs is no longer installed."""
    return player.language if player.language in languages.available() else work.config.service.language


def mailing_of(work: Work, player: Player) -> Mailing:
    return player.mail or Mailing(work.config.games.mail)


def set_language(work: Work, player: Player, code: str) -> None:
    if code != language_of(work, player):  # Their games' subjects are written anew.
        work.session.exec(update(Seat).where(col(Seat.player_id) == player.id).values(subject=None))
    player.language = code


def find_or_create(work: Work, person: Person) -> Player:
    lock_people(work.session)
    return next(iter(at_address(work, person.address)), None) or create(work, person)


def lookup(work: Work, text: str, among: Collection[Player] = ()) -> Player:
    """The one player that the host means by an address, a name, or `Name <address>`.

    Those `among` whom we look come first, and a first name will do for them, as it does in our lists.
    """
    if "@" in text:
        person = parse_person(text)
        found = [one for one in at_address(work, person.address) if not person.name or is_called(one, person.name)]
    elif not (found := [one for one in among if is_called(one, text)] or by_first_name(text, among)):
        everyone = work.session.exec(select(Player).where(Player.address != "")).all()
        found = [one for one in everyone if is_called(one, text)]
        if not found and (near := [one for one in everyone if resembles(one.name, text)]):
            raise HostError(f"there is no player {one_line(text, 80)!r}; do you mean {_either(near)}?")
    if not found:
        raise HostError(
            f"there is no player {one_line(text, 80)!r}; give an address, or a name that `ketchup players` lists"
        )
    if len(found) > 1:
        raise HostError(f"several players fit {one_line(text, 80)!r}; do you mean {_either(found)}?")
    return found[0]


def by_first_name(text: str, players: Collection[Player]) -> list[Player]:
    return [one for one in players if one.name.split()[0].casefold() == text.casefold()]


def resembles(name: str, written: str) -> bool:
    """Whether `written` is the name or one of its words, but for a slip."""
    from difflib import get_close_matches

    return bool(get_close_matches(written.casefold(), [name.casefold(), *name.casefold().split()], cutoff=0.8))


def _either(players: list[Player]) -> str:
    return " or ".join(f'"{player.name} <{player.address}>"' for player in players[:5])


def played_with(player: Player) -> SelectOfScalar[Any]:
    """A query for the ids of everyone who has sat at a table with this player."""
    mine = aliased(Seat)
    return (
        select(Seat.player_id)
        .join(mine, col(mine.game_id) == Seat.game_id)
        .join(Game, col(Game.id) == Seat.game_id)
        .where(mine.player_id == player.id, Seat.player_id != player.id, col(Game.dealt).is_(True))
    )


def zone_of(work: Work, player: Player) -> ZoneInfo:
    return ZoneInfo(player.zone or work.config.service.timezone)


def next_daily(work: Work, player: Player) -> datetime | None:
    """When the player's next daily mail is due. None if they get none."""
    if player.daily_at is None:
        return None
    return next_time(player.daily_at, zone_of(work, player), quiet_hours_of(work, player), work.now)


def quiet_hours_of(work: Work, player: Player) -> QuietHours:
    if player.quiet_from is None or player.quiet_until is None:
        return QuietHours()
    return QuietHours(player.quiet_from, player.quiet_until, zone_of(work, player))


def is_address_or_bot(word: str) -> bool:
    """Whether the word is a bot, or an address with or without a name."""
    return bool(bot_level(word) or usable_address(parted_address(word)[1]))
