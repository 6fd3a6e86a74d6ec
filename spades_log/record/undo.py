"""Taking back a typed line. The log only grows, so an undo is a set of amendments."""

from collections.abc import Sequence

from spades_log.game.errors import SpadesError
from spades_log.game.events import Amend, Event, GameEvent, NewHand
from spades_log.log.amendments import UNDO


def undo_last_line(events: Sequence[Event]) -> list[Amend]:
    """Amendments that put back what the last line not yet undone changed. A line's events share their `at`."""
    holds: dict[int, tuple[GameEvent, ...]] = {}
    # For each slot, the events that changed it and still stand, with what it held before each.
    changes: dict[int, list[tuple[int, tuple[GameEvent, ...]]]] = {}
    for number, event in enumerate(events, 1):
        slot, content = (event.replaces, event.events) if isinstance(event, Amend) else (number, (event,))
        history = changes.setdefault(slot, [])
        if isinstance(event, Amend) and event.reason == UNDO:
            del history[-1:]
        elif number > 1:
            history.append((number, holds.get(slot, ())))
        holds[slot] = content
    standing = sorted((number, slot, before) for slot, history in changes.items() for number, before in history)
    if not standing:
        raise SpadesError("There is nothing to undo.")
    undone = [standing.pop()]
    last = events[undone[0][0] - 1]
    while standing and _same_line(events[standing[-1][0] - 1], last, alone=len(undone) == 1):
        undone.append(standing.pop())
    return [Amend(slot, before, UNDO) for _, slot, before in undone]


def _same_line(earlier: Event, last: Event, alone: bool) -> bool:
    if last.at is not None:
        return earlier.at == last.at
    # A log from elsewhere has no times, but its `hand` event still goes with the hand's first move.
    return alone and earlier == NewHand() and not isinstance(last, Amend | NewHand)
