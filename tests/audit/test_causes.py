from collections import Counter

import pytest

from spades_log.audit.audit import audit_game
from spades_log.audit.rule_search import describe_choice
from spades_log.log.events import Adjust, BidEvent, NewHand, Score, Tally
from tests.generators.slips import measure
from tests.helpers import SAMPLES, THREE, game_of, hand, logged


def audited(*parts, **rules):
    return audit_game(logged(game_of(*parts, **rules)))


@pytest.mark.slow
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


BLIND_SIX = [NewHand(), BidEvent(player="Ann", bid=6, blind=True), BidEvent(player="Bob", bid=5)]


@pytest.mark.parametrize(
    ("events", "rules", "words"),
    [
        ([BLIND_SIX, Tally({"Ann": 7, "Bob": 6}), Score({"Ann": 121})], {}, "a blind bid scores double"),
        (
            [BLIND_SIX, Tally({"Ann": 5, "Bob": 8}), Score({"Ann": -120})],
            {"blind_bid": 6},
            "a failed blind bid costs double",
        ),
        ([hand("B4 A8", Ann=13), Score({"Ann": 200, "Bob": -40})], {}, "a Boston scores 200"),
        ([hand("B4 A8", Ann=13), Score({"Ann": 85})], {"boston": 200}, "a Boston must be bid"),
        ([hand("B4 A6", Ann=8), Score({"Ann": 80, "Bob": 50})], {}, "the first hand bids itself"),
    ],
)
def test_the_newer_house_rules_are_tried_on_a_wrong_pad(events, rules, words):
    assert words in [describe_choice(choice) for choice in audited(events, **rules).rules_that_fit]


@pytest.mark.parametrize(
    ("events", "rules", "cause", "working"),
    [
        (
            [BLIND_SIX, Tally({"Ann": 7, "Bob": 6}), Score({"Ann": 61})],
            {"blind_bid": 6},
            "blind_misscored",
            "Bid blind 6, took 7: 120 + 1 bag.",
        ),
        ([hand("B4 A8", Ann=13), Score({"Ann": 285})], {"boston": 200}, "boston_misscored", "a Boston: 200."),
        (
            [hand("", Ann=10), Score({"Ann": 200})],
            {"first_hand": "itself", "ten_for_200": True},
            "first_hand_misscored",
            "bids itself, took 10: 100.",
        ),
        (
            [hand("B4 C8 A5", Ann=6, Bob=3, Cat=8), Score({"Ann": 80, "Cat": 51})],
            {"players": THREE},
            "swapped_sides",
            "Bid 5, took 6",
        ),
    ],
)
def test_their_slips_are_named_with_the_working(events, rules, cause, working):
    explanation, *_ = audited(events, **rules).explanations.values()
    assert explanation.causes[0] == cause and working in explanation.gist[0]
