"""What is stored of a message, and the room that it takes."""

import email
import email.policy
from random import Random

import pytest
from sqlmodel import select

from ketchup_pbem.model.states import Handling
from ketchup_pbem.store.tables import Arrival
from tests.support.club import SERVICE, compose

pytestmark = pytest.mark.both_databases


def stored(club):
    with club.office.look() as look:
        return look.session.exec(select(Arrival.raw).order_by(Arrival.id)).all()


def room(club):
    return sum(file.stat().st_size for file in club.folder.glob("ketchup.db*"))


def spam(number):
    message = compose("offers@shop.test", SERVICE, f"Offer {number}", "Buy now")
    message.add_attachment(Random(number).randbytes(750_000), "application", "pdf")
    return message


def test_of_mail_that_we_ignore_only_the_headers_are_kept_and_a_repeat_is_still_known(club):
    message = spam(1)
    club.receive(message)
    club.receive(message)
    (raw,) = stored(club)
    assert b"Subject: Offer 1" in raw and b"Buy now" not in raw and len(raw) < 1000
    assert club.json("inbox")[0]["outcome"] == "ignored: a stranger"


@pytest.mark.parametrize(("kind", "size"), [("image/png", 30), ("text/plain", 30), ("image/png", 2_000_000)])
def test_a_move_keeps_its_text_and_no_attachment(club, kind, size):
    ann, _ = club.start("ann", "bob", hands=["3 3 5", "4 6 7"])
    reply = ann.last.answer("3")
    reply.add_attachment(b"x" * size, *kind.split("/"), filename="holiday")
    club.receive(reply)
    kept = email.message_from_bytes(stored(club)[0], policy=email.policy.default)
    assert [part.get_content() for part in kept.iter_parts()] == [reply.get_body().get_content().replace("\r\n", "\n")]
    assert (kept["From"], club.moves) == (ann.address, 1)


def test_the_room_of_erased_text_is_given_back(small_club):
    club = small_club
    with club.office.work() as work:
        for number in range(12):
            state, outcome = (Handling.HANDLED, "ignored: a stranger") if number else (Handling.PARKED, "KeyError")
            values = {"fingerprint": str(number), "state": state, "outcome": outcome, "raw": spam(number).as_bytes()}
            work.session.add(Arrival(received_at=club.now, **values))
    assert room(club) > 12_000_000
    club.tick("31d")
    parked, *others = stored(club)
    assert len(parked) > 1_000_000 and not any(others)
    assert room(club) < 2_000_000
