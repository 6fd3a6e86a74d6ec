"""Taking a tap: each is for one game and one hand, is taken once, and is refused if its screen no longer holds."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from spades_log.collection.games import NoSuchGame
from spades_log.errors import SpadesError
from spades_log.recorder import commands
from spades_log.recorder.new_game import rematch_of
from spades_log.recorder.replies import Reply
from spades_log.recorder.visibility import SCRIPT, is_private
from spades_log.referee.results import JudgedGame
from spades_log.web.requests import BadRequest, Start, Tap, request_of
from spades_log.web.room import Room
from spades_log.web.summaries import Summaries
from spades_log.web.table import VERSIONS_AN_EPOCH, MovedOn, Table, hand_on_screen


class Taken(NamedTuple):
    game_id: str
    version: int
    reply: Reply = Reply()

    @classmethod
    def of(cls, table: Table) -> "Taken":
        return cls(table.id, table.version)


class Moves:
    def __init__(self, room: Room, summaries: Summaries) -> None:
        self._room, self._summaries = room, summaries
        self._one_start = threading.Lock()

    def start(self, start: Start) -> Taken:
        with self._one_start:
            return Taken.of(self._started_by(start.digest) or self._room.start(start.new_game(), start.digest))

    def take(self, tap: Tap, device: str | None) -> Taken:
        """Once this returns, the tap is on disk, and it is there once."""
        if tap.do in ("new", "resume"):
            return self._change_default(tap)
        if tap.do in ("delete", "bring-back"):
            return self._delete(tap)
        table = self._room.default_table() if tap.game is None else self._room.table(tap.game)
        if table is None:
            raise SpadesError("No game has been started yet.")
        if tap.do == "record-by":
            changes = {"way": tap.way, "by_team": tap.by_team}
            self._room.change_state(table.id, **{name: value for name, value in changes.items() if value is not None})
            # It is no move, so it brings its sender no newer version.
            return Taken(table.id, table.version if tap.version is None else tap.version)
        if repeat := self._taken_before(tap, table):
            return repeat
        if isinstance(self._checked_request(tap, table, device), commands.Rematch):
            return self._rematch(tap, table)

        def entry_for(now: Table) -> commands.Entry | None:
            request = None if now.version_made_by(tap.digest) else self._checked_request(tap, now, device)
            return replace(request, tap=tap.digest) if isinstance(request, commands.Entry) else None

        table, reply = self._room.submit(table.id, device or SCRIPT, entry_for)
        return Taken(table.id, table.version_made_by(tap.digest) or table.version, reply)

    def rematch_after(self, table: Table) -> Table | None:
        if table.state.rematch_id:
            with suppress(SpadesError):
                return self._room.table(table.state.rematch_id)
        return None

    def _taken_before(self, tap: Tap, table: Table) -> Taken | None:
        """A tap that names no game may have been taken by the game that was the default then."""
        tables = [table]
        if tap.game is None and tap.version is not None and tap.version // VERSIONS_AN_EPOCH != table.state.epoch:
            for game_id, state in self._room.saved.state.games.items():
                if state.epoch == tap.version // VERSIONS_AN_EPOCH:
                    with suppress(SpadesError):
                        tables.append(self._room.table(game_id))
        for each in tables:
            if version := each.version_made_by(tap.digest):
                return Taken(each.id, version)
        return None

    def _checked_request(self, tap: Tap, table: Table, device: str | None) -> commands.Entry | commands.Rematch:
        game = table.recorded.view(device).game
        if tap.game is None and tap.version is not None:
            table.check_is_default_since(tap.version)
        try:
            request = request_of(tap, game)
        except SpadesError as error:
            if tap.version is not None and not isinstance(error, BadRequest):
                table.check_version(tap.version)
            raise
        is_at_own_pace = isinstance(request, commands.Entry) and is_private(request, game)
        if tap.version is None and not is_at_own_pace:
            raise _needs_a_version()
        # A finished hand's cards take a while to tick, and nothing that the table does meanwhile bears on them.
        if tap.version is not None and not is_at_own_pace and not (tap.do == "fix-holds" and tap.hand):
            table.check_version(tap.version)
        if isinstance(request, commands.Entry) and tap.hand is not None:
            _check_hand(request.commands, tap.hand, game, is_at_own_pace)
        if tap.version is not None and is_at_own_pace:
            table.check_is_this_deal(tap.version, names_its_hand=tap.hand is not None)
        return request

    def _started_by(self, tap: str) -> Table | None:
        """A kill may have come before the room noted the game down, so it is looked for among the logs."""
        for game in self._summaries.recent():
            if game.tap == tap and (game.is_tonights or not game.finished):
                table = self._room.table(game.id)
                return table if game.id in self._room.saved.state.games else self._room.make_default(table)
        return None

    def _rematch(self, tap: Tap, table: Table) -> Taken:
        """Everyone at a table who asks for one gets the same."""
        new_game = rematch_of(table.recorded.judged)
        with self._one_start:
            table = self._room.table(table.id)
            rematch = self._started_by(tap.digest) or self.rematch_after(table)
            if rematch is None or (tap.game is None and rematch.recorded.judged.finished):
                rematch = self._room.start(new_game, tap.digest, way=table.state.way, by_team=table.state.by_team)
            elif tap.game is None:
                rematch = self._room.make_default(rematch)
            self._room.change_state(table.id, rematch_id=rematch.id)
        return Taken.of(rematch)

    def _change_default(self, tap: Tap) -> Taken:
        default = self._room.default_table()
        with self._one_start:
            if tap.do == "new" and (started := self._started_by(tap.digest)):
                return Taken.of(started)
            if tap.do == "resume" and default and default.id == tap.text:
                return Taken.of(default)
            if tap.version is None:
                raise _needs_a_version()
            if default and tap.game is None:
                default.check_is_default_since(tap.version)
                default.check_version(tap.version)
            if tap.do == "new":
                return Taken.of(self._room.start(tap.new_game(), tap.digest))
            try:
                return Taken.of(self._room.make_default(self._room.table(tap.needs("text"))))
            except NoSuchGame as error:
                # Only an unknown `game` is not found. This is a move that is refused.
                raise SpadesError(error.problem) from None

    def _delete(self, tap: Tap) -> Taken:
        """Either may be sent twice."""
        collection, game_id = self._room.collection, tap.needs("game")
        is_removed = game_id in collection.contents().removed
        if tap.do == "delete" and not is_removed:
            table = self._room.table(game_id)
            if tap.version is None:
                raise _needs_a_version()
            table.check_version(tap.version)
            collection.remove([game_id])
        elif tap.do == "bring-back" and is_removed:
            collection.bring_back([game_id])
        elif tap.do == "bring-back":
            self._room.table(game_id)
        self._room.on_change(game_id)
        return Taken(game_id, tap.version or 0)


def _check_hand(entry: Sequence[commands.Command], hand: int, game: JudgedGame, is_at_own_pace: bool) -> None:
    if all(isinstance(command, commands.ForAnyHand) for command in entry):
        return
    if hand in (hand_on_screen(game), game.next_hand_number):
        return
    if is_at_own_pace and hand > game.next_hand_number:
        then = f"Enter it when hand {hand} comes. A whole hand that you ticked stays on this phone, unseen."
        raise MovedOn(f"Hand {game.next_hand_number} has been opened again", then)
    raise MovedOn(f"That was for hand {hand}, and the table is at hand {hand_on_screen(game)}")


def _needs_a_version() -> BadRequest:
    return BadRequest('Give the "version" that GET /api/game last gave.')
