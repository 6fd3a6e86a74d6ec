"""A game's lines to its events."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.game.errors import SpadesError
from spades_log.game.events import Event
from spades_log.game.timeline import Origin, Timeline
from spades_log.log.amendments import corrected
from spades_log.log.parse import parse_line
from spades_log.log.split import RawGame


class LoggedGame(NamedTuple):
    """A game's events as written, corrections and all, and the line of each."""

    origin: Origin
    events: Sequence[Event]
    lines: Sequence[int]

    @property
    def file(self) -> str:
        return self.origin.file

    def timeline(self) -> Timeline:
        return corrected(self.events, self.lines, self.origin)

    def with_event(self, event: Event) -> "LoggedGame":
        return LoggedGame(self.origin, (*self.events, event), (*self.lines, self.lines[-1] + 1))


def read_game(raw: RawGame) -> LoggedGame:
    if raw.problem:
        raise raw.problem
    events: list[Event] = []
    try:
        for line in raw.lines:
            events.append(parse_line(line))
    except SpadesError as error:
        raise error.at(raw.file, raw.line_numbers[len(events)]) from None
    return LoggedGame(Origin(raw.file), events, raw.line_numbers)
