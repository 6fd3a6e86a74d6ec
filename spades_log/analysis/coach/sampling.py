"""Dealing the cards that a player cannot see, in ways that fit all that they know.

Every deal fits the cards and the voids by construction, so nothing is ever dealt again. The bids, and the cards that
others chose to play, only make some deals count for more than others.
"""

import math
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spades_log.analysis.bits import count, layout_of
from spades_log.analysis.bots.strength import Strength
from spades_log.analysis.coach.inference import fit_to_plays
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.playouts import Bits, Floats
from spades_log.game.bids import SUICIDE_BID, is_tied_to_spades
from spades_log.game.cards import SUITS

# How many deals are made for each that is kept, where there are bids to fit.
_CANDIDATES, _CANDIDATES_FOR_A_NIL = 3, 8
_CANDIDATES_FOR_PLAYS, _FEW_ENOUGH_TO_KEEP = 1.5, 0.3
# How far, in tricks, bids stray from the rule of thumb's, and how often one is nothing like it.
_STRAY, _ODD_BID = 0.8, 0.01
_FORCED_NIL = 0.3
# The odds that a card worth keeping is in the hand and not the discards, against those of any other card.
_ODDS_OF_A_KEEPER = 8
_LEAST_SHARE_THAT_COUNTS = 0.04

Indexes = NDArray[np.intp]


class Deals(NamedTuple):
    """Sampled deals and their weights, which add up to 1. `hands` are by seat."""

    hands: Bits
    weights: Floats


class Sampler:
    def __init__(self, knowledge: Knowledge) -> None:
        position, seat = knowledge.position, knowledge.seat
        self._knowledge, self._position, self._setup = knowledge, position, position.setup
        self._layout = layout = layout_of(position.setup.deck)
        self._strength = Strength(position.setup, layout)
        seating = position.setup.seating
        self._others = [other for other in seating.seats if other != seat]
        self._played = [layout.of(position.cards_played_by(each)) for each in seating.seats]
        self._known = [layout.of(cards) for cards in position.held]
        if (partner := seating.partner(seat)) is not None:
            self._known[partner] = layout.of(knowledge.passed) & ~sum(self._played) & ~self._known[seat]
        self._unseen = layout.everything & ~(sum(self._played) | sum(self._known) | layout.of(set(knowledge.discards)))
        self._room = [
            position.setup.hand_size - (self._played[other] | self._known[other]).bit_count() for other in self._others
        ]
        voids = knowledge.position.voids()
        self._voids = [voids[other] for other in self._others]
        self._splits = None if seating.variant.drawn else self._ways_to_split()

    def deals(self, how_many: int, rng: np.random.Generator) -> Deals:
        """Sample at most this many deals, in no order. A likely deal is kept once, with more weight."""
        has_plays = any(seat in self._others for seat, _ in self._position.plays)
        hands, weights = self._that_fit_the_bids(round(how_many * (_CANDIDATES_FOR_PLAYS if has_plays else 1)), rng)
        if has_plays:
            # Late in a hand, the same few deals come up again and again.
            hands, weights = _distinct(hands, weights)
            weights = _tempered(weights * fit_to_plays(self._knowledge, hands))
            if len(weights) > how_many * _FEW_ENOUGH_TO_KEEP:
                hands, weights = _resampled(hands, weights, how_many, rng)
        order = rng.permutation(len(weights))
        return Deals(hands[:, order], weights[order] / weights.sum())

    def _that_fit_the_bids(self, how_many: int, rng: np.random.Generator) -> Deals:
        bids = [self._position.bidding.bid_for(other) for other in self._others]
        telling = [bid for bid in bids if bid and not bid.blind]
        if not telling:
            return Deals(self.any_hands(how_many, rng), np.full(how_many, 1 / how_many))
        is_hard_to_fit = self._setup.rules.bids_spades or any(bid.is_nil for bid in telling)
        hands = self.any_hands(how_many * (_CANDIDATES_FOR_A_NIL if is_hard_to_fit else _CANDIDATES), rng)
        return _resampled(hands, _tempered(self._fit_to_bids(hands)), how_many, rng)

    def any_hands(self, how_many: int, rng: np.random.Generator) -> Bits:
        """Sample hands that fit the cards and the voids, whatever was bid."""
        hands = np.repeat(np.array(self._known)[:, None], how_many, axis=1)
        if self._splits is None:
            hands[self._others[0]] = self._drawn(how_many, rng)
        else:
            hands[self._others] |= self._dealt(self._splits, how_many, rng)
        return hands

    def _drawn(self, how_many: int, rng: np.random.Generator) -> Bits:
        """Sample the only opponent's hand, which is rich in the cards that such a bidder keeps (Pareto sampling)."""
        layout, [room], [voids] = self._layout, self._room, self._voids
        possible = self._unseen & ~sum(layout.suit[suit] for suit in voids)
        if possible.bit_count() < room:
            possible = self._unseen
        is_nil = self._position.bidding.is_nil(self._others[0])
        keepers = self._strength.kept_for_nil if is_nil else self._strength.kept_for_tricks
        cards = each_bit(possible)
        odds = np.where(cards & keepers, _ODDS_OF_A_KEEPER, 1).astype(np.float32)
        chance = rng.random((how_many, len(cards)), np.float32)
        # The card's place rides in the low bits, so that no two ranks tie.
        ranks = (chance / ((1 - chance) * odds)).view(np.int32) & ~63 | np.arange(len(cards), dtype=np.int32)
        ranks.sort(axis=1)
        hand: Bits = cards[ranks[:, :room] & 63].sum(axis=1)
        return hand

    def _ways_to_split(self) -> list[tuple[Indexes, Floats]]:
        """For each suit, its splits among the others, and from each state of their room the ways to go on by each.

        A state is the room left in all hands but the last, whose room follows from it.
        """
        for voids in (self._voids, [""] * len(self._others)):
            shape = [room + 1 for room in self._room[:-1]]
            states = np.indices(shape).reshape(len(shape), -1).T
            ways_on, by_suit = (states == 0).all(axis=1).astype(float), []
            for suit in SUITS:
                cards = (self._unseen & self._layout.suit[suit]).bit_count()
                splits, ways = _splits(cards, tuple(suit in of_seat for of_seat in voids))
                fits = (states[:, None, :] >= splits[None, :, :-1]).all(axis=2)
                after = np.arange(len(states))[:, None] - splits[:, :-1] @ _strides(shape)
                table = fits * ways * ways_on[after * fits]
                by_suit.append((splits, table))
                ways_on = table.sum(axis=1)
            if ways_on[-1]:
                break
            # No deal fits the voids, so somebody has revoked unseen.
        return by_suit

    def _dealt(self, by_suit: Sequence[tuple[Indexes, Floats]], how_many: int, rng: np.random.Generator) -> Bits:
        """Deal the unseen cards to the others, so that every deal that fits is as likely as any other."""
        hands = np.zeros((len(self._others), how_many), np.int64)
        state = np.full(how_many, len(by_suit[0][1]) - 1)
        strides = _strides([room + 1 for room in self._room[:-1]])
        for suit, (splits, table) in zip(reversed(SUITS), reversed(by_suit), strict=True):
            so_far = table.cumsum(axis=1)
            shares = so_far / np.maximum(so_far[:, -1:], 1) + np.arange(len(table))[:, None]
            chosen = shares.ravel().searchsorted(state + rng.uniform(1e-9, 1 - 1e-9, how_many)) % len(splits)
            state = state - (splits[:, :-1] @ strides)[chosen]
            cards = self._unseen & self._layout.suit[suit]
            tops, given = _shuffle_prefixes(cards, rng), np.zeros(how_many, np.int64)
            shuffle = rng.integers(len(tops), size=how_many)
            for hand, ends in zip(hands, splits.cumsum(axis=1).T, strict=True):
                top = tops[shuffle, ends[chosen]]
                hand |= top ^ given
                given = top
        return hands

    def _fit_to_bids(self, hands: Bits) -> Floats:
        bidding, seating, strength = self._position.bidding, self._setup.seating, self._strength
        fit, heard = np.ones(hands.shape[1]), list[int]()
        whole = hands | np.array(self._played)[:, None]
        for seat in bidding.order:
            bid = bidding.by_seat[seat]
            if bid and not bid.blind:
                if seat in self._others and is_tied_to_spades(self._setup.rules, bid):
                    fit *= (count(whole[seat] & self._layout.spades) == bid.tricks) + _ODD_BID**3
                elif seat in self._others and bid.is_nil and self._setup.rules.bidding == "suicide":
                    # It may have been forced, or only the lesser evil.
                    fit *= strength.nil_chance(whole[seat]) + _FORCED_NIL
                elif seat in self._others and bid.is_nil:
                    fit *= strength.nil_chance(whole[seat]) ** 2 + _ODD_BID**3
                elif seat in self._others:
                    usual = strength.usual_bid(whole[seat], heard)
                    is_the_least = (
                        bid.tricks == (SUICIDE_BID if self._setup.rules.bidding == "suicide" else 1)
                        or bidding.contract(seating.side_of[seat]) == self._setup.rules.min_bid
                    )
                    fit *= _closeness(np.maximum(usual, bid.tricks) if is_the_least else usual, bid.tricks, _STRAY)
                heard.append(bid.tricks)
        for members, bid in zip(seating.members, bidding.by_team, strict=True):
            if bid and self._setup.rules.bids_spades:
                spades = sum(count(whole[seat] & self._layout.spades) for seat in members if not bidding.is_nil(seat))
                fit *= (spades == bid.tricks) + _ODD_BID**3
            elif bid and not bid.blind:
                usual = sum(strength.usual_bid(whole[seat], []) for seat in members if not bidding.is_nil(seat))
                fit *= _closeness(np.maximum(usual, self._setup.rules.min_bid), bid.tricks, _STRAY * math.sqrt(2))
        return fit


def _resampled(hands: Bits, weights: Floats, how_many: int, rng: np.random.Generator) -> Deals:
    steps = (np.arange(how_many) + rng.random()) / how_many * weights.sum()
    kept, times = np.unique(np.cumsum(weights)[:-1].searchsorted(steps), return_counts=True)
    return Deals(hands[:, kept], times / how_many)


def _distinct(hands: Bits, weights: Floats) -> Deals:
    in_order = np.lexsort(hands)
    hands = hands[:, in_order]
    firsts = np.flatnonzero(np.diff(hands, prepend=-1).any(axis=0))
    return Deals(hands[:, firsts], np.add.reduceat(weights[in_order], firsts))


def _closeness(usual: Floats, bid: int, stray: float) -> Floats:
    return np.exp(-0.5 * ((usual - bid) / stray) ** 2) + _ODD_BID


def _tempered(weights: Floats) -> Floats:
    """Flatten the weights until enough deals count, rather than resting everything on a handful."""
    while weights.sum() ** 2 < _LEAST_SHARE_THAT_COUNTS * len(weights) * (weights**2).sum():
        weights = weights**0.8
    return weights


def each_bit(cards: int) -> Bits:
    return np.array([1 << place for place in range(cards.bit_length()) if cards >> place & 1], np.int64)


def _strides(shape: Sequence[int]) -> Indexes:
    return np.array([math.prod(shape[place + 1 :]) for place in range(len(shape))])


def _shuffle_prefixes(cards: int, rng: np.random.Generator, shuffles: int = 1024) -> Bits:
    """For each shuffle of a suit, the set of its top 0, 1, 2… cards. Deals share these, for speed."""
    bits = each_bit(cards)
    tops = np.zeros((shuffles, len(bits) + 1), np.int64)
    np.cumsum(rng.permuted(np.tile(bits, (shuffles, 1)), axis=1), axis=1, out=tops[:, 1:])
    return tops


@cache
def _splits(cards: int, is_void: tuple[bool, ...]) -> tuple[Indexes, Floats]:
    """Each way to share out a suit by count, and how many ways there are to pick the cards for it."""
    firsts = product(range(cards + 1), repeat=len(is_void) - 1)
    splits = [(*first, cards - sum(first)) for first in firsts if sum(first) <= cards]
    ways = [math.factorial(cards) / math.prod(map(math.factorial, split)) for split in splits]
    return np.array(splits), np.array(ways) * ~(np.array(splits) * is_void).any(axis=1)
