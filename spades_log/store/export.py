"""Getting everything back out: the tables, or the logs themselves."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from duckdb import DuckDBPyConnection as Connection

from spades_log.game.errors import SpadesError
from spades_log.log.write import replacing, slug
from spades_log.store import PUBLIC_TABLES
from spades_log.store.connection import literal
from spades_log.store.lines import stored_games, stored_ids
from spades_log.store.query import FORMULA_START


def export_tables(connection: Connection, folder: Path, kind: str, force: bool) -> list[Path]:
    """`kind` is csv or parquet."""
    targets = {table: folder / f"{table}.{kind}" for table in PUBLIC_TABLES}
    _refuse_overwriting(targets.values(), force)
    folder.mkdir(parents=True, exist_ok=True)
    for table, target in targets.items():
        columns = connection.execute(f"DESCRIBE {table}").fetchall()
        selected = ", ".join(
            _as_text(name) if kind == "csv" and column_type == "VARCHAR" else f'"{name}"'
            for name, column_type, *_ in columns
        )
        partial = target.with_name(f".{target.name}.{os.getpid()}.tmp").absolute()
        try:
            connection.execute(f"COPY (SELECT {selected} FROM {table}) TO {literal(str(partial))} (FORMAT {kind})")
            os.replace(partial, target)
        finally:
            partial.unlink(missing_ok=True)
    return list(targets.values())


def export_logs(connection: Connection, folder: Path, force: bool) -> list[Path]:
    targets = {game_id: folder / _file_name(game_id) for game_id in stored_ids(connection)}
    _refuse_overwriting(targets.values(), force)
    for game_id, raw in stored_games(connection):
        with replacing(targets[game_id]) as stream:
            stream.write(raw.text)
    return list(targets.values())


def _file_name(game_id: str) -> str:
    """An id is any text. One that had to be changed gets a suffix, so that two never share a file."""
    safe = slug(game_id)
    # Windows reserves short names such as nul and com1.
    if safe == game_id and len(safe) > 4:
        return f"{safe}.jsonl"
    return f"{safe or 'game'}_{hashlib.sha256(game_id.encode()).hexdigest()[:10]}.jsonl"


def _as_text(name: str) -> str:
    column, apostrophe = f'"{name}"', literal("'")
    return f"if(regexp_matches({column}, {literal(FORMULA_START)}), {apostrophe} || {column}, {column}) AS {column}"


def _refuse_overwriting(targets: Iterable[Path], force: bool) -> None:
    if not force and (existing := next((target for target in targets if target.exists()), None)):
        raise SpadesError("This file already exists. Choose another --out folder, or add --force.", str(existing))
