"""Looking up what an answer asks to have shown: its question, lists and sections. Nothing here changes anything."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from ketchup_pbem.model.commands import AllowUndo, Command, NewGame, Play
from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.model.states import Mailing
from ketchup_pbem.outgoing.compose import Asking, Said, Summary
from ketchup_pbem.store.tables import Player, Question, Seat
from ketchup_pbem.text import parted_address
from ketchup_pbem.usecases.club import bulletins, records
from ketchup_pbem.usecases.core import clocks, history, links, people, questions
from ketchup_pbem.usecases.core.answers import Answer
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.showing import board
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import ratings
from ketchup_pbem.usecases.letters import posting, reviews, settings, stats
from ketchup_pbem.usecases.letters.posting import Reference

_GAMES_LISTED = 30


def wants_all_mail(work: Work, match: Match, player: Player) -> bool:
    return not match.game.quick and people.mailing_of(work, player) is Mailing.ALL


def said(work: Work, player: Player, answer: Answer, match: Match | None = None) -> tuple[Said, list[Reference]]:
    """What the player is told and shown, and the tokens of any games that it lists."""
    notes = [*answer.notes, *settings.remarks(work, player, answer)]
    matches = [work.peek(game_id) for game_id in work.games_of(player)] if "games" in answer.topics else []
    games, references = listed(work, player, matches)
    if "tally" in answer.topics and match:
        notes.append(Note("tally", {"wins": records.tally(work, match)}))
    if "games" in answer.topics and not matches:
        notes.append(Note("no_games"))
    if matches[_GAMES_LISTED:]:
        notes.append(Note("more_games", {"count": len(matches) - _GAMES_LISTED}))
    asked = asking(work, player, answer.question) if answer.question else None
    sections = (*answer.sections, *_sections(work, player, answer, match))
    told = Said(tuple(notes), answer.is_done, asked, answer.choices, sections, answer.topics, games, answer.headline)
    return told, references


def _sections(work: Work, player: Player, answer: Answer, match: Match | None) -> Iterator[Section]:
    if "review" in answer.topics and match and match.game.luck and (seat := match.seat_of(player)):
        yield from reviews.review(match, seat, history.events(work, match), match.game.luck[seat.number])
    if "stats" in answer.topics:
        yield stats.section(work, player)
    if "settings" in answer.topics:
        yield settings.section(work, player)
    if "ratings" in answer.topics:
        yield Section(Note("ratings_title"), [Note("rated", {"row": row}) for row in ratings.table(work, player)])
    if answer.standings:
        yield from bulletins.standings(work, answer.standings, player)
    if "players" in answer.topics:
        yield bulletins.listed_players(work, player)


def asking(work: Work, player: Player, question: Question) -> Asking:
    """Each command has a macro `ask_NAME`, whose sentence says what a yes will do."""
    commands = questions.commands_of(question)
    if question.topic == questions.SENT:
        return Asking(Note("ask_sent", {"typed": tuple(each.typed for each in commands)}))
    notes = [_question(work, player, question, command) for command in commands]
    if notes[1:]:
        return Asking(Note("ask_both", {"questions": notes}))
    return Asking(notes[0], commands[0].cards if isinstance(commands[0], Play) else ())


def _question(work: Work, player: Player, question: Question, command: Command) -> Note:
    fields: dict[str, object] = {"command": command}
    if command.facts.for_newcomers:
        fields["vouches"] = question.vouches
    if isinstance(command, AllowUndo):
        fields["name"] = work.peek(question.game_id or 0).names()[command.asker]
    elif isinstance(command, NewGame):
        fields["guests"] = [note for word in command.players[:12] if (note := _guest(player, word))]
    return Note(f"ask_{command.facts.name}", fields)


def _guest(asker: Player, word: str) -> Note | None:
    """To a stranger whose address was forged we repeat no free text."""
    name, address = parted_address(word) if "@" in word else (word, "")
    if level := people.bot_level(word):
        return Note("guest_bot", {"level": level})
    if not asker.known and not people.usable_address(address):
        return None
    return Note(
        "guest",
        {"name": name if asker.known else "", "address": address, "is_own": bool(name) and address == asker.address},
    )


def invitation(match: Match, seat: Seat) -> Note:
    game = match.game
    asker = match.players.get(game.asker_id or 0)
    return Note(
        "invitation",
        {
            "asker": asker.name if asker else None,
            "others": match.company(seat),
            "rematch": game.is_rematch,
            "shared_mailbox": match.has_a_shared_mailbox(),
            "deadline": timedelta(seconds=game.deadline) if game.deadline else None,
            "first_to": game.first_to,
            "expires": game.lapses_at,
        },
    )


def listed(
    work: Work, player: Player, matches: Sequence[Match], due: dict[int, datetime | None] | None = None
) -> tuple[tuple[Summary, ...], list[Reference]]:
    """These games, with those that wait for the player first, and a token for the buttons of each of those.

    `due` has the deadlines that the letter itself sets.
    """
    games, references = [], []
    ordered = sorted(matches, key=lambda match: not ((seat := match.seat_of(player)) and match.is_to_move(seat)))
    for match in ordered[:_GAMES_LISTED]:
        game, seat, names = match.game, match.seat_of(player), match.names()
        awaited = names[match.awaited.number] if match.awaited and match.awaited is not seat else None
        others = tuple(match.company(seat) if seat else names)
        summary = Summary(game.id, game.status.value, others, awaited, link=links.for_mail(work, match, player))
        if seat and game.dealt:
            seen = board(work, match, seat, (due or {}).get(game.id) or clocks.deadline_for(work, match, seat))
            if seen.my_turn:
                references.append(posting.reference(work, player, match))
                summary = summary._replace(board=seen, token=references[-1].value)
            else:
                summary = summary._replace(due=clocks.deadline(work, game), seats=seen.seats)
        games.append(summary)
    return tuple(games), references
