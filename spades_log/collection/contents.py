"""A snapshot of the collection: which games count, given what the home holds."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice

from spades_log.collection.catalog import Catalog
from spades_log.collection.covering import Covering
from spades_log.collection.importing.matching import repeats_among, sketches_of
from spades_log.collection.index import GameCopy, Index, by_id, newest_copy
from spades_log.errors import Notice, SpadesError
from spades_log.log.events import Uncounted
from spades_log.log.marks import was_imported
from spades_log.text import did_you_mean, listed, quoted, typed_argument

_MOST_IDS_LISTED = 4
# Each has every card, and so is slow to replay. Only the latest are wanted, to go on with.
_RECENT_PRACTICE = 10


class NoSuchGame(SpadesError):
    """No game has the id that was asked for."""


class Contents:
    def __init__(self, index: Index, catalog: Catalog, aliases: Mapping[str, str]) -> None:
        self.catalog = catalog
        # The file that was changed last comes last.
        self.logs = dict(sorted(index.logs.items(), key=lambda item: item[1].stamp[1]))
        self.copies = by_id(copy for log in self.logs.values() for copy in log.copies)
        # Each game is in one of these four: it is kept, was removed, waits for the user's word, or repeats another.
        # One that is kept counts, unless its own log says that it does not.
        self.games: dict[str, GameCopy] = {}
        self.removed: dict[str, GameCopy] = {}
        self.in_question: dict[str, SpadesError] = {}
        for game_id, copies in self.copies.items():
            if game_id in catalog.removals and catalog.is_removed(copies):
                self.removed[game_id] = max(copies, key=lambda copy: copy.version)
                continue
            try:
                self.games[game_id] = newest_copy(copies)
            except SpadesError as error:
                self.in_question[game_id] = error
        # Imported games that were copied into games/ by hand, and that the catalog is yet to adopt.
        self.uncatalogued = self._check_uncatalogued()
        counting = {copy.game_id: copy for copy in self._counting()}
        self.covered = Covering(catalog, aliases, index.scores).covered(counting, self.removed)
        for game_id in self.covered:
            del self.games[game_id]

    def _counting(self) -> list[GameCopy]:
        return [copy for copy in self.games.values() if copy.uncounted is None]

    def _check_uncatalogued(self) -> list[str]:
        """Put in question those that are another game over again, under a new id. It gives the rest."""
        places = self.places
        uncatalogued = [each for each in self.games if was_imported(each) and each not in places]
        if not uncatalogued:
            return []
        known = [each for each in places if each in self.games]
        sketches = sketches_of((self.games[each].read() for each in (*known, *uncatalogued)), {})
        for game_id, other in repeats_among(sketches, uncatalogued).items():
            copy = self.games.pop(game_id)
            self.in_question[game_id] = SpadesError(
                f"Game {game_id} has the same players and hands as {other}, so it is not counted.",
                copy.file,
                copy.line,
                hint="If it is that game corrected, load this file with --replace. If not, load it with --keep-both.",
            )
        return [each for each in uncatalogued if each in self.games]

    @property
    def unnoted_covers(self) -> dict[str, str]:
        """The results that recorded games cover, as far as the catalog is yet to note that."""
        noted = self.catalog.covered_by
        return {each: by for each, by in self.covered.items() if not was_imported(by) and noted.get(each) != by}

    @property
    def problems(self) -> list[SpadesError]:
        return [*(error for log in self.logs.values() for error in log.problems), *self.in_question.values()]

    @property
    def places(self) -> dict[str, int]:
        """The order in which the imported games came."""
        return {game_id: place for place, game_id in enumerate(self.catalog.imported)}

    @cached_property
    def with_moves(self) -> list[GameCopy]:
        """Those in which something was recorded, whether they count or not, the latest first.

        An import of old games does not bury tonight's.
        """
        played = (copy for copy in self.games.values() if not copy.is_empty)
        places = self.places
        return sorted(played, key=lambda copy: (copy.played, places.get(copy.game_id, len(places))))[::-1]

    @cached_property
    def past_games(self) -> list[GameCopy]:
        """Those of them that count."""
        return [copy for copy in self.with_moves if copy.uncounted is None]

    @cached_property
    def names(self) -> Counter[str]:
        """Each spelling, and how many games it has."""
        return Counter(name for copy in self._counting() if not copy.is_empty for name in copy.names.split("\n"))

    @cached_property
    def practice_games(self) -> list[GameCopy]:
        """Those in which something was played, the latest first."""
        return [copy for copy in self.with_moves if copy.uncounted == "practice"]

    def recent(self, most: int) -> list[GameCopy]:
        """That many of the latest games, and any others among that many that were last written to by a recorder.

        That many of the pads that are being checked come after them, and then a few practice games, chosen likewise.
        """
        recorded = (copy for copy in self.last_written() if not was_imported(copy.game_id))
        pads = sorted((copy for copy in self.games.values() if copy.uncounted == "pad"), key=lambda copy: copy.played)
        practice = [*self.practice_games[:_RECENT_PRACTICE], *islice(self.last_written("practice"), _RECENT_PRACTICE)]
        return list(dict.fromkeys([*self.past_games[:most], *islice(recorded, most), *pads[-most:], *practice]))

    def last_written(self, uncounted: Uncounted | None = None) -> Iterator[GameCopy]:
        """The games that count, or those that for this reason do not, from the one that was last written to."""
        for log in reversed(self.logs.values()):
            for copy in reversed(log.copies):
                if self.games.get(copy.game_id) is copy and copy.uncounted == uncounted:
                    yield copy

    def latest(self, or_practice: bool = False) -> GameCopy | None:
        """Of the games that count, the last written to. If that can't be read, no other is taken in its place."""
        for log in reversed(self.logs.values()):
            last_line = log.copies[-1].line if log.copies else 0
            for error in log.problems:
                if not isinstance(error, Notice) and (error.line or 1) > last_line:
                    raise error
            for copy in reversed(log.copies):
                if copy.game_id not in self.removed and copy.game_id not in self.covered:
                    game = self.find(copy.game_id)
                    if game.uncounted is None or (or_practice and game.uncounted == "practice" and not game.is_empty):
                        return game
        return None

    def find(self, game_id: str) -> GameCopy:
        if game_id in self.in_question:
            raise self.in_question[game_id]
        if game_id in self.removed:
            raise NoSuchGame(
                f"Game {game_id} was removed.",
                hint=f"To bring it back: spades-log remove --undo {typed_argument(game_id)}",
            )
        if game_id in self.copies:
            return newest_copy(self.copies[game_id])
        if successor := next((each for each in self.catalog.links_of(game_id) if each in self.copies), None):
            hint = f"To have both: spades-log remove --undo {typed_argument(game_id)}"
            raise NoSuchGame(f"Game {game_id} was replaced by {successor}.", hint=hint)
        raise NoSuchGame(f"There is no game {quoted(game_id)}.{did_you_mean(game_id, self.games)}")

    def find_by_start(self, typed: str) -> GameCopy:
        if typed in self.copies or typed in self.catalog.same_game:
            return self.find(typed)
        return self.find(id_starting(typed, [*self.games, *self.in_question]))


def id_starting(typed: str, game_ids: Sequence[str]) -> str:
    """The one that is, or starts with, what was typed."""
    matches = [typed] if typed in game_ids else [game_id for game_id in game_ids if game_id.startswith(typed)]
    if not matches:
        raise NoSuchGame(f"There is no game {quoted(typed)}.{did_you_mean(typed, game_ids)}")
    if len(matches) > 1:
        some = listed(matches[:_MOST_IDS_LISTED], "or")
        raise SpadesError(f"{quoted(typed)} could be {some}. Give more of the id.")
    return matches[0]
