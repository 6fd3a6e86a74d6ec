"""The rule of thumb for drawing and bidding: what a hand is worth at a glance."""

import math
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from statistics import fmean, pstdev
from typing import Any, NamedTuple

from spades_log.analysis.bits import CardBits, CardSet, Condition, Quantity, count, either, layout_of
from spades_log.analysis.bots.weights import NIL_WEIGHTS, TRICK_WEIGHTS
from spades_log.game.bids import NIL, Bidding, objection_to
from spades_log.game.cards import Deck, deck_of
from spades_log.game.setup import Setup

# A Nil wants its first, second and third lowest cards in a side suit to be at least this deep.
_LOW_ENOUGH = ((1, 10), (1, 8), (1, 5), (2, 7), (2, 4), (3, 5), (3, 2))
_HANDS_SAMPLED = 500


class _BidHabits(NamedTuple):
    """How a bot shades its bids, in tricks. These did best when the rule played itself."""

    # How far below its tricks a hand is bid.
    caution: float
    # What is added for each trick that another's bid falls short of the expected, and for another's Nil.
    heed: float
    after_a_nil: float = 0
    # Not in tricks: the least chance at which Nil is bid.
    odds_for_nil: float = 0.62
    # How much less a strong player bids than this rule does. It was measured on the coach's own bids.
    experts_caution: float = 0


_HABITS = {
    "two": _BidHabits(0.8, 0.35, after_a_nil=2, odds_for_nil=0.6),
    "two_dealt": _BidHabits(0.9, 0.35, after_a_nil=2, odds_for_nil=0.6),
    "three": _BidHabits(0.7, 0.1, odds_for_nil=0.52),
    "partners": _BidHabits(0.3, 0.25, experts_caution=0.15),
    "solo": _BidHabits(0.5, 0.15),
}


class _TrickFeatures:
    def __init__(self, layout: CardBits, hand_size: int) -> None:
        self._layout, self._hand_size = layout, hand_size
        tiers = [layout.at_depths(*depths) for depths in ((0, 0), (1, 1), (2, 2), (3, 3), (4, 6))]
        self._honours = [tier & suits for suits in (~layout.spades, layout.spades) for tier in tiers]

    def of(self, hand: CardSet) -> list[Quantity]:
        spades = count(hand & self._layout.spades)
        lengths = [count(hand & suit) for suit in self._layout.side_suits]
        usual = self._hand_size // 4
        shortness = sum(_positive(usual - length) for length in lengths)
        return [
            *(count(hand & honours) for honours in self._honours),
            spades,
            _positive(spades - usual),
            shortness,
            shortness - _positive(shortness - spades),
            sum(_positive(length - usual - 1) for length in lengths),
        ]


class Strength:
    def __init__(self, setup: Setup, layout: CardBits) -> None:
        self._setup, self._layout = setup, layout
        weights = setup.seating.variant.weights
        self._trick_weights: tuple[float, ...] = TRICK_WEIGHTS[weights]
        self._nil_weights = NIL_WEIGHTS[weights]
        self._habits = _HABITS[weights]
        self._features = _TrickFeatures(layout, setup.hand_size)
        # The weights were fitted to the standard deck. Where hands keep their size, another deck may be far from it.
        self._is_rescaled = bool(setup.seating.variant.hand_size and (setup.rules.removed or setup.rules.high_trumps))
        if self._is_rescaled:
            self._trick_weights = _rescaled(self._trick_weights, setup.deck, setup.hand_size)
        self.kept_for_tricks = layout.spades | layout.at_depths(0, 2)
        self.kept_for_nil = layout.at_depths(4) & ~layout.spades

    def trick_features(self, hand: CardSet) -> list[Quantity]:
        return self._features.of(hand)

    def nil_features(self, hand: CardSet) -> list[Quantity]:
        layout, features = self._layout, self.trick_features(hand)
        lengths = [count(hand & suit) for suit in layout.side_suits]
        for place, depth in _LOW_ENOUGH:
            lacking = 0
            for suit, length in zip(layout.side_suits, lengths, strict=True):
                low = count(hand & (suit & layout.at_depths(depth)))
                lacking = lacking + ((low < place) & (low < length))
            features.append(lacking)
        return features

    def tricks(self, hand: CardSet) -> Any:
        """The tricks that the hand takes on average, if everyone tries for all that they can."""
        return _weighted(self._trick_weights, self.trick_features(hand))

    def nil_chance(self, hand: CardSet) -> Any:
        return 1 / (1 + math.e ** -_weighted(self._nil_weights, self.nil_features(hand)))

    def usual_bid(self, hand: CardSet, earlier: Sequence[Quantity]) -> Any:
        """What the rule of thumb bids after these bids by others, before it is rounded."""
        habits, tricks = self._habits, self.tricks(hand)
        expected = (self._setup.hand_size - tricks) / (self._setup.seating.size - 1) - habits.caution
        bid = tricks - habits.caution
        for other in earlier:
            bid = bid + either(other == 0, habits.after_a_nil, habits.heed * (expected - other))
        return bid

    def experts_bid(self, hand: CardSet, earlier: Sequence[Quantity]) -> Any:
        """What the coach expects of others. If it took them to be bolder, it would think its own contracts riskier."""
        return self.usual_bid(hand, earlier) - self._habits.experts_caution

    def draws_for_nil(self, bidding: Bidding, seat: int, drawn: CardSet) -> Condition:
        """Whether a Nil is bid already, or half the hand is drawn with no spade or honour to speak of."""
        if bidding.is_nil(seat):
            return True
        if bidding.bids_itself or objection_to(self._setup.rules, NIL):
            return False
        dangerous = self._layout.at_depths(0, 1) | (self._layout.spades & self._layout.at_depths(0, 8))
        return (
            (count(drawn) > self._setup.hand_size // 2)
            & (count(drawn & ~self.kept_for_nil) <= 2)
            & (drawn & dangerous == 0)
        )

    def bids_nil(self, hand: CardSet) -> Condition:
        # The odds can't be rescaled as the tricks are, and two who deal hardly ever hold a Nil.
        if self._is_rescaled or objection_to(self._setup.rules, NIL):
            return hand < 0
        return self.nil_chance(hand) >= self._habits.odds_for_nil


@lru_cache(maxsize=32)
def _rescaled(weights: tuple[float, ...], deck: Deck, hand_size: int) -> tuple[float, ...]:
    """Weights by which this deck's hands are worth what the standard deck's are, on average and in their spread.

    In a short deck every hand is full of honours, and yet there are no more tricks to take.
    """
    standard, own = (_sampled_worths(weights, each, hand_size) for each in (deck_of(), deck))
    stretch = pstdev(standard) / pstdev(own)
    *of_features, intercept = (stretch * weight for weight in weights)
    return (*of_features, intercept + fmean(standard) - stretch * fmean(own))


def _sampled_worths(weights: Sequence[float], deck: Deck, hand_size: int) -> list[float]:
    layout, rng = layout_of(deck), Random(0)
    features = _TrickFeatures(layout, hand_size)
    hands = (layout.of(rng.sample(deck.cards, hand_size)) for _ in range(_HANDS_SAMPLED))
    return [_weighted(weights, features.of(hand)) for hand in hands]


def _positive(number: Quantity) -> Quantity:
    return number * (number > 0)


def _weighted(weights: Sequence[float], features: Sequence[Quantity]) -> Any:
    """The weighted sum of the features. The last weight is the intercept."""
    return sum((weight * feature for weight, feature in zip(weights, features, strict=False)), weights[-1])
