"""Mending a pad's rows: one that was copied wrongly, missed, or copied twice."""

from dataclasses import replace

from spades_log.errors import SpadesError
from spades_log.game.pad_row import PadRow, checked_bids
from spades_log.log.events import BidEvent, GameEvent, NewHand, Score, Tally
from spades_log.log.marks import in_entry_of
from spades_log.recorder import commands
from spades_log.recorder.additions import bid_event
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.repair.apply import Replacements


def is_a_row(hand: JudgedHand) -> bool:
    """Whether the hand is only bids and a count, as a row of a pad is."""
    moves = hand.moves
    return moves.tally_index is not None and not (moves.card_indexes or moves.trick_ends or moves.holder)


def edit_row(game: JudgedGame, hand: JudgedHand, edit: commands.RowEdit) -> tuple[Replacements, str]:
    """The replacements that make the edit, and what they do in words."""
    if not is_a_row(hand):
        raise SpadesError(f"Hand {hand.number} is more than a row of a pad. Correct it on the score sheet.")
    match edit:
        case commands.FixRow(row):
            return _with_another_row(game, hand, row), "the row is copied again"
        case commands.InsertRow(row):
            return _with_a_row_before(game, hand, row), "a row that was missed goes before it"
        case commands.RemoveRow():
            return _without(game, hand), "the row is taken out"


def _with_another_row(game: JudgedGame, hand: JudgedHand, row: PadRow) -> Replacements:
    """Replace the hand's bids, count and totals. What the table agreed or noted in it stays."""
    tally_index, events = hand.moves.tally_index, _bids_and_count(game, hand, row)
    assert tally_index is not None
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


def _with_a_row_before(game: JudgedGame, hand: JudgedHand, row: PadRow) -> Replacements:
    events = [_dealt_as_it_was(game, hand), *_bids_and_count(game, hand, row)]
    if row.totals:
        events.append(Score(dict(row.totals)))
    return {hand.first_index: [*events, _dealt_as_it_was(game, hand)]}


def _without(game: JudgedGame, hand: JudgedHand) -> Replacements:
    if hand.adjustments:
        raise SpadesError(f"Hand {hand.number} has an agreed change of score. Cancel that first, on the score sheet.")
    indexes = range(hand.first_index, hand.span.stop)
    replacements: Replacements = {
        index: [] for index in indexes if isinstance(game.events[index], NewHand | BidEvent | Tally | Score)
    }
    for following in game.hands[hand.number : hand.number + 1]:
        replacements[following.first_index] = [_dealt_as_it_was(game, following)]
    return replacements


def _dealt_as_it_was(game: JudgedGame, hand: JudgedHand) -> GameEvent:
    """The hand's start, with its dealer named, so that its bids are still in turn when a hand comes or goes."""
    start = game.events[hand.first_index]
    assert isinstance(start, NewHand)
    return replace(start, dealer=start.dealer or hand.seating.players[hand.moves.dealer])


def _bids_and_count(game: JudgedGame, hand: JudgedHand, row: PadRow) -> list[GameEvent]:
    bidding = hand.moves.bidding
    bids = checked_bids(row, game.rules, bidding)
    events = [bid_event(hand.seating, bidder, bid, row=bids) for bidder, bid in bids.items()]
    counts = {name: tricks for name, tricks in row.tricks.items() if tricks is not None}
    in_turn = sorted(events, key=lambda event: bidding.turn_of(event.player))
    return [*in_turn, Tally(counts, from_pad=len(counts) < len(row.tricks))]
