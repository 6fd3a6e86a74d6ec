"""Earlier releases kept some games, the removals and the coach's work only in the database. This writes them out."""

import hashlib
from contextlib import suppress

from duckdb import DuckDBPyConnection as Connection

from spades_log.collection.catalog import Removal
from spades_log.collection.games import Collection, change_to
from spades_log.collection.index import Entry
from spades_log.collection.reviews import Reviews
from spades_log.errors import Notify, SpadesError
from spades_log.log.disk import write_without_loss
from spades_log.log.marks import was_imported
from spades_log.log.split import RawGame
from spades_log.log.versions import Relation, compare
from spades_log.log.writer import log_name
from spades_log.parallel import batches
from spades_log.store.connection import DatabaseInUse, NoDatabase, connect, temporary_copy
from spades_log.store.lines import stored_digests, stored_games
from spades_log.store.reviews import coached_games, stored_decisions, stored_solved
from spades_log.store.versions import is_current, table_names
from spades_log.text import counted

_LINES_AT_ONCE = 500_000


def write_out_file(collection: Collection, notify: Notify) -> None:
    path = collection.home.database
    try:
        with suppress(NoDatabase), connect(path, write=False) as connection:
            write_out(connection, collection, notify)
    except DatabaseInUse:
        with temporary_copy(path) as copy:
            if not copy.exists():
                raise
            with connect(copy, write=False) as connection:
                write_out(connection, collection, notify)


def write_out(connection: Connection, collection: Collection, notify: Notify) -> None:
    """The database is only read, and the catalog is marked last, so after a kill this simply starts again."""
    tables = table_names(connection)
    # This refuses a newer release's.
    is_current(connection, collection.home.database)
    digests = stored_digests(connection) if "spades_log_lines" in tables else {}
    set_aside = set[str]()
    if "spades_log_set_aside" in tables:
        set_aside = {digest for (digest,) in connection.execute("FROM spades_log_set_aside").fetchall()}
    fingerprint = hashlib.sha256(ascii([sorted(digests.items()), len(set_aside)]).encode()).hexdigest()
    with collection.writing() as contents:
        catalog = contents.catalog
        if catalog.upgraded_from == fingerprint or (catalog.upgraded_from and not digests):
            return
        # The database's order is the one that the reports have had.
        catalog.imported = list(dict.fromkeys([*filter(was_imported, digests), *catalog.imported]))
        for game_id, copies in contents.copies.items():
            if game_id not in digests and all(copy.digest in set_aside for copy in copies):
                catalog.removals.setdefault(game_id, Removal(version=max(copy.version for copy in copies)))
        collection.save_catalog(catalog)
        written = 0
        if digests:
            written = _write_out_games(connection, collection, digests, set_aside)
            _write_out_reviews(connection, Reviews(collection.home), digests, "spades_log_coached" in tables)
        collection.save_catalog(collection.contents().catalog.model_copy(update={"upgraded_from": fingerprint}))
    if written:
        notify(f"Wrote {counted(written, 'game')} that only the database had into {collection.home.games}")


def _write_out_games(
    connection: Connection, collection: Collection, digests: dict[str, str], set_aside: set[str]
) -> int:
    contents = collection.contents()
    held = contents.games | contents.removed
    differing = {each for each, digest in digests.items() if each not in held or held[each].digest != digest}
    for batch in batches(stored_games(connection, differing), lambda game: len(game[1].lines), _LINES_AT_ONCE):
        changes = {}
        for game_id, stored in batch:
            copies = contents.copies.get(game_id, [])
            chosen = [copy for copy in copies if copy.digest not in set_aside or copy.digest == digests[game_id]]
            relations = _relations(stored, chosen)
            if Relation.FORKED in relations and Relation.SAME not in relations:
                # Nobody has chosen between them, so both are kept, and the collection asks.
                write_without_loss(collection.home.games / log_name(game_id), stored.text)
            elif relations.isdisjoint({Relation.FORKED, Relation.SHORTER, Relation.OUTDATED}):
                changes[game_id] = change_to(stored)
        collection.store(changes, restoring=True)
    return len(differing - contents.copies.keys())


def _relations(stored: RawGame, copies: list[Entry]) -> set[Relation]:
    relations = set()
    for copy in copies:
        with suppress(SpadesError):
            relations.add(compare(stored, copy.read()))
    return relations


def _write_out_reviews(connection: Connection, reviews: Reviews, digests: dict[str, str], has_coached: bool) -> None:
    reviews.add_solved(sorted(set(stored_solved(connection)) - set(reviews.solved())))
    for game_id, how in coached_games(connection).items() if has_coached else ():
        reviews.add_decisions(digests[game_id], how, stored_decisions(connection, game_id))
