"""What the second release adds."""

import secrets
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_MOMENT = sa.DateTime(timezone=True)


def _add(table: str, name: str, kind: Any, default: Any = None) -> None:
    """With a default, which the rows that exist get, the column is required."""
    op.add_column(table, sa.Column(name, kind, nullable=default is None, server_default=default))


def upgrade() -> None:
    _clocks()
    _conversation()
    _club()
    _table()
    _rhythms()
    _add("player", "language", sa.String())
    _add("game", "tournament_id", sa.Integer())
    op.create_table(
        "alert",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("at", _MOMENT, nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("told_at", _MOMENT),
        sa.Column("mailed_at", _MOMENT),
    )
    memo = sa.table("memo", sa.column("key"), sa.column("at", _MOMENT), sa.column("details", sa.JSON()))
    op.execute(memo.insert().values(key="token key", at=datetime.now(UTC), details={"key": secrets.token_hex(16)}))


def _clocks() -> None:
    """`wake_at` stood for three different moments."""
    for column, games in (("lapses_at", "status = 'inviting'"), ("abandon_at", "deserted")):
        _add("game", column, _MOMENT)
        op.execute(f"UPDATE game SET {column} = wake_at, wake_at = NULL WHERE {games}")
        is_set = sa.text(f"{column} IS NOT NULL")
        op.create_index(f"ix_game_{column}", "game", [column], sqlite_where=is_set, postgresql_where=is_set)
    _add("game", "time_left", sa.Integer())
    _add("game", "ended_at", _MOMENT)
    op.execute(
        "UPDATE game SET ended_at = coalesce((SELECT max(at) FROM event WHERE game_id = game.id), waiting_since) "
        "WHERE status IN ('finished', 'cancelled')"
    )


def _rhythms() -> None:
    _add("player", "zone", sa.String())
    for column in ("daily_at", "quiet_from", "quiet_until"):
        _add("player", column, sa.Time())
    _add("game", "quiet", sa.String())
    _add("game", "had_daily", sa.Boolean(), sa.false())
    _add("seat", "daily_due", _MOMENT)
    is_set = sa.text("daily_due IS NOT NULL")
    op.create_index("ix_seat_daily_due", "seat", ["daily_due"], sqlite_where=is_set, postgresql_where=is_set)


def _table() -> None:
    _add("player", "order", sa.String())
    _add("game", "quick", sa.Boolean(), sa.false())
    _add("game", "undo_questions", sa.JSON())
    _add("game", "undone_to", sa.Integer())
    _add("game", "undone_at", _MOMENT)
    _add("seat", "hinted_at", sa.Integer())


def _conversation() -> None:
    _add("game", "doubt_letter", sa.String())
    _add("seat", "misread", sa.Boolean(), sa.false())
    _add("player", "idle_gists", sa.JSON(), "[]")
    _add("player", "knows_say", sa.Boolean(), sa.false())


def _club() -> None:
    def reference(table: str, **options: Any) -> sa.Column[int]:
        return sa.Column(f"{table}_id", sa.Integer(), sa.ForeignKey(f"{table}.id"), **options)

    _add("player", "listed", sa.Boolean(), sa.false())
    _add("player", "spectators", sa.Boolean(), sa.true())
    _add("game", "watched", sa.Boolean(), sa.false())
    _add("seat", "rated_id", sa.Integer())
    op.create_table(
        "tournament",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False, unique=True),
        sa.Column("stage", sa.String(), nullable=False),
        sa.Column("table_size", sa.Integer()),
        sa.Column("games", sa.Integer()),
        sa.Column("at_once", sa.Integer(), nullable=False),
        sa.Column("divisions", sa.Integer(), nullable=False),
        sa.Column("terms", sa.JSON(), nullable=False),
    )
    op.create_table(
        "entry",
        reference("tournament", primary_key=True),
        reference("player", primary_key=True, index=True),
        sa.Column("division", sa.Integer(), nullable=False),
        sa.Column("seed", sa.Integer()),
        sa.Column("dropped", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "fixture",
        sa.Column("id", sa.Integer(), primary_key=True),
        reference("tournament", nullable=False, index=True),
        sa.Column("players", sa.JSON(), nullable=False),
        reference("game"),
        sa.Column("done", sa.Boolean(), nullable=False),
        sa.Column("result", sa.JSON(), nullable=False),
    )
    op.create_table(
        "seeker",
        reference("player", primary_key=True),
        sa.Column("size", sa.Integer()),
        sa.Column("lapses_at", _MOMENT, nullable=False),
    )
    op.create_table(
        "watcher",
        reference("game", primary_key=True),
        reference("player", primary_key=True, index=True),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("told", sa.Integer(), nullable=False),
    )
