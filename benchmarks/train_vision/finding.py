"""The finder's lessons: pieces of scenes, and where each corner's centre is in them."""

import numpy as np
import torch
from torch.nn import functional

from benchmarks.train_vision.learning import as_tensor
from benchmarks.train_vision.scenes import HIDDEN, READABLE, SIDE, Scenes
from spades_log.vision import network
from spades_log.vision.pixels import for_the_finder

_BATCH, _PIECE = 12, 160
_CENTRES = (np.arange(_PIECE // network.CELL) + 0.5) * network.CELL


def losses(scenes: Scenes, layers, rng):
    pieces, targets, weights = map(np.stack, zip(*(_piece(scenes, rng) for _ in range(_BATCH)), strict=True))
    found = network.finder(
        as_tensor(pieces), layers.apply_layer, lambda cells: functional.interpolate(cells, scale_factor=2)
    )
    found, targets, weights = found.permute(0, 2, 3, 1), torch.from_numpy(targets), torch.from_numpy(weights)
    logits, heat = found[..., network.IS_A_CENTRE], targets[..., network.IS_A_CENTRE]
    # Nearly every cell is easily none, so each counts by how wrong it is.
    wrongness = (logits.sigmoid() - heat).abs() ** 1.5
    entropy = functional.binary_cross_entropy_with_logits(logits, heat, reduction="none")
    near, errors = heat * (heat > 0.2), (found - targets).abs()
    total = near.sum() + 10
    return {
        "centre": 4 * (entropy * wrongness * weights).sum() / total,
        "offset": 0.3 * (errors[..., network.OFFSET].sum(-1) * near).sum() / total,
        "up": (errors[..., network.UP].sum(-1) * near).sum() / total,
        "size": 2 * (errors[..., network.LOG_SIZE] * near).sum() / total,
    }


def _piece(scenes: Scenes, rng):
    scene, turns = rng.integers(len(scenes.pictures)), rng.integers(4)
    left, top = rng.integers(SIDE - _PIECE + 1, size=2)
    piece = np.rot90(scenes.pictures[scene, top : top + _PIECE, left : left + _PIECE], turns).astype(np.float32)
    piece = (piece * rng.uniform(0.75, 1.35) * rng.uniform(0.92, 1.08, 3).astype(np.float32)).clip(0, 255)
    target, weight = np.zeros((len(_CENTRES), len(_CENTRES), 6), np.float32), np.ones((len(_CENTRES),) * 2, np.float32)
    for corner in scenes.corners_of(scene):
        x, y, angle, size = corner["x"] - left, corner["y"] - top, corner["angle"], corner["size"]
        for _ in range(turns):
            x, y, angle = y, _PIECE - x, angle - np.pi / 2
        beyond_the_edge = max(-x, -y, x - _PIECE, y - _PIECE) / size
        if corner["visible"] < HIDDEN or beyond_the_edge > 0.3:
            continue
        across, down = np.meshgrid(x - _CENTRES, y - _CENTRES)
        heat = np.exp(-(across**2 + down**2) / (2 * max(2.6, 0.11 * size) ** 2))
        if corner["visible"] < READABLE or beyond_the_edge > -0.12:
            # It may be found, or not.
            weight[heat > 0.03] = 0
            continue
        nearest = heat / heat.max() > target[..., network.IS_A_CENTRE]
        values = (
            heat / heat.max(),
            across / network.CELL,
            down / network.CELL,
            np.sin(angle),
            np.cos(angle),
            np.log(size / network.USUAL_SIZE),
        )
        target[nearest] = np.stack(np.broadcast_arrays(*values), -1)[nearest]
    weight[target[..., network.IS_A_CENTRE] > 0.2] = 1
    return for_the_finder(piece), target, weight
