"""The way in to the collection."""

from pathlib import Path

from spades_log.collection.catalog import Catalog
from spades_log.collection.games import Collection
from spades_log.collection.home import Home, this_home
from spades_log.errors import Notify, SpadesError


def open_collection(notify: Notify, also: Path | None = None) -> Collection:
    """If an earlier release's database can't be read just now, that is told, and the table can still play."""
    collection = Collection(this_home(), also)
    if not _awaits_upgrade(collection.home):
        return collection
    try:
        upgrade(collection, notify)
    except SpadesError as error:
        notify(error)
        notify("Until then, the games that only the database has are missing here.")
    return collection


def upgrade(collection: Collection, notify: Notify) -> None:
    if _awaits_upgrade(collection.home):
        from spades_log.collection.old_database import write_out_file

        write_out_file(collection, notify)


def _awaits_upgrade(home: Home) -> bool:
    return home.database.exists() and Catalog.read(home.catalog).upgraded_from is None
