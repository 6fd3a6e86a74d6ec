"""Events and results in a few words. Everyone may read them, so they give away no unplayed card."""

from collections.abc import Sequence

from spades_log.game.bids import format_bid
from spades_log.game.cards import format_card
from spades_log.game.seating import Seating
from spades_log.log.events import (
    FORFEIT,
    NEWER_FORMAT,
    RENEGE_BY,
    Adjust,
    Amend,
    BidEvent,
    Deal,
    Draw,
    End,
    Event,
    Exchange,
    Game,
    NewHand,
    Note,
    Play,
    Score,
    Substitute,
    Tally,
    TimeCalled,
    TrickWon,
)
from spades_log.log.marks import LIKELIEST
from spades_log.text import counted

_MOST_EVENTS_NAMED = 6


def describe_events(events: Sequence[Event]) -> str:
    parts = [words for event in events if (words := _describe(event))]
    if len(parts) > _MOST_EVENTS_NAMED:
        parts = [*parts[:2], f"{len(parts) - 4} more", *parts[-2:]]
    return ", ".join(parts) or "a new hand"


def describe_adjustment(event: Adjust) -> str:
    figures = {"points": event.points, "bags": event.bags, "tricks": event.tricks}
    parts = [
        f"{figure:+} {name.removesuffix('s') if abs(figure) == 1 else name}"
        for name, figure in figures.items()
        if figure
    ]
    if event.set:
        parts.append("set")
    if event.nil:
        # The side's name goes before these words, and a renege's reason names its player.
        is_named = event.nil == event.side or event.reason == f"{RENEGE_BY} {event.nil}"
        parts.append("lost the Nil" if is_named else f"lost {event.nil}'s Nil")
    change = ", ".join(parts) or "no change"
    return f"{change} ({event.reason})" if event.reason else change


def describe_dealer(seating: Seating, dealer: int) -> str:
    return f"{seating.players[dealer]} {'draws first' if seating.variant.drawn else 'deals'}"


def _describe(event: Event) -> str | None:
    match event:
        case Play():
            return f"{event.player} {format_card(event.card)}"
        case BidEvent():
            return f"{event.bidder} bids {format_bid(event.value)}"
        case TrickWon():
            return f"trick to {event.winner}"
        case Tally(from_pad=True):
            return "tricks left to the pad"
        case Tally():
            return ", ".join(f"{name} took {tricks}" for name, tricks in event.tricks.items())
        case Draw():
            return f"{event.player} draws"
        case Deal():
            return f"{event.player}'s {len(event.cards)} cards"
        case Exchange():
            return f"{event.player} swaps {counted(len(event.gave), 'card')}"
        case Adjust():
            return f"{event.side} {describe_adjustment(event)}"
        case NewHand():
            if event.dealer:
                return f"{event.dealer} goes first"
            return "a misdeal" if event.redeal else None
        case Substitute():
            return f"{event.player} comes in for {event.out}"
        case TimeCalled():
            return "time is called"
        case End(str(winner)) if event.reason == FORFEIT:
            return f"a forfeit to {winner}"
        case End():
            return event.reason or "the game ends"
        case Game():
            return "the rules"
        case Score():
            return "the pad's totals"
        case Note() if LIKELIEST in (event.meta or {}):
            return "taking the likeliest result"
        case Note():
            return "a note"
        case Amend():
            return None if event.reason == NEWER_FORMAT else "a correction"
