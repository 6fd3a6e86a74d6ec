"""An entry's events before they are written. The referee hears each at once, so it knows whose turn is next."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import TypeVar

from spades_log.errors import SpadesError
from spades_log.log.events import Amend, Event, GameEvent, NewHand
from spades_log.log.reader import LoggedGame, check_reads_back
from spades_log.log.split import MAX_EVENTS
from spades_log.referee.judge import judge, judge_further
from spades_log.referee.results import JudgedGame, JudgedMoves

E = TypeVar("E", bound=Event)


class Draft:
    """`logged` and `game` are as they would be with `events` written. A draft that is dropped leaves no trace."""

    def __init__(self, logged: LoggedGame, game: JudgedGame, now: datetime) -> None:
        self.logged = logged
        self.game = game
        self.events: list[Event] = []
        self._now = now

    def add(self, event: GameEvent) -> None:
        stamped = self._append(event)
        timeline = self.game.timeline.with_event(stamped, len(self.logged.events), self.logged.lines[-1])
        self.game = judge_further(self.game, timeline)

    def amend(self, amendments: Sequence[Amend]) -> None:
        for amend in amendments:
            self._append(amend)
        self.game = judge(self.logged.timeline())

    def begin_hand_if_needed(self) -> JudgedMoves:
        """Give the hand that the next move belongs to. A `hand` event is written with its hand's first move."""
        if self.game.open_hand is None:
            self.add(NewHand())
        return self.game.hands[-1].moves

    def _append(self, event: E) -> E:
        stamped: E = replace(event, at=self._now)
        check_reads_back(stamped)
        if len(self.logged.events) >= MAX_EVENTS:
            raise SpadesError(f"A game may have {MAX_EVENTS:,} events at most. Start a new one.")
        self.events.append(stamped)
        self.logged = self.logged.with_event(stamped)
        return stamped
