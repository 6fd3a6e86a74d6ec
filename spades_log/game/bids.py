"""A bid, and a hand's round of bids."""

from collections.abc import Mapping
from typing import NamedTuple

from spades_log.game.seating import Seating, replaced


class Bid(NamedTuple):
    """`blind` is a bid made before the cards were seen."""

    tricks: int
    blind: bool = False

    @property
    def is_nil(self) -> bool:
        return self.tricks == 0

    @property
    def is_blind_nil(self) -> bool:
        return self.blind and self.is_nil

    @property
    def is_blind_number(self) -> bool:
        return self.blind and not self.is_nil


NIL = Bid(0)
BLIND_NIL = Bid(0, blind=True)


class Bidding(NamedTuple):
    """The bids so far. Partners bid one by one, or make one bid as a team, beside which one of them may bid Nil."""

    seating: Seating
    opener: int
    by_seat: tuple[Bid | None, ...]
    by_team: tuple[Bid | None, ...]
    # Nobody bids in this hand.
    bids_itself: bool = False

    @classmethod
    def opened_by(cls, seating: Seating, opener: int, bids_itself: bool) -> "Bidding":
        return cls(seating, opener, (None,) * seating.size, (None,) * len(seating.sides), bids_itself)

    def with_bid(self, seat: int, bid: Bid) -> "Bidding":
        return Bidding(self.seating, self.opener, replaced(self.by_seat, seat, bid), self.by_team, self.bids_itself)

    def with_team_bid(self, side: int, bid: Bid) -> "Bidding":
        return Bidding(self.seating, self.opener, self.by_seat, replaced(self.by_team, side, bid), self.bids_itself)

    @property
    def order(self) -> tuple[int, ...]:
        return self.seating.round_from(self.opener)

    @property
    def waiting(self) -> list[int]:
        """The seats whose bids are still needed, in turn."""
        if self.bids_itself:
            return []
        side_of = self.seating.side_of
        return [seat for seat in self.order if self.by_seat[seat] is None and self.by_team[side_of[seat]] is None]

    @property
    def complete(self) -> bool:
        return None not in self.by_seat or not self.waiting

    @property
    def blind_nil_seats(self) -> list[int]:
        return [seat for seat, bid in enumerate(self.by_seat) if bid == BLIND_NIL]

    def is_nil(self, seat: int) -> bool:
        return self.by_seat[seat] in (NIL, BLIND_NIL)

    def nil_seats(self, side: int) -> list[int]:
        return [seat for seat in self.seating.members[side] if self.is_nil(seat)]

    def bid_for(self, seat: int) -> Bid | None:
        """The player's own bid, or else the team's."""
        return self.by_seat[seat] or self.by_team[self.seating.side_of[seat]]

    def is_blind_contract(self, side: int) -> bool:
        for bid in (self.by_team[side], *[self.by_seat[seat] for seat in self.seating.members[side]]):
            if bid and bid.is_blind_number:
                return True
        return False

    def contract(self, side: int) -> int | None:
        """The tricks that the side must take, once all its bids are in. A side that bid only Nil has 0."""
        if team_bid := self.by_team[side]:
            return team_bid.tricks
        contract = 0
        for seat in self.seating.members[side]:
            bid = self.by_seat[seat]
            if bid is None:
                return None
            contract += bid.tricks
        return contract


def team_bidding(seating: Seating, bidder: str, bid: Bid) -> int | None:
    """The team whose one bid this is. A blind number is the team's, whichever partner's name it comes under."""
    if seating.partnered and bid.is_blind_number:
        return seating.side_named(bidder)
    return seating.team_named(bidder)


def is_blind_beside_a_number(seating: Seating, bidder: str, bids: Mapping[str, Bid]) -> bool:
    """A pad may have a blind number under one partner and a number under the other. Then each is that player's own."""
    if not bids[bidder].is_blind_number or seating.team_named(bidder) is not None:
        return False
    members = [seating.players[seat] for seat in seating.members[seating.side_named(bidder)]]
    return any(name in bids and not bids[name].is_nil and not bids[name].blind for name in members)


def format_bid(bid: Bid | None) -> str:
    if bid is None:
        return "-"
    if bid.is_nil:
        return "Blind Nil" if bid.blind else "Nil"
    return f"blind {bid.tricks}" if bid.blind else str(bid.tricks)


def format_side_bids(bidding: Bidding, side: int) -> str:
    """A side's bids as a pad has them: `7`, `Nil`, `3+4` or `4+Nil`."""
    own = [bidding.by_seat[seat] for seat in bidding.seating.members[side]]
    if team_bid := bidding.by_team[side]:
        return "+".join(format_bid(bid) for bid in (team_bid, *own) if bid)
    if not any(own):
        return "-"
    return "+".join(format_bid(bid) if bid else "?" for bid in own)
