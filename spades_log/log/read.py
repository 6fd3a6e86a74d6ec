"""A game's lines to its events."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spades_log.game.errors import SpadesError
from spades_log.game.events import Event
from spades_log.game.timeline import Origin, Timeline
from spades_log.log.amendments import corrected
from spades_log.log.parse import parse_line, parse_lines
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
    events = parse_lines(raw.lines) or list(_line_by_line(raw))
    return LoggedGame(Origin(raw.file), events, raw.line_numbers)


def _line_by_line(raw: RawGame) -> Iterator[Event]:
    for line, number in zip(raw.lines, raw.line_numbers, strict=True):
        try:
            yield parse_line(line)
        except SpadesError as error:
            raise error.at(raw.file, number) from None
