"""Two players who deal 13 each, from the whole deck or a shorter one."""

from statistics import fmean

import pytest

from spades_log.analysis.bots.simulate import simulated_game
from spades_log.analysis.solver.double_dummy import why_not_double_dummy
from spades_log.errors import SpadesError
from spades_log.game.bids import Bid
from spades_log.game.cards import STANDARD_CARDS
from spades_log.game.position import Position
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from spades_log.log.events import Draw, Exchange, NewHand, format_for
from spades_log.referee.findings import Code
from spades_log.referee.judge import judge
from tests.helpers import FOUR, bids, codes, deal, judged, plays, replayed, started, typed

ANN = "KS 9S 6S 4S AH JH 8H KD TD 5D QC 9C 7C"


def cards_of(ranks="", suits=""):
    return [card for card in STANDARD_CARDS if card[0] in ranks or card[1] in suits]


DECKS = {
    "whole": {},
    "jokers": {"high_trumps": ["BJ", "LJ", "2D", "2S"]},
    "32": {"removed": cards_of("23456")},
    "26": {"removed": [*cards_of("234567"), "8C", "8D"], "club_lead": True},
    "two suits": {"removed": cards_of(suits="CD")},
    "no spades": {"removed": cards_of(suits="CS")},
}


def dealt(players=2, **options):
    return setup_for(Names(FOUR[:players]), {"dealt": True, **options})


@pytest.mark.parametrize(("deck", "left_over"), [("whole", 26), ("jokers", 28), ("32", 6), ("26", 0)])
def test_each_has_13_whatever_the_deck(deck, left_over):
    setup = dealt(**DECKS[deck])
    assert (setup.hand_size, setup.cards_left_over, format_for(setup)) == (13, left_over, 4)
    assert setup.options == {"dealt": True, **DECKS[deck]}


def test_no_card_is_taken_out_to_make_the_deck_divide():
    assert len(dealt(high_trumps=["BJ"]).deck.cards) == 53


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"removed": STANDARD_CARDS[:27]}, "25 cards, and dealing 13 each needs 26"),
        ({"club_lead": True}, "nobody holds the lowest club"),
        ({"dealt": False, **DECKS["32"]}, "dealt=true"),
        ({"players": 4, **DECKS["32"]}, "it needs 52"),
    ],
)
def test_rules_that_make_no_game_are_refused(options, words):
    with pytest.raises(SpadesError, match=words):
        dealt(**options)


@pytest.mark.parametrize(("players", "log_format"), [(3, 2), (4, 1)])
def test_three_or_four_deal_anyway_and_keep_their_format(players, log_format):
    assert dealt(players).options == {} and format_for(dealt(players)) == log_format


@pytest.mark.parametrize(("deck", "totals"), [("whole", range(14)), ("32", range(2, 9)), ("26", [7])])
def test_mirror_bids_may_fall_short_by_the_cards_not_dealt(deck, totals):
    setup = dealt(bidding="mirror", **DECKS[deck])
    bidding = Position.start(setup, 0).bidding.with_bid(0, Bid(0))
    assert [total for total in range(15) if setup.deck_holds_bids(bidding.with_bid(1, Bid(total)))] == list(totals)


def test_a_card_that_nobody_is_known_to_hold_may_never_have_been_dealt():
    # Ann has three of the hearts. Bob may have none of the other ten.
    assert not codes(judged(NewHand("Bob"), deal("Ann", ANN), bids("A6 B5"), plays("A:AH B:2C"), dealt=True))
    assert codes(judged(started(), deal("Ann", ANN), plays("B:2H A:7C"), dealt=True)) == [Code.REVOKE]


def test_nobody_draws_and_a_blind_nil_has_nothing_to_swap_with():
    assert codes(judged(NewHand("Ann"), Draw("Ann", "AS", "2C"), dealt=True)) == [Code.BAD_DRAW]
    swap = started("A* B7"), Exchange("Ann", ("AS",), ("2C",))
    assert codes(judged(*swap, dealt=True)) == [Code.BAD_EXCHANGE] and not codes(judged(*swap))


def test_a_game_may_become_dealt_in_mid_play_and_then_needs_format_4():
    table = typed("3 8", "tally ann 9", club_lead=True)
    standing = table.game.standing
    table.type("rule dealt=true")
    game = replayed(table.disk)
    assert (game.timeline.game.format, game.setup.options, game.standing) == (4, {"dealt": True}, standing)
    assert not game.findings and not game.seating.variant.drawn
    table.type("undo")
    assert table.game.seating.variant.drawn


@pytest.mark.parametrize("lines", [["k as d 2c"], ["ann bn", "7", "swap as for 2c"]])
def test_a_game_with_a_draw_or_a_swap_does_not_become_dealt(lines):
    table = typed(*lines)
    with pytest.raises(SpadesError, match="Hand 1 has cards that were drawn or swapped"):
        table.type("rule dealt=true")


@pytest.mark.parametrize("deck", DECKS)
def test_the_bots_play_legally_and_bid_what_the_deck_is_worth(deck):
    games = [judge(simulated_game(1, number, 2, {"dealt": True, **DECKS[deck]})) for number in range(1, 7)]
    hands = [hand for game in games for hand in game.hands]
    assert not any(game.findings for game in games) and not any(map(why_not_double_dummy, hands))
    assert {hand.moves.detail for hand in hands} == {"full"}
    positions = [hand.moves.position for hand in hands]
    assert 10 < fmean(position.bidding.total for position in positions) < 12.5
    made = [won >= bid.tricks for each in positions for won, bid in zip(each.won, each.bidding.by_seat, strict=True)]
    assert fmean(made) > 0.75


@pytest.mark.parametrize("bidding", ["mirror", "whiz"])
@pytest.mark.parametrize("deck", ["whole", "32", "26"])
def test_honest_bids_of_spades_bring_no_finding(deck, bidding):
    assert not judge(simulated_game(2, 1, 2, {"dealt": True, "bidding": bidding, "hands": 6, **DECKS[deck]})).findings
