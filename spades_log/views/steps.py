"""A hand as a run of steps, each with the position as it stood, for the step-by-step replay and the page."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.game.bids import format_bid
from spades_log.game.cards import format_card, format_cards
from spades_log.game.events import Adjust, BidEvent, Deal, Draw, Exchange, GameEvent, Note, Play, TrickWon
from spades_log.game.position import Position
from spades_log.referee.faults import CardAlreadyPlayed, CardNotHeld
from spades_log.referee.judged import JudgedGame, JudgedHand, JudgedMoves
from spades_log.referee.narration import describe_dealer, describe_events


class Step(NamedTuple):
    """Sequences are by seat. `at` is the event's index, and `trick` is 0 before the play."""

    hand: int
    at: int
    caption: str
    trick: int
    held: Sequence[Sequence[str]]
    bids: Sequence[str]
    won: Sequence[int | None]
    # The cards of that trick, which stay up until the next is led, and who won it.
    face_up: Sequence[str | None]
    leader: int | None
    winner: int | None


def caption(event: GameEvent, revealed: bool) -> str:
    """The cards of a hand that is still being played stay hidden: the replay may be on the table's screen."""
    if isinstance(event, Draw) and revealed and (event.kept or event.discarded):
        return f"{event.player} {' and '.join(_draw_in_order(event))}"
    if isinstance(event, Exchange) and revealed and event.gave:
        return f"{event.player} swaps {format_cards(event.gave)} for {format_cards(event.got)}"
    if isinstance(event, Play):
        return f"{event.player} plays {format_card(event.card)}"
    if isinstance(event, Note):
        return f"Note: {event.text}"
    words = describe_events([event])
    starts_with_a_name = isinstance(event, BidEvent | Draw | Deal | Exchange | Adjust)
    return words if starts_with_a_name else words[0].upper() + words[1:]


def steps_of(game: JudgedGame, hand: JudgedHand) -> list[Step]:
    moves, seating = hand.moves, game.seating
    position = _starting_position(game, hand)
    title = f"Hand {hand.number}: {describe_dealer(seating, moves.dealer)}"
    steps = [_step(hand, hand.span.start, title, position)]
    counted = {*moves.cards_at, *moves.trick_ends}
    for at in hand.span[1:]:
        event = game.events[at]
        position = _after(position, event, is_counted=at in counted)
        words = caption(event, revealed=moves.over)
        if isinstance(event, Play) and at in counted and not position.face_up:
            words += f"; {seating.players[position.leader]} wins"
        steps.append(_step(hand, at, words, position))
    return steps


def _draw_in_order(draw: Draw) -> list[str]:
    parts = []
    if draw.kept:
        parts.append(f"keeps {format_card(draw.kept)}")
    if draw.discarded:
        parts.append(f"drops {format_card(draw.discarded)}")
    if draw.took == "second":
        parts.reverse()
    return parts


def _step(hand: JudgedHand, at: int, words: str, position: Position) -> Step:
    moves, seats = hand.moves, position.setup.seating.seats
    trick, plays, winner = position.trick_number, position.face_up, None
    if not plays:
        trick -= 1
        if position.tricks:
            plays, _, winner = position.tricks[-1]
    won: Sequence[int | None] = position.won
    if (moves.final_count or moves.left_to_pad) and moves.tally_at is not None and moves.tally_at <= at:
        won = moves.count_so_far.by_seat
    return Step(
        hand=hand.number,
        at=at,
        caption=words,
        trick=trick,
        held=[position.setup.deck.in_order(cards)[::-1] if moves.over else [] for cards in position.held],
        bids=[_bid_so_far(moves, seat, at) for seat in seats],
        won=won,
        face_up=[dict(plays).get(seat) for seat in seats],
        leader=plays[0].seat if plays else None,
        winner=winner,
    )


def _bid_so_far(moves: JudgedMoves, seat: int, at: int) -> str:
    bidding = moves.bidding
    side = bidding.seating.side_of[seat]
    if seat in moves.bid_at and moves.bid_at[seat] <= at:
        return format_bid(bidding.by_seat[seat])
    if side in moves.team_bid_at and moves.team_bid_at[side] <= at:
        return f"{format_bid(bidding.by_team[side])} (team)"
    return ""


def _after(position: Position, event: GameEvent, is_counted: bool) -> Position:
    """`is_counted` is false for a card or a trick that the referee ignored."""
    seat_named = position.setup.seating.seat_named
    match event:
        case Draw(player, kept) if kept:
            return _with_card(position, seat_named(player), kept)
        case Exchange(player, gave, got):
            return position.swap(seat_named(player), gave, got)
        case Play(player, card) if is_counted:
            return position.play(card, seat_named(player))
        case Play(player, card):
            return _without_card(position, seat_named(player), card)
        case TrickWon(winner) if is_counted:
            return position.give_trick(seat_named(winner))
    return position


def _starting_position(game: JudgedGame, hand: JudgedHand) -> Position:
    """With the cards held before any draw. A card that was played was held, so the hand is run backwards."""
    seat_named = game.seating.seat_named
    events = game.events[hand.span.start : hand.span.stop]
    position = Position.start(game.setup, hand.moves.dealer, hand.number)
    not_held = {found.at for found in hand.moves.findings if isinstance(found.fault, CardNotHeld | CardAlreadyPlayed)}
    for at, event in zip(reversed(hand.span), reversed(events), strict=True):
        if isinstance(event, Play) and at not in not_held:
            position = _with_card(position, seat_named(event.player), event.card)
        elif isinstance(event, Exchange):
            position = position.swap(seat_named(event.player), gave=event.got, got=event.gave)
    for event in events:
        if isinstance(event, Deal):
            position = position.with_cards(seat_named(event.player), dict.fromkeys(event.cards))
    for event in events:
        if isinstance(event, Draw):
            position = _without_card(position, seat_named(event.player), event.kept)
    return position


def _with_card(position: Position, seat: int, card: str) -> Position:
    if card in position.held[seat]:
        return position
    return position.with_cards(seat, (*position.held[seat], card))


def _without_card(position: Position, seat: int, card: str | None) -> Position:
    return position.with_cards(seat, [other for other in position.held[seat] if other != card])
