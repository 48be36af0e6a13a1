"""What players are told about the club: its tournaments, and who plays in it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from sqlmodel import col, select

from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.model.states import Kind, Stage
from ketchup_pbem.store.club import Tournament
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.club.scoring import Score
from ketchup_pbem.usecases.club.season import Season, load
from ketchup_pbem.usecases.core.answers import Answer
from ketchup_pbem.usecases.core.work import Work

ROWS_IN_FULL, ROWS_IN_BRIEF = 60, 10
_NAMES_LISTED, _TABLES_SHOWN = 200, 5
Tables = dict[int, list[Score]]


def welcome(tournament: Tournament, reader: Player, *notes: Note) -> Answer:
    """For a new entrant: the notes, and then how the tournament is played and scored, and how to leave it."""
    terms, name = tournament.terms, {"name": tournament.name}
    allowed = terms.get("away_allowed")
    lines = [
        Note("club_games_each", {"count": tournament.games}) if tournament.games else None,
        Note("club_at_once", {"count": min(tournament.at_once, tournament.games or tournament.at_once)}),
        Note("quick_terms") if terms["quick"] else None,
        Note("club_first_to", {"points": terms["first_to"]}) if terms["first_to"] else None,
        Note("club_deadline", {"length": timedelta(seconds=terms["deadline"])}) if terms["deadline"] else None,
        Note("club_away_allowed", {"length": timedelta(seconds=allowed)}) if allowed is not None else None,
        Note("club_scoring"),
        Note("club_last_place"),
        Note("club_how_to_leave", name),
    ]
    rules = Section(Note("club_rules_title", name), list(filter(None, lines)), choices=_list_me(reader))
    return Answer(notes, sections=(rules,), headline=Note("club_entered_headline", name))


def _list_me(reader: Player) -> list[tuple[str, Note]]:
    return [] if reader.listed else [("list me", Note("club_list_me"))]


def table(season: Season, tables: Tables, division: int, reader: Player, rows: int) -> Section:
    """The top of one division's standings, and the reader's own row. Outsiders see only listed names."""
    tournament, scores = season.tournament, tables[division]
    shown = [score for at, score in enumerate(scores) if at < rows or score.player == reader.id]
    final = tournament.stage is Stage.FINISHED
    title = {"name": tournament.name, "division": division if len(tables) > 1 else None, "final": final}
    return Section(
        Note("club_table_title", title),
        head=[Note("club_player"), Note("club_games"), Note("club_points"), Note("club_cards")],
        rows=[[_who(season, score, reader), score.played, float(score.points), score.cards] for score in shown],
        marked=next((at for at, score in enumerate(shown) if score.player == reader.id), None),
        choices=_list_me(reader) if any(score.player == reader.id for score in scores) else [],
        foot=Note("club_scoring"),
        left_out=len(scores) - len(shown),
    )


def standings(work: Work, tournaments: Sequence[int], reader: Player) -> list[Section]:
    """The answer to `standings`."""
    sections = [section for each in tournaments[:_TABLES_SHOWN] for section in _standings(load(work, each), reader)]
    return _with_any_left_out(sections, len(tournaments))


def _standings(season: Season, reader: Player) -> list[Section]:
    tournament, tables, entry = season.tournament, season.standings(), season.entries.get(reader.id)
    name = {"name": tournament.name}
    title = Note("club_rules_title", name)
    if tournament.stage is Stage.OPEN:
        joining = [] if entry else [(f"join {tournament.name}", Note("club_join", name))]
        return [Section(title, [Note("club_not_begun", {"count": len(season.entries)})], choices=joining)]
    own = entry.division if entry else min(tables, default=1)
    sections = [
        table(season, tables, division, reader, ROWS_IN_FULL if division == own else 3)
        for division in sorted(tables, key=lambda division: division != own)[:_TABLES_SHOWN]
    ]
    sections[1:] = (replace(section, foot=None) for section in sections[1:])
    sections = _with_any_left_out(sections, len(tables))
    if tournament.stage is Stage.CANCELLED:
        return [Section(title, [Note("club_cancelled", name)]), *sections]
    others = [each.game_id for each in season.running() if reader.id not in each.players]
    watching = [(f"watch {game}", Note("watch_game", {"game": game})) for game in others[:2]]
    return [replace(sections[0], choices=[*sections[0].choices, *watching]), *sections[1:]]


def _with_any_left_out(shown: list[Section], tables: int) -> list[Section]:
    if tables <= _TABLES_SHOWN:
        return shown
    more = Note("club_more_tables", {"count": tables - _TABLES_SHOWN})
    return [*shown[:-1], replace(shown[-1], lines=[*shown[-1].lines, more])]


def _who(season: Season, score: Score, reader: Player) -> Note:
    player = season.players[score.player]
    name = player.name if player.listed or reader.id in season.entries else None
    return Note("club_placed", {"place": score.place, "name": name, "left": not season.is_in(player.id)})


def send_entered(work: Work, tournament: Tournament, player: Player) -> None:
    work.notify(player, welcome(tournament, player, Note("club_entered", {"name": tournament.name})), Kind.TOURNAMENT)


def send_final_tables(work: Work, season: Season) -> None:
    """To everyone who is still in, and to those who left after a game."""
    tables, movers, name = season.standings(), season.movers(), {"name": season.tournament.name}
    for division, scores in tables.items():
        field = sum(score.played > 0 for score in scores)
        winners = [season.players[score.player].name for score in scores if score.place == 1 and score.played]
        for score in scores:
            player = season.players[score.player]
            if not score.played and not season.is_in(player.id):
                continue
            notes = []
            if score.place == 1 and len(winners) == 1:
                notes.append(Note("club_you_won"))
            elif winners:
                notes.append(Note("club_winners", {"names": winners}))
                notes.append(Note("club_your_place", {"place": score.place, "field": max(field, score.place)}))
            if (following := movers.get(player.id, division)) != division:
                notes.append(Note("club_moving", {"division": following, "up": following < division}))
            final, headline = table(season, tables, division, player, ROWS_IN_FULL), Note("club_over_headline", name)
            work.notify(player, Answer(tuple(notes), sections=(final,), headline=headline), Kind.STANDINGS)


def listed_players(work: Work, reader: Player) -> Section:
    """The names of those who have chosen to be listed. Never an address."""
    listed = work.session.exec(select(Player).where(col(Player.listed)))
    names = sorted((one.name for one in listed if one.gets_mail), key=str.casefold)
    other = next((name for name in names if name != reader.name), None)
    lines = [Note("players_names", {"names": names[:_NAMES_LISTED]})]
    if other and work.config.service.signup != "off":
        lines.append(Note("players_invite", {"name": other}))
    choices = _list_me(reader) or [("unlist me", Note("club_unlist_me"))]
    return Section(None, lines, choices=choices, left_out=len(names[_NAMES_LISTED:]))
