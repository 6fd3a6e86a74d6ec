"""What the coach makes of the person's hand, as plain values. Showing them needs no NumPy."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.analysis.coach.results import Decision


class HandVerdict(NamedTuple):
    hand: int
    # None where the bid was blind, or nobody bid.
    bid: Decision | None
    # The draw or card that cost most, if any clearly cost something.
    costliest: Decision | None
    points_lost: float

    @classmethod
    def of(cls, hand: int, decisions: Sequence[Decision]) -> "HandVerdict":
        bids = [each for each in decisions if each.knowledge.decision == "bid" and each.has_a_remark]
        graded = [each for each in decisions if each.grade and each.knowledge.decision != "bid"]
        return cls(
            hand,
            bids[0] if bids else None,
            max(graded, key=lambda each: each.severity, default=None),
            sum(each.loss for each in decisions if not each.for_the_game),
        )
