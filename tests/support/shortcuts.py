"""Small helps for journeys."""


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
