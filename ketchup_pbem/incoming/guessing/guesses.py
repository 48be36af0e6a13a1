"""From a mail's words to guesses, each with the commands that would serve it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from ketchup_pbem.incoming.commands.grammar import parse_line, unchecked_line
from ketchup_pbem.incoming.guessing import classifier, details
from ketchup_pbem.languages.vocabulary import key, languages_with_opener
from ketchup_pbem.model import card_words, dates
from ketchup_pbem.model.commands import NO_REQUEST, Guess, Option
from ketchup_pbem.text import ADDRESS, one_line

SURE, VERY_SURE, _WORTH_OFFERING = 0.4, 0.7, 0.02
_CHAT_IS_COMMONER = 1.3  # Than among the examples
_IN_ONE_GAME = ("status", "history", "review", "resign", "undo", "hint", "auto", "nudge", "give", "rematch")
_EXAMPLES = {"name": "name Jo", "timezone": "timezone London", "watch": "watch 11", "new": "new bob@example.org"}


def guess(words: str, subject: str = "", copied: Sequence[str] = (), sure_at: float = SURE) -> tuple[Guess, ...]:
    """Up to three, the likeliest first. `copied` are the other addresses that the mail went to."""
    text = f"{subject} {words}".strip()
    if not any(map(str.isalpha, text)):
        return ()
    labels = classifier.judge(text).labels
    chances: dict[str, float] = defaultdict(float)
    for label, chance in labels.items():
        chances[label.split()[0]] += chance * (_CHAT_IS_COMMONER if label == "chat" else 1)
    (first, best), *others = sorted(chances.items(), key=lambda each: -each[1])
    names = [first, *[name for name, chance in others if name not in NO_REQUEST and chance >= _WORTH_OFFERING][:2]]
    guesses = []
    for name in names:
        label = next(label for label in labels if label.split()[0] == name)
        found, usual = _lines(label, words or subject, text, copied)
        game = details.game_named(text) if name in _IN_ONE_GAME else None
        lines = [f"game {game}: {line}" if game else line for line in found or usual]
        options = tuple(filter(None, (_option(line, words or subject) for line in lines)))
        guesses.append(
            Guess(name, options, name == first and best >= sure_at, "" if found else _EXAMPLES.get(name, ""))
        )
    return tuple(guesses)


def language_of(text: str) -> str | None:
    """The language of the command that `text` starts with, or else of all its words. None if that is in doubt."""
    first = key(text).partition(" ")[0]
    if len(codes := languages_with_opener(first)) == 1 and parse_line(text):
        return codes[0]
    code, chance = next(iter(classifier.judge(ADDRESS.sub("", text)).languages.items()))
    return code if chance >= VERY_SURE else None


def _lines(label: str, words: str, text: str, copied: Sequence[str]) -> tuple[list[str], list[str]]:
    """Command lines with details from the text, and the usual ones for when it gives none."""
    match label:
        case "chat" | "say":
            return [] if card_words.holds_one(words) else [f"say: {one_line(words)}"], []
        case "host":
            return [f"host: {one_line(words)}"], []
        case "move":
            return [], []
        case "away":
            start, end = details.absence(text)
            away = f"away from {start}" if start else "away"
            return [f"{away} {end}"] if end else [], [f"{away} {'for ' if start else ''}{days}d" for days in (7, 3, 14)]
        case "give":
            length = dates.duration((details.absence(text)[1] or "").partition(" ")[2])
            return [f"give {length // timedelta(hours=1)}h"] if length else [], ["give 1d"]
        case "new":
            return [f"new {players}" for players in details.companies(text, copied)], ["new bot", "seek"]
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
            return [f"mail daily {at}" for at in details.time_of_day(text)], ["mail daily"]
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
