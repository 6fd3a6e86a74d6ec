"""Pads with scores and no bids, and pads of another game."""

import pytest

from spades_log.game.seating import Names
from tests.helpers import FOUR
from tests.sheets.test_real_sheets import games, results, said
from tests.sheets.test_results import refusals, scores, sheet

TOTALS = "1,91,41|2,173,-9|3,343,52|4,443,82|5,524,133"
POINTS = "1,91,41|2,82,-50|3,170,61|4,100,30|5,81,51"
EITHER = "1,81,40|2,142,101|3,213,51|4,284,102"


@pytest.mark.parametrize(
    "text",
    [
        f"Hand,Ida,Jo|{TOTALS}",
        f",Ida,Jo|{TOTALS}",
        f"Round,Ida score,Jo score|{TOTALS}",
        f"Hand,Ida points,Jo points|{TOTALS}",
        f",Ida,Jo|Hand,Score,Score|{TOTALS}",
        "Ida,Jo|91,41|173,-9|343,52|443,82|524,133",
        "Hand,Ida,Jo|" + "|".join(TOTALS.split("|")[::-1]),
        f"Hand,Ida,Jo,Kim|{TOTALS}|6,524,133|7,524,133|Final,524,133||Hands played,5",
        "Date,Round,Ida score,Jo score|2026-05-04," + TOTALS.replace("|", "|,"),
        f"Hand,Ida points,Jo points|{POINTS}|6,0,0",
        f"Hand,Ida,Jo|{POINTS}|Total,524,133",
        f"Hand,Ida,Jo|{POINTS}|,524,133",
        "Hand,Ida points,Ida total,Jo points,Jo total|1,200,200,41,41|2,200,400,42,83|3,124,524,50,133",
    ],
)
def test_a_pad_of_scores_alone_gives_its_result(text):
    assert results(sheet(text)) == [("Ida v Jo", (524, 133), "Ida")]
    assert games(sheet(text))[0].is_result_only and "only the result is kept" in said(sheet(text))


def test_teams_and_three_or_four_players():
    assert scores(f"Hand,Us,Them|{TOTALS}", names=Names(FOUR, ("Us", "Them"))) == [{"Us": 524, "Them": 133}]
    assert scores(f"Hand,Ida & Jo,Kim & Lee|{TOTALS}") == [{"Ida & Jo": 524, "Kim & Lee": 133}]
    four = "Hand,Ida,Jo,Kim,Lee|1,60,60,60,60|2,300,300,110,110|3,510,510,170,170"
    assert scores(four.replace("Ida,Jo,Kim,Lee", "Ida total,Jo total,Kim total,Lee total")) == [
        {"Ida & Jo": 510, "Kim & Lee": 170}
    ]
    assert scores("Hand,Ida,Jo,Kim|1,200,41,30|2,400,-9,80|3,524,52,120") == [{"Ida": 524, "Jo": 52, "Kim": 120}]


def test_where_the_figures_could_be_either_a_heading_says_which():
    assert "'Ida total' for a running total, or 'Ida points'" in refusals(f"Hand,Ida,Jo|{EITHER}")
    assert scores(f"Hand,Ida points,Jo points|{EITHER}") == [{"Ida": 720, "Jo": 294}]
    assert scores(f"Hand,Ida total,Jo total|{EITHER}", rules={"target": 250}) == [{"Ida": 284, "Jo": 102}]


def test_an_unfinished_game_is_no_win_unless_its_winner_is_named():
    text = f"Hand,Ida,Jo|{TOTALS}|{TOTALS.replace('133', '143')}|1,50,60|2,110,131"
    assert scores(text) == [{"Ida": 524, "Jo": 133}, {"Ida": 524, "Jo": 143}]
    assert "row 13: This game stops at Ida 110 and Jo 131, short of 500" in said(sheet(text))
    named = "Hand,Ida total,Jo total,Winner|1,50,60|2,110,131,Jo"
    assert results(sheet(named)) == [("Ida v Jo", (110, 131), "Jo")]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"Hand,Ida total,Jo total|{EITHER}", "short of 500"),
        (f"Hand,Ida,Jo|{TOTALS}|6,590,180", "row 6: The game is won here, Ida 524 and Jo 133, but more hands follow"),
        ("Hand,Ida,Jo|" + TOTALS.replace("133", "1330"), "row 6: Jo's score moves by +1,248"),
        ("Hand,Ida,Jo|" + TOTALS.replace("133", ""), "row 6: There is no score for Jo"),
        ("Hand,Ida,Jo|" + TOTALS.replace("4,443", "2,443"), "Hand 2 follows hand 3"),
        (f"Hand,Ida points,Jo points|{POINTS}|Total,424,133", "This total is 424, but Ida's hands come to 524"),
        ("Hand,Ida points,Jo points|" + POINTS.replace("5,81", "6,81"), "Hand 5 is missing"),
        ("Hand,Ida,Jo|1,7,4|2,6,5", "no bid column"),
        ("Hand,Ida bdi,Ida total,Jo bdi,Jo total|1,7,300,4,41|2,6,510,5,92", "no bid column"),
    ],
)
def test_a_pad_whose_result_would_be_a_guess_is_refused(text, words):
    assert words in refusals(text)


def pad_with_sizes(sizes):
    rows = (f"{hand},1,{size // 2},1,{size - size // 2}" for hand, size in enumerate(sizes, 1))
    return "|".join(["Hand,Ida bid,Ida won,Jo bid,Jo won", *rows])


@pytest.mark.parametrize(
    ("sizes", "words"),
    [
        ([1, 2], "grow"),
        (range(1, 14), "grow"),
        ([7, 6, 5, 4, 3, 2, 1, 2, 3], "shrink"),
        ([13, 12, 11, 10], "shrink"),
        ([1, 2, 3, 4, 4, 3, 2, 1], "grow"),
        ([3, 4, 5, 6, 7, 8, 10, 10], "grow"),
    ],
)
def test_hands_that_grow_or_shrink_are_another_game(sizes, words):
    said = refusals(pad_with_sizes(sizes))
    assert f"The hands here {words}" in said and "another game" in said and "missing" not in said


def test_a_cards_column_shows_another_game_where_no_tricks_are_kept():
    text = "Round,Cards,Ida bid,Ida score,Jo bid,Jo score|1,7,3,13,2,0|2,6,1,24,1,0|3,5,1,24,2,12"
    assert "shrink (7, 6, 5 tricks)" in refusals(text)


def test_miscounts_and_a_missing_side_are_not_another_game():
    assert len(games(sheet(pad_with_sizes([13, 12, 13, 14, 13])))) == 1
    assert "seems to be missing" in refusals(pad_with_sizes([6, 7, 6, 7, 6]))
