"""Every game that the phones have open, and the one way that they write to each. Any thread may use it.

Reading a game takes no lock that a write holds, and a write waits only for others to the same file.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakValueDictionary

from spades_log.collection.games import Collection, NoSuchGame
from spades_log.collection.index import Entry
from spades_log.errors import Notify, SpadesError
from spades_log.log.disk import Stamp, stamp_of
from spades_log.log.journal import LogChanged, NotSaved
from spades_log.log.paths import raw_games_in
from spades_log.log.reader import read_game
from spades_log.log.split import RawGame
from spades_log.log.versions import id_of, newest
from spades_log.recorder import commands
from spades_log.recorder.new_game import NewGame
from spades_log.recorder.replies import Reply
from spades_log.recorder.session import ANY_GAME, GameFilter, Session
from spades_log.recorder.state import RecordedGame
from spades_log.web.saved_state import StateFile
from spades_log.web.table import MovedOn, Table

# Past these, the game that has been left alone longest is let go, and is read again when someone asks for it.
MAX_OPEN_GAMES = 100
_MAX_IDLE_GAMES = 16


@dataclass
class _OpenGame:
    file: Path
    recorded: RecordedGame
    # The file's, when it was read. Only a file that the room does not hold can change unnoticed.
    stamp: Stamp


class Room:
    """Use it in a `with`. A game's log is held against other programs from its first tap until it is over."""

    def __init__(self, collection: Collection, saved: StateFile, notify: Notify, file: Path | None = None) -> None:
        """New games go one after another in `file`, or without one each in a file of its own."""
        self.collection, self.saved = collection, saved
        self._notify, self._file = notify, file
        # It is told the id of each game that changes.
        self.on_change: Callable[[str], None] = lambda _: None
        # The one that was asked for last comes last.
        self._games: dict[str, _OpenGame] = {}
        self._held: dict[Path, tuple[Session, ExitStack]] = {}
        self._lock = threading.RLock()
        self._file_locks = WeakValueDictionary[Path, threading.RLock]()
        self._catalog_stamp: Stamp = (0, 0)

    def __enter__(self) -> "Room":
        if self._file:
            self._hold(self._file)
        return self

    def __exit__(self, *_: object) -> None:
        for file in list(self._held):
            self._let_go(file)

    def begin(self, wanted: GameFilter, new_game: NewGame | None) -> None:
        """Go on with the named file, or with the default game; or else start the one that is wanted."""
        state = self.saved.state
        # Before a restart, the phones may have changed the players or the rules.
        is_a_restart = state.game_id is not None and state.started_for == describe_wanted(wanted)
        checked = ANY_GAME if is_a_restart else wanted
        last_id, last_file = state.game_id, state.file
        state.started_for, state.game_id = describe_wanted(wanted), None
        if self._file and (session := self._hold(self._file)).can_resume:
            self._tell(session.resume(checked))
            if is_a_restart and last_id and session.game.id in state.games:
                with suppress(SpadesError):
                    session.take_up(last_id)
            self._go_on_with(session, last_id)
        elif not self._file and last_id and last_file and last_id not in self.collection.contents().removed:
            with suppress(SpadesError):
                checked.check(_read(Path(last_file), last_id).recorded.judged)
                session = self._hold(Path(last_file))
                session.take_up(last_id)
                self._go_on_with(session, last_id)
        default = self.default_table()
        if new_game and (default is None or (default.recorded.judged.finished and not self._file)):
            self.start(new_game, None)
        self.saved.save()
        self._tidy()

    @property
    def held_files(self) -> set[Path]:
        return set(self._held)

    def open_tables(self) -> list[Table]:
        """Those that are known here without a look at the disk."""
        self._drop_removed()
        return [self._as_table(game) for game in list(self._games.values()) if game.file in self._held]

    def known_version(self, game_id: str) -> int | None:
        game = self._games.get(game_id)
        return self._as_table(game).version if game and game.file in self._held else None

    def default_table(self) -> Table | None:
        if game_id := self.saved.state.game_id:
            with suppress(SpadesError):
                return self.table(game_id)
        return None

    def table(self, game_id: str) -> Table:
        """It raises NoSuchGame for one that is unknown, or removed."""
        self._drop_removed()
        with self._lock:
            if game := self._games.pop(game_id, None):
                self._games[game_id] = game
        if game and (game.file in self._held or game.stamp == stamp_of(game.file)):
            return self._as_table(game)
        contents = self.collection.contents(ignoring=self.held_files)
        if game_id not in contents.copies:
            contents = self.collection.contents()
        if game and game_id not in contents.copies and game.file.is_file():
            # It was begun by `serve FILE`, and is not in the home.
            file, entry = game.file, None
        else:
            entry = contents.find(game_id)
            file = Path(entry.file)
        with self._file_lock(file):
            if file not in self._held or not (game := self._games.get(game_id)):
                game = self._keep(_read(file, game_id, entry))
        self._tidy()
        return self._as_table(game)

    def submit(
        self, game_id: str, device: str, entry_for: Callable[[Table], commands.Entry | None]
    ) -> tuple[Table, Reply]:
        """`entry_for` is asked once nobody else can write. When this returns, its entry is on disk."""
        table = self.table(game_id)
        try:
            with self._file_lock(table.file), self._telling_of_the_disk(table.file):
                session = self._hold(table.file)
                known = self._games.get(game_id)
                recorded = session.take_up(game_id, known.recorded if known else None)
                table, reply = self._as_table(self._keep(_OpenGame(table.file, recorded, (0, 0)))), Reply()
                if entry := entry_for(table):
                    reply = session.submit(entry, device)
                    table = self._keep_written(session)
        finally:
            self._tidy()
        self._tell(reply)
        self.on_change(game_id)
        return table, reply

    def start(self, new_game: NewGame, tap: str | None, **state: object) -> Table:
        """If this fails, nothing has changed."""
        setup, dealer, day = new_game
        if file := self._file:
            with self._file_lock(file), self._telling_of_the_disk(file):
                session = self._hold(file)
                self._tell(session.start(setup, dealer, tap, day))
                table = self._keep_written(session)
        else:
            with ExitStack() as stack, self._telling_of_the_disk(None):
                session = stack.enter_context(Session(self.collection.home.games))
                self._tell(session.start(setup, dealer, tap, day))
                with self._file_lock(session.path):
                    self._held[session.path] = session, stack.pop_all()
                    table = self._keep_written(session)
        return self.make_default(table, **state)

    def make_default(self, table: Table, **state: object) -> Table:
        self.saved.make_default(table.id, table.file, **state)
        self._tidy()
        self.on_change(table.id)
        return table._replace(state=self.saved.of_game(table.id))

    def change_state(self, game_id: str, **changes: object) -> None:
        self.saved.change_game(game_id, **changes)
        self.on_change(game_id)

    @contextmanager
    def holding_nothing(self) -> Iterator[None]:
        """For an import, which may bring any game up to date. Each log is held again from its next tap."""
        held = list(self._held)
        for file in held:
            self._let_go(file)
        try:
            yield
        finally:
            for file in held:
                with self._file_lock(file), suppress(SpadesError):
                    for game in self._games_in(file):
                        self._keep(_read(file, game.recorded.judged.id))
                    self._hold(file)
            for game_id in list(self._games):
                self.on_change(game_id)

    def _games_in(self, file: Path) -> list[_OpenGame]:
        with self._lock:
            return [game for game in self._games.values() if game.file == file]

    def _go_on_with(self, session: Session, last_id: str | None) -> None:
        table = self._keep_written(session)
        if table.id == last_id:
            self.saved.state.game_id = last_id
        else:
            self.make_default(table)

    def _as_table(self, game: _OpenGame) -> Table:
        return Table(game.file, game.recorded, self.saved.of_game(game.recorded.judged.id))

    def _keep_written(self, session: Session) -> Table:
        assert session.recorded is not None
        return self._as_table(self._keep(_OpenGame(self._held_as(session), session.recorded, (0, 0))))

    def _held_as(self, session: Session) -> Path:
        return next(file for file, (held, _) in list(self._held.items()) if held is session)

    def _keep(self, game: _OpenGame) -> _OpenGame:
        game_id = game.recorded.judged.id
        with self._lock:
            before, self._games[game_id] = self._games.get(game_id), game
        earlier = before.recorded.logged.events if before else ()
        if list(game.recorded.logged.events[: len(earlier)]) != list(earlier):
            # Its events have other numbers now, so no version that was given for it holds.
            epoch = self.saved.new_epoch(above=self.saved.of_game(game_id).epoch)
            self.saved.change_game(game_id, epoch=epoch, first_epoch=epoch)
        return game

    def _file_lock(self, file: Path) -> threading.RLock:
        with self._lock:
            return self._file_locks.setdefault(file, threading.RLock())

    def _hold(self, file: Path) -> Session:
        if file not in self._held:
            with ExitStack() as stack:
                session = stack.enter_context(Session(self.collection.home.games, file))
                self._held[file] = session, stack.pop_all()
        return self._held[file][0]

    def _let_go(self, file: Path, is_whole: bool = True) -> None:
        with self._file_lock(file):
            if file not in self._held:
                return
            session, stack = self._held[file]
            with stack:
                if is_whole:
                    with suppress(SpadesError):
                        self._tell(session.finish())
                for game in self._games_in(file):
                    game.stamp = stamp_of(file) if is_whole and session.saved_in == file else (-1, -1)
                del self._held[file]

    @contextmanager
    def _telling_of_the_disk(self, file: Path | None) -> Iterator[None]:
        """What is wrong with a file is for the person at the computer. The phone is told only that."""
        try:
            yield
        except LogChanged as error:
            self._notify(error)
            if file:
                self._take_up_again(file)
            raise MovedOn("The game was changed on the computer", "Check the score.") from None
        except SpadesError as error:
            if not error.file:
                raise
            self._notify(error)
            if isinstance(error, NotSaved) or file is None:
                raise NotSaved("That could not be saved. The computer's screen says why.") from None
            raise SpadesError(f"That was not recorded. On the computer: {error.problem}") from None

    def _take_up_again(self, file: Path) -> None:
        """After another program has changed a log: from the file that has all of it."""
        whole = self._held[file][0].saved_in
        self._let_go(file, is_whole=False)
        if self._file == file:
            self._file = self.collection.also = whole
        try:
            for game in self._games_in(file):
                game_id = self._keep(_read(whole, game.recorded.judged.id)).recorded.judged.id
                if game_id == self.saved.state.game_id:
                    self.saved.state.file = str(whole.absolute())
                self.on_change(game_id)
            self._hold(whole)
        except SpadesError as error:
            self._notify(error)
            if self._file == whole:
                self._file = None
            raise SpadesError("This game's file was spoilt on the computer. Its screen says how.") from None

    def _drop_removed(self) -> None:
        stamp = stamp_of(self.collection.home.catalog)
        if stamp != self._catalog_stamp:
            removed = self.collection.contents().removed
            with self._lock:
                self._games = {game_id: game for game_id, game in self._games.items() if game_id not in removed}
            self._catalog_stamp = stamp

    def _tidy(self) -> None:
        """Let go of the logs whose games are over, and forget the games that have been left longest."""
        with self._lock:
            games = list(self._games.items())
            in_play = [each for each, game in games if game.file in self._held and not game.recorded.judged.finished]
            idle = [each for each, _ in games if each not in in_play]
            for game_id in in_play[:-MAX_OPEN_GAMES] + idle[:-_MAX_IDLE_GAMES]:
                if game_id != self.saved.state.game_id:
                    del self._games[game_id]
        for file in self.held_files - {self._file}:
            lock = self._file_lock(file)
            # Whoever is writing to it tidies up afterwards.
            if lock.acquire(blocking=False):
                try:
                    of_file = [game.recorded.judged for game in self._games_in(file)]
                    if all(game.finished for game in of_file):
                        self._let_go(file)
                finally:
                    lock.release()

    def _tell(self, reply: Reply) -> None:
        for notice in reply.notices:
            self._notify(notice)


def describe_wanted(wanted: GameFilter) -> str:
    """In the form that earlier releases saved, so that an upgrade is a restart too."""
    return f"Wanted(names={wanted.names!r}, options={wanted.options!r})"


def _read(file: Path, game_id: str, entry: Entry | None = None) -> _OpenGame:
    """The collection's `entry` spares a search through a file of many games."""
    stamp = stamp_of(file)
    if entry:
        return _OpenGame(file, RecordedGame(read_game(entry.read())), stamp)
    copies = [raw for raw in raw_games_in(str(file)) if isinstance(raw, RawGame) and id_of(raw) == game_id]
    if not copies:
        raise NoSuchGame(f"Game {game_id} is no longer in its file.")
    return _OpenGame(file, RecordedGame(read_game(newest(copies))), stamp)
