"""The solver's answers. They are kept by deal, so no hand is solved twice."""

from collections.abc import Collection, Iterable

from duckdb import DuckDBPyConnection as Connection

from spades_log.store.packed import append_rows

Solved = tuple[str, int, int]


def unsolved_deals(connection: Connection, game_ids: Collection[str]) -> list[str]:
    rows = connection.execute(
        "SELECT game_id, deal FROM spades_log_deals ANTI JOIN spades_log_solved USING (deal)"
    ).fetchall()
    return list(dict.fromkeys(deal for game_id, deal in rows if game_id in game_ids))


def store_solved(connection: Connection, solved: Iterable[Solved]) -> None:
    append_rows(connection, "spades_log_solved", solved)
