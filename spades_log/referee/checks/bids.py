"""Checking one hand's round of bids."""

from spades_log.game.bids import Bid, Bidding, Objection, objection_to_team_bid
from spades_log.game.rules.house_rules import Rules
from spades_log.game.standing import Standing
from spades_log.referee import faults
from spades_log.referee.findings import Code, HandFindings

_OF_THE_ROUND = (faults.BidOutOfTurn, faults.MissingBids, faults.NoSuicideNil)


class BidChecker:
    def __init__(self, rules: Rules, bidding: Bidding, standing: Standing, findings: HandFindings) -> None:
        self._rules = rules
        self._seating = bidding.seating
        self._findings = findings
        self.bidding = bidding
        # The score as the bids are made, which decides who may bid blind.
        self.standing = standing
        # Where each bid that stands was made: by seat in the order made, and by team.
        self.bid_index: dict[int, int] = {}
        self.team_bid_index: dict[int, int] = {}
        # The card or count that closed the bidding.
        self.closing_index: int | None = None
        self._has_stray_bid = False
        self.needed_no_turn: set[int] = set()
        # Teams with a senseless team bid. The finding on it covers whatever is then missing or out of order.
        self._muddled_teams: set[int] = set()

    def player_bids(self, seat: int, bid: Bid, first_draw_index: int | None, index: int) -> None:
        side = self._seating.side_of[seat]
        if self.bidding.bids_itself:
            self._bid_in_unbid_hand(index, seat=seat)
            return
        if first := self.bidding.by_seat[seat]:
            self._findings.add(Code.BAD_BID, index, faults.SecondBid(first), seat=seat, evidence=[self.bid_index[seat]])
            return
        if side in self.team_bid_index and (not bid.is_nil or self.bidding.nil_seats(side)):
            fault = faults.BidBesideTeamBid(bid)
            self._findings.add(Code.BAD_BID, index, fault, seat=seat, evidence=[self.team_bid_index[side]])
            return
        self.bidding = self.bidding.with_bid(seat, bid)
        self.bid_index[seat] = index
        if bid.blind or self.closing_index is not None:
            self.needed_no_turn.add(seat)
        if bid_fault := self._fault(bid, self.bidding.objection_to(self._rules, seat, bid, self._behind(side))):
            self._findings.add(Code.BAD_BID, index, bid_fault, seat=seat)
        elif bid.blind and first_draw_index is not None:
            late = faults.BlindAfterDrawing(bid)
            self._findings.add(Code.LATE_BLIND_NIL, index, late, seat=seat, evidence=[first_draw_index])
        if self.closing_index is not None:
            self.check_round()

    def team_bids(self, side: int, bid: Bid, index: int) -> None:
        if self.bidding.bids_itself:
            self._bid_in_unbid_hand(index, team=side)
            return
        if first := self.bidding.by_team[side]:
            self._findings.add(Code.BAD_BID, index, faults.SecondBid(first, side), evidence=[self.team_bid_index[side]])
            return
        members = self._seating.members[side]
        bidders = [seat for seat in members if seat in self.bid_index]
        partner_bid_a_number = any(not self.bidding.is_nil(seat) for seat in bidders)
        if side in self._muddled_teams and (bid.is_nil or partner_bid_a_number):
            return
        objection = objection_to_team_bid(self._rules, bid, self._behind(side))
        if partner_bid_a_number or len(bidders) == len(members):
            self._muddled_teams.add(side)
            own_bids = [self.bid_index[seat] for seat in bidders]
            self._findings.add(Code.BAD_BID, index, faults.TeamBidBesideOwnBids(side), evidence=own_bids)
        elif objection is Objection.NIL_IS_FOR_A_PLAYER:
            self._muddled_teams.add(side)
            self._findings.add(Code.BAD_BID, index, faults.TeamNil(side))
        else:
            self.bidding = self.bidding.with_team_bid(side, bid)
            self.team_bid_index[side] = index
            if fault := self._fault(bid, objection, team=side):
                self._findings.add(Code.BAD_BID, index, fault)
        if self.closing_index is not None:
            self.check_round()

    def close(self, index: int) -> None:
        """Close the round, since play has begun or the tricks are counted. Every bid is needed now."""
        self.closing_index = index
        self.check_round()

    def check_round(self) -> None:
        """Judge the round as a whole, afresh: a later bid can show that nobody was out of turn or missing."""
        self._findings.withdraw(lambda finding: isinstance(finding.fault, _OF_THE_ROUND))
        missing = self.bidding.waiting if self.closing_index is not None else []
        if not self.team_bid_index and not self._muddled_teams:
            self._check_order(self.needed_no_turn.union(missing))
        unexplained = tuple(seat for seat in missing if self._seating.side_of[seat] not in self._muddled_teams)
        if unexplained and self.closing_index is not None:
            seat = unexplained[0] if len(unexplained) == 1 else None
            self._findings.add(Code.BAD_BID, self.closing_index, faults.MissingBids(unexplained), seat=seat)
        for side in self.team_bid_index:
            if self.closing_index is not None and self.bidding.lacks_its_nil(self._rules, side):
                self._findings.add(Code.BAD_BID, self.closing_index, faults.NoSuicideNil(side))

    def _bid_in_unbid_hand(self, index: int, seat: int | None = None, team: int | None = None) -> None:
        """Object to a bid in a hand that bids itself. One finding covers all of that hand's bids."""
        if not self._has_stray_bid:
            self._findings.add(Code.BAD_BID, index, faults.BidInUnbidHand(team), seat=seat)
        self._has_stray_bid = True

    def _check_order(self, skipped: set[int]) -> None:
        if tuple(self.bid_index) == self.bidding.order:
            return
        made = [seat for seat in self.bid_index if seat not in skipped]
        turns = [seat for seat in self.bidding.order if seat not in skipped]
        for seat, due in zip(made, turns, strict=False):
            if seat != due:
                self._findings.add(Code.OUT_OF_TURN, self.bid_index[seat], faults.BidOutOfTurn(due), seat=seat)
                return

    def _fault(self, bid: Bid, objection: Objection | None, team: int | None = None) -> faults.BidFault | None:
        if self.closing_index is not None:
            return faults.LateBid(bid, team)
        return faults.ForbiddenBid(bid, objection, team) if objection else None

    def _behind(self, side: int) -> int:
        return -self.standing.lead(side)
