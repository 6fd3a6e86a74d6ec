"""A hand as the search for a pad's readings sees it: what is written, and each count of tricks that it could have."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from spades_log.game.scoring import Outcome, TrickCount
from spades_log.referee.results import JudgedMoves
from spades_log.referee.score_events import Adjustment, PadFigures

# How much less likely each bag, and each trick short, makes a count. They are judgements, which only rank readings.
_A_BAG, _A_TRICK_SHORT, _A_TRICK_ON_NIL = 0.6, 0.35, 0.35


class SideCount(NamedTuple):
    """What one side may have taken."""

    # Each of its players' tricks. They are None where the team's count is all that matters.
    shares: tuple[int | None, ...]
    outcome: Outcome
    chance: float


class Agreed(NamedTuple):
    """One of a side's adjustments."""

    points: int
    bags: int
    tricks: int
    set: bool
    before_the_count: bool
    before_the_pad: bool
    # The seat whose Nil is lost.
    nil: int | None


class SideRow(NamedTuple):
    counts: tuple[SideCount, ...]
    total: int | None
    points: int | None
    bags: int | None
    agreed: tuple[Agreed, ...]

    def gain_from(self, total_before: int | None) -> int | None:
        """What the pad gives the side for this hand, if it says."""
        return self.points if self.total is None or total_before is None else self.total - total_before


class HandRow(NamedTuple):
    hand: int
    # Their `counts` are empty where the hand cannot be scored.
    sides: tuple[SideRow, ...]
    # What the sides' counts add up to.
    tricks: int
    is_counted: bool
    # The sheet skips its number.
    is_missing: bool
    is_timed_out: bool


def row_of(
    hand: int,
    moves: JudgedMoves,
    adjustments: Sequence[Adjustment],
    pad: Sequence[PadFigures],
    is_missing: bool,
    is_timed_out: bool,
) -> HandRow:
    def first(figures: Iterable[dict[int, int]], side: int) -> int | None:
        return next((by_side[side] for by_side in figures if side in by_side), None)

    setup, sides = moves.position.setup, []
    for side in setup.seating.sides:
        total, points = first((entry.totals for entry in pad), side), first((entry.points for entry in pad), side)
        bags = first((entry.bags for entry in pad), side)
        agreed = tuple(_agreed(each, moves, pad) for each in adjustments if each.side == side)
        sides.append(SideRow(_counts(moves, side), total, points, bags, agreed))
    count = None if moves.left_to_pad else moves.final_count
    tricks = sum(count.by_side) if count else setup.hand_size
    return HandRow(hand, tuple(sides), tricks, count is not None, is_missing, is_timed_out)


def _agreed(adjustment: Adjustment, moves: JudgedMoves, pad: Sequence[PadFigures]) -> Agreed:
    event, index = adjustment.event, adjustment.event_index
    before_the_pad = not pad or index < pad[0].event_index
    before_the_count = index < (moves.count_index or 0)
    return Agreed(event.points, event.bags, event.tricks, event.set, before_the_count, before_the_pad, adjustment.nil)


def _counts(moves: JudgedMoves, side: int) -> tuple[SideCount, ...]:
    seating = moves.bidding.seating
    members = seating.members[side]
    if not moves.left_to_pad:
        if moves.final_count and (outcomes := moves.outcomes()):
            return (SideCount(tuple(moves.final_count.by_seat[seat] for seat in members), outcomes[side], 1),)
        return ()
    if not moves.bidding.complete:
        return ()
    with_no_tricks = Outcome.of(moves.position, TrickCount.of(seating, [0] * seating.size), side)
    of_players = tuple(moves.left_to_pad.by_seat[seat] for seat in members)
    return _every_count(with_no_tricks, members, moves.left_to_pad.by_side[side], of_players, len(seating.sides))


@lru_cache(maxsize=512)
def _every_count(
    bid: Outcome, members: tuple[int, ...], of_side: range, of_players: tuple[range, ...], sides: int
) -> tuple[SideCount, ...]:
    nothing_is_known = all(len(possible) > bid.hand_size for possible in of_players)
    if len(members) > 1 and nothing_is_known and not bid.nils:
        outcomes = (bid._replace(tricks=tricks) for tricks in of_side)
        return tuple(
            SideCount((None if each.tricks else 0,) * len(members), each, _chance_of(each, sides)) for each in outcomes
        )
    counts = []
    for shares in product(*of_players):
        if sum(shares) in of_side:
            nils = tuple(nil._replace(tricks=shares[members.index(nil.seat)]) for nil in bid.nils)
            outcome = bid._replace(tricks=sum(shares), nils=nils)
            counts.append(SideCount(shares, outcome, _chance_of(outcome, sides)))
    return tuple(counts)


def _chance_of(outcome: Outcome, sides: int) -> float:
    on_nil = sum(nil.tricks for nil in outcome.nils)
    expected = outcome.hand_size // sides if outcome.contract is None else outcome.contract
    over = outcome.tricks - on_nil - expected
    return _A_TRICK_ON_NIL**on_nil * (_A_BAG**over if over >= 0 else _A_TRICK_SHORT**-over)
