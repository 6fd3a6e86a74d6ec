"""Bringing the home's database into line with the collection."""

import json
from collections.abc import Iterator

from duckdb import DuckDBPyConnection as Connection

from spades_log.collection.contents import Contents
from spades_log.collection.games import Collection
from spades_log.collection.home import Home, usable_aliases
from spades_log.collection.old_database import write_out
from spades_log.collection.reviews import Reviews
from spades_log.errors import Notify, SpadesError
from spades_log.log.disk import write_without_loss
from spades_log.log.split import RawGame
from spades_log.log.writer import log_name
from spades_log.parallel import batches
from spades_log.progress import Progress
from spades_log.store.lines import stored_digests, stored_games
from spades_log.store.packed import append_rows
from spades_log.store.people import name_people
from spades_log.store.replay import replay_games
from spades_log.store.reviews import coached_games, store_decisions, store_solved, stored_solved
from spades_log.store.rows import Replayed
from spades_log.store.writer import LINES_A_COMMIT, set_files, write_games
from spades_log.text import counted, plural


def update(
    connection: Connection, collection: Collection, notify: Notify, progress: Progress, is_kept: bool
) -> list[str]:
    """It gives what is wrong in the collection, which the database keeps to tell each later reader."""
    home = collection.home
    if connection.execute("FROM spades_log_home").fetchone() is None:
        # It is not yet a cache, so it may have games of its own.
        write_out(connection, collection, notify)
        connection.execute("INSERT INTO spades_log_home VALUES ('', '[]')")
    # It is taken first, so that whatever changes during the update brings another.
    fingerprint = home.fingerprint(collection.extra_log)
    contents = collection.contents(afresh=True)
    stored = stored_digests(connection)
    unreadable = _store_changed_games(connection, contents, stored, progress)
    if is_kept:
        gone = {each for each in stored.keys() - contents.copies if not contents.catalog.links_of(each)}
        _keep_last_copies(connection, gone | (unreadable.keys() & stored), home, notify)
    write_games(connection, dict.fromkeys((stored.keys() - contents.games) | unreadable.keys()))
    _update_reviews(connection, Reviews(home))
    problems = [*contents.problems, *unreadable.values()]
    warnings = [str(problem) for problem in problems]
    connection.begin()
    name_people(connection, usable_aliases(home.settings))
    set_files(connection, {game_id: copy.file for game_id, copy in contents.games.items()})
    connection.execute("DELETE FROM spades_log_places")
    append_rows(connection, "spades_log_places", contents.places.items())
    connection.execute("UPDATE spades_log_home SET fingerprint = ?, warnings = ?", [fingerprint, json.dumps(warnings)])
    connection.commit()
    return warnings


def _store_changed_games(
    connection: Connection, contents: Contents, stored: dict[str, str], progress: Progress
) -> dict[str, SpadesError]:
    """It gives those that can't be read."""
    changed = [copy for copy in contents.games.values() if stored.get(copy.game_id) != copy.digest]
    unreadable = {}

    def replayed() -> Iterator[tuple[RawGame, Replayed]]:
        with progress("Loading", len(changed)) as advance:
            for copy, (raw, rows) in zip(changed, replay_games(copy.read() for copy in changed), strict=True):
                advance(1)
                if isinstance(rows, SpadesError):
                    unreadable[copy.game_id] = rows.at(raw.file, copy.line)
                else:
                    yield raw, rows

    for batch in batches(replayed() if changed else (), lambda game: len(game[0].lines), LINES_A_COMMIT):
        write_games(connection, {rows.game_id: (raw, rows) for raw, rows in batch})
    return unreadable


def _keep_last_copies(connection: Connection, game_ids: set[str], home: Home, notify: Notify) -> None:
    """A file may be deleted or spoilt by mistake, and the database may have the only good copy."""
    if not game_ids:
        return
    folder = home.folder / "missing"
    for game_id, raw in stored_games(connection, game_ids):
        write_without_loss(folder / log_name(game_id), raw.text)
    notify(
        f"{counted(len(game_ids), 'game')} can no longer be read from {home.games}, and "
        f"{plural(len(game_ids), 'does', 'do')} not count. If that is a mistake, import {folder}, which has a copy."
    )


def _update_reviews(connection: Connection, reviews: Reviews) -> None:
    known = {deal for deal, _, _ in stored_solved(connection)}
    store_solved(connection, {solved[0]: solved for solved in reviews.solved() if solved[0] not in known}.values())
    best, coached = reviews.best(), coached_games(connection)
    for game_id, digest in stored_digests(connection).items():
        how = best.get(digest)
        if how and how > coached.get(game_id, ()) and (decisions := reviews.decisions(digest, how)) is not None:
            store_decisions(connection, game_id, how, decisions)
