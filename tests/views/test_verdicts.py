"""What each report concludes from plain rows: a clear difference is named, and luck is not."""

from random import Random

import pytest

from spades_log.store.report import all_reports
from spades_log.views.sentences.reports.evidence import Rate, clearly_above_the_rest
from spades_log.views.sentences.verdicts import verdicts


def said(report, columns, *rows):
    return " ".join(verdicts(all_reports()[report], [dict(zip(columns.split(), row, strict=True)) for row in rows]))


@pytest.mark.parametrize(("players", "tries", "chance"), [(2, 10, 0.5), (4, 15, 0.2), (12, 40, 0.1), (12, 12, 0.8)])
def test_among_equals_someone_seldom_stands_out(players, tries, chance):
    random = Random(1)

    def club():
        return {str(name): Rate(sum(random.random() < chance for _ in range(tries)), tries) for name in range(players)}

    assert sum(bool(clearly_above_the_rest(club())) for _ in range(500)) < 25


@pytest.mark.parametrize(
    ("ahead", "behind", "words"),
    [
        ((28, 30), (12, 30), "Nils are made more often when ahead: 28 of 30, against 12 of 30 when behind."),
        ((12, 30), (28, 30), "Nils are made more often when behind: 28 of 30, against 12 of 30 when ahead."),
        ((20, 30), (16, 30), "Nils made: 20 of 30 when ahead, and 16 of 30 when behind. That is no clear difference."),
        ((4, 4), (0, 4), "Nils made: 4 of 4 when ahead, and 0 of 4 when behind. That is too few to judge."),
    ],
)
def test_nils_ahead_and_behind_are_compared_without_the_blind_ones(ahead, behind, words):
    rows = [("nil", "ahead", *ahead), ("nil", "behind", *behind), ("blind_nil", "behind", 0, 50)]
    assert said("nil-standing", "kind standing made attempts", *rows) == words


def test_a_breaker_or_a_cover_is_named_only_on_enough_nils():
    columns = "breaker broken attempts"
    assert said("nil-breakers", columns, ("Tom", 9, 10), ("Tom", 9, 10), ("Sue", 4, 20)).startswith("Tom breaks")
    assert said("nil-breakers", columns, ("Tom", 3, 3), ("Sue", 0, 3)).startswith("Nobody clearly")
    assert "with Sue as the partner: 19 of 20" in said("covers", "player made attempts", ("Sue", 19, 20), ("Al", 6, 20))
    assert said("covers", "player made attempts", ("Sue", 3, 3), ("Al", 0, 3)).startswith("Nobody clearly")


def test_a_sandbagger_is_named_only_when_the_gap_is_clear():
    columns = "player low_bids bids_judged"
    assert said("sandbagging", columns, ("Tom", 20, 40), ("Sue", 3, 40)).startswith("Tom bids below the cards")
    assert "Tom" not in said("sandbagging", columns, ("Tom", 8, 40), ("Sue", 3, 40))


@pytest.mark.parametrize(
    ("record", "words"),
    [
        ((2, 18, 20), "Sue has the edge over Tom: 18 of 20 games."),
        ((2, 18, 30), "Sue has the edge over Tom: 18 wins to 2."),
        ((5, 3, 8), "Tom leads Sue, with 5 of 8 games. That may be luck: the games are too few to tell."),
        ((4, 4, 8), "Tom and Sue are level, with 4 wins each."),
    ],
)
def test_an_edge_is_seen_from_either_players_row(record, words):
    assert said("head-to-head", "player opponent wins opponent_wins games", ("Tom", "Sue", *record)) == words


def test_the_figures_in_an_answer_are_those_of_the_rows():
    assert said("bids", "bid made attempts", (0, 0, 9), (3, 30, 30), (5, 10, 20)) == (
        "80% of bids were made, Nils aside: 40 of 50."
    )
    assert said("nil-tricks", "trick failures", (1, 2), (4, 5), (12, 4)) == "Of 11 failed Nils, 7 were lost by trick 4."
    assert said("nil-cards", "card failures", ("QS", 7), ("9H", 3)) == "The Q♠ has sunk the most Nils: 7 of 10."
    assert said("bag-losses", "player lost_to_bags losses", ("Sue", 1, 1), ("Tom", 3, 9)) == (
        "Tom has lost the most games to bags: 3 of 9 losses."
    )
    assert said("bag-pressure", "player hands_near bags_near bags_otherwise", ("Al", 30, 1, 2), ("Jo", 10, 3, 2)) == (
        "The players took 1.5 bags a hand near a penalty, and 2.0 at other times."
    )
    months = [("Al", 10, None, 0, 8, 10, 1, 10), ("Al", 30, None, 0, 4, 30, 2, 10)]
    assert said("mistakes", "player hands draw draw_hands bid bid_hands play play_hands", *months) == (
        "Al gave up 5.0 points a hand in the bidding and 1.5 in the play."
    )
    nils = [("made", None), ("failed", None), ("made", "mistake"), ("passed over", "blunder")]
    assert said("nil-odds", "outcome grade", *nils) == "2 of 3 Nils were good bids, and 1 good one was passed up."
    decisions = [("Al", "bid", 2, "mistake", 25), ("Jo", "play", 9, "blunder", 11)]
    assert said("worst-decisions", "player decision hand grade loss", *decisions).startswith(
        "The worst decision was Jo's card in hand 9"
    )
