"""The people, bots and terms in a wish for a game, read from the word lists."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ketchup_pbem.incoming.commands.new_game import SHORT_GAME
from ketchup_pbem.incoming.guessing import details
from ketchup_pbem.languages.vocabulary import key, section
from ketchup_pbem.model import dates
from ketchup_pbem.model.board import LEVELS
from ketchup_pbem.model.commands import New, NewGame, Rematch
from ketchup_pbem.model.wishes import Moment, Situation
from ketchup_pbem.text import ADDRESS, fold

_TOKEN = re.compile(rf"{ADDRESS.pattern}|[^\W_]+|[,;.!?+]")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?]) ")
_OF_A_WISH = ("with", "also", "only", "again", "and", "without", "absent", "address", "bot")
_MOST_SENTENCES = 12
_NEAR = 3  # Phrases
_MOST_TOKENS = 100


class Phrase(NamedTuple):
    text: str  # For a person, as `new` would name them
    meanings: frozenset[str]  # From [wishes] in the word lists, or "person"


Clause = list[Phrase]


def game_wished(text: str, copied: Sequence[str], situation: Situation, is_again: bool) -> NewGame | None:
    """None if it does not say with whom. `is_again`: the words as a whole sound like "once more"."""
    clauses = list(_clauses(_without_asides(text, situation), situation.friends))
    said = {meaning for clause in clauses for phrase in clause for meaning in phrase.meanings}
    left_out = {person for clause in clauses for person in _left_out(clause)}
    named = [phrase.text for clause in clauses for phrase in clause if "person" in phrase.meanings]
    people = [person for person in dict.fromkeys([*named, *copied]) if person not in left_out]
    bots, terms = _bots(clauses), _terms(clauses, text)
    others = [person for person in people if person not in situation.table]
    keeps_the_table = "same" in said or (
        situation.moment is Moment.OVER and _adds_to_the_table(said, people, bots, is_again)
    )
    if keeps_the_table and situation.moment in (Moment.OVER, Moment.UNKNOWN) and not left_out & {*situation.table}:
        has_the_bots = all(bot in situation.table for bot in bots) and "also" not in said
        return Rematch(**vars(replace(terms, players=(*others, *(() if has_the_bots else bots)))))
    players = [*(each for each in situation.table if keeps_the_table and each not in left_out)]
    players += [*(others if keeps_the_table else people), *bots]
    return replace(terms, players=tuple(players)) if players else None


def names_a_part(text: str, situation: Situation) -> bool:
    """Whether the words name a person, a bot or a term of a game."""
    has_terms = _terms(list(_clauses(text, ())), text) != New()
    return has_terms or not meanings(text, situation).isdisjoint(("person", "bot"))


def is_a_question(text: str, situation: Situation) -> bool:
    """Whether the writer only wants to know something, as in "How long does an invitation last?"."""
    return "?" in text and "asking" in meanings(text, situation)


def names_a_game(text: str, situation: Situation) -> bool:
    """Whether the words name both with whom to play and how."""
    said = meanings(text, situation)
    return {"with", "person"} <= said and not said.isdisjoint(("quick", "short", "bot"))


def is_about_another(text: str, situation: Situation) -> bool:
    """Whether the words name someone whom the writer knows, and never the writer."""
    said = meanings(text, situation)
    return "friend" in said and "myself" not in said


def meanings(text: str, situation: Situation) -> set[str]:
    return {each for clause in _clauses(text, situation.friends) for phrase in clause for each in phrase.meanings}


def _without_asides(text: str, situation: Situation) -> str:
    """Leaves out a sentence such as "Tom is so slow.", if another says who is to play."""
    sentences = _BETWEEN_SENTENCES.split(text)[:_MOST_SENTENCES]
    said = [meanings(sentence, situation) for sentence in sentences]
    is_aside = ["friend" in each and each.isdisjoint(_OF_A_WISH) for each in said]
    others_name_players = any(each & {"person", "bot"} for each, aside in zip(said, is_aside, strict=True) if not aside)
    return " ".join(
        each for each, aside in zip(sentences, is_aside, strict=True) if not (aside and others_name_players)
    )


def _adds_to_the_table(said: set[str], people: list[str], bots: list[str], is_again: bool) -> bool:
    """After a result, those who are named are all the players, unless the words add them to the old ones."""
    if not people and not bots:
        return is_again or "my" not in said  # "With my neighbour" names someone whom we cannot tell.
    adds = (
        "also" in said or ("third" in said and len(people + bots) == 1) or (is_again and "again" in said and not people)
    )
    return adds and not said & {"only", "instead"}


def _clauses(text: str, friends: Sequence[str]) -> Iterator[Clause]:
    clause: Clause = []
    for phrase in _phrases(text, friends):
        if phrase.text in ",;.!?" or "but" in phrase.meanings:
            yield clause
            clause = []
        else:
            clause.append(phrase)
    yield clause


def _phrases(text: str, friends: Sequence[str]) -> Iterator[Phrase]:
    tokens = _TOKEN.findall(fold(text))[:_MOST_TOKENS]
    keys, table = [key(token) or token for token in tokens], section("wishes")
    called = {key(name).partition(" ")[0]: name.partition(" ")[0] for name in friends} | {
        key(name): name for name in friends
    }
    called = {f"{word}s": name for word, name in called.items()} | called  # "Toms Name"
    at, before = 0, frozenset[str]()
    while at < len(tokens):
        length = next((size for size in (3, 2, 1) if " ".join(keys[at : at + size]) in called), 0)
        if length:
            phrase = Phrase(called[" ".join(keys[at : at + length])], frozenset({"person", "friend"}))
        elif "@" in tokens[at]:
            phrase = Phrase(tokens[at].lower().rstrip(".!?'"), frozenset({"person", "address"}))
        elif length := table.span(keys, at):
            phrase = Phrase(tokens[at], frozenset(table.meanings[" ".join(keys[at : at + length])]))
        elif "with" in before and details.is_a_name(tokens[at]) and "@" not in "".join(tokens[at + 1 : at + 3]):
            phrase = Phrase(tokens[at], frozenset({"person"}))
        else:
            phrase = Phrase(tokens[at], frozenset({"third"} if tokens[at] == "+" else ()))
        yield phrase
        at, before = at + (length or 1), phrase.meanings


def _left_out(clause: Clause) -> Iterator[str]:
    """As in "without Tom", and in "Tom needs a break, so…"."""
    for at, phrase in enumerate(clause):
        before, after = clause[max(0, at - _NEAR) : at], clause[at + 1 : at + 2 + _NEAR]
        if "person" in phrase.meanings and (_reaches(reversed(before), "without") or _reaches(after, "absent")):
            yield phrase.text


def _reaches(phrases: Iterator[Phrase] | Clause, meaning: str) -> bool:
    """Whether a phrase has this meaning, before any that turns to someone else."""
    turning = (each.meanings for each in phrases if each.meanings & {meaning, "person", "bot", "only", "myself"})
    return meaning in next(turning, ())


def _bots(clauses: Sequence[Clause]) -> list[str]:
    """A level counts in the bot's own clause, or else in a later one: "a bot, an easy one please"."""
    for number, clause in enumerate(clauses):
        places = [at for at, each in enumerate(clause) if "bot" in each.meanings]
        places = [at for at in places if not _reaches(reversed(clause[max(0, at - _NEAR) : at]), "without")]
        if not places or _reaches(clause[places[0] + 1 :], "excess"):
            continue
        levels = _levels(clause) or [each for later in clauses[number + 1 :] for each in _levels(later)]
        count = sum(_count(clause, at) for at in places[: None if levels[1:] or places[1:] else 1])
        if levels[1:] or places[1:]:
            return [f"bot:{level}" for level in (levels + ["normal"] * count)[: max(count, len(levels))]]
        return [f"bot:{(levels or ['normal'])[0]}"] * count
    return []


def _levels(clause: Clause) -> list[str]:
    """Not those of "too easy" and "not so hard"."""
    return [
        level
        for at, phrase in enumerate(clause)
        for level in LEVELS
        if level in phrase.meanings
        and not any(each.meanings & {"excess", "without"} for each in clause[max(0, at - 2) : at])
    ]


def _count(clause: Clause, at: int) -> int:
    numbers = (dates.number(key(each.text)) for each in reversed(clause[max(0, at - _NEAR) : at]))
    return next((number for number in numbers if number and number < 5), 1)


def _terms(clauses: Sequence[Clause], text: str) -> New:
    terms = New()
    for clause in clauses:
        for at, phrase in enumerate(clause):
            if any("without" in each.meanings for each in clause[max(0, at - 2) : at]):
                continue
            if "quick" in phrase.meanings:
                terms = replace(terms, quick=True)
            elif "short" in phrase.meanings:
                terms = replace(terms, first_to=terms.first_to or SHORT_GAME)
            elif "no deadline" in phrase.meanings:
                terms = replace(terms, deadline="none")
            elif "each move" in phrase.meanings:
                terms = replace(terms, deadline=details.length(" ".join(each.text for each in clause)))
        for one, other in pairwise(clause):
            target = one if "points" in other.meanings else other if "up to" in one.meanings else None
            if target and len(target.text) == 2 and target.text.isdecimal():
                terms = replace(terms, first_to=int(target.text))
    has_a_newcomer = ADDRESS.search(text) is not None
    return replace(terms, language=next(iter(details.languages_named(text)), None) if has_a_newcomer else None)
