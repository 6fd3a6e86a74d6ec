"""The cards that a seed gives."""

from collections.abc import Sequence
from random import Random
from typing import Any, TypeVar

T = TypeVar("T")
# A seed is short enough to read out to a friend.
_SEEDS = 10**9


def new_seed() -> int:
    return Random().randrange(_SEEDS)


class Shuffler(Random):
    """One deal's luck. It depends on the seed and on which deal it is, and never on how the others were played."""

    @classmethod
    def of(cls, seed: int, hand: int, redeals: int = 0) -> "Shuffler":
        return cls(f"{seed}/{hand}/{redeals}")

    def sample(self, population: Sequence[T], k: int, **_: Any) -> list[T]:
        """Every version of Python promises the same `random()`, but not the same `sample`. A saved game needs that."""
        return sorted(population, key=lambda _: self.random())[:k]
