"""A wrong pad with no tricks is read as a whole, and no winner is named with more confidence than it allows."""

from collections import Counter
from pathlib import Path

import pytest

import spades_log
from spades_log.referee.pad import infer
from tests.generators import pads
from tests.generators.pads import IN_DOUBT
from tests.generators.slips import KINDS
from tests.helpers import FOUR, save, typed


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


def test_everything_that_tells_the_result_tells_the_doubt(cli, doubtful):
    cli("load", doubtful)
    cli("stats", "--html", "club.html")
    cli("replay", doubtful, "--html", "game.html")
    told = [cli(*command).out for command in (["recap"], ["stats", "games"], ["replay", doubtful])]
    told += [Path(page).read_text("utf-8") for page in ("club.html", "game.html")]
    assert ["in doubt" in " ".join(text.split()) for text in told] == [True] * 5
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
    widths, after_row = [], infer._Search._after_row

    def counted(search, nodes, row):
        widths.append(len(nodes))
        return after_row(search, nodes, row)

    monkeypatch.setattr(infer._Search, "_after_row", counted)
    rows = ["row " + " / ".join([f"2 ? {20 * hand}"] * 4) for hand in range(1, 13)]
    game = typed(*rows, players=FOUR, solo=True, bag_points=0, bag_limit=0).game
    assert (game.findings, game.standing.totals, max(widths)) == ((), (240,) * 4, 1)
