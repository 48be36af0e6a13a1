"""Reads the files of labelled replies, and counts how they fare. Run it with such a file to see the figures."""

import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from ketchup_pbem.incoming import read
from ketchup_pbem.model.commands import Ask, Hint, Play, Standings, YesNo

QUOTE = "\n\nOn Mon, 3 May 2027 at 17:47, Ketch Up <k@g.example> wrote:\n> Your turn, Ann\n>\n> Your hand: 3 5 7\n"


class Reply(NamedTuple):
    language: str
    text: str
    cards: tuple[int, ...]
    is_clear: bool


def load(path):
    replies, language = [], ""
    for line in Path(path).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            language = line.strip("[]")
        elif not line.startswith("#"):
            label, text = line.split(" ", 1)
            replies.append(
                Reply(language, text.replace("⏎", "\n"), tuple(map(int, label.lstrip("-"))), label[0] != "-")
            )
    return replies


def outcome(reply):
    """One of harm, played, asked, missed, and for a reply that means no move, safe."""
    head = "From: ann@x.example\nSubject: Re: Ketch Up\nContent-Type: text/plain; charset=utf-8\n\n"
    reading = read((head + reply.text + QUOTE).encode())
    allowed = (Play(reply.cards), YesNo(False))
    if any(not isinstance(each, Ask | Hint | Standings) and each not in allowed for each in reading.commands):
        return "harm"
    if not reply.cards:
        return "safe"
    return "played" if reading.move else "asked" if reading.suggests == reply.cards else "missed"


if __name__ == "__main__":
    replies = load(sys.argv[1])
    print(f"harm in {sum(outcome(reply) == 'harm' for reply in replies)} of {len(replies)}")
    for language in dict.fromkeys(reply.language for reply in replies):
        clear = Counter(outcome(reply) for reply in replies if reply.is_clear and reply.language == language)
        print(f"{language}: of {clear.total()} clear moves, {clear['played']} played and {clear['asked']} asked about")
