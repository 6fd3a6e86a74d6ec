"""Every game that the phones have open, and the one way that they write to each. Any thread may use it."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from spades_log.collection.games import Collection
from spades_log.collection.index import GameCopy
from spades_log.errors import Notify, SpadesError
from spades_log.log.disk import NotSaved, Stamp, stamp_of
from spades_log.log.journal import LogChanged
from spades_log.practice.game import Think, think_here
from spades_log.recorder import commands
from spades_log.recorder.new_game import NewGame
from spades_log.recorder.replies import Reply
from spades_log.recorder.session import Session
from spades_log.recorder.state import RecordedGame
from spades_log.web.open_log import OpenLog
from spades_log.web.saved_state import StateFile
from spades_log.web.shared_game import MovedOn, SharedGame

# Past these, the log that has been left alone longest is forgotten, and is read again when someone asks for it.
MAX_HELD_LOGS = 100
_MAX_IDLE_LOGS = 16


class Room:
    """Use it in a `with`. A game's log is held against other programs from its first tap until it is over.

    A write waits only for others to the same log, and nobody asks the collection for anything with a log's lock.
    """

    def __init__(self, collection: Collection, saved: StateFile, notify: Notify, file: Path | None = None) -> None:
        """New games go one after another in `file`, which stays held, or without one each in a file of its own."""
        self.collection, self.saved, self.file, self._notify = collection, saved, file, notify
        # It is told the id of each game that changes.
        self.on_change: Callable[[str], None] = lambda _: None
        # It runs the coach's moves and hints in a game against the bots.
        self.think: Think = think_here
        # By resolved path. None is ever taken out, so one file never has two locks.
        self._logs: dict[Path, OpenLog] = {}
        self._catalog_stamp: Stamp = (0, 0)

    def __enter__(self) -> "Room":
        if self.file:
            self.log_at(self.file).hold()
        return self

    def __exit__(self, *_: object) -> None:
        for log in self._held_logs():
            self._release(log)

    @property
    def held_files(self) -> set[Path]:
        return {log.path for log in self._held_logs()}

    def held_games(self) -> list[RecordedGame]:
        self._forget_removed()
        return [recorded for log in self._held_logs() for recorded in list(log.games.values())]

    def game(self, game_id: str) -> SharedGame:
        """Give a game as it is now, or raise NoSuchGame if it is unknown or removed."""
        self._forget_removed()
        for log in list(self._logs.values()):
            if game_id in log.games:
                log.refresh()
            if recorded := log.games.get(game_id):
                return self._shared(log, recorded)
        contents = self.collection.contents(ignoring=self.held_files)
        if game_id not in contents.copies:
            contents = self.collection.contents()
        copy = contents.find(game_id)
        return self.game_in(Path(copy.file), game_id, copy)

    def game_if_any(self, game_id: str | None) -> SharedGame | None:
        with suppress(SpadesError):
            return self.game(game_id) if game_id else None
        return None

    def game_in(self, file: Path, game_id: str, copy: GameCopy | None = None) -> SharedGame:
        log = self.log_at(file)
        shared = self._shared(log, log.read(game_id, copy))
        self._tidy()
        return shared

    def log_at(self, file: Path) -> OpenLog:
        unread = OpenLog(file, self.collection.home.games, self.saved.expire_versions)
        return self._logs.setdefault(file.resolve(), unread)

    def start(self, new_game: NewGame, tap: str | None) -> SharedGame:
        """Write a new game's first line. If this fails, nothing has changed."""
        # That file is the evening's record, and no place for practice.
        if self.file and new_game.uncounted != "practice":
            log = self.log_at(self.file)
            with self._writing(log) as session:
                return self.keep_written(log, session.start(new_game, tap))
        session = Session(self.collection.home.games)
        with self.translate_io_errors():
            reply = session.start(new_game, tap)
        log = self.log_at(session.path)
        with self._writing(log, session):
            return self.keep_written(log, reply)

    def submit(
        self, shared: SharedGame, device: str | None, entry_for: Callable[[SharedGame], commands.Entry | None]
    ) -> tuple[SharedGame, Reply]:
        """Write the entry that `entry_for` gives, if any. It is asked once nobody else can write to that log."""
        log = self.log_at(shared.file)
        with self._writing(log) as session:
            recorded = log.keep(session.take_up(shared.id, log.games.get(shared.id)))
            entry = entry_for(self._shared(log, recorded))
            reply = session.submit(entry, device) if entry else Reply()
            shared = self.keep_written(log, reply)
        self.on_change(shared.id)
        return shared, reply

    def keep_written(self, log: OpenLog, reply: Reply) -> SharedGame:
        """Take the game that a held log's session is at, and tell the computer what was done to the file."""
        assert log.session and log.session.recorded
        for notice in reply.notices:
            self._notify(notice)
        return self._shared(log, log.keep(log.session.recorded))

    def change_state(self, game_id: str, **changes: object) -> None:
        self.saved.change_game(game_id, **changes)
        self.on_change(game_id)

    @contextmanager
    def release_locks(self, files: Iterable[Path]) -> Iterator[None]:
        """Let an import write to these logs. Afterwards their games are read again, and their phones are told.

        Nobody waits for it. A tap meanwhile holds its log again, and the import then finds that one locked.
        """
        logs = [self.log_at(file) for file in files]
        held = [self._release(log) for log in logs if log.session]
        try:
            yield
        finally:
            game_ids = [game_id for log in logs for game_id in list(log.games)]
            for log in held:
                with suppress(SpadesError):
                    log.hold()
            for game_id in game_ids:
                self.on_change(game_id)

    @contextmanager
    def translate_io_errors(self) -> Iterator[None]:
        """Tell the person at the computer what is wrong with a file, and raise what a phone needs to hear of it."""
        try:
            yield
        except SpadesError as error:
            if not error.file:
                raise
            self._notify(error)
            if isinstance(error, NotSaved):
                raise NotSaved("That could not be saved. The computer's screen says why.") from None
            raise SpadesError(f"That was not recorded. On the computer: {error.problem}") from None

    @contextmanager
    def _writing(self, log: OpenLog, started: Session | None = None) -> Iterator[Session]:
        try:
            with log.lock, self.translate_io_errors():
                try:
                    yield log.hold(started)
                except LogChanged as error:
                    self._notify(error)
                    self._take_up_again(log)
                    raise MovedOn("The game was changed on the computer", "Check the score.") from None
        finally:
            self._tidy()

    def _take_up_again(self, log: OpenLog) -> None:
        """Read a log's games after another program has changed it, from the file that has all of them."""
        game_ids = list(log.games)
        whole = self._release(log, was_changed=True)
        try:
            for game_id in game_ids:
                whole.read(game_id)
                self.on_change(game_id)
            whole.hold()
        except SpadesError as error:
            self._notify(error)
            if self._is_for_new_games(whole):
                self.file = None
            raise SpadesError("This game's file was spoilt on the computer. Its screen says how.") from None

    def _release(self, log: OpenLog, was_changed: bool = False) -> OpenLog:
        """Let go of a log, and give the one that its games go on in."""
        with log.lock:
            whole = self.log_at(log.release(self._notify, was_changed))
            if whole is not log:
                whole.games.update(log.games)
                log.games.clear()
                self.saved.note_move(log.path, whole.path)
                if self._is_for_new_games(log):
                    self.file = self.collection.extra_log = whole.path
        return whole

    def _tidy(self) -> None:
        """Let go of the logs whose games are over, and forget those that have been left longest."""
        logs = [log for log in list(self._logs.values()) if log.session or log.games]
        logs.sort(key=lambda log: log.used_at, reverse=True)
        in_play = [log for log in logs if _is_in_play(log)]
        idle = [log for log in logs if log not in in_play]
        surplus = in_play[MAX_HELD_LOGS:] + idle[_MAX_IDLE_LOGS:]
        for log in surplus + [log for log in idle if log.session]:
            # Whoever is writing to it tidies up afterwards.
            if self._is_for_new_games(log) or not log.lock.acquire(blocking=False):
                continue
            try:
                if log in surplus or not _is_in_play(log):
                    self._release(log)
                # The collection could not find a game again that is outside the home.
                if log in surplus and log.path.is_relative_to(self.collection.home.games):
                    log.games.clear()
            finally:
                log.lock.release()

    def _forget_removed(self) -> None:
        stamp = stamp_of(self.collection.home.catalog)
        if stamp != self._catalog_stamp:
            logs = list(self._logs.values())
            removed = self.collection.removed_among({game_id for log in logs for game_id in list(log.games)})
            for log in logs:
                for game_id in removed:
                    log.games.pop(game_id, None)
            self._catalog_stamp = stamp

    def _shared(self, log: OpenLog, recorded: RecordedGame) -> SharedGame:
        log.used_at = time.monotonic()
        return SharedGame(log.path, recorded, self.saved.of_game(recorded.judged.id))

    def _held_logs(self) -> list[OpenLog]:
        return [log for log in list(self._logs.values()) if log.session]

    def _is_for_new_games(self, log: OpenLog) -> bool:
        return self.file is not None and self.log_at(self.file) is log


def _is_in_play(log: OpenLog) -> bool:
    return log.session is not None and not all(recorded.judged.finished for recorded in list(log.games.values()))
