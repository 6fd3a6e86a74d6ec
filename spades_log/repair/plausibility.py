"""How likely it is that a hand's cards would fall as they do once an edit is made.

In mid-hand many edits are legal, because little has been played that could contradict them. But most of those leave
someone out of a suit in the second trick, or throwing a king under an ace. The true one leaves ordinary play.
"""

from collections.abc import Iterable, Mapping, Sequence
from math import prod
from typing import NamedTuple

from spades_log.game.cards import SPADES, SUITS
from spades_log.game.position import Position, winning_play
from spades_log.game.seating import replaced
from spades_log.repair.prefilter import PlayStep


class _PlayHabits(NamedTuple):
    """How often a player picks each card of a suit. Like the odds of the slips, these are judgements."""

    lowest: float
    # The lowest that takes the trick so far, or with none such, the lowest.
    cheapest_winner: float
    highest: float
    at_random: float


_LEADING = _PlayHabits(lowest=0.35, cheapest_winner=0, highest=0.4, at_random=0.25)
_FOLLOWING = _PlayHabits(lowest=0.3, cheapest_winner=0.4, highest=0.1, at_random=0.2)
# How often a player who can't follow, and has a spade, trumps.
_TRUMPS = 0.65
# The chances are rough, so nothing that is legal is taken to be impossible.
_LEAST_CHANCE = 1e-4


class _PlayHistory(NamedTuple):
    position: Position
    played: frozenset[str]
    # By seat, the suits that each has shown to be out of.
    voids: tuple[str, ...]
    chance: float


class Plausibility:
    def __init__(self, start: Position, holder: Mapping[str, int], known_hands: Sequence[int]) -> None:
        """`holder` and `known_hands` are as the referee gives them, or empty to go only by what is face up."""
        self._setup, self._deck = start.setup, start.setup.deck
        self._holder, self._known_hands = holder, known_hands
        self._unknown_hands = [seat for seat in self._setup.seating.seats if seat not in known_hands]
        # Edits share their first cards, so each run of steps is weighed once.
        self._start = _PlayHistory(start, frozenset(), ("",) * self._setup.seating.size, 1)
        self._next: dict[tuple[int, PlayStep], _PlayHistory] = {}

    def chance_of(self, steps: Iterable[PlayStep]) -> float:
        so_far = self._start
        for step in steps:
            key = id(so_far), step
            if key not in self._next:
                self._next[key] = self._after(so_far, step)
            so_far = self._next[key]
        return so_far.chance

    def _after(self, so_far: _PlayHistory, step: PlayStep) -> _PlayHistory:
        position, played, voids, chance = so_far
        seat = position.turn if step.seat is None or (step.goes_by_turn and not position.card_due) else step.seat
        if step.card is None:
            return so_far._replace(position=position.give_trick(seat))
        if position.card_due:
            position = position.with_leader(seat)
        else:
            chance *= max(_LEAST_CHANCE, self._chance_of_card(so_far, seat, step.card))
        if not step.is_beside_gap:
            voids = replaced(voids, seat, voids[seat] + position.void_shown_by(step.card))
        return _PlayHistory(position.play(step.card, seat), played | {step.card}, voids, chance)

    def _chance_of_card(self, so_far: _PlayHistory, seat: int, card: str) -> float:
        position, suit = so_far.position, self._deck.suit[card]
        holds = self._chances_of_holding(so_far, seat, suit)
        if not position.current_trick:
            habits, winners = _LEADING, []
        else:
            best = winning_play(self._deck, position.current_trick).card
            habits, winners = _FOLLOWING, [other for other in holds if self._deck.beats(other, best)]
        within_suit = _chance_within_suit(card, holds, winners, habits)
        owed = position.owed_suits
        if owed == suit:
            return within_suit
        lacks = {each: _none_of(self._chances_of_holding(so_far, seat, each).values()) for each in SUITS}
        if suit in owed:
            return within_suit / (1 + sum(1 - lacks[other] for other in owed if other != suit))
        is_void = prod(lacks[each] for each in owed)
        if suit == SPADES:
            return is_void * within_suit * (_TRUMPS if position.current_trick else 1)
        other_discards = sum(1 - lacks[other] for other in SUITS if other not in (owed, suit, SPADES))
        trumps = 0 if owed == SPADES else _TRUMPS * (1 - lacks[SPADES])
        return is_void * within_suit * (1 - trumps) / (1 + other_discards)

    def _chances_of_holding(self, so_far: _PlayHistory, seat: int, suit: str) -> dict[str, float]:
        """The chance that the seat holds each unplayed card of the suit, weakest first."""
        position, played, voids, _ = so_far
        unplayed = [card for card in self._deck.of_suit[suit] if card not in played]
        share = 0.0
        if seat not in self._known_hands and suit not in voids[seat]:
            # An unplaced card is as likely to be in any one place that is open to it, in a hand or out of play.
            cards_left = {
                other: position.tricks_left - (other not in position.to_play) for other in self._unknown_hands
            }
            closed = sum(cards for other, cards in cards_left.items() if suit in voids[other])
            unplaced = len(self._deck.cards) - len(played.union(self._holder))
            share = min(1, cards_left[seat] / max(1, unplaced - closed))
        return {card: float(self._holder[card] == seat) if card in self._holder else share for card in unplayed}


def _chance_within_suit(card: str, holds: Mapping[str, float], winners: Sequence[str], habits: _PlayHabits) -> float:
    """The chance that the player has this card, and would pick it from its suit."""
    if card not in holds:
        return 0
    cards, chances = list(holds), list(holds.values())
    place = cards.index(card)
    chance_lowest, chance_highest = _none_of(chances[:place]), _none_of(chances[place + 1 :])
    if card in winners:
        chance_cheapest_winner = _none_of(holds[other] for other in winners[: winners.index(card)])
    else:
        chance_cheapest_winner = chance_lowest * _none_of(holds[other] for other in winners)
    return holds[card] * (
        habits.lowest * chance_lowest
        + habits.cheapest_winner * chance_cheapest_winner
        + habits.highest * chance_highest
        + habits.at_random / (1 + sum(chances) - holds[card])
    )


def _none_of(chances: Iterable[float]) -> float:
    return prod([1 - chance for chance in chances])
