"""A game's lines to its events, and on to the referee."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress, count
from operator import not_
from typing import Any, cast

from spades_log.game.errors import SpadesError
from spades_log.game.events import Amend, Event
from spades_log.game.record import GameRecord
from spades_log.game.referee import judge
from spades_log.game.timeline import Timeline
from spades_log.log.amendments import corrected
from spades_log.log.parse import parse_line, remembered_event
from spades_log.log.split import RawGame


@dataclass(slots=True)
class LoggedGame:
    """A game's events as written, corrections and all. From a score sheet, the lines are its rows."""

    file: str
    events: list[Event]
    lines: list[int]
    unit: str = "line"
    # A sheet may write each side's score in a row of its own: that row, by hand and side.
    score_rows: Mapping[tuple[int, int], int] | None = None

    def timeline(self) -> Timeline:
        timeline = corrected(self.events, self.lines)
        timeline.unit = self.unit
        return timeline

    def judged(self, what_if: Mapping[str, Any] | None = None) -> GameRecord:
        try:
            record = judge(self.timeline(), what_if)
        except SpadesError as error:
            raise error.at(self.file, self.lines[0], self.unit) from None
        for finding in record.findings:
            if self.score_rows and finding.mismatch:
                finding.line = self.score_rows[finding.hand, finding.mismatch.side]
        return record

    def amendments(self) -> list[tuple[int, Amend]]:
        """Each correction, with its own event number."""
        return [(number, event) for number, event in enumerate(self.events, 1) if type(event) is Amend]


def read_game(raw: RawGame) -> LoggedGame:
    if raw.problem:
        raise raw.problem
    events = list(map(remembered_event, raw.lines))
    for place in compress(count(), map(not_, events)):
        try:
            events[place] = parse_line(raw.lines[place])
        except SpadesError as error:
            raise error.at(raw.file, raw.line_numbers[place]) from None
    return LoggedGame(raw.file, cast(list[Event], events), raw.line_numbers)
