"""The game that the phones share: its version, and taking each tap once. Only the server's one thread calls it."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.log.events import Event
from spades_log.log.journal import LogChanged, NotSaved
from spades_log.log.marks import TAP, device_of
from spades_log.log.split import MAX_EVENTS
from spades_log.recorder import commands
from spades_log.recorder.replies import Reply
from spades_log.recorder.session import ANY_GAME, GameFilter, Session
from spades_log.recorder.visibility import SCRIPT, View, is_private
from spades_log.referee.results import JudgedGame
from spades_log.web.requests import BadRequest, NewGame, Resume, Tap, request_of
from spades_log.web.saved_state import ServerState

_TAPS_REMEMBERED = 50


class MovedOn(SpadesError):
    """The tap was made on a screen that no longer holds."""


class Taken(NamedTuple):
    version: int
    reply: Reply


class Table:
    def __init__(
        self, session: Session, saved: ServerState, save: Callable[[], None], file_to_resume: Callable[[str], Path]
    ) -> None:
        """`save` writes `saved` down."""
        self._session = session
        self._saved, self._save, self._file_to_resume = saved, save, file_to_resume
        self._taps: dict[str, None] = {}
        # The last version at which something changed that everyone can see.
        self._last_public = 0
        # What had to be done to the file, which the person at the computer should know.
        self.notices: list[str] = []
        # The unfinished game that this one took the place of.
        self.interrupted: JudgedGame | None = None
        self.on_change: Callable[[], None] = lambda: None

    def open(self, wanted: GameFilter, new_game: NewGame | None) -> None:
        """Go on with the named file, or with the game that was at the table; or else begin the one that is wanted."""
        session, saved = self._session, self._saved
        # In the form that earlier releases saved, so that an upgrade is a restart too.
        asked_for = f"Wanted(names={wanted.names!r}, options={wanted.options!r})"
        if saved.game_id and saved.started_for == asked_for:
            # This is a restart, and since the start the phones may have changed the players or the rules.
            wanted = ANY_GAME
        saved.started_for = asked_for
        if session.can_resume:
            self._change_game(lambda: session.resume(wanted))
        elif not session.file and saved.file and (last_file := Path(saved.file)).is_file():
            saved.file = None
            with suppress(SpadesError):
                self._change_game(lambda: session.resume(wanted, last_file))
        if new_game and (session.recorded is None or (session.game.finished and not session.file)):
            self._start(new_game, None)

    @property
    def file(self) -> Path | None:
        """The one that every game goes into, if one was named."""
        return self._session.file

    @property
    def version(self) -> int:
        recorded = self._session.recorded
        return self._saved.base_version + (len(recorded.logged.events) if recorded else 0)

    def view(self, device: str | None) -> View | None:
        recorded = self._session.recorded
        return recorded.view(device) if recorded else None

    def take(self, tap: Tap, device: str | None) -> Taken:
        """Once this returns, the tap is on disk, and it is there once."""
        digest = hashlib.sha256(tap.id.encode("utf-8", "replace")).hexdigest()[:16]
        if digest in self._taps or digest in self._saved.earlier_taps:
            return Taken(self.version, Reply())
        view = self.view(device)
        try:
            request = request_of(tap, view.game if view else None)
        except SpadesError as error:
            if tap.version is not None and not isinstance(error, BadRequest):
                self._check_version(tap, private=False)
            raise
        private = isinstance(request, commands.Entry) and is_private(request, self._session.game)
        self._check_version(tap, private)
        reply = Reply()
        match request:
            case commands.Entry():
                reply = self._submit(replace(request, tap=digest), device or SCRIPT, private)
            case commands.Rematch():
                self._change_game(lambda: self._session.rematch(digest))
            case NewGame():
                self._start(request, digest)
            case Resume(game_id) if view is None or view.game.id != game_id:
                self._change_game(lambda: self._session.resume(file=self._file_to_resume(game_id)))
        self._taps[digest] = None
        return Taken(self.version, reply)

    def _check_version(self, tap: Tap, private: bool) -> None:
        """Nobody waits for another's hidden cards, and hidden cards need only be for the hand in play."""
        if tap.version is None and not private:
            raise BadRequest('Give the "version" that GET /api/game last gave.')
        oldest = self._saved.base_version + _events_before_deal(self._session.game) if private else self._last_public
        if tap.version is not None and (tap.version < oldest or (tap.version > self.version and not private)):
            raise MovedOn("Someone else got there first, so that was not recorded. Check that it is still needed.")

    def _submit(self, entry: commands.Entry, device: str, private: bool) -> Reply:
        try:
            reply = self._session.submit(entry, device)
        except LogChanged as error:
            self.notices.append(str(error))
            # Its events may now have other numbers, so it counts as another game.
            self._saved.game_id, self._saved.base_version = None, self.version
            self._change_game(self._session.reload)
            raise MovedOn("The log was changed on the computer, so that was not recorded. Check the score.") from None
        except NotSaved as error:
            self.notices.append(str(error))
            raise NotSaved("The computer could not save that. Its screen says why.") from None
        self.notices += reply.notices
        if not private:
            self._last_public = self.version
        self.on_change()
        return reply

    def _start(self, game: NewGame, tap: str | None) -> None:
        before = self._session.game if self._session.recorded else None
        self._change_game(lambda: self._session.start(game.setup, game.dealer, tap))
        if before and before.hands and not before.finished and not self.file:
            self.interrupted = before

    def _change_game(self, change: Callable[[], Reply]) -> None:
        session, saved, version_before = self._session, self._saved, self.version
        if saved.game_id and session.recorded is None:
            # No version is used twice, even where it is not known how far the last game got.
            version_before += MAX_EVENTS
        self.notices += change().notices
        assert session.recorded is not None
        events = session.recorded.logged.events
        if saved.game_id != session.game.id:
            saved.base_version = version_before
            saved.earlier_taps = list(self._taps)[-_TAPS_REMEMBERED:]
        saved.file, saved.game_id = str(session.path.absolute()), session.game.id
        self.interrupted = None
        self._taps = {str(event.meta[TAP]): None for event in events if event.meta and TAP in event.meta}
        # A phone that was cut off may not have seen the hidden entries that came last, and need not.
        self._last_public = self.version - _hidden_at_the_end(events)
        self.on_change()
        self._save()


def _events_before_deal(game: JudgedGame) -> int:
    """How long the log was once the last hand was over or thrown in. Cards entered before that were for that hand."""
    hand, numbers = game.open_hand, game.timeline.slots
    if hand and hand.span.start > hand.first_index:
        return numbers[hand.span.start]
    ends = [each.moves.count_index for each in game.hands[-2:] if each.moves.count_index is not None]
    return numbers[ends[-1]] if ends else 1


def _hidden_at_the_end(events: Sequence[Event]) -> int:
    return sum(1 for _ in takewhile(device_of, reversed(events[1:])))
