"""A game that is saved in mid-hand: each event with hidden cards gives way to one that says they were left out.

Saved files hold these very events, and are matched to the whole game by them, so their words must not change.
"""

from dataclasses import replace

from spades_log.log.events import Amend, Deal, Draw, Event, Exchange, GameEvent, Note
from spades_log.log.marks import WITHHELD

_WHY = "Still hidden when this file was saved."


def withheld(event: Event) -> Event:
    """Give the event without its unplayed cards. It keeps its place, so that later corrections still fit."""
    if isinstance(event, Amend):
        return replace(event, events=tuple(map(_without_cards, event.events)))
    return _without_cards(event)


def _without_cards(event: GameEvent) -> GameEvent:
    if not isinstance(event, Draw | Deal | Exchange):
        return event
    meta = {**(event.meta or {}), WITHHELD: _WHY}
    if isinstance(event, Draw):
        return replace(event, kept=None, discarded=None, took=None, meta=meta)
    what = "cards are" if isinstance(event, Deal) else "swap is"
    return Note(f"{event.player}'s {what} left out of this file", at=event.at, meta=meta)
