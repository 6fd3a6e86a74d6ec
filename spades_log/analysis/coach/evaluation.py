"""What each draw, bid or card is worth, from what its player could see.

Every choice is played out on the same few deals, and those that might still be the best on many more.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spades_log.analysis.bits import layout_of
from spades_log.analysis.coach.draws import DrawSampler
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.playouts import Floats
from spades_log.analysis.coach.results import DROP, KEEP, Choice, Option, Prospects
from spades_log.analysis.coach.rollouts import Ends, try_choices
from spades_log.analysis.coach.sampling import Deals, Sampler
from spades_log.analysis.coach.values import SideResults, game_chances, lead, may_end
from spades_log.game.setup import Setup
from spades_log.game.standing import Standing

USUAL_DEALS = {"two": 2000, "three": 1000, "partners": 1000, "solo": 1000}
_SHARE_FOR_ALL = 0.2
# A bid is worth more care than a card: there are few of them, and their odds are shown.
_MORE_FOR_A_BID = 2
# A choice stays in while it is within this many standard errors of the best.
_IN_REACH = 2.5
# More playouts than this at once no longer fit in the processor's cache.
_MOST_IN_STEP = 16_000
# Chances, below which a Nil's exact odds and the end of the game are of no interest.
_NIL_WORTH_ODDS, _MAY_WELL_END = 0.15, 0.1


class Effort(NamedTuple):
    # None is the usual number for the variant.
    deals: int | None = None
    seed: int = 0

    def deals_for(self, setup: Setup) -> int:
        return self.deals or USUAL_DEALS[setup.seating.variant.name]


class _Tried(NamedTuple):
    """One choice on one round of deals."""

    ends: Ends
    results: list[SideResults]
    leads: Floats


class _Round(NamedTuple):
    weights: Floats
    tried: dict[Choice, _Tried]


class Evaluation:
    """One decision. `options` are the best first."""

    def __init__(self, knowledge: Knowledge, effort: Effort, also: Choice | None = None) -> None:
        """`also` is a choice to be measured with care even if it is clearly not the best."""
        self._knowledge = knowledge
        self._rng = np.random.default_rng([knowledge.seed, effort.seed])
        self._sampler = DrawSampler(knowledge) if knowledge.decision == "draw" else Sampler(knowledge)
        is_a_bid = knowledge.decision == "bid"
        self._stands_for = _distinct_choices(knowledge)
        choices = list(dict.fromkeys(self._stands_for.values()))
        for_a_card = effort.deals_for(knowledge.position.setup)
        deals = for_a_card * (_MORE_FOR_A_BID if is_a_bid else 1)
        few = max(1, round(for_a_card * _SHARE_FOR_ALL))
        self._rounds = [self._round(choices, few)]
        leader = max(choices, key=lambda choice: self._gap(choice, choices[0])[0])
        gaps = {choice: self._gap(leader, choice) for choice in choices}
        in_reach = [choice for choice, (gap, noise) in gaps.items() if gap <= _IN_REACH * noise]
        if 0 in choices and 0 not in in_reach and self._made(0, self._prospects(0)) > _NIL_WORTH_ODDS:
            in_reach.append(0)
        also_tried = [self._stands_for[also]] if also in self._stands_for and also is not None else []
        again = list(dict.fromkeys([*in_reach, *also_tried]))
        if len(again) > 1 or is_a_bid:
            self._rounds.append(self._round(again, max(1, deals - few)))
        self._best = max(in_reach, key=lambda choice: self._gap(choice, leader)[0])
        self.options = self._options()

    def with_game_chances(self, options: Sequence[Option], standing: Standing) -> list[Option]:
        """These options, each with its chance of winning the game, unless the hand is unlikely to end it."""
        position, side = self._knowledge.position, self._knowledge.side
        if not may_end(position.setup, standing):
            return list(options)
        ends, wins = {}, {}
        for choice in {self._stands_for[option.choice] for option in options}:
            rounds = self._rounds_with(choice)
            by_round = [game_chances(position, *each.tried[choice].ends, side, standing) for each in rounds]
            ends[choice], wins[choice] = _mean(rounds, [np.array(figures) for figures in by_round])
        if max(ends[self._stands_for[option.choice]] for option in options[:2]) < _MAY_WELL_END:
            return list(options)
        return [option._replace(wins=float(wins[self._stands_for[option.choice]])) for option in options]

    def _round(self, choices: Sequence[Choice], how_many: int) -> _Round:
        deals: Deals = self._sampler.deals(how_many, self._rng)
        size, tried = len(deals.weights), {}
        at_once, luck = max(1, _MOST_IN_STEP // size), self._rng.integers(1 << 62)
        for first in range(0, len(choices), at_once):
            some = choices[first : first + at_once]
            ends = try_choices(self._knowledge, some, deals.hands, np.random.default_rng(luck))
            results = ends.results(self._knowledge.position)
            leads = lead([side.worth for side in results], self._knowledge.side)
            for place, choice in enumerate(some):
                own = slice(place * size, (place + 1) * size)
                own_results = [SideResults(*(figure[own] for figure in side)) for side in results]
                tried[choice] = _Tried(ends.part(own.start, own.stop), own_results, leads[own])
        return _Round(deals.weights * how_many, tried)

    def _rounds_with(self, *choices: Choice) -> list[_Round]:
        return [each for each in self._rounds if all(choice in each.tried for choice in choices)]

    def _gap(self, choice: Choice, other: Choice) -> tuple[float, float]:
        """How much better the choice did on the deals that both were tried on, and the standard error of that."""
        rounds = self._rounds_with(choice, other)
        weights = np.concatenate([each.weights for each in rounds])
        gaps = np.concatenate([each.tried[choice].leads - each.tried[other].leads for each in rounds])
        mean = (weights * gaps).sum() / weights.sum()
        return float(mean), float(np.sqrt(((weights * (gaps - mean)) ** 2).sum()) / weights.sum())

    def _options(self) -> list[Option]:
        rounds = self._rounds_with(self._best)
        best_value = float(_mean(rounds, [each.tried[self._best].leads for each in rounds]))
        distinct = {}
        for choice in self._rounds[0].tried:
            (gap, noise), prospects = self._gap(self._best, choice), self._prospects(choice)
            distinct[choice] = Option(
                choice, best_value - max(0.0, gap), noise, self._made(choice, prospects), prospects
            )
        options = [distinct[tried]._replace(choice=choice) for choice, tried in self._stands_for.items()]
        return sorted(options, key=lambda option: (-option.value, self._stands_for[option.choice] != self._best))

    def _prospects(self, choice: Choice) -> Prospects:
        rounds = self._rounds_with(choice)
        means = SideResults(*_mean(rounds, [np.array(each.tried[choice].results) for each in rounds]).T.tolist())
        nils_made = _mean(rounds, [each.tried[choice].ends.won == 0 for each in rounds]).tolist()
        return Prospects(**means._asdict(), nils_made=nils_made)

    def _made(self, choice: Choice, prospects: Prospects) -> float:
        knowledge = self._knowledge
        if choice == 0 or knowledge.position.bidding.is_nil(knowledge.seat):
            return prospects.nils_made[knowledge.seat]
        return prospects.made[knowledge.side]


def _mean(rounds: Sequence[_Round], figures: Sequence[NDArray[Any]]) -> Floats:
    """Over all the deals of these rounds. Each round's figures have the deal as their last axis."""
    totals = [(of_round * each.weights).sum(axis=-1) for each, of_round in zip(rounds, figures, strict=True)]
    mean: Floats = np.sum(totals, axis=0) / sum(each.weights.sum() for each in rounds)
    return mean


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
