"""What others' bids, and the cards that they chose to play, say of the cards that they hold."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from spades_log.analysis.bits import count, layout_of
from spades_log.analysis.bots.strength import Strength
from spades_log.analysis.coach.bidding import finish_bidding
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.playouts import Bits, Floats, PlayerView, Playouts
from spades_log.analysis.coach.policy import LearnedPolicy
from spades_log.game.bids import SUICIDE_BID, is_tied_to_spades
from spades_log.game.position import Position

# Others have their own styles, so only some of their cards are taken to be the policy's. Trusting more of them
# misplaces the cards of someone who plays in another style. Everyone plays a Nil in much the same way.
_SHARE_AT_RANDOM, _SHARE_OF_A_NILS_AT_RANDOM = 0.5, 0.1
# With two players the cards are also weighed together, and then less trust places them better.
_SHARE_AT_RANDOM_OF_TWO = 0.7
_PLAINLY_ITS_CHOICE = 0.5
# How far, in tricks, bids stray from the rule of thumb's, and how often one is nothing like it.
_STRAY, _ODD_BID = 0.8, 0.01
_FORCED_NIL = 0.3
# A clue says nothing of a card until its effect is this many standard errors.
_BEYOND_CHANCE = 2
# Clues overlap, so each counts for less than it would alone, and no card's odds change by more than this factor.
_TRUST, _MOST_CHANGE = 0.85, 12


class Clue(NamedTuple):
    """A bid or a card, and for each deal how likely it was, had these seats held those cards."""

    seats: Sequence[int]
    fit: Floats


def odds_from(clues: Sequence[Clue], hands: Bits, cards: Bits, seat: int) -> Floats:
    """For each card, the factor by which the clues change the odds that this seat holds it.

    Few deals fit twenty clues at once. But each clue alone shows which cards it favours, and those effects add up.
    """
    fits = np.array([clue.fit / clue.fit.mean() for clue in clues if seat in clue.seats]).reshape(-1, hands.shape[1])
    holds = (hands[seat] & cards[:, None] != 0).astype(float)
    with_it, without = holds.sum(axis=1), (1 - holds).sum(axis=1)
    total = fits @ holds.T
    # One deal that fits as well as the average is added to each, so that few deals say little.
    if_held, if_not = (total + 1) / (with_it + 1), (hands.shape[1] - total + 1) / (without + 1)
    variance = fits.var(axis=1)[:, None] * (1 / (with_it + 1) + 1 / (without + 1))
    is_real = (if_held - if_not) ** 2 > _BEYOND_CHANCE**2 * variance
    odds: Floats = np.exp(_TRUST * np.where(is_real, np.log(if_held / if_not), 0).sum(axis=0))
    return odds.clip(1 / _MOST_CHANGE, _MOST_CHANGE)


def clues_in_bids(knowledge: Knowledge, hands: Bits) -> Iterator[Clue]:
    position, setup = knowledge.position, knowledge.position.setup
    bidding, seating, layout = position.bidding, setup.seating, layout_of(setup.deck)
    strength, heard, whole = Strength(setup, layout), list[int](), _as_dealt(position, hands)
    for seat in bidding.order:
        bid = bidding.by_seat[seat]
        if not bid or bid.blind:
            continue
        if seat not in knowledge.seats_seen:
            yield Clue([seat], _fit_to_bid(position, strength, seat, whole[seat], heard))
        heard.append(bid.tricks)
    for members, bid in zip(seating.members, bidding.by_team, strict=True):
        bidders = [seat for seat in members if not bidding.is_nil(seat)]
        if bid and setup.rules.bids_spades:
            spades = sum(count(whole[seat] & layout.spades) for seat in bidders)
            yield Clue(bidders, np.broadcast_to((spades == bid.tricks) + _ODD_BID**3, hands.shape[1]))
        elif bid and bidders and not bid.blind:
            usual = sum(strength.experts_bid(whole[seat], []) for seat in bidders)
            yield Clue(bidders, _closeness(np.maximum(usual, setup.rules.min_bid), bid.tricks, _STRAY * math.sqrt(2)))


def _fit_to_bid(position: Position, strength: Strength, seat: int, hand: Bits, heard: Sequence[int]) -> Floats:
    rules, bid = position.setup.rules, position.bidding.by_seat[seat]
    assert bid is not None
    fit: Floats
    if is_tied_to_spades(rules, bid):
        fit = (count(hand & layout_of(position.setup.deck).spades) == bid.tricks) + _ODD_BID**3
    elif bid.is_nil and rules.bidding == "suicide":
        # It may have been forced, or only the lesser evil.
        fit = strength.nil_chance(hand) + _FORCED_NIL
    elif bid.is_nil:
        fit = strength.nil_chance(hand) ** 2 + _ODD_BID**3
    else:
        usual = strength.experts_bid(hand, heard)
        is_the_least = (
            bid.tricks == (SUICIDE_BID if rules.bidding == "suicide" else 1)
            or position.bidding.contract(position.setup.seating.side_of[seat]) == rules.min_bid
        )
        fit = _closeness(np.maximum(usual, bid.tricks) if is_the_least else usual, bid.tricks, _STRAY)
    return fit


def _closeness(usual: Floats, bid: int, stray: float) -> Floats:
    return np.exp(-0.5 * ((usual - bid) / stray) ** 2) + _ODD_BID


def _as_dealt(position: Position, hands: Bits) -> Bits:
    layout = layout_of(position.setup.deck)
    played = [[layout.of(position.cards_played_by(seat))] for seat in position.setup.seating.seats]
    return hands | np.array(played, np.int64)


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


def clues_in_plays(knowledge: Knowledge, hands: Bits) -> Iterator[Clue]:
    position = knowledge.position
    plays, setup, layout = position.plays, position.setup, layout_of(position.setup.deck)
    whole = _as_dealt(position, hands)
    start = Position.start(setup, dealer=0).with_bidding(position.bidding).with_leader(plays[0].seat)
    playouts = Playouts(start, whole, finish_bidding(start, whole), discards_in(knowledge, hands))
    policy = LearnedPolicy(setup)
    usual_share = _SHARE_AT_RANDOM_OF_TWO if setup.seating.size == 2 else _SHARE_AT_RANDOM
    for seat, card in plays:
        if seat != knowledge.seat:
            view = playouts.view()
            by_policy = _chance_of(layout.bit[card], layout.suit[setup.deck.suit[card]], view, policy)
            at_random = 1 / np.maximum(count(view.legal), 1)
            share = _SHARE_OF_A_NILS_AT_RANDOM if view.aims.whole_nils[view.place, 0] else usual_share
            yield Clue([seat], (1 - share) * by_policy + share * at_random)
        playouts.play(np.full(hands.shape[1], layout.bit[card], np.int64))


def is_the_policys_choice(knowledge: Knowledge, card: str) -> bool:
    """Whether the policy, in this player's place, would mostly play that card."""
    position, layout = knowledge.position, layout_of(knowledge.position.setup.deck)
    hands = np.array([[layout.of(cards)] for cards in position.held], np.int64)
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
