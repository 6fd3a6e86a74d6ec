"""The games' original lines, as the database keeps them."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from spades_log.log.split import RawGame
from spades_log.store.connection import literal

_GAMES_AT_ONCE = 200


class StoredLines(NamedTuple):
    """A row of spades_log_lines."""

    game_id: str
    digest: str
    file: str
    lines: str


def stored_digests(connection: Connection) -> dict[str, str]:
    """Each stored game's digest by id, in the order that they were stored."""
    return dict(connection.execute("SELECT game_id, digest FROM spades_log_lines ORDER BY rowid").fetchall())


def stored_game(connection: Connection, game_id: str) -> RawGame | None:
    return _fetch(connection, f"game_id = {literal(game_id)}").get(game_id)


def stored_games(connection: Connection, game_ids: Container[str] | None = None) -> Iterator[tuple[str, RawGame]]:
    """Yield all the stored games or some, with their ids.

    No query is left open, so the caller may write between games.
    """
    stored = connection.execute("SELECT rowid, game_id FROM spades_log_lines ORDER BY 1").fetchall()
    rows = [row for row, game_id in stored if game_ids is None or game_id in game_ids]
    for start in range(0, len(rows), _GAMES_AT_ONCE):
        batch = rows[start : start + _GAMES_AT_ONCE]
        condition = f"rowid BETWEEN {batch[0]} AND {batch[-1]} AND rowid IN ({', '.join(map(str, batch))})"
        yield from _fetch(connection, condition).items()


def replace_lines(connection: Connection, games: Sequence[StoredLines]) -> None:
    if games:
        rows = ", ".join(f"({', '.join(map(literal, game))})" for game in games)
        connection.execute(
            "UPDATE spades_log_lines SET digest = new.digest, file = new.file, lines = new.lines "
            f"FROM (VALUES {rows}) new(game_id, digest, file, lines) WHERE new.game_id = spades_log_lines.game_id"
        )


def sql_in(column: str, values: Iterable[str]) -> str:
    return f"{column} IN ({', '.join(map(literal, values))})"


def _fetch(connection: Connection, condition: str) -> dict[str, RawGame]:
    rows = connection.execute(f"SELECT game_id, file, lines FROM spades_log_lines WHERE {condition}").fetchall()
    return {game_id: RawGame.from_text(file, lines.encode()) for game_id, file, lines in rows}
