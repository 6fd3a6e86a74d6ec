"""How the coach expects everyone to play: a small network for each place in the trick, learned by self-play.

It sees only a `PlayerView`, and chooses among a few moves: the lowest and the highest legal card of each suit, the
cheapest winner, and the highest card that loses. `benchmarks/train_policy.py` writes the weights.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from spades_log.analysis.bits import above_all, count, highest, layout_of, lowest, otherwise
from spades_log.analysis.coach.playouts import Aims, Bits, Counts, Flags, PlayerView
from spades_log.game.setup import Setup

WEIGHTS_FOLDER = Path(__file__).with_name("weights")
Matrix = NDArray[np.float32]
# By place, each layer's weights.
Networks = Sequence[Sequence[Matrix]]
_NEVER = np.float32(1e4)


class LearnedPolicy:
    def __init__(self, setup: Setup, networks: Networks | None = None) -> None:
        self._layout, rules = layout_of(setup.deck), setup.rules
        self.networks = stored_networks(setup.seating.variant.weights) if networks is None else networks
        self._sides = len(setup.seating.sides)
        self._are_bags_free = rules.bag_points >= rules.penalty_a_bag
        self._side_suits = np.array(self._layout.side_suits)[:, None]
        self._every_suit = np.array([*self._layout.side_suits, self._layout.spades])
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
        layer = features.astype(np.float32)
        *hidden, last = self.networks[view.place]
        for weights in hidden:
            layer = weights @ layer
            np.maximum(layer, 0, out=layer)
        return moves, last @ layer - (moves == 0) * _NEVER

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


@cache
def stored_networks(variant: str) -> Networks:
    with np.load(WEIGHTS_FOLDER / f"{variant}.npz") as stored:
        by_place: dict[str, list[Matrix]] = {}
        for name in sorted(stored):
            by_place.setdefault(name.partition("-")[0], []).append(stored[name].astype(np.float32))
    return list(by_place.values())
