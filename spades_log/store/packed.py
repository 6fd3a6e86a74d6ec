"""Carrying a game's rows from a worker into DuckDB.

They travel as one JSON text for each table, a list for each column. Pickling and appending them row by row costs
nearly three times as much, and all of it in the one process that may write.
"""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from duckdb import DuckDBPyConnection as Connection


def insert_packed(connection: Connection, table: str, games: Sequence[tuple[str, str]]) -> None:
    """Insert rows in bulk. `games` has each game's id, and what `rows.pack` made of its rows for this table."""
    described = connection.execute(f"DESCRIBE {table}").fetchall()
    types = {name: [column_type] for name, column_type, *_ in described if name != "game_id"}
    columns = ", ".join(f'unnest(columns."{name}")' for name in types)
    connection.execute("CREATE OR REPLACE TEMP TABLE arriving (game_id VARCHAR, packed VARCHAR)")
    append_rows(connection, "arriving", games)
    connection.execute(
        f"INSERT INTO {table} SELECT game_id, {columns} "
        f"FROM (SELECT game_id, from_json_strict(packed, '{json.dumps(types)}') AS columns FROM arriving)"
    )


def append_rows(connection: Connection, table: str, rows: Iterable[tuple[Any, ...]]) -> None:
    appender = connection.appender(table)
    appender.append_rows(list(rows))
    appender.flush()
