"""Applying a game's corrections."""

from collections.abc import Sequence
from typing import cast

from spades_log.game.errors import SpadesError
from spades_log.game.events import Amend, Event, Game, GameEvent
from spades_log.game.timeline import Timeline
from spades_log.game.words import fold

UNDO = "undo"


def corrected(events: Sequence[Event], lines: Sequence[int]) -> Timeline:
    """The game as amended. The last `amend` of a number wins."""
    game = events[0]
    if not isinstance(game, Game):
        raise SpadesError(f'A log must start with a "game" event, and this is a "{game.type}".', line=lines[0])
    if Amend not in map(type, events):
        numbers = list(range(2, len(events) + 1))
        return Timeline(game, cast(list[GameEvent], list(events[1:])), numbers, list(lines[1:]), numbers.copy())
    latest: dict[int, tuple[int, Amend]] = {}
    for number, event in enumerate(events, 1):
        if isinstance(event, Amend):
            if problem := _objection(event, number, game, events):
                raise SpadesError(problem, line=lines[number - 1])
            latest[event.replaces] = number, event
    timeline = Timeline(cast(Game, latest[1][1].events[0]) if 1 in latest else game)
    for slot, event in enumerate(events[1:], 2):
        if slot in latest:
            number, amend = latest[slot]
            for replacement in amend.events:
                timeline.add(replacement, number, lines[number - 1], slot)
        elif not isinstance(event, Amend):
            timeline.add(event, slot, lines[slot - 1])
    return timeline


def _objection(amend: Amend, number: int, game: Game, events: Sequence[Event]) -> str | None:
    if amend.replaces >= number:
        return f"This amend is event {number}, so it cannot replace event {amend.replaces}. Name an earlier one."
    if amend.replaces == 1:
        match amend.events:
            case [Game() as new] if new.id == game.id and list(map(fold, new.players)) == list(map(fold, game.players)):
                return None
        return "Event 1 may be replaced only by one game event with the same id and players."
    if isinstance(events[amend.replaces - 1], Amend):
        return f"Event {amend.replaces} is an amend. Name the event that it replaces instead."
    if any(isinstance(event, Game) for event in amend.events):
        return "A game event may replace only event 1."
    return None
