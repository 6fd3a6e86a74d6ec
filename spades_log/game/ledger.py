"""Settling a hand: its score, the table's adjustments, and whether the game is won."""

from collections.abc import Iterable, Sequence

from spades_log.game.hand import Hand
from spades_log.game.record import Adjustment, Standing
from spades_log.game.rules import Rules
from spades_log.game.scoring import SideScore, game_winner, score_side
from spades_log.game.seating import SIDES


def adjusted(standing: Standing, adjustments: Iterable[Adjustment]) -> Standing:
    """Add agreed points and bags."""
    for adjustment in adjustments:
        totals, bags = list(standing.totals), list(standing.bags)
        totals[adjustment.side] += adjustment.event.points
        bags[adjustment.side] = max(0, bags[adjustment.side] + adjustment.event.bags)
        standing = standing._replace(totals=tuple(totals), bags=tuple(bags))
    return standing


def settle(
    rules: Rules, hand: Hand, before: Standing, adjustments: Sequence[Adjustment]
) -> tuple[list[SideScore] | None, Standing]:
    """The hand's scores, if it can be scored, and the standing after it."""
    outcomes = hand.outcomes()
    if outcomes is None or hand.over_at is None:
        return None, adjusted(before, adjustments)
    later = []
    for adjustment in adjustments:
        outcome, event = outcomes[adjustment.side], adjustment.event
        outcomes[adjustment.side] = outcome._replace(
            extra_tricks=outcome.extra_tricks + event.tricks, forced_set=outcome.forced_set or event.set
        )
        if adjustment.at < hand.over_at:
            before = adjusted(before, [adjustment])
        else:
            later.append(adjustment)
    scores = [score_side(rules, outcomes[side], before.bags[side]) for side in SIDES]
    totals = tuple([before.totals[side] + scores[side].points for side in SIDES])
    sets = tuple([before.sets[side] + (scores[side].made is False) for side in SIDES])
    after = adjusted(Standing(totals, (scores[0].bags, scores[1].bags), sets, before.hands + 1), later)
    winner = game_winner(rules, after.totals, sets, after.hands)
    return scores, after if winner is None else after._replace(winner=winner)
