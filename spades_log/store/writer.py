"""Putting games into the database and taking them out, in batches of whole games, so that a kill leaves no half."""

from collections.abc import Collection, Mapping

from duckdb import DuckDBPyConnection as Connection

from spades_log.log.marks import was_imported
from spades_log.log.split import RawGame
from spades_log.store.lines import StoredLines, replace_lines, sql_in, stored_digests
from spades_log.store.packed import append_rows
from spades_log.store.replay import insert_replayed
from spades_log.store.rows import Replayed, stored_path
from spades_log.store.tables import COACHED_TABLES, DERIVED_TABLES

LINES_A_COMMIT = 250_000


def write_games(connection: Connection, games: Mapping[str, tuple[RawGame, Replayed] | None]) -> None:
    """Store games in one commit. Each takes the place of any stored game with its id, and None just takes that out."""
    if not games:
        return
    outgoing = games.keys() & stored_digests(connection).keys()
    incoming = [game for game in games.values() if game]
    lines = [StoredLines(rows.game_id, raw.digest, rows.file, raw.text.decode()) for raw, rows in incoming]
    # An imported game's row is its place among that day's games, and a new version keeps it.
    in_place = {game_id for game_id in outgoing if games[game_id] and was_imported(game_id)}
    connection.begin()
    _delete(connection, outgoing, (*DERIVED_TABLES, *COACHED_TABLES))
    _delete(connection, outgoing - in_place, ["spades_log_lines"])
    replace_lines(connection, [each for each in lines if each.game_id in in_place])
    append_rows(connection, "spades_log_lines", [each for each in lines if each.game_id not in in_place])
    insert_replayed(connection, (rows for _, rows in incoming))
    connection.commit()


def set_files(connection: Connection, files: Mapping[str, str]) -> None:
    """Follow the games whose logs have moved, as when the home is renamed. `files` is by id."""
    stored = connection.execute("SELECT game_id, file FROM spades_log_lines").fetchall()
    moved = [(each, now) for each, was in stored if each in files and (now := stored_path(files[each])) != was]
    if moved:
        connection.execute("CREATE OR REPLACE TEMP TABLE moved (game_id VARCHAR, file VARCHAR)")
        append_rows(connection, "moved", moved)
        for table in ("games", "spades_log_lines"):
            connection.execute(f"UPDATE {table} SET file = moved.file FROM moved WHERE moved.game_id = {table}.game_id")


def _delete(connection: Connection, game_ids: Collection[str], tables: Collection[str]) -> None:
    for table in tables if game_ids else ():
        connection.execute(f"DELETE FROM {table} WHERE {sql_in('game_id', game_ids)}")
