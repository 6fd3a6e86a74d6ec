import pytest

from spades_log.log.events import Adjust, Amend, BidEvent, End, NewHand, Score, Tally
from tests.helpers import FOUR, bids, codes, hand, judged, started


@pytest.mark.parametrize(
    ("start", "bid", "took", "rules", "expected"),
    [
        ((0, 0), "7", 8, {}, (71, 1)),
        ((0, 0), "4", 6, {}, (42, 2)),
        ((0, 0), "7", 6, {}, (-70, 0)),
        ((109, 9), "1", 13, {}, (-69, 1)),
        ((108, 8), "4", 6, {}, (50, 0)),
        ((0, 6), "4", 9, {}, (-55, 1)),
        ((-59, 1), "4", 5, {}, (-18, 2)),
        ((0, 0), "0", 0, {}, (100, 0)),
        ((0, 0), "0", 3, {}, (-100, 0)),
        ((0, 0), "*", 0, {}, (200, 0)),
        ((0, 0), "*", 1, {}, (-200, 0)),
        ((0, 0), "7", 5, {"set": "short"}, (-20, 0)),
        ((0, 0), "7", 5, {"set": "zero"}, (0, 0)),
        ((0, 0), "10", 11, {"ten_for_200": True}, (201, 1)),
        ((0, 0), "10", 9, {"ten_for_200": True}, (-100, 0)),
        ((0, 0), "4", 6, {"bag_points": -10}, (20, 2)),
        ((0, 9), "4", 6, {"bag_limit": 0}, (42, 11)),
        ((0, 4), "4", 6, {"bag_limit": 5, "bag_penalty": 50}, (-8, 1)),
        ((0, 9), "1", 13, {"bags_carry": False}, (-78, 0)),
        ((0, 0), "0", 0, {"nil": 50}, (50, 0)),
        ((0, 0), "*", 2, {"blind_nil": 100}, (-100, 0)),
        ((0, 8), "0", 3, {"nil_bags": True}, (-197, 1)),
    ],
)
def test_a_hand_moves_the_total_and_the_bags(start, bid, took, rules, expected):
    record = judged(Adjust("Ann", *start), hand(f"B4 A{bid}", Ann=took), **rules)
    assert (record.standing.totals[0], record.standing.bags[0]) == expected
    assert not record.findings


@pytest.mark.parametrize(
    ("totals", "rules", "winner"),
    [
        ((499, 100), {}, None),
        ((500, 100), {}, "Ann"),
        ((510, 510), {}, None),
        ((505, 520), {}, "Bob"),
        ((520, 505), {}, "Ann"),
        ((300, 100), {"target": 300}, "Ann"),
        ((-200, -10), {"floor": -200}, "Bob"),
        ((80, 70), {"hands": 1}, "Ann"),
        ((70, 70), {"hands": 1}, None),
    ],
)
def test_the_end_of_the_game(totals, rules, winner):
    record = judged(Adjust("Ann", totals[0] - 70), Adjust("Bob", totals[1] - 60), hand("B6 A7", Ann=7), **rules)
    assert (record.standing.totals, record.winner_name, record.finished) == (totals, winner, bool(winner))


def test_after_a_tie_a_hand_that_drops_both_below_the_target_plays_on():
    record = judged(Adjust("Ann", 440), Adjust("Bob", 450), hand("B6 A7", Ann=7), hand("B8 A9", Ann=7))
    assert (record.standing.totals, record.finished, codes(record)) == ((420, 430), False, [])


def test_too_many_sets_lose_whatever_the_score_but_a_failed_nil_is_no_set():
    assert judged(Adjust("Ann", 400), hand("B4 A9", Ann=7), max_sets=1).winner_name == "Bob"
    assert judged(hand("B8 A9", Ann=7), max_sets=1).winner_name == "Bob"
    assert not judged(hand("B4 A0", Ann=7), max_sets=1).finished


def test_hands_after_the_end_are_unscored_and_their_pad_unchecked():
    later = [hand("B6 A7", Ann=7), Score({"Ann": 1})]
    record = judged(hand("B6 A7", Ann=7), later, later, target=70)
    assert (codes(record), record.findings[0].hand, record.standing.totals) == (["after_game_end"], 2, (70, 60))


def test_a_table_may_stop_early():
    assert judged(started(), End("bob")).winner_name == "Bob"
    record = judged(started(), End())
    assert (record.finished, record.winner, codes(record)) == (True, None, [])


def test_a_penalty_rescores_its_hand_wherever_it_stands():
    before = judged(started(), Adjust("Ann", tricks=-3), Tally({"Ann": 9, "Bob": 4}), Score({"Ann": -70}))
    after = judged(hand("B4 A7", Ann=9), Score({"Ann": -70}), Adjust("Ann", set=True))
    for record in (before, after):
        assert (record.standing.totals, record.standing.bags, codes(record)) == ((-70, 40), (0, 0), [])
    assert judged(hand("B4 A0", Ann=0), Adjust("Ann", tricks=3, set=True)).standing.totals[0] == 100


def test_a_redeal_drops_its_hands_penalties_but_keeps_agreed_points():
    penalties = [Adjust("Ann", tricks=-3), Adjust("Bob", points=5, set=True)]
    record = judged(started(), penalties, NewHand(redeal=True), bids("B4 A7"), Tally({"Ann": 8, "Bob": 5}))
    assert record.standing.totals == (71, 46)


def test_bags_never_go_below_zero():
    assert judged(Adjust("Ann", bags=2), Adjust("Ann", bags=-5), hand("B4 A7", Ann=8)).standing.bags == (1, 1)


def test_the_end_is_judged_after_the_adjustments():
    assert not judged(hand("B6 A7", Ann=7), Adjust("Ann", -10), target=70).finished


def test_a_corrected_early_hand_carries_through_every_later_one():
    hands = [hand("B5 A7", Ann=8) for _ in range(8)]
    assert judged(hands, target=900).standing[:2] == ((568, 400), (8, 0))
    record = judged(hands, Amend(9, (Tally({"Ann": 10, "Bob": 3}),)), target=900)
    assert record.standing[:2] == ((470, 300), (0, 0))


@pytest.mark.parametrize(
    ("cat", "rules", "expected"),
    [
        ("2", {}, (-119, 1)),
        ("2", {"nil_helps": True}, (-80, 0)),
        ("2", {"nil_bags": False}, (-120, 0)),
        ("0", {}, (-198, 2)),
        ("0", {"nil_helps": True}, (-198, 2)),
        ("0", {"nil_helps": True, "nil_bags": False}, (-200, 0)),
    ],
)
def test_a_failed_nil_beside_a_partner(cat, rules, expected):
    record = judged(hand(f"B5 C{cat} D6 A0", Ann=1, Bob=5, Cat=1, Dan=6), players=FOUR, **rules)
    assert (record.standing.totals, record.standing.bags[0]) == ((expected[0], 110), expected[1])


TEAMS = {"players": FOUR, "teams": ("Us", "Them")}
TEAM_BIDS = [NewHand(), BidEvent(side="Us", bid=4), BidEvent(side="Them", bid=7)]


def test_a_nil_may_stand_beside_a_team_bid_in_any_order():
    record = judged(NewHand(), bids("C0"), TEAM_BIDS[1:], Tally({"Us": 5, "Cat": 0, "Them": 8}), **TEAMS)
    assert (record.standing.totals, codes(record)) == ((141, 71), [])
    assert list(record.hands[0].moves.final_count.by_seat) == [5, None, 0, None]


def test_a_team_tally_that_leaves_a_nil_unknown_is_not_scored():
    record = judged(TEAM_BIDS, bids("C0"), Tally({"Us": 5, "Them": 8}), **TEAMS)
    assert (codes(record), record.hands[0].scores) == (["tally_mismatch"], None)


def test_a_team_that_took_nothing_made_its_nil():
    assert judged(TEAM_BIDS, bids("C0"), Tally({"Us": 0, "Them": 13}), **TEAMS).standing.totals == (60, 76)


def test_a_team_bid_beside_both_partners_own_is_a_finding():
    record = judged(started("B3 C2 D4 A3"), BidEvent(side="Us", bid=9), Tally({"Us": 5, "Them": 8}), **TEAMS)
    assert (codes(record), record.standing.totals) == (["bad_bid"], (50, 71))
