"""Every bid gets a verdict, a team's too, and nobody is blamed for what the rules or the noise did."""

import pytest

from spades_log.analysis.coach.advice import advise_draw
from spades_log.analysis.coach.decision_points import HandReplay
from spades_log.analysis.coach.evaluation import Effort
from spades_log.analysis.coach.results import judged_bids
from spades_log.analysis.coach.review import coach_hands
from spades_log.log.events import BidEvent, Exchange, NewHand, Tally
from spades_log.parallel import without_workers
from spades_log.views.sentences.coach import remark_on, what_was_lacking
from spades_log.views.sentences.team_bids import team_bids_lacking
from tests.helpers import FOUR, bids, codes, deal, game_of, judged, save

QUICK = Effort(50)
US, THEM = "Ann & Cat", "Bob & Dan"
STRONG = "AS KS QS JS TS 9S AH KH AD KD AC 3C 2C"
MIDDLING = "8S 7S QH JH TH 9H QD JD TD 9D KC QC JC"
LOW = "2S 2H 3H 4H 5H 2D 3D 4D 5D 4C 5C 6C 7C"
# It takes exactly five tricks.
FIVE = "AS KS QS JS TS 2H 3H 4H 2D 3D 4D 2C 3C"
BLIND = "AS KS 5H 6H 7H 8H 5D 6D 7D 8D 5C 6C 7C"
COUNT = Tally({"Ann": 7, "Bob": 3, "Cat": 0, "Dan": 3})


def team(side, tricks, blind=False):
    return BidEvent(side=side, bid=tricks, blind=blind)


def with_partners(*events, **rules):
    game = judged(NewHand("Ann"), *events, COUNT, players=FOUR, **rules)
    assert codes(game) == []
    return game


def coached(game):
    with without_workers():
        return list(coach_hands([(game, game.hands[0])], QUICK))


def bidders(game):
    return [(turn.knowledge.player, turn.choice) for turn in HandReplay(game, game.hands[0]).turns]


def test_a_good_bid_has_a_verdict_in_review(cli):
    log = save("log.jsonl", game_of(NewHand("Ann"), deal("Ann", FIVE), bids("B3 C2 D2 A5"), COUNT, players=FOUR))
    [decision] = cli("review", log, "--json", "--deals", 50).json["decisions"]
    assert (decision["best"], decision["grade"], decision["close"]) == (5, None, False)
    assert "Ann bid 5: the right bid." in decision["message"]
    assert "Ann bid 5: the right bid." in cli("review", log, "--deals", 50).out


def test_a_teams_one_bid_is_judged_in_review_from_both_hands(cli):
    held = [deal("Ann", STRONG), deal("Cat", MIDDLING)]
    log = save("log.jsonl", game_of(NewHand("Ann"), held, team(THEM, 2), team(US, 5), COUNT, players=FOUR))
    [decision] = cli("review", log, "--json", "--deals", 50).json["decisions"]
    assert (decision["player"], decision["grade"]) == (US, "blunder") and decision["best"] >= 11
    assert "Ann held A♠" in decision["message"] and "Cat held 8♠" in decision["message"]
    assert US in cli("review", log, "--deals", 50).out.partition("Points lost")[2]


def test_a_teams_one_bid_waits_for_the_second_hand():
    game = with_partners(deal("Ann", STRONG), team(THEM, 2), team(US, 5))
    hands = coached(game)
    assert judged_bids(hands) == []
    assert any("once Cat's cards are in too" in note for note in what_was_lacking(game, hands))


@pytest.mark.parametrize("order", [1, -1])
def test_a_nil_beside_a_teams_bid_is_judged_once_and_from_its_own_cards(order):
    game = with_partners(deal("Ann", STRONG), deal("Cat", LOW), team(THEM, 4), [*bids("C0"), team(US, 7)][::order])
    assert bidders(game) == [("Cat", 0), (US, 7)]
    nil, number = (turn.knowledge.position for turn in HandReplay(game, game.hands[0]).turns)
    assert [bool(cards) for cards in nil.held] == [False, False, True, False]
    assert number.bidding.is_nil(2)


def test_a_nil_that_the_teams_bid_forced_in_suicide_is_not_judged():
    held, theirs = [deal("Ann", FIVE), deal("Cat", MIDDLING)], [*bids("B0"), team(THEM, 4)]
    assert bidders(with_partners(held, theirs, team(US, 5), bids("C0"), bidding="suicide")) == [(US, 5)]
    assert bidders(with_partners(held, theirs, bids("C0"), team(US, 5), bidding="suicide")) == [("Cat", 0), (US, 5)]


def test_a_nil_after_a_blind_number_is_not_weighed_against_numbers():
    game = with_partners(deal("Cat", MIDDLING), team(US, 7, blind=True), bids("C0"), team(THEM, 4), blind_bid=6)
    assert bidders(game) == []


@pytest.mark.parametrize("number", [[team(US, 6)], bids("A6")], ids=["a team's", "a player's"])
def test_a_bid_beside_a_blind_nil_counts_on_the_swap(number):
    def tricks(exchange):
        held = [deal("Ann", "QS JS TS 9S 2H 3H 4H 2D 3D 4D 2C 3C 4C"), deal("Cat", BLIND)]
        game = with_partners(bids("C*"), held, bids("B3 D3"), number, exchange=exchange)
        [bid] = judged_bids(coached(game))
        return bid.chosen.prospects.won[0]

    assert tricks(2) > tricks(0) + 0.8


def test_a_swap_that_came_before_the_teams_bid_is_not_made_again():
    held = [deal("Ann", "QS JS TS 9S 2H 3H 4H 2D 3D 4D 2C 3C 4C"), deal("Cat", BLIND)]
    swap = Exchange("Cat", ("5H", "6H"), ("2H", "3H"))
    [bid] = judged_bids(coached(with_partners(bids("C*"), held, swap, team(THEM, 6), team(US, 4))))
    assert bid.chosen.prospects.won[2] >= 2


def test_cards_that_were_entered_are_in_though_a_blind_nils_swap_was_not():
    def hand(*held):
        return with_partners(bids("C*"), *held, team(THEM, 4), team(US, 7)).hands[0]

    assert hand(deal("Ann", STRONG), deal("Cat", LOW)).moves.seats_with_all_cards == {0, 2}
    assert "once Cat's cards are in" in team_bids_lacking(hand(deal("Ann", STRONG)))[0]


def test_the_only_legal_bid_is_called_forced():
    game = with_partners(deal("Cat", LOW), bids("B3 C1 D3 A6"), bidding="mirror")
    [bid] = judged_bids(coached(game))
    assert remark_on(bid).headline == "Cat bid 1: a forced bid."


def test_a_hand_that_would_be_thrown_in_is_no_failed_contract():
    game = with_partners(deal("Bob", FIVE), bids("B5 C3 D1 A4"), min_total=13)
    [bid] = judged_bids(coached(game))
    lowest = next(option for option in bid.options if option.choice == 1)
    assert lowest.prospects.thrown_in[1] > 0.9 and lowest.made > 0.9
    assert "has the hand dealt again" in remark_on(bid._replace(choice=1, options=[lowest, bid.chosen])).why


def test_a_close_decision_has_no_grade_and_names_the_other_choice():
    [bid] = judged_bids(coached(with_partners(deal("Ann", FIVE), bids("B3 C2 D2 A5"))))
    made = bid.chosen._replace(wins=0.5, doubt=6)
    rival = made._replace(choice=6, value=made.value - 3, doubt=0)
    close = bid._replace(options=[made, rival])
    assert close.is_close and remark_on(close).headline == "Ann bid 5: a close decision."
    assert "A bid of 6 may be a little better" in remark_on(close).why
    assert not bid._replace(options=[made._replace(doubt=2), rival]).is_close


def test_a_lost_game_is_said_plainly():
    [bid] = judged_bids(coached(with_partners(deal("Ann", FIVE), bids("B3 C2 D2 A5"))))
    lost = bid._replace(options=[option._replace(wins=0) for option in bid.options], for_the_game=True, loss=9)
    assert remark_on(lost).why.startswith("It never wins the game")


def test_two_who_deal_are_told_that_they_have_no_draw():
    assert advise_draw(judged(dealt=True), "AS", None, QUICK).reason == "this game's hands are dealt"
