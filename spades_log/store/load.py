"""Putting games into the database, in batches of whole games, so that a killed load leaves no half of one."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import cast

from duckdb import DuckDBPyConnection as Connection

from spades_log.game.errors import SpadesError
from spades_log.log.read import read_game
from spades_log.log.split import RawGame
from spades_log.store.lines import digest, known_digests, stored_game, stored_games
from spades_log.store.packed import append_rows
from spades_log.store.remove import delete_games
from spades_log.store.rows import Replayed, Rows, replay_all
from spades_log.store.twins import SheetGames, SheetRow
from spades_log.workers import in_parallel

_LINES_A_JOB = 15_000
_LINES_A_COMMIT = 250_000


@dataclass
class LoadResult:
    """`counts` has new, grown, replaced, unchanged and older. `game_ids` are the stored games that were offered."""

    counts: Counter[str] = field(default_factory=Counter)
    game_ids: set[str] = field(default_factory=set)
    with_findings: int = 0


@dataclass
class Policy:
    replace: bool = False
    keep_both: bool = False
    # Pass over games that the user has removed or replaced, unless they are named again.
    honour_removals: bool = False


def load_games(
    connection: Connection,
    games: Iterable[RawGame | SpadesError],
    policy: Policy,
    report: Callable[[SpadesError], None],
) -> LoadResult:
    loader = _Loader(connection, policy, report)
    for raw, replayed in _replayed(loader.unseen(games)):
        try:
            if isinstance(replayed, SpadesError):
                raise replayed
            loader.offer(raw, replayed)
        except SpadesError as error:
            report(error.at(raw.file, raw.line_numbers[0] if raw.line_numbers else None))
    loader.commit()
    return loader.result


def replay_stored(connection: Connection) -> None:
    """Fill the derived tables from the stored lines, inside the caller's transaction."""
    for _, replayed in _replayed(raw for _, raw in stored_games(connection)):
        if isinstance(replayed, SpadesError):
            raise SpadesError(f"A stored game no longer reads, so the database is left as it was. {replayed}")
        _append(connection, replayed.rows)


def _append(connection: Connection, tables: Rows) -> None:
    for table, rows in tables.items():
        if rows:
            append_rows(connection, table, rows)


def _replayed(games: Iterable[RawGame]) -> Iterator[tuple[RawGame, Replayed | SpadesError]]:
    sent: deque[RawGame] = deque()

    def jobs() -> Iterator[list[RawGame]]:
        job: list[RawGame] = []
        lines = 0
        for raw in games:
            sent.append(raw)
            job.append(raw)
            lines += len(raw.lines)
            if lines >= _LINES_A_JOB:
                yield job
                job, lines = [], 0
        yield job

    for results in in_parallel(replay_all, jobs()):
        for replayed in results:
            yield sent.popleft(), replayed


class _Loader:
    def __init__(self, connection: Connection, policy: Policy, report: Callable[[SpadesError], None]) -> None:
        self.connection, self.policy, self.report, self.result = connection, policy, report, LoadResult()
        stored = connection.execute("SELECT game_id, digest, file FROM spades_log_lines").fetchall()
        self._id_of = {known: game_id for game_id, known, _ in stored}
        self._file_of = {game_id: file for game_id, _, file in stored}
        self._passed_over = known_digests(connection, policy.honour_removals)
        self._sheets = SheetGames(connection.execute("FROM spades_log_sheets").fetchall())
        self._offered_from: dict[str, str] = {}
        self._batch: dict[str, tuple[RawGame, Replayed]] = {}
        self._batch_lines = 0
        self._outgoing: set[str] = set()

    def unseen(self, games: Iterable[RawGame | SpadesError]) -> Iterator[RawGame]:
        """Games that are stored byte for byte are counted here, and never parsed."""
        for raw in games:
            if isinstance(raw, SpadesError):
                self.report(raw)
            elif raw.problem or not self._passed_over or (known := digest(raw)) not in self._passed_over:
                yield raw
            elif known in self._id_of:
                self._count("unchanged", self._id_of[known], raw)

    def offer(self, raw: RawGame, game: Replayed) -> None:
        sheet = cast(list[SheetRow], game.rows.get("spades_log_sheets", []))
        if game.game_id in self._file_of:
            outcome = self._compare(raw, game.game_id)
        else:
            outcome = self._check_twins(raw, sheet[0]) if sheet and not self.policy.keep_both else "new"
        self._count(outcome, game.game_id, raw)
        if outcome in ("unchanged", "older"):
            return
        if game.game_id in self._file_of:
            self._drop(game.game_id)
        self._file_of[game.game_id] = game.file
        for row in sheet:
            self._sheets.add(row)
        self.result.with_findings += bool(game.rows.get("findings"))
        self._batch[game.game_id] = raw, game
        self._batch_lines += len(raw.lines)
        if self._batch_lines >= _LINES_A_COMMIT:
            self.commit()

    def commit(self) -> None:
        if not self._batch:
            return
        tables: Rows = defaultdict(list)
        for game_id, (raw, game) in self._batch.items():
            tables["spades_log_lines"].append((game_id, digest(raw), game.file, raw.text.decode()))
            for table, rows in game.rows.items():
                tables[table] += rows
        self.connection.begin()
        delete_games(self.connection, self._outgoing)
        _append(self.connection, tables)
        self.connection.commit()
        self._batch, self._batch_lines, self._outgoing = {}, 0, set()

    def _count(self, outcome: str, game_id: str, raw: RawGame) -> None:
        self.result.counts[outcome] += 1
        self.result.game_ids.add(game_id)
        self._offered_from[game_id] = raw.file

    def _drop(self, game_id: str) -> None:
        self._batch.pop(game_id, None)
        self._outgoing.add(game_id)
        self._sheets.forget(game_id)
        del self._file_of[game_id]

    def _compare(self, raw: RawGame, game_id: str) -> str:
        """Events are compared, not bytes: an editor may have saved the same log another way."""
        stored = self._batch[game_id][0] if game_id in self._batch else stored_game(self.connection, game_id)
        assert stored
        old, new = read_game(stored).events, read_game(raw).events
        if all(one == other for one, other in zip(old, new, strict=False)):
            return "unchanged" if len(new) == len(old) else "grown" if len(new) > len(old) else "older"
        if self.policy.replace:
            return "replaced"
        raise SpadesError(
            f"Game {game_id} is already stored from {self._file_of[game_id]}, with a different past. "
            "To store this version instead, load this file with --replace. If it is another game, give it another id."
        )

    def _check_twins(self, raw: RawGame, sheet: SheetRow) -> str:
        twins = self._sheets.twins_of(sheet)
        if not twins:
            return "new"
        # Never let --replace pick among several games, or strike a game of the very file that is being loaded.
        replaceable = len(twins) == 1 and self._offered_from.get(twins[0]) != raw.file
        if self.policy.replace and replaceable:
            self._drop(twins[0])
            return "replaced"
        way_out = "load this file with --replace" if replaceable else "remove the one that you don't want"
        raise SpadesError(
            f"Game {sheet[0]} has the same players and hands as {twins[0]}, stored from {self._file_of[twins[0]]}. "
            f"If it is that game corrected or extended, {way_out}. If it is another game, use --keep-both."
        )
