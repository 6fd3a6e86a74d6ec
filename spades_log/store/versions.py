"""Making a database, and bringing an older one up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from duckdb import CatalogException
from duckdb import DuckDBPyConnection as Connection

from spades_log.errors import Notify, SpadesError
from spades_log.game import ENGINE_VERSION
from spades_log.store import SCHEMA_VERSION
from spades_log.store.connection import DatabaseTooNew, NoDatabase, connect
from spades_log.store.tables import COACHED_SQL, DERIVED_SQL, DERIVED_TABLES, HOME_SQL, KEPT_SQL

_FORMER_TABLES = ("spades_log_sheets",)


@contextmanager
def writing(path: Path | None, notify: Notify) -> Iterator[Connection]:
    """An up-to-date database, made if need be."""
    with connect(path, write=True) as connection:
        bring_up_to_date(connection, path, notify)
        yield connection


def bring_up_to_date(connection: Connection, path: Path | None, notify: Notify) -> None:
    if is_current(connection, path):
        return
    is_older = _has_tables(connection)
    connection.begin()
    if is_older:
        notify("An older spades-log made this database. Replaying its games to bring it up to date.")
        _rebuild(connection)
    else:
        _create(connection, path)
    connection.execute(COACHED_SQL + HOME_SQL)
    connection.execute("DELETE FROM spades_log_version")
    connection.execute(f"INSERT INTO spades_log_version VALUES ({SCHEMA_VERSION}, {ENGINE_VERSION})")
    connection.commit()


@contextmanager
def reading(path: Path, notify: Notify) -> Iterator[Connection]:
    with connect(path, write=False) as connection:
        if is_current(connection, path):
            yield connection
            return
        if not _has_tables(connection):
            raise NoDatabase("This database holds no games. Put some in it with: spades-log load", str(path))
    with writing(path, notify):
        pass
    with connect(path, write=False) as connection:
        yield connection


def table_names(connection: Connection) -> set[str]:
    return {name.lower() for (name,) in connection.execute("SHOW TABLES").fetchall()}


def _has_tables(connection: Connection) -> bool:
    """Whether spades-log made this database. Ask outside a transaction, which a missing table would abort."""
    # Every command asks this, and listing the tables takes over ten times as long.
    try:
        connection.execute("FROM spades_log_version LIMIT 0")
    except CatalogException:
        return False
    return True


def is_current(connection: Connection, path: Path | None) -> bool:
    if not _has_tables(connection):
        return False
    stored = connection.execute("SELECT schema_version, engine_version FROM spades_log_version").fetchall()
    if any(schema > SCHEMA_VERSION or engine > ENGINE_VERSION for schema, engine in stored):
        raise DatabaseTooNew("A newer spades-log made this database. Upgrade spades-log to open it.", str(path))
    return stored == [(SCHEMA_VERSION, ENGINE_VERSION)]


def _create(connection: Connection, path: Path | None) -> None:
    if taken := table_names(connection) & {*DERIVED_TABLES, "reviews"}:
        raise SpadesError(
            f"This database has its own table named {min(taken)}.", str(path), hint="Give --db another file."
        )
    connection.execute(KEPT_SQL + DERIVED_SQL)


def _rebuild(connection: Connection) -> None:
    # The referee is slow to import, and a report on an up-to-date database does without it.
    from spades_log.store.replay import replay_stored

    for table in (*DERIVED_TABLES, *_FORMER_TABLES):
        connection.execute(f"DROP TABLE IF EXISTS {table}")
    connection.execute(DERIVED_SQL)
    replay_stored(connection)
