from collections import Counter

import pytest

from benchmarks.slips import measure
from spades_log.audit import audit_game
from spades_log.game.events import Adjust, Score
from tests.helpers import SAMPLES, game_of, hand, logged


def audited(*parts, **rules):
    return audit_game(logged(game_of(*parts, **rules)))


@pytest.mark.parametrize("seats", [2, 4])
def test_a_planted_slip_is_always_listed_and_first_nine_times_in_ten(seats):
    counts = measure(120, seats)
    for kind, count in counts.items():
        assert count["planted"], kind
        # A carry is offered only where nothing else fits, so its figure is explained, but perhaps as another slip.
        assert count["some" if kind == "carry" else "listed"] == count["planted"], kind
    total = sum(counts.values(), Counter())
    assert total["first"] >= 0.9 * total["planted"]


@pytest.mark.parametrize(
    ("start", "written", "causes"),
    [
        (200, 281, ["carry"]),
        (200, 217, ["transposed_digits"]),
        (200, 270, ["bags_not_added"]),
        (200, 171, ["extra_bag_penalty"]),
        (-150, -81, ["negative_total"]),
        (-150, -221, ["negative_total"]),
        (200, 278, []),
    ],
)
def test_only_causes_that_give_exactly_the_figure_are_offered(start, written, causes):
    [explanation] = audited(
        Adjust("Ann", start), hand("B5 A7", Ann=8), Score({"Ann": written, "Bob": 50})
    ).explanations.values()
    assert explanation.causes == causes
    assert ("No usual slip" in " ".join(explanation.sentences)) == (not causes)


def test_a_slip_is_found_in_a_hand_whose_total_was_not_written():
    [explanation] = audited(hand("B5 A9", Ann=8), hand("B5 A8", Ann=8), Score({"Ann": 80})).explanations.values()
    assert (explanation.causes[0], explanation.sentences[0][:9]) == ("set_misscored", "In hand 1")


@pytest.mark.parametrize(
    ("target", "written", "words"),
    [
        (500, 81, "not decided"),
        (80, 81, "too early"),
        (70, 81, "not change"),
        (70, 61, "too long"),
        (50, 17, "changes the winner"),
    ],
)
def test_the_audit_says_whether_the_error_mattered(target, written, words):
    assert words in audited(hand("B5 A7", Ann=8), Score({"Ann": written}), target=target).consequence


def test_the_smallest_house_rules_that_fit_the_whole_pad():
    set_is_zero = [hand("B5 A9", Ann=8), Score({"Ann": 0, "Bob": 50})]
    assert audited(set_is_zero).rules_that_fit == [{"set": "zero"}]
    nil_is_fifty = [hand("B13 A0", Ann=0), Score({"Ann": 50, "Bob": 180})]
    assert audited(set_is_zero, nil_is_fifty).rules_that_fit == [{"set": "zero", "nil": 50}]
    assert audited(set_is_zero, hand("B5 A9", Ann=8), Score({"Ann": -90})).rules_that_fit == []


def test_the_disputed_sample_and_the_rule_that_would_excuse_it(cli):
    [game] = cli("audit", SAMPLES / "disputed.jsonl", "--json", status=1).json["games"]
    [finding] = game["findings"]
    assert (game["winner"], finding["side"], finding["causes"][0]) == ("Bob", "Ann", "missed_bag_penalty")
    assert (finding["written"] - finding["expected"], game["rules_that_fit"]) == (100, [{"bag_limit": 0}])
    assert (
        cli("audit", SAMPLES / "disputed.jsonl", "--rule", "bag_limit=0", "--json").json["games"][0]["winner"] == "Ann"
    )
