"""The four pips of a made-up deck, as masks."""

from random import Random

from PIL import Image, ImageDraw

from tests.generators.photos.ranks import text_mask

_SIZE = 128
_SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_FONTS_WITH_PIPS = ("DejaVuS", "LiberationS", "FreeS")


def pip_masks(rng: Random, fonts):
    with_pips = [file for file in fonts if file.name.startswith(_FONTS_WITH_PIPS)]
    if with_pips and rng.random() < 0.15:
        file = rng.choice(with_pips)
        return {suit: text_mask(file, symbol) for suit, symbol in _SYMBOLS.items()}
    shapes = {"C": _club(rng), "D": [_diamond(rng)], "H": [_heart(rng)], "S": _spade(rng)}
    return {suit: _filled(parts) for suit, parts in shapes.items()}


def _filled(parts):
    """A part is a polygon's right half, which is mirrored, or a circle's x, y and radius. They lie within ±0.5."""
    mask = Image.new("L", (2 * _SIZE, 2 * _SIZE))
    pen = ImageDraw.Draw(mask)
    for part in parts:
        if isinstance(part, tuple):
            x, y, radius = part
            pen.circle(((1 + x) * _SIZE, (0.5 + y) * _SIZE), radius * _SIZE, 255)
        else:
            outline = [*part, *((-x, y) for x, y in reversed(part))]
            pen.polygon([((1 + x) * _SIZE, (0.5 + y) * _SIZE) for x, y in outline], 255)
    return mask.crop(mask.getbbox())


def _bezier(*points):
    def at(t):
        weights = ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3)
        return tuple(
            sum(weight * point[axis] for weight, point in zip(weights, points, strict=True)) for axis in (0, 1)
        )

    return [at(step / 12) for step in range(13)]


def _heart(rng):
    notch, widest = rng.uniform(0.12, 0.32), rng.uniform(0.24, 0.36)
    lobe = _bezier((0, notch), (rng.uniform(0.02, 0.12), -0.1), (0.5, -0.1), (0.5, widest))
    side = _bezier(
        (0.5, widest), (0.5, widest + rng.uniform(0.15, 0.3)), (rng.uniform(0.06, 0.28), rng.uniform(0.68, 0.8)), (0, 1)
    )
    return [*lobe, *side]


def _stem(rng, top):
    neck, foot = rng.uniform(0.012, 0.05), rng.uniform(0.07, 0.26)
    return [
        (0, top),
        *_bezier((neck, top), (neck, 0.8), (rng.uniform(neck, 0.7 * foot + 0.02), 0.95), (foot, 1)),
        (0, 1),
    ]


def _spade(rng):
    body = rng.uniform(0.72, 0.9)
    return [[(x, body * (1 - y)) for x, y in _heart(rng)], _stem(rng, 0.5)]


def _club(rng):
    radius, lower = rng.uniform(0.2, 0.27), rng.uniform(0.52, 0.63)
    out, joint = 0.5 - radius, rng.uniform(0.03, 0.1)
    leaves = [(0, radius, radius), (-out, lower, radius), (out, lower, radius)]
    middle = [
        (0, radius),
        (joint, radius),
        (joint, lower - joint),
        (out, lower - joint),
        (out, lower + joint / 2),
        (0, lower),
    ]
    return [*leaves, middle, _stem(rng, lower)]


def _diamond(rng):
    hollow = rng.choice((0, rng.uniform(-0.02, 0.07)))
    upper = _bezier((0, 0), (0.17 - hollow, 0.17 + hollow), (0.33 - hollow, 0.33 + hollow), (0.5, 0.5))
    return [*upper, *((x, 1 - y) for x, y in reversed(upper))]
