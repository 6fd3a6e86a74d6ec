"""What each draw, bid or card is worth, from what its player could see.

Every choice is played out on the same few deals, and those that might still be the best on more and more.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spades_log.analysis.bits import layout_of
from spades_log.analysis.coach.draws import DrawSampler
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.playouts import Floats
from spades_log.analysis.coach.results import DROP, GRADES, KEEP, POINTS_FOR_A_WIN, Choice, Option, Prospects
from spades_log.analysis.coach.rollouts import try_choices
from spades_log.analysis.coach.sampling import Sampler
from spades_log.analysis.coach.values import SideResults, game_chances, lead, may_end
from spades_log.game.setup import Setup
from spades_log.game.standing import Standing

# A review has hundreds of decisions to weigh, and advice only one.
USUAL_DEALS = {"two": 480, "three": 300, "partners": 280, "solo": 280}
_DEALS_FOR_ADVICE = {"two": 800, "three": 500, "partners": 600, "solo": 600}
# Each round of trying goes on to this share of the deals.
_ROUNDS = (0.25, 1)
_ROUNDS_FOR_A_BID = (0.05, 0.3, 1)
# A bid or a draw is worth more care than a card: more hangs on the deal, and a bid's odds are shown.
_MORE_BEFORE_THE_PLAY = 2
# A choice stays in while it is within this many standard errors of the best, and might beat it by this many points.
_IN_REACH, _WORTH_KNOWING = 2.0, 0.5
# More playouts than this at once no longer fit in the processor's cache.
_MOST_IN_STEP = 2500
_DEALS_FOR_FAIR_ODDS = 160
# Chances, below which a Nil's exact odds and the end of the game are of no interest.
_NIL_WORTH_ODDS, _MAY_WELL_END = 0.15, 0.1


class Effort(NamedTuple):
    # None is the usual number for the variant.
    deals: int | None = None
    seed: int = 0

    def deals_for(self, setup: Setup) -> int:
        return self.deals or USUAL_DEALS[setup.seating.variant.name]


class _Tried(NamedTuple):
    """One choice, on the first so many deals."""

    leads: Floats
    # Whether the game ends, and the chance of winning it. They are 0 where it cannot end.
    ends: Floats
    wins: Floats
    # By side and then figure, and by seat.
    results: Floats
    nils_made: Floats


class Evaluation:
    """One decision. `options` are the best first: by points, or where the game may well end, by winning it."""

    def __init__(
        self, knowledge: Knowledge, effort: Effort, standing: Standing | None = None, made: Choice | None = None
    ) -> None:
        """With the choice that was `made`, all that is asked is how much that one cost."""
        self._knowledge, self._stands_for = knowledge, _distinct_choices(knowledge)
        self._standing = standing if standing and may_end(knowledge.position.setup, standing) else None
        self._made = None if made is None else self._stands_for.get(made)
        how_many = (
            effort.deals
            or (_DEALS_FOR_ADVICE if made is None else USUAL_DEALS)[knowledge.position.setup.seating.variant.name]
        )
        if knowledge.decision != "play":
            how_many *= _MORE_BEFORE_THE_PLAY
        sampler = DrawSampler(knowledge) if knowledge.decision == "draw" else Sampler(knowledge)
        self._hands, self._weights = sampler.deals(how_many, np.random.default_rng([knowledge.seed, effort.seed]))
        self._how_many, self._tried = how_many, dict[Choice, _Tried]()
        self._is_for_the_win = False
        in_reach = list(dict.fromkeys(self._stands_for.values()))
        shares = _ROUNDS_FOR_A_BID if knowledge.decision == "bid" else _ROUNDS
        stops = dict.fromkeys(min(len(self._weights), max(1, round(share * how_many))) for share in shares)
        for start, stop in pairwise([0, *stops]):
            self._try(in_reach, start, stop)
            if not start:
                self._is_for_the_win = self._may_well_end(in_reach)
            self._best = max(in_reach, key=self._rank)
            if not (in_reach := self._worth_more_deals(in_reach)):
                break
        self.options = self._options()

    def _try(self, choices: Sequence[Choice], start: int, stop: int) -> None:
        knowledge, position, size = self._knowledge, self._knowledge.position, stop - start
        at_once = max(1, _MOST_IN_STEP // size)
        for first in range(0, len(choices), at_once):
            some = choices[first : first + at_once]
            ends = try_choices(knowledge, some, self._hands[:, start:stop])
            results = ends.results(position)
            leads = lead([side.worth for side in results], knowledge.side)
            chances = (np.zeros_like(leads),) * 2
            if self._standing and (not start or self._is_for_the_win):
                chances = game_chances(position, *ends, knowledge.side, self._standing)
            together = _Tried(leads, chances[0], chances[1], np.array(results), (ends.won == 0).astype(float))
            for place, choice in enumerate(some):
                own = _Tried(*(figures[..., place * size : (place + 1) * size] for figures in together))
                if start:
                    own = _Tried(
                        *(np.concatenate(both, axis=-1) for both in zip(self._tried[choice], own, strict=True))
                    )
                self._tried[choice] = own

    def _may_well_end(self, choices: Sequence[Choice]) -> bool:
        richest = max(choices, key=lambda choice: float(self._mean(self._tried[choice].leads)))
        surest = max(choices, key=lambda choice: float(self._mean(self._tried[choice].wins)))
        return any(self._mean(self._tried[choice].ends) >= _MAY_WELL_END for choice in (richest, surest))

    def _rank(self, choice: Choice) -> tuple[float, float]:
        tried = self._tried[choice]
        return round(float(self._mean(tried.wins)), 3) if self._is_for_the_win else 0, float(self._mean(tried.leads))

    def _worth_more_deals(self, choices: Sequence[Choice]) -> list[Choice]:
        gaps = {choice: self._gap(self._best, choice) for choice in choices}
        wanted = [choice for choice, (gap, noise) in gaps.items() if _IN_REACH * noise - gap > _WORTH_KNOWING]
        if self._made is not None:
            may_cost = max(gap + _IN_REACH * noise for gap, noise in (self._gap(each, self._made) for each in choices))
            wanted = [*wanted, self._made] if may_cost >= min(GRADES.values()) else []
        has_fair_odds = self._made is not None and len(self._tried[self._made].leads) >= _DEALS_FOR_FAIR_ODDS
        if self._knowledge.decision == "bid" and (wanted or not has_fair_odds):
            has_nil_odds = 0 in choices and self._chance_made(0, self._prospects(0)) > _NIL_WORTH_ODDS
            wanted += [self._best if self._made is None else self._made, *([0] if has_nil_odds else [])]
        return list(dict.fromkeys([self._best, *wanted])) if wanted else []

    def _gap(self, choice: Choice, other: Choice) -> tuple[float, float]:
        """How much better the choice is, in points or their worth in winning, and the standard error of that."""
        gaps = (
            self._gaps(choice, other, "wins") * POINTS_FOR_A_WIN if self._is_for_the_win else self._gaps(choice, other)
        )
        weights, mean = self._weights[: len(gaps)], float(self._mean(gaps))
        # A deal that was drawn many times is known as well as that many.
        times = np.maximum(weights * self._how_many, 1) if len(gaps) == len(self._weights) < self._how_many / 4 else 1
        return mean, float(np.sqrt(((weights * (gaps - mean)) ** 2 / times).sum()) / weights.sum())

    def _gaps(self, choice: Choice, other: Choice, figure: str = "leads") -> Floats:
        """How much better the choice is than the other, on each of the deals that both were tried on."""
        one, two = (getattr(self._tried[each], figure) for each in (choice, other))
        gaps: Floats = one[: len(two)] - two[: len(one)]
        return gaps

    def _mean(self, figures: Floats) -> Floats:
        weights = self._weights[: figures.shape[-1]]
        mean: Floats = (figures * weights).sum(axis=-1) / weights.sum()
        return mean

    def _options(self) -> list[Option]:
        best, distinct = self._best, {}
        best_wins, best_value = self._rank(best)
        for choice in self._tried:
            (gap, noise), prospects = self._gap(best, choice), self._prospects(choice)
            value, wins = best_value - max(0.0, gap), None
            if self._is_for_the_win:
                value = best_value - float(self._mean(self._gaps(best, choice)))
                wins = max(0.0, best_wins - max(0.0, round(gap / POINTS_FOR_A_WIN, 3)))
            distinct[choice] = Option(choice, value, noise, self._chance_made(choice, prospects), prospects, wins)
        options = [distinct[tried]._replace(choice=choice) for choice, tried in self._stands_for.items()]
        return sorted(options, key=lambda each: (-(each.wins or 0), -each.value, self._stands_for[each.choice] != best))

    def _prospects(self, choice: Choice) -> Prospects:
        tried = self._tried[choice]
        means = SideResults(*self._mean(tried.results).T.tolist())
        return Prospects(**means._asdict(), nils_made=self._mean(tried.nils_made).tolist())

    def _chance_made(self, choice: Choice, prospects: Prospects) -> float:
        knowledge = self._knowledge
        if choice == 0 or knowledge.position.bidding.is_nil(knowledge.seat):
            return prospects.nils_made[knowledge.seat]
        return prospects.made[knowledge.side]


def _distinct_choices(knowledge: Knowledge) -> dict[Choice, Choice]:
    """Each legal choice, and the one that is tried for it. Two cards with no live card between them are equal."""
    position, deck = knowledge.position, knowledge.position.setup.deck
    if knowledge.decision == "draw":
        return {KEEP: KEEP, DROP: DROP}
    if knowledge.decision == "bid":
        return {bid.tricks: bid.tricks for bid in position.legal_bids(knowledge.seat)}
    legal, stands_for = set(position.legal_plays()), dict[Choice, Choice]()
    dead = {card for trick in position.tricks for _, card in trick.plays}.union(knowledge.discards) - legal
    for cards in deck.of_suit.values():
        lowest_of_run = None
        for card in cards:
            if card in legal:
                stands_for[card] = lowest_of_run = lowest_of_run or card
            elif card not in dead:
                lowest_of_run = None
    bit = layout_of(deck).bit
    return dict(sorted(stands_for.items(), key=lambda pair: bit[str(pair[0])]))


def has_a_choice(knowledge: Knowledge) -> bool:
    return len(set(_distinct_choices(knowledge).values())) > 1
