"""One log that the room has opened: the games that it has read from it, and its hold against other programs."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from spades_log.collection.contents import NoSuchGame
from spades_log.collection.index import GameCopy
from spades_log.errors import Notify, SpadesError
from spades_log.log.disk import Stamp, stamp_of
from spades_log.log.paths import raw_games_in
from spades_log.log.reader import read_game
from spades_log.log.split import RawGame
from spades_log.log.versions import id_of, newest
from spades_log.recorder.session import Session
from spades_log.recorder.state import RecordedGame

# Past this, the game that was read first is forgotten, and is read again when someone asks for it.
_MAX_GAMES = 100


class OpenLog:
    """Any thread may look at `games`. To write to the log, or to `keep` a game, it takes `lock`."""

    def __init__(self, path: Path, games_folder: Path, on_rewritten: Callable[[str], None]) -> None:
        """`on_rewritten` is told the id of a game whose earlier events are no longer as they were read."""
        self.path, self._games_folder, self._on_rewritten = path, games_folder, on_rewritten
        self.lock = threading.RLock()
        self.games: dict[str, RecordedGame] = {}
        self.session: Session | None = None
        self.used_at = 0.0
        self._held = ExitStack()
        self._stamp: Stamp | None = None

    def refresh(self) -> None:
        """Read the games again if the file has changed, and forget any that it no longer has whole.

        A change to a held file is found out at its next write, so a reader never waits for a writer.
        """
        if self.session or (stamp := stamp_of(self.path)) == self._stamp:
            return
        with self.lock:
            if self.session:
                return
            in_file = self._games_in_file() if self.games else []
            for game_id in list(self.games):
                try:
                    self.keep(RecordedGame(read_game(_find(game_id, in_file))))
                except SpadesError:
                    self.games.pop(game_id, None)
                    self._on_rewritten(game_id)
            self._stamp = stamp

    def read(self, game_id: str, copy: GameCopy | None = None) -> RecordedGame:
        """Give one game as it is now. The collection's `copy` spares a search through a file of many."""
        with self.lock:
            self.refresh()
            if known := self.games.get(game_id):
                return known
            return self.keep(RecordedGame(read_game(copy.read() if copy else _find(game_id, self._games_in_file()))))

    def keep(self, recorded: RecordedGame) -> RecordedGame:
        game_id, known = recorded.judged.id, self.games.get(recorded.judged.id)
        if known and list(recorded.logged.events[: len(known.logged.events)]) != list(known.logged.events):
            self._on_rewritten(game_id)
        self.games[game_id] = recorded
        for oldest in list(self.games)[:-_MAX_GAMES]:
            self.games.pop(oldest, None)
        return recorded

    def hold(self, started: Session | None = None) -> Session:
        """Keep other programs out. A session that has just `started` this log has done so already."""
        with self.lock, ExitStack() as held:
            if self.session is None:
                session = held.enter_context(started or Session(self._games_folder, self.path))
                self.refresh()
                self.session, self._held = session, held.pop_all()
            return self.session

    def release(self, notify: Notify, was_changed: bool) -> Path:
        """Let other programs in, and give the file that has every line: another, if one of them spoilt this."""
        session = self.session
        if session is None:
            return self.path
        with self._held:
            if not was_changed:
                with suppress(SpadesError):
                    for notice in session.finish().notices:
                        notify(notice)
            self._stamp = None if was_changed else stamp_of(self.path)
            self.session = None
        return session.saved_in

    def _games_in_file(self) -> list[tuple[str | None, RawGame]]:
        return [(id_of(raw), raw) for raw in raw_games_in(str(self.path)) if isinstance(raw, RawGame)]


def _find(game_id: str, in_file: list[tuple[str | None, RawGame]]) -> RawGame:
    copies = [raw for its_id, raw in in_file if its_id == game_id]
    if not copies:
        raise NoSuchGame(f"Game {game_id} is no longer in its file.")
    return newest(copies)
