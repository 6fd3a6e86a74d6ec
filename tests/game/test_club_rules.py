"""The house rules that clubs and tournaments play, and the league table."""

from random import Random

import numpy as np
import pytest

from spades_log.analysis.bits import layout_of
from spades_log.analysis.coach.advice import advise_game
from spades_log.analysis.coach.bidding import finish_bidding
from spades_log.analysis.coach.evaluation import Effort
from spades_log.errors import SpadesError
from spades_log.game.bids import Bid
from spades_log.game.league import SeatResult, league_table
from spades_log.game.people import is_nearly, near_pairs
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from spades_log.log.events import BidEvent, Deal, format_for
from spades_log.messages.scores import describe_result, working
from spades_log.recorder.refusals import Refusal
from tests.helpers import FOUR, THREE, TWO, first_hand, messages, random_deal, replayed, simulated, typed

THREE_SPADES = "2s 3s 4s 2h 3h 4h 5h 2d 3d 4d 2c 3c 4c"


def totals(*lines, **setup):
    return typed(*lines, **setup).game.standing.totals


def test_sets_in_a_row_lose_and_a_made_hand_starts_the_count_again():
    lose, make = "row 8 7 / 5 6", "row 6 7 / 7 6"
    assert not typed(lose, make, lose, sets_in_a_row=2).game.finished
    game = typed(make, lose, lose, sets_in_a_row=2).game
    assert describe_result(game) == "Bob won on sets, 32 to -99, in 3 hands."


@pytest.mark.parametrize(("tricks", "points"), [((0, 0), 300), ((0, 1), -299), ((1, 1), -298)])
def test_both_partners_nils_stand_or_fall_together(tricks, points):
    line = f"row nil {tricks[0]} / 6 6 / nil {tricks[1]} / 6 {7 - sum(tricks)}"
    game = typed(line, players=FOUR, both_nil=300).game
    assert game.standing.totals[0] == points
    assert "The two Nils count together" in working(game.hands[0], 0)


def test_one_nil_is_scored_alone_under_both_nil():
    assert totals("row nil 0 / 4 4 / 5 5 / 4 4", players=FOUR, both_nil=300) == (150, 80)


@pytest.mark.parametrize(
    ("rules", "won", "lost"),
    [
        ({"ten_for_200": True}, 201, -100),
        ({"ten_for_200": True, "set": "zero"}, 201, 0),
        ({"ten_for_200": True, "ten_win": 150, "ten_loss": 150, "set": "zero"}, 151, -150),
        ({"ten_win": 150, "ten_loss": 150}, 101, -100),
    ],
)
def test_what_a_ten_wins_and_loses(rules, won, lost):
    assert totals("row 10 11 / 2 2", **rules)[0] == won
    assert totals("row 10 9 / 2 4", **rules)[0] == lost
    assert totals("row 9 8 / 2 5", **rules)[0] == (0 if "set" in rules else -90)


def test_low_bids_throw_the_hand_in_and_one_undo_takes_that_back():
    table = typed("4", min_total=11)
    assert "thrown in" in " ".join(table.type("6").said)
    assert (table.game.next_hand_number, table.game.hands[0].moves.dealer, table.game.findings) == (1, 0, ())
    table.type("undo")
    table.type("7")
    table.type("tally ann 8")
    assert table.game.standing.totals == (71, 41)
    assert totals("row 5 7 / 4 6", min_total=11) == (0, 0)


def test_a_hand_that_was_played_though_too_low_is_a_finding_and_scores_nothing():
    game = typed("row 5 7 / 4 6", "row 7 8 / 4 5", "rule min_total=11").game
    assert (game.standing.totals, len(game.hands)) == ((71, 41), 1)
    assert "The bids add up to 9" in messages(game)[0]


@pytest.mark.parametrize(("way", "allowed"), [("mirror", {3}), ("whiz", {0, 3})])
def test_a_known_hand_bids_its_spades(way, allowed):
    for tricks in range(6):
        table = typed(f"bob: holds {THREE_SPADES}", bidding=way)
        if tricks in allowed:
            table.type(str(tricks))
        else:
            with pytest.raises(Refusal, match="spades than that") as refusal:
                table.type(str(tricks))
            assert "♠" not in refusal.value.message


def test_a_false_bid_is_proved_by_the_card_that_shows_it_and_only_once():
    table = typed("1 5", "2s 5s 6s", bidding="mirror", break_spades=False)
    with pytest.raises(Refusal, match="Bob bid 1, but held more spades"):
        table.type("3s")
    table.type("3s !")
    table.type("7s 4s")
    assert messages(table.game)[0].startswith("The bid does not fit the cards: Bob bid 1, but held 2♠ 3♠.")
    assert len(table.game.findings) == 1


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("way", ["mirror", "whiz"])
def test_true_bids_are_never_accused_and_every_false_one_is_by_the_end(seats, way):
    rng = Random(seats)
    for number in range(8):
        events = first_hand(number, seats, ("hand", "bid", "play"), rules=[f"bidding={way}"])
        assert not replayed(events[: rng.randrange(2, len(events))]).findings
        place = rng.choice([at for at, event in enumerate(events) if isinstance(event, BidEvent)])
        bid = events[place]
        spades = sum(event.card[1] == "S" for event in events if event.type == "play" and event.player == bid.player)
        events[place] = BidEvent(player=bid.player, bid=rng.choice([each for each in range(1, 14) if each != spades]))
        game = replayed(events)
        assert [(finding.code, game.player_of(finding)) for finding in game.findings] == [("bad_bid", bid.player)]


def test_in_suicide_each_pair_is_a_nil_and_four_or_more():
    assert totals("nil 4 5 nil", "tally us 7 ann 0 bob 0", players=FOUR, bidding="suicide") == (143, 151)
    for bids in ("3", "4 5 4", "nil 5 nil"):
        with pytest.raises(Refusal, match="in Suicide one partner bids Nil"):
            typed(bids, players=FOUR, bidding="suicide")
    with pytest.raises(Refusal, match="There is no Nil for Ann & Cat"):
        typed("them: 5", "dan: nil", "us: 6", "tally us 7 dan 0", players=FOUR, bidding="suicide")


@pytest.mark.parametrize(
    ("players", "rules", "words"),
    [
        (TWO, {"bidding": "suicide"}, "needs four players with partners"),
        (FOUR, {"bidding": "suicide", "solo": True}, "needs four players with partners"),
        (FOUR, {"bidding": "whiz", "nil": 0}, "needs Nil"),
        (THREE, {"bidding": "mirror", "min_bid": 4}, "no lowest bid"),
        (TWO, {"min_total": 14}, "can be no more"),
    ],
)
def test_rules_that_make_no_game_are_refused(players, rules, words):
    with pytest.raises(SpadesError, match=words):
        setup_for(Names(players), rules)


@pytest.mark.parametrize(
    "rules",
    [{"bidding": "whiz"}, {"sets_in_a_row": 2}, {"both_nil": 1}, {"ten_win": 1}, {"ten_loss": 1}, {"min_total": 1}],
)
def test_each_needs_format_3(rules):
    assert format_for(setup_for(Names(FOUR), rules)) == 3


@pytest.mark.parametrize("way", ["mirror", "whiz", "suicide"])
def test_the_coachs_other_bidders_bid_only_what_is_legal(way):
    rng, setup = Random(way), setup_for(Names(FOUR), {"bidding": way})
    for _ in range(100):
        position = random_deal(rng, setup)
        hands = np.array([[layout_of(setup.deck).of(cards)] for cards in position.held])
        contracts, nils = finish_bidding(position, hands)
        for seat in position.bidding.order:
            side, partner = setup.seating.side_of[seat], setup.seating.partner(seat)
            spades = sum(card[1] == "S" for card in position.held[partner])
            partners = 0 if nils[partner][0] else spades
            bid = Bid(0 if nils[seat][0] else int(contracts[side][0]) - partners)
            assert bid in position.legal_bids(seat)
            position = position.with_bidding(position.bidding.with_bid(seat, bid))


@pytest.mark.parametrize(("way", "choices"), [("mirror", {3}), ("whiz", {0, 3}), ("suicide", {0, *range(4, 14)})])
def test_the_coach_advises_only_a_legal_bid(way, choices):
    game = typed(f"bob: holds {THREE_SPADES}", players=FOUR, bidding=way).game
    assert {option.choice for option in advise_game(game, Effort(40)).options} == choices


def test_the_coach_values_a_bid_that_throws_the_hand_in_at_nothing():
    game = typed("6", f"ann: holds {THREE_SPADES}", min_total=11).game
    values = {option.choice: option.value for option in advise_game(game, Effort(40)).options}
    assert [values[bid] for bid in range(5)] == [0] * 5 and values[5] < 0


def test_the_bots_deal_again_when_their_bids_are_too_low():
    events = simulated(3, 4, ["min_total=13"])
    game = replayed(events)
    assert not game.findings and any(hand.low_totals for hand in game.hands)
    assert all(hand.moves.bidding.total >= 13 for hand in game.hands if hand.scores)
    assert sum(isinstance(event, Deal) for event in events) > 4 * len(game.hands)


def table_of(*games, by="wins"):
    """Each game is `Ann+Cat 500 Bob+Dan 300`."""
    results = []
    for number, game in enumerate(games):
        one, ours, other, theirs = (int(word) if word.isdigit() else word for word in game.split())
        for side, scored, against in ((one, ours, theirs), (other, theirs, ours)):
            results += [
                SeatResult(str(number), side, name, scored > against, scored == against, scored, against)
                for name in side.split("+")
            ]
    return [(row.place, row.player) for row in league_table(results, by)]


def test_the_table_goes_by_wins_then_head_to_head_then_the_difference():
    games = ["Zoe 501 Ann 500", "Ann 900 Bob 0", "Ann 900 Cat 0", "Zoe 500 Bob 499", "Cat 600 Zoe 0", "Bob 2 Cat 1"]
    assert table_of(*games) == [(1, "Zoe"), (2, "Ann"), (3, "Bob"), (4, "Cat")]
    assert table_of(*games, by="points") == [(1, "Ann"), (2, "Zoe"), (3, "Cat"), (4, "Bob")]
    assert table_of("Ann 2 Bob 1", "Bob 9 Cat 1", "Cat 3 Ann 1") == [(1, "Bob"), (2, "Ann"), (3, "Cat")]


def test_two_partners_who_are_beaten_together_are_one_meeting_in_head_to_head():
    # Zoe, Ann and Cat have a win each. Zoe is 1-1 with those two, as Ann is, so the difference parts her from Ann.
    games = ["Zoe+Bob 2 Ann+Cat 1", "Ann+Bob 9 Zoe+Eve 1", "Cat+Bob 5 Dan+Eve 1"]
    assert table_of(*games)[:4] == [(1, "Bob"), (2, "Ann"), (3, "Zoe"), (4, "Cat")]


def test_two_draws_are_a_win_and_partners_share_a_place():
    assert table_of("Ann 5 Bob 5", "Ann 5 Cat 5", "Dan 6 Eve 5")[:2] == [(1, "Dan"), (2, "Ann")]
    assert table_of("Cat+Ann 5 Bob+Dan 4") == [(1, "Ann"), (1, "Cat"), (3, "Bob"), (3, "Dan")]


def test_which_names_are_nearly_the_same():
    near = [("John", "Jon"), ("Dan", "Dna"), ("Zoe", "Zoë"), ("Denis", "Dennis"), ("Ann", "Anne"), ("Mike B", "Miki B")]
    apart = [
        ("Dan", "Jan"),
        ("Ann", "ann"),
        ("Mike", "Mike B"),
        ("Mike B", "Mike C"),
        ("Team 12", "Team 21"),
        ("P1", "P2"),
        ("Pam", "Sam"),
    ]
    assert all(is_nearly(*pair) and near_pairs(pair) for pair in near)
    assert not any(is_nearly(*pair) or near_pairs(pair) for pair in apart)


def test_names_that_are_said_alike_or_differ_in_punctuation_may_be_one_persons():
    alike = ["Al T/Al T.", "J.R./J R", "Mary-Jo/Mary Jo", "Stephan/Stevan", "Phillip/Filip", "Cathy/Kathie"]
    apart = ["Al C/Al K.", "Vin/Fin", "Team 1/Team 11", "Sarah/Sam", "Jo/Joe"]
    assert [pair for pair in alike + apart if near_pairs(pair.split("/"))] == alike
