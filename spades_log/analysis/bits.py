"""Sets of cards as the bits of a number.

Everything here takes either one number or a NumPy array with a number for each deal. So it serves both a bot's
single hand and the coach's playouts in step, and a bot needs no NumPy.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from spades_log.game.cards import SIDE_SUITS, SPADES, SUITS, Deck

# Each is one value, or an array of them.
CardSet = Any
Quantity = Any
Condition = Any

_EXPONENT_OF_A_FLOAT = 0x7FF << 52


class CardBits:
    """Which bit is which card. The side suits are interleaved by rank, and every spade is above them.

    So a set's lowest bit is its cheapest card, and the cards that beat one are the higher bits of two suits.
    """

    def __init__(self, deck: Deck) -> None:
        # A card's depth is the number of cards in its suit that beat it.
        self.depth = {card: depth for cards in deck.of_suit.values() for depth, card in enumerate(reversed(cards))}
        self.cards = sorted(deck.cards, key=lambda card: (deck.suit[card] == SPADES, -self.depth[card]))
        self.bit = {card: 1 << place for place, card in enumerate(self.cards)}
        self.suit = {suit: self.of(deck.of_suit[suit]) for suit in SUITS}
        self.spades = self.suit[SPADES]
        self.side_suits = [self.suit[suit] for suit in SIDE_SUITS]
        self.everything = self.of(deck.cards)
        self.suit_at_place = [self.suit[deck.suit[card]] for card in self.cards]
        self._shallower = [self.of(card for card in self.cards if self.depth[card] < depth) for depth in range(55)]

    def of(self, cards: Iterable[str]) -> int:
        return sum(map(self.bit.__getitem__, cards))

    def cards_in(self, bits: int) -> list[str]:
        return [card for card in self.cards if bits & self.bit[card]]

    def at_depths(self, first: int, last: int = 53) -> int:
        return self._shallower[last + 1] & ~self._shallower[first]

    def beating(self, best: CardSet, led_suit: CardSet) -> CardSet:
        return above(best) & (led_suit | self.spades)


@lru_cache(maxsize=32)
def layout_of(deck: Deck) -> CardBits:
    return CardBits(deck)


def lowest(cards: CardSet) -> CardSet:
    return cards & -cards


def highest(cards: CardSet) -> CardSet:
    if isinstance(cards, int):
        return 1 << cards.bit_length() >> 1
    # A float without its fraction is the power of two below it.
    return (cards.astype("float64").view("int64") & _EXPONENT_OF_A_FLOAT).view("float64").astype("int64")


def above(card: CardSet) -> CardSet:
    """The mask of every bit higher than this one."""
    return -(card + card)


def above_all(cards: CardSet) -> CardSet:
    """Every bit higher than all of these, which is every bit if there are none."""
    return -highest(cards + cards + 1)


def count(cards: CardSet) -> Quantity:
    if isinstance(cards, int):
        return cards.bit_count()
    import numpy as np

    return np.bitwise_count(cards).view(np.int8)


def otherwise(cards: CardSet, fallback: CardSet) -> CardSet:
    """These cards, or if there are none, the fallback."""
    return cards | (fallback & ((cards - 1) >> 63))


def either(condition: Condition, if_so: Any, if_not: Any) -> Any:
    """Pick `if_so` where the condition holds, else `if_not`. np.where is slower on a condition with no pattern."""
    return if_not + (if_so - if_not) * condition


def unless(condition: Condition) -> Condition:
    return condition ^ True
