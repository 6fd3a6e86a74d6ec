"""Taking games out of the database. Their log files are never touched."""

from collections.abc import Collection

from duckdb import DuckDBPyConnection as Connection

from spades_log.errors import SpadesError
from spades_log.store.lines import among, earlier_digests, stored_game, stored_ids
from spades_log.store.tables import COACHED_TABLES, DERIVED_TABLES
from spades_log.text import did_you_mean, quoted


def remove_games(connection: Connection, game_ids: Collection[str]) -> None:
    stored = set(stored_ids(connection))
    for game_id in game_ids:
        if game_id not in stored:
            hint = did_you_mean(game_id, stored)
            raise SpadesError(f"No game {quoted(game_id)} is stored.{hint} List them with: spades-log stats games")
    connection.begin()
    for game_id in game_ids:
        if raw := stored_game(connection, game_id):
            connection.execute(
                "INSERT INTO spades_log_set_aside SELECT unnest(string_split(?, ' '))", [" ".join(earlier_digests(raw))]
            )
    delete_games(connection, game_ids)
    connection.commit()


def set_aside(connection: Connection, game_ids: Collection[str]) -> None:
    """Keep the stored versions from being loaded from the home folder again."""
    if game_ids:
        chosen = among("game_id", game_ids)
        connection.execute(f"INSERT INTO spades_log_set_aside SELECT digest FROM spades_log_lines WHERE {chosen}")


def delete_games(connection: Connection, game_ids: Collection[str], with_lines: bool = True) -> None:
    """Inside the caller's transaction."""
    if game_ids:
        for table in (*(["spades_log_lines"] if with_lines else []), *DERIVED_TABLES, *COACHED_TABLES):
            connection.execute(f"DELETE FROM {table} WHERE {among('game_id', game_ids)}")
