"""The bids that a screen offers: to make in the hand in play, or to put in the place of one that was wrong."""

from typing import NamedTuple

from spades_log.game.bids import NIL, Bid, Objection
from spades_log.messages.findings import describe_objection
from spades_log.recorder.choices import objection_to_bid
from spades_log.referee.judge import coming_moves
from spades_log.referee.results import JudgedGame, JudgedMoves


class BidButtons(NamedTuple):
    # Each bid, and whether it may be tapped.
    bids: list[tuple[Bid, bool]]
    # Why some may not.
    reasons: list[str]


class BidChoices:
    def __init__(self, game: JudgedGame) -> None:
        self._game, self._seating, self._moves = game, game.seating, coming_moves(game)

    def to_make(self, bidder: str, blind: bool = False) -> BidButtons:
        objections = {
            bid: objection_to_bid(self._game, self._moves, bidder, bid)
            for bid in self._open_to(self._moves, bidder, blind)
        }
        reasons = {_reason(bid, objection, self._game): None for bid, objection in objections.items() if objection}
        return BidButtons([(bid, objection is None) for bid, objection in objections.items()], list(reasons))

    def on_a_pad(self, bidder: str) -> list[Bid]:
        """List the bids for a pad. It is copied as written, so only blind bids that nobody plays are left out."""
        blind = [bid for bid in self._every(bidder, blind=True) if bid.counts_as_blind(self._game.rules)]
        return [*self._every(bidder, blind=False), *blind]

    def to_correct(self, moves: JudgedMoves, bidder: str, blind: bool) -> list[Bid]:
        bids = self._open_to(moves, bidder, blind)
        return [
            bid for bid in bids if not blind or bid.counts_as_blind(self._game.rules) or bid == self.made(moves, bidder)
        ]

    def made(self, moves: JudgedMoves, bidder: str) -> Bid | None:
        team = self._seating.team_named(bidder)
        return moves.bidding.by_seat[self._seating.seat_named(bidder)] if team is None else moves.bidding.by_team[team]

    def to_be_corrected(self, moves: JudgedMoves, sides: list[int]) -> list[str]:
        """List whose bids may be corrected: nobody's ahead of their turn, but either partner's beside a team's bid."""
        names = []
        for side in [] if moves.bidding.bids_itself else sides:
            has_team_bid = moves.bidding.by_team[side] is not None
            names += [self._seating.side_names[side]] if has_team_bid else []
            for seat in self._seating.members[side]:
                if has_team_bid or moves.play_began or moves.bidding.by_seat[seat]:
                    names.append(self._seating.players[seat])
        return names

    def may_bid_blind(self) -> list[str]:
        return list(self.blind_bids())

    def blind_bids(self) -> dict[str, list[Bid]]:
        """List the blind bids that each may still make. Once a player has begun to draw, it is too late."""
        moves, names = self._moves, []
        if self._game.finished or moves.play_began or moves.bidding.bids_itself:
            return {}
        for side, members in enumerate(self._seating.members):
            unbid = [seat for seat in members if self._may_still_bid(seat) and not moves.draw_indexes[seat]]
            names += [self._seating.players[seat] for seat in unbid]
            has_a_number = any(moves.bidding.by_seat[seat] and not moves.bidding.is_nil(seat) for seat in members)
            if self._seating.partnered and unbid and not has_a_number and moves.bidding.by_team[side] is None:
                names.append(self._seating.side_names[side])
        bids = {name: [bid for bid, is_allowed in self.to_make(name, blind=True).bids if is_allowed] for name in names}
        return {name: allowed for name, allowed in bids.items() if allowed}

    def may_go_nil(self, sides: list[int]) -> list[str]:
        """List who may go Nil with one bid a team, before that bid or after it."""
        moves = self._moves
        seats = [seat for side in sides for seat in self._seating.members[side] if self._may_still_bid(seat)]
        names = [self._seating.players[seat] for seat in seats if not moves.play_began]
        return [name for name in names if not objection_to_bid(self._game, moves, name, NIL)]

    def _may_still_bid(self, seat: int) -> bool:
        bidding, side = self._moves.bidding, self._seating.side_of[seat]
        return bidding.by_seat[seat] is None and not (bidding.by_team[side] and bidding.nil_seats(side))

    def _open_to(self, moves: JudgedMoves, bidder: str, blind: bool) -> list[Bid]:
        """List a bidder's bids. A partner's own can only be a Nil if it is blind, or stands beside the team's."""
        every = self._every(bidder, blind)
        if not self._seating.partnered or self._seating.team_named(bidder) is not None:
            return every
        has_team_bid = moves.bidding.by_team[self._seating.side_named(bidder)] is not None
        return every[:1] if has_team_bid or blind else every

    def _every(self, bidder: str, blind: bool) -> list[Bid]:
        lowest = 0 if self._seating.team_named(bidder) is None else 1
        return [Bid(tricks, blind) for tricks in range(lowest, self._game.setup.hand_size + 1)]


def _reason(bid: Bid, objection: Objection, game: JudgedGame) -> str:
    if objection is Objection.NOT_PLAYED:
        return f"Your rules have no {'Blind Nil' if bid.blind else 'Nil'}."
    words = describe_objection(objection, game)
    return f"{words[0].upper()}{words[1:]}."
