"""The ranks of a made-up deck, as masks: from a font, or drawn in strokes, as most real decks' are."""

from functools import cache
from pathlib import Path
from random import Random

from PIL import Image, ImageDraw, ImageFont

from spades_log.game.cards import RANKS

_HEIGHT = 96
_FONT_FOLDERS = ("/usr/share/fonts", "/usr/share/texmf/fonts")
# From Debian's packages, which the training script names. Some families are kept back, to measure with.
TRAINING_FONTS = ["DejaVuS", "Liberation", "Free", "Roboto", "OpenSans", "texgyre", "OldStandard", "Bebas", "Carlito"]
UNSEEN_FONTS = ["Lato", "Charis", "Caladea", "Go-"]
_NOT_UPRIGHT_OR_TOO_THIN = ("ital", "obli", "thin", "hairline", "extralight")


def font_files(families):
    files = (file for folder in _FONT_FOLDERS for file in Path(folder).rglob("*.[ot]tf"))
    usable = (file for file in files if not any(word in file.name.lower() for word in _NOT_UPRIGHT_OR_TOO_THIN))
    return sorted((file for file in usable if file.name.startswith(tuple(families))), key=lambda file: file.name)


def rank_masks(rng: Random, fonts):
    """A mask for each rank, cut to its ink. With no `fonts`, they are always drawn."""
    if fonts and rng.random() < 0.45:
        file, bolder = rng.choice(fonts), rng.choice((0, 0, 0, 1, 2, 3))
        ten = rng.choice(("10", "10", "10", "l0"))
        return {rank: text_mask(file, ten if rank == "T" else rank, bolder) for rank in RANKS}
    width, weight = rng.uniform(0.36, 0.72), rng.uniform(0.045, 0.18)
    serif, roundness = rng.choice((0, rng.uniform(0.1, 0.25), rng.uniform(0.1, 0.25))), rng.uniform(0.14, 0.3)
    return {rank: _drawn(rng, _strokes(rng, rank, serif), width, weight, roundness) for rank in RANKS}


@cache
def text_mask(file, text, bolder=0):
    font = ImageFont.truetype(file, _HEIGHT) if file else ImageFont.load_default(_HEIGHT)
    mask = Image.new("L", (_HEIGHT * (len(text) + 1), 2 * _HEIGHT))
    ImageDraw.Draw(mask).text((_HEIGHT // 4, _HEIGHT // 4), text, 255, font, stroke_width=bolder)
    return mask.crop(mask.getbbox())


def _strokes(rng, rank, serif):
    """Each stroke is "line", "curve" or "loop", and its points in a square from 0 to 1."""

    def feet(*points):
        return [("line", [(x - serif, y), (x + serif, y)]) for x, y in points if serif]

    def tick(x, y, length):
        return [("line", [(x, y), (x, y + length)])] if serif else []

    waist, hook = rng.uniform(0.42, 0.5), rng.uniform(0.12, 0.3)
    bowl = [(1, 1), (0, 1), (0, 1 - hook)]
    if rank in "69":
        top = rng.choice(([(0.95, hook), (0.95, 0), (0, 0)], [(0.8, 0), (0, 0.05)], [(0.75, 0), (0.05, 0.35)]))
        six = [("curve", [*top, (0, 0.7)]), ("loop", [(0, waist - 0.08), (1, waist - 0.08), (1, 1), (0, 1)])]
        return six if rank == "6" else [(kind, [(1 - x, 1 - y) for x, y in points]) for kind, points in six]
    if rank == "2":
        way_down = rng.choice(([(0, 0.66), (0, 1)], [(0.1, 0.85), (0, 1)]))
        curve = [(0, hook + 0.05), (0, 0), (1, 0), (1, 0.42), *way_down]
        return [("curve", curve), ("line", [(0, 1), (1, 1)]), *tick(1, 1, -0.15)]
    if rank == "3":
        if rng.random() < 0.5:
            top = [("line", [(0.05, 0), (0.95, 0), (0.38, 0.4)]), *tick(0.05, 0, 0.15)]
            return [*top, ("curve", [(0.38, 0.4), (1, 0.36), *bowl])]
        top = [(0.03, hook), (0.03, 0), (0.95, 0), (0.95, waist), (0.35, waist)]
        return [("curve", top), ("curve", [(0.35, waist), (1, waist), *bowl])]
    if rank == "4":
        bar = rng.uniform(0.62, 0.76)
        return [("line", [(0.78, 1), (0.78, 0), (-0.05, bar), (1.1, bar)]), *feet((0.78, 1))]
    if rank == "5":
        return [
            ("line", [(0.92, 0), (0.1, 0), (0.04, waist)]),
            ("curve", [(0.04, waist), (0.35, 0.33), (1, 0.35), *bowl]),
        ]
    if rank == "7":
        stem = [(1, 0), (rng.uniform(0.4, 0.68), 0.5), (rng.uniform(0.25, 0.42), 1)]
        return [
            ("line", [(0, 0), (1, 0)]),
            ("curve", stem),
            *tick(0, 0, 0.17),
            *(feet(stem[-1]) if rng.random() < 0.2 else []),
        ]
    if rank == "8":
        inset = rng.uniform(0, 0.1)
        top = [(inset, 0), (1 - inset, 0), (1 - inset, waist), (inset, waist)]
        return [("loop", top), ("loop", [(0, waist), (1, waist), (1, 1), (0, 1)])]
    if rank == "T":
        gap, right = rng.uniform(0.38, 0.55), rng.uniform(1.15, 1.5)
        one = rng.choice(([(0, 0), (0, 1)], [(0, 0), (0, 1)], [(-0.2, 0.15), (0, 0), (0, 1)]))
        return [("line", one), ("loop", [(gap, 0), (right, 0), (right, 1), (gap, 1)])]
    if rank == "J":
        top = feet((0.8, 0)) or [("line", [(rng.choice((0.8, 0.8, 0.25)), 0), (0.8, 0)])]
        return [("curve", [(0.8, 0), (0.8, 0.6), (0.8, 1), (0, 1), (0, 0.9 - hook)]), *top]
    if rank == "Q":
        tails = (
            ("line", [(0.5, 0.66), (1.12, 1.04)]),
            ("curve", [(-0.15, 0.74), (0.45, 0.52), (0.7, 1.02), (1.2, 0.98)]),
            ("curve", [(0.05, 0.72), (0.55, 0.6), (0.7, 1.05), (1.1, 1.05), (1.15, 0.9)]),
            ("curve", [(0.45, 0.92), (0.6, 1.12), (1.1, 1.08)]),
            ("curve", [(-0.15, 0.9), (0.3, 0.8), (0.7, 1.02), (1.2, 0.95)]),
        )
        return [("loop", [(0, 0), (1, 0), (1, 0.92), (0, 0.92)]), rng.choice(tails)]
    if rank == "K":
        arms = [("line", [(0.95, 0), (0.08, waist + 0.15)]), ("line", [(0.38, waist - 0.03), (1, 1)])]
        return [("line", [(0.08, 0), (0.08, 1)]), *arms, *feet((0.08, 0), (0.08, 1), (0.95, 0), (1, 1))]
    bar = rng.uniform(0.6, 0.75)
    crossbar = ("line", [(0.5 - 0.55 * bar, bar), (0.5 + 0.55 * bar, bar)])
    return [("line", [(-0.05, 1), (0.5, 0), (1.05, 1)]), crossbar, *feet((-0.05, 1), (1.05, 1))]


def _drawn(rng, strokes, width, weight, roundness):
    mask = Image.new("L", (2 * _HEIGHT, 2 * _HEIGHT))
    pen, thickness = ImageDraw.Draw(mask), max(4, round(min(weight, 0.3 * width) * _HEIGHT))
    for kind, points in strokes:
        if kind != "line":
            points = [(x + rng.gauss(0, 0.012), y + rng.gauss(0, 0.008)) for x, y in points]
            for cut in (roundness, 0.25, 0.25):
                points = _with_corners_cut(points, cut, kind == "loop")
        if kind == "loop":
            points = [*points, *points[:2]]
        pen.line([((0.4 + x * width) * _HEIGHT, (0.4 + y) * _HEIGHT) for x, y in points], 255, thickness, "curve")
    return mask.crop(mask.getbbox())


def _with_corners_cut(points, cut, is_a_loop):
    """Chaikin's rounding. A small `cut` leaves the shape square."""
    ends = list(zip(points, [*points[1:], points[0]] if is_a_loop else points[1:], strict=False))
    inner = [(ax + (bx - ax) * part, ay + (by - ay) * part) for (ax, ay), (bx, by) in ends for part in (cut, 1 - cut)]
    return inner if is_a_loop else [points[0], *inner, points[-1]]
