"""A pad's rows on a phone: read from the form, and shown again as they were copied."""

from collections.abc import Mapping
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.bids import Bid, format_side_bids
from spades_log.game.pad_row import PadRow
from spades_log.game.seating import Seating
from spades_log.log.events import BidEvent, Tally
from spades_log.recorder.corrections.row import is_a_row
from spades_log.referee.results import JudgedGame, JudgedHand


class CopiedCell(NamedTuple):
    bid: str
    # None where the pad does not have it.
    took: int | None
    total: int | None
    # The true total, where the pad's is another.
    should_be: int | None


class CopiedRow(NamedTuple):
    hand: int
    is_wrong: bool
    # It can be copied again. Any other hand has cards or tricks, which have their own screen.
    is_a_row: bool
    cells: list[CopiedCell]


def copied_rows(game: JudgedGame) -> list[CopiedRow]:
    return [
        CopiedRow(hand.number, bool(hand.findings), is_a_row(hand), [_cell(hand, side) for side in game.seating.sides])
        for hand in game.hands
        if hand.moves.over
    ]


def row_as_copied(game: JudgedGame, hand: JudgedHand) -> PadRow:
    events = [game.events[index] for index in hand.span]
    bids = {event.bidder: event.value for event in events if isinstance(event, BidEvent)}
    tricks = next((event.tricks for event in events if isinstance(event, Tally)), {})
    seating = hand.seating
    if not seating.partnered:
        # A substitute's figures stand under the side's name.
        bids = {seating.side_names[seating.side_named(name)]: bid for name, bid in bids.items()}
        tricks = {seating.side_names[seating.side_named(name)]: took for name, took in tricks.items()}
    totals = {name: hand.written_total(side) for side, name in enumerate(game.seating.side_names)}
    return PadRow(bids, tricks, {name: total for name, total in totals.items() if total is not None})


def has_players_figures(row: PadRow, seating: Seating) -> bool:
    return seating.partnered and any(name not in seating.side_names for name in (*row.bids, *row.tricks))


def row_of_teams_and_players(
    seating: Seating, bids: Mapping[str, Bid], tricks: Mapping[str, int], totals: Mapping[str, int], bids_itself: bool
) -> PadRow:
    """Make one row of a form that has a line for each team, and for each of its players, any of which may be empty."""
    row_bids: dict[str, Bid] = {}
    row_tricks: dict[str, int | None] = {}
    for team, seats in zip(seating.side_names, seating.members, strict=True):
        players = [seating.players[seat] for seat in seats]
        if bids_itself:
            # A pad often has the tricks in the column for bids too.
            row_bids |= {name: bids[name] for name in players if name in bids and bids[name].is_nil}
        else:
            row_bids |= _bids_of_team(team, players, bids)
        row_tricks |= _tricks_of_team(team, players, row_bids, tricks)
    return PadRow(row_bids, row_tricks, totals)


def _bids_of_team(team: str, players: list[str], bids: Mapping[str, Bid]) -> dict[str, Bid]:
    own = {name: bids[name] for name in players if name in bids}
    if len(own) == len(players):
        together = sum(bid.tricks for bid in own.values())
        if team in bids and bids[team].tricks != together:
            raise SpadesError(f"{team} have a bid of {bids[team].tricks}, but their own bids add up to {together}.")
        return {team: bids[team]} if team in bids and bids[team].blind else own
    if team in bids and all(bid.is_nil for bid in own.values()):
        return {team: bids[team], **own}
    missing = next(name for name in players if name not in own) if own else team
    raise SpadesError(f"Pick the bid of {missing} too.")


def _tricks_of_team(
    team: str, players: list[str], bids: Mapping[str, Bid], tricks: Mapping[str, int]
) -> dict[str, int | None]:
    own = {name: tricks[name] for name in players if name in tricks}
    nils = [name for name in players if name in bids and bids[name].is_nil]
    if team in tricks and len(own) == 1:
        # One partner's tricks give the other's.
        [(counted, took)] = own.items()
        if took > tricks[team]:
            raise SpadesError(f"{team} took {tricks[team]} together, so {counted} can't have taken {took}.")
        own = {name: took if name == counted else tricks[team] - took for name in players}
    if len(own) == len(players):
        together = sum(own.values())
        if tricks.get(team, together) != together:
            raise SpadesError(f"{team} took {tricks[team]}, but their own tricks add up to {together}.")
        if all(name in bids for name in players):
            return dict(own)
        return {team: together, **{name: own[name] for name in nils}}
    if len(nils) == len(players) or (own and team not in tricks and all(name in bids for name in players)):
        return {name: own.get(name) for name in players}
    return {team: tricks.get(team), **{name: own.get(name) for name in nils}}


def _cell(hand: JudgedHand, side: int) -> CopiedCell:
    moves = hand.moves
    took = None if moves.left_to_pad else hand.tricks_of(side)
    should_be = hand.after.totals[side] if hand.scores and hand.pad_error(side) else None
    return CopiedCell(format_side_bids(moves.bidding, side), took, hand.written_total(side), should_be)
