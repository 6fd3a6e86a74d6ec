"""Finding the cards' corners in a picture, and naming each."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from spades_log.game.cards import RANKS, SUITS
from spades_log.vision import network
from spades_log.vision.network import CELL, COARSEST_CELL, Floats
from spades_log.vision.pixels import SIZE_IN_A_CUT, Pixels, cut_places, evened, for_the_finder, halved, sampled, scaled

_FAINTEST = 0.12
# Two centres that are nearer than this share of a corner's height are one.
_ONE_CORNER = 0.22
# Four hands of 17, with two corners each.
_MOST_CORNERS = 140
# A corner that is named less surely than this is looked at again.
_NEEDS_NO_SECOND_LOOK = 0.995
# For each second look: a move right and down in corners' heights, a turn, and a change of size.
_SECOND_LOOKS = ((-0.03, 0.02, 0.07, 0.93), (0.03, -0.02, -0.07, 1.08))


class Place(NamedTuple):
    """Where a corner's rank and pip are. The angle is clockwise from straight up, and the size is their height."""

    x: float
    y: float
    angle: float
    size: float
    # How sure the finder is.
    strength: float = 1

    def offset_to(self, other: "Place", angle: float | None = None) -> tuple[float, float]:
        """How far right and down the other is, in corners' heights, to someone who holds this one upright."""
        angle = self.angle if angle is None else angle
        across, down, size = other.x - self.x, other.y - self.y, (self.size + other.size) / 2
        cos, sin = math.cos(angle), math.sin(angle)
        return (across * cos + down * sin) / size, (down * cos - across * sin) / size

    def turn_to(self, other: "Place") -> float:
        """From −π to π."""
        return math.remainder(other.angle - self.angle, math.tau)


class Corner(NamedTuple):
    place: Place
    # The chance that it is a card's corner at all.
    presence: float
    # The chance of each card. What they leave is that of a joker.
    chances: dict[str, float]
    # It is at the top right of its card, as only a deck with four corners has one.
    is_right: bool = False

    @property
    def likeliest(self) -> str:
        return max(self.chances, key=self.chances.__getitem__)

    @property
    def confidence(self) -> float:
        return self.presence * self.chances[self.likeliest]


class Pyramid:
    """A picture, and its halves as they are needed."""

    def __init__(self, pixels: Pixels) -> None:
        self.height, self.width = pixels.shape[:2]
        self._levels = [pixels]

    def at_least(self, scale: float) -> tuple[Pixels, float]:
        """The smallest that has at least this scale, and its scale."""
        level = max(0, math.floor(-math.log2(scale)))
        while len(self._levels) <= level and min(self._levels[-1].shape[:2]) >= 4:
            self._levels.append(halved(self._levels[-1]))
        level = min(level, len(self._levels) - 1)
        return self._levels[level], 0.5**level


def find_places(pyramid: Pyramid, scale: float, box: tuple[float, float, float, float] | None = None) -> list[Place]:
    """Run the finder at one scale, on all of the picture or on a box: its left, top, right and bottom."""
    pixels, had = pyramid.at_least(scale)
    left, top, right, bottom = (max(0, round(each * had)) for each in box or (0, 0, pyramid.width, pyramid.height))
    picture = scaled(pixels[top:bottom, left:right], scale / had)
    # A dim photo is brightened until its cards are about white.
    picture *= np.float32(min(3, 230 / max(1, np.percentile(picture[::4, ::4].max(axis=2), 98))))
    height, width = picture.shape[:2]
    padding = ((0, -height % COARSEST_CELL), (0, -width % COARSEST_CELL), (0, 0))
    cells = network.run_finder(np.pad(for_the_finder(picture), padding))
    heat = _sigmoid(cells[..., network.IS_A_CENTRE])
    is_a_peak = (heat > _FAINTEST) & (heat >= sliding_window_view(np.pad(heat, 1), (3, 3)).max(axis=(2, 3)))
    places = []
    for row, column in np.argwhere(is_a_peak).tolist():
        cell = cells[row, column].tolist()
        (across, down), (sin, cos) = cell[network.OFFSET], cell[network.UP]
        x, y = left / had + (column + 0.5 + across) * CELL / scale, top / had + (row + 0.5 + down) * CELL / scale
        size = network.USUAL_SIZE * math.exp(cell[network.LOG_SIZE]) / scale
        places.append(Place(x, y, math.atan2(sin, cos), size, float(heat[row, column])))
    return _distinct(places)


def _distinct(places: list[Place]) -> list[Place]:
    kept: list[Place] = []
    for place in sorted(places, key=lambda place: -place.strength):
        if len(kept) < _MOST_CORNERS and all(math.hypot(*each.offset_to(place)) > _ONE_CORNER for each in kept):
            kept.append(place)
    return kept


def name_corners(pyramid: Pyramid, places: Sequence[Place]) -> list[Corner]:
    outputs = _named(pyramid, places)
    corners = [_corner(place, output) for place, output in zip(places, outputs, strict=True)]
    for number, corner in enumerate(corners):
        if corner.presence > _FAINTEST and corner.confidence < _NEEDS_NO_SECOND_LOOK:
            again = _named(pyramid, [_moved(corner.place, *look) for look in _SECOND_LOOKS])
            corners[number] = _corner(corner.place, np.mean([outputs[number], *again], axis=0))
    return corners


def _moved(place: Place, across: float, down: float, turn: float, growth: float) -> Place:
    cos, sin = math.cos(place.angle) * place.size, math.sin(place.angle) * place.size
    x, y = place.x + across * cos - down * sin, place.y + across * sin + down * cos
    return Place(x, y, place.angle + turn, place.size * growth)


def cut_out(pyramid: Pyramid, place: Place) -> Floats:
    pixels, scale = pyramid.at_least(0.75 * SIZE_IN_A_CUT / place.size)
    x, y, angle, size = np.array([[place.x * scale], [place.y * scale], [place.angle], [place.size * scale]])
    cuts = sampled(pixels, *cut_places(x, y, angle, size))
    return cuts.reshape(cuts.shape[1:])


def _named(pyramid: Pyramid, places: Sequence[Place]) -> Floats:
    return network.run_namer(evened(np.stack([cut_out(pyramid, place) for place in places])))


def _corner(place: Place, output: Floats) -> Corner:
    ranks, suits = _softmax(output[network.RANK]), _softmax(output[network.SUIT])
    chances = {
        rank + suit: of_rank * of_suit
        for rank, of_rank in zip(RANKS, ranks, strict=False)
        for suit, of_suit in zip(SUITS, suits, strict=True)
    }
    return Corner(place, float(_sigmoid(output[network.IS_A_CORNER])), chances, bool(output[network.IS_RIGHT] > 0))


def _sigmoid(logits: Floats) -> Floats:
    chances: Floats = (1 + np.tanh(logits / 2)) / 2
    return chances


def _softmax(logits: Floats) -> list[float]:
    weights = np.exp(logits - logits.max())
    return [float(weight) for weight in weights / weights.sum()]
