"""The matcher's three answers."""

from datetime import date

import pytest

from spades_log.collection.importing.matching import Likeness, matches, sketch_of
from spades_log.log.events import End
from tests.helpers import hand, judged

SAME, ASK, DIFFERENT = Likeness.SAME, Likeness.ASK, Likeness.DIFFERENT


def result(one=510, other=320, players=("Ann", "Bob"), day=1):
    end = End(players[one < other], totals=dict(zip(players, (one, other), strict=True)))
    return judged(end, players=players, date=day and date(2026, 12, day))


def pad(*tricks, day=1, bid=3):
    return judged([hand(f"B{bid} A{count}", Ann=count) for count in tricks], date=date(2026, 12, day), target=5000)


def likeness(new, old, is_same_sheet=False, aliases=None):
    sketches = [{"game": sketch_of(game, aliases or {})} for game in (new, old)]
    found = matches(*sketches, same_sheet=["game"] if is_same_sheet else [])
    return found[0].likeness if found else DIFFERENT


@pytest.mark.parametrize(
    ("new", "old", "from_elsewhere", "in_one_sheet"),
    [
        (result(), result(), SAME, SAME),
        (result(), result(day=None), SAME, SAME),
        (result(530), result(), ASK, SAME),
        (result(players=("Anne", "Bob")), result(), ASK, SAME),
        (result(200, 505), result(), ASK, ASK),
        (result(2, 1), result(2, 0), ASK, ASK),
        (result(players=("Ann", "Cat")), result(), DIFFERENT, ASK),
        (result(players=("Eve", "Cat")), result(), DIFFERENT, DIFFERENT),
        (result(day=8), result(), DIFFERENT, DIFFERENT),
        (pad(4, 5, 6, 7), pad(4, 5), SAME, SAME),
        (pad(9, 5, 6, 7), pad(4, 5, 6, 7), SAME, SAME),
        (pad(4, 5, 6, day=8), pad(4, 5, 6), SAME, SAME),
        (pad(4, 9), pad(4, 5), ASK, SAME),
        (pad(4, 5), pad(4, 5, 6, 7), ASK, ASK),
        (pad(4, 5, 9, day=8), pad(4, 5, 6), DIFFERENT, DIFFERENT),
        (pad(7, 8, 9, bid=2), pad(4, 5, 6), DIFFERENT, DIFFERENT),
    ],
)
def test_two_games_are_the_same_or_different_or_it_asks(new, old, from_elsewhere, in_one_sheet):
    assert (likeness(new, old), likeness(new, old, is_same_sheet=True)) == (from_elsewhere, in_one_sheet)


def test_names_are_compared_after_aliases():
    new, old = result(players=("Ann", "Robert")), result()
    assert (likeness(new, old), likeness(new, old, aliases={"robert": "Bob"})) == (DIFFERENT, SAME)
