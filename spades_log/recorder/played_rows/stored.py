"""What a log says of a hand's rows, and what they must agree with.

A row that waits for the others is a mark on its player's `deal`. The last row turns them all into `play` events.
"""

from collections.abc import Sequence

from spades_log.game.position import Position
from spades_log.game.swaps import may_lack_a_swap
from spades_log.log.events import Deal, Exchange, Tally
from spades_log.log.marks import FROM_ROW, has_mark, row_on
from spades_log.referee.judge import count_tallied, judge_hand_events
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.repair.row_fit import HandFacts, Place, Rows


def why_no_rows(game: JudgedGame, number: int) -> str | None:
    """Why that hand can't take rows, or None if it can. One that has all its cards can, to correct them."""
    if not 1 <= number <= len(game.hands):
        if number != game.next_hand_number:
            return f"There is no hand {number}."
        if game.finished:
            return "The game is over."
        return None if game.rules.bids_itself(number) else f"Hand {number} has no bids yet."
    hand = game.hands[number - 1]
    if hand.after_end:
        return f"The game was over before hand {number}."
    if hand.moves.is_thrown_in:
        return f"Hand {number} was thrown in."
    if hand.moves.count_index is None and hand is not game.open_hand:
        return f"Hand {number} was never finished."
    if not hand.moves.bidding.complete:
        return f"Hand {number}'s bids are not all in."
    return None


def deal_indexes(game: JudgedGame, hand: JudgedHand) -> dict[int, int]:
    """Where each seat's `deal` is."""
    events = ((index, game.events[index]) for index in reversed(hand.span))
    return {hand.seating.seat_named(event.player): index for index, event in events if isinstance(event, Deal)}


def lacks_its_swap(game: JudgedGame, hand: JudgedHand, seat: int) -> bool:
    events = (game.events[index] for index in hand.span)
    swapped = {hand.seating.seat_named(event.player) for event in events if isinstance(event, Exchange)}
    return may_lack_a_swap(hand.start.setup, hand.moves.bidding.by_seat, swapped, seat)


def is_too_late_to_swap(game: JudgedGame, seat: int) -> bool:
    """Whether a row stands for a hand on this seat's side. A swap would then be made on it a second time."""
    hand = game.open_hand
    if hand is None or not lacks_its_swap(game, hand, seat):
        return False
    side_of, deals = hand.seating.side_of, deal_indexes(game, hand).items()
    return any(side_of[other] == side_of[seat] and has_mark(game.events[index], FROM_ROW) for other, index in deals)


def stored_rows(game: JudgedGame, hand: JudgedHand) -> Rows:
    setup = hand.start.setup
    if hand.moves.all_cards_played:
        return {seat: tuple(hand.moves.position.cards_played_by(seat)) for seat in setup.seating.seats}
    rows = {seat: row_on(game.events[index]) for seat, index in deal_indexes(game, hand).items()}
    return {seat: row for seat, row in sorted(rows.items()) if len(row) == setup.hand_size}


def facts_of(game: JudgedGame, hand: JudgedHand) -> HandFacts:
    setup, moves = hand.start.setup, hand.moves
    apart_from_rows = [game.events[index] for index in hand.span if not has_mark(game.events[index], FROM_ROW)]
    held = judge_hand_events(hand.start, apart_from_rows)
    start = Position.start(setup, moves.dealer, hand.number)
    # Where every card is recorded, the rows are there to correct them.
    recorded = start if moves.all_cards_played else moves.position
    tricks = [*(trick.plays for trick in recorded.tricks), recorded.current_trick][: setup.hand_size]
    return HandFacts(
        start,
        held.holder if held.holder_is_sure else {},
        {Place(seat, at): card for at, plays in enumerate(tricks) for seat, card in plays},
        [trick.winner for trick in recorded.tricks],
        *_tricks_counted(game, hand),
    )


def _tricks_counted(game: JudgedGame, hand: JudgedHand) -> tuple[Sequence[Sequence[int]], Sequence[Sequence[int]]]:
    """By seat and by side, the tricks that agree with the hand's tally, or with the pad that it was left to."""
    moves, seating, any_number = hand.moves, hand.seating, range(hand.start.setup.hand_size + 1)
    if moves.left_to_pad:
        fitting = [sorted({score.outcome.tricks for score in scores}) for scores in hand.possible_scores or ()]
        return moves.left_to_pad.by_seat, fitting if fitting and all(fitting) else moves.left_to_pad.by_side
    tally = None if moves.tally_index is None else game.events[moves.tally_index]
    count = count_tallied(hand.start.setup, tally.tricks) if isinstance(tally, Tally) else None
    if count is None:
        return [any_number for _ in seating.seats], [any_number for _ in seating.sides]
    by_seat = [any_number if tricks is None else [tricks] for tricks in count.by_seat]
    return by_seat, [[tricks] for tricks in count.by_side]
