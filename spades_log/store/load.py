"""Putting games into the database, in batches of whole games, so that a killed load leaves no half of one."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from spades_log.errors import SpadesError
from spades_log.log.events import Event, Game
from spades_log.log.marks import revision_of, without_pairing_marks
from spades_log.log.reader import read_game
from spades_log.log.split import RawGame
from spades_log.sheets.ids import ID_START, was_imported
from spades_log.store.lines import StoredLines, digest, known_digests, replace_lines, stored_game
from spades_log.store.lookalikes import ImportedGames
from spades_log.store.packed import append_rows
from spades_log.store.remove import delete_games, set_aside
from spades_log.store.replay import insert_replayed, replay_games
from spades_log.store.rows import Replayed
from spades_log.store.tables import SheetRow

_LINES_A_COMMIT = 250_000


class Arrival(Enum):
    """What became of a game that was offered."""

    NEW = "new"
    GROWN = "grown"
    REPLACED = "replaced"
    UNCHANGED = "unchanged"
    OLDER = "skipped as older"


@dataclass
class LoadResult:
    counts: Counter[Arrival] = field(default_factory=Counter)
    # The stored games that were offered.
    game_ids: set[str] = field(default_factory=set)
    with_findings: int = 0


class Policy(NamedTuple):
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
    for raw, replayed in replay_games(loader.unseen(games)):
        try:
            if isinstance(replayed, SpadesError):
                raise replayed
            loader.offer(raw, replayed)
        except SpadesError as error:
            report(error.at(raw.file, raw.line_numbers[0] if raw.line_numbers else None))
    loader.commit()
    return loader.result


def _unmarked(raw: RawGame) -> tuple[list[Event], int]:
    """A game's events without the marks that `import` adds as it pairs, and the revision that those give."""
    first, *rest = read_game(raw).events
    if not isinstance(first, Game) or not was_imported(first):
        return [first, *rest], 0
    return [without_pairing_marks(first), *rest], revision_of(first)


class _Loader:
    def __init__(self, connection: Connection, policy: Policy, report: Callable[[SpadesError], None]) -> None:
        self._connection = connection
        self._policy = policy
        self._report = report
        self.result = LoadResult()
        stored = connection.execute("SELECT game_id, digest, file FROM spades_log_lines").fetchall()
        self._id_of_digest = {known: game_id for game_id, known, _ in stored}
        self._stored_from = {game_id: file for game_id, _, file in stored}
        self._passed_over = known_digests(connection, policy.honour_removals)
        self._imported = ImportedGames()
        for game_id, players, hands in connection.execute(
            "SELECT game_id, players, hands FROM spades_log_sheets"
        ).fetchall():
            self._imported.add(game_id, SheetRow(players, hands))
        self._stored_before = set(self._stored_from)
        self._offered_from: dict[str, str] = {}
        # New games that came with two pasts. Which was read first is chance, so neither is kept.
        self._disputed: set[str] = set()
        # What the next commit adds, and takes out.
        self._incoming: dict[str, tuple[RawGame, Replayed]] = {}
        self._incoming_lines = 0
        self._outgoing: set[str] = set()
        self._ever_deleted: set[str] = set()

    def unseen(self, games: Iterable[RawGame | SpadesError]) -> Iterator[RawGame]:
        """Games that are stored byte for byte are counted here, and never parsed."""
        for raw in games:
            if isinstance(raw, SpadesError):
                self._report(raw)
                continue
            known = digest(raw) if self._passed_over and not raw.problem else None
            if known not in self._passed_over:
                yield raw
            elif known in self._id_of_digest:
                self._count(Arrival.UNCHANGED, self._id_of_digest[known], raw)

    def offer(self, raw: RawGame, game: Replayed) -> None:
        if game.game_id in self._disputed:
            raise self._two_pasts(game.game_id)
        if game.game_id in self._stored_from:
            arrival = self._compare(raw, game.game_id)
        elif game.sheet and not self._policy.keep_both:
            arrival = self._check_lookalikes(raw, game.game_id, game.sheet)
        else:
            arrival = Arrival.NEW
        self._count(arrival, game.game_id, raw)
        if arrival in (Arrival.UNCHANGED, Arrival.OLDER):
            return
        if game.game_id in self._stored_from:
            self._drop(game.game_id)
        self._stored_from[game.game_id] = game.file
        if game.sheet:
            self._imported.add(game.game_id, game.sheet)
        if "findings" in game.packed:
            self.result.with_findings += 1
        self._incoming[game.game_id] = raw, game
        self._incoming_lines += len(raw.lines)
        if self._incoming_lines >= _LINES_A_COMMIT:
            self.commit()

    def commit(self) -> None:
        if not self._incoming and not self._outgoing:
            return
        games = self._incoming.values()
        lines = [StoredLines.of(game.game_id, game.file, raw) for raw, game in games]
        self._connection.begin()
        set_aside(self._connection, self._outgoing - self._disputed)
        # An imported game's row is its place among that day's games, and a new version keeps it.
        in_place = {game_id for game_id in self._outgoing & self._stored_before if game_id.startswith(ID_START)}
        in_place &= self._incoming.keys() - self._ever_deleted
        self._ever_deleted |= self._outgoing - in_place
        delete_games(self._connection, self._outgoing - in_place)
        delete_games(self._connection, in_place, with_lines=False)
        replace_lines(self._connection, [each for each in lines if each.game_id in in_place])
        append_rows(self._connection, "spades_log_lines", [each for each in lines if each.game_id not in in_place])
        insert_replayed(self._connection, (game for _, game in games))
        self._connection.commit()
        self._incoming, self._incoming_lines, self._outgoing = {}, 0, set()

    def _count(self, arrival: Arrival, game_id: str, raw: RawGame) -> None:
        self.result.counts[arrival] += 1
        self.result.game_ids.add(game_id)
        self._offered_from[game_id] = raw.file

    def _drop(self, game_id: str) -> None:
        self._incoming.pop(game_id, None)
        self._outgoing.add(game_id)
        self._imported.forget(game_id)
        del self._stored_from[game_id]

    def _withdraw(self, game_id: str) -> None:
        self._disputed.add(game_id)
        self._drop(game_id)
        self.result.counts[Arrival.NEW] -= 1
        self.result.game_ids.discard(game_id)

    def _two_pasts(self, game_id: str) -> SpadesError:
        return SpadesError(
            f"Game {game_id} has a different past in {self._offered_from[game_id]}, so neither is stored. "
            "Audit each file alone, and then load the right one."
        )

    def _compare(self, raw: RawGame, game_id: str) -> Arrival:
        """Events are compared, not bytes: an editor may have saved the same log another way."""
        stored = self._incoming[game_id][0] if game_id in self._incoming else stored_game(self._connection, game_id)
        assert stored
        (old, old_revision), (new, new_revision) = _unmarked(stored), _unmarked(raw)
        if new_revision > old_revision:
            # `import` has put this in its earlier self's place.
            return Arrival.REPLACED
        if 0 < new_revision < old_revision:
            return Arrival.OLDER
        if new == old:
            return Arrival.UNCHANGED
        if new[: len(old)] == old:
            return Arrival.GROWN
        if old[: len(new)] == new:
            return Arrival.OLDER
        if game_id not in self._stored_before:
            self._withdraw(game_id)
            raise self._two_pasts(game_id)
        # Two versions in one load would otherwise take each other's place every time.
        if self._policy.replace and game_id not in self._offered_from:
            return Arrival.REPLACED
        raise SpadesError(
            f"Game {game_id} is already stored from {self._stored_from[game_id]}, with a different past.",
            hint="To store this version instead, load it alone with --replace. Otherwise move this file away.",
        )

    def _check_lookalikes(self, raw: RawGame, game_id: str, sheet: SheetRow) -> Arrival:
        lookalikes = self._imported.lookalikes_of(sheet)
        if not lookalikes:
            return Arrival.NEW
        other = lookalikes[0]
        # Never let --replace pick among several games, or strike a game of the very file that is being loaded.
        is_replaceable = len(lookalikes) == 1 and self._offered_from.get(other) != raw.file
        if self._policy.replace and is_replaceable:
            self._drop(other)
            return Arrival.REPLACED
        way_out = "load this file with --replace" if is_replaceable else "remove the one that you don't want"
        raise SpadesError(
            f"Game {game_id} has the same players and hands as {other}, stored from {self._stored_from[other]}.",
            hint=f"If it is that game corrected or extended, {way_out}. If it is another game, use --keep-both.",
        )
