"""The two networks: one finds the cards' corners, and one names them. Training runs the same shapes in PyTorch."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float32]

WEIGHTS = Path(__file__).with_name("weights.npz")
# In pixels. The finder answers for each cell, and a picture's sides must be whole numbers of the coarsest.
CELL, COARSEST_CELL = 4, 16
CUT_WIDTH, CUT_HEIGHT = 32, 56
# What the finder says of a cell, and the namer of a corner. A joker's rank comes after the ace's.
IS_A_CENTRE, OFFSET, UP, LOG_SIZE = 0, slice(1, 3), slice(3, 5), 5
RANK, SUIT, IS_A_CORNER, IS_RIGHT = slice(0, 14), slice(14, 18), 18, 19
# The size of a corner, in pixels, at which `LOG_SIZE` is 0.
USUAL_SIZE = 32


class Layer(NamedTuple):
    inputs: int
    outputs: int
    stride: int = 1
    # One of 3 × 3 keeps the picture's size. Any other has no padding.
    kernel: tuple[int, int] = (3, 3)
    # The last has no ReLU.
    is_last: bool = False


LAYERS = {
    "half": Layer(3, 16, 2),
    "quarter": Layer(16, 24, 2),
    "quarter_2": Layer(24, 24),
    "eighth": Layer(24, 48, 2),
    "eighth_2": Layer(48, 48),
    "sixteenth": Layer(48, 64, 2),
    "sixteenth_2": Layer(64, 64),
    "sixteenth_3": Layer(64, 48),
    "eighth_up": Layer(48, 24),
    "quarter_up": Layer(24, 24),
    "found": Layer(24, 6, kernel=(1, 1), is_last=True),
    "cut": Layer(3, 16),
    "cut_half": Layer(16, 32, 2),
    "cut_half_2": Layer(32, 32),
    "cut_quarter": Layer(32, 64, 2),
    "cut_quarter_2": Layer(64, 64),
    "cut_eighth": Layer(64, 96, 2),
    "whole": Layer(96, 128, kernel=(CUT_HEIGHT // 8, CUT_WIDTH // 8)),
    "named": Layer(128, 20, kernel=(1, 1), is_last=True),
}
_NAMER = ("cut", "cut_half", "cut_half_2", "cut_quarter", "cut_quarter_2", "cut_eighth", "whole", "named")
# Applies the layer of that name.
Apply = Callable[[str, Any], Any]


def finder(picture: Any, apply: Apply, doubled: Callable[[Any], Any]) -> Any:
    quarter = apply("quarter_2", apply("quarter", apply("half", picture)))
    eighth = apply("eighth_2", apply("eighth", quarter))
    sixteenth = apply("sixteenth_3", apply("sixteenth_2", apply("sixteenth", eighth)))
    eighth = apply("eighth_up", eighth + doubled(sixteenth))
    return apply("found", apply("quarter_up", quarter + doubled(eighth)))


def namer(cuts: Any, apply: Apply) -> Any:
    for name in _NAMER:
        cuts = apply(name, cuts)
    return cuts


def run_finder(picture: Floats) -> Floats:
    """From a picture's rows, columns and colours, to its cells' rows, columns and outputs."""
    found: Floats = finder(picture[None], _apply, lambda cells: cells.repeat(2, axis=1).repeat(2, axis=2))
    return found.reshape(found.shape[1:])


def run_namer(cuts: Floats) -> Floats:
    named: Floats = namer(cuts, _apply)
    return named.reshape(len(cuts), -1)


def multiply(patches: Floats, weights: Floats) -> Floats:
    """Nearly all the work is here."""
    return patches @ weights


def _apply(name: str, pictures: Floats) -> Floats:
    layer, (weights, biases) = LAYERS[name], _weights()[name]
    if layer.kernel == (3, 3):
        pictures = np.pad(pictures, ((0, 0), (1, 1), (1, 1), (0, 0)))
    windows = sliding_window_view(pictures, layer.kernel, axis=(1, 2))[:, :: layer.stride, :: layer.stride]
    patches = windows.transpose(0, 1, 2, 4, 5, 3).reshape(-1, len(weights))
    outputs = multiply(patches, weights) + biases
    if not layer.is_last:
        np.maximum(outputs, 0, out=outputs)
    return outputs.reshape(*windows.shape[:3], layer.outputs)


@cache
def _weights() -> dict[str, tuple[Floats, Floats]]:
    with np.load(WEIGHTS) as file:
        return {name: (file[name].astype(np.float32), file[f"{name} biases"].astype(np.float32)) for name in LAYERS}
