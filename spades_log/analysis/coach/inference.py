"""What the cards that others chose to play say of the cards that they kept."""

import numpy as np

from spades_log.analysis.bits import count, layout_of
from spades_log.analysis.coach.bidding import finish_bidding
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.playouts import Bits, Floats, PlayerView, Playouts
from spades_log.analysis.coach.policy import LearnedPolicy
from spades_log.game.position import Position

# Others have their own styles, so only some of their cards are taken to be the policy's. Trusting more of them placed
# the hidden cards no better, and left few deals that count.
_SHARE_AT_RANDOM = 0.7
_PLAINLY_ITS_CHOICE = 0.5


def discards_in(knowledge: Knowledge, hands: Bits) -> Bits | None:
    """Each seat's discards in each deal, or None if they are not in use.

    Where a player saw all their own, the other's are the cards that are left over.
    """
    position, layout = knowledge.position, layout_of(knowledge.position.setup.deck)
    if not knowledge.discards or knowledge.turned_up:
        return None
    own, discards = layout.of(set(knowledge.discards)), np.zeros_like(hands)
    if len(knowledge.discards) == position.setup.hand_size:
        discards += layout.everything & ~(own | layout.of(card for _, card in position.plays)) & ~hands.sum(axis=0)
    discards[knowledge.seat] = own
    return discards


def fit_to_plays(knowledge: Knowledge, hands: Bits) -> Floats:
    """For each deal, how likely the others were to play the cards that they did, had those been their hands."""
    position, fit = knowledge.position, np.ones(hands.shape[1])
    plays, setup, layout = position.plays, position.setup, layout_of(position.setup.deck)
    whole = hands | np.array([[layout.of(position.cards_played_by(seat))] for seat in setup.seating.seats])
    start = Position.start(setup, dealer=0).with_bidding(position.bidding).with_leader(plays[0].seat)
    playouts = Playouts(start, whole, finish_bidding(start, whole), discards_in(knowledge, hands))
    policy = LearnedPolicy(setup)
    for seat, card in plays:
        if seat != knowledge.seat:
            view = playouts.view()
            by_policy = _chance_of(layout.bit[card], layout.suit[setup.deck.suit[card]], view, policy)
            fit *= (1 - _SHARE_AT_RANDOM) * by_policy + _SHARE_AT_RANDOM / np.maximum(count(view.legal), 1)
        playouts.play(np.full(len(fit), layout.bit[card]))
    return fit


def is_the_policys_choice(knowledge: Knowledge, card: str) -> bool:
    """Whether the policy, in this player's place, would mostly play that card."""
    position, layout = knowledge.position, layout_of(knowledge.position.setup.deck)
    hands = np.array([[layout.of(cards)] for cards in position.held])
    view = Playouts(position, hands, finish_bidding(position, hands), discards_in(knowledge, hands)).view()
    suit = layout.suit[position.setup.deck.suit[card]]
    return bool(_chance_of(layout.bit[card], suit, view, LearnedPolicy(position.setup))[0] >= _PLAINLY_ITS_CHOICE)


def _chance_of(card: int, suit: int, view: PlayerView, policy: LearnedPolicy) -> Floats:
    """The policy's chance of playing that card, or another that is just as high for all that its player knows."""
    moves, scores = policy.scored_moves(view)
    odds = np.exp(scores - scores.max(axis=0))
    others = (view.unseen | view.best) & suit
    is_as_high = (moves & suit != 0) & (others & (moves - 1) == others & (card - 1))
    chance: Floats = (odds * is_as_high).sum(axis=0) / odds.sum(axis=0)
    return chance
