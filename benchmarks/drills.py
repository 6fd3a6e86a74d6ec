"""How long a drill takes to make, and whether its answers hold on many more deals."""

import time
from pathlib import Path
from statistics import median

from benchmarks.timing import fact
from spades_log.analysis.coach.draws import DrawSampler
from spades_log.analysis.coach.results import LEAST_GRADED, Decision
from spades_log.analysis.coach.sampling import Sampler
from spades_log.analysis.coach.trial import Trial
from spades_log.game.setup import setup_for
from spades_log.practice.drill import drill
from spades_log.practice.drill_names import names_in_a_drill

_DRILLS, _DEALS, _ANOTHER_SEED = 10, 5000, (1, 0)


def drills(folder: Path) -> None:
    for seats in (2, 4):
        setup, seconds, decisions = setup_for(names_in_a_drill(seats)), [], []
        for seed in range(100, 100 + _DRILLS):
            start = time.process_time()
            decisions += drill(setup, seed)
            seconds.append(time.process_time() - start)
        fact(f"drill, {seats} players", f"{median(seconds):.1f} s in the median, and at most {max(seconds):.1f}")
        margins = [margin_weighed_again(decision) for decision in decisions]
        still_best, still_clear = sum(each > 0 for each in margins), sum(each >= LEAST_GRADED for each in margins)
        fact(
            f"its answers, on {_DEALS:,} fresh deals",
            f"{still_best} of {len(margins)} still best, {still_clear} by enough for a grade, "
            f"and by {min(margins):.1f} points at least",
        )


def margin_weighed_again(decision: Decision) -> float:
    """By how much the answer beats the best of the choices that the drill calls wrong."""
    knowledge, best = decision.knowledge, decision.options[0]
    wrong = [option.choice for option in decision.options if option.value < best.value]
    sampler = DrawSampler(knowledge) if knowledge.turned_up else Sampler(knowledge)
    trial = Trial(knowledge, sampler, _ANOTHER_SEED, None)
    trial.draw_deals(_DEALS)
    trial.play_out([best.choice, *wrong])
    return min(trial.gap(best.choice, choice).points for choice in wrong)
