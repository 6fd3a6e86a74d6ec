"""The home's database, which is a cache of the collection. Whoever asks it something first brings it into line."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from duckdb import DuckDBPyConnection as Connection

from spades_log.collection.home import this_home
from spades_log.errors import Notify, SpadesError
from spades_log.progress import Progress, no_progress
from spades_log.store.connection import DatabaseDamaged, DatabaseInUse, DatabaseTooNew, temporary_copy
from spades_log.store.versions import reading, writing


@contextmanager
def home_database(
    notify: Notify, progress: Progress = no_progress, extra_log: Path | None = None
) -> Iterator[Connection]:
    """For reading. It has the collection's games as they are now, and those of the log `extra_log`."""
    home, warnings, may_use_own = this_home(), None, extra_log is None
    with ExitStack() as stack:
        try:
            connection = stack.enter_context(reading(home.database, notify))
            cached = connection.execute("FROM spades_log_home").fetchone()
            warnings = json.loads(cached[1]) if cached and cached[0] == home.fingerprint(extra_log) else None
        except SpadesError as error:
            may_use_own &= not isinstance(error, DatabaseInUse)
        if warnings is None:
            stack.close()
            path, connection, warnings = stack.enter_context(updated_database(notify, progress, extra_log, may_use_own))
            if path:
                connection.close()
                connection = stack.enter_context(reading(path, notify))
            else:
                connection.execute("BEGIN TRANSACTION READ ONLY")
        for warning in warnings:
            notify(warning)
        yield connection


@contextmanager
def updated_database(
    notify: Notify, progress: Progress, extra_log: Path | None = None, may_use_own: bool = True
) -> Iterator[tuple[Path | None, Connection, list[str]]]:
    """Its file, a connection for writing, and what is wrong in the collection.

    If the home's own can't be written, it is a copy that is thrown away, or failing that one in memory.
    """
    # These are slow to import, and a report on a database that is up to date does without them.
    from spades_log.collection.cache import update
    from spades_log.collection.opening import set_database_aside, whole_collection

    with whole_collection(notify, extra_log) as collection, ExitStack() as stack:
        own = collection.home.database

        def opened(path: Path | None) -> tuple[Path | None, Connection, list[str]]:
            with ExitStack() as attempt:
                connection = attempt.enter_context(writing(path, notify))
                warnings = update(connection, collection, notify, progress, is_kept=path == own)
                stack.push(attempt.pop_all())
            return path, connection, warnings

        result = None
        try:
            try:
                result = opened(own) if may_use_own else None
            except DatabaseDamaged:
                set_database_aside(collection.home, notify)
                result = opened(own)
        except DatabaseTooNew:
            raise
        except SpadesError:
            pass
        with suppress(SpadesError, OSError):
            result = result or opened(stack.enter_context(temporary_copy(own)))
        yield result or opened(None)
