"""A Nil's swap: who may make one, and of how many cards. It is with the partner, or else with the discards."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from spades_log.game.bids import Bid
from spades_log.game.setup import Setup


class BadSwap(Enum):
    NOT_EARNED = auto()
    AFTER_PLAY_BEGAN = auto()
    SECOND_TIME = auto()
    SAME_CARD_TWICE = auto()


@dataclass(frozen=True)
class UnevenSwap:
    gave: int
    got: int


@dataclass(frozen=True)
class SwapOverLimit:
    cards: int
    limit: int


SwapObjection = BadSwap | UnevenSwap | SwapOverLimit


def swap_limit(setup: Setup, bid: Bid | None) -> int | None:
    """The most cards that whoever made this bid may swap, or None if it earns no swap."""
    if bid is None or not bid.is_nil:
        return None
    if bid.blind and (setup.seating.partnered or setup.seating.variant.drawn):
        return setup.rules.exchange
    if setup.seating.partnered and setup.rules.nil_exchange:
        return setup.rules.nil_exchange
    return None


def may_lack_a_swap(setup: Setup, bids: Sequence[Bid | None], swapped: Container[int], seat: int) -> bool:
    """Whether someone on this seat's side earned a swap, and is not among the seats that are known to have swapped."""
    members = setup.seating.members[setup.seating.side_of[seat]]
    return any(swap_limit(setup, bids[member]) and member not in swapped for member in members)


def objection_to_swap(
    setup: Setup, bid: Bid | None, gave: Sequence[str], got: Sequence[str], *, play_began: bool, has_swapped: bool
) -> SwapObjection | None:
    """Why whoever made this bid may not swap these cards, whoever holds them."""
    limit = swap_limit(setup, bid)
    if limit is None:
        return BadSwap.NOT_EARNED
    if play_began:
        return BadSwap.AFTER_PLAY_BEGAN
    if has_swapped:
        return BadSwap.SECOND_TIME
    if len(gave) != len(got):
        return UnevenSwap(len(gave), len(got))
    if len(gave) > limit:
        return SwapOverLimit(len(gave), limit)
    if len({*gave, *got}) < len(gave) + len(got):
        return BadSwap.SAME_CARD_TWICE
    return None
