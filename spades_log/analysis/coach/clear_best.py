"""Whether one choice is clearly better than every other. Most decisions have none, so it gives up early."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spades_log.analysis.bits import layout_of
from spades_log.analysis.coach.bidding import finish_bidding
from spades_log.analysis.coach.evaluation import Effort, Evaluation
from spades_log.analysis.coach.inference import discards_in
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.playouts import Playouts
from spades_log.analysis.coach.policy import LearnedPolicy
from spades_log.analysis.coach.results import GRADES, Choice, Option
from spades_log.analysis.coach.sampling import Sampler
from spades_log.analysis.coach.trial import Gap, Trial

# The deals so far, after each round. The first is only a glance, and settles nothing.
# A draw has the most noise, and is the quickest to play out.
_ROUNDS = {"draw": (160, 600, 1800), "bid": (64, 240, 600), "play": (64, 240, 600)}
_DEALS_FOR_THE_UNLIKELY = 100
# In points, what every other choice must cost. A card that gains less seldom has a reason that a player can see.
LEAST_COSTS = {"draw": GRADES["inaccuracy"], "bid": GRADES["inaccuracy"], "play": GRADES["mistake"]}
# It must also still cost so many points with so many standard errors taken off.
_LEAST_SURE_COST, _ERRORS = 2.0, 3.0
# The review's looks have the numbers below this, and so other deals.
_OWN_LOOK = 10


class Hunch(NamedTuple):
    card: Choice
    # The log of its odds against the next card that is not its equal.
    margin: float


class ClearBest(Evaluation):
    """A decision that is played for the hand's points."""

    def __init__(self, knowledge: Knowledge) -> None:
        super().__init__(knowledge, Effort())
        self._rounds = _ROUNDS[knowledge.decision]

    @property
    def distinct_choices(self) -> Sequence[Choice]:
        return self._choices

    def are_equal(self, choice: Choice, other: Choice) -> bool:
        return self._stands_for[choice] == self._stands_for[other]

    def hunch(self) -> Hunch:
        """The card that the learned policy would play, which takes no playout."""
        assert isinstance(self._sampler, Sampler)
        knowledge, position = self._knowledge, self._knowledge.position
        # The policy sees only its own hand, so any deal will do.
        hands = self._sampler.any_hands(1, np.random.default_rng(0))
        view = Playouts(position, hands, finish_bidding(position, hands), discards_in(knowledge, hands)).view()
        moves, scores = LearnedPolicy(position.setup).scored_moves(view)
        cards, by_card = layout_of(position.setup.deck).cards, dict[Choice, float]()
        for move, score in zip(moves[:, 0].tolist(), scores[:, 0].tolist(), strict=True):
            if move:
                card = self._stands_for[cards[move.bit_length() - 1]]
                by_card[card] = float(np.logaddexp(by_card.get(card, -math.inf), score))
        best = max(by_card, key=by_card.__getitem__)
        return Hunch(best, by_card.pop(best) - max(by_card.values(), default=-math.inf))

    def options(self, likely: Sequence[Choice] | None = None) -> list[Option] | None:
        """Every choice, the best first, or None unless that one is clearly best. Cards that are equal count as one.

        Where only some choices are `likely`, the others are tried once one of those has come clear.
        """
        trial = self._trial(_OWN_LOOK)
        best = self._clear_winner(trial, likely or self._choices)
        if best is None:
            return None
        if others := [choice for choice in self._choices if not trial.deals_played(choice)]:
            trial.play_out(others, _DEALS_FOR_THE_UNLIKELY)
            if not all(self._is_clear(trial.gap(best, choice)) for choice in others):
                return None
        options = [self._option(trial, best, choice, trial.gap(best, choice).points) for choice in self._choices]
        return self._in_order(options, best)

    def _clear_winner(self, trial: Trial, choices: Sequence[Choice]) -> Choice | None:
        contenders = choices
        for deals in self._rounds:
            trial.draw_deals(deals - trial.deals_drawn)
            trial.play_out(contenders)
            best = trial.best_of(contenders)
            gaps = {choice: trial.gap(best, choice) for choice in choices if choice != best}
            if not all(self._may_come_clear(gap, deals) for gap in gaps.values()):
                break
            if deals == self._rounds[0]:
                continue
            if all(map(self._is_clear, gaps.values())):
                return best
            # The next best always stays in, since the reason is given against it.
            rival, *others = sorted((each for each in contenders if each != best), key=lambda each: gaps[each].points)
            contenders = [best, rival, *(each for each in others if not self._is_clear(gaps[each]))]
        return None

    def _is_clear(self, gap: Gap) -> bool:
        return gap.points >= max(LEAST_COSTS[self._knowledge.decision], _LEAST_SURE_COST + _ERRORS * gap.noise)

    def _may_come_clear(self, gap: Gap, deals: int) -> bool:
        """Whether it would be clear after the last round, if it proved a little wider than it looks."""
        return self._is_clear(Gap(gap.points + gap.noise / 4, gap.noise * math.sqrt(deals / self._rounds[-1])))
