"""The ways to seat a game. The rest of the code asks a variant, and never counts the players."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from spades_log.game.errors import SpadesError


class Variant(NamedTuple):
    name: str
    title: str
    # The seats of each side.
    members: tuple[tuple[int, ...], ...]
    # The players draw their cards, and discard one for each that they keep. Otherwise the whole deck is dealt.
    drawn: bool
    # The house rules whose defaults differ here.
    defaults: Mapping[str, Any]

    @property
    def size(self) -> int:
        return sum(len(seats) for seats in self.members)

    @property
    def piles(self) -> int:
        """How many hands' worth of cards the deck is shared into, discards included."""
        return 2 * self.size if self.drawn else self.size


TWO = Variant("two", "two players", ((0,), (1,)), drawn=True, defaults={})
PARTNERS = Variant(
    "partners", "four players", ((0, 2), (1, 3)), drawn=False, defaults={"nil_bags": True, "exchange": 2}
)
VARIANTS = (TWO, PARTNERS)


def variant_for(players: int) -> Variant:
    for variant in VARIANTS:
        if variant.size == players:
            return variant
    raise SpadesError(f"Spades needs two or four players, not {players}.")
