"""Settling a hand: its score, the table's adjustments, and whether the game is won."""

from collections.abc import Sequence

from spades_log.game.rules import Rules
from spades_log.game.scoring import Outcome, SideScore
from spades_log.game.standing import Standing
from spades_log.referee.asides import Adjustment, adjusted
from spades_log.referee.judged import JudgedMoves


def settle(
    rules: Rules, moves: JudgedMoves, before: Standing, adjustments: Sequence[Adjustment]
) -> tuple[tuple[SideScore, ...] | None, Standing]:
    """The hand's scores, if it can be scored, and the standing after it."""
    outcomes = moves.outcomes()
    if outcomes is None or moves.counted_at is None:
        return None, adjusted(before, adjustments)
    outcomes = [with_penalties(outcome, side, adjustments) for side, outcome in enumerate(outcomes)]
    in_play = [adjustment for adjustment in adjustments if adjustment.at < moves.counted_at]
    afterwards = adjustments[len(in_play) :]
    scores, after = adjusted(before, in_play).scored(rules, outcomes)
    return scores, adjusted(after, afterwards).decided(rules)


def with_penalties(outcome: Outcome, side: int, adjustments: Sequence[Adjustment]) -> Outcome:
    """A side's outcome, after what the table agreed about its contract."""
    for adjustment in adjustments:
        if adjustment.side == side:
            outcome = outcome.with_penalty(adjustment.event.tricks, adjustment.event.set)
    return outcome
