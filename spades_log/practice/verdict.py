"""What the coach makes of the person's hand, as plain values. Showing them needs no NumPy."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.analysis.coach.results import Decision

# The least chance of winning, or of losing, at which a game is still open.
_LEAST_OPEN_CHANCE = 0.1


class HandVerdict(NamedTuple):
    hand: int
    # None where the bid was blind, or nobody bid.
    bid: Decision | None
    # The draw or card that cost most, if any clearly cost something.
    costliest: Decision | None
    # None where the game was as good as decided, so that points said nothing of how well the hand was played.
    points_lost: float | None
    # Some choices gave up points that no longer mattered, and so are not called mistakes.
    has_idle_losses: bool

    @classmethod
    def of(cls, hand: int, decisions: Sequence[Decision]) -> "HandVerdict":
        bids = [each for each in decisions if each.knowledge.decision == "bid" and each.has_a_remark]
        graded = [each for each in decisions if each.grade and each.knowledge.decision != "bid"]
        has_idle_losses = any(each.for_the_game and not each.is_a_gamble for each in decisions)
        wins_at_first = next((each.options[0].wins for each in decisions if each.options), None)
        was_decided = wins_at_first is not None and min(wins_at_first, 1 - wins_at_first) < _LEAST_OPEN_CHANCE
        points_lost = sum(each.loss for each in decisions if not each.for_the_game)
        return cls(
            hand,
            bids[0] if bids else None,
            max(graded, key=lambda each: each.severity, default=None),
            None if was_decided and has_idle_losses else points_lost,
            has_idle_losses,
        )
