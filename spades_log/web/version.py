"""A game's version, by which a tap says what its sender had seen."""

from enum import Enum, auto
from typing import NamedTuple

_EVENTS_AN_EPOCH = 1_000_000


class Version(NamedTuple):
    """A game gets a new epoch when it is started, resumed or rewritten, so no two games share a version."""

    epoch: int
    events: int

    @classmethod
    def from_number(cls, number: int) -> "Version":
        return cls(*divmod(number, _EVENTS_AN_EPOCH))

    @property
    def number(self) -> int:
        """The form that phones and scripts are given, and send back."""
        return self.epoch * _EVENTS_AN_EPOCH + self.events


class Freshness(Enum):
    """How much of the game a command's sender must have seen."""

    # All of it, but for others' hidden cards.
    LATEST = auto()
    # The start of the deal in play. A player's own cards come at their own pace, and need give no version.
    THIS_DEAL = auto()
    # None. A finished hand's cards take a while to tick, and nothing that the table does meanwhile bears on them.
    ANY = auto()
