"""A bot that draws, bids and plays from its own cards and what is on the table."""

from collections.abc import Sequence
from dataclasses import dataclass

from spades_log.game.cards import SIDE_SUITS, SPADES, TRICKS, Deck, legal_plays
from spades_log.game.hand import Hand
from spades_log.game.seating import side_of

# What a side suit's ace, king, queen and jack are worth in tricks, by the number of players.
_HONOURS = {2: (0.7, 0.47, 0.28, 0.16), 4: (0.95, 0.6, 0.25, 0.05)}


@dataclass
class Bot:
    seat: int
    deck: Deck
    # How far below its estimate the bot bids: a cautious one collects bags.
    caution: float
    cards: list[str]

    def above(self, card: str) -> int:
        """How many cards of its suit beat this one."""
        deck = self.deck
        return deck.strength[deck.of_suit[deck.suit[card]][-1]] - deck.strength[card]

    def danger(self, card: str) -> int:
        return 13 - self.above(card) + 6 * (self.deck.suit[card] == SPADES)

    def keeps(self, card: str, for_nil: bool) -> bool:
        return self.danger(card) <= 7 if for_nil else self.deck.suit[card] == SPADES or self.above(card) <= 2

    def suit(self, suit: str) -> list[int]:
        """The bot's cards in a suit, best first, each as its distance from the top."""
        return sorted(self.above(card) for card in self.cards if self.deck.suit[card] == suit)

    def fits_nil(self, seats: int) -> bool:
        spades = self.suit(SPADES)
        if len(spades) > (1 if seats == 2 else 2) or (spades and spades[0] < (9 if seats == 2 else 4)):
            return False
        lowest_first = [self.suit(suit)[::-1][:3] for suit in SIDE_SUITS]
        return all(
            above >= (9 if seats == 2 else 8) - 2 * place for cards in lowest_first for place, above in enumerate(cards)
        )

    def estimate(self, seats: int) -> float:
        spades, honours = self.suit(SPADES), _HONOURS[seats]
        side = sum(honours[above] for suit in SIDE_SUITS for above in self.suit(suit) if above < len(honours))
        if seats == 2:
            return side + sum(1.48 - 0.09 * above for above in spades) - 0.35
        return side + sum(max(0.35, 1.05 - 0.14 * above) for above in spades) + 0.4 * max(0, len(spades) - 3) - 0.05

    def bid(self, hand: Hand) -> int:
        seats, estimate = hand.seating.size, self.estimate(hand.seating.size)
        other = hand.bidding.contract(1 - side_of(self.seat))
        if seats == 2 and other is not None:
            estimate = 0.65 * estimate + 0.35 * (TRICKS - 1.6 - other) if other else estimate + 1
        elif seats == 2 and hand.bidding.blind:
            estimate += 1
        return max(1, min(TRICKS, round(estimate - self.caution)))

    def play(self, hand: Hand) -> str:
        tricks, deck = hand.tricks, self.deck
        table = [card for _, card, _ in tricks.table]
        legal = legal_plays(deck, self.cards, deck.suit[table[0]] if table else None, tricks.spades_open)
        legal.sort(key=self.danger)
        eager = self._wants_tricks(hand)
        if not table:
            return self._lead(legal, eager)
        leading = tricks.table[deck.winner(table)]
        winners = [card for card in legal if deck.beats(card, leading[1])]
        losers = [card for card in legal if card not in winners]
        partner_leads = side_of(leading[0]) == side_of(self.seat)
        if hand.bidding.bids[leading[0]] == 0 and not tricks.won[leading[0]] and hand.bidding.bids[self.seat]:
            return (winners or losers)[0] if partner_leads else (losers or winners)[0]
        if not eager:
            return losers[-1] if losers else winners[-1 if len(table) == hand.seating.size - 1 else 0]
        if partner_leads and self.above(leading[1]) <= 1:
            return (losers or winners)[0]
        last_to_play = len(table) == hand.seating.size - 1
        best_needed = winners and not last_to_play and deck.suit[winners[-1]] == deck.suit[table[0]]
        return winners[-1] if best_needed else (winners or losers)[0]

    def _wants_tricks(self, hand: Hand) -> bool:
        bidding, side, won = hand.bidding, side_of(self.seat), hand.tricks.won
        if bidding.bids[self.seat] == 0:
            return False
        need = (bidding.contract(side) or 0) - sum(won[side::2])
        covering = any(not won[seat] for seat in bidding.nil_seats(side))
        hunting = any(not won[seat] for seat in bidding.nil_seats(1 - side)) and need < len(self.cards) - 2
        return covering or (need > 0 and not hunting)

    def _lead(self, legal: Sequence[str], eager: bool) -> str:
        side_cards = [card for card in legal if self.deck.suit[card] != SPADES]
        return (side_cards or legal)[-1] if eager else legal[0]
