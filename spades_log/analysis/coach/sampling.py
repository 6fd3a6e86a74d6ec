"""Dealing the cards that a player cannot see, in ways that fit all that they know.

Every deal fits the cards and the voids by construction, so nothing is ever dealt again. The bids, and the cards that
others chose to play, only make some deals more likely than others.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spades_log.analysis.bits import layout_of
from spades_log.analysis.bots.strength import Strength
from spades_log.analysis.coach.dealing import Dealer, each_bit
from spades_log.analysis.coach.inference import Clue, clues_in_bids, clues_in_plays, odds_from
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.playouts import Bits, Floats

# How many deals are made for each that is kept, where there are bids to fit.
_CANDIDATES = 3
# The clues are read on so many deals.
_DEALS_FOR_CLUES = 500
# The odds that a card worth keeping is in the hand and not the discards, against those of any other card.
_ODDS_OF_A_KEEPER = 8
_LEAST_SHARE_THAT_COUNTS = 0.04


class Deals(NamedTuple):
    """Sampled deals and their weights, which add up to 1. `hands` are by seat."""

    hands: Bits
    weights: Floats


class Sampler:
    """What it makes of the clues depends on the knowledge alone, and so is the same for every seed."""

    def __init__(self, knowledge: Knowledge) -> None:
        position, seating = knowledge.position, knowledge.position.setup.seating
        self._knowledge, self._layout = knowledge, layout_of(position.setup.deck)
        played = [self._layout.of(position.cards_played_by(seat)) for seat in seating.seats]
        self._known = [self._layout.of(cards) for cards in position.held]
        if (partner := seating.partner(knowledge.seat)) is not None:
            self._known[partner] |= self._layout.of(knowledge.passed) & ~sum(played) & ~self._known[knowledge.seat]
        self._others = [seat for seat in seating.seats if seat not in knowledge.seats_seen]
        self._have_others_played = any(seat in self._others for seat, _ in position.plays)
        seen = sum(played) | sum(self._known) | self._layout.of(set(knowledge.discards))
        self._cards = each_bit(self._layout.everything & ~seen)
        self._room = [
            position.setup.hand_size - (played[seat] | self._known[seat]).bit_count() for seat in self._others
        ]
        if out_of_play := len(self._cards) - sum(self._room):
            self._room.append(out_of_play)
        self._plain = Dealer(self._cards, self._plain_odds(position.voids()), self._room)
        if not self._plain.is_possible:
            # No deal fits the voids, so somebody has revoked unseen.
            self._plain = Dealer(self._cards, self._plain_odds([""] * seating.size), self._room)

    def any_hands(self, how_many: int, rng: np.random.Generator) -> Bits:
        """Sample hands that fit the cards and the voids, whatever was bid."""
        return self._hands(self._plain, how_many, rng)

    def deals(self, how_many: int, rng: np.random.Generator) -> Deals:
        """Sample at most this many deals, in no order. A likely deal is kept once, with more weight."""
        dealer, by_bids, by_plays = self._guided
        hands = self._fitting_the_bids(dealer, by_bids, how_many, rng)
        # Late in a hand, the same few deals come up again and again.
        hands, weights = _distinct(hands, np.full(how_many, 1 / how_many))
        if len(self._others) == 1 and self._have_others_played:
            weights = weights * self._rest_of_the_fit(by_plays, hands)
            weights /= weights.sum()
        order = rng.permutation(len(weights))
        return Deals(hands[:, order], weights[order])

    def _rest_of_the_fit(self, by_plays: Floats, hands: Bits) -> Floats:
        """What the cards played say of a hand as a whole, beyond the odds of each card.

        With one hidden hand, enough deals still count after this. With more, too few would for a steady grade.
        """
        fit = math.prod(clue.fit for clue in clues_in_plays(self._knowledge, hands))
        return _tempered(fit / self._favour(by_plays, hands))

    def _plain_odds(self, voids: Sequence[str]) -> Floats:
        position, odds = self._knowledge.position, np.ones((len(self._room), len(self._cards)))
        for pile, seat in enumerate(self._others):
            odds[pile] = self._cards & sum(self._layout.suit[suit] for suit in voids[seat]) == 0
            if position.setup.seating.variant.drawn:
                strength = Strength(position.setup, self._layout)
                keepers = strength.kept_for_nil if position.bidding.is_nil(seat) else strength.kept_for_tricks
                odds[pile, self._cards & keepers != 0] *= _ODDS_OF_A_KEEPER
        return odds

    @cached_property
    def _guided(self) -> tuple[Dealer, Floats, Floats]:
        """A dealer whose odds follow the clues, and the factors in those odds from the bids and from the plays."""
        knowledge, rng = self._knowledge, np.random.default_rng(self._knowledge.seed)
        hands = self.any_hands(2 * _DEALS_FOR_CLUES, rng)
        by_bids = self._odds_from(list(clues_in_bids(knowledge, hands)), hands)
        dealer = Dealer(self._cards, self._plain.odds * by_bids, self._room)
        by_plays = np.ones_like(by_bids)
        if self._have_others_played:
            hands = self._fitting_the_bids(dealer, by_bids, _DEALS_FOR_CLUES, rng)
            by_plays = self._odds_from(list(clues_in_plays(knowledge, hands)), hands)
            dealer = Dealer(self._cards, dealer.odds * by_plays, self._room)
        return dealer, by_bids, by_plays

    def _odds_from(self, clues: Sequence[Clue], hands: Bits) -> Floats:
        odds = np.ones_like(self._plain.odds)
        for pile, seat in enumerate(self._others):
            odds[pile] = odds_from(clues, hands, self._cards, seat)
        return odds

    def _hands(self, dealer: Dealer, how_many: int, rng: np.random.Generator) -> Bits:
        hands = np.repeat(np.array(self._known, np.int64)[:, None], how_many, axis=1)
        hands[self._others] |= dealer.deal(how_many, rng)[: len(self._others)]
        return hands

    def _fitting_the_bids(self, dealer: Dealer, by_bids: Floats, how_many: int, rng: np.random.Generator) -> Bits:
        """A bid tells of a hand as a whole. So the dealer's odds only find candidates, and the bid then picks."""
        bidding = self._knowledge.position.bidding
        if not any(bid and not bid.blind for bid in map(bidding.bid_for, self._others)):
            return self._hands(dealer, how_many, rng)
        hands = self._hands(dealer, _CANDIDATES * how_many, rng)
        fit = math.prod(clue.fit for clue in clues_in_bids(self._knowledge, hands))
        weights = _tempered(fit / self._favour(by_bids, hands))
        steps = (np.arange(how_many) + rng.random()) / how_many * weights.sum()
        return hands[:, np.cumsum(weights)[:-1].searchsorted(steps)]

    def _favour(self, odds: Floats, hands: Bits) -> Floats:
        """How much more often each deal comes up under these odds."""
        favour = np.ones(hands.shape[1])
        for seat, of_seat in zip(self._others, odds, strict=False):
            differs = (of_seat != 1) & (of_seat > 0)
            favour *= np.exp(np.log(of_seat[differs]) @ (hands[seat] & self._cards[differs, None] != 0))
        return favour


def _distinct(hands: Bits, weights: Floats) -> Deals:
    in_order = np.lexsort(hands)
    hands = hands[:, in_order]
    firsts = np.flatnonzero(np.diff(hands, prepend=-1).any(axis=0))
    return Deals(hands[:, firsts], np.add.reduceat(weights[in_order], firsts))


def _tempered(weights: Floats) -> Floats:
    """Flatten the weights until enough deals count, rather than resting everything on a handful."""
    while weights.sum() ** 2 < _LEAST_SHARE_THAT_COUNTS * len(weights) * (weights**2).sum():
        weights = weights**0.8
    return weights
