"""A hand as a run of steps, each with the table as it stood, for the step-by-step replay and the page."""

from dataclasses import dataclass, replace
from typing import TypeVar

from spades_log.game.bidding import show_bid
from spades_log.game.cards import show_card, show_cards
from spades_log.game.events import Bid, Deal, Draw, Exchange, GameEvent, Play, Tally
from spades_log.game.record import GameRecord, HandRecord
from spades_log.game.seating import side_of
from spades_log.record.replies import describe
from spades_log.views.board import first_words

T = TypeVar("T")


@dataclass(frozen=True)
class Step:
    """Tuples are by seat. `at` is the event's index, and `trick` is 0 before the play."""

    at: int
    caption: str
    held: tuple[tuple[str, ...], ...]
    bids: tuple[str, ...]
    won: tuple[int | None, ...]
    table: tuple[str | None, ...]
    trick: int = 0
    winner: int | None = None


def caption(event: GameEvent, revealed: bool) -> str:
    """The cards of a hand that is still being played stay hidden: the replay may be on the table's screen."""
    if isinstance(event, Draw) and revealed and (event.kept or event.discarded):
        parts = [
            f"{verb} {show_card(card)}" for verb, card in (("keeps", event.kept), ("drops", event.discarded)) if card
        ]
        return f"{event.player} {' and '.join(parts[::-1] if event.took == 'second' else parts)}"
    if isinstance(event, Exchange) and revealed and event.gave:
        return f"{event.player} swaps {show_cards(event.gave)} for {show_cards(event.got)}"
    if isinstance(event, Play):
        return f"{event.player} plays {show_card(event.card)}"
    words = f"Note: {event.text}" if event.type == "note" else describe([event])
    return words if event.type in ("bid", "draw", "deal", "exchange", "adjust") else words[0].upper() + words[1:]


def steps_of(record: GameRecord, judged: HandRecord) -> list[Step]:
    hand, seating, events = judged.hand, record.seating, record.timeline.events
    tricks = hand.tricks
    trick_of = {
        at: n for n, plays in enumerate([*(t.plays for t in tricks.done), tricks.table], 1) for _, _, at in plays
    }
    ends = {trick.ended_at: (number, trick.winner) for number, trick in enumerate(tricks.done, 1)}
    held, nothing = _held_at_start(record, judged), (None,) * seating.size

    def in_hand() -> tuple[tuple[str, ...], ...]:
        return tuple(tuple(record.rules.deck.in_order(cards)[::-1]) if hand.over else () for cards in held)

    steps = [
        Step(
            judged.span.start,
            f"Hand {hand.number}: {first_words(hand)}",
            in_hand(),
            ("",) * seating.size,
            (0,) * seating.size,
            nothing,
        )
    ]
    for at in judged.span[1:]:
        event, last = events[at], steps[-1]
        _move_cards(held, event, record)
        step = replace(last, at=at, caption=caption(event, hand.over), held=in_hand())
        number = trick_of.get(at) or ends.get(at, (last.trick,))[0]
        if number != last.trick:
            step = replace(step, trick=number, table=nothing, winner=None)
        if isinstance(event, Play) and at in trick_of:
            step = replace(step, table=_with(step.table, seating.seat[event.player], event.card))
        if at in ends:
            winner = ends[at][1]
            said = f"{step.caption}; {seating.players[winner]} wins" if isinstance(event, Play) else step.caption
            step = replace(step, caption=said, winner=winner, won=_with(step.won, winner, (step.won[winner] or 0) + 1))
        if isinstance(event, Bid):
            step = replace(step, bids=tuple(_bid_by(judged, seat, at) for seat in seating.seats))
        if isinstance(event, Tally) and hand.count:
            step = replace(step, won=tuple(hand.count.by_seat))
        steps.append(step)
    return steps


def _with(values: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    return (*values[:seat], value, *values[seat + 1 :])


def _bid_by(judged: HandRecord, seat: int, at: int) -> str:
    bidding = judged.hand.bidding
    if bidding.made_at.get(seat, at + 1) <= at:
        return show_bid(bidding.bids[seat], seat in bidding.blind)
    return f"{bidding.team_bids[side_of(seat)]} (team)" if bidding.team_at.get(side_of(seat), at + 1) <= at else ""


def _held_at_start(record: GameRecord, judged: HandRecord) -> list[set[str]]:
    """Run the hand backwards, since the cards that were played are cards that were held."""
    seating, events = record.seating, record.timeline.events
    held: list[set[str]] = [set() for _ in seating.seats]
    for at in reversed(judged.span):
        match event := events[at]:
            case Play():
                held[seating.seat[event.player]].add(event.card)
            case Exchange():
                _move_cards(held, replace(event, gave=event.got, got=event.gave), record)
    for event in events[judged.span.start : judged.span.stop]:
        if isinstance(event, Deal):
            held[seating.seat[event.player]] = set(event.cards)
    for event in events[judged.span.start : judged.span.stop]:
        if isinstance(event, Draw) and event.kept:
            held[seating.seat[event.player]].discard(event.kept)
    return held


def _move_cards(held: list[set[str]], event: GameEvent, record: GameRecord) -> None:
    seat = record.seating.seat
    match event:
        case Draw() if event.kept:
            held[seat[event.player]].add(event.kept)
        case Play():
            held[seat[event.player]].discard(event.card)
        case Exchange():
            held[seat[event.player]] = held[seat[event.player]].difference(event.gave).union(event.got)
            if (partner := record.seating.partner(seat[event.player])) is not None:
                held[partner] = held[partner].difference(event.got).union(event.gave)
