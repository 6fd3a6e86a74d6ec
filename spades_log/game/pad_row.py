"""A whole hand as a paper pad has it, and what it needs in order to be scored."""

from collections.abc import Mapping
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.bids import Bid, Bidding, Objection, objection_to_team_bid
from spades_log.game.rules.house_rules import Rules


class PadRow(NamedTuple):
    """One hand as a pad has it. Bids and tricks are by player or team, and totals by side."""

    # A hand that bids itself has none.
    bids: Mapping[str, Bid]
    # None where the pad has no count.
    tricks: Mapping[str, int | None]
    totals: Mapping[str, int]


def checked_bids(row: PadRow, rules: Rules, bidding: Bidding) -> Mapping[str, Bid]:
    """The row's bids for the hand that `bidding` opens, or SpadesError if the row could not be scored."""
    seating = bidding.seating
    if len(row.tricks) < len(seating.sides) or (len(row.bids) < len(row.tricks) and not bidding.bids_itself):
        hint = "Only a first hand may bid itself, after: rule first_hand=itself"
        raise SpadesError("This hand needs everyone's bid.", hint=hint)
    team_bids = [bid for bidder, bid in row.bids.items() if seating.team_named(bidder) is not None]
    if any(objection_to_team_bid(rules, bid) is Objection.NIL_IS_FOR_A_PLAYER for bid in team_bids):
        raise nil_under_a_team(seating.size)
    if None in row.tricks.values() and len(row.totals) < len(seating.sides):
        raise SpadesError("With ? for the tricks, they are worked out from the totals. Give each side's total too.")
    if bidding.bids_itself:
        # A pad often has the tricks in the column for bids too.
        return {bidder: bid for bidder, bid in row.bids.items() if bid.blind or bid.tricks != row.tricks.get(bidder)}
    return row.bids


def nil_under_a_team(players: int) -> SpadesError:
    return SpadesError(f"A Nil is one player's bid, not the team's. Give the row all {players} players.")
