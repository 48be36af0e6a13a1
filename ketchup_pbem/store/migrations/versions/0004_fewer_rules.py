"""What the fourth release changes."""

import secrets
from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql.sqltypes import UTCDateTime

revision = "0004"
down_revision = "0003"


def _rows(query: str, **types: Any) -> list[Any]:
    return list(op.get_bind().execute(sa.text(query).columns(**types)))


def _set(table: str, row_id: int, **values: Any) -> None:
    columns = [sa.column(name, sa.JSON() if isinstance(value, dict | list) else None) for name, value in values.items()]
    op.execute(sa.table(table, *columns).update().where(sa.column("id") == row_id).values(values))


def upgrade() -> None:
    _absences()
    _links()
    _invitations()
    _decisions()
    _results()
    _mail_that_waits()
    _tips()
    _browsers()
    _sharing()
    _reviews()


def _absences() -> None:
    for column, (since, until, bot) in {
        "away": ("away_since", "away_until", "away_bot"),
        "planned_absence": ("leaves_at", "returns_at", "leaves_to_bot"),
    }.items():
        op.add_column("player", sa.Column(column, sa.JSON()))
        query = f"SELECT id, {since} AS since, {until} AS until, {bot} AS bot FROM player WHERE {until} IS NOT NULL"
        for row in _rows(query, since=UTCDateTime(), until=UTCDateTime()):
            ends = {"since": (row.since or row.until).isoformat(), "until": row.until.isoformat()}
            _set("player", row.id, **{column: ends | {"bot": bool(row.bot)}})
    op.add_column("player", sa.Column("back_since", sa.DateTime(timezone=True)))
    for column in ("away_until", "leaves_at"):
        op.drop_index(f"ix_player_{column}", "player")
    for column in ("away_since", "away_until", "away_bot", "leaves_at", "returns_at", "leaves_to_bot"):
        op.drop_column("player", column)
    is_absent = sa.text("(away IS NOT NULL OR planned_absence IS NOT NULL)")
    op.create_index("ix_player_absent", "player", ["id"], sqlite_where=is_absent, postgresql_where=is_absent)


def _links() -> None:
    """Links have named a player's identity. They go on working unless a letter went to another address of theirs."""
    op.add_column("player", sa.Column("link_key", sa.String(), nullable=False, server_default=""))
    op.execute("UPDATE player SET link_key = identity")
    moved = "SELECT DISTINCT p.id FROM player p JOIN letter l ON l.player_id = p.id WHERE l.address <> p.address"
    for player in _rows(moved):
        _set("player", player.id, link_key=secrets.token_hex(8))
    op.create_index("ix_player_link_key", "player", ["link_key"])


def _invitations() -> None:
    invited = _rows("SELECT id, invited_as FROM seat WHERE CAST(invited_as AS TEXT) <> '[]'", invited_as=sa.JSON())
    op.drop_column("seat", "invited_as")
    op.add_column("seat", sa.Column("invited_as", sa.String()))
    for seat in invited:
        _set("seat", seat.id, invited_as=seat.invited_as[0])


def _decisions() -> None:
    """The first row stands for all that was decided before there was a record. A backup that is older lacks it."""
    table = op.create_table(
        "decision",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("arguments", sa.JSON(), nullable=False),
    )
    op.bulk_insert(table, [{"key": secrets.token_hex(8), "name": "unrecorded", "arguments": _tournaments()}])


def _tournaments() -> list[dict[str, Any]]:
    """Each as it stands now, since it keeps no history as a game does."""
    identity = dict(_rows("SELECT id, identity FROM player"))
    found = []
    for number, key, stage in _rows("SELECT id, key, stage FROM tournament"):
        staying = _rows(f"SELECT player_id FROM entry WHERE tournament_id = {number} AND NOT dropped")
        query = f"SELECT players, done, result FROM fixture WHERE tournament_id = {number} ORDER BY id"
        tables = [
            {"players": [identity[each] for each in row.players], "annulled": bool(row.done) and not row.result}
            for row in _rows(query, players=sa.JSON(), result=sa.JSON())
        ]
        found.append({"key": key, "stage": stage, "staying": [identity[each] for (each,) in staying], "tables": tables})
    return found


def _results() -> None:
    op.add_column("arrival", sa.Column("result", sa.String()))
    for result, words in (("not_understood", "not understood"), ("for_the_host", "has words for the host")):
        op.execute(f"UPDATE arrival SET result = '{result}' WHERE substr(outcome, 1, {len(words)}) = '{words}'")
    is_unclear = sa.text("result IN ('not_understood', 'for_the_host', 'wants_to_join')")
    op.create_index(
        "ix_arrival_unclear", "arrival", ["received_at"], sqlite_where=is_unclear, postgresql_where=is_unclear
    )
    op.drop_column("seat", "misread")


def _mail_that_waits() -> None:
    op.execute("UPDATE seat SET mail_due = daily_due WHERE mail_due IS NULL AND daily_due IS NOT NULL")
    op.drop_index("ix_seat_daily_due", "seat")
    op.drop_column("seat", "daily_due")


def _tips() -> None:
    """Whoever has played needs none."""
    op.add_column("player", sa.Column("turn_mails", sa.Integer(), nullable=False, server_default="0"))
    op.execute("UPDATE player SET turn_mails = 3 WHERE id IN (SELECT player_id FROM seat WHERE has_chosen AND replied)")


def _browsers() -> None:
    """A mailed link that is live names no count of changes, which reads as 0."""
    op.drop_column("seat", "table_key")
    op.add_column("seat", sa.Column("hand_changes", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("seat", sa.Column("ordered_at_table", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "browser",
        sa.Column("digest", sa.String(), primary_key=True),
        sa.Column("player_id", sa.Integer(), sa.ForeignKey("player.id"), primary_key=True, index=True),
        sa.Column("known_until", sa.DateTime(timezone=True), nullable=False),
    )


def _sharing() -> None:
    op.drop_column("seat", "unsaid")
    op.add_column("seat", sa.Column("shares", sa.Boolean()))


def _reviews() -> None:
    op.add_column("game", sa.Column("luck", sa.JSON()))
    op.add_column("seat", sa.Column("review_asked_at", sa.DateTime(timezone=True)))
    is_asked = sa.text("review_asked_at IS NOT NULL")
    op.create_index(
        "ix_seat_review_asked_at", "seat", ["review_asked_at"], sqlite_where=is_asked, postgresql_where=is_asked
    )
    for column in ("given_away", "at_stake"):
        op.add_column("seat", sa.Column(column, sa.Float(), nullable=False, server_default="0"))
