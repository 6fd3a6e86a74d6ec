"""`load`: merging logs into a database, and for the home's database, into the collection too."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from spades_log.collection.games import Collection, change_to
from spades_log.collection.home import usable_aliases
from spades_log.collection.merge import Choices, HeldInCollection, Merge, Source
from spades_log.errors import SpadesError
from spades_log.log.split import RawGame
from spades_log.store.lines import stored_digests, stored_games
from spades_log.store.people import name_people
from spades_log.store.replay import replay_games
from spades_log.store.rows import Replayed
from spades_log.store.writer import LINES_A_COMMIT, write_games


class Loaded(NamedTuple):
    merge: Merge
    with_findings: int
    has_replaced: bool


class _HeldInDatabase:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.digests = stored_digests(connection)

    def read(self, game_ids: Iterable[str]) -> Iterator[RawGame]:
        return (raw for _, raw in stored_games(self._connection, set(game_ids)))

    def set_aside(self, game_id: str) -> tuple[list[RawGame], bool]:
        return [], False


def load_games(
    connection: Connection,
    games: Iterable[RawGame | SpadesError],
    choices: Choices,
    report: Callable[[SpadesError], None],
    collection: Collection | None = None,
) -> Loaded:
    """A game that is refused is reported, and the rest load. The collection is written first, batch by batch."""
    held = HeldInCollection(collection) if collection else _HeldInDatabase(connection)
    merge = Merge(held, Source.LOADED, choices, report)
    waiting: dict[str, tuple[RawGame, Replayed]] = {}
    written: set[str] = set()
    with_findings: set[str] = set()
    has_replaced = False

    def commit(batch: dict[str, tuple[RawGame, Replayed] | None]) -> None:
        nonlocal has_replaced
        if collection and batch:
            has_replaced |= collection.store({game_id: merge.changes.get(game_id) for game_id in batch}).has_replaced
        write_games(connection, batch)

    lines = 0
    for raw, rows in replay_games(merge.unseen(games)):
        if isinstance(rows, SpadesError):
            report(rows.at(raw.file, raw.line_numbers[0] if raw.line_numbers else None))
        elif merge.offer(rows.game_id, change_to(raw)):
            waiting[rows.game_id] = raw, rows
            lines += len(raw.lines)
            if "findings" in rows.packed:
                with_findings.add(rows.game_id)
        if lines >= LINES_A_COMMIT:
            ready = [each for each in waiting if each in merge.changes and not merge.awaits_matching(each)]
            commit({game_id: waiting.pop(game_id) for game_id in ready})
            for game_id in ready:
                merge.mark_written(game_id)
            written, lines = written.union(ready), 0
    merge.finish()
    withdrawn = dict.fromkeys(written - merge.changes.keys())
    replaced = {game_id: None for game_id, change in merge.changes.items() if change is None}
    commit({**withdrawn, **replaced, **{each: game for each, game in waiting.items() if each in merge.changes}})
    name_people(connection, usable_aliases())
    return Loaded(merge, len(with_findings & merge.changes.keys()), has_replaced)
