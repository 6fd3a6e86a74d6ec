"""`advise` with no log: the bids before yours, and a card that is turned up."""

import pytest

from spades_log.analysis.coach.advice import advise_hand
from spades_log.analysis.coach.evaluation import Effort
from spades_log.game.bids import NIL, Bid
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from tests.helpers import FOUR

HAND = "KS 9S 6S 4S AH JH 8H KD TD 5D QC 9C 7C"


def advice(cli, *flags):
    [game] = cli("advise", *flags, "--json", "--deals", 100).json["games"]
    return game


def chance_of(cli, bid, *flags):
    return next(each["made"] for each in advice(cli, "--holds", HAND, *flags)["options"] if each["choice"] == bid)


def test_the_bids_go_to_those_before_you_in_order():
    knowledge = advise_hand(setup_for(Names(FOUR)), HAND.split(), Effort(20), [Bid(4), NIL]).knowledge
    by_seat = knowledge.position.bidding.by_seat
    assert [by_seat[knowledge.seat - back] for back in (2, 1, 0)] == [Bid(4), NIL, None]


def test_a_high_bid_before_yours_lowers_your_odds(cli):
    assert chance_of(cli, 5, "--bids", "9") < chance_of(cli, 5, "--bids", "3") - 0.2
    assert chance_of(cli, 5, "--bids", "Nil") == chance_of(cli, 5, "--bids", "0")


def test_a_dealt_hand_faces_weaker_cards_than_a_drawn_one(cli):
    assert chance_of(cli, 6, "--rule", "dealt=true") > max(0.8, chance_of(cli, 6) + 0.15)


@pytest.mark.parametrize(
    ("flags", "lacks_discards"),
    [([], False), (["--holds", ""], False), (["--holds", "none"], False), (["--holds", "as 9s kh"], True)],
)
def test_a_card_may_be_turned_up_with_no_game(cli, flags, lacks_discards):
    game = advice(cli, "--turned-up", "ks", *flags)
    assert (game["id"], game["decision"], game["lacks_discards"]) == (None, "draw", lacks_discards)
    assert [each["choice"] for each in game["options"]] == ["keep", "drop"]


def test_the_last_card_of_a_draw_may_be_turned_up(cli):
    assert "You should keep the A♠" in cli("advise", "--holds", HAND[:-3], "--turned-up", "as", "--deals", 200).out


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--bids", "4"], "--bids goes with a whole hand"),
        (["--holds", "as", "--turned-up", "ks", "--bids", "4"], "--bids goes with a whole hand"),
        (["--holds", HAND, "--bids", "4,3"], "at most 1 can come before yours"),
        (["--holds", HAND, "--bids", "4,3,2,1", "--seats", 4], "at most 3"),
        (["--holds", HAND, "--bids", "14"], "a number up to 13"),
        (["--holds", HAND, "--bids", "blind nil"], "takes nil or a number"),
        (["--holds", HAND, "--bids", "nil", "--rule", "nil=0"], "do not allow a bid of Nil"),
        (["--holds", HAND, "--bids", "1,4,2", "--seats", 4, "--rule", "min_bid=4"], "do not allow a bid of 2"),
        (["--holds", HAND, "--bids", "10", "--rule", "bidding=mirror"], "come to 10, you hold 4"),
        (["--holds", HAND, "--bids", "2,2,2", "--seats", 4, "--rule", "bidding=mirror"], "come to 6, you hold 4"),
        (["--holds", HAND, "--turned-up", "as"], "the draw is over at 13"),
        (["--holds", "as", "--turned-up", "as"], "already kept the A♠"),
        (["--holds", "as", "--turned-up", "bj"], "not in this deck"),
        (["--holds", "as", "--turned-up", "ks", "--seats", 3], "With three players there is no draw"),
        (["--holds", "as", "--turned-up", "ks", "--rule", "dealt=true"], "who deal there is no draw"),
        (["--holds", "as", "--turned-up", "ks", "--player", "Ann"], "--player names someone in a log"),
        (["--turned-up", "ks", "--player", "Ann"], "There are no games yet"),
        (["--turned-up", "ks", "--rule", "dealt=true"], "who deal there is no draw"),
    ],
)
def test_what_cannot_be_asked_is_refused(cli, flags, words):
    assert words in " ".join(cli("advise", *flags, status=2).err.split())
