"""Taking a tap: each is for one game and one hand, is taken once, and is refused if its screen no longer holds."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from spades_log.collection.contents import NoSuchGame
from spades_log.errors import SpadesError
from spades_log.log.dates import parse_typed_date
from spades_log.recorder import commands
from spades_log.recorder.new_game import rematch_of
from spades_log.recorder.replies import Reply
from spades_log.recorder.visibility import SCRIPT
from spades_log.referee.results import JudgedGame
from spades_log.web.default_game import DefaultGame
from spades_log.web.pad_twins import questions_before_keeping
from spades_log.web.practice_taps import take_practice_tap
from spades_log.web.questions import ask_first, questions_about_rules, settled_entry
from spades_log.web.requests import BadRequest, Start, Tap, freshness_of, request_of
from spades_log.web.room import Room
from spades_log.web.seasons import SEASON_TAPS, take_season_tap
from spades_log.web.shared_game import MovedOn, SharedGame, hand_on_screen
from spades_log.web.start_questions import questions_at_start
from spades_log.web.summaries import Summaries
from spades_log.web.version import Freshness, Version


class Taken(NamedTuple):
    game_id: str
    version: Version
    reply: Reply = Reply()
    # Its sender had missed nothing, so its next tap may name `version` without a look at the game.
    was_up_to_date: bool = False

    @classmethod
    def of(cls, shared: SharedGame) -> "Taken":
        return cls(shared.id, shared.version)


class Moves:
    def __init__(self, room: Room, default: DefaultGame, summaries: Summaries) -> None:
        self._room, self._default, self._summaries = room, default, summaries
        self._one_start = threading.Lock()

    def start(self, start: Start) -> Taken:
        with self._one_start:
            if started := self._started_by(start.digest):
                return Taken.of(started)
            ask_first(start, questions_at_start(start, self._summaries))
            return Taken.of(self._start(start))

    def take(self, tap: Tap, device: str | None) -> Taken:
        """Carry out a tap. Once this returns it is on disk, and it is there once."""
        if tap.do in ("new", "resume"):
            return self._change_default(tap)
        if tap.do in ("delete", "bring-back"):
            return self._delete_or_bring_back(tap)
        if tap.do in SEASON_TAPS:
            with self._room.translate_io_errors():
                said = take_season_tap(self._room.collection, tap)
            self._room.on_change("")
            return Taken("", Version(0, 0), Reply(said=(said,)))
        if tap.do == "keep":
            return self._keep(tap, device)
        return self._move(tap, device)

    def _keep(self, tap: Tap, device: str | None) -> Taken:
        """Make a pad count. A screen is first asked about any game that it may double."""
        collection, pad = self._room.collection, self._room.game(tap.needs("game")).recorded.view(None).game
        if not pad.timeline.counts:
            day = parse_typed_date(tap.needs("text"))
            ask_first(tap, questions_before_keeping(pad, collection.contents(), day))
        return self._move(tap, device)

    def _move(self, tap: Tap, device: str | None) -> Taken:
        shared = self._default.get() if tap.game is None else self._room.game(tap.game)
        if shared is None:
            raise SpadesError("No game has been started yet.")
        if shared.recorded.judged.timeline.is_practice:
            return _taken_by(shared, tap) or Taken.of(take_practice_tap(self._room, shared, tap))
        if tap.do == "record-by":
            changes = {"way": tap.way, "by_team": tap.by_team}
            self._room.change_state(shared.id, **{name: value for name, value in changes.items() if value is not None})
            # It is no move, so it brings its sender no newer version.
            return Taken(shared.id, tap.seen or shared.version)
        earlier_defaults = self._default.before(tap.seen) if tap.game is None and tap.seen else []
        for each in (shared, *earlier_defaults):
            if repeat := _taken_by(each, tap):
                return repeat
        if isinstance(_checked_request(tap, shared, device), commands.Rematch):
            return self._rematch(tap, shared)

        def entry_for(now: SharedGame) -> commands.Entry | None:
            request = None if now.version_made_by(tap.digest) else _checked_request(tap, now, device)
            if not isinstance(request, commands.Entry):
                return None
            return replace(settled_entry(tap, request, now.recorded, device or SCRIPT), tap=tap.digest)

        shared, reply = self._room.submit(shared, device or SCRIPT, entry_for)
        return (_taken_by(shared, tap) or Taken.of(shared))._replace(reply=reply)

    def _start(self, start: Start) -> SharedGame:
        ask_first(start, questions_about_rules(start))
        return self._default.set(self._room.start(start.new_game(), start.digest))

    def _started_by(self, tap: str) -> SharedGame | None:
        """Find the game that a tap began, among the logs: a kill may have come before the room noted it down."""
        for game in self._summaries.recent(with_uncounted=True):
            if game.tap == tap and (game.is_tonights or not game.finished):
                shared = self._room.game(game.id)
                return shared if game.id in self._room.saved.state.games else self._default.set(shared)
        return None

    def _rematch(self, tap: Tap, shared: SharedGame) -> Taken:
        """Start a rematch, or give the one that someone else at the table has started."""
        new_game = rematch_of(shared.recorded.judged)
        with self._one_start:
            state = self._room.saved.of_game(shared.id)
            rematch = self._started_by(tap.digest) or self._room.game_if_any(state.rematch_id)
            if rematch is None or (tap.game is None and rematch.recorded.judged.finished):
                rematch = self._default.set(
                    self._room.start(new_game, tap.digest), way=state.way, by_team=state.by_team
                )
            elif tap.game is None:
                rematch = self._default.set(rematch)
            self._room.change_state(shared.id, rematch_id=rematch.id)
        return Taken.of(rematch)

    def _change_default(self, tap: Tap) -> Taken:
        default = self._default.get()
        with self._one_start:
            if tap.do == "new" and (started := self._started_by(tap.digest)):
                return Taken.of(started)
            if tap.do == "resume" and default and default.id == tap.text:
                return Taken.of(default)
            seen = tap.needs_version()
            if default and tap.game is None:
                default.check_is_default_since(seen)
                default.check_is_latest(seen)
            if tap.do == "new":
                return Taken.of(self._start(tap))
            try:
                return Taken.of(self._default.set(self._room.game(tap.needs("text"))))
            except NoSuchGame as error:
                # Only an unknown `game` is not found. This is a move that is refused.
                raise SpadesError(error.problem) from None

    def _delete_or_bring_back(self, tap: Tap) -> Taken:
        """Take a game out of the collection, or put it back. Either may be sent twice."""
        collection, game_id = self._room.collection, tap.needs("game")
        # The table may play on while this waits for an import, so the version is checked after the wait.
        with self._room.translate_io_errors(), collection.writing() as contents:
            if game_id not in contents.removed:
                shared = self._room.game(game_id)
                if tap.do == "delete":
                    shared.check_is_latest(tap.needs_version())
                    collection.remove([game_id])
            elif tap.do == "bring-back":
                collection.bring_back([game_id])
        # The game before it offers it as a rematch.
        before = [other for other, state in self._room.saved.state.games.items() if state.rematch_id == game_id]
        for changed in (game_id, *before):
            self._room.on_change(changed)
        return Taken(game_id, tap.seen or Version(0, 0))


def _taken_by(shared: SharedGame, tap: Tap) -> Taken | None:
    """Give the answer to a tap that is in this game's log."""
    if (made := shared.version_made_by(tap.digest)) is None:
        return None
    return Taken(shared.id, made, was_up_to_date=tap.seen is not None and shared.follows_directly(tap.seen, made))


def _checked_request(tap: Tap, shared: SharedGame, device: str | None) -> commands.Entry | commands.Rematch:
    game, seen = shared.recorded.view(device).game, tap.seen
    if tap.game is None and seen:
        shared.check_is_default_since(seen)
    try:
        request = request_of(tap, game)
    except SpadesError as error:
        if seen and not isinstance(error, BadRequest):
            shared.check_is_latest(seen)
        raise
    freshness = freshness_of(tap, request, game)
    if freshness is not Freshness.THIS_DEAL:
        seen = tap.needs_version()
    if seen and freshness is Freshness.LATEST:
        shared.check_is_latest(seen)
    if isinstance(request, commands.Entry) and tap.hand is not None:
        _check_hand(request.commands, tap.hand, game, freshness)
    if seen and freshness is Freshness.THIS_DEAL:
        shared.check_is_this_deal(seen, names_its_hand=tap.hand is not None)
    return request


def _check_hand(entry: Sequence[commands.Command], hand: int, game: JudgedGame, freshness: Freshness) -> None:
    if all(isinstance(command, commands.ForAnyHand) for command in entry):
        return
    if hand in (hand_on_screen(game), game.next_hand_number):
        return
    if freshness is Freshness.THIS_DEAL and hand > game.next_hand_number:
        then = f"Enter it when hand {hand} comes. A whole hand that you ticked stays on this phone, unseen."
        raise MovedOn(f"Hand {game.next_hand_number} has been opened again", then)
    raise MovedOn(f"That was for hand {hand}, and the table is at hand {hand_on_screen(game)}")
