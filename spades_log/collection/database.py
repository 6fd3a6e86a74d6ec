"""The home's database, which is a cache of the collection. Whoever asks it something first brings it into line."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from duckdb import DuckDBPyConnection as Connection

from spades_log.collection.home import Home, this_home
from spades_log.errors import Notify, SpadesError
from spades_log.progress import Progress, no_progress
from spades_log.store.connection import DatabaseDamaged, DatabaseInUse, NoDatabase, temporary_copy
from spades_log.store.versions import reading, writing


@contextmanager
def home_database(notify: Notify, progress: Progress = no_progress, also: Path | None = None) -> Iterator[Connection]:
    """For reading. It has the collection's games as they are now, and those of the log `also`."""
    home = this_home()
    with ExitStack() as stack:
        path, is_free = home.database, True
        with suppress(NoDatabase, DatabaseDamaged):
            try:
                connection = stack.enter_context(reading(path, notify))
            except DatabaseInUse:
                is_free = False
            else:
                cached = connection.execute("FROM spades_log_home").fetchone()
                if cached and cached[0] == home.fingerprint(also):
                    for warning in json.loads(cached[1]):
                        notify(warning)
                    yield connection
                    return
        stack.close()
        path = stack.enter_context(_file_to_write(home, notify, on_a_copy=also is not None or not is_free))
        with writing(path, notify) as connection:
            _update(connection, home, notify, progress, also)
        yield stack.enter_context(reading(path, notify))


@contextmanager
def writable_home_database(notify: Notify, progress: Progress) -> Iterator[Connection]:
    """For `load`, which puts each game in the collection and here together, so that it is replayed only once."""
    home = this_home()
    with _file_to_write(home, notify, on_a_copy=False) as path, writing(path, notify) as connection:
        # What is wrong in the collection is told once, and after the load has had its chance to mend it.
        _update(connection, home, notify, progress, warn=False)
        yield connection
        _update(connection, home, notify, progress)


@contextmanager
def _file_to_write(home: Home, notify: Notify, on_a_copy: bool) -> Iterator[Path]:
    """The home's own, or if that can't be had, a copy that is thrown away afterwards."""
    from spades_log.collection.games import Collection
    from spades_log.collection.opening import upgrade

    upgrade(Collection(home), notify)
    if not on_a_copy:
        try:
            with writing(home.database, notify):
                pass
        except DatabaseInUse:
            on_a_copy = True
        except DatabaseDamaged:
            notify(SpadesError("This database is damaged. Delete it, and it is made again.", str(home.database)))
            on_a_copy = True
    if not on_a_copy:
        yield home.database
        return
    with temporary_copy(home.database) as copy:
        try:
            with writing(copy, notify):
                pass
        except DatabaseDamaged:
            copy = copy.with_stem("afresh")
        yield copy


def _update(
    connection: Connection, home: Home, notify: Notify, progress: Progress, also: Path | None = None, warn: bool = True
) -> None:
    from spades_log.collection.cache import update

    for warning in update(connection, home, notify, progress, also):
        if warn:
            notify(warning)
