"""A player's tournaments: `join`, `leave` and `standings`."""

from ketchup_pbem.model.commands import Join, Leave, Standings
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import Kind, Stage
from ketchup_pbem.store.club import Tournament
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.club import bulletins, entries
from ketchup_pbem.usecases.club.season import LIVE, entered_by, in_stage, key_of, load, named
from ketchup_pbem.usecases.core.actor import Actor
from ketchup_pbem.usecases.core.answers import Answer, Refused, Where, tell
from ketchup_pbem.usecases.core.work import Work

_OFFERED = 5  # Tournaments in one mail


def join(work: Work, actor: Actor, command: Join) -> Answer:
    """Enter an open tournament. Its name may be left out while only one is open."""
    _check_signup(work, actor.player)
    if actor.player.stopped:
        raise Refused("not_while_stopped")
    tournament = _meant(work, command)
    if tournament is None:
        raise _which_to_join(work)
    season, player = load(work, tournament.id, lock=True), actor.player
    if season.is_in(player.id) and tournament.stage in LIVE:
        return tell("club_in_already", name=tournament.name)
    if tournament.stage is not Stage.OPEN:
        raise Refused("club_closed", name=tournament.name)
    player.known = True
    entries.sign_up(work, tournament, player)
    joined = tell("club_joined", where=Where.ALONE, name=tournament.name)
    return joined + bulletins.welcome(tournament, player)


def checked(work: Work, actor: Actor, command: Join) -> Join:
    _check_signup(work, actor.player)
    tournament = _meant(work, command)
    if tournament is None or tournament.stage is not Stage.OPEN:
        raise _which_to_join(work)
    return Join(tournament.name)  # As we spell it, so that the question repeats nothing that a stranger wrote


def _meant(work: Work, command: Join) -> Tournament | None:
    if command.tournament:
        return named(work, command.tournament)
    found = in_stage(work, Stage.OPEN)
    return found[0] if len(found) == 1 else None


def leave(work: Work, actor: Actor, command: Leave) -> Answer:
    """Leave the tournament named. Since that resigns games, anything but its exact name gets a question."""
    mine = entered_by(work, actor.player, *LIVE)
    tournament = next((each for each in mine if each.key == key_of(command.tournament)), None)
    resigned = entries.drop(work, tournament, actor.player) if tournament else None
    if tournament and resigned is not None:
        return tell("club_left", where=Where.ALONE, name=tournament.name, resigned=resigned)
    if not mine:
        raise Refused("club_in_none")
    choices = tuple((f"leave {each.name}", Note("club_leave", {"name": each.name})) for each in mine[:_OFFERED])
    raise Refused("club_which_to_leave", choices=choices)


def standings(work: Work, actor: Actor, command: Standings) -> Answer:
    """Show the tournament named. Without a name: the player's own, or else the club's latest."""
    player = actor.player
    if not player.known:
        raise Refused("club_members_only")
    if command.tournament:
        found = list(filter(None, [named(work, command.tournament)]))
    else:
        found = (
            entered_by(work, player, *LIVE)
            or entered_by(work, player, Stage.FINISHED)[:1]
            or in_stage(work, *LIVE, Stage.FINISHED)[:1]
        )
    if not found:
        names = [each.name for each in in_stage(work, *LIVE, Stage.FINISHED)[:_OFFERED]]
        raise Refused("club_unknown", names=names)
    topics, headline = frozenset({Kind.STANDINGS.value}), Note("club_standings_headline")
    return Answer(topics=topics, where=Where.ALONE, standings=tuple(each.id for each in found), headline=headline)


def _check_signup(work: Work, player: Player) -> None:
    if not player.known and work.config.service.signup != "open":
        raise Refused("club_members_only")


def _which_to_join(work: Work) -> Refused:
    found = in_stage(work, Stage.OPEN)[:_OFFERED]
    choices = tuple((f"join {each.name}", Note("club_join", {"name": each.name})) for each in found)
    return Refused("club_which_to_join" if found else "club_none_open", choices=choices)
