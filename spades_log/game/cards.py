"""Cards, and the deck that gives each its suit and strength."""

from collections.abc import Iterable
from functools import lru_cache

from spades_log.text import fold

RANKS = "23456789TJQKA"
SUITS = "CDHS"
SPADES = "S"
CLUBS = "C"
SIDE_SUITS = "CDH"
JOKERS = ("BJ", "LJ")
STANDARD_CARDS = tuple(rank + suit for suit in SUITS for rank in RANKS)
SUIT_NAMES = {"C": "club", "D": "diamond", "H": "heart", "S": "spade"}

_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))
# Phones add a variation selector after a suit symbol.
_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")
_ALL_CARDS = frozenset(STANDARD_CARDS + JOKERS)


def parse_card(text: str) -> str | None:
    """The card that `10h`, `q♠` or `KH` means, or None."""
    card = fold(text).translate(_LETTERS).upper().replace("10", "T")
    return card if card in _ALL_CARDS else None


def format_card(card: str) -> str:
    if card in JOKERS:
        return card
    return card[0].replace("T", "10") + _SYMBOLS[card[1]]


def format_cards(cards: Iterable[str]) -> str:
    return " ".join(format_card(card) for card in cards)


class Deck:
    """The cards in play. A high trump is a spade in every respect, whatever is printed on it."""

    def __init__(self, high_trumps: tuple[str, ...], removed: tuple[str, ...]) -> None:
        plain = [card for card in STANDARD_CARDS if card not in high_trumps and card not in removed]
        self.cards = (*plain, *reversed(high_trumps))
        self.suit = {card: card[1] for card in plain} | dict.fromkeys(high_trumps, SPADES)
        self.of_suit = {suit: [card for card in self.cards if self.suit[card] == suit] for suit in SUITS}
        self.strength = {card: place for place, card in enumerate(self.cards)}

    def beats(self, card: str, best: str) -> bool:
        """Whether `card` takes a trick that `best` is winning."""
        suit = self.suit[card]
        if suit == self.suit[best]:
            return self.strength[card] > self.strength[best]
        return suit == SPADES

    def in_order(self, cards: Iterable[str]) -> list[str]:
        """Suit by suit, weakest first."""
        return sorted(cards, key=self.strength.__getitem__)


@lru_cache(maxsize=32)
def deck_of(high_trumps: tuple[str, ...] = (), removed: tuple[str, ...] = ()) -> Deck:
    return Deck(high_trumps, removed)
