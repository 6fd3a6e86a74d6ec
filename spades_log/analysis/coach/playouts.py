"""Playing thousands of deals to their end in step, by the rule of thumb.

This is a fast kernel, which encodes the rules of play again. A test holds it to `Position` on random deals.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spades_log.analysis.bits import Cards, Condition, Count, layout_of, lowest, otherwise
from spades_log.analysis.bots.play_policy import PlayContext, PlayPolicy, tricks_wanted
from spades_log.game.position import Position

# The last axis of every array is the deal.
Bits = NDArray[np.int64]
Counts = NDArray[np.int8]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
_NOISE = 1 << 62


class Noise:
    """Nobody follows a rule of thumb to the letter: now and then a player plays some other legal card."""

    def __init__(self, rng: np.random.Generator, chances: Sequence[float], deals: int) -> None:
        """`chances` are by seat. Where each deal is played several times, every copy gets the same luck."""
        self._rng, self._deals = rng, deals
        self._limits = (np.array([*chances, *chances]) * _NOISE).astype(np.int64)

    def card(self, chosen: Bits, legal: Bits, leader: Counts, place: int) -> Bits:
        random_bits = self._rng.integers(_NOISE, size=self._deals)
        # Few deals slip, so only those are looked at.
        unlucky = np.flatnonzero(random_bits < self._limits.max())
        index = (np.arange(0, len(chosen), self._deals)[:, None] + unlucky).ravel()
        random_bits = np.tile(random_bits[unlucky], len(chosen) // self._deals)
        noise = random_bits < self._limits[place:].take(leader[index])
        chosen[index] = otherwise(lowest(legal[index] & random_bits * noise), chosen[index])
        return chosen


class Bids(NamedTuple):
    # By side. In a hand that bids itself, these are 0.
    contracts: Counts
    # By seat.
    nils: Flags


class Playouts:
    """The same position with many deals. `hands` are by seat."""

    def __init__(self, position: Position, hands: Bits, bids: Bids, setters: Sequence[Condition] = ()) -> None:
        """`setters` says, by side, who thinks of setting another. By default, everyone does."""
        self._setters = setters or [True] * len(bids.contracts)
        self._setup, self.position, self.bids = position.setup, position, bids
        self._layout = layout = layout_of(position.setup.deck)
        self._policy = PlayPolicy(position.setup, layout)
        self._suit_at_place = np.array(layout.suit_at_place)
        self._size, deals = hands.shape
        self._each_deal = np.arange(deals)
        self._has_nils = bool(bids.nils.any())
        self._face_up = [layout.bit[card] for _, card in position.current_trick]
        self._unplayed = np.full(deals, layout.everything ^ layout.of(card for _, card in position.plays))
        self._due = layout.bit[position.card_due] if position.card_due else 0
        self.tricks_left = position.tricks_left
        self.won: Counts = np.repeat(np.array(position.won, np.int8)[:, None], deals, axis=1)
        self.leader: Counts = np.full(deals, position.leader, np.int8)
        if self._due:
            self.leader = (hands & self._due).argmax(axis=0).astype(np.int8)
        # By place in the trick, so that each step is one player's turn in every deal.
        self.hands = self._rotated(hands, self.leader)

    @property
    def spades_open(self) -> Flags:
        spades = self._layout.spades
        is_broken: Flags = (self._unplayed & spades) != spades
        return is_broken | self.position.spades_open

    def play_trick(self, first_card: Bits | None = None, noise: Noise | None = None) -> None:
        """`first_card` is for the player on turn."""
        is_the_last = self.tricks_left == 1
        wanted, nils = ([], []) if is_the_last else self._aims()
        best = led_suit = np.zeros_like(self._unplayed)
        best_place = np.zeros_like(self.leader)
        for place, hand in enumerate(self.hands):
            if place < len(self._face_up):
                card = np.full_like(hand, self._face_up[place])
            else:
                if first_card is not None:
                    card, first_card = first_card, None
                elif is_the_last:
                    card = hand.copy()
                else:
                    legal, unseen = self._legal(hand, place, led_suit), self._unplayed ^ hand
                    turn = PlayContext(place, hand, legal, unseen, led_suit, best, best_place, wanted[place], nils)
                    card = self._policy.card(turn)
                    if noise:
                        card = noise.card(card, legal, self.leader, place)
                hand ^= card
                self._unplayed ^= card
            if place == 0:
                best, led_suit = card, self._suit_at_place.take(np.bitwise_count(card - 1))
            else:
                better = card & self._layout.beating(best, led_suit)
                best, best_place = np.maximum(best, better), np.maximum(best_place, (better != 0) * np.int8(place))
        self._end_trick(best_place)

    def _legal(self, hand: Bits, place: int, led_suit: Bits) -> Cards:
        if place:
            return otherwise(hand & led_suit, hand)
        if self._due:
            return hand & self._due
        return otherwise(hand & (~self._layout.spades | self._layout.spades * self.spades_open), hand)

    def _end_trick(self, best_place: Counts) -> None:
        self.leader += best_place
        self.leader -= (self.leader >= self._size) * np.int8(self._size)
        for seat, won in enumerate(self.won):
            won += self.leader == seat
        self.hands = self._rotated(self.hands, best_place)
        self.tricks_left -= 1
        self._face_up, self._due = [], 0

    def _rotated(self, hands: Bits, first: Counts) -> Bits:
        twice, deals = np.concatenate([hands, hands[:-1]]).ravel(), len(first)
        index = first.astype(np.intp) * deals + self._each_deal
        return np.stack([twice[place * deals :].take(index) for place in range(self._size)])

    def _aims(self) -> tuple[list[Count], list[Condition]]:
        """By place: the tricks that are wanted, and who has a whole Nil."""
        seating, (contracts, nils) = self._setup.seating, self.bids
        counted = self.won * ~nils if self._has_nils and not self._setup.rules.nil_helps else self.won
        needs = [contracts[side] - sum(counted[seat] for seat in seating.members[side]) for side in seating.sides]
        by_side = tricks_wanted(self.position, needs, self.tricks_left, self._setters)
        wanted = self._by_place([by_side[side] for side in seating.side_of])
        if not self._has_nils:
            return wanted, []
        return wanted, [flags != 0 for flags in self._by_place(list(nils & (self.won == 0)))]

    def _by_place(self, by_seat: Sequence[Count]) -> list[Counts]:
        by_seat = [values.astype(np.int8) for values in by_seat]
        leads = [(self.leader == seat).view(np.int8) for seat in range(self._size)]
        return [
            reduce(np.add, (is_leader * by_seat[(seat + place) % self._size] for seat, is_leader in enumerate(leads)))
            for place in range(self._size)
        ]
