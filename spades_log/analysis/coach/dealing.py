"""Dealing cards into piles of given sizes, where each card has its own odds of going to each pile."""

import math
from collections.abc import Sequence

import numpy as np

from spades_log.analysis.coach.playouts import Bits, Floats


class Dealer:
    """A deal is as likely as the product of its cards' odds. Odds of 0 keep a card out of a pile.

    A state is the room that is left in all piles but the last, whose room follows from it.
    """

    def __init__(self, cards: Bits, odds: Floats, room: Sequence[int]) -> None:
        """`odds` are by pile and then card."""
        self.cards, self.odds = cards, odds
        shape = [size + 1 for size in room[:-1]]
        states = np.arange(math.prod(shape))
        self._steps = np.array([*(math.prod(shape[pile + 1 :]) for pile in range(len(shape))), 0])
        has_room = np.array([*(states // self._steps[pile] % size > 0 for pile, size in enumerate(shape)), states >= 0])
        after = (states - self._steps[:, None]) * has_room
        # By card, pile and state: the weight of all the ways to go on, once that card has gone to that pile.
        weights, ways_on = odds.T[:, :, None] * has_room, (states == 0).astype(float)
        for of_card in weights[::-1]:
            of_card *= ways_on[after]
            ways_on = of_card.sum(axis=0)
        self.is_possible = bool(ways_on[-1])
        so_far = weights.cumsum(axis=1)
        self._shares = (so_far[:, :-1] / np.maximum(so_far[:, -1:], np.finfo(float).tiny)).astype(np.float32)

    def deal(self, how_many: int, rng: np.random.Generator) -> Bits:
        """Give each pile's cards, in each deal."""
        state = np.full(how_many, self._shares.shape[2] - 1)
        chances = rng.random((len(self.cards), how_many), np.float32)
        piles, each_pile = np.zeros((len(self._steps), how_many), np.int64), np.arange(len(self._steps))[:, None]
        for card, shares, chance in zip(self.cards, self._shares, chances, strict=True):
            pile = (chance >= shares.take(state, axis=1)).sum(axis=0, dtype=np.int8)
            state -= self._steps.take(pile)
            piles |= (pile == each_pile) * card
        return piles


def each_bit(cards: int) -> Bits:
    return np.array([1 << place for place in range(cards.bit_length()) if cards >> place & 1], np.int64)
