"""A made-up deck: plain or jumbo, with two corners or four, and its own ranks, pips, inks and court cards."""

from functools import cache
from random import Random
from typing import NamedTuple

from PIL import Image, ImageDraw

from spades_log.game.cards import JOKERS
from tests.generators.photos.pips import pip_masks
from tests.generators.photos.ranks import rank_masks, text_mask

BACK = "back"
_SIDES = [(x, y) for x in (0, 1) for y in (0, 1)]
_FOUR_ROWS = [(x, y / 3) for x in (0, 1) for y in range(4)]
_SIX = [*_SIDES, (0, 0.5), (1, 0.5)]
_PIPS = {
    "A": [(0.5, 0.5)],
    "2": [(0.5, 0), (0.5, 1)],
    "3": [(0.5, 0), (0.5, 0.5), (0.5, 1)],
    "4": _SIDES,
    "5": [*_SIDES, (0.5, 0.5)],
    "6": _SIX,
    "7": [*_SIX, (0.5, 0.25)],
    "8": [*_SIX, (0.5, 0.25), (0.5, 0.75)],
    "9": [*_FOUR_ROWS, (0.5, 0.5)],
    "T": [*_FOUR_ROWS, (0.5, 1 / 6), (0.5, 5 / 6)],
}
_COURT_INKS = [(200, 30, 35), (240, 200, 40), (35, 70, 160), (20, 20, 20), (20, 20, 20), (250, 250, 245)]


class Index(NamedTuple):
    """Where a corner's rank and pip are on its card."""

    x: float
    y: float
    is_upside_down: bool
    # It is at the top right, as on a deck with four.
    is_right: bool


class Deck:
    """`size` is the height of a corner's rank and pip together, in pixels."""

    def __init__(self, rng: Random, size: float, fonts=()):
        self._rng, self.size, self._fonts = rng, size, fonts
        is_jumbo = rng.random() < 0.22
        self.height = round(size * (rng.uniform(2.3, 3.6) if is_jumbo else rng.uniform(3.9, 6)))
        self.width = round(self.height * rng.uniform(0.62, 0.73))
        self._rank_height = size * rng.uniform(0.46, 0.66)
        self._pip_height = size * rng.uniform(0.88, 0.98) - self._rank_height
        self._pip_aspect = {suit: rng.uniform(0.7, 0.9) if suit == "D" else rng.uniform(0.78, 1.02) for suit in "CDHS"}
        self._rank_width = self._rank_height * rng.uniform(0.42, 0.85)
        self._ten_width = self._rank_width * rng.uniform(1, 1.45)
        self.index_width = max(self._rank_width * 1.15, 0.95 * self._pip_height)
        self.margin = size * rng.uniform(0.05, 0.22)
        left, top = self.margin + self.index_width / 2, size * rng.uniform(0.58, 0.8)
        self.indexes = [Index(left, top, False, False), Index(self.width - left, self.height - top, True, False)]
        if rng.random() < 0.2:
            self.indexes += [Index(self.width - left, top, False, True), Index(left, self.height - top, True, True)]
        self._ranks, self._pips = rank_masks(rng, fonts), pip_masks(rng, fonts)
        self._paper = (rng.randint(238, 255), rng.randint(234, 250), rng.randint(215, 252))
        black = tuple(rng.randint(0, 30) + extra for extra in (0, 0, rng.choice((0, 0, 25))))
        red = (rng.randint(150, 235), rng.randint(5, 55), rng.randint(10, 65))
        self._inks = {"C": black, "S": black, "D": red, "H": red}
        if rng.random() < 0.05:
            self._inks |= {"C": (15, rng.randint(100, 150), 50), "D": rng.choice(((20, 70, 190), (235, 120, 20)))}
        # The picture, or the field of pips, begins this far in.
        self._inset = (
            min(0.36 * self.width, self.margin + self.index_width * rng.uniform(0.85, 1.3)),
            size * rng.uniform(0.3, 0.9),
        )
        self._big_pip = min(self.height * rng.uniform(0.14, 0.2), 0.45 * (self.width - 2 * self._inset[0]))
        self._panel = rng.choice((None, (250, 240, 190), (215, 230, 245))) if is_jumbo else None
        self._has_frames = rng.random() < 0.8
        self._edge = tuple(round(each * rng.uniform(0.6, 0.95)) for each in self._paper[:1]) * 3
        self.face, self._court, self._scaled = cache(self._face), cache(self._court_picture), cache(self._scaled_mask)

    def _face(self, card):
        """A card as RGBA."""
        face = Image.new("RGBA", (self.width, self.height), (*self._edge, 0))
        pen = ImageDraw.Draw(face)
        pen.rounded_rectangle((0, 0, self.width - 1, self.height - 1), self.height / 26, self._paper, self._edge)
        if card == BACK:
            face.paste(self._court("back").resize((self.width - 12, self.height - 12)), (6, 6))
            return face
        ink = self._inks["H" if card == "BJ" else "S" if card == "LJ" else card[1]]
        if card in JOKERS or card[0] in "JQK":
            self._draw_court(face, card, ink)
        else:
            self._draw_pips(face, card, ink)
        index = self._joker_index() if card in JOKERS else self._index(card)
        for place in self.indexes:
            mask = index.transpose(Image.Transpose.ROTATE_180) if place.is_upside_down else index
            # A joker's word runs on below where an index would end.
            further = (index.height - self.size) / 2
            _stamp(face, mask, ink, place.x, place.y - further if place.is_upside_down else place.y + further)
        return face

    def _scaled_mask(self, name, width, height):
        mask = self._pips[name[1]] if len(name) == 2 else self._ranks[name]
        return mask.resize((max(1, round(width)), max(1, round(height))), Image.Resampling.BILINEAR)

    def _pip(self, suit, height):
        return self._scaled(f"-{suit}", height * self._pip_aspect[suit], height)

    def _index(self, card):
        natural = self._ranks[card[0]].width / self._ranks["8"].width
        width = self._ten_width if card[0] == "T" else self._rank_width * min(1.25, natural)
        rank, pip = self._scaled(card[0], width, self._rank_height), self._pip(card[1], self._pip_height)
        index = Image.new("L", (max(rank.width, pip.width), round(self.size)))
        index.paste(rank, ((index.width - rank.width) // 2, 0))
        index.paste(pip, ((index.width - pip.width) // 2, index.height - pip.height))
        return index

    def _joker_index(self):
        font, step = self._rng.choice(self._fonts or [None]), round(self.size * self._rng.uniform(0.3, 0.42))
        index = Image.new("L", (round(0.7 * step), 5 * step))
        for place, letter in enumerate("JOKER"):
            index.paste(text_mask(font, letter).resize((index.width, round(0.85 * step))), (0, place * step))
        return index

    def _draw_pips(self, face, card, ink):
        (left, top), pip = self._inset, self._pip(card[1], self._big_pip)
        if self._panel:
            ImageDraw.Draw(face).rectangle(
                (left, top, self.width - left, self.height - top), self._panel, self._inks["S"]
            )
        if card == "AS":
            pip = self._pip("S", self._big_pip * self._rng.uniform(1, 2.6))
            words = text_mask(None, "PLAYING CARD CO 808").resize((self.width // 2, max(2, self.height // 30)))
            _stamp(face, words, ink, self.width / 2, 0.78 * self.height)
        left, top = left + self._big_pip / 2, top + self._big_pip / 2
        for x, y in _PIPS[card[0]]:
            mask = pip.transpose(Image.Transpose.ROTATE_180) if y > 0.5 else pip
            _stamp(face, mask, ink, left + x * (self.width - 2 * left), top + y * (self.height - 2 * top))

    def _draw_court(self, face, card, ink):
        left, top = map(round, self._inset)
        face.paste(self._court(card[0]), (left, top))
        if card not in JOKERS:
            pip, inward = self._pip(card[1], 0.9 * self._big_pip), 0.6 * self._big_pip
            _stamp(face, pip, ink, left + inward, top + inward)
            upside_down = pip.transpose(Image.Transpose.ROTATE_180)
            _stamp(face, upside_down, ink, self.width - left - inward, self.height - top - inward)

    def _court_picture(self, _):
        """No king, but as busy as one, and the same either way up."""
        rng, (left, top) = self._rng, map(round, self._inset)
        width, height = self.width - 2 * left, self.height - 2 * top
        picture = Image.new("RGB", (width, height), self._paper)
        pen = ImageDraw.Draw(picture)
        for number in range(70):
            y = rng.uniform(0.03, 0.55) * height
            x, reach = rng.uniform(0.35 if y < 0.2 * height else 0, 1) * width, height * (0.14 if number < 20 else 0.05)
            points = [(x + rng.uniform(-reach, reach), y + rng.uniform(-reach, reach)) for _ in range(4)]
            ink, shape = rng.choice(_COURT_INKS), rng.random()
            if shape < 0.45:
                pen.polygon(points, ink, rng.choice(_COURT_INKS))
            elif shape < 0.6:
                pen.circle((x, y), reach / 3, ink, rng.choice(_COURT_INKS))
            else:
                for step in range(rng.randint(1, 5)):
                    pen.line([(px + 3 * step, py) for px, py in points[:3]], ink, rng.randint(1, 2))
        half = picture.crop((0, 0, width, height // 2)).transpose(Image.Transpose.ROTATE_180)
        picture.paste(half, (0, height - half.height))
        if self._has_frames:
            pen.rectangle(
                (0, 0, width - 1, height - 1), None, rng.choice(_COURT_INKS[2:4]), max(1, round(self.size / 40))
            )
        return picture


def _stamp(face, mask, ink, x, y):
    face.paste((*ink, 255), (round(x - mask.width / 2), round(y - mask.height / 2)), mask)
