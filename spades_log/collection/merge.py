"""What becomes of each game in a log that is offered to the collection, or to a database. It writes nothing."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from enum import Enum
from typing import NamedTuple, Protocol

from spades_log.collection.games import Change, Collection, change_to
from spades_log.collection.matching import Likeness, as_imported, matches, repeats_among, sketches_of
from spades_log.errors import SpadesError
from spades_log.log.marks import was_imported
from spades_log.log.reader import read_game
from spades_log.log.split import RawGame
from spades_log.log.versions import Relation, compare, revision_in


class Arrival(Enum):
    NEW = "new"
    GROWN = "grown"
    REPLACED = "replaced"
    BROUGHT_BACK = "brought back"
    UNCHANGED = "unchanged"
    OLDER = "skipped as older"
    KEPT = "kept as it is here"
    STILL_REMOVED = "still removed"


class Choices(NamedTuple):
    """What the user has said of games that can't be settled without their word."""

    replace: bool = False
    keep_both: bool = False
    # Of two versions that differ, the one that is here stays.
    keep_amended: bool = False


class TwoPasts(SpadesError):
    """A game is here already, and each version has something that the other lacks."""


class Lookalike(SpadesError):
    """An imported game may be one that is here already, under another id."""


class Held(Protocol):
    """The games that are here already."""

    @property
    def digests(self) -> Mapping[str, str]:
        """By id, those that count."""

    def read(self, game_ids: Iterable[str]) -> Iterator[RawGame]: ...

    def set_aside(self, game_id: str) -> tuple[list[RawGame], bool]:
        """The versions of a game that is here and does not count, and whether that is because it was removed."""


class HeldInCollection:
    def __init__(self, collection: Collection) -> None:
        self._collection, self._before = collection, collection.contents()
        self.digests = {game_id: entry.digest for game_id, entry in self._before.games.items()}

    def read(self, game_ids: Iterable[str]) -> Iterator[RawGame]:
        for game_id in game_ids:
            yield (self._before.games.get(game_id) or self._collection.contents().find(game_id)).read()

    def set_aside(self, game_id: str) -> tuple[list[RawGame], bool]:
        if game_id in self._before.removed:
            return [self._before.removed[game_id].read()], True
        return [copy.read() for copy in self._before.copies.get(game_id, ())], False


class Source(Enum):
    # The user named these very games, so each is wanted as it is given.
    LOADED = "loaded"
    # One game's own file, which is wanted even if it was removed.
    ONE_GAME = "one game"
    MANY_GAMES = "many games"
    # Another home, whose games are known to be different from each other.
    BACKUP = "backup"


class Merge:
    """Offer it each game, and then call `finish`. `changes` is what to write, by id."""

    def __init__(self, held: Held, source: Source, choices: Choices, report: Callable[[SpadesError], None]) -> None:
        self._held, self._source, self._choices, self._report = held, source, choices, report
        self._id_of_digest = {digest: game_id for game_id, digest in held.digests.items()}
        self.changes: dict[str, Change | None] = {}
        self.counts = Counter[Arrival]()
        # What became of each game that was not refused.
        self.arrivals: dict[str, Arrival] = {}
        self._offered_from: dict[str, str] = {}
        # New games that came with two pasts. Which was read first is chance, so neither is kept.
        self._disputed: set[str] = set()

    def unseen(self, games: Iterable[RawGame | SpadesError]) -> Iterator[RawGame]:
        """Games that are held byte for byte are counted here, and never parsed."""
        for raw in games:
            if isinstance(raw, SpadesError):
                self._report(raw)
            elif self._id_of_digest and not raw.problem and (game_id := self._id_of_digest.get(raw.digest)):
                self._count(game_id, Arrival.UNCHANGED, raw)
            else:
                yield raw

    def offer(self, game_id: str, change: Change) -> bool:
        """For a game that the referee can read. Whether it is now among the changes."""
        raw = change()
        try:
            arrival = self._arrival(raw, game_id)
        except SpadesError as error:
            self._report(error.at(raw.file, raw.line_numbers[0]))
            return False
        self._count(game_id, arrival, raw)
        if arrival not in (Arrival.NEW, Arrival.GROWN, Arrival.REPLACED, Arrival.BROUGHT_BACK):
            return False
        if arrival is Arrival.BROUGHT_BACK and self._source is not Source.LOADED:
            # It comes back as it was, which may be longer.
            [as_it_was], _ = self._held.set_aside(game_id)
            change = change_to(as_it_was)
        self.changes[game_id] = change
        return True

    def mark_written(self, game_id: str) -> None:
        """Its lines need no longer be kept in memory."""
        self.changes[game_id] = lambda: next(self._held.read([game_id]))

    def awaits_matching(self, game_id: str) -> bool:
        """Such a change is settled only by `finish`."""
        return was_imported(game_id) and game_id not in self._held.digests

    def finish(self, removed_there: Container[str] = ()) -> None:
        """Look for new imported games that are others over again. Those that were offered by id are spoken for."""
        new = {
            each: change
            for each, change in self.changes.items()
            if change and self.awaits_matching(each) and each not in removed_there
        }
        if not new or self._choices.keep_both:
            return
        sketches = sketches_of(change() for change in new.values())
        imported = [each for each in self._held.digests if was_imported(each)]
        held = sketches_of(self._held.read(imported))
        if self._source is not Source.BACKUP:
            offered_too = {each: sketch for each, sketch in held.items() if each in self._offered_from}
            for game_id, other in repeats_among(offered_too | sketches, new).items():
                del sketches[game_id]
                self._refuse_lookalike(game_id, other)
        unspoken = {each: sketch for each, sketch in held.items() if each not in self._offered_from}
        waiting = {each for each, sketch in sketches.items() if not sketch.is_distinct}
        for game_id, other, likeness in matches(sketches, unspoken):
            if likeness is Likeness.FAINT or game_id not in waiting or other in self.changes:
                continue
            waiting.remove(game_id)
            if self._choices.replace:
                self.changes[other] = None
                self._recount(game_id, Arrival.REPLACED)
            else:
                self._refuse_lookalike(game_id, other)

    def _arrival(self, raw: RawGame, game_id: str) -> Arrival:
        if game_id in self._disputed:
            raise self._dispute(game_id)
        if change := self.changes.get(game_id):
            return self._compare(raw, change(), game_id)
        if game_id in self._held.digests:
            return self._compare(raw, next(self._held.read([game_id])), game_id)
        versions, is_removed = self._held.set_aside(game_id)
        if not versions:
            return Arrival.NEW
        if self._source is Source.LOADED:
            return Arrival.BROUGHT_BACK if is_removed else Arrival.NEW
        arrivals = [self._compare(raw, version, game_id) for version in versions]
        if is_removed and arrivals[0] in (Arrival.UNCHANGED, Arrival.OLDER, Arrival.KEPT):
            if self._source is not Source.ONE_GAME:
                return Arrival.STILL_REMOVED
            return Arrival.BROUGHT_BACK
        return Arrival.REPLACED if Arrival.REPLACED in arrivals else arrivals[0]

    def _compare(self, raw: RawGame, held: RawGame, game_id: str) -> Arrival:
        relation = compare(raw, held)
        if relation is Relation.SAME:
            return Arrival.UNCHANGED
        if relation is Relation.LONGER:
            return Arrival.GROWN
        # A log written straight from a sheet has no revision either, and may be the newer.
        is_outdated = relation is Relation.OUTDATED and (revision_in(raw) > 0 or self._source is Source.BACKUP)
        if relation is Relation.SHORTER or (is_outdated and not _was_amended(raw)):
            return Arrival.OLDER
        # Each home counts its own corrections, so another's higher count may not include those made here.
        may_have_parted = self._source is Source.BACKUP and revision_in(held) > 0
        if relation is Relation.CORRECTED and not _was_amended(held) and not may_have_parted:
            return Arrival.REPLACED
        if game_id in self.changes and game_id not in self._held.digests:
            self._withdraw(game_id)
            raise self._dispute(game_id)
        # Two versions in one load would otherwise take each other's place every time.
        if self._choices.replace and game_id not in self._offered_from:
            return Arrival.REPLACED
        if self._choices.keep_amended:
            return Arrival.KEPT
        raise TwoPasts(
            f"Game {game_id} is already stored from {held.file}, with a different past.",
            hint="To store this version instead, load it alone with --replace. Otherwise move this file away.",
        )

    def _count(self, game_id: str, arrival: Arrival, raw: RawGame) -> None:
        self.counts[arrival] += 1
        self.arrivals.setdefault(game_id, arrival)
        self._offered_from[game_id] = raw.file

    def _recount(self, game_id: str, arrival: Arrival | None) -> None:
        self.counts[self.arrivals.pop(game_id)] -= 1
        if arrival:
            self.counts[arrival] += 1
            self.arrivals[game_id] = arrival

    def _withdraw(self, game_id: str) -> None:
        self._disputed.add(game_id)
        del self.changes[game_id]
        self._recount(game_id, None)

    def _dispute(self, game_id: str) -> SpadesError:
        return SpadesError(
            f"Game {game_id} has a different past in {self._offered_from[game_id]}, so neither is stored. "
            "Audit each file alone, and then load the right one."
        )

    def _refuse_lookalike(self, game_id: str, other: str) -> None:
        del self.changes[game_id]
        self._recount(game_id, None)
        self._report(
            Lookalike(
                f"Game {game_id} may be game {other} corrected, or another game.",
                self._offered_from[game_id],
                hint="If it is that game, load this file alone with --replace. If it is another, use --keep-both.",
            )
        )


def _was_amended(raw: RawGame) -> bool:
    logged = read_game(raw)
    return as_imported(logged) is not logged
