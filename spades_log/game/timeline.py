"""A game's events once its corrections are applied, and where each stands in the log."""

from dataclasses import dataclass, field

from spades_log.game.events import Game, GameEvent


@dataclass(slots=True)
class Timeline:
    """Parallel lists. The referee names an event by its index here."""

    game: Game
    events: list[GameEvent] = field(default_factory=list)
    # A replacement has the number and line of its `amend`, and the slot of the event that it replaces.
    numbers: list[int] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    slots: list[int] = field(default_factory=list)
    unit: str = "line"

    def add(self, event: GameEvent, number: int = 0, line: int = 0, slot: int = 0) -> None:
        self.events.append(event)
        self.numbers.append(number)
        self.lines.append(line)
        self.slots.append(slot or number)

    def up_to(self, end: int) -> "Timeline":
        return Timeline(self.game, self.events[:end], self.numbers[:end], self.lines[:end], self.slots[:end], self.unit)
