"""What the third release changes."""

import json
from datetime import UTC, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql.sqltypes import UTCDateTime

revision = "0003"
down_revision = "0002"

_HOUR, _DAY_IN_SECONDS = timedelta(hours=1), 86400
_OLD_CLOCK = ("turn_letter", "reminder_letter", "doubt_letter", "warned", "time_left", "quiet", "had_daily")


def _add(table: str, name: str, kind: Any, default: Any = None) -> None:
    """With a default, which the rows that exist get, the column is required."""
    op.add_column(table, sa.Column(name, kind, nullable=default is None, server_default=default))


def _rows(query: str, **types: Any) -> list[Any]:
    return list(op.get_bind().execute(sa.text(query).columns(**types)))


def _set(table: str, row_id: int, **values: Any) -> None:
    columns = [sa.column(name, sa.JSON() if isinstance(value, dict | list) else None) for name, value in values.items()]
    op.execute(sa.table(table, *columns).update().where(sa.column("id") == row_id).values(values))


def upgrade() -> None:
    _people()
    _letters()
    _versions()
    _questions()
    _clocks()
    _web_table()
    _seasons()
    op.alter_column("game", "keep_order", new_column_name="is_rematch")
    memo = sa.table("memo", sa.column("key"), sa.column("details", sa.JSON()))
    for key, details in _rows("SELECT key, details FROM memo WHERE key LIKE 'mailbox%'", details=sa.JSON()):
        renamed = json.loads(json.dumps(details).replace('"stand_in":', '"parked_id":'))
        op.execute(memo.update().where(memo.c.key == key).values(details=renamed))


def _people() -> None:
    _add("player", "fails_dmarc", sa.Boolean(), sa.false())
    _add("player", "identity", sa.String(), "")
    op.execute("UPDATE player SET identity = CAST(id AS VARCHAR)")  # The same as in a backup that is migrated later
    _add("seat", "invited_as", sa.JSON(), "[]")
    _add("player", "leaves_at", sa.DateTime(timezone=True))
    op.create_index("ix_player_leaves_at", "player", ["leaves_at"])
    _add("player", "returns_at", sa.DateTime(timezone=True))
    _add("player", "leaves_to_bot", sa.Boolean(), sa.false())
    op.drop_column("player", "knows_say")
    _add("seat", "unsaid", sa.String())
    _add("alert", "player_id", sa.Integer())


def _web_table() -> None:
    op.create_index("ix_player_identity", "player", ["identity"])
    _add("seat", "mailed_key", sa.String(), "0")
    _add("seat", "table_key", sa.String())
    _add("seat", "at_table_until", sa.DateTime(timezone=True))
    _add("seat", "mail_due", sa.DateTime(timezone=True))
    _index_where_set("seat", "mail_due")


def _seasons() -> None:
    """Results that stand are left as they are, so everyone counts as having chosen a move in those."""
    _add("entry", "placed", sa.Boolean(), sa.false())
    _add("game", "away_allowed", sa.Integer())
    _add("seat", "away_spent", sa.Integer(), "0")
    _add("seat", "bot_from", sa.DateTime(timezone=True))
    _index_where_set("seat", "bot_from")
    _add("seat", "has_chosen", sa.Boolean(), sa.false())
    op.execute("UPDATE seat SET has_chosen = replied OR game_id IN (SELECT id FROM game WHERE ended_at IS NOT NULL)")


def _index_where_set(table: str, column: str) -> None:
    is_set = sa.text(f"{column} IS NOT NULL")
    op.create_index(f"ix_{table}_{column}", table, [column], sqlite_where=is_set, postgresql_where=is_set)


def _letters() -> None:
    _add("letter", "left_at", sa.DateTime(timezone=True))
    _add("letter", "priority", sa.Integer(), "2")
    op.execute("UPDATE letter SET left_at = done_at WHERE state IN ('sent', 'refused', 'bounced')")
    op.execute("UPDATE letter SET priority = 0 WHERE urgent AND state <> 'sent'")
    op.execute("UPDATE letter SET priority = 3 WHERE kind = 'announcement'")
    op.drop_column("letter", "urgent")


def _versions() -> None:
    """A game's version begins at its number of moves. A token from before an undo has -1, which stays lower."""
    _add("game", "version", sa.Integer(), "0")
    _add("game", "undone_version", sa.Integer(), "0")
    op.execute("UPDATE game SET version = length(moves) - length(replace(moves, ' ', '')) + 1 WHERE moves <> ''")
    op.alter_column("token", "turn", new_column_name="version")


def _questions() -> None:
    _add("question", "game_id", sa.Integer())
    op.create_index("ix_question_game_id", "question", ["game_id"])
    _add("question", "topic", sa.String(), "")
    _add("question", "commands", sa.JSON(), "[]")
    _add("question", "context", sa.JSON(), "{}")
    _add("question", "vouches", sa.Boolean(), sa.false())
    _add("game", "undo_asker", sa.Integer())
    asked = (
        "SELECT q.id, q.player_id, q.kind, q.about, max(t.version) AS version, max(t.issued_at) AS at FROM question q "
        "JOIN token t ON t.question_id = q.id WHERE q.answer IS NULL GROUP BY q.id"
    )
    for row in _rows(asked, about=sa.JSON(), at=UTCDateTime()):
        if row.about and not (row.kind == "doubt" and _has_moved_since(row.player_id, row.about)):
            name, fields = _command(row.kind, row.about)
            context = {"saw": {"version": row.version}, "at": row.at.isoformat()}
            values = {"topic": name, "commands": [{"name": name, "fields": fields}], "context": context}
            _set("question", row.id, game_id=row.about.get("game"), vouches=row.kind in ("alias", "start"), **values)
            if row.kind == "undo":
                _set("game", row.about["game"], undo_asker=row.about["seat"])
    op.execute("UPDATE question SET answer = false WHERE topic = '' AND answer IS NULL")
    for table, column in (("question", "kind"), ("question", "about"), ("game", "undo_questions")):
        op.drop_column(table, column)


def _command(kind: str, about: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    if kind == "alias":
        return "add_alias", {"address": about["address"]}
    if kind == "undo":
        return "allow_undo", {"asker": about["seat"], "cards": about["cards"], "later": about["later"]}
    if kind == "start":
        wish = {name: about[name] for name in ("players", "typed", "remind", "first_to", "quick") if name in about}
        return "new", wish | {"deadline": about["deadline"] or "none"}
    return about["command"].lower(), about["fields"]


def _has_moved_since(player_id: int, about: dict[str, Any]) -> bool:
    """A doubt ended with its player's next move, but stayed in the table as open."""
    seats = _rows(
        f"SELECT player_id, version FROM seat JOIN game ON game.id = game_id WHERE game_id = {about['game'] or 0} "
        "ORDER BY number"
    )
    own = [len(range(at, seat.version, len(seats))) for at, seat in enumerate(seats) if seat.player_id == player_id]
    return bool(own) and own[0] != about["moves"]


def _clocks() -> None:
    _add("game", "clock", sa.JSON())
    running = "status IN ('playing', 'paused') AND (turn_letter IS NOT NULL OR time_left IS NOT NULL)"
    left = "(SELECT left_at FROM letter WHERE token = game.{}_letter) AS {}_at"
    times = ", ".join(left.format(name, name) for name in ("turn", "reminder", "doubt"))
    daily = (
        "(SELECT count(daily_at) FROM seat JOIN player ON player.id = player_id WHERE game_id = game.id "
        "AND number = game.version % (SELECT count(*) FROM seat WHERE game_id = game.id)) AS reads_daily"
    )
    query = f"SELECT id, remind, deadline, {', '.join(_OLD_CLOCK)}, {times}, {daily} FROM game WHERE {running}"
    for game in _rows(query, turn_at=UTCDateTime(), reminder_at=UTCDateTime(), doubt_at=UTCDateTime()):
        _set("game", game.id, clock=_clock(game))
    for column in _OLD_CLOCK:
        op.drop_column("game", column)


def _clock(game: Any) -> dict[str, Any]:
    """One that was stopped had kept only the time that was left, and counts that from its next turn mail."""
    begin, end, zone = (game.quiet or "00:00 00:00 UTC").split()
    is_daily = game.reminder_letter == game.turn_letter if game.turn_letter else bool(game.reads_daily)
    least = _DAY_IN_SECONDS if is_daily and game.turn_letter is None else 0
    clock = {
        "allowed": game.deadline and max(game.time_left or game.deadline, least),
        "remind_after": None if is_daily else game.remind,
        "quiet": {"begin": begin, "end": end, "zone": zone},
        "turn_mail": game.turn_letter or "",
    }
    if game.turn_letter is None:
        return clock | {"stopped_at": datetime.now(UTC).isoformat()}
    if not is_daily:
        clock |= {"reminder": game.reminder_letter, "warning": game.reminder_letter if game.warned else None}
    return clock | {"added": _time_added(game).total_seconds() if game.deadline and game.turn_at else 0}


def _time_added(game: Any) -> timedelta:
    """A late reminder used to put the deadline back by as much, and a question to an hour after it."""
    allowed = timedelta(seconds=game.time_left or game.deadline)
    usual = deadline = game.turn_at + allowed
    if game.reminder_at:
        due = _after_quiet(game.quiet, game.turn_at + min(timedelta(seconds=game.remind), allowed * 0.9))
        lateness = max(timedelta(), _after_quiet(game.quiet, game.reminder_at) - due)
        deadline = max(usual, due + min(allowed / 10, _HOUR)) + lateness
    added: timedelta = max(deadline, game.doubt_at + _HOUR if game.doubt_at else deadline) - usual
    return added


def _after_quiet(quiet: str | None, moment: datetime) -> datetime:
    if quiet is None:
        return moment
    begin, end, zone = quiet.split()
    local = moment.astimezone(ZoneInfo(zone))
    now, ends = f"{local:%H:%M}", datetime.combine(local.date(), time.fromisoformat(end), local.tzinfo)
    is_quiet = begin <= now < end if begin < end else (now >= begin or now < end)
    return (ends if now < end else ends + timedelta(days=1)).astimezone(UTC) if is_quiet else moment
