"""Exact play of a two-player hand.

Only the order of the remaining cards matters, so a suit is a string of bits from its lowest card up, 1 for the
leader's, under a final 1 that marks the end. A position is the spades, the three side suits sorted, and whether
spades may be led. The search answers yes or no ("can the leader get n?") and remembers bounds for each position.
"""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from spades_log.game.cards import SIDE_SUITS, SPADES, Deck, legal_plays

_Suits = tuple[int, int, int, int]
_EMPTY = 1


class Position(NamedTuple):
    """The start of a trick, or with `led` (already out of the leader's hand) its middle."""

    leader: tuple[str, ...]
    follower: tuple[str, ...]
    spades_open: bool
    led: str | None = None


class _Lead(NamedTuple):
    # The suit without the led card, and the ways to follow, each as the suit left, already from the winner's side.
    alone: int
    losing: tuple[int, ...]
    winning: tuple[int, ...]


class Solver:
    """Both players try to win tricks, or with `ducking` to lose them. A point is a trick that went their way."""

    def __init__(self, deck: Deck, ducking: bool) -> None:
        self.deck, self.ducking = deck, ducking
        self._bounds: dict[tuple[int, int, int, int, bool], tuple[int, int]] = {}

    def points(self, position: Position) -> int:
        """The most points that the leader can force."""
        points = len(position.follower) // 2
        if self.reaches(position, points):
            while self.reaches(position, points + 1):
                points += 1
            return points
        while not self.reaches(position, points - 1):
            points -= 1
        return points - 1

    def reaches(self, position: Position, need: int) -> bool:
        """Whether the leader can force `need` points from here on."""
        leader, follower, spades_open, led = position
        if led is None:
            spades, *sides = (self._bits(suit, leader, follower) for suit in SPADES + SIDE_SUITS)
            return self._search(spades, sides[0], sides[1], sides[2], spades_open, len(leader), need)
        deck = self.deck
        for card in legal_plays(deck, follower, deck.suit[led], spades_open):
            rest = tuple(other for other in follower if other != card)
            now_open = spades_open or SPADES in (deck.suit[led], deck.suit[card])
            if deck.beats(card, led):
                holds = not self.reaches(Position(rest, leader, now_open), len(rest) - (need - self.ducking) + 1)
            else:
                holds = self.reaches(Position(leader, rest, now_open), need - (not self.ducking))
            if not holds:
                return False
        return True

    def _bits(self, suit: str, leader: Collection[str], follower: Collection[str]) -> int:
        bits = _EMPTY
        for card in reversed(self.deck.in_order(card for card in (*leader, *follower) if self.deck.suit[card] == suit)):
            bits = bits << 1 | (card in leader)
        return bits

    def _search(self, spades: int, a: int, b: int, c: int, spades_open: bool, left: int, need: int) -> bool:
        if need <= 0:
            return True
        if need > left:
            return False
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
        mine, theirs = _sure_trumps(spades), _sure_trumps(_flipped(spades))
        return (theirs, left - mine) if self.ducking else (mine, left - theirs)

    def _some_lead_reaches(self, suits: _Suits, spades_open: bool, left: int, need: int) -> bool:
        spades, a, b, c = suits
        for suit, one, other in ((c, a, b), (b, a, c), (a, b, c)):
            for lead in _leads(suit, self.ducking):
                if self._lead_reaches(lead, False, (spades, one, other), spades_open, left - 1, need):
                    return True
        if spades_open or a.bit_count() + b.bit_count() + c.bit_count() == 3:
            for lead in _leads(spades, self.ducking):
                if self._lead_reaches(lead, True, (a, b, c), True, left - 1, need):
                    return True
        return False

    def _lead_reaches(
        self, lead: _Lead, trump: bool, others: tuple[int, int, int], is_open: bool, left: int, need: int
    ) -> bool:
        """Whether a lead holds against every reply. Unless it is a trump, `others` starts with the spades."""
        search, (x, y, z) = self._search, others
        need_if_won = need - (not self.ducking)
        stops_us = left - (need - self.ducking) + 1
        if lead.winning or lead.losing:
            if lead.winning:
                fx, fy, fz = _flipped(x), _flipped(y), _flipped(z)
                for suit in lead.winning:
                    if (
                        search(suit, fx, fy, fz, True, left, stops_us)
                        if trump
                        else search(fx, suit, fy, fz, is_open, left, stops_us)
                    ):
                        return False
            for suit in lead.losing:
                if not (
                    search(suit, x, y, z, True, left, need_if_won)
                    if trump
                    else search(x, suit, y, z, is_open, left, need_if_won)
                ):
                    return False
            return True
        spades, x, y, z = (lead.alone, x, y, z) if trump else (x, lead.alone, y, z)
        for ruffed in () if trump else _throws(spades, self.ducking):
            if search(_flipped(ruffed), _flipped(x), _flipped(y), _flipped(z), True, left, stops_us):
                return False
        for suit, one, other in ((x, y, z), (y, x, z), (z, x, y)):
            for thrown in _throws(suit, self.ducking):
                if not search(spades, thrown, one, other, is_open, left, need_if_won):
                    return False
        return True


@cache
def _flipped(suit: int) -> int:
    """The suit as the other player sees it."""
    return suit ^ ((1 << suit.bit_length() - 1) - 1)


def _without(suit: int, place: int) -> int:
    return suit >> place + 1 << place | suit & (1 << place) - 1


def _runs(suit: int, owner: int) -> list[int]:
    """One card from each of a player's runs, lowest first: touching cards are equal."""
    places = range(suit.bit_length() - 1)
    return [place for place in places if suit >> place & 1 == owner and (not place or suit >> place - 1 & 1 != owner)]


@cache
def _throws(suit: int, ducking: bool) -> tuple[int, ...]:
    """The suit after each different card that the follower could part with, likeliest best first."""
    places = _runs(suit, 0)
    return tuple(_without(suit, place) for place in (places[::-1] if ducking else places))


@cache
def _leads(suit: int, ducking: bool) -> tuple[_Lead, ...]:
    leads, replies = [], _runs(suit, 0)[:: -1 if ducking else 1]
    for place in _runs(suit, 1)[:: 1 if ducking else -1]:
        alone = _without(suit, place)
        losing = tuple(_without(alone, reply) for reply in replies if reply < place)
        winning = tuple(_flipped(_without(alone, reply - 1)) for reply in replies if reply > place)
        leads.append(_Lead(alone, losing, winning))
    return tuple(leads)


@cache
def _sure_trumps(spades: int) -> int:
    """The tricks that the leader's spades win however anyone plays: those that no higher spade is left to beat."""
    sure = higher = 0
    for place in reversed(range(spades.bit_length() - 1)):
        if not spades >> place & 1:
            higher += 1
        elif higher:
            higher -= 1
        else:
            sure += 1
    return sure
