"""Cards laid out and photographed: whole fans to be read, and small scenes to train on."""

import math
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from spades_log.game.cards import JOKERS, STANDARD_CARDS
from tests.generators.photos.decks import BACK, Deck
from tests.generators.photos.surroundings import colour, draw_finger, photographed, table

# A deck is drawn larger than it will be seen, so that its edges are smooth.
OVERSIZE = 1.35


class Laid(NamedTuple):
    """A card on the table: where its first index is, in the deck's pixels, and how far it is turned clockwise."""

    card: str
    x: float
    y: float
    angle: float


class DrawnCorner(NamedTuple):
    card: str
    x: float
    y: float
    angle: float
    size: float
    is_right: bool
    # The share that shows of its rank or of its pip, whichever is less.
    visible: float


def fan(rng, deck, cards, tightest=1.0, is_left_handed=False):
    """About a pivot, which may be so far below that they make a row. `tightest` is the least of an index shown."""
    is_a_row, needed = rng.random() < 0.25, deck.index_width * 1.1 + 1.25 * deck.margin
    step = needed * rng.uniform(1, 2.2 if is_a_row else 1.45)
    radius = 30 * deck.height if is_a_row else max(deck.height * rng.uniform(0.75, 1.8), step * len(cards) / 2.3)
    untidiness, along, laid = rng.choice((0.2, 0.5, 1)), 0.0, []
    for card in cards:
        angle = (along - step * len(cards) / 2) / radius
        out = radius + rng.gauss(0, untidiness * deck.size * (0.35 if is_a_row else 0.15))
        turned = angle + rng.gauss(0, 0.045 * untidiness)
        laid.append(Laid(card, out * math.sin(angle), radius - out * math.cos(angle), turned))
        along += max(tightest * needed, step * rng.lognormvariate(0, 0.3 * untidiness))
    if not is_left_handed:
        return laid
    across = deck.indexes[2].x - deck.indexes[0].x
    return [
        Laid(card, -x - across * math.cos(angle), y + across * math.sin(angle), -angle) for card, x, y, angle in laid
    ]


def _column(rng, deck, cards):
    step = deck.size * rng.uniform(1.3, 2)
    return [
        Laid(card, rng.gauss(0, deck.size / 5), place * step, rng.gauss(0, 0.08)) for place, card in enumerate(cards)
    ]


def _loose(rng, deck, cards):
    return [
        Laid(card, rng.gauss(0, deck.height / 2), rng.gauss(0, deck.height / 2), rng.uniform(0, 7)) for card in cards
    ]


def _turn(angle):
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def _moved(laid, x, y, angle):
    return [Laid(each.card, *(_turn(angle) @ (each.x, each.y) + (x, y)), each.angle + angle) for each in laid]


def _view(rng, angle, scale, most_tilt):
    """From the table to the picture, for a camera that is turned, and not straight above."""
    axis = rng.uniform(0, math.pi)
    return scale * _turn(angle + axis) @ np.diag([1, 1 - most_tilt * rng.random() ** 2]) @ _turn(-axis)


def _placing(deck, laid, view, shift):
    """The matrix and the offset that take a point of this card to the picture."""
    matrix = view @ _turn(laid.angle)
    return matrix, view @ (laid.x, laid.y) + shift - matrix @ deck.indexes[0][:2]


def _outline(deck, matrix, offset):
    return np.array([(0, 0), (deck.width, 0), (deck.width, deck.height), (0, deck.height)]) @ matrix.T + offset


def _lay(rng, picture, deck, cards, view, shift):
    """Draw the cards. It gives a map of which lies on top, counted from 1."""
    on_top = Image.new("L", picture.size)
    shade, drop = rng.choice((0, 20, 45, 80)), np.array([rng.gauss(0, 1.2), rng.gauss(0, 1.2)])
    for number, laid in enumerate(cards, 1):
        matrix, offset = _placing(deck, laid, view, shift)
        outline = _outline(deck, matrix, offset)
        low, high = np.maximum(outline.min(0), 0).astype(int), np.minimum(outline.max(0) + 1, picture.size).astype(int)
        if (high <= low).any():
            continue
        back = np.linalg.inv(matrix)
        terms = np.column_stack([back, back @ (low - offset)]).flatten()
        face = deck.face(laid.card).transform(
            tuple(high - low), Image.Transform.AFFINE, terms, Image.Resampling.BILINEAR
        )
        if shade:
            shadow = face.getchannel("A").point([value * shade // 255 for value in range(256)])
            picture.paste((0, 0, 0), tuple((low + drop).round().astype(int).tolist()), shadow)
        picture.paste(face, tuple(low.tolist()), face)
        ImageDraw.Draw(on_top).polygon(outline.flatten().tolist(), number)
    return on_top


def _corners(deck, cards, view, shift, on_top):
    owner, corners = np.pad(np.asarray(on_top), 1), []
    grid = np.array(
        [(x * deck.index_width, y * deck.size) for y in np.linspace(-0.45, 0.45, 6) for x in np.linspace(-0.4, 0.4, 5)]
    )
    for number, laid in enumerate(cards, 1):
        matrix, offset = _placing(deck, laid, view, shift)
        for index in deck.indexes if laid.card != BACK else ():
            own = -matrix if index.is_upside_down else matrix
            centre, up = matrix @ index[:2] + offset, own @ (0, -deck.size)
            x, y = (grid @ own.T + centre + 1).clip(0, np.add(on_top.size, 1)).astype(int).T
            shows = owner[y, x] == number
            if shows.any():
                angle, visible = math.atan2(up[0], -up[1]), min(shows[:15].mean(), shows[15:].mean())
                corners.append(DrawnCorner(laid.card, *centre, angle, math.hypot(*up), index.is_right, visible))
    return corners


def training_scene(rng: Random, deck: Deck, side: int, fonts):
    """A square piece of a photograph, and each corner of which anything shows."""
    cards, kind = rng.sample([*STANDARD_CARDS, *JOKERS], 13), rng.random()
    if kind < 0.65:
        laid = fan(rng, deck, cards, rng.choice((0.55, 0.8, 1)), len(deck.indexes) == 4 and rng.random() < 0.2)
    elif kind < 0.72:
        laid = _column(rng, deck, cards[:6])
    else:
        laid = _loose(rng, deck, [rng.choice((BACK, cards[-1])), *cards[: rng.randint(1, 5)]])
    middle = rng.choice(laid[len(laid) // 4 :])
    view = _view(rng, rng.uniform(0, 2 * math.pi), rng.uniform(0.85, 1.15) / OVERSIZE, 0.35)
    # Some scenes are of the far ends of the cards, or of the bare table.
    reach = deck.height / 2 if rng.random() < 0.15 else deck.size / 2
    shift = side / 2 - view @ (rng.gauss(middle.x, reach), rng.gauss(middle.y, reach))
    if rng.random() < 0.04:
        laid = []
    picture = table(rng, (side, side), fonts)
    on_top, size = _lay(rng, picture, deck, laid, view, shift), deck.size / OVERSIZE
    if rng.random() < 0.2:
        tip = (rng.uniform(0, side), rng.uniform(0, side))
        draw_finger(
            rng, picture, ImageDraw.Draw(on_top), tip, rng.uniform(0, 7), deck.height / OVERSIZE / rng.uniform(4, 6)
        )
    if rng.random() < 0.05:
        wire = [(rng.uniform(0, side), 0), (rng.uniform(0, side), side)]
        for on, ink in ((picture, colour(rng)), (on_top, 0)):
            ImageDraw.Draw(on).line(wire, ink, round(size / 5))
    return photographed(rng, picture, size), _corners(deck, laid, view, shift, on_top)


def photo_of(fans, seed, fonts=(), width=1200, harshness=0.6):
    """A whole photograph of these fans, two abreast, in one made-up deck. A fan that is alone is held in a hand."""
    rng = Random(f"photo {seed}")
    deck = Deck(rng, 96 if len(fans) == 1 else 64, fonts)
    spread = [fan(rng, deck, cards) for cards in fans]
    apart = max(max(each.x for each in laid) - min(each.x for each in laid) for laid in spread) + 1.5 * deck.width
    cards = [
        each
        for place, laid in enumerate(spread)
        for each in _moved(laid, place % 2 * apart, place // 2 * 1.8 * deck.height, rng.gauss(0, 0.08))
    ]
    view = _view(rng, rng.gauss(0, 0.15), 1, 0.2)
    points = np.concatenate([_outline(deck, *_placing(deck, each, view, 0)) for each in cards])
    size, span = (width, width * 3 // 4), np.maximum(np.ptp(points, axis=0), 2 * deck.height)
    scale = min(size / span) * rng.uniform(0.72, 0.98)
    # It is drawn at the deck's own scale and then shrunk, as a camera's picture would be.
    large = tuple(round(side / min(1, scale * OVERSIZE)) for side in size)
    scale *= large[0] / size[0]
    view, shift = scale * view, np.divide(large, 2) - scale * (points.min(0) + points.max(0)) / 2
    picture = table(rng, large, fonts)
    on_top = _lay(rng, picture, deck, cards, view, shift)
    if len(fans) == 1:
        matrix, offset = _placing(deck, cards[-1], view, shift)
        thumb = tuple(matrix @ (0.3 * deck.width, 0.85 * deck.height) + offset)
        draw_finger(rng, picture, ImageDraw.Draw(on_top), thumb, rng.uniform(1.2, 2), scale * deck.height / 5)
    picture = picture.resize(size, Image.Resampling.BILINEAR)
    return photographed(rng, picture, deck.size * scale * size[0] / large[0], harshness)
