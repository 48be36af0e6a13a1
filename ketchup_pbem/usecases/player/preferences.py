"""A player's name, language, time zone and quiet hours, and how much mail they get."""

from datetime import time, timedelta

from ketchup_pbem import languages
from ketchup_pbem.model import quiet_hours, zones
from ketchup_pbem.model.commands import Language, Listed, Mail, Name, Quiet, Revoke, Timezone
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import Mailing
from ketchup_pbem.text import as_name
from ketchup_pbem.usecases.core import links, people
from ketchup_pbem.usecases.core.actor import Actor, claim
from ketchup_pbem.usecases.core.answers import Answer, Refused, Where, refusal, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import daily_schedule

USUAL_DAILY = time(8)
LONGEST_QUIET = timedelta(hours=12)


def set_mail(work: Work, actor: Actor, command: Mail) -> Answer:
    player = actor.player
    claim(actor, player, "mail", command)
    player.mail = Mailing(command.which)
    player.daily_at = (command.at or player.daily_at or USUAL_DAILY) if command.which == "daily" else None
    daily_schedule.adjust(work, player)
    if player.daily_at is None:
        return tell("mail_set", which=command.which)
    return tell("daily_set", at=f"{player.daily_at:%H:%M}")


def set_quiet(work: Work, actor: Actor, command: Quiet) -> Answer:
    player = actor.player
    if command.hours and not timedelta(0) < quiet_hours.QuietHours(*command.hours).length <= LONGEST_QUIET:
        raise Refused("quiet_too_long", typed=command.typed, limit=LONGEST_QUIET)
    claim(actor, player, "quiet", command)
    player.quiet_from, player.quiet_until = command.hours or (None, None)
    daily_schedule.adjust(work, player)
    if command.hours is None:
        return tell("quiet_off")
    begin, end = (f"{each:%H:%M}" for each in command.hours)
    return tell("quiet_set", begin=begin, end=end)


def set_zone(work: Work, actor: Actor, command: Timezone) -> Answer:
    """A place that is unknown, or could be in several zones, changes nothing and gets the nearest matches."""
    found = zones.find(command.place, work.now)
    if not found.sure:
        choices = tuple((f"timezone {zone}", Note("zone_choice", {"zone": zone})) for zone in found.zones)
        return refusal("zone_unclear" if choices else "zone_unknown", typed=command.typed, choices=choices)
    claim(actor, actor.player, "timezone", command)
    (actor.player.zone,) = found.zones
    daily_schedule.adjust(work, actor.player)
    return tell("zone_set", now=work.now)


def set_language(work: Work, actor: Actor, command: Language) -> Answer:
    """The answer is in the new language already. If none of ours was named, offer each."""
    if command.code is None:
        choices = [(f"language {code}", Note("language_choice", {"code": code})) for code in languages.available()]
        return refusal("which_language", typed=command.typed, choices=tuple(choices))
    claim(actor, actor.player, "language", command)
    people.set_language(work, actor.player, command.code)
    again = (("status", Note("wish", {"name": "status"})),) if actor.game_id else ()
    return tell("language_set", choices=again)


def set_name(work: Work, actor: Actor, command: Name) -> Answer:
    player, name = actor.player, as_name(command.name)
    if not name:
        raise Refused("bad_name", typed=command.typed)
    if any(other is not player and people.is_called(other, name) for other in people.at_address(work, player.address)):
        raise Refused("name_taken", name=name)
    claim(actor, player, "name", command)
    player.name, player.given_name = name, player.given_name or name
    return tell("name_set", name=name)


def set_listed(work: Work, actor: Actor, command: Listed) -> Answer:
    if command.on and not actor.player.known:
        raise Refused("club_members_only")
    claim(actor, actor.player, "listed", command)
    actor.player.listed = command.on
    return tell("listed_set", on=command.on)


def revoke_links(work: Work, actor: Actor, command: Revoke) -> Answer:
    # The games are locked first, so that no browser becomes known meanwhile.
    for _, seat in work.seats_of(actor.player):
        if seat.ordered_at_table:
            seat.order, seat.ordered_at_table = None, False
    links.end_all(work, actor.player)
    return tell("revoked", where=Where.EACH_GAME)
