"""The cards that a sentence names: "4 4", "two fours", "a 3 and a 5", "2x4"."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from ketchup_pbem.engine import VALUES, Cards
from ketchup_pbem.incoming.commands.words import Word

HAND = 3
_NOTHING = Word("", "")
_SAYS_LITTLE = frozenset({"filler", "helper", "subject"})


class Group(NamedTuple):
    """Cards that are named in one breath, by the words from `start` to before `end`."""

    cards: Cards
    start: int
    end: int
    exact: bool = True  # "My fours" does not say how many, and "three 5" has two readings.


def groups(words: Sequence[Word]) -> list[Group]:
    """Each group of cards, except numbers that are something else: "at 6", "5 days", "your 7"."""
    found, at = [], 0
    while at < len(words):
        group = _adorned(words, at) or _group(words, at)
        group = group and _rejected_part(words, group)
        group = group and _without_a_kept_part(words, group)
        if group and not _is_counting(words, group):
            if not _is_labelled(words, group):
                found.append(group)
            elif words[at - 1].has("helper") and any(word.has("verb") for word in words[max(0, at - 4) : at]):
                found.append(group._replace(exact=False))  # "I'm playing with 5", or "I'll play in 5".
        at = group.end if group else max(at + 1, _after_articles(words, at))
    return found


def _adorned(words: Sequence[Word], start: int) -> Group | None:
    """A card behind words that we do not know: "my big brave 4", "three stout fives". It can only be asked about."""
    first = words[start]
    unknown = list(
        takewhile(lambda word: word.key.isalpha() and word.kinds <= {"praise"}, words[start + 1 : start + 3])
    )
    at = start + 1 + len(unknown)
    card = word_at(words, at)
    if all(word.kinds for word in unknown) or not _is_card(card):
        return None
    if first.has("numbers", "counts") and first.value <= HAND and card.has("plurals"):
        return Group((card.value,) * first.value, start, at + 1, exact=False)
    return Group((card.value,), start, at + 1, exact=False) if first.has("mine") and not card.has("plurals") else None


def _rejected_part(words: Sequence[Word], group: Group) -> Group | None:
    """`group`, or in "not the 5, the 3" only its part before the comma. More commas make a list."""
    before = word_at(words, group.start - 1 - word_at(words, group.start - 1).has("verb"))
    if not before.has("rejecting") or before.has("later"):
        return group
    commas = [at for at in range(group.start, group.end) if words[at].text in (",", ";")]
    return _group(words[: commas[0]], group.start) if len(commas) == 1 else group


def _without_a_kept_part(words: Sequence[Word], group: Group) -> Group | None:
    """`group`, or only its start if a new clause begins within it: "4 and 7, the 6 can wait", "4 and the 6 I keep"."""
    following = word_at(words, group.end)
    goes_on = following.key.isalpha() and not following.has("verb", "helper", "filler", "polite", "noun", "addition")
    is_kept = is_kept_by_what_follows(words, group)
    # A comma before the last "and" is part of a list.
    last_and = max((at for at in range(group.start, group.end) if words[at].has("joiner")), default=group.start)
    commas = [at for at in range(last_and, group.end) if words[at].has("comma") and words[at + 1].has("article")]
    joiners = [at for at in range(group.start, group.end) if words[at].has("comma", "joiner")]
    cuts = (commas if goes_on or is_kept else []) or (joiners if is_kept else [])
    return _group(words[: cuts[-1]], group.start) if cuts else group


def is_kept_by_what_follows(words: Sequence[Word], group: Group) -> bool:
    """As in "the 6 I keep". In "4 and keep the 6", the word is about the card that follows it."""
    after = list(takewhile(lambda word: not word.has("comma", "joiner", "contrast"), words[group.end :]))
    stands_apart = word_at(words, group.end - 2).has("article")
    return stands_apart and any(word.has("keeping") for word in after[:4]) and not any(map(_is_card, after))


def _is_labelled(words: Sequence[Word], group: Group) -> bool:
    before = word_at(words, group.start - 1)
    if words[group.start].has("article"):
        return before.has("others")
    return before.has("label", "others", "figure", "numbers") and not before.has("verb")


def _is_counting(words: Sequence[Word], group: Group) -> bool:
    after = word_at(words, group.end)
    if words[group.start].has("mine") and (len(after.key) == 1 or after.has("label", "open")):  # "Mon 6 sur la pile"
        return False
    among_other_numbers = after.has("joiner") and word_at(words, group.end + 1).has("figure")
    return among_other_numbers or (after.has("unit", "figure", "numbers") and not after.has("social"))


def word_at(words: Sequence[Word], at: int) -> Word:
    return words[at] if 0 <= at < len(words) else _NOTHING


def _after_articles(words: Sequence[Word], at: int) -> int:
    while word_at(words, at).has("article", "several", "praise") and not words[at].value:
        at += 1
    return at


def _group(words: Sequence[Word], start: int) -> Group | None:
    cards: list[int] = []
    end, exact, item = start, True, _item(words, start)
    while item:
        cards += item.cards
        end, exact = item.end, exact and item.exact
        at = end
        while word_at(words, at).has("joiner", "comma", "addition", "noun") and not words[at].has("unit"):
            at += 1
        item = _item(words, at)
        gap = word_at(words, at)
        may_be_and = gap.kinds <= _SAYS_LITTLE and gap.key.isalpha() and len(gap.key) <= 3  # In some language.
        if not item and (gap.has("between") or may_be_and):
            item = _item(words, at + 1)
            is_and = gap.has("between") and (gap.text.islower() or not gap.has("unit"))  # "3. OG 5" is an address.
            exact &= item is None or is_and
    return Group(tuple(sorted(cards)), start, end, exact) if cards else None


def _item(words: Sequence[Word], start: int) -> Group | None:
    """One card, or several of one value, with the articles before it."""
    at = _after_articles(words, start)
    word = word_at(words, at)
    if word.has("run"):
        return Group(tuple(int(digit) for digit in word.key if digit.isdigit()), start, at + 1)
    if not word.value:
        return None
    if found := _product(words, at) or _counted(words, at):
        return found._replace(start=start)
    if not _is_card(word):
        return None
    if found := _repeated(words, at):
        return found._replace(start=start)
    several = not word.has("numbers", "nouns") or (at > start and words[start].has("several"))
    return Group((word.value,) * (2 if several else 1), start, at + 1, exact=not several)


def _is_card(word: Word) -> bool:
    return word.value in VALUES and word.has("numbers", "plurals", "nouns")


def _product(words: Sequence[Word], at: int) -> Group | None:
    """`2x4`, `4x2`, and `5x3` for three fives."""
    if not word_at(words, at + 1).has("times"):
        return None
    right = _after_articles(words, at + 2)
    count, value = sorted((words[at].value, word_at(words, right).value))
    return Group((value,) * count, at, right + 1) if count and value in VALUES else None


def _repeated(words: Sequence[Word], at: int) -> Group | None:
    """`6 twice`, `4 (x2)`, `4 (2x)`."""
    card, following = (words[at].value,), word_at(words, at + 1)
    if following.has("counts"):
        before_a_card = _is_card(word_at(words, _after_articles(words, at + 2)))
        if following.has("repeat") or not before_a_card:
            return Group(card * following.value, at, at + 2, exact=not before_a_card)
    elif following.text == "(":
        inside = list(takewhile(lambda word: not word.has("comma"), words[at + 2 : at + 5]))
        counts = [word.value for word in inside if not word.has("times")]
        is_a_count = any(word.has("times", "repeat") for word in inside) and len(counts) == 1
        if is_a_count and 1 <= counts[0] <= HAND and len(inside) <= 2:
            return Group(card * counts[0], at, at + 2 + len(inside))
    return None


def _counted(words: Sequence[Word], at: int) -> Group | None:
    """`two 4s`, `both my fours`, `3 of my 4s`, `deux 4`. `4 4s` is too many, which the rules will say."""
    count = words[at]
    if not count.has("numbers", "counts"):
        return None
    is_card_too, is_a_part = _is_card(count), word_at(words, at + 1).has("partitive")
    place = at + 1 if is_card_too and not is_a_part else _after_articles(words, at + 1 + is_a_part)
    card = word_at(words, place)
    if not _is_card(card):
        return None
    in_digits = any(map(str.isdigit, count.key)), card.key.isdigit()
    if not card.has("numbers"):
        exact = True
    elif is_a_part or count.value > HAND:
        return None
    elif not is_card_too:
        exact = not all(in_digits)  # "2 4" may be a slip for "3 4".
    elif in_digits == (False, True) or (card.has("plurals") and not word_at(words, place + 1).value):
        exact = False
    else:
        return None
    return Group((card.value,) * count.value, at, place + 1, exact)
