"""The namer's lessons: corners cut out a little askew, as the finder would, and things that are no corner."""

import numpy as np
import torch
from torch.nn import functional

from benchmarks.train_vision.learning import as_tensor
from benchmarks.train_vision.scenes import HIDDEN, READABLE, SIDE, Scenes
from spades_log.vision import network
from spades_log.vision.pixels import cut_places, evened, sampled

_CORNERS, _OTHERS = 52, 12
# So little of a corner is still named, so that the namer learns how sure it can be.
_NAMED = 0.35


def losses(scenes: Scenes, layers, rng):
    corners = _corners(scenes, rng)
    places = np.concatenate([corners, _not_corners(scenes, rng)])
    named = network.namer(as_tensor(_cuts(scenes, places, rng)), layers.apply_layer).flatten(1)
    of_corners = named[:_CORNERS]
    rank, suit, is_right = (torch.from_numpy(corners[name].astype(np.int64)) for name in ("rank", "suit", "is_right"))
    is_a_corner = (torch.arange(len(places)) < _CORNERS).float()
    is_clear_cut = torch.from_numpy(
        np.concatenate([corners["visible"] >= READABLE, np.ones(_OTHERS)]).astype(np.float32)
    )
    return {
        "rank": functional.cross_entropy(of_corners[:, network.RANK], rank),
        "suit": functional.cross_entropy(of_corners[:, network.SUIT], suit, ignore_index=-1),
        "corner": functional.binary_cross_entropy_with_logits(named[:, network.IS_A_CORNER], is_a_corner, is_clear_cut),
        "right": 0.3 * functional.binary_cross_entropy_with_logits(of_corners[:, network.IS_RIGHT], is_right.float()),
    }


def _corners(scenes: Scenes, rng):
    some = scenes.corners[rng.integers(len(scenes.corners), size=8 * _CORNERS)]
    # A scene of small cards has many more corners, and they would crowd out those that are seen well.
    chosen = (some["visible"] >= _NAMED) & (rng.uniform(10, 40, len(some)) < some["size"])
    corners = some[chosen][:_CORNERS]
    roughness = rng.choice([0.6, 1, 1.7], _CORNERS)
    for axis in ("x", "y"):
        corners[axis] += rng.normal(0, 0.04 * roughness) * corners["size"]
    corners["angle"] += rng.normal(0, 0.08 * roughness)
    corners["size"] *= rng.lognormal(0, 0.07 * roughness)
    return corners


def _not_corners(scenes: Scenes, rng):
    """Pips, pictures and the table near a corner, and corners that are upside down. The most inked are kept."""
    others = []
    for near in scenes.corners[rng.integers(len(scenes.corners), size=6 * _OTHERS)]:
        other, is_upside_down = near.copy(), rng.random() < 0.04
        if is_upside_down:
            other["angle"] += rng.normal(np.pi, 0.5)
        else:
            other["x"], other["y"] = np.clip(
                rng.normal((near["x"], near["y"]), rng.choice([1, 2.5]) * near["size"]), 0, SIDE
            )
            other["angle"] += rng.choice([0, np.pi, rng.uniform(0, 7)])
        other["size"] *= rng.lognormal(0, 0.3)
        real = scenes.corners_of(near["scene"])
        is_too_near = np.hypot(real["x"] - other["x"], real["y"] - other["y"]) < 0.35 * real["size"]
        if is_upside_down or not (is_too_near & (real["visible"] >= HIDDEN)).any():
            others.append(other)
    others = np.array(others[: 3 * _OTHERS])
    middles = _sampled(scenes, others, 1, (slice(None), slice(8, -8, 4), slice(8, -8, 4)))
    ink = middles.mean(-1).std(axis=(1, 2)) * rng.uniform(0.3, 1, len(others))
    return others[np.argsort(-ink)[:_OTHERS]]


def _sampled(scenes: Scenes, places, stretch, part=...):
    x, y = cut_places(*(places[name].astype(float) for name in ("x", "y", "angle", "size")), stretch)
    # The scenes stand one above another, as one picture.
    y = y[part].clip(0.5, SIDE - 0.51) + SIDE * places["scene"][:, None, None]
    return sampled(scenes.pictures.reshape(-1, SIDE, 3), x[part], y)


def _cuts(scenes: Scenes, places, rng):
    cuts = _sampled(scenes, places, rng.lognormal(0, 0.08, len(places)))
    grey, each = cuts.mean(-1, keepdims=True), (len(places), 1, 1, 1)
    cuts = (grey + (cuts - grey) * rng.uniform(0.6, 1.25, each).astype(np.float32)).clip(0, 255)
    return evened(255 * (cuts / 255) ** rng.lognormal(0, 0.2, each).astype(np.float32))
