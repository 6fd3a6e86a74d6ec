"""Mirror and Whiz: holding each bid against the spades that the cards show."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from spades_log.game.bids import Bid, is_tied_to_spades
from spades_log.game.cards import SPADES
from spades_log.game.position import Position
from spades_log.game.swaps import swap_limit
from spades_log.referee import faults
from spades_log.referee.checks.bids import BidChecker
from spades_log.referee.findings import Code, HandFindings


class Sighting(NamedTuple):
    """Where a card is known to have been, and the first event that shows it."""

    holder: int
    event_index: int


class _Claim(NamedTuple):
    """That these players hold as many spades between them as the bid says."""

    bid: Bid
    seats: Sequence[int]
    event_index: int
    team: int | None


def check_spade_bids(
    position: Position, bids: BidChecker, seen: Mapping[str, Sighting], findings: HandFindings
) -> None:
    """Check the bids that must equal the spades held.

    A finding stays the same as more cards come, so that the table need confirm it only once.
    """
    setup, seating = position.setup, position.setup.seating
    for bid, seats, index, team in _claims(bids):
        # The cards that were played are not those that were bid on.
        may_have_swapped = any(
            swap_limit(setup, bids.bidding.by_seat[seat]) for seat in seating.members[seating.side_of[seats[0]]]
        )
        if may_have_swapped or not is_tied_to_spades(setup.rules, bid) or findings.any_at(index):
            continue
        held = [card for card, sighting in seen.items() if sighting.holder in seats]
        possible = setup.spades_possible(held, seen.keys() - held, len(seats))
        if bid.tricks in possible:
            continue
        spades = [card for card in held if setup.deck.suit[card] == SPADES and bid.tricks < possible.start]
        proof = sorted(spades, key=lambda card: seen[card].event_index)[: bid.tricks + 1]
        findings.add(
            Code.BAD_BID,
            index,
            faults.FalseBid(bid, tuple(proof), team),
            seat=seats[0] if team is None else None,
            evidence=[seen[card].event_index for card in proof],
        )


def _claims(bids: BidChecker) -> Iterator[_Claim]:
    bidding = bids.bidding
    for seat, index in bids.bid_index.items():
        if bid := bidding.by_seat[seat]:
            yield _Claim(bid, [seat], index, None)
    # Until play begins, a partner's Nil may yet be written beside a team's number.
    for side, index in bids.team_bid_index.items() if bids.closing_index is not None else ():
        if bid := bidding.by_team[side]:
            yield _Claim(bid, [seat for seat in bidding.seating.members[side] if not bidding.is_nil(seat)], index, side)
