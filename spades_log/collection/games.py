"""The games that are on this computer, as everyone may see them."""

import re
from collections.abc import Iterator, Sequence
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
from spades_log.recorder.visibility import View, view_of
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame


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
    logged = read_game(raw)
    return view_of(logged, judge(logged.timeline()), None)
