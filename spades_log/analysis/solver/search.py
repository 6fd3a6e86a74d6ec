"""Exact play of a two-player hand, with both hands face up.

The search is a fast kernel, which encodes the rules of play again. A test holds it to `Position` on random deals.

Only the order of the remaining cards matters, so a suit is a string of bits from its lowest card up, 1 for the
leader's, under a final 1 that marks the end. A state is the spades, the three side suits sorted, and whether
spades may be led. The search answers yes or no ("can the leader get n?") and remembers bounds for each state.
"""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from spades_log.game.cards import SIDE_SUITS, SPADES, Deck
from spades_log.game.position import Position

_Suits = tuple[int, int, int, int]
_EMPTY = 1


class _Lead(NamedTuple):
    # The suit without the led card, and the ways to follow, each as the suit left, already from the winner's side.
    alone: int
    losing: tuple[int, ...]
    winning: tuple[int, ...]


class Solver:
    """An exact search of a two-player hand.

    Both players try to win tricks, or with `ducking` to lose them. A point is a trick that went their way.
    """

    def __init__(self, deck: Deck, ducking: bool) -> None:
        self.deck = deck
        self.ducking = ducking
        # The leader's points for a trick that the leader wins, and for one that the follower wins.
        self._if_won, self._if_lost = (0, 1) if ducking else (1, 0)
        self._bounds: dict[tuple[int, int, int, int, bool], tuple[int, int]] = {}

    def points(self, position: Position) -> int:
        """The most points that the leader of the trick in progress can force, from that trick on."""
        points = tricks_to_play(position) // 2
        if self.reaches(position, points):
            while self.reaches(position, points + 1):
                points += 1
            return points
        while not self.reaches(position, points - 1):
            points -= 1
        return points - 1

    def reaches(self, position: Position, need: int) -> bool:
        """Whether that leader can force `need` points."""
        left = tricks_to_play(position)
        if not position.current_trick:
            leader, follower = (position.held[seat] for seat in position.to_play)
            spades, a, b, c = (self._bits(suit, leader, follower) for suit in SPADES + SIDE_SUITS)
            return self._search(spades, a, b, c, position.spades_open, left, need)
        for card in position.legal_plays():
            after = position.play(card)
            if after.leader == position.leader:
                holds = self.reaches(after, need - self._if_won)
            else:
                holds = not self.reaches(after, left - (need - self._if_lost))
            if not holds:
                return False
        return True

    def _bits(self, suit: str, leader: Collection[str], follower: Collection[str]) -> int:
        bits = _EMPTY
        for card in reversed(self.deck.in_order(card for card in (*leader, *follower) if self.deck.suit[card] == suit)):
            bits = (bits << 1) | (1 if card in leader else 0)
        return bits

    def _search(self, spades: int, a: int, b: int, c: int, spades_open: bool, left: int, need: int) -> bool:
        if need <= 0:
            return True
        if need > left:
            return False
        # The side suits are interchangeable, so they are put in order.
        if a > b:
            a, b = b, a
        if b > c:
            b, c = c, b
            if a > b:
                a, b = b, a
        key = spades, a, b, c, spades_open
        low, high = self._bounds.get(key) or self._sure_bounds(spades, left)
        if need <= low:
            return True
        if need > high:
            return False
        reached = self._some_lead_reaches((spades, a, b, c), spades_open, left, need)
        self._bounds[key] = (need, high) if reached else (low, need - 1)
        return reached

    def _sure_bounds(self, spades: int, left: int) -> tuple[int, int]:
        mine, theirs = _sure_trumps(spades), _sure_trumps(flipped(spades))
        return (theirs, left - mine) if self.ducking else (mine, left - theirs)

    def _some_lead_reaches(self, suits: _Suits, spades_open: bool, left: int, need: int) -> bool:
        spades, a, b, c = suits
        for suit, one, other in ((c, a, b), (b, a, c), (a, b, c)):
            for lead in _leads(suit, self.ducking):
                if self._lead_reaches(lead, False, (spades, one, other), spades_open, left - 1, need):
                    return True
        # A suit in which the leader has no card has just the bit that marks its end.
        has_only_spades = a.bit_count() + b.bit_count() + c.bit_count() == 3
        if spades_open or has_only_spades:
            for lead in _leads(spades, self.ducking):
                if self._lead_reaches(lead, True, (a, b, c), True, left - 1, need):
                    return True
        return False

    def _lead_reaches(
        self, lead: _Lead, trump: bool, others: tuple[int, int, int], is_open: bool, left: int, need: int
    ) -> bool:
        """Whether a lead holds against every reply. Unless it is a trump, `others` starts with the spades."""
        need_if_won = need - self._if_won
        # What the follower needs, on winning this trick, to leave the leader short.
        stops_us = left - (need - self._if_lost) + 1
        if not lead.winning and not lead.losing:
            suits = (lead.alone, *others) if trump else (others[0], lead.alone, others[1], others[2])
            return self._holds_against_void(suits, trump, is_open, left, need_if_won, stops_us)
        x, y, z = others
        for suit in lead.winning:
            spades, side = (suit, flipped(x)) if trump else (flipped(x), suit)
            if self._search(spades, side, flipped(y), flipped(z), is_open, left, stops_us):
                return False
        for suit in lead.losing:
            spades, side = (suit, x) if trump else (x, suit)
            if not self._search(spades, side, y, z, is_open, left, need_if_won):
                return False
        return True

    def _holds_against_void(
        self, suits: _Suits, trump: bool, is_open: bool, left: int, need_if_won: int, stops_us: int
    ) -> bool:
        """Whether a lead holds when the follower is out of its suit, and may ruff or throw any other card."""
        spades, x, y, z = suits
        if not trump:
            for ruffed in _throws(spades, self.ducking):
                if self._search(flipped(ruffed), flipped(x), flipped(y), flipped(z), True, left, stops_us):
                    return False
        for suit, one, other in ((x, y, z), (y, x, z), (z, x, y)):
            for thrown in _throws(suit, self.ducking):
                if not self._search(spades, thrown, one, other, is_open, left, need_if_won):
                    return False
        return True


def tricks_to_play(position: Position) -> int:
    """The tricks left, with the one in progress.

    An ending that was set up by hand may be shorter than its deal says.
    """
    return len(position.held[position.turn])


@cache
def flipped(suit: int) -> int:
    """The suit as the other player sees it."""
    return suit ^ ((1 << (suit.bit_length() - 1)) - 1)


def without(suit: int, place: int) -> int:
    above, below = suit >> (place + 1), suit & ((1 << place) - 1)
    return (above << place) | below


@cache
def runs(suit: int, owner: int) -> list[int]:
    """One card from each of a player's runs, lowest first: touching cards are equal."""
    owned = [place for place in range(suit.bit_length() - 1) if (suit >> place) & 1 == owner]
    return [place for place in owned if place - 1 not in owned]


@cache
def _throws(suit: int, ducking: bool) -> tuple[int, ...]:
    """The suit after each different card that the follower could part with, likeliest best first."""
    places = runs(suit, 0)
    return tuple(without(suit, place) for place in (places[::-1] if ducking else places))


@cache
def _leads(suit: int, ducking: bool) -> tuple[_Lead, ...]:
    """The leader's different cards in a suit, likeliest best first."""
    places, replies = runs(suit, 1), runs(suit, 0)
    if ducking:
        replies.reverse()
    else:
        places.reverse()
    leads = []
    for place in places:
        alone = without(suit, place)
        losing = tuple(without(alone, reply) for reply in replies if reply < place)
        winning = tuple(flipped(without(alone, reply - 1)) for reply in replies if reply > place)
        leads.append(_Lead(alone, losing, winning))
    return tuple(leads)


@cache
def _sure_trumps(spades: int) -> int:
    """The tricks that the leader's spades win however anyone plays: those that no higher spade is left to beat."""
    sure = higher = 0
    for place in reversed(range(spades.bit_length() - 1)):
        if not (spades >> place) & 1:
            higher += 1
        elif higher:
            higher -= 1
        else:
            sure += 1
    return sure
