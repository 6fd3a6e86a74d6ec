"""The games' original lines, as the database keeps them."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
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

    @classmethod
    def of(cls, game_id: str, file: str, raw: RawGame) -> "StoredLines":
        text = raw.text
        return cls(game_id, _digest_of(text), file, text.decode())


def digest(raw: RawGame) -> str:
    return _digest_of(raw.text)


def _digest_of(text: bytes) -> str:
    return hashlib.sha256(text).hexdigest()


def earlier_digests(raw: RawGame) -> Iterator[str]:
    """The digest that the game had after each of its lines, which a stale copy of it would have."""
    so_far = hashlib.sha256()
    for line in raw.lines:
        so_far.update(line + b"\n")
        yield so_far.hexdigest()


def known_digests(connection: Connection, set_aside_too: bool) -> set[str]:
    query = "SELECT digest FROM spades_log_lines"
    if set_aside_too:
        query += " UNION SELECT digest FROM spades_log_set_aside"
    return {known for (known,) in connection.execute(query).fetchall()}


def set_aside_digests(connection: Connection) -> set[str]:
    """Those of versions that were removed or replaced, and have not been stored again."""
    query = "SELECT digest FROM spades_log_set_aside EXCEPT SELECT digest FROM spades_log_lines"
    return {known for (known,) in connection.execute(query).fetchall()}


def stored_games_starting(connection: Connection, id_start: str) -> dict[str, RawGame]:
    return _fetch(connection, f"starts_with(game_id, {literal(id_start)})")


def stored_ids(connection: Connection) -> list[str]:
    return [game_id for (game_id,) in connection.execute("SELECT game_id FROM spades_log_lines").fetchall()]


def stored_game(connection: Connection, game_id: str) -> RawGame | None:
    return _fetch(connection, f"game_id = {literal(game_id)}").get(game_id)


def stored_games(connection: Connection) -> Iterator[tuple[str, RawGame]]:
    """Each game with its id. No query is left open, so the caller may write between games."""
    rows = [row for (row,) in connection.execute("SELECT rowid FROM spades_log_lines ORDER BY 1").fetchall()]
    for start in range(0, len(rows), _GAMES_AT_ONCE):
        batch = rows[start : start + _GAMES_AT_ONCE]
        yield from _fetch(connection, f"rowid BETWEEN {batch[0]} AND {batch[-1]}").items()


def replace_lines(connection: Connection, games: Sequence[StoredLines]) -> None:
    if games:
        rows = ", ".join(f"({', '.join(map(literal, game))})" for game in games)
        connection.execute(
            "UPDATE spades_log_lines SET digest = new.digest, file = new.file, lines = new.lines "
            f"FROM (VALUES {rows}) new(game_id, digest, file, lines) WHERE new.game_id = spades_log_lines.game_id"
        )


def among(column: str, values: Iterable[str]) -> str:
    return f"{column} IN ({', '.join(map(literal, values))})"


def _fetch(connection: Connection, condition: str) -> dict[str, RawGame]:
    rows = connection.execute(f"SELECT game_id, file, lines FROM spades_log_lines WHERE {condition}").fetchall()
    return {game_id: RawGame.of(file, lines.encode().split(b"\n")[:-1]) for game_id, file, lines in rows}
