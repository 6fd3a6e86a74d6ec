"""`python -m benchmarks.fit_weights` fits a hand's worth to playouts, and writes analysis/bots/weights.py.

Given names, such as `two_dealt`, it fits only those, and keeps the other weights as they are.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from spades_log.analysis.bits import layout_of
from spades_log.analysis.bots import weights
from spades_log.analysis.bots.play_policy import PlayContext, PlayPolicy, tricks_wanted
from spades_log.analysis.bots.strength import Strength
from spades_log.analysis.coach.bidding import finish_bidding
from spades_log.analysis.coach.playouts import PlayerView, Playouts, Policy
from spades_log.game.position import Position
from spades_log.game.seating import Names
from spades_log.game.setup import Setup, options_choosing, setup_for
from spades_log.game.variants import VARIANTS_BY_WEIGHTS

_DEALS = 100_000
_HEADER = (
    '''"""A weight for each feature in strength.py, and a constant. benchmarks/fit_weights.py writes this."""\n\n'''
)


def rule_of_thumb(position: Position) -> Policy:
    """The bots' way of playing, for many deals at once."""
    policy, sides = PlayPolicy(position.setup, layout_of(position.setup.deck)), len(position.setup.seating.sides)

    def card(view: PlayerView) -> np.ndarray:
        wanted = tricks_wanted(position, list(view.aims.needs[:sides]), view.tricks_left)[view.place % sides]
        trick, nils = (view.led_suit, view.best, view.best_place), list(view.aims.whole_nils != 0)
        return policy.card(PlayContext(view.place, view.hand, view.legal, view.unseen, *trick, wanted, nils))

    return card


def _deals(setup: Setup, rng: np.random.Generator, share_for_nil: float) -> np.ndarray:
    layout, size = layout_of(setup.deck), setup.seating.size
    strength = Strength(setup, layout)
    stock = rng.permuted(np.tile(list(layout.bit.values()), (_DEALS, 1)), axis=1).T
    if not setup.seating.variant.drawn:
        return stock[: size * setup.hand_size].reshape(size, setup.hand_size, _DEALS).sum(axis=1)
    first, second = stock.reshape(2, size, setup.hand_size, _DEALS)
    kept = np.full((size, 1, _DEALS), strength.kept_for_tricks)
    kept[0, 0, rng.random(_DEALS) < share_for_nil] = strength.kept_for_nil
    return np.where(first & kept, first, second).sum(axis=1)


def _first_seat(setup: Setup, rng: np.random.Generator, is_nil: bool) -> tuple[np.ndarray, np.ndarray]:
    """Its features and its tricks, from every place at the table."""
    features, tricks, strength = [], [], Strength(setup, layout_of(setup.deck))
    for dealer in setup.seating.seats:
        hands, position = _deals(setup, rng, 0.9 if is_nil else 0.1), Position.start(setup, dealer)
        features.append([*(strength.nil_features if is_nil else strength.trick_features)(hands[0]), np.ones(_DEALS)])
        playouts = Playouts(position, hands, finish_bidding(position, hands, {0: np.full(_DEALS, not is_nil, np.int8)}))
        playouts.play_out(rule_of_thumb(position))
        tricks.append(playouts.won[0])
    return np.hstack(features).T, np.hstack(tricks)


def _logistic(features: np.ndarray, happened: np.ndarray) -> np.ndarray:
    fitted, ridge = np.zeros(features.shape[1]), np.eye(features.shape[1])
    for _ in range(15):
        chance = 1 / (1 + np.exp(-features @ fitted))
        curvature = (features.T * (chance * (1 - chance))) @ features + ridge
        fitted += np.linalg.solve(curvature, features.T @ (happened - chance) - fitted)
    return fitted


def main(to_fit: Sequence[str]) -> None:
    rng, tricks, nils = np.random.default_rng(1), {}, {}
    for name, variant in VARIANTS_BY_WEIGHTS.items():
        if name not in to_fit:
            tricks[name], nils[name] = weights.TRICK_WEIGHTS[name], weights.NIL_WEIGHTS[name]
            continue
        names, options = Names(tuple("ABCD"[: variant.size])), options_choosing(variant)
        # With no bag penalty and no Nil, everyone tries for every trick.
        features, won = _first_seat(setup_for(names, options | {"bag_limit": 0, "nil": 0}), rng, is_nil=False)
        tricks[name] = np.linalg.lstsq(features, won)[0]
        features, won = _first_seat(setup_for(names, options), rng, is_nil=True)
        # It is fitted again to the hands that anyone might bid Nil on, since only their odds matter.
        is_near = features @ _logistic(features, won == 0) > -3
        is_used = is_near | (rng.random(len(won)) < 0.02)
        nils[name] = _logistic(features[is_used], won[is_used] == 0)
    text = _HEADER + "# fmt: off\n"
    for title, fitted in (("TRICK_WEIGHTS", tricks), ("NIL_WEIGHTS", nils)):
        text += f"{title} = {{\n"
        for name, row in fitted.items():
            lines = [", ".join(f"{weight:.2f}" for weight in row[start : start + 12]) for start in (0, 12)]
            text += f'    "{name}": (\n' + "".join(f"        {line},\n" for line in lines) + "    ),\n"
        text += "}\n"
    Path(weights.__file__).write_text(text)


if __name__ == "__main__":
    main(sys.argv[1:] or list(VARIANTS_BY_WEIGHTS))
