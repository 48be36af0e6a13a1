"""From a mail's words to guesses, each with the commands that would serve it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from ketchup_pbem.incoming.commands.grammar import parse_line, unchecked_line
from ketchup_pbem.incoming.guessing import classifier, company, details
from ketchup_pbem.languages.vocabulary import key, languages_with_opener
from ketchup_pbem.model import card_words
from ketchup_pbem.model.board import LEVELS
from ketchup_pbem.model.commands import New
from ketchup_pbem.model.wishes import NO_REQUEST, Guess, Moment, Option, Situation
from ketchup_pbem.text import ADDRESS, one_line

SURE, VERY_SURE, _WORTH_OFFERING = 0.4, 0.6, 0.05
_CHAT_IS_COMMONER = 1.3  # Than among the examples
_TELLING = 4
_IN_ONE_GAME = ("status", "history", "review", "resign", "undo", "hint", "auto", "nudge", "give")
_EXAMPLES = {"name": "name Jo", "timezone": "timezone London", "watch": "watch 11", "new": "new bob@example.org"}
_OWN_SETTINGS = ("away", "back", "stop", "mail", "quiet", "language", "timezone", "name", "resign", "auto")
_ASKED_FOR = ("chat", "say", "host", "hint", "stop", "undo", "nudge")  # As in "How do I unsubscribe?"
_BEFORE_THE_DEAL = dict.fromkeys(("accept", "decline", "start", "cancel"), "chat")
# What a wish means at each moment, where that is not what it says. Its chance is added to that of the other.
_MEANS: dict[Moment, dict[str, str]] = {
    Moment.UNKNOWN: _BEFORE_THE_DEAL,
    Moment.INVITED: dict.fromkeys(("new", "rematch", "join", "start", "back"), "accept")
    | dict.fromkeys(("resign", "cancel", "undo"), "decline"),
    Moment.ASKING: {"accept": "start", "rematch": "new"} | dict.fromkeys(("decline", "resign", "undo"), "cancel"),
    Moment.PLAYING: _BEFORE_THE_DEAL | {"decline": "resign", "rematch": "new"},
    Moment.OVER: _BEFORE_THE_DEAL | dict.fromkeys(("rematch", "accept", "start"), "new") | {"resign": "chat"},
    Moment.STOPPED: _BEFORE_THE_DEAL | dict.fromkeys(("accept", "mail all", "rematch", "join", "undo"), "back"),
}


class Words(NamedTuple):
    text: str
    subject: str = ""  # Unless it is that of a reply
    copied: Sequence[str] = ()  # The other addresses that the mail went to

    @property
    def all(self) -> str:
        return f"{self.subject} {self.text}".strip()


def guess(words: Words, situation: Situation, sure_at: float = SURE) -> tuple[Guess, ...]:
    """Up to three, the likeliest first."""
    if not any(map(str.isalpha, words.all)):
        return ()
    judged, means = _weighed(words, situation), _means(words, situation)
    labels, chances = defaultdict[str, float](float), defaultdict[str, float](float)
    for label, chance in judged.items():
        meant = means.get(label, label)
        labels[meant] += chance
        chances[meant.split()[0]] += chance
    (first, best), *others = sorted(chances.items(), key=lambda each: -each[1])
    names = [first, *[name for name, chance in others if name not in NO_REQUEST and chance >= _WORTH_OFFERING][:2]]
    is_a_question = company.is_a_question(words.all, situation) and first not in _ASKED_FOR
    guesses = []
    for name in names:
        label = max((label for label in labels if label.split()[0] == name), key=labels.__getitem__)
        if name in ("new", "rematch"):
            found, usual = _games(words, situation, is_again=judged["rematch"] > judged["new"])
        else:
            found, usual = _lines(label, words.text or words.subject, words.all)
        game = details.game_named(words.all) if name in _IN_ONE_GAME else None
        lines = [f"game {game}: {line}" if game else line for line in found or usual]
        options = tuple(filter(None, (_option(line, words.text or words.subject) for line in lines)))
        is_grave = any(option.command.facts.grave for option in options[:1])
        only_asks = is_a_question and any(not option.command.facts.harmless for option in options[:1])
        sure = name == first and best >= (max(sure_at, VERY_SURE) if is_grave else sure_at) and not only_asks
        example = "" if found else _EXAMPLES.get(name, "")
        guesses.append(Guess(name, words.all, options, chances[name], sure, not found, example))
    return tuple(guesses)


def _weighed(words: Words, situation: Situation) -> dict[str, float]:
    """The model's chances, with what the word lists add. It cannot know who plays here."""
    said = company.meanings(words.all, situation)
    names_a_bot = "bot" in said and not said.isdisjoint(("with", *LEVELS))
    has_a_part = names_a_bot or not said.isdisjoint(("address", "quick", "short", "points"))
    is_about_a_game = (has_a_part or {"with", "friend"} <= said) and "asking" not in said
    weights = {
        "chat": _CHAT_IS_COMMONER,
        "new": _TELLING if is_about_a_game and situation.moment is Moment.OVER else 1,
        "name": _TELLING if "call me" in said and details.names(words.all) else 1,
        "back": 1 if situation.may_be_back else 1 / _TELLING,
        "others": 1 if "friend" in said or "myself" not in said else 1 / _TELLING,
    }
    weighed = {label: chance * weights.get(label, 1) for label, chance in classifier.judge(words.all).labels.items()}
    total = sum(weighed.values())
    return {label: weight / total for label, weight in weighed.items()}


def _means(words: Words, situation: Situation) -> dict[str, str]:
    means = dict(_MEANS[situation.moment])
    if situation.moment is Moment.INVITED and company.game_wished(words.all, (), situation, False) not in _this_game(
        situation
    ):
        del means["new"]
    if situation.moment is Moment.OVER and company.names_a_game(words.all, situation):
        means |= dict.fromkeys(("mail turns", "auto on", "others"), "new")  # They say what a quick game is.
    elif company.is_about_another(words.all, situation):
        means |= {label: "others" for label in classifier.labels() if label.split()[0] in _OWN_SETTINGS}
    return means


def _this_game(situation: Situation) -> list[New | None]:
    return [None, *(New((name,)) for name in situation.table)]


def language_of(text: str, sure_at: float = VERY_SURE) -> str | None:
    """The language of the command that `text` starts with, or else of all its words. None if that is in doubt."""
    first = key(text).partition(" ")[0]
    if len(codes := languages_with_opener(first)) == 1 and parse_line(text):
        return codes[0]
    code, chance = next(iter(classifier.judge(ADDRESS.sub("", text)).languages.items()))
    return code if chance >= sure_at else None


def _games(words: Words, situation: Situation, is_again: bool) -> tuple[list[str], list[str]]:
    game = company.game_wished(words.all, words.copied, situation, is_again)
    if game is None:
        return (["rematch"], []) if is_again and situation.moment is Moment.UNKNOWN else ([], ["new bot", "seek"])
    pieces = [game.facts.name, *(f'"{each}"' if each.replace(" ", "").isalpha() else each for each in game.players)]
    pieces += ["quick"] * game.quick + [f"first to {game.first_to}"] * bool(game.first_to)
    pieces += [f"language {game.language}"] * bool(game.language)
    if game.deadline:
        pieces += ["deadline", "none" if game.deadline == "none" else _in_hours(game.deadline)]
    return [" ".join(pieces)], []


def _in_hours(length: timedelta) -> str:
    return f"{length // timedelta(hours=1)}h"


def _lines(label: str, words: str, text: str) -> tuple[list[str], list[str]]:
    """Command lines with details from the text, and the usual ones for when it gives none."""
    match label:
        case "chat" | "say":
            return [] if card_words.holds_one(words) else [f"say: {one_line(words)}"], []
        case "host":
            return [f"host: {one_line(words)}"], []
        case "move" | "unoffered" | "others":
            return [], []
        case "away":
            start, end = details.absence(text)
            away = f"away from {start}" if start else "away"
            # Words about a bot may as well refuse one. So a yes brings none, and only its own button does.
            ways = ("", " bot") if "bot" in company.meanings(text, Situation()) else ("",)
            usual = [f"{away} {'for ' if start else ''}{days}d" for days in (7, 3, 14)]
            return [f"{away} {end}{way}" for way in ways if end], usual
        case "give":
            return [f"give {_in_hours(length)}"] if (length := details.length(text)) else [], ["give 1d"]
        case "accept" | "decline":
            return ["yes" if label == "accept" else "no"], []
        case "name" | "watch":
            return [f"{label} {name}" for name in details.names(text)[:2]], []
        case "timezone":
            return [f"timezone {place}" for place in details.places(text)], []
        case "language":
            codes = [*details.languages_named(text), *filter(None, [language_of(text)])]
            return [f"language {code}" for code in dict.fromkeys(codes)], ["language"]
        case "quiet":
            return [f"quiet {hours}" for hours in details.hours(text)], ["quiet 22-7", "quiet 20-8"]
        case "mail daily":
            return [f"mail daily {at}" for at in details.time_of_day(text)] or ["mail daily"], []
        case "mail turns":
            return ["mail turns", "mail daily", "stop"], []
        case "stop":
            return ["stop", "mail turns"], []
        case "auto on":
            return ["auto routine", "auto safe"], []
    return [label], []


def _option(line: str, words: str) -> Option | None:
    command = parse_line(line) or unchecked_line(line)
    return Option(line, replace(command, typed=one_line(words, 80))) if command else None
