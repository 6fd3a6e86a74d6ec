"""A bid, a hand's round of bids, and which bids are allowed."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from spades_log.game.rules.house_rules import Rules
from spades_log.game.seating import Seating, replaced


class Bid(NamedTuple):
    """A number of tricks, where 0 is Nil. `blind` is a bid made before the cards were seen."""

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

    def counts_as_blind(self, rules: Rules) -> bool:
        """Whether the bid is scored as a blind one.

        Where blind numbers are not played there is no price for one, so it is scored as any other bid.
        """
        return self.is_blind_nil or (self.blind and rules.blind_bid > 0)


NIL = Bid(0)
BLIND_NIL = Bid(0, blind=True)
# The least that a Nil's partner may bid in Suicide.
SUICIDE_BID = 4


class Objection(Enum):
    """Why a bid is not allowed."""

    NOT_PLAYED = auto()
    ONLY_NIL_IS_BLIND = auto()
    NOT_FAR_ENOUGH_BEHIND = auto()
    BELOW_MINIMUM = auto()
    BELOW_BLIND_MINIMUM = auto()
    BLIND_IS_FOR_THE_TEAM = auto()
    NIL_IS_FOR_A_PLAYER = auto()
    NOT_THE_SPADES_HELD = auto()
    NOT_A_SUICIDE_PAIR = auto()


def objection_to(rules: Rules, bid: Bid, behind: int = 0) -> Objection | None:
    """Why a side that trails the leader by `behind` may not make this bid, whatever else has been bid."""
    is_blind_number = bid.is_blind_number
    if is_blind_number and not rules.blind_bid:
        return Objection.ONLY_NIL_IS_BLIND
    if bid.blind and is_tied_to_spades(rules, bid):
        return Objection.NOT_THE_SPADES_HELD
    if rules.bidding == "suicide" and 0 < bid.tricks < SUICIDE_BID:
        return Objection.NOT_A_SUICIDE_PAIR
    if is_blind_number and bid.tricks < rules.blind_bid:
        return Objection.BELOW_BLIND_MINIMUM
    if bid.is_nil and not rules.nil_stake(bid.blind):
        return Objection.NOT_PLAYED
    if bid.blind and rules.blind_behind and behind < rules.blind_behind:
        return Objection.NOT_FAR_ENOUGH_BEHIND
    return None


def is_tied_to_spades(rules: Rules, bid: Bid) -> bool:
    """Whether this bid says how many spades its bidder holds."""
    return rules.bidding == "mirror" or (rules.bidding == "whiz" and not bid.is_nil)


def objection_to_team_bid(rules: Rules, bid: Bid, behind: int = 0) -> Objection | None:
    if bid.is_nil:
        return Objection.NIL_IS_FOR_A_PLAYER
    return objection_to(rules, bid, behind) or _objection_to_contract(rules, bid.tricks)


def _objection_to_contract(rules: Rules, contract: int | None) -> Objection | None:
    """Object to a contract below the minimum. A side with only Nil, or with a bid still to make, has none."""
    return Objection.BELOW_MINIMUM if contract and contract < rules.min_bid else None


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
        if self.bids_itself or None not in self.by_seat:
            return []
        side_of = self.seating.side_of
        return [seat for seat in self.order if self.by_seat[seat] is None and self.by_team[side_of[seat]] is None]

    @property
    def complete(self) -> bool:
        return not self.waiting

    @property
    def total(self) -> int:
        """The sum of the contracts that are in."""
        return sum(self.contract(side) or 0 for side in self.seating.sides)

    @property
    def tricks_bid(self) -> int:
        """The sum of every bid so far, whether or not its side's contract is in."""
        return sum(bid.tricks for bid in (*self.by_seat, *self.by_team) if bid)

    def is_thrown_in(self, rules: Rules) -> bool:
        return bool(rules.min_total) and self.complete and not self.bids_itself and rules.is_too_low(self.total)

    def lacks_its_nil(self, rules: Rules, side: int) -> bool:
        """Whether a team has made its one bid, and a partner's Nil must still go with it."""
        return rules.bidding == "suicide" and self.by_team[side] is not None and not self.nil_seats(side)

    @property
    def blind_nil_seats(self) -> list[int]:
        return [seat for seat, bid in enumerate(self.by_seat) if bid == BLIND_NIL]

    def objection_to(self, rules: Rules, seat: int, bid: Bid, behind: int = 0) -> Objection | None:
        """Why this player may not make this bid, beside those that are in."""
        side = self.seating.side_of[seat]
        if objection := objection_to(rules, bid, behind):
            return objection
        if bid.is_blind_number and self.seating.partnered:
            return Objection.BLIND_IS_FOR_THE_TEAM
        if rules.bidding == "suicide" and (partner := self.seating.partner(seat)) is not None:
            partners_bid = self.by_seat[partner]
            if partners_bid and partners_bid.is_nil == bid.is_nil:
                return Objection.NOT_A_SUICIDE_PAIR
        if self.by_team[side] or not rules.min_bid:
            # Only a minimum is left to check, and a Nil beside a team's bid leaves the contract as it was.
            return None
        return _objection_to_contract(rules, self.with_bid(seat, bid).contract(side))

    def turn_of(self, player: str | None) -> int:
        """A bidder's place in the round, for sorting a pad's row. A team's bid has no player, and comes first."""
        return -1 if player is None else self.order.index(self.seating.seat_named(player))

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


def team_bidding(seating: Seating, bidder: str, bid: Bid, row: Mapping[str, Bid] | None = None) -> int | None:
    """The team whose one bid this is. A blind number is the team's, whichever partner's name it comes under.

    But a pad's `row` may have it under one partner and a number under the other. Then each is that player's own.
    """
    team = seating.team_named(bidder)
    if team is not None or not seating.partnered or not bid.is_blind_number:
        return team
    side = seating.side_named(bidder)
    beside = [(row or {}).get(seating.players[seat]) for seat in seating.members[side]]
    if any(other and not other.is_nil and not other.blind for other in beside):
        return None
    return side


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
