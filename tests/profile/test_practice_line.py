"""What a profile says of the points given up in practice."""

from datetime import date
from random import Random

import pytest

from spades_log.profile.career import PracticeGame
from spades_log.profile.questions.practice import practice_line


def line(points):
    return practice_line("Ann", [PracticeGame("two", "Ann", "game", date(2026, 3, 1), "won", points)])


@pytest.mark.parametrize(
    ("points", "verdict", "words"),
    [
        ([30, 30, 2, 2], "unknown", "about 16 points a hand, going by only 4 hands"),
        ([0.2], "unknown", "under a point a hand, going by only 1 hand"),
        ([20, 26] * 10 + [12, 16] * 10, "better", "about 14 points a hand, down from 23 in the first 20 hands"),
        ([12, 16] * 10 + [20, 26] * 10, "worse", "about 23 points a hand, up from 14 in the first 20 hands"),
        ([0, 40] * 10 + [0, 32] * 10, "unknown", "about 18 points a hand, with no clear change over 40 hands"),
        ([9.9] * 20 + [10.1] * 20, "unknown", "about 10 points a hand, with no clear change over 40 hands"),
        ([30] * 100 + [20] * 300 + [10] * 100, "better", "about 10 points a hand, down from 30 in the first 100 hands"),
    ],
)
def test_the_sentence(points, verdict, words):
    assert (line(points).verdict, line(points).text) == (verdict, f"In practice Ann gives up {words}.")


def test_the_chart_needs_twenty_hands():
    assert line([5] * 19).trend is None
    assert [each.level for each in line([20] * 10 + [5] * 10).trend.stretches] == [20, 20, 5, 5]


@pytest.mark.parametrize("hands", [20, 60, 200])
def test_luck_is_seldom_called_a_change(hands):
    rng = Random(hands)
    # Most hands cost little, and a few cost a lot.
    verdicts = [line([rng.gammavariate(0.6, 25) for _ in range(hands)]).verdict for _ in range(1000)]
    assert verdicts.count("unknown") > 965


def test_a_real_change_is_mostly_found():
    rng = Random(1)
    careers = ([rng.gammavariate(0.6, scale) for scale in [40] * 100 + [20] * 100] for _ in range(200))
    assert [line(points).verdict for points in careers].count("better") > 160
