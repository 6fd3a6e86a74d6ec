"""The games that are on this computer: listing them, and finding one to show or to resume."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from spades_log.collection import home
from spades_log.errors import SpadesError
from spades_log.log.paths import raw_games_in
from spades_log.log.reader import read_game
from spades_log.log.split import RawGame
from spades_log.log.versions import id_of, longest_copy
from spades_log.recorder.session import GameFilter
from spades_log.recorder.state import RecordedGame
from spades_log.recorder.visibility import View
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame

_RECENT_LOGS = 10


class PastGame(NamedTuple):
    game: JudgedGame
    # Only the last game of a log can be added to.
    can_resume: bool


class Collection:
    """The home folder's logs, and the one that the server was given. A game is only ever asked for by its id."""

    def __init__(self, file: Path | None) -> None:
        self._file = file

    def latest(self, skip: int, most: int) -> list[PastGame]:
        games = []
        for raw, is_last in islice(self._each_once(), skip, skip + most):
            with suppress(SpadesError):
                game = _public(raw).game
                is_recorded = game.timeline.game.at is not None
                games.append(PastGame(game, is_last and is_recorded and not game.finished and self._file is None))
        return games

    def view_of(self, game_id: str) -> View:
        return _public(self._find(game_id))

    def file_to_resume(self, game_id: str) -> Path:
        raw = self._find(game_id)
        *_, last = _games_in(raw.file)
        if self._file or id_of(last) != game_id:
            raise SpadesError("That game cannot be resumed from here.")
        return Path(raw.file)

    def _files(self) -> Sequence[str]:
        return [*([str(self._file)] if self._file else []), *sorted(home.logs_latest_first(), key=_day, reverse=True)]

    def _each_once(self) -> Iterator[tuple[RawGame, bool]]:
        seen = set()
        for file in self._files():
            for place, raw in enumerate(reversed(_games_in(file))):
                if (game_id := id_of(raw)) not in seen:
                    seen.add(game_id)
                    yield raw, place == 0

    def _find(self, game_id: str) -> RawGame:
        for raw, _ in self._each_once():
            if id_of(raw) == game_id:
                return longest_copy(raw, self._files())
        raise SpadesError("There is no such game on this computer.")


def _day(file: str) -> str:
    """By its name, so that an import of old games does not bury tonight's."""
    day = re.search(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", Path(file).name)
    return day[0] if day else ""


def _games_in(file: str) -> list[RawGame]:
    return [raw for raw in raw_games_in(file) if isinstance(raw, RawGame)]


def _public(raw: RawGame) -> View:
    return RecordedGame(read_game(raw)).view(None)


def unfinished_game(
    logs: Sequence[str], wanted: GameFilter, report: Callable[[SpadesError], None]
) -> tuple[Path, JudgedGame] | None:
    """The first of these logs whose last game is not over, and is as wanted. A stale copy is never offered."""
    for raw, game in _recorded_games(logs):
        if game.finished or not _is_as_wanted(game, wanted):
            continue
        try:
            best = longest_copy(raw, logs)
        except SpadesError as error:
            report(error)
            return None
        if best is raw:
            return Path(raw.file), game
    return None


def last_recorded_game(logs: Sequence[str]) -> JudgedGame | None:
    return next((game for _, game in _recorded_games(logs)), None)


def _recorded_games(logs: Sequence[str]) -> Iterator[tuple[RawGame, JudgedGame]]:
    """The last game of each of the first few logs, where a recorder began it. An imported game has no time."""
    for log in logs[:_RECENT_LOGS]:
        last = next(reversed(_games_in(log)), None)
        game = _judged(last) if last else None
        if last and game and game.timeline.game.at:
            yield last, game


def _judged(raw: RawGame) -> JudgedGame | None:
    try:
        return judge(read_game(raw).timeline())
    except SpadesError:
        return None


def _is_as_wanted(game: JudgedGame, wanted: GameFilter) -> bool:
    try:
        wanted.check(game)
    except SpadesError:
        return False
    return True
