"""The game at the table, shared by every phone. Only the server's one thread calls it, so taps come one at a time."""

import hashlib
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.log.events import Event, NewHand
from spades_log.log.journal import LogChanged
from spades_log.log.marks import DEVICE, TAP
from spades_log.log.reader import LoggedGame
from spades_log.log.split import MAX_EVENTS
from spades_log.recorder import commands
from spades_log.recorder.plan import OpenGame
from spades_log.recorder.replies import Reply
from spades_log.recorder.session import GameFilter, Recorder
from spades_log.recorder.visibility import View, holders_of_secrets, view_of
from spades_log.referee.results import JudgedGame
from spades_log.web.hidden import (
    check_against_secrets,
    events_before_deal,
    from_device,
    hidden_at_the_end,
    is_hidden_entry,
    is_private_command,
)
from spades_log.web.requests import BadRequest, NewGame, Resume, Tap, request_of
from spades_log.web.server.state import ServerState
from spades_log.web.state import SCRIPT

ANY_GAME = GameFilter(None, {})
_TAPS_REMEMBERED = 50


class MovedOn(SpadesError):
    """The tap was made on a screen that no longer holds."""


class NotSaved(SpadesError):
    """The disk would not take it."""


class Taken(NamedTuple):
    version: int
    reply: Reply


class Table:
    def __init__(
        self,
        games_folder: Path,
        file: Path | None,
        saved: ServerState,
        remember: Callable[[], None],
        file_to_resume: Callable[[str], Path],
    ) -> None:
        """With a `file`, every game goes into it. `remember` writes the memory down."""
        self._games_folder, self.file = games_folder, file
        self._saved, self._remember, self._file_to_resume = saved, remember, file_to_resume
        self._held = ExitStack()
        self._recorder: Recorder | None = None
        self._has_a_game = False
        self._taps: dict[str, None] = {}
        self._views: dict[str | None, View] = {}
        # The last version at which something changed that everyone can see.
        self._last_public = 0
        # What the recorder had to do to the file, which the person at the computer should know.
        self.notices: list[str] = []
        # The unfinished game that this one took the place of.
        self.interrupted: JudgedGame | None = None
        self.on_change: Callable[[], None] = lambda: None

    def open(self, wanted: GameFilter, new_game: NewGame | None) -> None:
        """Go on with the named file, or with the game that was at the table; or else begin the one that is wanted."""
        if self._saved.game_id and self._saved.started_for == repr(wanted):
            # This is a restart, and since the start the phones may have changed the players or the rules.
            wanted = ANY_GAME
        else:
            self._saved.started_for = repr(wanted)
        if self.file:
            recorder = self._recorder = self._held.enter_context(Recorder(self._games_folder, self.file))
            if recorder.can_resume:
                self._began(recorder.resume(wanted), self._version_to_follow())
        elif self._saved.file and Path(self._saved.file).is_file():
            try:
                self._resume(Path(self._saved.file), wanted, unless_finished=new_game is not None)
            except SpadesError:
                self._saved.file = None
        if new_game and not self._has_a_game:
            self._start(new_game, None)

    def close(self) -> list[str]:
        """What to say on leaving."""
        with self._held:
            return self._recorder.finish() if self._recorder and self._has_a_game else []

    @property
    def version(self) -> int:
        return self._saved.base_version + (len(self._open.logged.events) if self._has_a_game else 0)

    def view(self, device: str | None) -> View | None:
        if not self._has_a_game:
            return None
        logged, game = self._open.logged, self._open.game
        viewer = device if device in holders_of_secrets(game) else None
        if viewer not in self._views:
            self._views[viewer] = view_of(logged, game, viewer)
        return self._views[viewer]

    def take(self, tap: Tap, device: str | None) -> Taken:
        """Once this returns, the tap is on disk, and it is there once."""
        tap_mark = hashlib.sha256(tap.id.encode("utf-8", "replace")).hexdigest()[:16]
        if tap_mark in self._taps or tap_mark in self._saved.earlier_taps:
            return Taken(self.version, Reply())
        view = self.view(device)
        try:
            request = request_of(tap, view.game if view else None)
        except SpadesError as error:
            if tap.version is not None and not isinstance(error, BadRequest):
                self._check_version(tap, is_private=False)
            raise
        if isinstance(request, commands.Entry):
            assert view is not None
            return self._enter(request, tap, tap_mark, view, device or SCRIPT)
        self._check_version(tap, is_private=False)
        if isinstance(request, Resume):
            if view is None or view.game.id != request.game_id:
                self._resume(self._file_to_resume(request.game_id), ANY_GAME)
        elif isinstance(request, NewGame):
            self._start(request, {TAP: tap_mark})
        else:
            self._start(NewGame(*self._open.rematch()), {TAP: tap_mark})
        self._taps[tap_mark] = None
        return Taken(self.version, Reply())

    @property
    def _open(self) -> Recorder:
        assert self._recorder is not None
        return self._recorder

    def _check_version(self, tap: Tap, is_private: bool) -> None:
        """Nobody waits for another's hidden cards, and hidden cards need only be for the hand in play."""
        if tap.version is None and not is_private:
            raise BadRequest('Give the "version" that GET /api/game last gave.')
        oldest = self._saved.base_version + events_before_deal(self._open.game) if is_private else self._last_public
        if tap.version is not None and (tap.version < oldest or (tap.version > self.version and not is_private)):
            raise MovedOn("Someone else got there first, so that was not recorded. Check that it is still needed.")

    def _enter(self, entry: commands.Entry, tap: Tap, tap_mark: str, view: View, device: str) -> Taken:
        entry = replace(entry, commands=[from_device(command, device) for command in entry.commands])
        is_private = all(is_private_command(command, view.game) for command in entry.commands)
        self._check_version(tap, is_private)
        for command in entry.commands:
            check_against_secrets(command, view, device)
        drafted: list[Event] = []
        reply = OpenGame(view.logged, drafted.extend, view.game).take(entry)
        events = view.restored(drafted)
        is_hidden = all(is_hidden_entry(command, events, view) for command in entry.commands)
        if is_hidden:
            events = [event if isinstance(event, NewHand) else _marked(event, DEVICE, device) for event in events]
        events[-1] = _marked(events[-1], TAP, tap_mark)
        try:
            self.notices += self._open.write(events)
        except LogChanged as error:
            self.notices.append(str(error))
            self._reopen()
            raise MovedOn("The log was changed on the computer, so that was not recorded. Check the score.") from None
        except SpadesError as error:
            self.notices.append(str(error))
            raise NotSaved("The computer could not save that. Its screen says why.") from None
        self._taps[tap_mark] = None
        self._changed(is_public=not (is_hidden and is_private))
        return Taken(self.version, reply)

    def _reopen(self) -> None:
        """Take the game up again from the file that has all of it."""
        whole, self._saved.game_id = self._open.saved_in, None
        self._saved.base_version = self.version
        self._held.close()
        self._recorder, self._has_a_game = None, False
        self.file = whole if self.file else None
        self._resume(whole, ANY_GAME)

    def _resume(self, file: Path, wanted: GameFilter, unless_finished: bool = False) -> None:
        with ExitStack() as held:
            recorder = held.enter_context(Recorder(self._games_folder, self.file))
            reply = recorder.resume(wanted, None if self.file else file)
            if unless_finished and recorder.game.finished:
                self._taps = _taps_in(recorder.logged)
                return
            version = self._version_to_follow()
            self.notices += self.close()[:-1]
            self._held, self._recorder = held.pop_all(), recorder
        self._began(reply, version)

    def _start(self, game: NewGame, meta: dict[str, str] | None) -> None:
        version, before = self._version_to_follow(), self._open.game if self._has_a_game else None
        if self._recorder is None:
            self._recorder = self._held.enter_context(Recorder(self._games_folder))
        self._began(self._recorder.start(game.setup, game.dealer, meta), version)
        if before and before.hands and not before.finished and not self.file:
            self.interrupted = before

    def _version_to_follow(self) -> int:
        """No version is used twice, even where it is not known how far the last game got."""
        return self.version + (MAX_EVENTS if self._saved.game_id and not self._has_a_game else 0)

    def _began(self, reply: Reply, version_before: int) -> None:
        saved, logged = self._saved, self._open.logged
        self.notices += reply.said[:-1]
        if saved.game_id != self._open.game.id:
            saved.base_version = max(version_before, saved.base_version)
            saved.earlier_taps = list(self._taps)[-_TAPS_REMEMBERED:]
        saved.file, saved.game_id = str(self._open.path.absolute()), self._open.game.id
        self._has_a_game, self.interrupted = True, None
        self._taps = _taps_in(logged)
        self._changed(is_public=True)
        # A phone that was cut off may not have seen the hidden entries that came last, and need not.
        self._last_public -= hidden_at_the_end(logged.events)
        self._remember()

    def _changed(self, is_public: bool) -> None:
        self._views = {}
        if is_public:
            self._last_public = self.version
        self.on_change()


def _taps_in(logged: LoggedGame) -> dict[str, None]:
    return {str(event.meta[TAP]): None for event in logged.events if event.meta and TAP in event.meta}


def _marked(event: Event, mark: str, value: str) -> Event:
    return replace(event, meta={**(event.meta or {}), mark: value})
