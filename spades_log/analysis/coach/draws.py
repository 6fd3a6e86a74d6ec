"""The rest of a two-player draw, after keeping the card that is turned up and after dropping it."""

import numpy as np

from spades_log.analysis.bits import CardSet, Condition, either, layout_of
from spades_log.analysis.bots.strength import Strength
from spades_log.analysis.coach.dealing import each_bit
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.playouts import Bits
from spades_log.analysis.coach.results import DROP, KEEP
from spades_log.analysis.coach.sampling import Deals
from spades_log.game.cards import SPADES


class DrawSampler:
    """Samples how a two-player draw may end.

    Its deals have both hands after a keep, and then both after a drop. The other's draws so far are never used.
    """

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._setup = knowledge, knowledge.position.setup
        self._layout = layout_of(self._setup.deck)
        self._strength = Strength(self._setup, self._layout)

    def deals(self, how_many: int, rng: np.random.Generator) -> Deals:
        knowledge, layout, size = self._knowledge, self._layout, self._setup.hand_size
        hand, turned_up = layout.of(knowledge.hand), layout.bit[knowledge.turned_up or ""]
        unseen = each_bit(layout.everything & ~(hand | turned_up | layout.of(knowledge.discards)))
        stock = np.ascontiguousarray(rng.permuted(np.tile(unseen, (how_many, 1)), axis=1).T)
        other, to_draw = self._setup.seating.after(knowledge.seat), size - len(knowledge.hand) - 1
        hands = np.zeros((2, 2, how_many), np.int64)
        hands[:, other] = self._drawn(other, np.zeros(how_many, np.int64), stock[: 2 * size])
        taken = np.array([np.full(how_many, turned_up, np.int64), stock[-1]])
        hands[:, knowledge.seat] = self._drawn(knowledge.seat, hand | taken, stock[2 * size :][: 2 * to_draw])
        return Deals(hands.reshape(4, how_many), np.full(how_many, 1 / how_many))

    def is_plainly_right(self, choice: str) -> bool:
        """Keeping a spade, an ace or a king, or dropping a ten or less, unless the hand is on its way to a Nil."""
        knowledge, layout = self._knowledge, self._layout
        card, hand = knowledge.turned_up or "", layout.of(knowledge.hand)
        if self._draws_for_nil(knowledge.seat, hand) or self._draws_for_nil(knowledge.seat, hand | layout.bit[card]):
            return False
        if self._setup.deck.suit[card] == SPADES or layout.depth[card] <= 1:
            return choice == KEEP
        return choice == DROP and layout.depth[card] >= 4

    def _drawn(self, seat: int, hand: Bits, stock: Bits) -> Bits:
        for_nil, for_tricks = np.int64(self._strength.kept_for_nil), np.int64(self._strength.kept_for_tricks)
        for first, second in zip(stock[::2], stock[1::2], strict=True):
            keepers = either(self._draws_for_nil(seat, hand), for_nil, for_tricks)
            hand = hand | either((first & keepers) != 0, first, second)
        return hand

    def _draws_for_nil(self, seat: int, hand: CardSet) -> Condition:
        return self._strength.draws_for_nil(self._knowledge.position.bidding, seat, hand)


def hands_after(choice: str, hands: Bits) -> Bits:
    return hands[:2] if choice == KEEP else hands[2:]
