"""A wrong pad with no tricks is read as a whole, and no winner is named with more confidence than it allows."""

from collections import Counter
from pathlib import Path

import pytest

import spades_log
from spades_log.log.events import Adjust, NewHand, Score, Tally
from spades_log.referee.pad import infer
from tests.generators import pads
from tests.generators.pads import IN_DOUBT
from tests.generators.slips import KINDS
from tests.helpers import FOUR, SAMPLES, bids, codes, hand, judged, save, typed


@pytest.fixture
def doubtful():
    return save("pad.jsonl", typed(*IN_DOUBT, target=300).disk)


def test_each_reading_that_has_its_own_winner_is_given_with_what_would_settle_it(cli, doubtful):
    [game] = cli("audit", doubtful, "--json", status=1).json["games"]
    assert [(each["winner"], each["totals"], each["causes"]) for each in game["readings"]] == [
        ("Bob", {"Ann": 251, "Bob": 330}, ["missed_bag_penalty"]),
        ("Ann", {"Ann": 348, "Bob": 333}, ["swapped_sides"]),
    ]
    assert (game["winner"], game["totals"]) == ("Bob", {"Ann": 251, "Bob": 330})
    assert game["questions"] == [{"hand": 3, "name": "Ann"}]
    first_line = " ".join(cli("audit", doubtful, status=1).out.split("\n\n")[0].split())
    for words in ("in doubt", "Bob won, 330 to 251", "Ann won, 348 to 333", "how many tricks did Ann take in hand 3?"):
        assert words in first_line


@pytest.mark.parametrize(("tricks", "winner"), [(8, "Bob"), (5, "Ann")])
def test_the_answer_settles_it(cli, doubtful, tricks, winner):
    assert f"{winner} won" in cli("amend", doubtful, "hand", "3", "tally", "ann", str(tricks)).out
    [game] = cli("audit", doubtful, "--json", status=1).json["games"]
    assert game["winner"] == winner and "readings" not in game


def test_every_hand_in_which_a_slip_would_give_the_other_winner_is_asked_about(cli):
    rows = [IN_DOUBT[0], "row 5 ? 87 / 5 ? 110", "row 5 ? 140 / 5 ? 160", "row 7 ? 210 / 6 ? 220"]
    save("pad.jsonl", typed(*rows, "row 9 ? 300 / 4 ? 260", "row 6 ? 360 / 7 ? 330", target=300).disk)
    assert "did Ann take in hand 3? And in hand 2?" in " ".join(cli("audit", "pad.jsonl", status=1).out.split())
    cli("amend", "pad.jsonl", "hand", "3", "tally", "ann", "8")
    assert "in doubt" in cli("audit", "pad.jsonl", status=1).out
    cli("amend", "pad.jsonl", "hand", "2", "tally", "ann", "8")
    assert "in doubt" not in cli("audit", "pad.jsonl", status=1).out


def test_one_count_written_into_the_sheet_settles_it_and_the_last_hand_still_counts(cli):
    header, *rows = (SAMPLES / "in-doubt.csv").read_text().splitlines()
    rows = [f"{row},{8 if row.startswith('3,') else ''}" for row in rows]
    Path("pad.csv").write_text("\n".join([f"{header},Ann tricks", *rows]))
    [game] = cli("audit", "pad.csv", "--rule", "target=300", "--json", status=1).json["games"]
    assert (game["winner"], game["totals"], "readings" in game) == ("Bob", {"Ann": 251, "Bob": 330}, False)


def test_a_swap_is_found_beside_another_slip_in_the_same_row():
    game = typed("row 8 ? 41 / 4 ? 18 / 2 ? 21", players=FOUR[:3]).game
    assert game.standing.totals == (81, 41, 21)
    assert [slip.code for slip in game.slips] == ["swapped_sides", "transposed_digits"]


def test_a_nil_that_only_the_pad_vouches_for_is_not_called_proven(cli):
    save("pad.jsonl", typed("row 6 ? 61 / 5 ? 51", "row nil ? 161 / 11 ? 163").disk)
    assert "Hand 2 has a Nil with no count" in cli("audit", "pad.jsonl").out


def test_bags_that_were_agreed_in_a_hand_with_no_figures_are_carried_on():
    row = [NewHand("Ann"), *bids("B6 A7"), Tally(from_pad=True)]
    game = judged(hand("B1 A3", Ann=12), row, Adjust("Ann", bags=3), row, Score(points={"Ann": -170, "Bob": 61}))
    assert codes(game) == ["tally_mismatch"]


def test_a_row_that_nothing_explains_is_named_as_the_cause_of_the_doubt(cli):
    save("pad.jsonl", typed("row 6 ? 61 / 5 ? 51", "row 6 ? 88 / 5 ? 77", "row 6 ? 149 / 5 ? 128", target=120).disk)
    said = " ".join(cli("audit", "pad.jsonl", status=1).out.split())
    assert "The winner is in doubt." in said and "no count of tricks explains hand 2" in said


def test_house_rules_are_offered_for_a_row_that_nothing_else_explains(cli):
    save("pad.jsonl", typed("row nil ? 50 / 9 ? 200").disk)
    assert {"boston": 200, "nil": 50} in cli("audit", "pad.jsonl", "--json", status=1).json["games"][0][
        "rules_that_fit"
    ]


def test_everything_that_tells_the_result_tells_the_doubt(cli, doubtful):
    cli("load", doubtful)
    cli("stats", "--html", "club.html")
    cli("replay", doubtful, "--html", "game.html")
    told = [cli(*command).out for command in (["recap"], ["stats"], ["stats", "games"], ["replay", doubtful])]
    told += [Path(page).read_text("utf-8") for page in ("club.html", "game.html")]
    assert ["in doubt" in " ".join(text.split()) for text in told] == [True] * 6
    assert cli("sql", "SELECT winner, in_doubt FROM games", "--format", "json").json == [
        {"winner": "Bob", "in_doubt": True}
    ]
    assert [game.in_doubt for game in spades_log.read_games(doubtful)] == [True]


def test_a_later_hand_is_evidence_for_an_earlier_one():
    # On the other reading Bob has 3 bags more, so these 7 would have brought him a penalty.
    game = typed(
        *IN_DOUBT[:3], "row 3 ? 161 / 3 ? 197", "row 9 ? 251 / 4 ? 237", "row 6 ? 311 / 7 ? 307", target=300
    ).game
    assert (game.is_winner_in_doubt, game.winner_name, game.standing.totals) == (False, "Bob", (211, 307))


@pytest.mark.slow
@pytest.mark.parametrize("variant", pads.VARIANTS)
def test_seeded_pads_get_their_true_totals_and_no_wrong_winner(variant):
    counts = pads.measure(variant, seed=3, games=3)
    one_slip = sum((counts[kind] for kind in KINDS), Counter())
    assert one_slip["shown"] >= 15 and one_slip["true_totals"] >= 0.9 * one_slip["shown"]
    assert (one_slip["wrong_winner"], counts["two slips"]["wrong_winner"], counts["right"]["with_findings"]) == (
        0,
        0,
        0,
    )


def test_readings_do_not_multiply_where_the_pad_settles_no_count(monkeypatch):
    widths, after_row = [], infer._ReadingSearch._after_row

    def counted(search, nodes, row):
        widths.append(len(nodes))
        return after_row(search, nodes, row)

    monkeypatch.setattr(infer._ReadingSearch, "_after_row", counted)
    rows = ["row " + " / ".join([f"2 ? {20 * number}"] * 4) for number in range(1, 13)]
    game = typed(*rows, players=FOUR, solo=True, bag_points=0, bag_limit=0).game
    assert (game.findings, game.standing.totals, max(widths)) == ((), (240,) * 4, 1)
