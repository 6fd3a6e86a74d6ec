"""Settling a hand: its score, the table's adjustments, and whether the game is won."""

from collections.abc import Sequence

from spades_log.game.rules import Rules
from spades_log.game.scoring import Outcome, SideScore
from spades_log.game.standing import Standing
from spades_log.referee.asides import Adjustment, PadEntry, adjusted
from spades_log.referee.judged import JudgedMoves
from spades_log.referee.pad import TrueScore

# Each costs a scoring of the hand, and no table agrees more than this.
_MOST_LATE_ADJUSTMENTS = 10


def settle(
    rules: Rules,
    hand: int,
    moves: JudgedMoves | None,
    before: Standing,
    adjustments: Sequence[Adjustment],
    pad: Sequence[PadEntry],
) -> list[TrueScore]:
    """The score as it stood before each adjustment that came after the pad, and last the final one."""
    truths: list[TrueScore] = []
    for agreed, adjustment in enumerate(adjustments):
        if pad and pad[0].at < adjustment.at and len(truths) < _MOST_LATE_ADJUSTMENTS:
            scores, after = _scored(rules, moves, before, adjustments[:agreed])
            truths.append(TrueScore(hand, scores, before, after, until=adjustment.at))
    scores, after = _scored(rules, moves, before, adjustments)
    return [*truths, TrueScore(hand, scores, before, after)]


def _scored(
    rules: Rules, moves: JudgedMoves | None, before: Standing, adjustments: Sequence[Adjustment]
) -> tuple[tuple[SideScore, ...] | None, Standing]:
    """The hand's scores, if it can be scored, and the standing after it. There are no moves before the first hand."""
    outcomes = moves.outcomes() if moves else None
    if moves is None or outcomes is None or moves.counted_at is None:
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
