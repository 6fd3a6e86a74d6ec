"""The last tricks of a two-player hand, played exactly for the score, with both hands face up.

With bags, more tricks are not always better. So for each ending this finds every set of counts that the leader can
force the result into: bit `s` of an ending's answer is set if it can force a count that is among the bits of `s`.
A suit is written as in solver.py. This is a fast kernel, and a test holds it to `Position` on random endings.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from spades_log.analysis.bits import CardBits
from spades_log.analysis.coach.playouts import Bits, Counts, Flags, Floats
from spades_log.analysis.solver.search import flipped, runs, without

# Each trick more has six times the endings, and five made the coach no stronger.
MOST_TRICKS = 4
_BITS_A_SUIT = 2 * MOST_TRICKS + 1
# With no trick left, the count is 0, and only the set {0} can be forced.
_NOTHING_LEFT = 0b10

_Suits = tuple[int, int, int, int]


def leaders_tricks(layout: CardBits, hands: Bits, spades_open: Flags, payoffs: Floats) -> Counts:
    """How many the leader takes in each deal. `payoffs` has the leader's lead for each count, from none to all."""
    left = len(payoffs) - 1
    spades, a, b, c = (_written(hands[0] & suit, hands[1] & suit) for suit in (layout.spades, *layout.side_suits))
    least, most = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    key = spades_open.astype(np.int64)
    for suit in (spades, least, a + b + c - least - most, most):
        key = key << _BITS_A_SUIT | suit
    endings, which = np.unique(key, return_inverse=True)
    answers = np.array([_answer(ending, left) for ending in endings.tolist()], np.uint64)[which]
    as_good = sum((payoffs[tricks] >= payoffs).astype(np.uint64) << np.uint64(tricks) for tricks in range(left + 1))
    can_force = (answers >> as_good) & np.uint64(1)
    best: Counts = np.where(can_force, payoffs, -np.inf).argmax(axis=0).astype(np.int8)
    return best


def _written(leaders: Bits, followers: Bits) -> Bits:
    left = leaders | followers
    written, bit = np.zeros_like(left), np.ones_like(left)
    while left.any():
        card = left & -left
        written |= bit * ((card & leaders) != 0)
        bit += bit * (card != 0)
        left ^= card
    written |= bit
    return written


@cache
def _answer(key: int, left: int) -> int:
    spades, a, b, c = (key >> _BITS_A_SUIT * place & (1 << _BITS_A_SUIT) - 1 for place in (3, 2, 1, 0))
    return _forcible((spades, a, b, c), bool(key >> 4 * _BITS_A_SUIT), left)


@cache
def _forcible(suits: _Suits, spades_open: bool, left: int) -> int:
    if not left:
        return _NOTHING_LEFT
    has_only_spades = all(suit.bit_count() == 1 for suit in suits[1:])
    answer = 0
    for led in range(0 if spades_open or has_only_spades else 1, 4):
        for place in runs(suits[led], 1):
            whatever_follows = -1
            for after, leader_wins, has_a_spade in _replies(suits, led, place):
                spades, *sides = after if leader_wins else map(flipped, after)
                a, b, c = sorted(sides)
                rest = _forcible((spades, a, b, c), spades_open or has_a_spade, left - 1)
                whatever_follows &= _before_this_trick(rest, leader_wins, left)
            answer |= whatever_follows
    return answer


def _replies(suits: _Suits, led: int, place: int) -> Iterator[tuple[list[int], bool, bool]]:
    """For each different reply: the suits after it, whether the leader wins, and whether a spade was played."""
    can_follow = bool(runs(suits[led], 0))
    for suit in [led] if can_follow else range(4):
        for reply in runs(suits[suit], 0):
            after = list(suits)
            after[led] = without(after[led], place)
            after[suit] = without(after[suit], reply - 1 if can_follow and reply > place else reply)
            yield after, reply < place if can_follow else suit != 0, 0 in (led, suit)


@cache
def _before_this_trick(rest: int, leader_wins: bool, left: int) -> int:
    answer = 0
    for counts in range(1 << left + 1):
        if leader_wins:
            holds = rest >> (counts >> 1) & 1
        else:
            # The follower now leads, and must be unable to force any count that would spoil it.
            spoiling = sum(1 << left - 1 - tricks for tricks in range(left) if not counts >> tricks & 1)
            holds = 1 - (rest >> spoiling & 1)
        answer |= holds << counts
    return answer
