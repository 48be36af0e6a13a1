"""Small helps for journeys."""

import re


def said(mail):
    """The text part on one line, since its sentences may be wrapped."""
    return " ".join(mail.text.split())


def update_game(club, **columns):
    """Set up the newest game in a way that would otherwise take a long journey."""
    with club.office.work() as work:
        work.match(club.game).game.sqlmodel_update(columns)


def start_cup(club, *names):
    """Start a tournament of one game, and return the person whose turn it is."""
    people = [club.person(name) for name in names]
    club.run("tournament", "new", "Cup", *(one.address for one in people), "--games", 1)
    club.run("tournament", "start", "Cup")
    return next(one for one in people if one.last.kind == "turn")


def answer_later(club, mail, typed):
    """Answer a mail a minute on, however many answers that brings."""
    club.wait("1m")
    club.deliver(mail.answer(typed, date=club.now))


def pass_hours(club, count):
    for _ in range(count):
        club.tick("1h")


def last_move(club, name):
    moves = [event for event in club.json("log", club.game) if event["kind"] == "move" and event["name"] == name]
    return " ".join(map(str, moves[-1]["cards"]))


def played_for_reader(mail):
    """How many moves the mail names as made for its reader: "a 7", or in a list "7, 3+4 and 5"."""
    named = re.findall(r"We played (.*?) for you", mail.text)
    return sum(1 if cards[0].isalpha() else len(re.findall(r"[\d+]+", cards)) for cards in named)
