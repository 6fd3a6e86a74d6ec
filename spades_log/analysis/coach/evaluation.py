"""What each draw, bid or card is worth, from what its player could see: which choices to try, and on how many deals."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from spades_log.analysis.bits import layout_of
from spades_log.analysis.coach.draws import DrawSampler
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.results import DROP, KEEP, LEAST_GRADED, POINTS_FOR_A_WIN, Choice, Option
from spades_log.analysis.coach.sampling import Sampler
from spades_log.analysis.coach.trial import Gap, Trial
from spades_log.analysis.coach.values import may_end
from spades_log.game.setup import Setup
from spades_log.game.standing import Standing

# A review has hundreds of decisions to weigh, and advice only one.
USUAL_DEALS = {"two": 480, "three": 300, "partners": 280, "solo": 280}
_DEALS_FOR_ADVICE = {"two": 800, "three": 500, "partners": 600, "solo": 600}
# A bid or a draw is worth more care than a card: more hangs on the deal, and a bid's odds are shown.
_MORE_BEFORE_THE_PLAY = 2
# Each round of a first look goes on to this share of the deals.
_ROUNDS = (0.25, 1)
_ROUNDS_FOR_A_BID = (0.05, 0.3, 1)
# A choice stays in while it is within this many standard errors of the best, and might beat it by this many points.
_IN_REACH, _WORTH_KNOWING = 2.0, 0.5
# In points. It is the least that a choice costs which can't be called as good as the best.
_A_LITTLE = 1.0
_DEALS_FOR_FAIR_ODDS = 160
_NIL_WORTH_ODDS = 0.15
# A second look ends when a cost is known to within so many points, or such a share of itself. The grades are at least
# 7 points and a factor of 2.4 apart, so another seed then seldom skips one.
_SURE_TO_POINTS, _SURE_TO_A_SHARE = 2.7, 0.2
_MOST_RIVALS = 3
# Advice goes on until the best few are known against each other to within so many points.
_ADVICE_SURE_TO = 1.5
# At most, as multiples of the first look's deals.
_MOST_FOR_A_COST, _MOST_FOR_ADVICE = 12, 4
# The chance of ending the game, from which choices are compared by winning it. So many deals tell.
_MAY_WELL_END, _DEALS_FOR_THE_END = 0.1, 40
_FIRST_LOOK, _SECOND_LOOK, _LOOK_AT_THE_END = range(3)


class Effort(NamedTuple):
    # None is the usual number for the variant.
    deals: int | None = None
    seed: int = 0

    def deals_for(self, setup: Setup) -> int:
        return self.deals or USUAL_DEALS[setup.seating.variant.name]


class Evaluation:
    """One decision. Options come the best first: by points, or where the game may well end, by winning it."""

    def __init__(self, knowledge: Knowledge, effort: Effort, standing: Standing | None = None) -> None:
        self._knowledge, self._effort, self._standing = knowledge, effort, standing
        self._stands_for = _distinct_choices(knowledge)
        self._choices = list(dict.fromkeys(self._stands_for.values()))
        self._sampler = DrawSampler(knowledge) if knowledge.decision == "draw" else Sampler(knowledge)

    def best(self) -> Option:
        """The choice to make, with no time spent on the order of the others."""
        trial, best = self._first_look(self._deals(_DEALS_FOR_ADVICE), None)
        return self._option(trial, best, best, 0)

    def advice(self) -> list[Option]:
        """Every choice. Those whose order might be only noise are given the same worth."""
        trial, deals, contenders = self._trial(_FIRST_LOOK), self._deals(_DEALS_FOR_ADVICE), self._choices
        for size in (math.ceil(deals / 2), *[deals] * _MOST_FOR_ADVICE):
            trial.draw_deals(size)
            trial.play_out(contenders)
            best = trial.best_of(contenders)
            contenders = [best, *_in_reach(trial, best, contenders)]
            if all(trial.gap(best, choice).noise <= _ADVICE_SURE_TO for choice in contenders):
                break
        options, leader, cost = [], best, 0.0
        for choice in sorted(self._choices, key=lambda choice: trial.gap(best, choice).points):
            behind = trial.gap(leader, choice)
            if behind.points > _IN_REACH * behind.noise:
                leader, cost = choice, trial.gap(best, choice).points
            is_passed_over = choice != best and trial.is_a_bluff(choice)
            options.append(self._option(trial, best, choice, max(cost, _A_LITTLE) if is_passed_over else cost))
        return self._in_order(options, best)

    def against(self, made: Choice, on_doubt: Callable[[Choice], object] = lambda _: None) -> list[Option]:
        """Every choice, where what matters is the cost of the one that was made.

        If that may earn a grade, `on_doubt` is told what seems better, and the two are weighed again on fresh deals.
        Among many choices one looks good by luck, and fresh deals are free of that.
        """
        if made not in self._stands_for:
            return []
        made, deals = self._stands_for[made], self._deals(USUAL_DEALS)
        first, best = self._first_look(deals, made)
        last, finalists = first, [best, made]
        if rivals := _rivals(first, made, first.choices)[:_MOST_RIVALS]:
            on_doubt(rivals[0])
            finalists = [made, *rivals]
            last, best = self._second_look(deals, made, rivals)
        options = {}
        for choice in self._choices:
            trial = last if choice in finalists else first
            gap = trial.gap(best, choice)
            # One that had only a glance is not called as good as the best, unless it came out just the same.
            cost = _beyond_doubt(gap) if choice in finalists else max(gap.points, min(_A_LITTLE, gap.noise))
            option = self._option(trial, best, choice, cost, anchor=last)
            options[choice] = option._replace(doubt=max(0.0, gap.points - cost))
        return self._in_order(list(options.values()), best)

    def _deals(self, usual: Mapping[str, int]) -> int:
        deals = self._effort.deals or usual[self._knowledge.position.setup.seating.variant.name]
        return deals if self._knowledge.decision == "play" else _MORE_BEFORE_THE_PLAY * deals

    def _trial(self, look: int) -> Trial:
        return Trial(self._knowledge, self._sampler, [self._effort.seed, look], self._standing_to_win_from)

    @cached_property
    def _standing_to_win_from(self) -> Standing | None:
        """The standing, if the game may well end. That is settled with no seed, so that all seeds have one measure."""
        if self._standing is None or not may_end(self._knowledge.position, self._standing):
            return None
        trial = Trial(self._knowledge, self._sampler, [0, _LOOK_AT_THE_END], self._standing)
        trial.draw_deals(_DEALS_FOR_THE_END)
        trial.play_out(self._choices)
        return self._standing if trial.chance_of_ending() >= _MAY_WELL_END else None

    def _first_look(self, deals: int, made: Choice | None) -> tuple[Trial, Choice]:
        """Try every choice on a few deals, and those that still matter on more and more."""
        trial, wanted = self._trial(_FIRST_LOOK), self._choices
        trial.draw_deals(deals)
        for share in _ROUNDS_FOR_A_BID if self._knowledge.decision == "bid" else _ROUNDS:
            trial.play_out(wanted, max(1, round(share * deals)))
            best = trial.best_of(wanted)
            if not (wanted := self._worth_more_deals(trial, wanted, best, made)):
                break
        return trial, best

    def _worth_more_deals(
        self, trial: Trial, choices: Sequence[Choice], best: Choice, made: Choice | None
    ) -> list[Choice]:
        wanted = _in_reach(trial, best, choices)
        if made is not None:
            gaps = [trial.gap(each, made) for each in choices]
            may_cost = max(gap.points + _IN_REACH * gap.noise for gap in gaps) >= LEAST_GRADED
            # A second look is then due in any case, and has room for all the contenders.
            is_for_a_second_look = trial.gap(best, made).points >= LEAST_GRADED and len(wanted) < _MOST_RIVALS
            wanted = [*wanted, made] if may_cost and not is_for_a_second_look else []
        has_fair_odds = made is not None and trial.deals_played(made) >= _DEALS_FOR_FAIR_ODDS
        if self._knowledge.decision == "bid" and (wanted or not has_fair_odds):
            has_nil_odds = 0 in choices and self._option(trial, best, 0, 0).made > _NIL_WORTH_ODDS
            wanted += [best if made is None else made, *([0] if has_nil_odds else [])]
            # A good bid's verdict gives the odds of one more, and a glance is too little for that.
            if isinstance(made, int) and made and made + 1 in choices and not has_fair_odds:
                wanted.append(made + 1)
        return list(dict.fromkeys([best, *wanted])) if wanted else []

    def _second_look(self, deals: int, made: Choice, rivals: Sequence[Choice]) -> tuple[Trial, Choice]:
        trial, more = self._trial(_SECOND_LOOK), deals
        while True:
            trial.draw_deals(more)
            trial.play_out([made, *rivals])
            rival = trial.best_of(rivals)
            cost, noise = trial.gap(rival, made)
            sure_to = max(_SURE_TO_POINTS, _SURE_TO_A_SHARE * cost)
            room = _MOST_FOR_A_COST * deals - trial.deals_drawn
            if noise <= sure_to or not room or not _rivals(trial, made, rivals):
                return trial, trial.best_of([made, rival])
            rivals = [rival, *_rivals(trial, made, _in_reach(trial, rival, rivals))]
            # The noise falls with the root of the number of deals. It may be plain sooner, so it goes in steps.
            needed = round(trial.deals_drawn * (noise / sure_to) ** 2) - trial.deals_drawn
            more = min(room, max(deals // 2, min(needed, trial.deals_drawn)))

    def _option(self, trial: Trial, best: Choice, choice: Choice, cost: float, anchor: Trial | None = None) -> Option:
        """A choice that costs so much against the best. The best's own worth is taken from the `anchor`."""
        anchor, knowledge, prospects = anchor or trial, self._knowledge, trial.prospects(choice)
        is_a_nil = choice == 0 or knowledge.position.bidding.is_nil(knowledge.seat)
        made = prospects.nils_made[knowledge.seat] if is_a_nil else prospects.made[knowledge.side]
        if trial.standing is None:
            return Option(choice, anchor.lead(best) - cost, made, prospects)
        wins = max(0.0, round(anchor.chance_of_winning(best), 3) - round(cost / POINTS_FOR_A_WIN, 3))
        return Option(choice, anchor.lead(best) - trial.gap_in_lead(best, choice), made, prospects, wins)

    def _in_order(self, options: Sequence[Option], best: Choice) -> list[Option]:
        """With each card that another was tried for. Among equals, the best comes first, and then the safest."""
        by_choice = {option.choice: option for option in options}
        every = [by_choice[tried]._replace(choice=choice) for choice, tried in self._stands_for.items()]
        return sorted(
            every, key=lambda each: (-(each.wins or 0), -each.value, self._stands_for[each.choice] != best, -each.made)
        )


def _in_reach(trial: Trial, best: Choice, choices: Sequence[Choice]) -> list[Choice]:
    """The other choices that may yet prove the best."""
    gaps = {choice: trial.gap(best, choice) for choice in choices if not trial.is_a_bluff(choice)}
    return [choice for choice, gap in gaps.items() if _IN_REACH * gap.noise - gap.points > _WORTH_KNOWING]


def _rivals(trial: Trial, made: Choice, choices: Sequence[Choice]) -> list[Choice]:
    """The choices that may be better than the one that was made by enough for a grade, the likeliest first."""
    gaps = {choice: trial.gap(choice, made) for choice in choices if not trial.is_a_bluff(choice)}
    rivals = [choice for choice, gap in gaps.items() if gap.points + gap.noise >= LEAST_GRADED]
    # One that dropped out after a few deals has a noisy gap, and so comes last.
    return sorted(rivals, key=lambda choice: (-trial.deals_played(choice), -gaps[choice].points))


def _beyond_doubt(gap: Gap) -> float:
    """The part of a gap that is not noise. It rises smoothly from 0, so that no cost falls off a cliff."""
    return max(0.0, gap.points - 2 * gap.noise**2 / gap.points) if gap.points > 0 else 0.0


def _distinct_choices(knowledge: Knowledge) -> dict[Choice, Choice]:
    """Each legal choice, and the one that is tried for it. Two cards with no live card between them are equal."""
    position, deck = knowledge.position, knowledge.position.setup.deck
    if knowledge.decision == "draw":
        return {KEEP: KEEP, DROP: DROP}
    if knowledge.decision == "bid":
        is_for_the_team = knowledge.is_for_the_team
        bids = position.legal_team_bids(knowledge.side) if is_for_the_team else position.legal_bids(knowledge.seat)
        return {bid.tricks: bid.tricks for bid in bids}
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


def best_choice(knowledge: Knowledge, standing: Standing) -> Choice:
    """What the coach itself does. It spends no deals on a plain draw, or on cards that are all alike."""
    if knowledge.decision == "draw":
        for choice in (KEEP, DROP):
            if DrawSampler(knowledge).is_plainly_right(choice):
                return choice
    if not has_a_choice(knowledge):
        return next(iter(_distinct_choices(knowledge)))
    return Evaluation(knowledge, Effort(), standing).best().choice
