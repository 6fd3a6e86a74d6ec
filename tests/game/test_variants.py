"""Three players, four alone, and the house rules of format 2, with figures worked by hand."""

import pytest

from spades_log.errors import SpadesError
from spades_log.game.rules.presets import RULE_SETS
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from spades_log.log.events import Adjust, BidEvent, Deal, Exchange, NewHand, Tally, TrickWon, format_for
from tests.helpers import FOUR, THREE, TWO, codes, hand, judged, plays, started

TEAMS = {"players": FOUR, "teams": ("Us", "Them")}
SOLO = {"players": FOUR, "solo": True}


def team_hand(us, them, took, blind=False):
    team_bids = [BidEvent(side="Us", bid=us, blind=blind), BidEvent(side="Them", bid=them)]
    return [NewHand(), team_bids, Tally({"Us": took, "Them": 13 - took})]


def test_three_players_each_score_alone_over_17_tricks():
    game = judged(hand("B4 C8 A5", Ann=6, Bob=3, Cat=8), players=THREE)
    assert (game.setup.hand_size, game.rules.removed) == (17, ("2C",))
    assert (game.standing.totals, game.standing.bags, codes(game)) == ((51, -40, 80), (1, 0, 0), [])


def test_with_both_jokers_three_players_have_18_and_may_bid_them_all():
    game = judged(hand("B18 C1 A0", Ann=0, Bob=18, Cat=0), players=THREE, high_trumps=["BJ", "LJ"])
    assert (game.rules.removed, game.standing.totals, codes(game)) == ((), (100, 180, -10), [])


def test_four_alone_keep_their_own_bags_and_a_failed_nils_tricks_are_bags():
    game = judged(hand("B4 C2 D0 A3", Ann=3, Bob=5, Cat=1, Dan=4), **SOLO)
    assert (game.standing.totals, game.standing.bags) == ((30, 41, -20, -96), (0, 1, 0, 4))


@pytest.mark.parametrize(
    ("start", "rules", "winner"),
    [
        ((450, 600, 0), {}, "Bob"),
        ((449, 0, 420), {}, None),
        ((0, -200, 0), {"floor": -200}, "Cat"),
        ((30, 0, 0), {"hands": 1}, "Ann"),
        ((0, 400, 0), {"max_sets": 1}, "Cat"),
        ((29, 400, 0), {"max_sets": 1}, None),
    ],
)
def test_the_highest_wins_a_tie_at_the_top_plays_on_and_who_is_set_out_cannot_win(start, rules, winner):
    carried = [Adjust(name, points) for name, points in zip(THREE, start, strict=True)]
    assert judged(carried, hand("B4 C8 A5", Ann=6, Bob=3, Cat=8), players=THREE, **rules).winner_name == winner


def test_blind_behind_is_measured_from_the_leader():
    carried = [Adjust("Ann", 150), Adjust("Cat", 60)]
    assert codes(judged(carried, started("B*"), players=THREE, blind_behind=100)) == []
    assert codes(judged(carried, started("C*"), players=THREE, blind_behind=100)) == ["bad_bid"]


@pytest.mark.parametrize(
    ("bid", "took", "rules", "expected"),
    [
        (6, 7, {}, 121),
        (6, 5, {}, -60),
        (6, 5, {"set": "zero"}, -60),
        (7, 5, {"blind_loss": 20}, -140),
        (6, 6, {"blind_win": 15}, 90),
        (11, 11, {"ten_for_200": True}, 220),
        (10, 11, {"ten_for_200": True, "blind_win": 15}, 201),
    ],
)
def test_a_blind_bid(bid, took, rules, expected):
    game = judged(team_hand(bid, 5, took, blind=True), **TEAMS, blind_bid=6, **rules)
    assert (game.standing.totals[0], codes(game)) == (expected, [])


@pytest.mark.parametrize(
    ("bid", "rules", "expected"),
    [(5, {"blind_bid": 6}, 102), (6, {"blind_bid": 6, "blind_behind": 100}, 121), (6, {}, 61)],
)
def test_a_forbidden_blind_bid_is_a_finding_and_is_scored_as_played(bid, rules, expected):
    game = judged(team_hand(bid, 5, 7, blind=True), **TEAMS, **rules)
    assert (game.standing.totals[0], codes(game)) == (expected, ["bad_bid"])


def test_with_partners_one_players_blind_number_is_a_finding():
    assert codes(judged(NewHand(), BidEvent(player="Bob", bid=6, blind=True), **TEAMS, blind_bid=6)) == ["bad_bid"]


@pytest.mark.parametrize(
    ("bid", "rules", "total", "bags", "winner"),
    [
        (8, {}, 85, 5, None),
        (8, {"boston": 200}, 200, 0, None),
        (8, {"boston": 200, "boston_bid": True}, 85, 5, None),
        (13, {"boston": 250, "boston_bid": True}, 250, 0, None),
        (8, {"boston_wins": True}, 85, 5, "Us"),
        (8, {"boston_wins": True, "boston_bid": True}, 85, 5, None),
    ],
)
def test_a_boston(bid, rules, total, bags, winner):
    game = judged(Adjust("Them", 400), team_hand(bid, 4, 13), **TEAMS, **rules)
    assert (game.standing.totals, game.standing.bags[0], game.winner_name) == ((total, 360), bags, winner)


def test_nils_are_scored_on_top_of_a_boston_and_a_renege_spoils_it():
    assert judged(hand("B2 C0 D2 A9", Ann=13, Bob=0, Cat=0, Dan=0), **TEAMS, boston=200).standing.totals == (300, -40)
    failed = judged(hand("B2 C0 D2 A9", Ann=11, Bob=0, Cat=2, Dan=0), **TEAMS, boston=200).standing
    assert (failed.totals[0], failed.bags[0]) == (100, 0)
    reneged = judged(team_hand(8, 4, 13), Adjust("Us", tricks=-3), **TEAMS, boston=200, boston_wins=True)
    assert (reneged.standing.totals[0], reneged.finished) == (82, False)


@pytest.mark.parametrize(
    ("took", "rules", "totals"),
    [(7, {}, (70, 60)), (11, {"ten_for_200": True}, (110, 20)), (10, {"min_bid": 4}, (100, -40))],
)
def test_a_first_hand_that_bids_itself(took, rules, totals):
    game = judged(NewHand(), Tally({"Us": took, "Them": 13 - took}), **TEAMS, first_hand="itself", **rules)
    assert (game.standing.totals, game.standing.bags, codes(game)) == (totals, (0, 0), [])


def test_only_the_first_hand_bids_itself_and_its_bids_are_one_finding():
    game = judged(hand("B4 A7", Ann=8), hand("B4 A7", Ann=8), first_hand="itself")
    assert (game.standing.totals, codes(game)) == ((151, 91), ["bad_bid"])


@pytest.mark.parametrize(
    ("setup", "bid_text", "expected"),
    [
        (TEAMS | {"nil_exchange": 2}, "B0", []),
        (TEAMS | {"nil_exchange": 1}, "B0", ["bad_exchange"]),
        (TEAMS, "B0", ["bad_exchange"]),
        (TEAMS | {"nil_exchange": 2}, "B3", ["bad_exchange"]),
        (SOLO | {"nil_exchange": 2}, "B0", ["bad_exchange"]),
        ({"players": THREE}, "B*", ["bad_exchange"]),
    ],
)
def test_who_may_swap(setup, bid_text, expected):
    assert codes(judged(started(bid_text), Exchange("Bob", ("AS", "QS"), ("3C", "4D")), **setup)) == expected


CATS = Deal("Cat", tuple(f"{rank}C" for rank in "23456789TJQKA"))


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        (plays("D:2C A:3C B:4C C:5C C:2H"), []),
        (plays("B:KH C:2H D:3H A:4H"), ["bad_lead"]),
        (plays("B:KS C:2S D:3S A:4S B:2H"), ["bad_lead"]),
        (plays("C:3C D:2C"), ["bad_lead"]),
        ([CATS, plays("B:2C")], ["card_not_held"]),
        ([plays("A:KH"), TrickWon("Bob"), plays("B:2H")], []),
    ],
)
def test_the_lowest_club_is_led_by_whoever_holds_it(events, expected):
    assert codes(judged(started("B3 C3 D3 A3"), events, players=FOUR, club_lead=True)) == expected


def test_the_lowest_club_is_the_lowest_in_the_deck_and_a_drawn_game_has_no_such_lead():
    assert codes(judged(started("B5 C5 A5"), plays("A:3C"), players=THREE, club_lead=True)) == []
    assert codes(judged(started(), plays("B:KH"), club_lead=True)) == []


@pytest.mark.parametrize(
    ("events", "setup", "words"),
    [
        ([], {"players": (*FOUR, "Eve")}, "two, three or four"),
        ([], {"players": THREE, "high_trumps": ["BJ"]}, "53 cards, which do not divide"),
        ([], {"players": THREE, "removed": []}, "52 cards, which do not divide"),
        ([], TEAMS | {"solo": True}, "no teams"),
        ([NewHand(), BidEvent(side="Ann & Cat", bid=5)], SOLO, "no teams"),
        (started("B14"), {}, "13 tricks"),
        (started("B18"), {"players": THREE}, "17 tricks"),
        ([NewHand(), CATS], {"players": THREE}, "exactly 17"),
        ([], {"players": THREE, "renege": "give"}, "take or set"),
        ([], {"min_bid": 14}, "13 cards"),
    ],
)
def test_what_makes_no_game(events, setup, words):
    with pytest.raises(SpadesError, match=words):
        judged(events, **setup)


@pytest.mark.parametrize(
    ("players", "options", "version"),
    [
        (TWO, {"target": 300, "boston": 0}, 1),
        (FOUR, {"min_bid": 4}, 1),
        (TWO, {"solo": True}, 1),
        (THREE, {}, 2),
        (FOUR, {"solo": True}, 2),
        (TWO, {"boston": 200}, 2),
    ],
)
def test_format_2_is_only_for_games_that_need_it(players, options, version):
    assert format_for(setup_for(Names(players), options)) == version


@pytest.mark.parametrize("name", RULE_SETS)
def test_each_named_set_makes_a_game_for_any_table(name):
    sizes = [setup_for(Names(FOUR[:n]), RULE_SETS[name].options_for(n)).hand_size for n in (2, 3, 4)]
    assert sizes == ([13, 17, 13] if name == "cutthroat" else [13, 18, 13])
