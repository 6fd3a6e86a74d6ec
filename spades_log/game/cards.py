"""Cards, and the deck that gives each its suit and strength."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from spades_log.game.words import fold

RANKS = "23456789TJQKA"
SUITS = "CDHS"
SPADES = "S"
SIDE_SUITS = "CDH"
JOKERS = ("BJ", "LJ")
STANDARD_CARDS = tuple(rank + suit for suit in SUITS for rank in RANKS)
TRICKS = 13
SUIT_NAMES = {"C": "club", "D": "diamond", "H": "heart", "S": "spade"}

_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))
# Phones add a variation selector after a suit symbol.
_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")
_ALL_CARDS = frozenset(STANDARD_CARDS + JOKERS)


def parse_card(text: str) -> str | None:
    """The card that `10h`, `q♠` or `KH` means, or None."""
    card = fold(text).translate(_LETTERS).upper().replace("10", "T")
    return card if card in _ALL_CARDS else None


def show_card(card: str) -> str:
    return card if card in JOKERS else card[0].replace("T", "10") + _SYMBOLS[card[1]]


def show_cards(cards: Iterable[str]) -> str:
    return " ".join(map(show_card, cards))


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
        return self.strength[card] > self.strength[best] if suit == self.suit[best] else suit == SPADES

    def winner(self, trick: Sequence[str]) -> int:
        """The position of the card that wins."""
        best = 0
        for position in range(1, len(trick)):
            if self.beats(trick[position], trick[best]):
                best = position
        return best

    def in_order(self, cards: Iterable[str]) -> list[str]:
        """Suit by suit, weakest first."""
        return sorted(cards, key=self.strength.__getitem__)


@lru_cache(maxsize=32)
def deck_of(high_trumps: tuple[str, ...] = (), removed: tuple[str, ...] = ()) -> Deck:
    return Deck(high_trumps, removed)


def owed_suits(led: str | None, spades_open: bool) -> str:
    """The suits that a player must play from if able: the suit led, or on a lead no spade until they are open."""
    return led or (SUITS if spades_open else SIDE_SUITS)


def legal_plays(deck: Deck, held: Sequence[str], led: str | None, spades_open: bool) -> list[str]:
    owed = owed_suits(led, spades_open)
    return [card for card in held if deck.suit[card] in owed] or list(held)
