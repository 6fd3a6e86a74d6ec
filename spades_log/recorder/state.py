"""A game as it has been recorded so far, and the draft of its next entry."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from spades_log.errors import SpadesError
from spades_log.log.events import NEWER_FORMAT, Amend, Event, GameEvent, NewHand, format_needed
from spades_log.log.marks import ENTRY, E, with_mark
from spades_log.log.reader import LoggedGame, check_reads_back
from spades_log.log.split import MAX_EVENTS
from spades_log.recorder.visibility import SCRIPT, View, holders_of_secrets, view_of
from spades_log.referee.judge import judge, judge_further
from spades_log.referee.results import JudgedGame, JudgedMoves


class RecordedGame:
    """A log, and what the referee makes of it. It never changes."""

    def __init__(self, logged: LoggedGame, judged: JudgedGame | None = None) -> None:
        self.logged = logged
        self.judged = judged or judge(logged.timeline())
        self._views: dict[str | None, View] = {}

    def view(self, device: str | None) -> View:
        """The game as this device may know it, or with none, as everyone may."""
        holder = device if device != SCRIPT and device in holders_of_secrets(self.judged) else None
        if holder not in self._views:
            self._views[holder] = view_of(self.logged, self.judged, holder)
        return self._views[holder]


class Draft:
    """An entry's events as they are built up.

    `logged` and `game` are as they would be with `events` written. A draft that is dropped leaves no trace.

    The referee hears each event at once, so that it knows whose turn is next.
    """

    def __init__(self, logged: LoggedGame, game: JudgedGame, now: datetime) -> None:
        self.logged = logged
        self.game = game
        self.events: list[Event] = []
        self._now, self._entry = now, len(logged.events) + 1

    def add(self, event: GameEvent) -> None:
        self._raise_format([event])
        stamped = self._append(event)
        timeline = self.game.timeline.with_event(stamped, len(self.logged.events), self.logged.lines[-1])
        self.game = judge_further(self.game, timeline)

    def amend(self, amendments: Sequence[Amend]) -> None:
        self._raise_format(amendments)
        for amend in amendments:
            self._append(amend)
        self.game = judge(self.logged.timeline())

    def extend(self, events: Sequence[Event]) -> None:
        """Take events that need no word from the referee between them."""
        for event in events:
            self._append(event)
        timeline, has_amendments = self.logged.timeline(), any(isinstance(event, Amend) for event in events)
        self.game = judge(timeline) if has_amendments else judge_further(self.game, timeline)

    def mark(self, place: int, mark: str) -> None:
        """Put a mark on one of `events`. It must be one that is nothing to the referee."""
        self.events[place] = replace(self.events[place], meta=with_mark(self.events[place].meta, mark))

    def begin_hand_if_needed(self) -> JudgedMoves:
        """Give the hand that the next move belongs to. A `hand` event is written with its hand's first move."""
        if self.game.open_hand is None:
            self.add(NewHand())
        self.redeal_if_thrown_in()
        return self.game.hands[-1].moves

    def redeal_if_thrown_in(self) -> None:
        if self.game.open_hand and self.game.open_hand.moves.is_thrown_in:
            self.add(NewHand(redeal=True))

    def _raise_format(self, coming: Sequence[Event]) -> None:
        """Raise the log's format number, if the coming events need that.

        It goes first, so that an older release says that it is too old, and not that the log is wrong.
        """
        game, needed = self.game.timeline.game, max(map(format_needed, coming), default=1)
        # Recorders have always written format 2's events under either number.
        if needed > max(game.format, 2):
            self._append(Amend(1, (replace(game, format=needed),), NEWER_FORMAT))
            self.game = judge(self.logged.timeline())

    def _append(self, event: E) -> E:
        stamped: E = replace(event, at=self._now, meta={**(event.meta or {}), ENTRY: self._entry})
        check_reads_back(stamped)
        if len(self.logged.events) >= MAX_EVENTS:
            raise SpadesError(f"A game may have {MAX_EVENTS:,} events at most. Start a new one.")
        self.events.append(stamped)
        self.logged = self.logged.with_event(stamped)
        return stamped
