"""How each card looks on a page, and what a screen reader calls it."""

from functools import lru_cache
from typing import NamedTuple

from spades_log.game.cards import JOKERS, STANDARD_CARDS, SUIT_NAMES, Deck, format_card

_RANK_NAMES = {"A": "ace", "K": "king", "Q": "queen", "J": "jack", "T": "10"}
_JOKERS = {"BJ": ("Big", "big joker"), "LJ": ("Lil", "little joker")}
# Without this, a phone draws a suit as a coloured emoji.
_AS_TEXT = "\ufe0e"


class Face(NamedTuple):
    rank: str
    suit: str
    spoken: str
    # Its style: red, joker, and trump where it counts as a spade without looking like one.
    classes: str


@lru_cache(maxsize=32)
def faces_of(deck: Deck) -> dict[str, Face]:
    return {card: _face(card, is_raised=deck.suit[card] != card[1]) for card in deck.cards}


def faces_of_every_card() -> dict[str, Face]:
    return {card: _face(card, is_raised=False) for card in (*STANDARD_CARDS, *JOKERS)}


def _face(card: str, is_raised: bool) -> Face:
    if card in _JOKERS:
        rank, spoken = _JOKERS[card]
        return Face(rank, "★", spoken, "joker trump" if is_raised else "joker")
    printed = format_card(card)
    spoken = f"{_RANK_NAMES.get(card[0], card[0])} of {SUIT_NAMES[card[1]]}s" + (", a spade here" if is_raised else "")
    classes = [*(["red"] if card[1] in "DH" else []), *(["trump"] if is_raised else [])]
    return Face(printed[:-1], printed[-1] + _AS_TEXT, spoken, " ".join(classes))
