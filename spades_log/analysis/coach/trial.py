"""Some choices, played out on the same deals, and how sure their differences are."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from spades_log.analysis.coach.draws import DrawSampler
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.playouts import Bits, Floats
from spades_log.analysis.coach.results import POINTS_FOR_A_WIN, Choice, Prospects
from spades_log.analysis.coach.rollouts import try_choices
from spades_log.analysis.coach.sampling import Sampler
from spades_log.analysis.coach.values import SideResults, game_chances, lead
from spades_log.game.standing import Standing

# More playouts than this at once no longer fit in the processor's cache.
_MOST_IN_STEP = 2500
# A bid that is made less often than this may be a bluff.
_SELDOM = 0.3


class Gap(NamedTuple):
    """How much better one choice is than another, in points or their worth in winning, and its standard error."""

    points: float
    noise: float


class _Tried(NamedTuple):
    """One choice, on the first so many deals."""

    leads: Floats
    # Whether the game ends, and the chance of winning it. They are 0 unless it is for the win.
    ends: Floats
    wins: Floats
    # By side and then figure, and by seat.
    results: Floats
    won: Floats


class Trial:
    """With a `standing`, it is for the win: choices are compared by the chance of winning the game from there."""

    def __init__(
        self, knowledge: Knowledge, sampler: Sampler | DrawSampler, seed: Sequence[int], standing: Standing | None
    ) -> None:
        self._knowledge, self._sampler, self.standing = knowledge, sampler, standing
        self._rng = np.random.default_rng([knowledge.seed, *seed])
        self._hands: list[Bits] = []
        # By deal: how often it was drawn, and what that adds to the variance of a sum.
        self._times, self._variances = np.zeros(0), np.zeros(0)
        self._tried: dict[Choice, _Tried] = {}
        self.deals_drawn = 0

    @property
    def choices(self) -> list[Choice]:
        return list(self._tried)

    def draw_deals(self, how_many: int) -> None:
        hands, weights = self._sampler.deals(how_many, self._rng)
        times = weights * how_many
        # Late in a hand there are few deals, and one that was drawn many times is known as well as that many.
        variances = times if len(times) < how_many / 4 else times**2
        self._hands.append(hands)
        self._times, self._variances = np.append(self._times, times), np.append(self._variances, variances)
        self.deals_drawn += how_many

    def deals_played(self, choice: Choice) -> int:
        return len(self._tried[choice].leads) if choice in self._tried else 0

    def play_out(self, choices: Sequence[Choice], most_deals: int | None = None) -> None:
        """Go on with choices that have all come equally far: to the last deal drawn, or to so many."""
        hands = np.hstack(self._hands)[:, self.deals_played(choices[0]) : most_deals]
        for start in range(0, hands.shape[1], _MOST_IN_STEP):
            some_hands = hands[:, start : start + _MOST_IN_STEP]
            at_once = _MOST_IN_STEP // some_hands.shape[1]
            for first in range(0, len(choices), at_once):
                self._play_in_step(choices[first : first + at_once], some_hands)

    def _play_in_step(self, choices: Sequence[Choice], hands: Bits) -> None:
        knowledge, position, size = self._knowledge, self._knowledge.position, hands.shape[1]
        ends = try_choices(knowledge, choices, hands)
        results = ends.results(position)
        leads = lead([side.worth for side in results], knowledge.side)
        chances = (np.zeros_like(leads),) * 2
        if self.standing:
            chances = game_chances(position, *ends, knowledge.side, self.standing)
        together = _Tried(leads, chances[0], chances[1], np.array(results), ends.won.astype(float))
        for place, choice in enumerate(choices):
            own = _Tried(*(figures[..., place * size : (place + 1) * size] for figures in together))
            if choice in self._tried:
                own = _Tried(*(np.concatenate(both, axis=-1) for both in zip(self._tried[choice], own, strict=True)))
            self._tried[choice] = own

    def best_of(self, choices: Iterable[Choice]) -> Choice:
        def rank(choice: Choice) -> tuple[bool, float, float]:
            return not self.is_a_bluff(choice), round(self.chance_of_winning(choice), 3), self.lead(choice)

        return max(choices, key=rank)

    def is_a_bluff(self, choice: Choice) -> bool:
        """Whether it is a bid that is seldom made, and seems to win the game even so.

        The playouts are for points, so such a bid only makes them fight for every trick, as a lower bidder could too.
        """
        if self.standing is None or self._knowledge.decision != "bid" or choice == 0:
            return False
        made = self.prospects(choice).made[self._knowledge.side]
        return made < _SELDOM and 2 * made < self.chance_of_winning(choice)

    def lead(self, choice: Choice) -> float:
        return float(self._mean(self._tried[choice].leads))

    def chance_of_winning(self, choice: Choice) -> float:
        return float(self._mean(self._tried[choice].wins))

    def chance_of_ending(self) -> float:
        """The chance that the game ends, after the choice that brings most points or the one that wins most often."""
        richest, surest = max(self._tried, key=self.lead), self.best_of(self._tried)
        return max(float(self._mean(self._tried[choice].ends)) for choice in (richest, surest))

    def gap(self, choice: Choice, other: Choice) -> Gap:
        one, two = self._tried[choice], self._tried[other]
        gaps = (
            _differences(one.wins, two.wins) * POINTS_FOR_A_WIN if self.standing else _differences(one.leads, two.leads)
        )
        mean, deals = float(self._mean(gaps)), len(gaps)
        return Gap(mean, float(np.sqrt(self._variances[:deals] @ (gaps - mean) ** 2) / self._times[:deals].sum()))

    def gap_in_lead(self, choice: Choice, other: Choice) -> float:
        return float(self._mean(_differences(self._tried[choice].leads, self._tried[other].leads)))

    def prospects(self, choice: Choice) -> Prospects:
        tried = self._tried[choice]
        means = SideResults(*self._mean(tried.results).T.tolist())
        nils_made = self._mean((tried.won == 0).astype(float)).tolist()
        return Prospects(**means._asdict(), nils_made=nils_made, won=self._mean(tried.won).tolist())

    def _mean(self, figures: Floats) -> Floats:
        times = self._times[: figures.shape[-1]]
        mean: Floats = (figures * times).sum(axis=-1) / times.sum()
        return mean


def _differences(one: Floats, other: Floats) -> Floats:
    """On each of the deals that both were tried on."""
    return one[: len(other)] - other[: len(one)]
