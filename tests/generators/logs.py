"""Simulated games as tables really record them: timed, in part, and with mistakes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from random import Random

from spades_log.log.events import (
    Adjust,
    Amend,
    BidEvent,
    Deal,
    Draw,
    End,
    Event,
    Exchange,
    NewHand,
    Play,
    Score,
    Tally,
    TrickWon,
)
from spades_log.referee.results import JudgedGame, JudgedHand

DETAILS = ("full", "cards", "tricks", "tally")
_FIRST_TIME = datetime(2026, 1, 1, microsecond=1, tzinfo=UTC)


def with_times(events: Sequence[Event]) -> list[Event]:
    """As `record` writes them."""
    return [replace(event, at=_FIRST_TIME + timedelta(seconds=2 * place)) for place, event in enumerate(events)]


def at_detail(game: JudgedGame, hand: JudgedHand, detail: str) -> list[Event]:
    """A hand of a fully recorded game, as a table that keeps less would have written it."""
    players, moves = game.seating.players, hand.moves
    winners = {at: players[trick.winner] for at, trick in zip(moves.trick_ends, moves.position.tricks, strict=True)}
    events: list[Event] = []
    for at in hand.span:
        event = game.events[at]
        if isinstance(event, Draw | Deal | Exchange):
            if detail == "full":
                events.append(event)
        elif not isinstance(event, Play) or detail in ("full", "cards"):
            events.append(event)
        elif detail == "tricks" and at in winners:
            events.append(TrickWon(winners[at]))
        elif detail == "tally" and at == moves.count_index:
            events.append(Tally(dict(zip(players, moves.position.won, strict=True))))
    return events


def with_a_fault(events: Sequence[Event], game: JudgedGame, rng: Random) -> list[Event]:
    """A game's events, after one mistake of any kind at any place."""
    place = rng.randrange(2, len(events))
    event, players, sides = events[place], game.seating.players, game.seating.side_names
    stray_cards = tuple(rng.sample(game.setup.deck.cards, 2))
    faults: list[Callable[[], list[Event]]] = [
        lambda: [],
        lambda: [event, event],
        lambda: [_mistyped(event, game, rng)],
        lambda: [_mistyped(event, game, rng)],
        lambda: [_misnamed(event, rng.choice(players))],
        lambda: [event, events[rng.randrange(max(1, place - 9), place)]],
        lambda: [event, rng.choice([TrickWon(rng.choice(players)), NewHand(redeal=True), NewHand(), End()])],
        lambda: [event, Adjust(rng.choice(sides), rng.choice([0, -50]), rng.choice([0, 7]), rng.choice([0, -3]))],
        lambda: [event, Exchange(rng.choice(players), stray_cards[:1], stray_cards[1:])],
        lambda: [event, BidEvent(side=rng.choice(sides), bid=rng.randrange(8), blind=rng.random() < 0.2)],
    ]
    if rng.random() < 0.1 and place + 1 < len(events):
        return [*events[:place], events[place + 1], event, *events[place + 2 :]]
    return [*events[:place], *rng.choice(faults)(), *events[place + 1 :]]


def with_a_correction(events: Sequence[Event], game: JudgedGame, rng: Random) -> list[Event]:
    number = rng.randrange(3, len(events) + 1)
    return [*events, Amend(number, (_mistyped(events[number - 1], game, rng),), "a second thought")]


def _mistyped(event: Event, game: JudgedGame, rng: Random) -> Event:
    card = rng.choice(game.setup.deck.cards)
    match event:
        case Play():
            return replace(event, card=card)
        case Draw():
            return replace(event, kept=card)
        case Deal():
            return replace(event, cards=(card, *event.cards[1:]))
        case BidEvent():
            return replace(event, bid=rng.randrange(9), blind=rng.random() < 0.2)
        case Tally(tricks) if tricks:
            return Tally({**tricks, rng.choice(list(tricks)): rng.randrange(9)})
        case Score(totals) if totals:
            side = rng.choice(list(totals))
            wrong = {**totals, side: totals[side] + rng.choice([-100, -10, -1, 9, 10, 100])}
            return rng.choice([Score(wrong), Score(totals, bags={side: 3}), Score(points={side: 50})])
    return event


def _misnamed(event: Event, player: str) -> Event:
    if isinstance(event, Play | Draw | Deal | Exchange):
        return replace(event, player=player)
    if isinstance(event, BidEvent):
        return replace(event, player=player, side=None)
    if isinstance(event, TrickWon):
        return TrickWon(player)
    return event
