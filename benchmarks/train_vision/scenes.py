"""Drawing the training scenes, on every core."""

import math
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

from spades_log.game.cards import JOKERS, RANKS, SUITS
from tests.generators.photos.decks import Deck
from tests.generators.photos.ranks import TRAINING_FONTS, font_files
from tests.generators.photos.scenes import OVERSIZE, training_scene

SIDE = 256
SCENES_A_DECK = 6
# Shares of a corner that show. With less than the first it is not there, and with the second it must be found.
HIDDEN, READABLE = 0.15, 0.55
# A corner's height in a scene, in pixels.
_SMALLEST, _LARGEST = 15, 72
CORNER = np.dtype(
    [(name, "i4") for name in ("scene", "rank", "suit")]
    + [(name, "f4") for name in ("x", "y", "angle", "size", "is_right", "visible")]
)


class Scenes(NamedTuple):
    pictures: np.ndarray
    # Of `CORNER`, in the order of their scenes. A joker's rank comes after the ace's, and its suit is -1.
    corners: np.ndarray
    # Where each scene's corners begin.
    starts: np.ndarray

    @classmethod
    def of(cls, pictures: np.ndarray, corners: np.ndarray) -> "Scenes":
        return cls(pictures, corners, np.searchsorted(corners["scene"], np.arange(len(pictures) + 1)))

    def corners_of(self, scene: int) -> np.ndarray:
        return self.corners[self.starts[scene] : self.starts[scene + 1]]


def draw_scenes(decks: int, seed: int) -> Scenes:
    pictures, corners = np.empty((decks * SCENES_A_DECK, SIDE, SIDE, 3), np.uint8), []
    with ProcessPoolExecutor() as pool:
        draw = partial(_of_a_deck, seed, font_files(TRAINING_FONTS))
        for deck, (of_deck, its_corners) in enumerate(pool.map(draw, range(decks), chunksize=10)):
            pictures[deck * SCENES_A_DECK : (deck + 1) * SCENES_A_DECK] = of_deck
            corners += its_corners
    return Scenes.of(pictures, np.array(corners, CORNER))


def _of_a_deck(seed: int, fonts, number: int):
    rng = Random(f"training {seed} {number}")
    size = _SMALLEST * math.pow(_LARGEST / _SMALLEST, rng.triangular(-0.1, 1.05, 0.6))
    deck, pictures, corners = Deck(rng, OVERSIZE * max(_SMALLEST, size), fonts), [], []
    for scene in range(number * SCENES_A_DECK, (number + 1) * SCENES_A_DECK):
        picture, drawn = training_scene(rng, deck, SIDE, fonts)
        pictures.append(np.asarray(picture))
        for card, *place in drawn:
            name = (len(RANKS), -1) if card in JOKERS else (RANKS.index(card[0]), SUITS.index(card[1]))
            corners.append((scene, *name, *place))
    return np.stack(pictures), corners
