"""Playing thousands of deals to their end in step, a card at a time.

This is a fast kernel, which encodes the rules of play again. A test holds it to `Position` on random deals.
"""

import copy
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spades_log.analysis.bits import CardBits, CardSet, above, layout_of, otherwise
from spades_log.game.position import Position, winning_play

# The last axis of every array is the deal. Bits always name their type, since in the app the default has 32.
Bits = NDArray[np.int64]
Counts = NDArray[np.int8]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]


class Bids(NamedTuple):
    # By side. In a hand that bids itself, these are 0.
    contracts: Counts
    # By seat.
    nils: Flags


class Aims(NamedTuple):
    """Each player's contract, needs and Nil as the trick began, by place in it. The leader has place 0."""

    contracts: Counts
    # The tricks that each player's side still needs.
    needs: Counts
    nils: Counts
    whole_nils: Counts


class PlayerView(NamedTuple):
    """All that the player on turn knows, in each deal."""

    place: int
    tricks_left: int
    hand: Bits
    legal: Bits
    # The cards that are not in this hand, played, or among this player's own discards.
    unseen: Bits
    led_suit: Bits
    best: Bits
    best_place: Counts
    spades_open: Flags
    # By place, the cards of the suits that each has shown to be out of.
    voids: Bits
    # By place, the cards that a Nil there would have played by now, had it held them.
    passed_over: Bits
    aims: Aims


Policy = Callable[[PlayerView], Bits]


class Playouts:
    """The same position with many deals."""

    def __init__(self, position: Position, hands: Bits, bids: Bids, discards: Bits | None = None) -> None:
        """Start a playout of each deal from this position. `hands` and `discards` are by seat."""
        self.position, self.bids = position, bids
        self._layout = layout = layout_of(position.setup.deck)
        self._suit_at_place = np.array(layout.suit_at_place, np.int64)
        self._size, deals = hands.shape
        self._unplayed = np.full(deals, layout.everything ^ layout.of(card for _, card in position.plays), np.int64)
        self._due = layout.bit[position.card_due] if position.card_due else 0
        self.tricks_left, self._place = position.tricks_left, 0
        self.won: Counts = np.repeat(np.array(position.won, np.int8)[:, None], deals, axis=1)
        self.leader: Counts = np.full(deals, position.leader, np.int8)
        if self._due:
            self.leader = (hands & self._due).argmax(axis=0).astype(np.int8)
        voids = [[sum(layout.suit[suit] for suit in suits)] for suits in position.voids()]
        shown = np.broadcast_to(np.array([voids, _passed_over_so_far(position, layout)], np.int64), (2, *hands.shape))
        by_seat = [hands, *shown, *([] if discards is None else [discards])]
        self._has_a_nil = bool(bids.nils.any())
        # These are kept by place in the trick, so that each step is one player's turn in every deal.
        self._cards = _rotated(np.array(by_seat), self.leader)
        self._begin_trick()
        for _, card in position.current_trick:
            self._put_down(np.full(deals, layout.bit[card], np.int64))

    @property
    def hands(self) -> Bits:
        """The cards that each player holds, by place in the trick."""
        hands: Bits = self._cards[0]
        return hands

    def view(self) -> PlayerView:
        place, spades = self._place, self._layout.spades
        hand, _, _, *discards = self._cards[:, place]
        spades_open = self._spades_open
        if place:
            legal = otherwise(hand & self._led_suit, hand)
        elif self._due:
            legal = hand & self._due
        else:
            legal = otherwise(hand & (~spades | np.int64(spades) * spades_open), hand)
        unseen = self._unplayed & ~(hand | discards[0] if discards else hand)
        trick = self._led_suit, self._best, self._best_place
        shown = self._cards[1], self._cards[2]
        return PlayerView(place, self.tricks_left, hand, legal, unseen, *trick, spades_open, *shown, self._aims)

    def play(self, card: Bits) -> None:
        place, spades = self._place, self._layout.spades
        hands, voids, passed_over = self._cards[:3]
        if place and self._has_a_nil:
            beating = self._layout.beating(self._best, self._led_suit)
            passed_over[place] |= _passed_over(card, self._suit_of(card) & ~beating)
        if place:
            voids[place] |= self._led_suit * (card & self._led_suit == 0)
        else:
            voids[0] |= np.int64(self._layout.everything ^ spades) * ((card & spades != 0) & ~self._spades_open)
        hands[place] ^= card
        self._unplayed ^= card
        self._put_down(card)

    def play_out(self, policy: Policy) -> None:
        while self.tricks_left:
            self.play(policy(self.view()) if self.tricks_left > 1 else self.hands[self._place].copy())

    def copies(self, deals: NDArray[np.intp]) -> "Playouts":
        """Playouts of these deals alone, as they stand. One may be named many times."""
        some = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray) and name != "_suit_at_place":
                setattr(some, name, value.take(deals, axis=-1))
        some.bids = Bids(self.bids.contracts[:, deals], self.bids.nils[:, deals])
        some._aims = Aims(*(figures[:, deals] for figures in self._aims))
        return some

    @property
    def _spades_open(self) -> Flags:
        spades = self._layout.spades
        is_broken: Flags = (self._unplayed & spades) != spades
        return is_broken | self.position.spades_open

    def _suit_of(self, card: Bits) -> Bits:
        suit: Bits = self._suit_at_place.take(np.bitwise_count(card - 1))
        return suit

    def _begin_trick(self) -> None:
        self._place, self._best_place = 0, np.zeros_like(self.leader)
        self._best = self._led_suit = np.zeros_like(self._unplayed)
        setup, (contracts, nils) = self.position.setup, self.bids
        counted = self.won if setup.rules.nil_helps else self.won * ~nils
        needs = contracts - np.array(
            [counted[list(seats)].sum(axis=0, dtype=np.int8) for seats in setup.seating.members]
        )
        sides = list(setup.seating.side_of)
        self._aims = Aims(
            *_rotated(np.array([contracts[sides], needs[sides], nils, nils & (self.won == 0)]), self.leader)
        )

    def _put_down(self, card: Bits) -> None:
        if self._place == 0:
            self._best, self._led_suit = card, self._suit_of(card)
        else:
            better = card & self._layout.beating(self._best, self._led_suit)
            self._best = np.maximum(self._best, better)
            self._best_place = np.maximum(self._best_place, (better != 0) * np.int8(self._place))
        self._place += 1
        if self._place == self._size:
            self._end_trick()

    def _end_trick(self) -> None:
        self.leader += self._best_place
        self.leader -= (self.leader >= self._size) * np.int8(self._size)
        for seat, won in enumerate(self.won):
            won += self.leader == seat
        self._cards = _rotated(self._cards, self._best_place)
        self.tricks_left, self._due = self.tricks_left - 1, 0
        self._begin_trick()


def _passed_over(card: CardSet, losers: CardSet) -> CardSet:
    """A Nil plays its highest loser. `losers` are the cards of this one's suit that would not be winning the trick."""
    return losers & ~((card & losers != 0) * ~above(card))


def _passed_over_so_far(position: Position, layout: CardBits) -> list[list[int]]:
    deck, by_seat = position.setup.deck, [[0] for _ in position.held]
    for plays in (*(trick.plays for trick in position.tricks), position.current_trick):
        for place, (seat, card) in enumerate(plays):
            if place and position.bidding.is_nil(seat):
                best, led_suit = winning_play(deck, plays[:place]).card, deck.suit[plays[0].card]
                beating = layout.beating(layout.bit[best], layout.suit[led_suit])
                by_seat[seat][0] |= _passed_over(layout.bit[card], layout.suit[deck.suit[card]] & ~beating)
    return by_seat


def _rotated(rows: NDArray[Any], first: Counts) -> NDArray[Any]:
    """Turn `rows`, which have a figure for each player in each deal, so that the player at `first` is in front."""
    kinds, size, deals = rows.shape
    index = (first + np.arange(size)[:, None]) * deals + np.arange(deals)
    rotated: NDArray[Any] = rows.reshape(kinds, size * deals).take(index, axis=1, mode="wrap")
    return rotated
