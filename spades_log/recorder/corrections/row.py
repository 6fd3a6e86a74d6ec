"""Copying a pad's row again, in the place of one that was copied wrongly."""

from dataclasses import replace

from spades_log.errors import SpadesError
from spades_log.game.pad_row import PadRow, checked_bids
from spades_log.log.events import BidEvent, GameEvent, Score, Tally
from spades_log.log.marks import in_entry_of
from spades_log.recorder.additions import bid_event
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.repair.apply import Replacements


def is_a_row(hand: JudgedHand) -> bool:
    """Whether the hand is only bids and a count, as a row of a pad is."""
    moves = hand.moves
    return moves.tally_index is not None and not (moves.card_indexes or moves.trick_ends or moves.holder)


def with_another_row(game: JudgedGame, hand: JudgedHand, row: PadRow) -> Replacements:
    """Replace the hand's bids, count and totals. What the table agreed or noted in it stays."""
    tally_index, bidding = hand.moves.tally_index, hand.moves.bidding
    if tally_index is None or not is_a_row(hand):
        raise SpadesError(f"Hand {hand.number} is more than a row of a pad. Correct it on the score sheet.")
    bids = checked_bids(row, game.rules, bidding)
    in_turn = sorted(
        (bid_event(hand.seating, bidder, bid, row=bids) for bidder, bid in bids.items()),
        key=lambda event: bidding.turn_of(event.player),
    )
    counts = {name: tricks for name, tricks in row.tricks.items() if tricks is not None}
    events: list[GameEvent] = [*in_turn, Tally(counts, from_pad=len(counts) < len(row.tricks))]
    replacements: Replacements = {index: [] for index in hand.span if isinstance(game.events[index], BidEvent)}
    if hand.pad:
        index = hand.pad[-1].event_index
        written = game.events[index]
        assert isinstance(written, Score)
        has_figures = row.totals or written.points or written.bags
        replacements[index] = [replace(written, totals=dict(row.totals) or None)] if has_figures else []
    elif row.totals:
        events.append(Score(dict(row.totals)))
    replacements[tally_index] = [in_entry_of(game.events[tally_index], event) for event in events]
    return replacements
