"""Simulated games as a pad with no tricks has them, right or with slips, and how the audit reads them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from random import Random
from typing import NamedTuple

from spades_log.analysis.bots.simulate import simulated_game
from spades_log.game.rules.options import parse_options
from spades_log.game.scoring import score_side
from spades_log.log.events import BidEvent, Event, NewHand, Score, Tally
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame
from tests.generators.slips import KINDS, SLIPS
from tests.helpers import format_2_rules, replayed

VARIANTS = {"two": (2, []), "three": (3, []), "partners": (4, []), "solo": (4, ["solo=true"])}
# Ann's tenth bag came in hand 3. Or else that hand's points went in each other's columns, and the bags were Bob's.
IN_DOUBT = ["row 3 ? 34 / 6 ? 60", "row 4 ? 78 / 5 ? 110", "row 5 ? 131 / 5 ? 160", "row 7 ? 201 / 6 ? 220"]
IN_DOUBT += ["row 9 ? 291 / 4 ? 260", "row 6 ? 351 / 7 ? 330"]


class Planted(NamedTuple):
    kind: str
    # By hand and side, what it adds to the points on the pad.
    deltas: dict[tuple[int, int], int]


def true_game(variant: str, seed: int, number: int) -> JudgedGame:
    """One table in four has house rules of its own."""
    seats, rules = VARIANTS[variant]
    if number % 4 == 0:
        rules = rules + [rule for rule in format_2_rules(Random(number), seats) if rule != "solo=true"]
    return judge(simulated_game(seed, number, seats, parse_options(rules)))


def pad_of(game: JudgedGame, *slips: Planted) -> list[Event]:
    events: list[Event] = [replace(game.timeline.game, meta=None)]
    totals = [0 for _ in game.seating.sides]
    for place, hand in enumerate(game.hands):
        for side, score in enumerate(hand.scores or ()):
            totals[side] += score.points + sum(slip.deltas.get((place, side), 0) for slip in slips)
        bids = [event for event in game.events[hand.span.start : hand.span.stop] if isinstance(event, BidEvent)]
        events += [
            NewHand(),
            *bids,
            Tally(from_pad=True),
            Score(dict(zip(game.seating.side_names, totals, strict=True))),
        ]
    return events


def every_slip(game: JudgedGame, kind: str, rng: Random) -> Iterator[Planted]:
    scores = [list(hand.scores or ()) for hand in game.hands]
    for place, hand in enumerate(game.hands):
        for side in game.seating.sides:
            true, deltas = scores[place][side], {}
            if kind == "swapped_sides":
                other = rng.choice(game.seating.other_sides(side))
                difference = scores[place][other].points - true.points
                deltas = {(place, side): difference, (place, other): -difference}
            elif kind == "bags_not_carried":
                bags = 0
                for later in range(place + 1, len(scores)) if true.penalties else ():
                    believed = score_side(game.rules, scores[later][side].outcome, bags)
                    deltas[later, side], bags = believed.points - scores[later][side].points, believed.bags_after
            elif (
                true.kind != "itself"
                and (wrong := SLIPS[kind](scores[place], side, hand.before.totals[side], rng)) is not None
            ):
                deltas = {(place, side): wrong - true.points}
            if any(deltas.values()):
                yield Planted(kind, deltas)


def measure(variant: str, seed: int, games: int) -> dict[str, Counter[str]]:
    """For each kind of slip, for two slips, and for right pads. A slip that leaves a legal pad does not show."""
    counts: dict[str, Counter[str]] = {kind: Counter() for kind in (*KINDS, "two slips", "right")}
    for number in range(1, games + 1):
        game, rng, showing = true_game(variant, seed, number), Random(f"{seed} {number}"), []
        counts["right"].update(pads=1, with_findings=bool(replayed(pad_of(game)).findings))
        for kind in KINDS:
            if slips := list(every_slip(game, kind, rng)):
                slip = rng.choice(slips)
                counts[kind].update(planted=1)
                if _count(counts[kind], game, [slip]):
                    showing.append(slip)
        pairs = list(combinations(showing, 2))
        for pair in rng.sample(pairs, min(3, len(pairs))):
            counts["two slips"].update(planted=1)
            _count(counts["two slips"], game, pair)
    return counts


def _count(count: Counter[str], game: JudgedGame, slips: Sequence[Planted]) -> bool:
    read = replayed(pad_of(game, *slips))
    if read.findings:
        is_in_doubt = read.is_winner_in_doubt
        names_another = read.winner not in (None, game.winner)
        count.update(
            shown=1,
            true_totals=read.standing.totals == game.standing.totals,
            in_doubt=is_in_doubt,
            wrong_winner=names_another and not is_in_doubt,
            no_winner=read.winner is None and game.winner is not None and not is_in_doubt,
        )
    return bool(read.findings)
