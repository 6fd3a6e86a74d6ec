"""Is the coach better than its pupil, are its odds true, and is it steady and quick?"""

import time
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from statistics import mean, stdev
from unittest.mock import patch

from benchmarks import yardstick
from benchmarks.matches import Coach, Counter, Result, Thumb, Yardstick, match
from benchmarks.timing import SPADES_LOG, cost, fact, python, ratio, side_by_side
from spades_log.analysis.bots import simulate
from spades_log.analysis.bots.simulate import simulated_game
from spades_log.analysis.coach.decision_points import HandReplay
from spades_log.analysis.coach.evaluation import Effort, Evaluation
from spades_log.analysis.coach.results import GRADES
from spades_log.analysis.coach.review import coach_hands
from spades_log.log.writer import log_bytes
from spades_log.parallel import in_parallel
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame
from tests.generators.logs import with_times

# The tuning used the deals before this one.
_FIRST_DEAL = 100_000
_ENOUGH_CASES = 200
_TITLES = {2: "two players", 3: "three players", 4: "partners"}
_IN_A_TERMINAL = "import os, pty, sys; os.dup2(os.open(os.devnull, os.O_RDONLY), 0); pty.spawn(sys.argv[1:])"
_STEPS = [*GRADES, None]


def coach(folder: Path) -> None:
    for seats, target in ((2, 15), (4, 30)):
        _speed(folder, seats, target)
    for seats in (2, 4):
        _steadiness(seats)
        _odds_for_ordinary_play(seats)
        _bots(seats)


def strength(_: Path) -> None:
    for seats, deals, target in ((2, 1500, "+15"), (4, 1200, "+45"), (3, 120, "none")):
        results = _lead(seats, Coach, Yardstick, deals, f"target {target}")
        _calibration(f"{_TITLES[seats]}, advice followed", [odds for result in results for odds in result.odds])
    for seats, deals in ((2, 400), (4, 200)):
        _lead(seats, Coach, Counter, deals, "not tuned on")
        _lead(seats, Thumb, Yardstick, 4000, "no sampling")


def _lead(seats: int, ours: type, theirs: type, deals: int, remark: str) -> list[Result]:
    results = match(seats, ours, theirs, range(_FIRST_DEAL, _FIRST_DEAL + deals))
    leads = [result.lead for result in results]
    words = f"{mean(leads):+.1f} ± {stdev(leads) / deals**0.5:.1f} a hand, {deals:,} mirrored deals ({remark})"
    fact(f"{_TITLES[seats]}: {ours.__name__} v {theirs.__name__}", words)
    return results


def _calibration(title: str, odds: Sequence[tuple[int, float, bool]]) -> None:
    for kind, is_nil in (("bids", False), ("Nils", True)):
        for fifth in range(5):
            cases = [
                (said, made) for bid, said, made in odds if (bid == 0) == is_nil and min(4, int(5 * said)) == fifth
            ]
            if cases:
                said, made = (100 * mean(column) for column in zip(*cases, strict=True))
                verdict = "too few" if len(cases) < _ENOUGH_CASES else "met" if abs(said - made) <= 5 else "MISSED"
                words = f"{len(cases):5} cases, said {said:.1f}, made {made:.1f}: {verdict}"
                fact(f"  {title}: {kind}, {20 * fifth} to {20 * fifth + 20}", words)


def _odds_for_ordinary_play(seats: int) -> None:
    """The odds that a review gives, for the bids of simulated games."""
    jobs = [(number, seats) for number in range(150)]
    _calibration(f"{_TITLES[seats]}, review", [odds for part in in_parallel(_odds_of_bids, jobs) for odds in part])


def _odds_of_bids(job: tuple[int, int]) -> list[tuple[int, float, bool]]:
    game, odds = judge(simulated_game(7, *job)), []
    for hand in game.hands:
        for _, knowledge, bid in HandReplay(game, hand).turns:
            if knowledge.decision == "bid":
                options = Evaluation(knowledge, Effort(200), also=bid).options
                made = hand.scores[knowledge.side].made if bid else hand.made_nil(knowledge.seat)
                odds += [(bid, option.made, bool(made)) for option in options if option.choice == bid]
    return odds


def _twelve_hands(seats: int) -> JudgedGame:
    return next(game for number in count(1) if len((game := judge(simulated_game(1, number, seats))).hands) == 12)


def _speed(folder: Path, seats: int, target: int) -> None:
    game, log = _twelve_hands(seats), folder / "twelve.jsonl"
    log.write_bytes(log_bytes(with_times([game.timeline.game, *game.events])))
    start = min(cost(python(_IN_A_TERMINAL, "true")).seconds for _ in range(3))
    jobs = [
        lambda name=name: cost(python(_IN_A_TERMINAL, *SPADES_LOG, name, log)).seconds - start
        for name in ("review", "audit")
    ]
    ratio(f"review / audit, 12 hands of {_TITLES[seats]}", *side_by_side(jobs, 3), target)
    fact("  its memory, workers included", f"{cost([*SPADES_LOG, 'review', log], True).mebibytes:.0f} MiB (target 500)")


def _steadiness(seats: int) -> None:
    games = [judge(simulated_game(5, number, seats)) for number in range(3)]
    hands = [(game, hand) for game in games for hand in game.hands]
    first, second = (
        [_STEPS.index(each.grade) for hand in coach_hands(hands, Effort(seed=seed)) for each in hand.decisions]
        for seed in (0, 1)
    )
    moves = [abs(one - other) for one, other in zip(first, second, strict=True) if min(one, other) < len(GRADES)]
    words = f"of {len(moves)} graded, {moves.count(1)} move one step and {sum(move > 1 for move in moves)} more"
    fact(f"another seed, {_TITLES[seats]}", f"{words} (target: under 1 in 10)")


def _bots(seats: int) -> None:
    def seconds_a_hand() -> float:
        start = time.process_time()
        hands = sum(event.type == "hand" for number in range(30) for event in simulated_game(1, number, seats).events)
        return 1000 * (time.process_time() - start) / hands

    def with_the_yardstick() -> float:
        with patch.object(simulate, "Bot", yardstick.Bot):
            return seconds_a_hand()

    ratio(
        f"simulate, a hand of {_TITLES[seats]} / old bots",
        *side_by_side([seconds_a_hand, with_the_yardstick], 3),
        2,
        "ms",
    )
    hands = [
        hand for number in range(3000 if seats == 2 else 200) for hand in judge(simulated_game(1, number, seats)).hands
    ]
    made = [hand.made_nil(seat) for hand in hands for seat in range(seats) if hand.moves.bidding.is_nil(seat)]
    fact("  its Nils", f"{mean(made):.0%} made, of {len(made)} in {len(hands):,} hands")
