"""A pad with bids and scores, and no tricks."""

import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spades_log import audit_report
from spades_log.errors import SpadesError
from spades_log.log.events import Adjust, End, NewHand, Score, Tally
from spades_log.referee.pad_result import agreed_end
from tests.helpers import FOUR, bids, codes, game_of, house_rules, judged, replayed, save, simulated, typed


def audited(*rows, **setup):
    [game] = audit_report(save("pad.jsonl", typed(*rows, **setup).disk))["games"]
    return game


def without_tricks(events):
    kept = []
    for event in events:
        if event.type == "score":
            kept.append(Tally(from_pad=True))
        if event.type in ("game", "hand", "bid", "score", "end"):
            kept.append(event)
    return kept


def test_the_one_count_that_gives_the_figures_is_the_count():
    game = audited("row 6 ? 61 / 5 ? 51", "row 4 ? 102 / 7 ? 122")
    assert [(hand["detail"], hand["tricks"]) for hand in game["hands"]] == [
        ("pad", {"Ann": 7, "Bob": 6}),
        ("pad", {"Ann": 5, "Bob": 8}),
    ]
    assert (game["findings"], game["bags"]) == ([], {"Ann": 2, "Bob": 2})


def test_where_several_counts_fit_the_score_stands_and_only_what_differs_is_unknown():
    [hand] = audited("row 9 ? -90 / 8 ? -80 / 2 ? 21", players=FOUR[:3])["hands"]
    assert hand["tricks"] == {"Ann": None, "Bob": None, "Cat": 3}
    assert (hand["points"], hand["bags"]) == ({"Ann": -90, "Bob": -80, "Cat": 21}, {"Ann": 0, "Bob": 0, "Cat": 1})


def test_every_possible_count_of_bags_is_carried_until_a_penalty_is_certain():
    rows = [f"row 3 ? {30 * hand} / 3 ? {30 * hand}" for hand in (1, 2, 3)]
    assert audited(*rows[:2], bag_points=0)["bags"] == {"Ann": None, "Bob": None}
    assert not audited(*rows[:2], "row 3 ? -10 / 3 ? 90", bag_points=0)["findings"]
    # Twenty-one bags cannot be shared without a penalty, though either player alone could have had none.
    assert [(found["code"], found["hand"]) for found in audited(*rows, bag_points=0)["findings"]] == [
        ("score_mismatch", 3)
    ]


@pytest.mark.parametrize(
    ("rows", "cause", "totals"),
    [
        (["row 6 ? 0 / 5 ? 53"], "set_misscored", (-60, 53)),
        (["row 6 ? 60 / 5 ? 51"], "bags_not_added", (61, 51)),
        (["row 6 ? 16 / 5 ? 51"], "transposed_digits", (61, 51)),
        (["row 6 ? 51 / 5 ? 61"], "swapped_sides", (61, 51)),
        (["adjust ann 0 bags 9", "row 6 ? 61 / 5 ? 51"], "missed_bag_penalty", (-39, 51)),
    ],
)
def test_a_usual_slip_that_explains_it_one_way_is_scored_that_way(rows, cause, totals):
    game = audited(*rows)
    [finding] = game["findings"]
    assert (finding["code"], finding["causes"][0], tuple(game["totals"].values())) == ("score_mismatch", cause, totals)


def test_a_figure_that_no_usual_slip_explains_is_read_as_near_the_truth_and_the_next_hand_is_still_checked():
    game = audited("row 6 ? 61 / 5 ? 52", "row 4 ? 102 / 7 ? 123")
    [finding] = game["findings"]
    assert (finding["code"], finding["expected"], game["totals"]) == ("score_mismatch", 51, {"Ann": 102, "Bob": 122})
    assert "likeliest reading" in finding["message"]
    assert [hand["tricks"]["Ann"] for hand in game["hands"]] == [None, 5]


def test_where_two_slips_fit_with_different_points_both_totals_are_told_and_no_count_is_claimed(cli):
    # Somebody's two bags were not added: it was 62 to 50, or 60 to 52.
    game = audited("row 6 ? 60 / 5 ? 50")
    [finding], [hand] = game["findings"], game["hands"]
    assert (finding["causes"], hand["tricks"]) == (["bags_not_added"], {"Ann": None, "Bob": None})
    said = " ".join(cli("audit", "pad.jsonl", status=1).out.split())
    assert "likeliest reading" in said and "Ann 62, Bob 50" in said and "Ann 60, Bob 52" in said


def test_one_wild_total_is_one_finding_and_ends_no_game():
    game = audited("row 6 ? 999 / 5 ? 51", "row 4 ? 102 / 7 ? 122")
    assert (len(game["findings"]), game["finished"], game["totals"]) == (1, False, {"Ann": 102, "Bob": 122})


def test_the_house_rule_that_fits_is_offered():
    assert {"bag_points": 0} in audited("row 6 ? 60 / 5 ? 50", "row 4 ? 100 / 7 ? 120")["rules_that_fit"]


def test_a_failed_nil_is_scored_where_the_totals_settle_its_tricks():
    hand = [NewHand(), *bids("B3 C0 D3 A5"), Tally({"Us": 7, "Them": 6}, True, ("Cat",))]
    table = {"players": FOUR, "teams": ("Us", "Them")}
    assert codes(judged(hand, **table)) == ["tally_mismatch"]
    assert judged(hand, **table, nil_helps=True).standing.totals == (-48, 60)
    game = judged(hand, Score({"Us": -147, "Them": 60}), **table)
    assert (game.findings, game.hands[0].moves.final_count.by_seat[2]) == ((), 3)


def test_an_agreed_penalty_is_part_of_the_working():
    hand = [NewHand(), *bids("B5 A6"), Adjust("Bob", points=-100), Tally(from_pad=True), Score({"Ann": 61, "Bob": -49})]
    game = judged(hand)
    assert (game.findings, game.hands[0].tricks_of(0)) == ((), 7)


def test_the_real_count_can_be_filled_in_later():
    game = audited("row 9 ? -90 / 8 ? -80", "fix tally ann 7")
    assert (game["hands"][0]["detail"], game["hands"][0]["tricks"]) == ("tally", {"Ann": 7, "Bob": 6})


def test_a_row_with_no_tricks_needs_its_totals():
    with pytest.raises(SpadesError, match="total"):
        typed("row 6 ? / 5 ?")


@given(st.integers(1, 400), st.sampled_from([2, 3, 4]))
def test_an_honest_pad_is_never_blamed_and_what_is_worked_out_is_true(number, seats):
    rng = random.Random(number)
    rules = house_rules(rng, seats) + ["bag_points=0"] * (number % 3 == 0)
    events = simulated(number % 12, seats, rules)
    true, game = replayed(events), replayed(without_tricks(events))
    assert (game.findings, game.standing.totals) == ((), true.standing.totals)
    for worked, hand in zip(game.hands, true.hands, strict=True):
        for side in game.seating.sides:
            assert worked.tricks_of(side) in (None, hand.tricks_of(side))
            assert worked.carried_out.bags_of(side) in (None, hand.after.bags[side])


def test_unknown_tricks_are_in_no_statistic_of_tricks(cli):
    save("pad.jsonl", typed("row 6 ? 60 / 5 ? 50", "row 4 5 100 / 7 8 120", bag_points=0).disk)
    bags = cli("stats", "bags", "pad.jsonl", "--format", "json").json
    assert [(row["hands"], row["bags"]) for row in bags] == [(1, 1), (1, 1)]
    assert "?" in cli("audit", "pad.jsonl").out and "More than one count" in cli("replay", "pad.jsonl").out


def test_a_result_alone_counts_for_wins_and_margins_and_nothing_by_the_hand(cli):
    save("result.jsonl", game_of(End("Bob", totals={"Ann": 335, "Bob": 516})))
    assert "Bob won, 516 to 335" in cli("audit", "result.jsonl").out
    best = cli("stats", "players", "result.jsonl", "--format", "json").json[0]
    assert (best["player"], best["wins"], best["mean_margin"]) == ("Bob", 1, 181)
    for report in ("bags", "bag-losses", "bids", "nil"):
        assert cli("stats", report, "result.jsonl", "--format", "json").json == []


@pytest.mark.parametrize("events", [[End("Bob", totals={"Bob": 5})], [NewHand(), End(totals={"Ann": 1, "Bob": 5})]])
def test_a_result_needs_every_total_and_no_hand(events):
    with pytest.raises(SpadesError, match="total"):
        judged(events)


PAD_ENDS_IT = ["adjust ann 450 bags 9", "row 6 7 511 / 5 6 51"]


def test_the_pads_result_stands_only_when_the_table_says_so(cli):
    said = cli("record", "game.jsonl", "--players", "Ann,Bob", stdin="\n".join(PAD_ENDS_IT)).out
    assert "type: agreed" in said and not cli("audit", "game.jsonl", "--json", status=1).json["games"][0]["finished"]
    cli("record", "game.jsonl", stdin="agreed")
    [game] = cli("audit", "game.jsonl", "--json", status=1).json["games"]
    assert game["winner"] == "Ann" and "too early" in game["consequence"]


def test_a_typo_that_the_table_played_past_is_no_result():
    typist = typed("row 6 7 999 / 5 6 51")
    assert replace(agreed_end(typist.game), reason=None) == End("Ann")
    typist.type("row 4 5 102 / 7 8 122")
    with pytest.raises(SpadesError, match="no winner"):
        typist.type("agreed")
