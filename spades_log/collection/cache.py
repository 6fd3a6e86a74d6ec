"""Bringing the home's database into line with the collection."""

import json
from collections.abc import Iterator
from pathlib import Path

from duckdb import DuckDBPyConnection as Connection

from spades_log.collection.games import Collection, Contents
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
from spades_log.store.writer import LINES_A_COMMIT, write_games
from spades_log.text import counted, plural


def update(connection: Connection, home: Home, notify: Notify, progress: Progress, also: Path | None) -> list[str]:
    """It gives what is wrong in the collection, which the database keeps to tell each later reader."""
    collection = Collection(home, also)
    if connection.execute("FROM spades_log_home").fetchone() is None:
        # It is not yet a cache, so it may have games of its own.
        write_out(connection, collection, notify)
        connection.execute("INSERT INTO spades_log_home VALUES ('', '[]')")
    # Reading the collection may write to its catalog, so the fingerprint is taken between two readings.
    collection.contents()
    fingerprint = home.fingerprint(also)
    contents = collection.contents()
    problems = [*contents.problems, *_update_games(connection, contents, home, notify, progress)]
    _update_reviews(connection, Reviews(home))
    warnings = [str(problem) for problem in problems]
    connection.begin()
    name_people(connection, usable_aliases())
    connection.execute("DELETE FROM spades_log_places")
    append_rows(connection, "spades_log_places", contents.places.items())
    connection.execute("UPDATE spades_log_home SET fingerprint = ?, warnings = ?", [fingerprint, json.dumps(warnings)])
    connection.commit()
    return warnings


def _update_games(
    connection: Connection, contents: Contents, home: Home, notify: Notify, progress: Progress
) -> list[SpadesError]:
    stored = stored_digests(connection)
    changed = [entry for entry in contents.games.values() if stored.get(entry.game_id) != entry.digest]
    problems: list[SpadesError] = []
    unreadable: set[str] = set()

    def replayed() -> Iterator[tuple[RawGame, Replayed]]:
        with progress("Loading", len(changed)) as advance:
            for entry, (raw, rows) in zip(changed, replay_games(entry.read() for entry in changed), strict=True):
                advance(1)
                if isinstance(rows, SpadesError):
                    problems.append(rows.at(raw.file, entry.line))
                    unreadable.add(entry.game_id)
                else:
                    yield raw, rows

    for batch in batches(replayed() if changed else (), lambda game: len(game[0].lines), LINES_A_COMMIT):
        write_games(connection, {rows.game_id: (raw, rows) for raw, rows in batch})
    _keep_last_copies(connection, stored.keys() - contents.copies.keys() | unreadable & stored.keys(), home, notify)
    write_games(connection, dict.fromkeys(stored.keys() - contents.games.keys() | unreadable))
    return problems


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
