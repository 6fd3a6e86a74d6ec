"""How quickly programs and bots play, and whether each level is stronger than the last."""

import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean

import spades_log as sl
from benchmarks.release import code_of
from benchmarks.timing import fact, python, ratio, side_by_side
from spades_log.analysis.bots.levels import PLAYERS
from spades_log.analysis.bots.simulate import simulated_game
from spades_log.analysis.play.match import MatchResult, match_setup, mirrored_lead
from spades_log.game.seating import Names
from spades_log.game.setup import options_choosing
from spades_log.game.variants import VARIANTS_BY_WEIGHTS
from spades_log.parallel import in_parallel
from spades_log.referee.judge import judge
from tests.helpers import ROOT

# The last commit in which `simulate` had a loop of its own.
_OWN_LOOP = "88c5dc5"
_GAMES, _HANDS_A_GAME = 30, 12
_SIMULATE = """
import sys, time
sys.path.insert(0, sys.argv[1])
from spades_log.analysis.bots.simulate import simulated_game
start = time.process_time()
games = [simulated_game(1, number, int(sys.argv[2])) for number in range(int(sys.argv[3]))]
print(1000 * (time.process_time() - start) / sum(event.type == "hand" for game in games for event in game.events))
"""
_DEALS_FOR_GOOD, _DEALS_FOR_THE_COACH = 1000, 60


def bots(folder: Path) -> None:
    earlier = code_of(_OWN_LOOP, folder)
    for seats in (2, 4):
        jobs = [partial(_simulate, ROOT, seats), partial(_simulate, earlier, seats), partial(_play, seats)]
        now, before, played = side_by_side(jobs, 15)
        ratio(f"simulate, a hand of {seats} / {_OWN_LOOP}", now, before, 1, "ms")
        ratio(f"sl.play, a hand of {seats} / simulate", played, now, 3, "ms")
        _nils(seats)
    ratio("sl.play, a hand of 4 / OpenSpiel from Python", *side_by_side([partial(_play, 4), _open_spiel], 5), unit="ms")


def levels(_: Path) -> None:
    for variant in VARIANTS_BY_WEIGHTS.values():
        setup = match_setup(Names(tuple("ABCD"[: variant.size])), options_choosing(variant))
        for ours, theirs, deals in (("good", "easy", _DEALS_FOR_GOOD), ("coach", "good", _DEALS_FOR_THE_COACH)):
            job = partial(mirrored_lead, setup, PLAYERS[ours], PLAYERS[theirs], 1)
            margin, error = MatchResult.of(list(in_parallel(job, range(1, deals + 1))))
            fact(f"{variant.title}: {ours} v {theirs}", f"{margin:+.1f} ± {error:.1f} a hand, {deals:,} deals")


def _simulate(code: Path, seats: int) -> float:
    return float(subprocess.check_output([str(part) for part in python(_SIMULATE, code, seats, _GAMES)]))


def _milliseconds_a_hand(play_a_game: Callable[[int], object]) -> float:
    start = time.process_time()
    for number in range(_GAMES):
        play_a_game(number)
    return 1000 * (time.process_time() - start) / (_GAMES * _HANDS_A_GAME)


def _play(seats: int) -> float:
    """Each seat chooses at random, as OpenSpiel's do below."""
    rng = Random(0)
    players = dict.fromkeys("ABCD"[:seats], lambda view: rng.choice(view.choices))
    rules = {"hands": _HANDS_A_GAME, "target": 100_000}
    return _milliseconds_a_hand(lambda number: sl.play(players, rules, seed=number))


def _open_spiel() -> float:
    """Its game is one hand. It gives a player only the legal actions here, and keeps no log."""
    import pyspiel

    game, rng = pyspiel.load_game("spades"), Random(0)

    def play_a_game(_: int) -> None:
        for _ in range(_HANDS_A_GAME):
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(rng.choice(state.legal_actions()))

    return _milliseconds_a_hand(play_a_game)


def _nils(seats: int) -> None:
    games = 3000 if seats == 2 else 200
    hands = [hand for number in range(games) for hand in judge(simulated_game(1, number, seats)).hands]
    made = [hand.made_nil(seat) for hand in hands for seat in range(seats) if hand.moves.bidding.is_nil(seat)]
    fact("  simulate's Nils", f"{mean(made):.0%} made, of {len(made)} in {len(hands):,} hands")
