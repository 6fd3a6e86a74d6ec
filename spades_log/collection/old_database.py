"""Earlier releases kept some games, the removals and the coach's work only in the database. This imports them."""

import hashlib
from contextlib import suppress
from datetime import UTC, datetime

from duckdb import DuckDBPyConnection as Connection

from spades_log.collection.catalog import Catalog
from spades_log.collection.contents import Contents
from spades_log.collection.games import Collection
from spades_log.collection.importing.apply import apply, held_in
from spades_log.collection.importing.offers import OfferedGames, Source, Spool
from spades_log.collection.importing.outcomes import Choices
from spades_log.collection.importing.plan import plan_import
from spades_log.collection.reviews import Reviews
from spades_log.errors import Notify, SpadesError
from spades_log.log.marks import was_imported
from spades_log.log.writer import log_name
from spades_log.store.connection import DatabaseInUse, NoDatabase, connect, temporary_copy
from spades_log.store.lines import stored_digests, stored_games
from spades_log.store.reviews import coached_games, stored_decisions, stored_solved
from spades_log.store.versions import is_current, table_names
from spades_log.text import counted


def write_out_file(collection: Collection, notify: Notify, wait: bool) -> None:
    path = collection.home.database
    try:
        with suppress(NoDatabase), connect(path, write=False) as connection:
            write_out(connection, collection, notify, wait)
    except DatabaseInUse:
        with temporary_copy(path) as copy:
            if not copy.exists():
                raise
            with connect(copy, write=False) as connection:
                write_out(connection, collection, notify, wait)


def write_out(connection: Connection, collection: Collection, notify: Notify, wait: bool = True) -> None:
    """The database is only read, and the catalog is marked in the import's one commit."""
    tables, home, now = table_names(connection), collection.home, datetime.now(UTC)
    # This refuses a newer release's.
    is_current(connection, home.database)
    digests = stored_digests(connection) if "spades_log_lines" in tables else {}
    set_aside = set[str]()
    if "spades_log_set_aside" in tables:
        set_aside = {digest for (digest,) in connection.execute("FROM spades_log_set_aside").fetchall()}
    is_a_cache = "spades_log_home" in tables and connection.execute("FROM spades_log_home").fetchone() is not None
    fingerprint = hashlib.sha256(ascii([sorted(digests.items()), len(set_aside)]).encode()).hexdigest()
    upgraded_from = Catalog.read(home.catalog).upgraded_from
    if upgraded_from == fingerprint or (upgraded_from and not digests):
        return
    if not digests and not set_aside:
        # Marking it only spares later commands a look at the database.
        with suppress(SpadesError), collection.writing(wait=False), collection.editing_catalog() as catalog:
            catalog.upgraded_from = fingerprint
        return
    with collection.writing(wait) as contents, Spool() as spool:
        if is_a_cache:
            # It may be out of date, so it gives only the games of which the home has no trace.
            wanted = {
                each for each in digests.keys() - contents.copies if not (home.replaced / log_name(each)).exists()
            }
        else:
            wanted = {each for each, digest in digests.items() if _digests_of(contents, each) != {digest}}
        offer = OfferedGames(
            Source.OLD_DATABASE, games=[spool.add_game(raw) for _, raw in stored_games(connection, wanted)]
        )
        held = held_in(home, contents)
        catalog = _catalog_from(contents, digests, set_aside, now)
        catalog.upgraded_from = fingerprint
        plan = plan_import([offer], held._replace(catalog=catalog), Choices(), now)
        if digests:
            _write_out_reviews(connection, Reviews(home), digests, "spades_log_coached" in tables)
        apply(plan._replace(before=held), home)
    if written := len(wanted - contents.copies.keys()):
        notify(f"Wrote {counted(written, 'game')} that only the database had into {home.games}")


def _digests_of(contents: Contents, game_id: str) -> set[str]:
    return {copy.digest for copy in contents.copies.get(game_id, ())}


def _catalog_from(contents: Contents, digests: dict[str, str], set_aside: set[str], now: datetime) -> Catalog:
    """With the order that the reports have had, and the games and versions that the database had set aside."""
    catalog = contents.catalog.model_copy(deep=True)
    catalog.imported = list(dict.fromkeys([*filter(was_imported, digests), *catalog.imported]))
    for game_id, copies in contents.copies.items():
        rejected = [copy for copy in copies if copy.digest in set_aside and copy.digest != digests.get(game_id)]
        if game_id in digests:
            for copy in rejected:
                catalog.set_chosen(copy, False, False, now)
        elif rejected == copies and game_id not in catalog.removals:
            catalog.set_removal(game_id, max(copy.version for copy in copies), now)
    return catalog


def _write_out_reviews(connection: Connection, reviews: Reviews, digests: dict[str, str], has_coached: bool) -> None:
    reviews.add_solved(sorted(set(stored_solved(connection)) - set(reviews.solved())))
    for game_id, how in coached_games(connection).items() if has_coached else ():
        reviews.add_decisions(digests[game_id], how, stored_decisions(connection, game_id))
