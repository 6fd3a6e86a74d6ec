"""The way in to the collection. Every command first sees to what an earlier release, a kill or a user has left."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from spades_log.collection.catalog import Catalog
from spades_log.collection.games import Collection, WriterBusy
from spades_log.collection.home import Home, this_home
from spades_log.errors import Notify, SpadesError
from spades_log.log.disk import file_error, staged_name


def open_collection(notify: Notify, extra_log: Path | None = None) -> Collection:
    """If an earlier release's database can't be read just now, that is told, and the table can still play."""
    collection = Collection(this_home(), extra_log)
    try:
        upgrade(collection, notify, wait=False)
    except WriterBusy:
        pass
    except SpadesError as error:
        if error.file == str(collection.home.catalog):
            raise
        notify(error)
        notify("Until then, the games that only the database has are missing here.")
    collection.maintain()
    return collection


@contextmanager
def whole_collection(notify: Notify, extra_log: Path | None = None) -> Iterator[Collection]:
    """For a reader that can't do without an earlier release's games. A home that can't be upgraded is copied."""
    collection = Collection(this_home(), extra_log)
    try:
        upgrade(collection, notify, wait=False)
    except SpadesError as error:
        with TemporaryDirectory(prefix="spades-log-", ignore_cleanup_errors=True) as folder:
            try:
                collection = Collection(copy_home(collection.home, Path(folder)), extra_log)
                upgrade(collection, lambda _: None)
            except (SpadesError, OSError):
                raise error from None
            yield collection
    else:
        collection.maintain()
        yield collection


def upgrade(collection: Collection, notify: Notify, wait: bool = True) -> None:
    if _awaits_upgrade(collection.home):
        from spades_log.collection.old_database import write_out_file
        from spades_log.store.connection import DatabaseDamaged

        try:
            write_out_file(collection, notify, wait)
        except DatabaseDamaged:
            set_database_aside(collection.home, notify)


def set_database_aside(home: Home, notify: Notify) -> None:
    """Move a damaged database out of the way, so that it is made again. It may have a user's own tables."""
    kept = home.replaced / f"damaged-{time.time_ns()}.duckdb"
    try:
        kept.parent.mkdir(exist_ok=True)
        home.database.replace(kept)
    except OSError as error:
        raise file_error(error, str(home.database), "written") from None
    notify(f"The database was damaged, so it is made again from your games. The old one is in {kept.parent}")


def copy_home(home: Home, folder: Path) -> Home:
    """Copy all that is not a cache. The copy can be written, though the original can't."""
    journal = home.database.with_name(home.database.name + ".wal")
    parts = [home.games, home.reviews, home.catalog, home.settings, Path(staged_name(home.settings))]
    for part in [*parts, home.database, journal] if _awaits_upgrade(home) else parts:
        if part.is_dir():
            shutil.copytree(part, folder / part.name)
        elif part.exists():
            shutil.copy2(part, folder / part.name)
    for path in folder.rglob("*"):
        path.chmod(0o700)
    return Home(folder)


def _awaits_upgrade(home: Home) -> bool:
    return home.database.exists() and Catalog.read(home.catalog).upgraded_from is None
