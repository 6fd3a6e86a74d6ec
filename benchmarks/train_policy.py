"""`python -m benchmarks.train_policy partners 300` teaches the coach's playouts to play, in that many rounds.

A round plays a few thousand deals against itself. At every turn it does as the coach does: it tries each move, plays
the hand out, and compares the scores. The network is then moved towards the choices that did best. It tries them on the
one true deal, which is as fair a sample as any, and sees only what the player could. With `--go-on`, it starts from the
stored weights. With `--nil`, it trains the networks that play while a Nil stands, on deals that all have one. They
start as copies of the usual ones, with room to grow. Use one thread: OPENBLAS_NUM_THREADS=1, or on macOS
VECLIB_MAXIMUM_THREADS=1.

The stored weights took an hour and a half of one core: partners 400 rounds and then 350, and 400 twice with `--nil`;
two players 500 and 350, three 90 and 110, and solo 110. The two players' first 500 had no false bids.
"""

import sys
from collections import deque
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spades_log.analysis.bits import layout_of
from spades_log.analysis.bots.strength import Strength
from spades_log.analysis.coach.playouts import Bids, PlayerView, Playouts
from spades_log.analysis.coach.policy import WEIGHTS_FOLDER, LearnedPolicy, stored_networks, stored_nil_networks
from spades_log.analysis.coach.values import lead, side_results
from spades_log.game.position import Position
from spades_log.game.seating import Names
from spades_log.game.setup import Setup, setup_for
from spades_log.game.variants import SOLO, VARIANTS

_DEALS, _HIDDEN, _HIDDEN_FOR_A_NIL = 640, (64, 48), (96, 64)
_ROUNDS_REMEMBERED, _BATCH, _PASSES = 30, 512, 5
# A move that is this many points better is played e times as often. Begun low, it would settle too soon.
_FIRST_TEMPERATURE, _LAST_TEMPERATURE = 10, 3
_FIRST_RATE, _LAST_RATE = 3e-3, 5e-5
_SHARE_AT_RANDOM = 0.04
# Every tenth round has each of these rules.
_OTHER_RULES = {3: {"bag_limit": 0}, 7: {"first_hand": "itself"}}


class Examples(NamedTuple):
    """One place's turns, which are the last axis. `gains` are points over the other moves' mean."""

    features: np.ndarray
    is_possible: np.ndarray
    gains: np.ndarray


def dealt_playouts(setup: Setup, deals: int, rng: np.random.Generator) -> Playouts:
    """Bid by the rule of thumb, boldly and timidly, with more Nils than are wise."""
    layout, seating, position = layout_of(setup.deck), setup.seating, Position.start(setup, 0)
    strength, discards = Strength(setup, layout), None
    stock = rng.permuted(np.tile(list(layout.bit.values()), (deals, 1)), axis=1).T
    if seating.variant.drawn:
        first, second = stock.reshape(2, seating.size, setup.hand_size, deals)
        kept = np.where(rng.random((seating.size, 1, deals)) < 0.12, strength.kept_for_nil, strength.kept_for_tricks)
        hands = np.where(first & kept, first, second).sum(axis=1)
        discards = ((first | second).sum(axis=1) ^ hands) * (rng.random((seating.size, deals)) < 0.8)
    else:
        hands = stock.reshape(seating.size, setup.hand_size, deals).sum(axis=1)
    bids, heard = Bids(np.zeros((len(seating.sides), deals), np.int8), np.zeros(hands.shape, bool)), []
    for seat in position.bidding.waiting:
        usual = strength.usual_bid(hands[seat], heard) + rng.normal(0.05, 0.5 if seating.partnered else 0.7, deals)
        is_nil = strength.nil_chance(hands[seat]) > rng.uniform(0.3 if seating.partnered else 0.1, 0.7, deals)
        if seating.variant.drawn:
            # Many bids are false. A policy that believed the other's could be fooled, and the coach would teach that.
            usual += rng.normal(0, 3, deals) * (rng.random(deals) < 0.6)
            is_nil |= rng.random(deals) < 0.02
        heard.append(np.clip(np.rint(usual), 1, setup.hand_size).astype(np.int8) * ~is_nil)
        bids.contracts[seating.side_of[seat]] += heard[-1]
        bids.nils[seat] = is_nil
    return Playouts(position, hands, bids, discards)


def nil_playouts(setup: Setup, deals: int, rng: np.random.Generator) -> Playouts:
    playouts = dealt_playouts(setup, 4 * deals, rng)
    return playouts.copies(np.flatnonzero(playouts.bids.nils.any(axis=0))[:deals])


def _moves_and_features(policy: LearnedPolicy, view: PlayerView, for_a_nil: bool) -> tuple[np.ndarray, np.ndarray]:
    moves, features = policy.moves_and_features(view)
    return moves, np.concatenate([features, policy.features_of_the_nil(view, moves)]) if for_a_nil else features


def leads_by_seat(playouts: Playouts) -> np.ndarray:
    position, seating = playouts.position, playouts.position.setup.seating
    worths = [side_results(position, playouts.bids, playouts.won, side).worth for side in seating.sides]
    return np.array([lead(worths, side) for side in seating.side_of])


def _self_play(setup: Setup, policy: LearnedPolicy, rng: np.random.Generator, for_a_nil: bool) -> list[Examples]:
    playouts, size = (nil_playouts if for_a_nil else dealt_playouts)(setup, _DEALS, rng), setup.seating.size
    by_place: list[list[Examples]] = [[] for _ in range(size)]
    each_deal = np.arange(len(playouts.leader))
    while playouts.tricks_left > 1:
        view = playouts.view()
        (moves, scores), (_, features) = policy.scored_moves(view), _moves_and_features(policy, view, for_a_nil)
        is_possible, twin = moves != 0, (moves[:, None] == moves).argmax(axis=0)
        is_tried = is_possible & (twin == np.arange(len(moves))[:, None])
        has_a_choice = is_tried.sum(axis=0) > 1
        if for_a_nil:
            has_a_choice &= view.aims.whole_nils.any(axis=0)
        move, deal = np.nonzero(is_tried & has_a_choice)
        tried = playouts.copies(deal)
        tried.play(moves[move, deal])
        tried.play_out(policy)
        leads = np.zeros(moves.shape, np.float32)
        leads[move, deal] = leads_by_seat(tried)[(playouts.leader[deal] + view.place) % size, np.arange(len(deal))]
        gains = leads[twin, each_deal] - leads.sum(axis=0) / is_tried.sum(axis=0, dtype=np.float32)
        by_place[view.place].append(Examples(*(part[:, has_a_choice] for part in (features, is_possible, gains))))
        scores = np.where(is_possible & (rng.random(len(each_deal)) < _SHARE_AT_RANDOM), 0, scores)
        playouts.play(moves[(scores + rng.gumbel(size=scores.shape)).argmax(axis=0), each_deal])
    return list(map(_joined, by_place))


def _joined(parts: list[Examples]) -> Examples:
    return Examples(*map(np.hstack, zip(*parts, strict=True)))


class _Learner:
    """One network, and Adam's state. It learns on features of one scale, and gives weights for them as they come."""

    def __init__(self, features: np.ndarray, sizes: list[int], rng: np.random.Generator, start: list | None) -> None:
        mean, spread = features.mean(axis=1), np.maximum(features.std(axis=1), 0.5)
        # The first feature is always 1.
        self._scaling = np.diag(1 / spread)
        self._scaling[:, 0] = -mean / spread
        self._scaling[0, 0] = 1
        layers = [
            rng.normal(0, inputs**-0.5, (outputs, inputs)) for inputs, outputs in pairwise([len(features), *sizes])
        ]
        if start:
            # What is new counts for nothing at first.
            layers[0] = layers[0] @ self._scaling
            for layer, stored in zip(layers, start, strict=True):
                layer[: len(stored)] = np.pad(stored, ((0, 0), (0, layer.shape[1] - stored.shape[1])))
            layers[0] = layers[0] @ np.linalg.inv(self._scaling)
        self._scaling = self._scaling.astype(np.float32)
        self._layers = [layer.astype(np.float32) for layer in layers]
        self._moments = [np.zeros((2, *layer.shape), np.float32) for layer in layers]
        self._steps = 0

    @property
    def network(self) -> list[np.ndarray]:
        return [self._layers[0] @ self._scaling, *self._layers[1:]]

    def learn(self, batch: Examples, rate: float, temperature: float) -> None:
        """A step up the slope of the points that it expects, plus a bonus for keeping an open mind."""
        inputs = [self._scaling @ batch.features.astype(np.float32)]
        for layer in self._layers[:-1]:
            inputs.append(np.maximum(layer @ inputs[-1], 0))
        scores = np.where(batch.is_possible, self._layers[-1] @ inputs[-1], np.float32(-1e4))
        scores = np.maximum(scores - scores.max(axis=0), -30)
        chances = np.exp(scores) * batch.is_possible
        chances /= chances.sum(axis=0)
        gains = batch.gains - temperature * scores
        slope = chances * (gains - (chances * gains).sum(axis=0))
        self._steps += 1
        for layer, (mean, square), below in zip(self._layers[::-1], self._moments[::-1], inputs[::-1], strict=True):
            gradient, slope = slope @ below.T, (layer.T @ slope) * (below > 0)
            mean += 0.1 * (gradient - mean)
            square += max(0.002, 1 / self._steps) * (gradient**2 - square)
            layer += rate * mean / (np.sqrt(square) + 1e-3)


def train(variant: str, rounds: int, go_on: bool = False, for_a_nil: bool = False) -> None:
    names, options = Names(tuple("ABCD"[: VARIANTS[variant].size])), {"solo": VARIANTS[variant] is SOLO}
    rng, setup = np.random.default_rng([rounds, go_on]), setup_for(names, options)
    start, hidden = stored_networks(variant) if go_on else None, _HIDDEN
    if for_a_nil:
        start, hidden = stored_nil_networks(variant) if go_on else stored_networks(variant), _HIDDEN_FOR_A_NIL
    learners = [
        _Learner(features, [*hidden, moves], rng, start and list(start[place]))
        for place, (features, moves) in enumerate(_sample_features(setup, rng, for_a_nil))
    ]
    remembered: deque[list[Examples]] = deque(maxlen=_ROUNDS_REMEMBERED)
    for number in range(rounds):
        setup = setup_for(names, options | _OTHER_RULES.get(number % 10, {}))
        if for_a_nil and setup.rules.bids_itself(1):
            setup = setup_for(names, options)
        left = (1 - number / rounds) ** 2 / (4 if start else 1)
        networks = [each.network for each in learners]
        policy = LearnedPolicy(setup, nil_networks=networks) if for_a_nil else LearnedPolicy(setup, networks)
        remembered.append(_self_play(setup, policy, rng, for_a_nil))
        rate = _LAST_RATE + _FIRST_RATE * left
        for place, learner in enumerate(learners):
            by_turn = [np.ascontiguousarray(part.T) for part in _joined([each[place] for each in remembered])]
            for _ in range(_PASSES * len(by_turn[0]) // len(remembered) // _BATCH):
                chosen = rng.integers(len(by_turn[0]), size=_BATCH)
                batch = Examples(*(part[chosen].T for part in by_turn))
                learner.learn(batch, rate, _LAST_TEMPERATURE + (_FIRST_TEMPERATURE - _LAST_TEMPERATURE) * left)
        if number % 20 == 19 or number == rounds - 1:
            _save(f"{variant}_nil" if for_a_nil else variant, learners)
            print(f"{variant}: round {number + 1} of {rounds}", flush=True)


def _sample_features(setup: Setup, rng: np.random.Generator, for_a_nil: bool) -> list[tuple[np.ndarray, int]]:
    """By place: the features of some turns, and how many moves there are."""
    playouts = (nil_playouts if for_a_nil else dealt_playouts)(setup, _DEALS, rng)
    policy, by_place, sizes = LearnedPolicy(setup, []), {}, {}
    while playouts.tricks_left > 1:
        view = playouts.view()
        moves, features = _moves_and_features(policy, view, for_a_nil)
        by_place.setdefault(view.place, []).append(features)
        sizes[view.place] = len(moves)
        playouts.play(moves[((moves != 0) * (1 + rng.random(moves.shape))).argmax(axis=0), np.arange(moves.shape[1])])
    return [(np.hstack(features), sizes[place]) for place, features in by_place.items()]


def _save(variant: str, learners: list[_Learner]) -> None:
    WEIGHTS_FOLDER.mkdir(exist_ok=True)
    layers = {
        f"{place}-{depth}": layer.astype(np.float16)
        for place, learner in enumerate(learners)
        for depth, layer in enumerate(learner.network)
    }
    np.savez_compressed(WEIGHTS_FOLDER / f"{variant}.npz", **layers)


if __name__ == "__main__":
    train(sys.argv[1], int(sys.argv[2]), go_on="--go-on" in sys.argv, for_a_nil="--nil" in sys.argv)
