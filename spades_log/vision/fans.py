"""From named corners to fans: which corners lie side by side, in what order, and which are a card's other corners."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise

import numpy as np

from spades_log.vision.corners import Corner, Place

# Distances are in corners' heights. Neighbours in a fan are this near, and turned no more than this from each other.
_FARTHEST_ACROSS, _FARTHEST_DOWN, _MOST_TURN = 2.8, 2.2, math.radians(50)
# Less to one side than this, a card lies below its neighbour, as in a column.
_IN_A_COLUMN = 0.25
# From a card's first corner to its others: across the card, and down it. The least is a jumbo deck's.
_CARD_WIDTHS, _CARD_HEIGHTS = (0.7, 4.4), (0.9, 6.2)
_ASKEW = math.radians(28)
# Two corners may be one card's if each could be the other's likeliest name with this chance.
_MAY_BE_THE_SAME = 0.02
_READ_WELL = 0.8


def fans_of(corners: Sequence[Corner]) -> list[list[Corner]]:
    """One corner for each card, fan by fan, each from left to right."""
    fans: list[list[Corner]] = []
    placed: list[Corner] = []
    for group in sorted(_groups(corners), key=_merit, reverse=True):
        if fresh := [corner for corner in _of_one_side(group) if not _repeats(corner, placed)]:
            fans += [_in_order(part) for part in _groups(fresh)]
            placed += fresh
    return fans


def _are_neighbours(one: Place, other: Place) -> bool:
    across, down = _offset(one, other)
    is_near = (across / _FARTHEST_ACROSS) ** 2 + (down / _FARTHEST_DOWN) ** 2 < 1
    return is_near and abs(one.turn_to(other)) < _MOST_TURN


def _offset(one: Place, other: Place) -> tuple[float, float]:
    """As someone sees it who holds the fan upright between the two."""
    return one.offset_to(other, one.angle + one.turn_to(other) / 2)


def _groups(corners: Sequence[Corner]) -> list[list[Corner]]:
    groups: list[list[Corner]] = []
    for corner in corners:
        touched = [group for group in groups if any(_are_neighbours(corner.place, each.place) for each in group)]
        groups = [group for group in groups if all(group is not each for each in touched)]
        groups.append([corner, *(each for group in touched for each in group)])
    return groups


def _merit(group: Sequence[Corner]) -> float:
    """With four corners, a fan shows again along its foot. That is its inner edge, and its corners are right ones."""
    read = sum({corner.likeliest: corner.confidence for corner in sorted(group, key=_confidence)}.values())
    if len(group) < 3:
        return read
    fan = _in_order(group)
    spread = sum(one.place.turn_to(other.place) for one, other in pairwise(fan))
    share_of_right = sum(corner.is_right for corner in group) / len(group)
    return read * (1 + 0.3 * max(-1, min(1, spread))) * (1 - 0.25 * share_of_right)


def _confidence(corner: Corner) -> float:
    return corner.confidence


def _of_one_side(group: Sequence[Corner]) -> list[Corner]:
    """Without the cards' far corners, which a deck with four shows among the near ones."""
    is_left_handed = 2 * sum(corner.is_right for corner in group) > len(group)
    kept: list[Corner] = []
    for corner in sorted(group, key=lambda corner: (corner.is_right != is_left_handed, -corner.confidence)):
        if not _repeats(corner, kept):
            kept.append(corner)
        elif corner.is_right == is_left_handed:
            # Both seem to be the near one, so it goes by which is nearer the start of the fan.
            twin = next(each for each in kept if _repeats(corner, [each]))
            if corner.confidence > _READ_WELL and (twin.place.offset_to(corner.place)[0] < 0) != is_left_handed:
                kept[kept.index(twin)] = corner
    return kept


def _repeats(corner: Corner, placed: Iterable[Corner]) -> bool:
    """Whether it lies where another corner of a card would, and may well have that card's name."""
    for other in placed:
        chance = max(corner.chances[other.likeliest], other.chances[corner.likeliest])
        if chance > _MAY_BE_THE_SAME and _may_share_a_card(other.place, corner.place):
            return True
    return False


def _may_share_a_card(one: Place, other: Place) -> bool:
    (across, down), turn = one.offset_to(other), abs(one.turn_to(other))
    if turn < _ASKEW:
        return _CARD_WIDTHS[0] < abs(across) < _CARD_WIDTHS[1] and abs(down) < 0.3 * abs(across) + 0.15
    return turn > math.pi - _ASKEW and abs(across) < _CARD_WIDTHS[1] + 1 and _CARD_HEIGHTS[0] < down < _CARD_HEIGHTS[1]


def _in_order(group: Sequence[Corner]) -> list[Corner]:
    """Each corner is given a place along the fan that best fits how far it lies to the right of its neighbours."""
    pulls, pushes = np.eye(len(group)) * 1e-6, np.zeros(len(group))
    for one, other in combinations(range(len(group)), 2):
        if _are_neighbours(group[one].place, group[other].place):
            across, down = _offset(group[one].place, group[other].place)
            along = across + (down / 2 if abs(across) < _IN_A_COLUMN < abs(down) / 3 else 0)
            weight = 1 / (0.1 + across**2 + down**2) ** 2
            pulls[[one, other], [one, other]] += weight
            pulls[[one, other], [other, one]] -= weight
            pushes[[one, other]] += -weight * along, weight * along
    return [group[number] for number in np.argsort(np.linalg.solve(pulls, pushes))]
