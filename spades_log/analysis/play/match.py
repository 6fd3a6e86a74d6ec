"""A match: each deal is played once from every side, so that the luck of the cards cancels."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from spades_log.analysis.play.hand import HandInPlay
from spades_log.analysis.play.loop import play_on
from spades_log.analysis.play.shuffle import Shuffler
from spades_log.analysis.play.turn import Player
from spades_log.game.rules.options import Options
from spades_log.game.scoring import score_side, worth
from spades_log.game.seating import Names
from spades_log.game.setup import Setup, setup_for
from spades_log.game.standing import Standing

# Each deal of a match stands alone, and is played for its points.
_RULES_OF_A_WHOLE_GAME = ("first_hand", "target", "floor", "hands", "max_sets", "sets_in_a_row", "boston_wins")


class MatchResult(NamedTuple):
    """The first player's lead a hand, and its standard error."""

    margin: float
    error: float

    @classmethod
    def of(cls, leads: Sequence[float]) -> "MatchResult":
        return cls(fmean(leads), stdev(leads) / math.sqrt(len(leads)) if len(leads) > 1 else math.inf)


def match_setup(names: Names, options: Options) -> Setup:
    return setup_for(names, {name: value for name, value in options.items() if name not in _RULES_OF_A_WHOLE_GAME})


def deal_of_match(setup: Setup, seed: int, number: int) -> HandInPlay:
    dealer = (number - 1) % setup.seating.size
    return HandInPlay(setup, dealer, Standing.at_start(setup.seating), Shuffler.of(seed, number))


def seated(setup: Setup, side: int, ours: Player, theirs: Player) -> list[Player]:
    return [ours if side_of_seat == side else theirs for side_of_seat in setup.seating.side_of]


def lead_in(hand: HandInPlay, side: int) -> float:
    """A side's `worth` in a finished hand, less the mean of the other sides'."""
    if hand.is_thrown_in:
        return 0
    rules = hand.position.setup.rules
    worths = [worth(rules, score_side(rules, outcome)) for outcome in hand.outcomes()]
    return worths.pop(side) - fmean(worths)


def mirrored_lead(setup: Setup, ours: Player, theirs: Player, seed: int, number: int) -> float:
    leads = []
    for side in setup.seating.sides:
        hand = deal_of_match(setup, seed, number)
        play_on(hand, seated(setup, side, ours, theirs))
        leads.append(lead_in(hand, side))
    return fmean(leads)
