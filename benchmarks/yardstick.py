"""The first release's bots, which the coach is measured against. They must not change."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.game.cards import RANKS, SIDE_SUITS, SPADES, Deck
from spades_log.game.position import Position, winning_play
from spades_log.game.scoring import Outcome, TrickCount
from spades_log.game.setup import Setup


class _Habits(NamedTuple):
    """What cards are worth in one variant. A card's depth is the number of cards in its suit that beat it."""

    # In tricks: a side suit's ace, king, queen and jack.
    honours: tuple[float, ...]
    # In tricks: the top spade, what each step down takes off that, and the least that a spade is worth.
    top_spade: float
    spade_step: float
    any_spade: float
    # In tricks: each spade after the third, and a correction for the whole hand.
    long_spade: float
    offset: float
    # For a Nil: the most spades, the least depth of the highest, and the least depth of a side suit's lowest card.
    nil_spades: int
    nil_spade_depth: int
    nil_side_depth: int


_WITH_TWO = _Habits((0.7, 0.47, 0.28, 0.16), 1.48, 0.09, 0, 0, -0.35, nil_spades=1, nil_spade_depth=9, nil_side_depth=9)
_WITH_PARTNERS = _Habits(
    (0.95, 0.6, 0.25, 0.05), 1.05, 0.14, 0.35, 0.4, -0.05, nil_spades=2, nil_spade_depth=4, nil_side_depth=8
)
# With nobody to cover a Nil, it needs lower cards.
_ALONE = _WITH_PARTNERS._replace(offset=-0.15, nil_spade_depth=8, nil_side_depth=10)
_WITH_THREE = _ALONE._replace(
    honours=(1, 0.8, 0.5, 0.2), any_spade=0.45, offset=-0.3, nil_spades=1, nil_spade_depth=9, nil_side_depth=10
)
_HABITS = {"two": _WITH_TWO, "three": _WITH_THREE, "partners": _WITH_PARTNERS, "solo": _ALONE}


class Bot:
    def __init__(self, setup: Setup, seat: int, caution: float) -> None:
        """`caution` is how far below its estimate the bot bids: a cautious one collects bags."""
        self.seat = seat
        self._caution = caution
        self._setup = setup
        self._deck = setup.deck
        self._side = setup.seating.side_of[seat]
        self._habits = _HABITS[setup.seating.variant.name]
        self._depth = _depths(setup.deck)

    def danger(self, card: str) -> int:
        """How likely the card is to win a trick, on a scale of its own."""
        height = len(RANKS) - self._depth[card]
        return height + 6 if self._deck.suit[card] == SPADES else height

    def keeps(self, card: str, for_nil: bool) -> bool:
        if for_nil:
            return self.danger(card) <= 7
        return self._deck.suit[card] == SPADES or self._depth[card] <= 2

    def fits_nil(self, seen: Position) -> bool:
        habits, spades = self._habits, self._depths_in(seen, SPADES)
        if len(spades) > habits.nil_spades or (spades and spades[0] < habits.nil_spade_depth):
            return False
        for suit in SIDE_SUITS:
            lowest_three = sorted(self._depths_in(seen, suit), reverse=True)[:3]
            if any(depth < habits.nil_side_depth - 2 * place for place, depth in enumerate(lowest_three)):
                return False
        return True

    def bid(self, seen: Position) -> int:
        estimate, size = self._estimate(seen), self._setup.hand_size
        if self._setup.seating.variant.drawn:
            # Half the deck is unseen, so the only opponent's bid says much.
            theirs = seen.bidding.by_seat[self._setup.seating.after(self.seat)]
            if theirs and theirs.is_nil:
                estimate += 1
            elif theirs:
                estimate = 0.65 * estimate + 0.35 * (size - 1.6 - theirs.tricks)
        return max(1, min(size, round(estimate - self._caution)))

    def play(self, seen: Position) -> str:
        legal = sorted(seen.legal_plays(), key=self.danger)
        if seen.current_trick:
            return self._follow(seen, legal)
        if not self._wants_tricks(seen):
            return legal[0]
        side_cards = [card for card in legal if self._deck.suit[card] != SPADES]
        return (side_cards or legal)[-1]

    def _follow(self, seen: Position, legal: Sequence[str]) -> str:
        deck, bidding = self._deck, seen.bidding
        best = winning_play(deck, seen.current_trick)
        winners = [card for card in legal if deck.beats(card, best.card)]
        losers = [card for card in legal if card not in winners]
        cheapest_winner, cheapest_loser = (winners or losers)[0], (losers or winners)[0]
        partner_is_winning = self._setup.seating.side_of[best.seat] == self._side
        is_last = len(seen.to_play) == 1

        live_nil_is_winning = bidding.is_nil(best.seat) and not seen.won[best.seat]
        if live_nil_is_winning and not bidding.is_nil(self.seat):
            return cheapest_winner if partner_is_winning else cheapest_loser
        if not self._wants_tricks(seen):
            if losers:
                return losers[-1]
            return winners[-1] if is_last else winners[0]
        if partner_is_winning and self._depth[best.card] <= 1:
            return cheapest_loser
        if winners and not is_last and deck.suit[winners[-1]] == seen.owed_suits:
            return winners[-1]
        return cheapest_winner

    def _wants_tricks(self, seen: Position) -> bool:
        bidding, seating, won = seen.bidding, self._setup.seating, seen.won
        if bidding.is_nil(self.seat):
            return False
        live_nil_sides = {seating.side_of[seat] for seat in seating.seats if bidding.is_nil(seat) and not won[seat]}
        if self._side in live_nil_sides:
            return True
        so_far = Outcome.of(seen, TrickCount.of(seating, won), self._side)
        if so_far.contract is None:
            return True
        need = so_far.contract - so_far.tricks
        can_hunt_a_nil = bool(live_nil_sides) and need < seen.tricks_left - 2
        return need > 0 and not can_hunt_a_nil

    def _estimate(self, seen: Position) -> float:
        habits, spades = self._habits, self._depths_in(seen, SPADES)
        side_cards = [depth for suit in SIDE_SUITS for depth in self._depths_in(seen, suit)]
        honours = sum(habits.honours[depth] for depth in side_cards if depth < len(habits.honours))
        trumps = sum(max(habits.any_spade, habits.top_spade - habits.spade_step * depth) for depth in spades)
        return honours + trumps + habits.long_spade * max(0, len(spades) - 3) + habits.offset

    def _depths_in(self, seen: Position, suit: str) -> list[int]:
        """The bot's cards in a suit, best first."""
        return sorted(self._depth[card] for card in seen.held[self.seat] if self._deck.suit[card] == suit)


def _depths(deck: Deck) -> dict[str, int]:
    return {card: depth for cards in deck.of_suit.values() for depth, card in enumerate(reversed(cards))}
