"""The ways to seat a game. The rest of the code asks a variant, and never counts the players."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from spades_log.errors import SpadesError


class Variant(NamedTuple):
    # What the database and the reports group games by.
    name: str
    title: str
    # Which of the bots' and the coach's fitted weights play it.
    weights: str
    # The seats of each side.
    members: tuple[tuple[int, ...], ...]
    # The house rules whose defaults differ here.
    defaults: Mapping[str, Any]
    # The players draw their cards, and discard one for each that they keep. Otherwise the cards are dealt.
    drawn: bool = False
    # The size that the deck must have, or None if any will do that gives everyone a hand.
    deck_size: int | None = 52
    # So many cards are dealt to each, and the rest are never seen. With None, the whole deck is shared out.
    hand_size: int | None = None

    @property
    def size(self) -> int:
        return sum(len(seats) for seats in self.members)

    @property
    def piles(self) -> int:
        """How many hands' worth of cards the deck is shared into, discards included."""
        return 2 * self.size if self.drawn else self.size


TWO = Variant("two", "two players", "two", ((0,), (1,)), {}, drawn=True)
TWO_DEALT = TWO._replace(title="two players who deal", weights="two_dealt", drawn=False, deck_size=None, hand_size=13)
THREE = Variant("three", "three players", "three", ((0,), (1,), (2,)), {"nil_bags": True}, deck_size=None)
PARTNERS = Variant("partners", "partners", "partners", ((0, 2), (1, 3)), {"nil_bags": True, "exchange": 2})
SOLO = Variant("solo", "four alone", "solo", ((0,), (1,), (2,), (3,)), {"nil_bags": True})
VARIANTS = {variant.name: variant for variant in (TWO, THREE, PARTNERS, SOLO)}
VARIANTS_BY_WEIGHTS = {variant.weights: variant for variant in (TWO, TWO_DEALT, THREE, PARTNERS, SOLO)}


def variant_for(players: int, solo: bool = False, dealt: bool = False) -> Variant:
    """The variant for this many players. `solo` matters only if they could be partners, `dealt` if they could draw."""
    if dealt and players == TWO_DEALT.size:
        return TWO_DEALT
    if solo and players == SOLO.size:
        return SOLO
    for variant in VARIANTS.values():
        if variant.size == players:
            return variant
    raise SpadesError(f"Spades needs two, three or four players, not {players}.")
