"""A hand as a run of steps, each with the position as it stood, for the step-by-step replay and the page."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from spades_log.game.bids import format_bid
from spades_log.game.cards import format_card, format_cards
from spades_log.game.position import Position
from spades_log.log.events import Adjust, BidEvent, Deal, Draw, Exchange, GameEvent, Note, Play, Substitute, Tally
from spades_log.log.marks import swaps_before_play
from spades_log.messages.events import describe_dealer, describe_events
from spades_log.referee.positions import after_event, starting_position
from spades_log.referee.results import JudgedGame, JudgedHand, JudgedMoves


class Step(NamedTuple):
    """The table at one moment of a replay. Sequences are by seat. `trick` is 0 before the play."""

    hand: int
    event_index: int
    caption: str
    trick: int
    players: Sequence[str]
    held: Sequence[Sequence[str]]
    bids: Sequence[str]
    won: Sequence[int | None]
    # The cards of that trick, which stay up until the next is led, and who won it.
    face_up: Sequence[str | None]
    leader: int | None
    winner: int | None


def caption(event: GameEvent, revealed: bool) -> str:
    """A replay's words for an event.

    The cards of a hand that is still being played stay hidden: the replay may be on the table's screen.
    """
    if isinstance(event, Draw) and revealed and (event.kept or event.discarded):
        return f"{event.player} {' and '.join(_draw_in_order(event))}"
    if isinstance(event, Exchange) and revealed and event.gave:
        return f"{event.player} swaps {format_cards(event.gave)} for {format_cards(event.got)}"
    if isinstance(event, Play):
        return f"{event.player} plays {format_card(event.card)}"
    if isinstance(event, Note):
        return f"Note: {event.text}"
    words = describe_events([event])
    starts_with_a_name = isinstance(event, BidEvent | Draw | Deal | Exchange | Adjust | Tally | Substitute)
    return words if starts_with_a_name else words[0].upper() + words[1:]


def steps_of(game: JudgedGame, hand: JudgedHand) -> list[Step]:
    moves, seating = hand.moves, hand.seating
    position = starting_position(game, hand)
    title = f"Hand {hand.number}: {describe_dealer(seating, moves.dealer)}"
    steps = [_step(hand, hand.span.start, title, position)]
    counted = {*moves.card_indexes, *moves.trick_ends}
    order = swaps_before_play(game.events, hand.span)
    # Steps are looked up by their events' indexes, which must only rise. A swap that was entered late takes an earlier.
    rising = list(accumulate(reversed(order), min))[::-1]
    for index, step_index in zip(order[1:], rising[1:], strict=True):
        event = game.events[index]
        position = after_event(position, event, is_counted=index in counted)
        words = caption(event, revealed=moves.over)
        if isinstance(event, Play) and index in counted and not position.current_trick:
            words += f"; {seating.players[position.leader]} wins"
        steps.append(_step(hand, step_index, words, position))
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


def _step(hand: JudgedHand, index: int, words: str, position: Position) -> Step:
    moves, seats = hand.moves, position.setup.seating.seats
    trick, plays, winner = position.trick_number, position.current_trick, None
    if not plays:
        trick -= 1
        if position.tricks:
            plays, _, winner = position.tricks[-1]
    won: Sequence[int | None] = position.won
    if (moves.final_count or moves.left_to_pad) and moves.tally_index is not None and moves.tally_index <= index:
        won = moves.count_so_far.by_seat
    return Step(
        hand=hand.number,
        event_index=index,
        caption=words,
        trick=trick,
        players=hand.seating.players,
        held=[position.setup.deck.in_order(cards)[::-1] if moves.over else [] for cards in position.held],
        bids=[_bid_so_far(moves, seat, index) for seat in seats],
        won=won,
        face_up=[dict(plays).get(seat) for seat in seats],
        leader=plays[0].seat if plays else None,
        winner=winner,
    )


def _bid_so_far(moves: JudgedMoves, seat: int, index: int) -> str:
    bidding = moves.bidding
    side = bidding.seating.side_of[seat]
    if seat in moves.bid_index and moves.bid_index[seat] <= index:
        return format_bid(bidding.by_seat[seat])
    if side in moves.team_bid_index and moves.team_bid_index[side] <= index:
        return f"{format_bid(bidding.by_team[side])} (team)"
    return ""
