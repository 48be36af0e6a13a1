"""Small helps for journeys."""


def said(mail):
    """The text part on one line, since its sentences may be wrapped."""
    return " ".join(mail.text.split())


def update_game(club, **columns):
    """Set up the newest game in a way that would otherwise take a long journey."""
    with club.office.work() as work:
        work.match(club.game).game.sqlmodel_update(columns)
