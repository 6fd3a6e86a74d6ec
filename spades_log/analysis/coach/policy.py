"""How the coach expects everyone to play: a small network for each place in the trick, learned by self-play.

It sees only a `PlayerView`, and chooses among a few moves: the lowest and the highest legal card of each suit, the
cheapest winner, and the highest card that loses. Where a variant has them, larger networks play while a Nil stands, and
are also told what that Nil may still hold. `benchmarks/train_policy.py` writes the weights.

It is learned because, with the same bids, that beats the rule of thumb by 5 to 26 points a hand, by variant. That is
more than hand-written play around a Nil, or exact endings, gave.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from spades_log.analysis.bits import above, above_all, count, either, highest, layout_of, lowest, otherwise
from spades_log.analysis.coach.playouts import Aims, Bits, Counts, Flags, PlayerView
from spades_log.game.setup import Setup

WEIGHTS_FOLDER = Path(__file__).with_name("weights")
Matrix = NDArray[np.float32]
# By place, each layer's weights.
Networks = Sequence[Sequence[Matrix]]
_NEVER = np.float32(1e4)


class LearnedPolicy:
    def __init__(self, setup: Setup, networks: Networks | None = None, nil_networks: Networks | None = None) -> None:
        self._layout, rules = layout_of(setup.deck), setup.rules
        weights = setup.seating.variant.weights
        self.networks = stored_networks(weights) if networks is None else networks
        self.nil_networks = stored_nil_networks(weights) if nil_networks is None else nil_networks
        self._sides = len(setup.seating.sides)
        self._are_bags_free = rules.bag_points >= rules.penalty_a_bag
        self._side_suits = np.array(self._layout.side_suits, np.int64)[:, None]
        self._every_suit = np.array([*self._layout.side_suits, self._layout.spades], np.int64)
        # These features hold for a whole trick.
        self._of_the_bids: tuple[Aims | None, Counts] = None, np.zeros(0, np.int8)

    def __call__(self, view: PlayerView) -> Bits:
        moves, scores = self.scored_moves(view)
        card: Bits = (moves * (scores == scores.max(axis=0))).max(axis=0)
        return card

    def drawn_card(self, rng: np.random.Generator, view: PlayerView) -> Bits:
        """Sample a card: not always the best, but each move as often as its score says."""
        moves, scores = self.scored_moves(view)
        card: Bits = moves[(scores + rng.gumbel(size=scores.shape)).argmax(axis=0), np.arange(moves.shape[1])]
        return card

    def scored_moves(self, view: PlayerView) -> tuple[Bits, Matrix]:
        """Each move's card, or 0 where there is none, and its score: the log of its odds of being played."""
        moves, features = self.moves_and_features(view)
        scores, is_usual = np.zeros(moves.shape, np.float32), count(view.legal) > 1
        if self.nil_networks and (has_a_nil := is_usual & view.aims.whole_nils.any(axis=0)).any():
            with_the_nil = np.concatenate([features, self.features_of_the_nil(view, moves)])
            _score(self.nil_networks[view.place], with_the_nil, has_a_nil, scores)
            is_usual &= ~has_a_nil
        if is_usual.any():
            _score(self.networks[view.place], features, is_usual, scores)
        return moves, scores - (moves == 0) * _NEVER

    def moves_and_features(self, view: PlayerView) -> tuple[Bits, Counts]:
        if view.aims is not self._of_the_bids[0]:
            self._of_the_bids = view.aims, np.concatenate(self._features_of_the_bids(view), dtype=np.int8)
        suits = self._suits_in_order(view)
        own, unseen = suits & view.hand, suits & view.unseen
        low, high = lowest(own), highest(own)
        lengths, tops = count(own), count(own & above_all(unseen))
        is_held, has_two = lengths > 0, lengths > 1
        below_the_lowest = count(unseen & (low - 1)) * is_held
        features = [
            np.ones((1, len(view.hand)), np.int8),
            lengths,
            is_held,
            has_two,
            count(unseen),
            tops > 0,
            np.minimum(tops, 4),
            np.minimum(count(unseen & -high), 5),
            np.minimum(count(unseen & -highest(own ^ high)), 6),
            below_the_lowest == 0,
            np.minimum(below_the_lowest, 5),
            np.minimum(count(unseen & (lowest(own ^ low) - 1)), 6) * has_two,
            *(suits & voids != 0 for place, voids in enumerate(view.voids) if place != view.place),
            self._of_the_bids[1],
        ]
        moves = [low & view.legal, high & view.legal]
        if view.place:
            beating = self._layout.beating(view.best, view.led_suit)
            winners = view.legal & beating
            cheapest_winner, highest_loser = lowest(winners), highest(view.legal ^ winners)
            moves.append(np.array([cheapest_winner, highest_loser]))
            features.append(self._features_of_the_trick(view, beating, cheapest_winner, highest_loser))
        else:
            features.append(view.spades_open[None])
        return np.concatenate(moves), np.concatenate(features, dtype=np.int8)

    def features_of_the_nil(self, view: PlayerView, moves: Bits) -> Counts:
        """Where another's standing Nil sits, and how the cards that it may hold lie against each move's card."""
        size, whole_nils = len(view.voids), view.aims.whole_nils
        may_hold, is_winning, is_to_play = np.zeros_like(view.hand), *np.zeros((2, len(view.hand)), np.int8)
        is_partner = np.zeros_like(is_winning)
        # Of two Nils, the next to play counts.
        for step in reversed(range(1, size)):
            place = (view.place + step) % size
            is_nil = whole_nils[place]
            may_hold = either(is_nil, view.unseen & ~(view.voids[place] | view.passed_over[place]), may_hold)
            is_partner = either(is_nil, np.int8(step % self._sides == 0), is_partner)
            if place > view.place:
                is_to_play |= is_nil
            else:
                is_winning |= is_nil & (view.best_place == place)
        in_suits = self._suits_in_order(view) & may_hold
        low, high = moves[:4], moves[4:8]
        features = [
            np.array([is_partner, is_to_play, is_winning, is_winning & is_partner, is_to_play & is_partner]),
            np.minimum(count(in_suits), 5),
            np.minimum(count(in_suits & above(low)), 3),
            np.minimum(count(in_suits & above(high)), 3),
            np.minimum(count(in_suits & (low - 1)), 3) * (low != 0),
        ]
        if view.place:
            in_suit, beating = may_hold & view.led_suit, self._layout.beating(view.best, view.led_suit)
            against_the_trick = np.array([in_suit & beating, in_suit & ~beating, in_suit & above(moves[8])])
            features.append(np.minimum(count(against_the_trick), 3))
        return np.concatenate(features, dtype=np.int8)

    def _suits_in_order(self, view: PlayerView) -> Bits:
        """Order the suits as the network sees them.

        Spades, then any side suit that was led, and then the longest. So what is learned of one holds for all.
        """
        keys = count(self._side_suits & view.hand) * np.int8(4) + np.arange(3, dtype=np.int8)[:, None]
        keys = np.maximum(keys, (self._side_suits == view.led_suit) * (keys | np.int8(124)))
        first, last = keys.max(axis=0) & 3, keys.min(axis=0) & 3
        return self._every_suit.take(np.array([first | 3, first, 3 - first - last, last], np.intp))

    def _features_of_the_bids(self, view: PlayerView) -> list[Counts | Flags]:
        left, aims = np.int8(view.tricks_left), view.aims
        contracts, needs = aims.contracts[: self._sides], aims.needs[: self._sides]
        is_at_stake = (needs > 0) & (needs <= left)
        at_stake = needs * is_at_stake
        spare = left - at_stake.sum(axis=0, dtype=np.int8)
        bids_itself = ~(contracts.any(axis=0) | aims.nils.any(axis=0))
        whole_hand = [
            np.full_like(spare, left),
            np.full_like(spare, min(left, 5)),
            np.maximum(np.minimum(spare, 5), -2),
        ]
        return [
            contracts,
            is_at_stake,
            at_stake,
            needs == 1,
            needs > left,
            np.minimum(left - needs, 4) * is_at_stake,
            aims.nils,
            aims.whole_nils,
            np.array([*whole_hand, bids_itself | self._are_bags_free], np.int8),
        ]

    def _features_of_the_trick(self, view: PlayerView, beating: Bits, winner: Bits, loser: Bits) -> Counts:
        in_suit, spades = view.unseen & view.led_suit, self._layout.spades
        over_the_best = count(in_suit & beating)
        over_the_winner = count(view.unseen & otherwise(view.led_suit * (winner & spades == 0), spades) & -winner)
        features = [
            view.led_suit == spades,
            view.best & view.led_suit == 0,
            view.hand & view.led_suit == 0,
            winner != 0,
            loser != 0,
            over_the_best == 0,
            np.minimum(over_the_best, 6),
            np.minimum(count(in_suit & ~beating), 4),
            over_the_winner == 0,
            np.minimum(over_the_winner, 5),
            *(view.best_place == place for place in range(1, view.place)),
        ]
        return np.array(features, np.int8)


def _score(network: Sequence[Matrix], features: Counts, is_wanted: Flags, scores: Matrix) -> None:
    """Put the network's outputs in `scores`, for the deals that are wanted."""
    deals = np.flatnonzero(is_wanted)
    # To pick out the deals costs about as much as to score a quarter of them.
    picks = 4 * len(deals) < 3 * len(is_wanted)
    layer = (features.take(deals, axis=1) if picks else features).astype(np.float32)
    for weights in network[:-1]:
        layer = weights @ layer
        np.maximum(layer, 0, out=layer)
    if picks:
        scores[:, deals] = network[-1] @ layer
    else:
        scores += (network[-1] @ layer) * is_wanted


@cache
def stored_nil_networks(variant: str) -> Networks:
    name = f"{variant}_nil"
    return stored_networks(name) if (WEIGHTS_FOLDER / f"{name}.npz").exists() else []


@cache
def stored_networks(variant: str) -> Networks:
    with np.load(WEIGHTS_FOLDER / f"{variant}.npz") as stored:
        by_place: dict[str, list[Matrix]] = {}
        for name in sorted(stored):
            by_place.setdefault(name.partition("-")[0], []).append(stored[name].astype(np.float32))
    return list(by_place.values())
