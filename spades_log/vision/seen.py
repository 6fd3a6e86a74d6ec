"""What the reader gives. This needs no NumPy, so a screen can use it before the camera is loaded."""

from collections.abc import Mapping
from typing import NamedTuple

from spades_log.errors import SpadesError


class SeenCard(NamedTuple):
    # None where a card is seen but can't be read, as a joker is.
    card: str | None
    sure: bool
    # The few cards that it may be, each with its chance, the likeliest first.
    guesses: Mapping[str, float]


# From left to right, as it is held.
Fan = list[SeenCard]


class UnreadablePhoto(SpadesError):
    """It is no picture, is too large or too blurred, or shows no cards."""
