"""Years of play, written straight into a SQLite database: every row that a million four-player moves leave."""

import sqlite3
from contextlib import closing

from benchmarks.scale import scaled
from ketchup_pbem import engine
from ketchup_pbem.usecases.core.match import digits_of

GAMES, MOVES, PLAYERS = scaled((100_000, 1_000_000, 50_000), (100, 1000, 50))
_PAST, _FUTURE = "'2020-01-01 00:00:00.000000'", "'2999-01-01 00:00:00.000000'"
_TOKEN = "'ku1' || lower(hex(randomblob(8))) || 'a'"


def fill(file):
    position = engine.deal(engine.DECK, 4)
    for _ in range(MOVES // GAMES):
        position = engine.play(position, position.to_move, engine.legal_moves(position)[0])
    moves = " ".join(digits_of(turn.cards) for turn in position.turns)
    player, game = f"n % {PLAYERS} + 1", f"n % {GAMES} + 1"
    tables = [
        ("player", PLAYERS, {"address": "'p' || n || '@old.test'", "name": "'Old'", "stamps": "'{}'"}),
        (
            "game",
            GAMES,
            {
                "status": "iif(n % 2, 'playing', 'cancelled')",  # Half are still going, with their clocks running.
                "wake_at": f"iif(n % 2, {_FUTURE}, NULL)",
                "deck": f"'{digits_of(engine.DECK)}'",
                "moves": f"'{moves}'",
                "dealt": 1,
            },
        ),
        ("seat", 4 * GAMES, {"game_id": "n / 4 + 1", "number": "n % 4", "player_id": player}),
        ("event", MOVES, {"game_id": game, "number": f"n / {GAMES} + 1", "kind": "'move'"}),
        ("arrival", MOVES, {"fingerprint": "lower(hex(randomblob(32)))", "state": "'handled'"}),
        ("token", 4 * MOVES, {"value": _TOKEN, "player_id": player, "game_id": game}),
        ("letter", 4 * MOVES, {"token": _TOKEN, "player_id": player, "state": "'sent'", "done_at": _PAST}),
    ]
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-1000000")
        for table, count, values in tables:
            for _, column, kind, required, _, _ in connection.execute(f"PRAGMA table_info({table})").fetchall():
                if required and column != "id":
                    values.setdefault(column, {"DATETIME": _PAST, "JSON": "'{}'", "VARCHAR": "''"}.get(kind, 0))
            connection.execute(
                f"WITH RECURSIVE each(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM each LIMIT {count}) "
                f"INSERT INTO {table} ({', '.join(values)}) SELECT {', '.join(map(str, values.values()))} FROM each"
            )
            connection.commit()
        connection.execute("PRAGMA journal_mode=WAL")
