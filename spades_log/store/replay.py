"""Replaying many games into the derived tables, on every core."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from duckdb import DuckDBPyConnection as Connection

from spades_log.errors import SpadesError
from spades_log.log.split import RawGame
from spades_log.parallel import LINES_A_JOB, batches, in_parallel
from spades_log.store.lines import stored_games
from spades_log.store.packed import insert_packed
from spades_log.store.rows import Replayed, replay_all

_GAMES_AN_INSERT = 400


def replay_games(raw_games: Iterable[RawGame]) -> Iterator[tuple[RawGame, Replayed | SpadesError]]:
    sent: deque[list[RawGame]] = deque()

    def jobs() -> Iterator[list[RawGame]]:
        for job in batches(raw_games, lambda raw: len(raw.lines), LINES_A_JOB):
            sent.append(job)
            yield job

    for results in in_parallel(replay_all, jobs()):
        yield from zip(sent.popleft(), results, strict=True)


def insert_replayed(connection: Connection, games: Iterable[Replayed]) -> None:
    by_table: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for game in games:
        for table, packed in game.packed.items():
            by_table[table].append((game.game_id, packed))
    for table, of_table in by_table.items():
        insert_packed(connection, table, of_table)


def replay_stored(connection: Connection) -> None:
    """Fill the derived tables from the stored lines, inside the caller's transaction."""

    def replayed() -> Iterator[Replayed]:
        for _, result in replay_games(raw for _, raw in stored_games(connection)):
            if isinstance(result, SpadesError):
                raise SpadesError(f"A stored game no longer reads, so the database is left as it was. {result}")
            yield result

    for games in batches(replayed(), lambda _: 1, _GAMES_AN_INSERT):
        insert_replayed(connection, games)
