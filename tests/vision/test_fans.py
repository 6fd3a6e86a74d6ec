"""From corners to fans, with no network: the corners are those that the drawing says it drew."""

import math
from random import Random

import pytest

from spades_log.game.cards import STANDARD_CARDS
from spades_log.vision.corners import Corner, Place
from spades_log.vision.fans import fans_of

SIZE = 40


def corner(card, x, y, degrees=0, chance=0.99, is_right=False):
    """`x` and `y` are in corners' heights."""
    chances = dict.fromkeys(STANDARD_CARDS, (1 - chance) / 51) | {card: chance}
    return Corner(Place(SIZE * x, SIZE * y, math.radians(degrees), SIZE), 1, chances, is_right)


def arc(cards, x=0, y=0, radius=6, step=7, start=-40):
    """About a pivot at x and y."""
    degrees = [start + step * place for place in range(len(cards))]
    return [
        corner(card, x + radius * math.sin(math.radians(turn)), y - radius * math.cos(math.radians(turn)), turn)
        for card, turn in zip(cards, degrees, strict=True)
    ]


def other_corner(first, across, down, is_right=False):
    """Of the same card. Those at its foot are upside down."""
    x, y, angle, _, _ = first.place
    cos, sin = math.cos(angle), math.sin(angle)
    place = x / SIZE + across * cos - down * sin, y / SIZE + across * sin + down * cos
    return corner(first.likeliest, *place, math.degrees(angle) + (180 if down else 0), is_right=is_right)


def read(corners, turn=0):
    cos, sin = math.cos(turn), math.sin(turn)
    turned = [
        each._replace(place=Place(x * cos - y * sin, x * sin + y * cos, angle + turn, size))
        for each in corners
        for x, y, angle, size, _ in [each.place]
    ]
    Random(1).shuffle(turned)
    return sorted([each.likeliest for each in fan] for fan in fans_of(turned))


HAND, OTHER = list(STANDARD_CARDS[:26:2]), list(STANDARD_CARDS[26::2])


@pytest.mark.parametrize("turn", [0, 1, math.pi, 4.5])
def test_two_fans_that_touch_are_two_each_in_order_whichever_way_up(turn):
    left, right = arc(HAND), arc(OTHER, x=9.2)
    assert math.dist(left[-1].place[:2], right[0].place[:2]) < 1.5 * SIZE
    assert read([*left, *right, other_corner(left[-1], 2.8, 3.8)], turn) == [HAND, OTHER]


def test_a_fan_of_more_than_half_a_circle_and_an_untidy_row_keep_their_order():
    assert read(arc(HAND, radius=3, step=17, start=-100)) == [HAND]
    heights = [0, 0.1, 0.8, -1.1, 0, 0.9, 1.1, -0.2, 0.9, 0.1, -0.5, 0.8, 0]
    assert read([corner(card, 0.7 * place, heights[place]) for place, card in enumerate(HAND)]) == [HAND]


def test_a_column_goes_from_the_top_and_a_card_alone_is_a_fan_of_one():
    column = [corner(card, 0.05 * (-1) ** place, 1.5 * place) for place, card in enumerate(HAND[:4])]
    alone = corner("AS", 20, 0, 70)
    assert read([*column, alone, other_corner(alone, 2.8, 3.8)]) == [HAND[:4], ["AS"]]


@pytest.mark.parametrize("radius", [7, 300])
def test_a_deck_with_four_corners_gives_each_card_once_and_is_not_read_along_its_foot(radius):
    fan = arc(HAND, radius=radius, step=45 / radius, start=-270 / radius)
    feet = [other_corner(each, 0, 3.8, is_right=True) for each in fan]
    far = [other_corner(each, 2.6, 0, is_right=True) for each in (fan[3], fan[-1])]
    assert read([*fan, *feet, *far, other_corner(fan[-1], 2.6, 3.8)]) == [HAND]
