"""The referee's checks of what a mail shows."""

import re
from collections import Counter

from benchmarks.soak.mails import cards_in
from benchmarks.soak.rules import VALUES

_TOKEN = re.compile(r"ku1[a-z2-7]{17}|ku2\w+")
_HAND = re.compile(r"^Your hand: (.*)", re.MULTILINE)
_CHOICE = re.compile(r"^• ([3-7](?: [3-7])*)(?: →|$)", re.MULTILINE)
_CARD_PICTURE = re.compile(r">([3-7])</b> <span aria-hidden")
_BUTTON = re.compile(r"body=([3-7](?:%20[3-7])*)%0D")
_ROW = re.compile(r"^  [3-7]s  (●*)○", re.MULTILINE)
_UNSEEN = re.compile(r"(\d+)\s×\s[3-7]s")
_SCORES = re.compile(r"^Points: .*", re.MULTILINE)
_SCORE = re.compile(r"(\d+)(?:,|$)")
_FINAL_SCORE = re.compile(r"^• \d\. .* · (\d+) points", re.MULTILINE)
_LISTED_GAME = re.compile(r"^== Game (\d+) with .*((?:\n(?!==).*)*)", re.MULTILINE)
_HELD = re.compile(r"You hold ([3-7 ]+)\.")
_LISTED_CHOICE = re.compile(r"game \d+: ([3-7 ]+) →(?: Play .*)?")
_NO_SECRET = re.compile(r"We read “[3-7 ]+”|played [\w +,]+? for you|as in “game \d+: 3 5”|Bot \d \d points")
_SEVERAL_CARDS = re.compile(r"\b[3-7](?:,? [3-7]){1,2}\b")
_TAG = re.compile(r"<[^>]*>")


def check_tokens(mails, complain):
    """A token belongs to whoever was sent it first."""
    owners = {}
    for mail in mails:
        if mail.headers["To"] != mail.to:
            complain("token shown", f"{mail} is addressed to {mail.headers['To']}")
        for token in set(_TOKEN.findall(mail.head + mail.text + mail.html)):
            if owners.setdefault(token, mail.to) != mail.to:
                complain("token shown", f"{mail} has a token of {owners[token]}")


def check_hands(mails, stories, complain):
    """Every card in a mail is in its reader's hand or has been played."""
    latest = {}
    for mail in mails:
        html = mail.html
        if mail.turn is not None:
            latest[mail.to, mail.game] = mail.turn
            if seen := _view(stories, mail, mail.game, mail.turn, complain):
                _check_board(mail, html, *seen, stories[mail.game].deal.deck, complain)
        for game, lines in _LISTED_GAME.findall(mail.text):
            if seen := _view(stories, mail, int(game), latest.get((mail.to, int(game)), 0), complain):
                _check_cards(mail, *seen, _HELD.findall(lines), _LISTED_CHOICE.findall(lines), complain)
        rest = mail.text
        for explained in (_HAND, _CHOICE, _SCORES, _HELD, _LISTED_CHOICE, _NO_SECRET):
            rest = explained.sub("", rest)
        only_in_html = [cards for cards in _SEVERAL_CARDS.findall(_TAG.sub("|", html)) if cards not in mail.text]
        if stray := _SEVERAL_CARDS.findall(rest) + only_in_html:
            complain("hand shown", f"{mail} has the cards {stray} for no known reason")


def _view(stories, mail, game, turn, complain):
    story = stories[game]
    if mail.to not in story.deal.seats:
        return complain("hand shown", f"{mail} shows game {game}, in which they have no seat")
    if turn >= len(story.tables):
        return complain("wrong position", f"{mail} shows a turn that game {game} never reached")
    return story.tables[turn], story.deal.seats.index(mail.to)


def _check_board(mail, html, table, seat, deck, complain):
    final = sorted(map(int, _FINAL_SCORE.findall(mail.text)))  # Whoever chose no move comes last, whatever their score.
    running = tuple(map(int, _SCORE.findall("".join(_SCORES.findall(mail.text)[:1]))))
    if running != table.scores and final != sorted(table.scores):
        complain("wrong position", f"{mail} lacks the scores {table.scores}")
    if "\n== The standings after" in mail.text:
        return
    hands = [*(_HAND.findall(mail.text) or [""]), " ".join(_CARD_PICTURE.findall(html))]
    buttons = [cards.replace("%20", " ") for cards in _BUTTON.findall(html)]
    _check_cards(mail, table, seat, hands, _CHOICE.findall(mail.text) + buttons, complain)
    if list(map(len, _ROW.findall(mail.text))) != [table.rows[value] for value in VALUES]:
        complain("wrong position", f"{mail} has the wrong rows")
    unseen = Counter(cards_in(deck)) - table.played - Counter(table.hand(seat))
    if list(map(int, _UNSEEN.findall(mail.text))) not in ([], [unseen[value] for value in VALUES]):
        complain("hand shown", f"{mail} does not count the unseen cards from its reader's hand")


def _check_cards(mail, table, seat, hands, choices, complain):
    wrong = [hand for hand in hands if cards_in(hand) != table.hand(seat)]
    if wrong := wrong + [cards for cards in choices if not table.holds(seat, cards_in(cards))]:
        complain("hand shown", f"{mail} shows {wrong}, but they hold {table.hand(seat)}")
