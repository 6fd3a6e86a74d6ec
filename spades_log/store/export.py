"""Getting everything back out: the tables, or the logs themselves."""

from collections.abc import Iterable
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection as Connection

from spades_log.errors import SpadesError
from spades_log.log.disk import replacing, replacing_by_name
from spades_log.log.writer import log_name
from spades_log.store import PUBLIC_TABLES
from spades_log.store.connection import literal
from spades_log.store.lines import stored_digests, stored_games
from spades_log.store.query import FORMULA_START

_BYTE_ORDER_MARK = "\ufeff"


def export_tables(connection: Connection, folder: Path, kind: str, force: bool, for_excel: bool) -> list[Path]:
    """Write each public table to a file in the folder, and return the files. `kind` is csv or parquet."""
    targets = {table: folder / f"{table}.{kind}" for table in PUBLIC_TABLES}
    _refuse_overwriting(targets.values(), force)
    for table, target in targets.items():
        columns = [(name, of_type) for name, of_type, *_ in connection.execute(f"DESCRIBE {table}").fetchall()]
        values = [
            _as_text(name) if kind == "csv" and of_type == "VARCHAR" else f'"{name}"' for name, of_type in columns
        ]
        headings = [name for name, _ in columns]
        if for_excel:
            # The first heading starts the file. Without this mark, Excel reads UTF-8 as the Windows code page.
            headings[0] = _BYTE_ORDER_MARK + headings[0]
        selected = ", ".join(f'{value} AS "{heading}"' for value, heading in zip(values, headings, strict=True))
        with replacing_by_name(target) as temporary:
            try:
                connection.execute(
                    f"COPY (SELECT {selected} FROM {table}) TO {literal(str(temporary))} "
                    f"(FORMAT {kind}, USE_TMP_FILE false)"
                )
            except duckdb.IOException:
                message = "It cannot be written: check the disk's free space and the folder's permissions."
                raise SpadesError(message, str(target)) from None
    return list(targets.values())


def export_logs(connection: Connection, folder: Path, force: bool) -> list[Path]:
    targets = {game_id: folder / log_name(game_id) for game_id in stored_digests(connection)}
    _refuse_overwriting(targets.values(), force)
    for game_id, raw in stored_games(connection):
        with replacing(targets[game_id]) as stream:
            stream.write(raw.text)
    return list(targets.values())


def _as_text(name: str) -> str:
    column, apostrophe = f'"{name}"', literal("'")
    return f"if(regexp_matches({column}, {literal(FORMULA_START)}), {apostrophe} || {column}, {column})"


def _refuse_overwriting(targets: Iterable[Path], force: bool) -> None:
    if not force and (existing := next((target for target in targets if target.exists()), None)):
        raise SpadesError("This file already exists. Choose another --out folder, or add --force.", str(existing))
