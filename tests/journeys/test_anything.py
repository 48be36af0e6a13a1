"""People who do anything at all, in any order, to any mail that they have. The promises must hold throughout."""

import re
from random import Random

import pytest

from ketchup_pbem import tokens

pytestmark = pytest.mark.both_databases

NAMES = ("ann", "bob", "cy", "dee")
LINES = [
    *("3", "4 5", "7 7", "paly 6", "hello", "", "3 3 3 3", "next 4", "next 5 6", "next off", "auto take", "auto safe"),
    *("auto off", "status", "history", "games", "rules", "help", "ratings", "say hi <i>", "say", "away 2d", "away"),
    *("away 1d bot", "away until 1/2/2020", "back", "back", "resign", "new bot", "new Bob", "new cy@players.test bot"),
    *("new", "new x@", "yes", "yes", "no", "rematch", "mail turns", "mail all", "name Jo", "name <b>", "stop"),
    *("remove a@work.test", "new ann@players.test dee@players.test short"),
    *("mail daily", "mail daily 18:00", "quiet 21-8", "quiet 8-20", "quiet 1-23", "quiet off", "settings"),
    *("hint", "undo", "undo", "undo", "yes", "review", "stats", "auto safe all", "auto take all", "auto off all"),
    *("new Bob quick", "new bot quick"),
    *("timezone Tokyo", "timezone Leeds", "timezone Cambridge", "language de", "language en", "language"),
]
# Each of the host's commands, and the only reasons for which it may fail.
_STATUS, _UNWILLING = r"game \d+ is \w+, so nothing was done", "is blocked|has asked for no more mail"
HOST = {
    "pause {game}": _STATUS,
    "resume {game}": f"{_STATUS}|nobody is left playing",
    "cancel {game}": _STATUS,
    "play {game} 5": f"{_STATUS}|cannot play that",
    "replace {game} 1 bot": f"{_STATUS}|has resigned",
    "replace {game} 2 {who}": f"{_STATUS}|{_UNWILLING}|has resigned|that seat already|has seen its cards",
    "new {who} bot --first-to 12": _UNWILLING,
    "new {who} bot --quick": _UNWILLING,
    "new {who} bob@players.test --invite": f"{_UNWILLING}|named twice",
    **dict.fromkeys(("resume --all", "resend {game}", "players away {who} 1d", "players back {who}")),
    **dict.fromkeys(("players block {who}", "players unblock {who}", "restore --in-place --yes")),
    **dict.fromkeys(("games", "log {game}", "show {game}", "players", "inbox", "outbox", "tick --dry-run")),
}


@pytest.mark.parametrize("seed", range(3))
def test_whatever_people_do_nothing_crashes_leaks_or_stalls(club, seed, caplog):
    rng, people = Random(seed), [club.person(name) for name in NAMES]
    club.start(*NAMES, options=["--first-to", 15])
    for _ in range(150):
        person, dice = rng.choice(people), rng.random()
        if dice < 0.1:
            command, before = rng.choice(list(HOST)), club.json("games")
            result = club.invoke(*command.format(game=rng.randint(1, len(before)), who=person.address).split())
            if result.exit_code:
                assert HOST[command] and re.search(HOST[command], result.stderr), (command, result.stderr)
                assert club.json("games") == before
        elif dice < 0.2:
            club.tick(rng.choice(["1h", "1d", "2d", "9d"]))
        else:
            mail = person.last if rng.random() < 0.7 else rng.choice(person.mails)
            lines = rng.sample(LINES, rng.choice([1, 1, 2, 3]))
            if mail.moves and rng.random() < 0.6:
                lines[0] = rng.choice(mail.moves)
            sender = rng.choice([None] * 12 + ["a@work.test", rng.choice(people).address])
            club.deliver(mail.answer("\n".join(lines), sender, club.now))
        check_new_mail(club, people)
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
    assert {message["state"] for message in club.json("inbox", "--last", 999)} == {"handled"}
    owners = {(token, one.address) for one in people for mail in one.mails for token in tokens.find(mail.text)}
    assert len(owners) == len({token for token, _ in owners})
    assert set(club.people) == {person.address for person in people}


def check_new_mail(club, people):
    with club.office.look() as look:
        for person in people:
            for game, mail in {mail.game: mail for mail in person.unread() if mail.game}.items():
                match = look.peek(int(game))
                seats = [seat for seat, player in match.people() if player.address == person.address]
                if "Your hand:" in mail.text:
                    # One tick can do several jobs, so the game may have moved on since the mail was written.
                    then = match.position_after(int(re.search(r"· \w+ (\d+)", mail.text)[1]) - 1)
                    assert [mail.hand] == [" ".join(map(str, then.hands[seat.number])) for seat in seats]
                    lists_others = bool(re.search(r"(?m)^• game \d+: [3-7 ]+ →", mail.text))  # With their own buttons
                    if then.turns == match.position.turns:
                        assert bool(mail.moves) == (match.is_to_move(seats[0]) or lists_others)
                if match.game.status == "playing":
                    awaited, clock = match.player(match.awaited), match.game.wake_at
                    is_kept = bool(awaited.daily_at and match.awaited.mail_due and not match.game.clock)
                    assert match.present(match.awaited)
                    assert not clock if awaited.away else bool(clock) != is_kept
