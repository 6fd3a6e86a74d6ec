"""Draw the training pictures, train both networks at once, and write spades_log/vision/weights.npz.

    apt-get install fonts-dejavu-core fonts-dejavu-extra fonts-liberation fonts-freefont-ttf fonts-roboto-unhinted \\
        fonts-roboto-slab fonts-open-sans fonts-texgyre fonts-oldstandard fonts-bebas-neue fonts-crosextra-carlito
    pip install torch==2.13.0
    python -m benchmarks.train_vision

It needs Linux, two cores and 8 GB of memory. Afterwards, run `make bench ONLY=camera`.
"""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from benchmarks.train_vision import finding, naming
from benchmarks.train_vision.learning import train
from benchmarks.train_vision.scenes import Scenes, draw_scenes
from spades_log.vision.network import WEIGHTS
from tests.generators.photos.ranks import TRAINING_FONTS, font_files

SEED, DECKS = 1, 5000
STEPS = {finding.losses: 15_000, naming.losses: 12_000}
# The workers inherit them, since they are too large to send.
_scenes: list[Scenes] = []


def _train(losses):
    return train(partial(losses, _scenes[0]), STEPS[losses], SEED)


def main() -> None:
    if missing := [family for family in TRAINING_FONTS if not font_files([family])]:
        sys.exit(f"These fonts are missing: {', '.join(missing)}.\n\n{__doc__}")
    _scenes.append(draw_scenes(DECKS, SEED))
    with ProcessPoolExecutor(len(STEPS), multiprocessing.get_context("fork")) as pool:
        finder, namer = pool.map(_train, STEPS)
    np.savez_compressed(WEIGHTS, **finder, **namer)


if __name__ == "__main__":
    main()
