"""Filling the parts of a letter that are not its board: answers, questions and lists."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from ketchup_pbem.model.commands import AllowUndo, New, Play
from ketchup_pbem.model.notes import Note
from ketchup_pbem.outgoing import Draft, Summary
from ketchup_pbem.store.tables import Player, Question, Seat
from ketchup_pbem.usecases.club import bulletins
from ketchup_pbem.usecases.core import clocks, links, people, questions
from ketchup_pbem.usecases.core.answers import Answer
from ketchup_pbem.usecases.core.board import board
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import ratings
from ketchup_pbem.usecases.letters import insights, settings
from ketchup_pbem.usecases.letters.posting import issue_token

_GAMES_LISTED = 30


def invitation(match: Match, seat: Seat) -> Note:
    game = match.game
    asker = match.players.get(game.asker_id or 0)
    return Note(
        "invitation",
        {
            "asker": asker.name if asker else None,
            "others": match.company(seat),
            "rematch": game.is_rematch,
            "deadline": timedelta(seconds=game.deadline) if game.deadline else None,
            "first_to": game.first_to,
            "expires": game.lapses_at,
        },
    )


def summary(work: Work, match: Match, player: Player) -> Summary:
    """One game in a list. If it waits for the player, it comes with a board and a token for its buttons."""
    game, seat, names = match.game, match.seat_of(player), match.names()
    others = tuple(match.company(seat) if seat else names)
    awaited = names[match.awaited.number] if match.awaited and match.awaited is not seat else None
    listed = Summary(game.id, game.status.value, others, awaited, table_link=links.for_mail(work, match, player))
    if seat is None or not game.dealt:
        return listed
    seen = board(match, seat, clocks.deadline_for(work, match, seat))
    if seen.my_turn:
        return replace(listed, board=seen, token=issue_token(work, player, match))
    return replace(listed, due=clocks.deadline(work, game), seats=seen.seats)


def add_games(work: Work, draft: Draft, player: Player, matches: Sequence[Match]) -> None:
    """List these games, with those that wait for the player first. If they are too many, say so."""
    ordered = sorted(matches, key=lambda match: not ((seat := match.seat_of(player)) and match.is_to_move(seat)))
    draft.topics.add("games")
    draft.games = [summary(work, match, player) for match in ordered[:_GAMES_LISTED]]
    draft.games_left_out = len(ordered[_GAMES_LISTED:])
    if not ordered:
        draft.notes.append(Note("no_games"))


def add_answer(work: Work, draft: Draft, player: Player, answer: Answer) -> None:
    """Put into `draft` what the player is to be told, and what they asked to see."""
    draft.is_answer, draft.choices = True, list(answer.choices)
    draft.notes = [*answer.notes, *draft.notes]
    draft.topics, draft.asks_for_status = draft.topics | answer.topics - {"status"}, "status" in answer.topics
    draft.sections, draft.headline = [*answer.sections, *draft.sections], answer.headline or draft.headline
    if answer.question:
        add_question(draft, player, answer.question)
    if answer.topics & insights.TOPICS:
        insights.add(work, draft, player, answer.topics)
    if "games" in answer.topics:
        add_games(work, draft, player, [work.peek(game_id) for game_id in work.games_of(player)])
    settings.add(work, draft, player, answer)
    if "ratings" in answer.topics:
        draft.ratings = ratings.table(work, player)
    if answer.standings:
        draft.sections += bulletins.standings(work, answer.standings, player)
    if "players" in answer.topics:
        draft.sections.append(bulletins.listed_players(work, player))


def add_question(draft: Draft, player: Player, question: Question) -> None:
    """Each command has a macro `ask_NAME`, whose sentence says what a yes will do."""
    commands = questions.commands_of(question)
    if question.topic == questions.SENT:
        draft.question = Note("ask_sent", {"typed": tuple(each.typed for each in commands)})
        return
    (command,) = commands
    fields: dict[str, object] = {"command": command}
    if command.facts.for_newcomers:
        fields["vouches"] = question.vouches
    if isinstance(command, Play):
        draft.suggestion = command.cards
    elif isinstance(command, AllowUndo):
        fields["name"] = draft.board.names[command.asker] if draft.board else ""
    elif isinstance(command, New):
        # To a stranger whose address was forged we repeat no free text.
        shown = tuple(word for word in command.players if player.known or people.is_address_or_bot(word))
        fields["command"] = replace(command, players=shown[:12])
        draft.notes += [Note("quick_terms")] * command.quick
    draft.question = Note(f"ask_{command.facts.name}", fields)
