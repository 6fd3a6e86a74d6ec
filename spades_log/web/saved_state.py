"""What a room keeps between runs, beside its logs, so that the phones carry on after a restart."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from spades_log.errors import Notify, SpadesError
from spades_log.log.disk import write_whole

# How much of the play is recorded.
Way = Literal["count", "tricks", "cards"]
_GAMES_REMEMBERED = 1000


class GameState(BaseModel):
    # Its versions begin with this. Each game that becomes the default gets a new one.
    epoch: int = 0
    # Versions of an earlier epoch were given before another program changed its log.
    first_epoch: int = 0
    # The hands that began up to this event have had everyone's cards on a page.
    shown_up_to: int = 0
    way: Way | None = None
    by_team: bool | None = None
    rematch_id: str | None = None


class RoomState(BaseModel):
    port: int | None = Field(default=None, ge=1, le=65535)
    # The default game: the one that was last started or resumed.
    file: str | None = None
    game_id: str | None = None
    # The players and rules that the command asked for.
    started_for: str = ""
    next_epoch: int = 0
    games: dict[str, GameState] = {}

    @classmethod
    def read(cls, path: Path) -> "RoomState":
        """Read the file, or begin afresh if it is missing or damaged, which costs no game."""
        with suppress(OSError, ValidationError):
            return cls.model_validate_json(path.read_bytes())
        return cls()


class StateFile:
    """A `RoomState` and the file that keeps it. Any thread may use it."""

    def __init__(self, path: Path, notify: Notify) -> None:
        self.state = RoomState.read(path)
        self._path, self._notify, self._lock = path, notify, threading.RLock()

    def of_game(self, game_id: str) -> GameState:
        return self.state.games.get(game_id) or GameState()

    def change_game(self, game_id: str, **changes: object) -> None:
        with self._lock:
            games = {other: state for other, state in self.state.games.items() if other != game_id}
            games[game_id] = self.of_game(game_id).model_copy(update=changes)
            self.state.games = dict(list(games.items())[-_GAMES_REMEMBERED:])
            self.save()

    def new_epoch(self, above: int = -1) -> int:
        with self._lock:
            epoch = max(self.state.next_epoch, above + 1)
            self.state.next_epoch = epoch + 1
            return epoch

    def expire_versions(self, game_id: str) -> None:
        """Refuse every version that was given for a game, whose events have other numbers now."""
        epoch = self.new_epoch(above=self.of_game(game_id).epoch)
        self.change_game(game_id, epoch=epoch, first_epoch=epoch)

    def note_move(self, old: Path, new: Path) -> None:
        if self.state.file == str(old.absolute()):
            self.state.file = str(new.absolute())
            self.save()

    def save(self) -> None:
        """Write the file. A failure is only told, since the table can play on without it."""
        with self._lock:
            try:
                write_whole(self._path, self.state.model_dump_json(exclude_defaults=True).encode())
            except SpadesError as error:
                self._notify(error)
