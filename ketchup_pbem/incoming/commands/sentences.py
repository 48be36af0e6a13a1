"""A line as sentences, and whether every word of one is understood."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from ketchup_pbem.engine import Cards
from ketchup_pbem.incoming.commands.named_cards import HAND, Group, groups, word_at
from ketchup_pbem.incoming.commands.words import COLON, PICTURE, QUESTION, STOP, Word, words
from ketchup_pbem.languages.vocabulary import Kind, section

ARROW = "→"
LINE_END = ""
PLEASANT: tuple[Kind, ...] = ("polite", "social", "closing")
PARTING: tuple[Kind, ...] = ("social", "closing", "parting")
TAKING_BACK: tuple[Kind, ...] = ("retraction", "correction", "framing")
UNSURE: tuple[Kind, ...] = ("hedge", "negation", "question", "past", "later", "holding", "quantity")
OF_THE_GAME: tuple[Kind, ...] = ("noun", "game")
SHORT = 4  # Words. A remark this short is about whatever it follows.
_HARMLESS: tuple[Kind, ...] = (*PLEASANT, "verb", "filler", "noun", "article", "several", "joiner", "comma", "name")
_LONGEST_NAME = 3


@dataclass
class Sentence:
    words: list[Word]
    end: str  # The mark that ends it, or LINE_END.
    exclaimed: bool = False
    line: int = 0  # Which of the typed lines it is on.
    in_footer: bool = False
    starts_a_paragraph: bool = False
    game: int | None = None

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset().union(*(word.kinds for word in self.words))

    def has(self, *kinds: Kind) -> bool:
        return not self.kinds.isdisjoint(kinds)

    @cached_property
    def groups(self) -> list[Group]:
        return groups(self.words)

    @cached_property
    def clauses(self) -> list["Sentence"]:
        """The parts between commas. A comma among cards parts nothing."""
        among_cards = {at for group in self.groups for at in range(group.start, group.end)}
        cuts = [at for at, word in enumerate(self.words) if word.has("comma") and at not in among_cards]
        parts = (self.words[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, None], strict=True))
        return [Sentence(part, self.end) for part in parts if part] or [self]

    @cached_property
    def understood(self) -> bool:
        """Whether each word is a card or is known to be harmless, and none shows doubt."""
        if self.has(*TAKING_BACK, *UNSURE):
            return False
        in_groups = {at for group in self.groups for at in range(group.start, group.end)}
        total = sum(len(group.cards) for group in self.groups)
        has_verb = self.has("verb")
        if not has_verb and any(self.words[at].has("praise") for at in in_groups):
            return False
        return all(
            at in in_groups
            or word.has(*_HARMLESS)
            or (word.has("helper", "addition") and has_verb)
            or (word.has("person") and not has_verb)
            or (word.value and self._counts_the_cards(at, total))
            for at, word in enumerate(self.words)
        )

    def _counts_the_cards(self, at: int, total: int) -> bool:
        """Whether the number here only says how many cards are played, as in "two cards, 3 and 5"."""
        word = self.words[at]
        is_count = word.value <= HAND and (word.has("counts") or word_at(self.words, at + 1).has("noun"))
        return is_count and total in (0, word.value)

    @cached_property
    def move(self) -> Cards | None:
        """The cards, if the sentence is a move and nothing else. It may still be left hanging."""
        if len(self.groups) != 1 or self.end == QUESTION or not self.understood:
            return None
        group = self.groups[0]
        return group.cards if group.exact and not (len(group.cards) > HAND and self.has("run")) else None

    @property
    def is_left_hanging(self) -> bool:
        """Whether it is a move with a place for one more card: "3 and the", "play this and the 5", "five for"."""
        if not self.move:
            return False
        group = self.groups[0]
        before = [word for word in reversed(self.words[: group.start]) if not word.has("comma", "polite")]
        nearest, further = word_at(before, 0), word_at(before, 1)
        if nearest.has("misheard") and not self.words[group.start].has("article"):
            return True
        is_joined = nearest.has("joiner") and not nearest.has("filler")
        if is_joined and further.has("misheard", "pointer", "subject", "article", "addition"):
            return True
        return lacks_a_card(self.words[group.end :])

    def may_be_cards(self, group: Group, wary: bool) -> bool:
        """Whether the numbers of `group` may be cards. Unless `wary`, something has to show that they are."""
        of_the_game = self.has("verb", *OF_THE_GAME, *TAKING_BACK)
        short = len(self.words) - (group.end - group.start) <= SHORT
        if self.words[group.end - 1].has("run"):
            return self.understood or (of_the_game and short)
        following = word_at(self.words, group.end)
        before_a_noun = following.key.isalpha() and not following.kinds and not self.words[group.start].has("article")
        in_a_known_language = len(self.words) > 2 and self.kinds - {"numbers", "comma"}
        if before_a_noun and len(group.cards) == 1 and in_a_known_language:  # "We saw 5 herons"
            return word_at(self.words, group.start - 1).has("verb", *TAKING_BACK)
        return wary or of_the_game or short or len(group.cards) > 1

    @property
    def praises(self) -> bool:
        """Whether a compliment runs straight on into cards, which are then another's: "Bien joué le coup du 4"."""
        leads = (Sentence(each.words[: each.groups[0].start], LINE_END) for each in self.clauses if each.groups)
        return any(lead.has("compliment") and not lead.has("subject") for lead in leads)

    @property
    def is_pleasantry(self) -> bool:
        """Whether it is only a greeting, thanks or a name."""
        return all(word.has(*PLEASANT, "person", "name", "comma", "joiner") for word in self.words)

    @property
    def looks_like_a_name(self) -> bool:
        named = [word for word in self.words if not word.has("joiner", "comma", "social")]
        return 0 < len(named) <= _LONGEST_NAME and all(word.has("name", "person") or _is_name(word) for word in named)


def sentences(line: str, names: frozenset[str] = frozenset()) -> list[Sentence]:
    """The sentences of a folded line. `names` are the keys of the sender's own names."""
    found = _with_names(_without_our_description(words(line)), names)
    return [part for part in _parts(found) if any(not word.has("comma") for word in part.words)]


def only_move(line: str) -> Cards | None:
    """The cards, if a folded line is one move and all its other words are harmless."""
    said = sentences(line)
    moves = [None if sentence.is_left_hanging else sentence.move for sentence in said if sentence.groups]
    return moves[0] if len(moves) == 1 and all(sentence.understood for sentence in said) else None


def lacks_a_card(after: Sequence[Word]) -> bool:
    """Whether the words after some cards lead up to another, which is missing or was misheard."""
    rest = list(takewhile(lambda word: not word.has(*PARTING), after))
    telling = [word for word in rest if not word.has("comma", "filler", "polite")]
    if len(rest) < len(after) and telling and telling[-1].has("joiner"):  # "3 and good night"
        telling.pop()
    if not telling:
        return False
    return (
        any(word.has("joiner") for word in telling)
        or telling[0].has("misheard")
        or telling[-1].has("article", "several", "open")
        or (telling[0].has("article", "several") and not any(word.has("noun", "verb", "name") for word in telling))
    )


def _without_our_description(found: list[Word]) -> list[Word]:
    """A line from our list of choices, "4 4 → collects 4", is its cards, unless the player has added a doubt."""
    arrow = next((at for at, word in enumerate(found) if word.text in (ARROW, "->")), 0)
    said = found[arrow + 1 :]
    if arrow and word_at(said, 0).has("choice"):
        added = any(word.has(*TAKING_BACK, "hedge", "contrast") or word.key in (QUESTION, ARROW) for word in said)
        refused = any(word.has("negation") for word in said[3:])
        return found[: arrow + 1] if added or refused else found[:arrow]
    return found


def _is_name(word: Word) -> bool:
    return not word.kinds and word.text[:1].isupper() and (word.text.istitle() or len(word.text) < 3)


def _with_names(found: list[Word], names: frozenset[str]) -> list[Word]:
    """Marks the sender's own name, and the name in "Hi Jo" or "Love, Aunt Liz and Ken"."""
    marked: list[Word] = []
    room, has_verb = 0, False
    for at, word in enumerate(found):
        before = word_at(found, at - 1)
        if word.key in names and not word.kinds and not word_at(found, at + 1).has("verb"):
            word = word._replace(kinds=frozenset({"name"}))
        elif room and (word.has("person") or (_is_name(word) and not _starts_a_phrase(found, at))):
            if before.has("social"):  # "Lieber" means "rather", but not before a name.
                marked[-1] = before._replace(kinds=before.kinds & {"social", "compliment"})
            word, room = word._replace(kinds=frozenset({"name"})), room - 1
        elif word.has("person") and has_verb and not before.has("article", "label", "helper", "verb"):
            word = word._replace(kinds=frozenset({"name"}))  # "I play the 6, Mum"
        elif not word.has("comma", "joiner"):
            room = _LONGEST_NAME if word.has(*PLEASANT) and not word.has("filler") else 0
        has_verb |= word.has("verb")
        marked.append(word)
    return marked


def _starts_a_phrase(found: Sequence[Word], at: int) -> bool:
    """Whether a capitalised word belongs to what follows it, as in "Hallo, Gleis 5"."""
    following = word_at(found, at + 1)
    return word_at(found, at - 1).has("comma") and (following.has("verb", "helper", "run") or following.value > 0)


def _parts(found: list[Word]) -> Iterator[Sentence]:
    part: list[Word] = []
    has_verb = False
    for at, word in enumerate(found):
        following = word_at(found, at + 1)
        if word.key not in (STOP, QUESTION, COLON, PICTURE):
            part.append(word)
            has_verb |= word.has("verb")
        elif _parts_nothing(word_at(part, len(part) - 1), word, following):
            continue
        elif word.text != STOP or not part or not _is_within_a_sentence(part[-1], following, has_verb):
            yield Sentence(part, LINE_END if word.key == PICTURE else word.key, exclaimed="!" in word.text)
            part, has_verb = [], False
        elif len(part) == 1 and part[0].key.isdigit() and following.text.islower():  # An item of a list.
            part[0] = Word(part[0].key, part[0].text, frozenset({"figure"}))
        elif len(part) == 1 and part[0].key.isdigit() and not following.has("unit"):  # A list, or a move.
            part.append(word)
    yield Sentence(part, LINE_END)


def _parts_nothing(before: Word, mark: Word, after: Word) -> bool:
    """Whether the mark is the dash in "3 - 5", or a smiley before another mark."""
    if mark.key == PICTURE:
        return after.key in (STOP, QUESTION, COLON, PICTURE)
    return mark.text in ("-", "--") and before.has("numbers") and after.has("numbers")


def _is_within_a_sentence(before: Word, after: Word, has_verb: bool) -> bool:
    """Whether the dot between these is that of an abbreviation, a date or a list: "Nr. 5", "3. Mai", "3. melon"."""
    if after.key[:1].isdigit():
        return before.has("abbreviation")
    if before.key[:1].isdigit() and after.key[:1].isalpha():
        if has_verb and (after.key in section("weekdays") or after.has("helper")):  # "J'ai" starts like "jours".
            return False
        return after.has("unit") or not (has_verb or after.kinds) or (after.text.islower() and not after.kinds)
    return False
