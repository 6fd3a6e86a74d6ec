"""Scorekeepers who each make one slip, to measure how often the audit names it."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

from spades_log.analysis.bots.simulate import simulated_game
from spades_log.audit.audit import audit_game
from spades_log.game.scoring import SideScore, score_side
from spades_log.log.events import Event, NewHand, Score, Tally
from spades_log.log.reader import LoggedGame
from spades_log.log.timeline import Origin
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame

# Given both sides' true scores, the side, its total so far and some dice: the points that get added instead.
Slip = Callable[[list[SideScore], int, int, Random], int | None]


def _set(score: SideScore, rng: Random) -> int | None:
    bid, took = score.outcome.contract, score.counted
    wrong = rng.choice([0, 10 * bid, 10 * took, -10 * (bid - took)])
    return score.points - score.contract_points + wrong if score.made is False else None


def _nil(score: SideScore, rng: Random) -> int | None:
    if len(score.outcome.nils) != 1:
        return None
    mixed_up = score.nil_points // 2 if score.outcome.nils[0].bid.blind else score.nil_points * 2
    return score.points - score.nil_points + rng.choice([0, -score.nil_points, mixed_up])


def _transposed(total: int, points: int, rng: Random) -> int | None:
    digits = list(str(total + points))
    if total + points < 12:
        return None
    place = rng.randrange(len(digits) - 1)
    digits[place : place + 2] = digits[place + 1], digits[place]
    return int("".join(digits)) - total


SLIPS: dict[str, Slip] = {
    "missed_bag_penalty": lambda scores, side, total, rng: scores[side].points - scores[side].penalty_points,
    "extra_bag_penalty": lambda scores, side, total, rng: None if scores[side].penalties else scores[side].points - 100,
    "bags_not_added": lambda scores, side, total, rng: scores[side].points - scores[side].bag_points,
    "set_misscored": lambda scores, side, total, rng: _set(scores[side], rng),
    "nil_misscored": lambda scores, side, total, rng: _nil(scores[side], rng),
    "negative_total": lambda scores, side, total, rng: scores[side].points - 2 * total if total < 0 else None,
    "swapped_sides": lambda scores, side, total, rng: scores[1 - side].points,
    "transposed_digits": lambda scores, side, total, rng: _transposed(total, scores[side].points, rng),
    "carry": lambda scores, side, total, rng: scores[side].points + rng.choice([-10, 10, 100]),
}
KINDS = (*SLIPS, "bags_not_carried")


def _pads(record: JudgedGame, kind: str, rng: Random) -> Iterator[list[list[int]]]:
    """Every pad with one slip of this kind, as each hand's points by side."""
    scores = [list(hand.scores or ()) for hand in record.hands]
    for place, hand in enumerate(record.hands):
        for side in (0, 1):
            points = [[score.points for score in pair] for pair in scores]
            if kind != "bags_not_carried":
                if (wrong := SLIPS[kind](scores[place], side, hand.before.totals[side], rng)) is not None:
                    points[place][side] = wrong
                if kind == "swapped_sides":
                    points[place][1 - side] = scores[place][side].points
            elif scores[place][side].penalties:
                bags = 0
                for later in range(place + 1, len(scores)):
                    believed = score_side(record.rules, scores[later][side].outcome, bags)
                    points[later][side], bags = believed.points, believed.bags_after
            if points != [[score.points for score in pair] for pair in scores]:
                yield points


def _causes(record: JudgedGame, pad: list[list[int]]) -> list[str]:
    events: list[Event] = [replace(record.timeline.game, meta=None)]
    totals = [0, 0]
    for hand, points in zip(record.hands, pad, strict=True):
        totals = [total + gained for total, gained in zip(totals, points, strict=True)]
        events += [NewHand(), *(record.timeline.events[at] for at in hand.moves.bid_index.values())]
        events.append(Tally(dict(zip(record.seating.players, hand.moves.position.won, strict=True))))
        events.append(Score(dict(zip(record.seating.side_names, totals, strict=True))))
    audit = audit_game(LoggedGame(Origin(), events, range(1, len(events) + 1)))
    explanation = audit.explanations.get(audit.game.findings[0])
    return explanation.causes if explanation else []


def measure(games: int, seats: int) -> dict[str, Counter[str]]:
    """For each kind: the slips planted, and how often the true cause was listed, and came first."""
    counts = {kind: Counter[str]() for kind in KINDS}
    for number in range(1, games + 1):
        record, rng = judge(simulated_game(4, number, seats)), Random(number)
        for kind in KINDS:
            if pads := list(_pads(record, kind, rng)):
                causes = _causes(record, rng.choice(pads))
                counts[kind].update(planted=1, listed=kind in causes, first=causes[:1] == [kind], some=bool(causes))
    return counts
