"""A game that is saved in mid-hand: each event with hidden cards gives way to one that says they were left out.

Saved files hold these very events, and are matched to the whole game by them, so their words must not change.
"""

from collections.abc import Mapping
from dataclasses import replace

from spades_log.log.events import Amend, Deal, Draw, Event, Exchange, GameEvent, Note
from spades_log.log.marks import PLAYED, WITHHELD, without_mark

_WHY = "Still hidden when this file was saved."


def withheld(event: Event) -> Event:
    """Give the event without its unplayed cards. It keeps its place, so that later corrections still fit."""
    if isinstance(event, Amend):
        return replace(event, events=tuple(map(_left_out, event.events)))
    return _left_out(event)


def without_cards(event: Draw | Deal | Exchange, marks: Mapping[str, object], note: str) -> GameEvent:
    """What stands in for hidden cards, in a saved file or a device's view: a blank draw, or else this note."""
    meta = {**(without_mark(event.meta, PLAYED) or {}), **marks}
    if isinstance(event, Draw):
        return replace(event, kept=None, discarded=None, took=None, meta=meta)
    return Note(note, at=event.at, meta=meta)


def _left_out(event: GameEvent) -> GameEvent:
    if not isinstance(event, Draw | Deal | Exchange):
        return event
    what = "cards are" if isinstance(event, Deal) else "swap is"
    return without_cards(event, {WITHHELD: _WHY}, f"{event.player}'s {what} left out of this file")
