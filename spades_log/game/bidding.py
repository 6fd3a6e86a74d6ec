"""One hand's round of bids."""

from collections.abc import Sequence

from spades_log.game.findings import Clerk, Code, Finding
from spades_log.game.rules import Rules
from spades_log.game.seating import Seating, side_of
from spades_log.game.words import listed


def show_bid(bid: int | None, blind: bool = False) -> str:
    if bid is None:
        return "-"
    return str(bid) if bid else "Blind Nil" if blind else "Nil"


def forbidden_nil(rules: Rules, blind: bool, behind: int) -> str | None:
    """Why a side that trails by `behind` may not make this Nil, if it may not."""
    if not (rules.blind_nil if blind else rules.nil):
        return "these house rules forbid it"
    if blind and rules.blind_behind and behind < rules.blind_behind:
        return f"these house rules allow it only from {rules.blind_behind} points behind"
    return None


class Bidding:
    def __init__(self, seating: Seating, rules: Rules, clerk: Clerk, opener: int, totals: Sequence[int]) -> None:
        self.seating, self.rules, self.clerk, self.opener, self.totals = seating, rules, clerk, opener, totals
        self.bids: list[int | None] = [None] * seating.size
        self.team_bids: list[int | None] = [None, None]
        self.blind: list[int] = []
        self.closed = False
        # The index of each bid that stands, by seat in the order made.
        self.made_at: dict[int, int] = {}
        self.team_at: dict[int, int] = {}
        self._without_turn: set[int] = set()
        self._spoiled_sides: set[int] = set()
        self._order_finding: Finding | None = None
        self._missing_finding: Finding | None = None
        self._needed_at = 0
        self._turns = seating.round_from(opener)

    def waiting(self) -> list[int]:
        """The seats whose bids are still needed, in turn."""
        return [seat for seat in self._turns if self.bids[seat] is None and self.team_bids[side_of(seat)] is None]

    def contract(self, side: int) -> int | None:
        if self.team_bids[side] is not None:
            return self.team_bids[side]
        total = 0
        for seat in self.seating.members[side]:
            if (bid := self.bids[seat]) is None:
                return None
            total += bid
        return total

    def nil_seats(self, side: int) -> list[int]:
        return [seat for seat in self.seating.members[side] if self.bids[seat] == 0]

    def player_bids(self, seat: int, bid: int, blind: bool, has_drawn_at: int | None, at: int) -> None:
        name, side = self.seating.players[seat], side_of(seat)
        earlier = self.made_at.get(seat)
        if earlier is None and side in self.team_at and (bid or self.nil_seats(side)):
            problem = f"{name} bid {show_bid(bid, blind)} beside the team's bid. Only one partner's Nil may do that."
            self._flag(at, problem + " The team's bid stands.", name, [self.team_at[side]])
            return
        if earlier is not None:
            first = show_bid(self.bids[seat], seat in self.blind)
            self._flag(at, f"{name} bid a second time. The first bid, {first}, stands.", name, [earlier])
            return
        self.bids[seat] = bid
        self.made_at[seat] = at
        if blind and not bid:
            self.blind.append(seat)
        if blind or self.closed:
            self._without_turn.add(seat)
        if problem_found := self._objection(side, bid, blind):
            self._flag(at, f"{name} bid {show_bid(bid, blind)}, but {problem_found}. It is scored as bid.", name)
        elif blind and has_drawn_at is not None:
            message = f"{name} bid Blind Nil after drawing a card, as recorded. It is scored as bid."
            self.clerk.flag(Code.LATE_BLIND_NIL, at, message, player=name, evidence=[has_drawn_at])
        self._review()

    def team_bids_for(self, side: int, bid: int, blind: bool, at: int) -> None:
        name, members = self.seating.sides[side], self.seating.members[side]
        own = [self.made_at[seat] for seat in members if seat in self.made_at]
        if side in self.team_at:
            message = f"{name} bid a second time. The first bid, {self.team_bids[side]}, stands."
            self._flag(at, message, None, [self.team_at[side]])
            return
        if side in self._spoiled_sides and (not bid or any(self.bids[seat] for seat in members)):
            # The finding on the side's first senseless team bid covers this one.
            return
        if len(own) == len(members) or any(self.bids[seat] for seat in members):
            self._spoiled_sides.add(side)
            self._flag(
                at, f"{name} made a team bid beside the partners' own bids. The partners' bids stand.", None, own
            )
        elif not bid:
            self._spoiled_sides.add(side)
            self._flag(at, f"{name} bid Nil as a team, but a Nil is one player's bid. Say whose it is.", None)
        else:
            self.team_bids[side] = bid
            self.team_at[side] = at
            if problem := self._objection(side, bid, blind):
                self._flag(at, f"{name} bid {bid}, but {problem}. It is scored as bid.", None)
        self._review()

    def close(self, at: int) -> None:
        """Play has begun, or the tricks are counted: every bid is needed now."""
        self.closed = True
        self._needed_at = at
        if None in self.bids:
            self._review()

    def _objection(self, side: int, bid: int, blind: bool) -> str | None:
        if self.closed:
            return "play had already begun"
        if blind and bid:
            return "only Nil may be bid blind"
        if not bid and (why := forbidden_nil(self.rules, blind, self.totals[1 - side] - self.totals[side])):
            return why
        if self.rules.min_bid and (bid or side not in self.team_at):
            contract = self.contract(side)
            if contract and contract < self.rules.min_bid:
                return f"the contract must be at least {self.rules.min_bid} under these house rules"
        return None

    def _review(self) -> None:
        """Judge the whole round afresh: a later Blind Nil or team bid can show that nobody was out of turn."""
        if self._order_finding or self._missing_finding:
            self.clerk.withdraw(lambda finding: finding is self._order_finding or finding is self._missing_finding)
        self._order_finding = None if self.team_at or self._spoiled_sides else self._first_out_of_turn()
        self._missing_finding = self._missing_bids() if self.closed else None

    def _first_out_of_turn(self) -> Finding | None:
        skipped = self._without_turn.union(self.waiting()) if self.closed else self._without_turn
        if not skipped and list(self.made_at) == self._turns[: len(self.made_at)]:
            return None
        due = [seat for seat in self._turns if seat not in skipped]
        for seat, expected in zip((seat for seat in self.made_at if seat not in skipped), due, strict=False):
            if seat != expected:
                name, other = self.seating.players[seat], self.seating.players[expected]
                message = f"{name} bid when it was {other}'s turn, as recorded."
                return self.clerk.flag(Code.OUT_OF_TURN, self.made_at[seat], message, player=name)
        return None

    def _missing_bids(self) -> Finding | None:
        names = [self.seating.players[seat] for seat in self.waiting() if side_of(seat) not in self._spoiled_sides]
        if not names:
            return None
        message = f"No bid is recorded for {listed(names)}, so the hand cannot be scored."
        return self._flag(self._needed_at, message, names[0] if len(names) == 1 else None)

    def _flag(self, at: int, message: str, player: str | None, evidence: Sequence[int] = ()) -> Finding:
        return self.clerk.flag(Code.BAD_BID, at, message, player=player, evidence=evidence)

    def show(self, side: int) -> str:
        """A side's bids as a pad has them: `7`, `Nil`, `3+4` or `4+Nil`."""
        own = [show_bid(self.bids[seat], seat in self.blind) for seat in self.seating.members[side]]
        if self.team_bids[side] is None:
            return "+".join(own) if set(own) != {"-"} else "-"
        return "+".join([str(self.team_bids[side]), *(bid for bid in own if bid != "-")])

    @property
    def complete(self) -> bool:
        return None not in self.bids or not self.waiting()
