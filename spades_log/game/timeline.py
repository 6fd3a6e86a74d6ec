"""A game's events once its corrections are applied, and where each stands in the log."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from spades_log.game.events import Game, GameEvent


class Origin(NamedTuple):
    """Where a game was read from. In a score sheet, what the code calls a line is a row."""

    file: str = ""
    is_sheet: bool = False
    # A sheet may write each side's score in a row of its own: that row, by hand and side.
    score_rows: Mapping[tuple[int, int], int] | None = None
    # It is being shown to players who never see the file, so its lines go unnamed.
    is_unseen: bool = False

    @property
    def unit(self) -> str:
        return "row" if self.is_sheet else "line"


class Timeline(NamedTuple):
    """Parallel sequences. The rest of the code names an event by its index here, which it calls `at`."""

    game: Game
    events: tuple[GameEvent, ...]
    # A replacement has the number and line of its `amend`, and the slot of the event that it replaces.
    numbers: Sequence[int]
    lines: Sequence[int]
    slots: Sequence[int]
    game_line: int = 1
    origin: Origin = Origin()

    @classmethod
    def of(cls, game: Game, events: Sequence[GameEvent] = ()) -> "Timeline":
        """A game with no corrections, that stands alone in its file."""
        numbers = range(2, len(events) + 2)
        return cls(game, tuple(events), numbers, numbers, numbers)

    def with_event(self, event: GameEvent, number: int, line: int) -> "Timeline":
        return self._replace(
            events=(*self.events, event),
            numbers=(*self.numbers, number),
            lines=(*self.lines, line),
            slots=(*self.slots, number),
        )

    def up_to(self, end: int) -> "Timeline":
        return self._replace(
            events=self.events[:end], numbers=self.numbers[:end], lines=self.lines[:end], slots=self.slots[:end]
        )
