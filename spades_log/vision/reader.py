"""Reading the fans in a picture. The command, the server and the app all call `read_fans`."""

import math
from collections.abc import Callable, Collection, Sequence
from statistics import median

import numpy as np

from spades_log.game.cards import STANDARD_CARDS
from spades_log.vision.corners import Corner, Place, Pyramid, find_places, name_corners
from spades_log.vision.fans import fans_of
from spades_log.vision.pixels import Pixels
from spades_log.vision.seen import Fan, SeenCard, UnreadablePhoto
from spades_log.vision.sharpness import is_blurred

NO_CARDS = "No cards can be seen. Fan them so that each one's corner shows, and fill the picture with them."
BLURRED = "That photo is too blurred to read. Hold the phone still, in more light, and take it again."

_SMALLEST_SIDE = 32
# The first look is at the picture with about so many pixels. If that finds no cards, it tries the next.
_FIRST_LOOKS = (190_000, 700_000, 30_000)
# The second is at the cards alone, scaled so that a corner is this high, and with at most so many pixels.
_BEST_SIZE, _MOST_PIXELS = 32, 900_000
# In corners' heights. It takes in the far corners, and any at a fan's end that the first look missed.
_MARGIN = 5
_STRONG = 0.4
_CUTS_AT_ONCE = 8
_SURE, _READABLE = 0.93, 0.3
# What the two networks together must give a corner, and how well one that stands apart must be read.
_LIKELY, _READ_ALONE = 0.3, 0.65
_MOST_GUESSES, _FAINTEST_GUESS = 4, 0.005


def read_fans(
    pixels: Pixels, cards: Collection[str] = STANDARD_CARDS, on_progress: Callable[[float], object] | None = None
) -> list[Fan]:
    """Each fan from left to right as it is held, the longest first. No card comes twice, and each is one of `cards`."""
    tell = on_progress or (lambda _: None)
    if min(pixels.shape[:2]) < _SMALLEST_SIDE:
        raise UnreadablePhoto(NO_CARDS)
    tell(0)
    pyramid = Pyramid(pixels)
    first = _first_look(pyramid)
    tell(0.3)
    places = _second_look(pyramid, first) if first else []
    corners: list[Corner] = []
    for start in range(0, len(places), _CUTS_AT_ONCE):
        tell(0.6 + 0.4 * start / len(places))
        corners += name_corners(pyramid, places[start : start + _CUTS_AT_ONCE])
    fans = _named_once(fans_of(_really_there(corners)), cards)
    seen = [card for fan in fans for card in fan]
    if 2 * sum(card.sure for card in seen) <= len(seen) and is_blurred(pyramid):
        raise UnreadablePhoto(BLURRED)
    if not any(card.card for card in seen):
        raise UnreadablePhoto(NO_CARDS)
    tell(1)
    # This order does not depend on which way up the photo is.
    return sorted(fans, key=lambda fan: (-len(fan), [card.card or "" for card in fan]))


def _first_look(pyramid: Pyramid) -> list[Place]:
    """The places of enough corners to tell how large the cards are, and about where."""
    for pixels in _FIRST_LOOKS:
        places = find_places(pyramid, min(2, math.sqrt(pixels / pyramid.width / pyramid.height)))
        strong = [place for place in places if place.strength > _STRONG]
        if strong and any(corner.presence > 0.5 for corner in name_corners(pyramid, strong[:3])):
            size = median(place.size for place in strong)
            return [place for place in places if place.strength > _STRONG / 2 and 0.5 < place.size / size < 2]
    return []


def _second_look(pyramid: Pyramid, first: Sequence[Place]) -> list[Place]:
    size = median(place.size for place in first)
    across, down = [place.x for place in first], [place.y for place in first]
    left, right = max(0, min(across) - _MARGIN * size), min(pyramid.width, max(across) + _MARGIN * size)
    top, bottom = max(0, min(down) - _MARGIN * size), min(pyramid.height, max(down) + _MARGIN * size)
    scale = min(_BEST_SIZE / size, math.sqrt(_MOST_PIXELS / (right - left) / (bottom - top)))
    return find_places(pyramid, scale, (left, top, right, bottom))


def _really_there(corners: Sequence[Corner]) -> list[Corner]:
    """Those of which the two networks together are sure enough, and that are about as large as the rest."""
    likely = [corner for corner in corners if _is_likely(corner)]
    if not likely:
        return []
    sizes = np.average(
        [corner.place.size for corner in likely], weights=[corner.confidence**4 + 1e-9 for corner in likely]
    )
    return [corner for corner in likely if 0.6 < corner.place.size / sizes < 1.65 or corner.confidence > _SURE]


def _is_likely(corner: Corner) -> bool:
    strength = corner.place.strength
    return corner.presence * strength > _LIKELY or (corner.confidence > _SURE and strength > _STRONG / 2)


def _is_a_glimpse(fan: Sequence[Corner]) -> bool:
    """Whether it is only a doubtful corner or two. Mostly those are far corners, peeping out from under other cards."""
    return len(fan) <= 2 and all(corner.confidence < _READ_ALONE for corner in fan)


def _named_once(fans: Sequence[Sequence[Corner]], cards: Collection[str]) -> list[Fan]:
    """The surest corner has the first choice of a name."""
    fans = [fan for fan in fans if not _is_a_glimpse(fan)]
    in_order = sorted((corner for fan in fans for corner in fan), key=lambda corner: -corner.confidence)
    free, seen = [card for card in STANDARD_CARDS if card in cards], {}
    for corner in in_order:
        seen[corner.place] = named = _seen(corner, free, cards)
        if named.card:
            free.remove(named.card)
    named_fans = [[seen[corner.place] for corner in fan] for fan in fans]
    return [fan for fan in named_fans if any(card.card for card in fan)]


def _seen(corner: Corner, free: Sequence[str], cards: Collection[str]) -> SeenCard:
    likeliest_first = sorted(corner.chances, key=lambda card: -corner.chances[card])
    possible = [card for card in likeliest_first if card in cards and corner.chances[card] > _FAINTEST_GUESS]
    guesses = {card: round(corner.chances[card], 3) for card in possible[:_MOST_GUESSES]}
    best = next((card for card in likeliest_first if card in free), None)
    # A card that is taken leaves its chance to the others. A joker's chance stays its own.
    left = sum(corner.chances[card] for card in free) + max(0, 1 - sum(corner.chances.values()))
    if best is None or corner.chances[best] <= _READABLE * left:
        return SeenCard(None, False, guesses)
    return SeenCard(best, corner.presence * corner.chances[best] > _SURE, guesses)
