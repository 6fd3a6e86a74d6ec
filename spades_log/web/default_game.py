"""The adapter for requests that name no game: the one that was last started or resumed, and what a restart resumes."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from spades_log.collection.index import GameCopy
from spades_log.errors import SpadesError
from spades_log.recorder.new_game import NewGame
from spades_log.recorder.session import ANY_GAME, GameFilter
from spades_log.web.room import Room
from spades_log.web.shared_game import SharedGame
from spades_log.web.version import Version


class DefaultGame:
    def __init__(self, room: Room) -> None:
        self._room, self._state = room, room.saved.state

    def begin(self, wanted: GameFilter = ANY_GAME, new_game: NewGame | None = None) -> None:
        """Go on with the room's file, or with the last run's game; or else start the one that is wanted."""
        room, state, last_id = self._room, self._state, self._state.game_id
        # Before a restart, the phones may have changed the players or the rules.
        is_a_restart = last_id is not None and state.started_for == describe_wanted(wanted)
        checked, resumed = ANY_GAME if is_a_restart else wanted, None
        state.started_for, state.game_id = describe_wanted(wanted), None
        if room.file:
            log = room.log_at(room.file)
            if (session := log.hold()).can_resume:
                copies = self._copies_in(room.file)
                if copies and copies[-1].uncounted:
                    room.keep_written(log, session.resume())
                    resumed = self._last_that_counts(copies, checked)
                else:
                    resumed = room.keep_written(log, session.resume(checked))
            if is_a_restart and last_id and resumed and resumed.id in state.games:
                with suppress(SpadesError):
                    resumed = room.game_in(room.file, last_id)
        elif last_id and state.file and last_id not in room.collection.contents().removed:
            with suppress(SpadesError):
                last = room.game_in(Path(state.file), last_id)
                checked.check(last.recorded.judged)
                if not last.recorded.judged.finished:
                    room.log_at(last.file).hold()
                resumed = last
        if new_game and (resumed is None or (resumed.recorded.judged.finished and not room.file)):
            self.set(room.start(new_game, None))
        elif resumed and resumed.id != last_id:
            self.set(resumed)
        else:
            state.game_id = resumed.id if resumed else None
            room.saved.save()

    def _copies_in(self, file: Path) -> Sequence[GameCopy]:
        logs = self._room.collection.contents().logs
        return next((log.copies for name, log in logs.items() if Path(name).resolve() == file.resolve()), ())

    def _last_that_counts(self, copies: Sequence[GameCopy], wanted: GameFilter) -> SharedGame | None:
        last = next((copy for copy in reversed(copies) if copy.uncounted is None), None)
        if last is None:
            return None
        shared = self._room.game_in(Path(last.file), last.game_id, last)
        wanted.check(shared.recorded.judged)
        return shared

    def get(self) -> SharedGame | None:
        return self._room.game_if_any(self._state.game_id)

    def set(self, shared: SharedGame, **state: object) -> SharedGame:
        """Make a game the default. Its new epoch refuses the moves that were meant for the last one.

        One that does not count is never the default.
        """
        if not shared.recorded.judged.timeline.counts:
            return shared
        self._state.game_id, self._state.file = shared.id, str(shared.file.absolute())
        self._room.change_state(shared.id, epoch=self._room.saved.new_epoch(), **state)
        return shared._replace(state=self._room.saved.of_game(shared.id))

    def before(self, seen: Version) -> list[SharedGame]:
        """List the other games that may have been the default at that version."""
        of_epoch = [game_id for game_id, state in self._state.games.items() if state.epoch == seen.epoch]
        games = [self._room.game_if_any(game_id) for game_id in of_epoch if game_id != self._state.game_id]
        return [shared for shared in games if shared]

    @property
    def version_without_one(self) -> Version:
        return Version(self._state.next_epoch, 0)


def describe_wanted(wanted: GameFilter) -> str:
    """Give the text that earlier releases saved for these players and rules, so that an upgrade is a restart too."""
    return f"Wanted(names={wanted.names!r}, options={wanted.options!r})"
