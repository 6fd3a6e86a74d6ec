"""Taking back an entry. The log only grows, so an undo is a set of amendments."""

from collections.abc import Sequence
from datetime import datetime

from spades_log.errors import SpadesError
from spades_log.log.events import Amend, BidEvent, Event, NewHand, Play
from spades_log.log.marks import device_of, entry_of
from spades_log.log.timeline import UNDO, SlotChange, changes_not_undone
from spades_log.messages.events import describe_events

# The most that a line usually writes: a hand, four bids, a tally and the pad.
_EVENTS_IN_A_ROW = 7
# How the reason for a change of rules begins. The rest is in the form that is typed.
RULES_BECOME = "The rules become:"
# How the reason for rows of played cards begins. They are written as amendments, but correct nothing.
ROWS_ENTERED = "Entered: "
# The reason on an amendment that follows from its entry: see corrections/reneged_nils.py.
NIL_LOST_INSTEAD = "The renege loses the Nil instead."


def undo_last_entry(events: Sequence[Event], device: str | None = None, only_hidden: bool = False) -> list[Amend]:
    """Amendments that put back what the last entry not yet undone changed."""
    changes = changes_not_undone(events)
    if device:
        changes = _undoable_changes(changes, events, device, only_hidden)
    if not changes:
        raise SpadesError("There is nothing to undo.")
    undone = [changes.pop()]
    last = events[undone[0].number - 1]
    if _has_its_own_entry(last, events):
        while changes and entry_of(events[changes[-1].number - 1]) == entry_of(last):
            undone.append(changes.pop())
    elif changes and _is_plain_new_hand(events[changes[-1].number - 1]) and not isinstance(last, Amend | NewHand):
        # A log from elsewhere has no entries, but its `hand` event still goes with the hand's first move.
        undone.append(changes.pop())
    return [Amend(change.slot, change.before, UNDO) for change in undone]


def describe_undo(amendments: Sequence[Amend], events: Sequence[Event]) -> str:
    """Say what an undo took back. `events` are those that came before the undo."""
    changes, undone = changes_not_undone(events), []
    for amend in amendments:
        place = max((place for place, change in enumerate(changes) if change.slot == amend.replaces), default=None)
        change = None if place is None else events[changes.pop(place).number - 1]
        undone.append((amend, change.reason if isinstance(change, Amend) else None))
    # A change of format, or of a renege's penalty, goes with the entry that needed it.
    undone = [(amend, why) for amend, why in undone if amend.replaces != 1 and why != NIL_LOST_INSTEAD] or undone
    if not any(amend.events for amend, _ in undone):
        return describe_events([events[amend.replaces - 1] for amend, _ in reversed(undone)])
    _, reason = undone[0]
    if reason and reason.startswith(RULES_BECOME):
        return "the change of rules"
    if reason and reason.startswith(ROWS_ENTERED):
        return reason.removeprefix(ROWS_ENTERED).removesuffix(".")
    return f"the correction “{reason.removesuffix('.')}”" if reason else "a correction"


def _undoable_changes(
    changes: list[SlotChange], events: Sequence[Event], device: str, only_hidden: bool
) -> list[SlotChange]:
    """The changes that this device may undo.

    Another device's hidden cards stay, and so does the start of their hand, and all that came before it.
    """
    owners = [device_of(events[change.number - 1]) for change in changes]
    starts = [place for place, change in enumerate(changes) if isinstance(events[change.number - 1], NewHand)]
    others = [place for place, owner in enumerate(owners) if owner not in (None, device)]
    first = max((start + 1 for start in starts if others and start < others[-1]), default=0)
    reached = [
        (change, owner)
        for change, owner in zip(changes[first:], owners[first:], strict=True)
        if owner in (None, device)
    ]
    if only_hidden:
        last = max((place for place, (_, owner) in enumerate(reached) if owner), default=-1)
        since = [events[change.number - 1] for change, _ in reached[last + 1 :]]
        if any(not isinstance(event, BidEvent) for event in since):
            return []
        hand_is_needed = bool(since)
        return [change for change, owner in reached[: last + 1] if owner or not hand_is_needed]
    return [change for change, _ in reached]


def _has_its_own_entry(event: Event, events: Sequence[Event]) -> bool:
    """Whether the event can be told to belong to one typed line or tap.

    Where `entry_of` has only a time to go by, another program may have given it to a whole hand, or a whole game.
    """
    time = entry_of(event)
    if not isinstance(time, datetime):
        return time is not None
    sharing = [other for other in events if other.at == time]
    if time == events[0].at or sum(isinstance(other, NewHand) and not other.redeal for other in sharing) > 1:
        return False
    # An older recorder's times are finer than the milliseconds at which most programs stop.
    if time.microsecond % 1000:
        return True
    return len(sharing) <= _EVENTS_IN_A_ROW and not {type(other) for other in sharing} >= {NewHand, Play}


def _is_plain_new_hand(event: Event) -> bool:
    return event == NewHand(at=event.at)
