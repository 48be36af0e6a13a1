"""Running a tournament in a test."""

NAMES = ["Ann", "Bob", "Cy", "Dee", "Eve", "Finn", "Gus", "Hana"]


def members(club, count):
    """That many known players, each with a mail of ours to reply to."""
    people = [club.person(name.lower()) for name in NAMES[:count]]
    club.run("players", "add", *(person.address for person in people))
    for person in people:
        person.write("games")
    return people


def open_season(club, count, *options, name="Winter"):
    """A tournament of short games, yet to be started. Returns its people."""
    people = [club.person(each.lower()) for each in NAMES[:count]]
    club.run("tournament", "new", name, *(person.address for person in people), "--first-to", 3, *options)
    return people


def season(club, name="Winter"):
    return club.json("tournament", "show", name)


def running(club):
    return [game for game in club.json("games") if game["status"] == "playing"]


def seated(club, game):
    return [club.person(seat["address"]) for seat in club.show(game)["seats"] if seat["address"]]


def mail_about(person, game):
    return next(mail for mail in reversed(person.mails) if mail.game == str(game))


def move(club, game):
    """Whoever is awaited plays all that they can. False if nobody is."""
    shown = club.show(game)
    if shown["status"] == "playing":
        mover = club.person(shown["seats"][shown["to_move"] - 1]["address"])
        mail = next(mail for mail in reversed(mover.mails) if mail.game == str(game) and mail.moves)
        club.deliver(mail.answer(max(mail.moves, key=len), date=club.now))
    return shown["status"] == "playing"


def finish(club, game):
    while move(club, game):
        pass


def finish_all(club):
    while games := running(club):
        finish(club, games[-1]["id"])
