import pytest
from sqlmodel import bindparam, select

from ketchup_pbem.store.loading import Loader
from ketchup_pbem.store.tables import Game, Player, Seat, Token

SEATS = (
    select(Game, Seat, Player)
    .join(Seat, Seat.game_id == Game.id)
    .outerjoin(Player, Seat.player_id == Player.id)
    .where(Game.id == bindparam("game"))
    .order_by(Seat.number)
)
TOKENS = select(Token, Player).join(Player).where(Token.game_id == bindparam("game")).order_by(Token.value)


def values(rows):
    return [[model and model.model_dump() for model in row] for row in rows]


@pytest.mark.parametrize("query", [SEATS, TOKENS], ids=["seats", "tokens"])
def test_it_gives_the_same_models_as_the_session(small_club, query):
    ann, _ = small_club.start("ann", "bot", "bob")
    ann.reply("quiet 22 to 7\nauto take")
    with small_club.office.database.read() as session:
        expected = values(session.exec(query, params={"game": 1}))
    with small_club.office.database.read() as session:
        rows = Loader(query).rows(session, game=1)
        assert len(rows) >= 3 and values(rows) == expected
        for ours, theirs in zip(rows, session.exec(query, params={"game": 1}), strict=True):
            assert list(map(id, ours)) == list(map(id, theirs))


def test_its_models_are_saved_and_rolled_back_like_any_other(small_club):
    small_club.start("ann", "bob")
    with small_club.office.database.write() as session:
        (game, _, ann), (_, _, bob) = Loader(SEATS).rows(session, game=1)
        ann.name = "Anna"
        savepoint = session.begin_nested()
        bob.name, game.moves = "Bert", "3"
        savepoint.rollback()
        assert (bob.name, game.moves) == ("Bob", "")
    assert [player["name"] for player in small_club.json("players")] == ["Anna", "Bob"]


def test_it_sees_changes_that_are_not_yet_written(small_club):
    small_club.start("ann", "bob")
    with small_club.office.database.write() as session:
        (_, first, ann), _ = Loader(SEATS).rows(session, game=1)
        first.number = 2
        assert Loader(SEATS).rows(session, game=1)[1][2] is ann
