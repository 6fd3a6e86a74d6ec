"""The games that earlier imports brought, from the home folder's logs and its database."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from spades_log.errors import SpadesError
from spades_log.log.events import Amend, Game
from spades_log.log.marks import revision_of
from spades_log.log.paths import logs_in, raw_games_in
from spades_log.log.reader import LoggedGame, parse_line, read_game
from spades_log.log.split import RawGame
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame
from spades_log.sheets.ids import ID_START, was_imported


@dataclass(eq=False)
class Earlier:
    """`raw` is the version that counts, and `copies` are all that the games folder has under its id."""

    game: Game
    raw: RawGame
    copies: list[RawGame]
    # The user took it out of the database, and it is to stay out.
    removed: bool = False

    @cached_property
    def logged(self) -> LoggedGame:
        return read_game(self.raw)

    @cached_property
    def as_it_stands(self) -> JudgedGame:
        return judge(self.logged.timeline())

    @cached_property
    def as_imported(self) -> JudgedGame:
        """Without what has been amended or recorded here since, which an import never gives a time."""
        origin, events, lines = self.logged
        kept = next((at for at, event in enumerate(events) if at and (event.at or isinstance(event, Amend))), None)
        return self.as_it_stands if kept is None else judge(LoggedGame(origin, events[:kept], lines[:kept]).timeline())

    @property
    def last_revision(self) -> int:
        return max(revision_of(_opening(version)) for version in [self.raw, *self.copies])

    @property
    def was_amended(self) -> bool:
        return self.as_imported is not self.as_it_stands

    @property
    def has_rival_copies(self) -> bool:
        """The first release wrote a corrected game beside its earlier self."""
        return any(copy.lines != self.raw.lines[: len(copy.lines)] for copy in self.copies)


def earlier_imports(games_folder: Path, database: Path, notify: Callable[[str], None]) -> list[Earlier]:
    copies: dict[str, list[RawGame]] = defaultdict(list)
    for game, raw in _imported_in(games_folder):
        copies[game.id].append(raw)
    stored, is_set_aside = _stored(database, notify)
    earlier = []
    for game_id in dict.fromkeys([*copies, *stored]):
        kept = [copy for copy in copies[game_id] if not is_set_aside(copy)]
        versions = [*([stored[game_id]] if game_id in stored else []), *kept]
        best = (versions or copies[game_id])[0]
        for other in versions[1:]:
            has_grown = other.lines[: len(best.lines)] == best.lines
            if has_grown or revision_of(_opening(other)) > revision_of(_opening(best)):
                best = other
        earlier.append(Earlier(_opening(best), best, copies[game_id], removed=not versions))
    return earlier


def _opening(raw: RawGame) -> Game:
    game = parse_line(raw.lines[0])
    if not isinstance(game, Game):
        raise SpadesError("This is no game's first line.")
    return game


def _imported_in(folder: Path) -> Iterator[tuple[Game, RawGame]]:
    for file in logs_in(str(folder)):
        for raw in raw_games_in(file):
            if isinstance(raw, RawGame) and raw.lines and ID_START.encode() in raw.lines[0]:
                with suppress(SpadesError):
                    if was_imported(game := _opening(raw)):
                        yield game, raw


def _stored(database: Path, notify: Callable[[str], None]) -> tuple[dict[str, RawGame], Callable[[RawGame], bool]]:
    """The imported games in the database, and a test for those that were removed from it or replaced."""
    if not database.exists():
        return {}, lambda _: False
    from spades_log.store.connection import NoDatabase
    from spades_log.store.lines import digest, set_aside_digests, stored_games_starting
    from spades_log.store.versions import reading

    try:
        with reading(database, notify) as connection:
            stored, set_aside = stored_games_starting(connection, ID_START), set_aside_digests(connection)
    except NoDatabase:
        return {}, lambda _: False
    return stored, lambda raw: digest(raw) in set_aside
