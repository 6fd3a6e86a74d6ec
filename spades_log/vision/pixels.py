"""Scaling a picture, and cutting corners out of it, with NumPy alone: the app has no other library for pictures."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from spades_log.vision.network import CUT_HEIGHT, CUT_WIDTH, Floats

Pixels = NDArray[np.uint8]
Numbers = NDArray[np.floating[Any]]

# A corner's rank and pip are this many pixels high in its cut.
SIZE_IN_A_CUT = 44


def halved(pixels: Pixels) -> Pixels:
    even = pixels[: len(pixels) // 2 * 2, : pixels.shape[1] // 2 * 2].astype(np.uint16)
    rows = even[::2] + even[1::2]
    return np.asarray((rows[:, ::2] + rows[:, 1::2] + 2) // 4, np.uint8)


def scaled(pixels: Pixels, scale: float) -> Floats:
    """Each new pixel is the mean of the area that it covers, or of one old pixel's worth if that is more."""
    picture = pixels.astype(np.float32)
    for _ in range(2):
        length, reach = len(picture), max(1, 1 / scale) / 2
        centres = (np.arange(max(1, round(length * scale))) + 0.5) / scale
        running = np.concatenate([np.zeros_like(picture[:1]), picture.cumsum(axis=0)])
        low, high = (centres - reach).clip(0, length - 0.5), (centres + reach).clip(0.5, length)
        means = (_between_rows(running, high) - _between_rows(running, low)) / (high - low)[:, None, None]
        picture = means.astype(np.float32).transpose(1, 0, 2)
    return picture


def _between_rows(rows: Floats, places: Numbers) -> Floats:
    before = np.minimum(places.astype(int), len(rows) - 2)
    part = (places - before).astype(np.float32)[:, None, None]
    return np.asarray(rows[before] * (1 - part) + rows[before + 1] * part, np.float32)


def cut_places(x: Numbers, y: Numbers, angle: Numbers, size: Numbers, stretch: Any = 1) -> tuple[Numbers, Numbers]:
    """Where each pixel of each corner's upright cut lies in the picture. An angle is clockwise from straight up."""
    across = (np.arange(CUT_WIDTH) - (CUT_WIDTH - 1) / 2)[None, None, :] * np.reshape(stretch, (-1, 1, 1))
    down = (np.arange(CUT_HEIGHT) - (CUT_HEIGHT - 1) / 2)[None, :, None]
    cos, sin = ((turn(angle) * size / SIZE_IN_A_CUT)[:, None, None] for turn in (np.cos, np.sin))
    return x[:, None, None] + across * cos - down * sin, y[:, None, None] + across * sin + down * cos


def sampled(pixels: Pixels, x: Numbers, y: Numbers) -> Floats:
    """The colours at these places. Beyond an edge, that edge goes on."""
    height, width = pixels.shape[:2]
    x, y = (x - 0.5).clip(0, width - 1.001), (y - 0.5).clip(0, height - 1.001)
    left, top = x.astype(np.int64), y.astype(np.int64)
    right, lower = (x - left).astype(np.float32)[..., None], (y - top).astype(np.float32)[..., None]
    upper_row = pixels[top, left] * (1 - right) + pixels[top, left + 1] * right
    lower_row = pixels[top + 1, left] * (1 - right) + pixels[top + 1, left + 1] * right
    return np.asarray(upper_row * (1 - lower) + lower_row * lower, np.float32)


def evened(cuts: Floats) -> Floats:
    """Take each cut's light out of it: its strength, its colour and its contrast."""
    cuts = cuts / (cuts.mean(axis=(1, 2), keepdims=True) + 4) - 1
    even: Floats = cuts / (cuts.std(axis=(1, 2, 3), keepdims=True) + 0.03)
    return even


def for_the_finder(picture: Floats) -> Floats:
    return np.asarray(picture / 64 - 2, np.float32)
