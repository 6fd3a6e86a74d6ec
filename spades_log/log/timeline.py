"""A game's events once its corrections are applied, and where each stands in the log."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple, cast

from spades_log.errors import SpadesError
from spades_log.log.dates import evening_begun, evening_of
from spades_log.log.events import Amend, End, Event, Game, GameEvent, Move, NewHand, Substitute, TimeCalled
from spades_log.log.marks import entry_of
from spades_log.log.rename import renamed, renames


class Origin(NamedTuple):
    """Where a game was read from. In a score sheet, what the code calls a line is a row."""

    file: str = ""
    is_sheet: bool = False
    # A sheet may write each side's score in a row of its own: that row, by hand and side.
    score_rows: Mapping[tuple[int, int], int] | None = None

    @property
    def unit(self) -> str:
        return "row" if self.is_sheet else "line"


class Timeline(NamedTuple):
    """A game's events with its corrections applied, in parallel sequences. Other code names an event by its index."""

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

    @property
    def is_empty(self) -> bool:
        """Whether nothing stands recorded but who sits and deals, or that the table stopped."""
        return all(
            isinstance(event, NewHand | Substitute | TimeCalled) or _is_a_bare_stop(event) for event in self.events
        )

    @property
    def counts(self) -> bool:
        """Whether it belongs in reports, leagues and lists of games."""
        return self.game.uncounted is None

    @property
    def is_practice(self) -> bool:
        return self.game.uncounted == "practice"

    @property
    def first_evening(self) -> date | None:
        return evening_begun(self.game.date, self.game.at)

    @property
    def last_evening(self) -> date | None:
        """When it was last played. A game with a date of its own was copied in, and a correction is no play."""
        at, first = self.game.at, self.first_evening
        if at is None or first is None or self.game.date not in (None, at.date()):
            return first
        played = (event.at for event in reversed(self.events) if isinstance(event, Move | End) and event.at)
        return max(first, evening_of(next(played, at)))

    def up_to(self, end: int) -> "Timeline":
        return self._replace(
            events=self.events[:end], numbers=self.numbers[:end], lines=self.lines[:end], slots=self.slots[:end]
        )


UNDO = "undo"


class SlotChange(NamedTuple):
    """Event `number` filled or changed a slot, which held `before` until then."""

    number: int
    slot: int
    before: tuple[GameEvent, ...]


def corrected(events: Sequence[Event], lines: Sequence[int], origin: Origin) -> Timeline:
    """The game as amended. The last `amend` of a number wins."""
    game = events[0]
    if not isinstance(game, Game):
        message = f'A log must start with a "game" event, and this is a "{game.type}".'
        raise SpadesError(message, origin.file, lines[0])
    latest: dict[int, tuple[int, Amend]] = {}
    for number, amend in amendments_in(events):
        if problem := _objection(amend, number, game, events):
            raise SpadesError(problem, origin.file, lines[number - 1])
        latest[amend.replaces] = number, amend
    if not latest:
        in_order = range(2, len(events) + 1)
        uncorrected = cast(tuple[GameEvent, ...], tuple(events[1:]))
        return Timeline(game, uncorrected, in_order, lines[1:], in_order, lines[0], origin)

    versions = game_versions(events)
    game = versions[-1]
    try:
        current_names = renames(versions)
    except SpadesError as error:
        number, _ = latest.get(1, (1, None))
        raise error.at(origin.file, lines[number - 1]) from None
    standing: list[GameEvent] = []
    numbers, slots = [], []
    for slot, event in enumerate(events[1:], 2):
        if isinstance(event, Amend):
            continue
        number, amend_of_slot = latest.get(slot, (slot, None))
        for in_its_place in amend_of_slot.events if amend_of_slot else [event]:
            standing.append(renamed(in_its_place, current_names) if current_names else in_its_place)
            numbers.append(number)
            slots.append(slot)
    return Timeline(game, tuple(standing), numbers, [lines[number - 1] for number in numbers], slots, lines[0], origin)


def amendments_in(events: Sequence[Event]) -> list[tuple[int, Amend]]:
    """Each correction, with its own event number."""
    return [(number, event) for number, event in enumerate(events, 1) if type(event) is Amend]


def game_versions(events: Sequence[Event]) -> list[Game]:
    """The `game` event, and then each that replaced it and was not taken back. The last is in force."""
    versions = [cast(Game, events[0])]
    for _, amend in amendments_in(events):
        if amend.replaces == 1:
            version = cast(Game, amend.events[0])
            if amend.reason == UNDO and versions[-2:-1] == [version]:
                versions.pop()
            else:
                versions.append(version)
    return versions


def changes_not_undone(events: Sequence[Event]) -> list[SlotChange]:
    contents: dict[int, tuple[GameEvent, ...]] = {}
    by_slot: dict[int, list[SlotChange]] = defaultdict(list)
    for number, event in enumerate(events, 1):
        slot, content = (event.replaces, event.events) if isinstance(event, Amend) else (number, (event,))
        if isinstance(event, Amend) and event.reason == UNDO:
            del by_slot[slot][-1:]
        elif number > 1:
            by_slot[slot].append(SlotChange(number, slot, contents.get(slot, ())))
        contents[slot] = content
    changes = [change for of_slot in by_slot.values() for change in of_slot]
    return sorted(changes, key=lambda change: change.number)


def _objection(amend: Amend, number: int, game: Game, events: Sequence[Event]) -> str | None:
    if amend.replaces >= number:
        return f"This amend is event {number}, so it cannot replace event {amend.replaces}. Name an earlier one."
    if amend.replaces == 1:
        match amend.events:
            case [Game() as new] if new.id == game.id and len(new.players) == len(game.players):
                return None
        return "Event 1 may be replaced only by one game event with the same id and players, who may be respelled."
    if isinstance(events[amend.replaces - 1], Amend):
        return f"Event {amend.replaces} is an amend. Name the event that it replaces instead."
    if any(isinstance(event, Game) for event in amend.events):
        return "A game event may replace only event 1."
    return None


def _is_a_bare_stop(event: GameEvent) -> bool:
    """Whether a recorder stopped the game with no result. A sheet's tie looks the same, but no recorder wrote it."""
    return isinstance(event, End) and event.winner is None and event.totals is None and entry_of(event) is not None
