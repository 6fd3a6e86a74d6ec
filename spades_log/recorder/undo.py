"""Taking back an entry. The log only grows, so an undo is a set of amendments."""

from collections.abc import Sequence
from datetime import datetime

from spades_log.errors import SpadesError
from spades_log.log.events import Amend, BidEvent, Event, NewHand, Play
from spades_log.log.marks import device_of
from spades_log.log.timeline import UNDO, Change, changes_not_undone
from spades_log.messages.events import describe_events

# The most that a line usually writes: a hand, four bids, a tally and the pad.
_EVENTS_IN_A_ROW = 7


def undo_last_entry(events: Sequence[Event], device: str | None = None, only_hidden: bool = False) -> list[Amend]:
    """Amendments that put back what the last entry not yet undone changed. An entry's events share their `at`."""
    changes = changes_not_undone(events)
    if device:
        changes = _within_reach(changes, events, device, only_hidden)
    if not changes:
        raise SpadesError("There is nothing to undo.")
    undone = [changes.pop()]
    last = events[undone[0].number - 1]
    if _is_time_of_one_entry(last.at, events):
        while changes and events[changes[-1].number - 1].at == last.at:
            undone.append(changes.pop())
    elif changes and _is_plain_new_hand(events[changes[-1].number - 1]) and not isinstance(last, Amend | NewHand):
        # A log from elsewhere has no such times, but its `hand` event still goes with the hand's first move.
        undone.append(changes.pop())
    return [Amend(change.slot, change.before, UNDO) for change in undone]


def describe_undo(amendments: Sequence[Amend], events: Sequence[Event]) -> str:
    if any(amend.events for amend in amendments):
        return "the last correction"
    return describe_events([events[amend.replaces - 1] for amend in reversed(amendments)])


def _within_reach(changes: list[Change], events: Sequence[Event], device: str, only_hidden: bool) -> list[Change]:
    """Another device's hidden cards stay, and so does the start of their hand, and all that came before it."""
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


def _is_time_of_one_entry(at: datetime | None, events: Sequence[Event]) -> bool:
    """Another program may give a whole hand, or a whole game, one time."""
    if at is None or at == events[0].at:
        return False
    sharing = [event for event in events if event.at == at]
    if sum(isinstance(event, NewHand) and not event.redeal for event in sharing) > 1:
        return False
    kinds = {type(event) for event in sharing}
    return is_finely_timed(at) or (len(sharing) <= _EVENTS_IN_A_ROW and not kinds >= {NewHand, Play})


def is_finely_timed(at: datetime) -> bool:
    """A recorder's times are finer than the milliseconds at which most programs stop."""
    return at.microsecond % 1000 != 0


def _is_plain_new_hand(event: Event) -> bool:
    return event == NewHand(at=event.at)
