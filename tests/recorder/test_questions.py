"""What the table is asked before an entry is recorded, and what each answer then does."""

from datetime import date, datetime, timedelta

import pytest

from spades_log.errors import SpadesError
from spades_log.log.events import Draw
from spades_log.recorder.commands import Entry, Rename
from spades_log.recorder.questions.settle import settle
from spades_log.recorder.questions.trial import Question
from spades_log.recorder.syntax import hints
from spades_log.recorder.syntax.parse import parse_typed
from tests.helpers import FOUR, codes, first_hand, replayed, typed

THREE_HANDS = ("3 8", "tally ann 9", "7 4", "tally ann 7", "2 9", "tally ann 10")


def say(typist, line, *answers, viewer=None):
    """Type a line, and give the answers that start with these words. Returns the question that is left, if any."""
    entry, picked, answers = parse_typed(line, typist.game), {}, list(answers)
    while isinstance(outcome := settle(typist.recorded, entry, picked, viewer, now=datetime.now()), Question):
        if not answers:
            return outcome
        start = answers.pop(0)
        [picked[outcome.key]] = [place for place, each in enumerate(outcome.answers) if each.words.startswith(start)]
    assert not answers
    typist.submit(outcome)
    assert replayed(typist.disk).standing == typist.game.standing
    return None


def totals(typist):
    return typist.game.standing.totals


def test_a_corrected_dealer_leaves_a_screens_bids_with_their_players():
    table = typed(*THREE_HANDS)
    assert say(table, "fix hand 1 first bob", viewer="phone") is None
    assert totals(table) == (242, 94) and not table.game.findings
    assert [hand.moves.dealer for hand in table.game.hands] == [1, 0, 1]
    table.type("undo")
    assert [hand.moves.dealer for hand in table.game.hands] == [0, 1, 0] and not table.game.findings


def test_a_typist_is_asked_whose_the_bids_were_and_shown_the_score_before_they_move():
    table, piped = typed(*THREE_HANDS), typed(*THREE_HANDS, "fix hand 1 first bob")
    question = say(table, "fix hand 1 first bob", "No")
    assert question.scores == [("Ann", 242, totals(piped)[0]), ("Bob", 94, totals(piped)[1])]
    say(table, "fix hand 1 first bob", "No", "Make")
    assert totals(table) == totals(piped) != (242, 94)


@pytest.mark.parametrize("bids_in", range(1, 4))
@pytest.mark.parametrize("dealer", ["bob", "cat", "dan"])
def test_a_dealer_corrected_in_mid_bidding_puts_nobody_out_of_turn(bids_in, dealer):
    table, bids = typed(players=FOUR), {"Bob": 1, "Cat": 2, "Dan": 3, "Ann": 4}
    table.type(" ".join(map(str, list(bids.values())[:bids_in])))
    say(table, f"fix first {dealer}", viewer="phone")
    while waiting := table.game.open_hand.moves.bidding.waiting:
        table.type(str(bids[FOUR[waiting[0]]]))
    assert [bid.tricks for bid in table.game.open_hand.moves.bidding.by_seat] == [4, 1, 2, 3]
    assert not table.game.findings


def test_a_corrected_dealer_mends_the_deals_that_were_thrown_in_too():
    table = typed("4 7", "tally ann 8", "3 3", "redeal", "5 6", "tally ann 6")
    say(table, "fix hand 1 first bob", viewer="phone")
    assert totals(table) == (122, 102) and not table.game.findings


def test_cards_stay_with_their_players_when_the_dealer_is_corrected():
    table = typed("4 7", "kh 2h", "3c ac")
    say(table, "fix first bob", viewer="phone")
    assert list(table.game.open_hand.moves.position.plays) == [(0, "2H"), (1, "KH"), (1, "3C"), (0, "AC")]
    assert not table.game.findings


def test_a_lead_that_no_longer_fits_is_asked_about():
    table = typed("bob 4 ann 7", "kh")
    assert say(table, "fix first bob", viewer="phone").title == "Who led first in hand 1?"
    say(table, "fix first bob", "Ann", viewer="phone")
    moves = table.game.open_hand.moves
    assert list(moves.position.plays) == [(0, "KH")] and moves.bidding.contract(0) == 7 and not table.game.findings


def test_changing_who_opens_accuses_nobody():
    table = typed(*THREE_HANDS)
    assert say(table, "rule dealer_first=true") is None
    assert totals(table) == (242, 94) and not table.game.findings


def test_a_count_that_the_recorded_tricks_rule_out_is_taken_after_a_question():
    table = typed("5 7", "b b b b b b b")
    question = say(table, "tally ann 7")
    assert question.title == "Did Bob take only 6 tricks?" and question.scores == [("Ann", 0, 70), ("Bob", 0, 51)]
    say(table, "tally ann 7", "Yes")
    assert totals(table) == (70, 51)
    assert say(typed("5 7", "b b"), "tally ann 7") is None


@pytest.mark.parametrize("check", [[], ["tally ann 6"]])
def test_a_count_overrules_a_hand_whose_every_trick_was_entered(check):
    table = typed("5 7", "b b b b b b b", "rest ann", *check, "4 4")
    assert say(table, "fix tally ann 7").scores == [("Ann", -70, 70), ("Bob", 52, 51)]
    say(table, "fix tally ann 7", "Yes")
    assert totals(table) == (70, 51)
    table.type("undo")
    assert totals(table) == (-70, 52) and not table.game.findings


def test_a_correction_is_asked_about_only_if_it_reaches_past_its_own_hand():
    table = typed("2 3", "tally ann 9", "5 5", "tally ann 8")
    assert say(table, "fix hand 2 bid bob 4") is None
    question = say(table, "fix hand 1 bid ann 2")
    assert question.text == "Hand 2 scores differently too, because of the penalty for bags." and question.scores == [
        ("Ann", 89, -20),
        ("Bob", 63, 63),
    ]
    assert totals(table) == (89, 63)


def test_a_correction_that_decides_or_reopens_the_game_is_asked_about():
    table = typed("4 7", "tally ann 8", target=75)
    assert say(table, "fix bid ann 8").text == "The game then goes to Ann."
    say(table, "fix bid ann 8", "Make")
    assert say(table, "rule target=200").text == "The game is then not over."


def test_a_corrected_card_that_moves_others_is_asked_about():
    table = typed("4 7", "kh 2h", "3c 4c", "5d 6d")
    assert "4 cards go to other players" in say(table, "fix 2h ah").text
    assert say(table, "fix 2h 3h") is None


def test_a_played_hands_bid_corrected_to_under_the_lowest_total():
    table = typed(*THREE_HANDS, min_total=10)
    question = say(table, "fix hand 1 bid ann 5")
    assert "Lowest total of bids" in question.text and question.scores[0] == ("Ann", 242, 215)
    say(table, "fix hand 1 bid ann 5", "No")
    assert totals(table) == (215, 94) and table.game.rules.min_total == 0 and not table.game.findings
    table.type("undo")
    assert totals(table) == (242, 94) and table.game.rules.min_total == 10
    say(table, "fix hand 1 bid ann 5", "Yes", "Make")
    assert totals(table) == (161, 63) and "out_of_turn" not in codes(table.game)


def test_a_row_under_the_lowest_total():
    table = typed(min_total=10)
    say(table, "row 4 8 / 4 5", "Yes")
    assert totals(table) == (0, 0)
    say(table, "row 4 8 / 4 5", "No")
    assert totals(table) == (44, 41) and len(table.game.hands) == 1


@pytest.mark.parametrize(
    ("bidding", "players", "earlier", "line", "is_asked"),
    [
        ("mirror", FOUR, "6 6", "6", True),
        ("mirror", FOUR, "6 6 6", "6", False),
        ("mirror", FOUR, "3 3 3", "3", True),
        ("mirror", FOUR, "3 3 3", "4", False),
        ("whiz", FOUR, "3 nil 3", "3", False),
        ("whiz", FOUR, "7 nil", "7", True),
        ("mirror", FOUR, "3 3 3 4", "fix bid ann 5", True),
        ("mirror", FOUR[:2], "3", "4", False),
        ("mirror", FOUR[:2], "note x", "row 7 7 / 7 6", True),
    ],
)
def test_bids_of_spades_that_the_deck_cannot_hold(bidding, players, earlier, line, is_asked):
    question = say(typed(earlier, players=players, bidding=bidding), line)
    assert (question and question.key) == ("spades-bid" if is_asked else None)


@pytest.mark.parametrize(("given", "answer", "floor"), [(200, "Yes", -200), (200, "No", 200), (0, "Yes", None)])
def test_a_floor_that_everyone_starts_on(given, answer, floor):
    table = typed(floor=-300)
    say(table, f"rule floor={given}", answer)
    assert table.game.rules.floor == floor
    assert say(table, "rule target=400") is None


def test_a_date_that_has_not_come():
    assert say(typed(), f"fix date {date.today() + timedelta(days=1)}").key == "date"
    assert say(typed(), f"fix date {date.today()}") is None


def test_two_names_are_swapped_even_after_a_respelling_and_swapped_back_by_undo():
    table = typed("4 7", "tally ann 8", "fix name ann Anne", "5 5")
    assert say(table, "fix name anne bob").scores == [("Anne", 71, 41), ("Bob", 41, 71)]
    say(table, "fix name anne bob", "Yes")
    table.type("tally bob 6")
    assert table.game.seating.players == ("Bob", "Anne") and totals(table) == (122, 93) and not table.game.findings
    table.type("undo")
    table.type("undo")
    assert replayed(table.disk).seating.players == ("Anne", "Bob") and totals(table) == (71, 41)
    with pytest.raises(SpadesError, match="already names"):
        table.type("fix name anne bob")


@pytest.mark.parametrize("teams", [None, ("Us", "Them")])
def test_swapping_names_leaves_each_seat_its_score(teams):
    table = typed("us: 7", "them: 4", "cat: nil", "tally us 8 cat 0", players=FOUR, teams=teams)
    for line in ("fix name ann bob", "fix name cat dan", "fix name bob dan", *(["fix name us them"] if teams else [])):
        say(table, line, "Yes")
        assert totals(table) == (171, 41) and not table.game.findings
    assert table.game.seating.players == ("Dan", "Ann", "Bob", "Cat")


def test_a_swap_puts_the_right_name_to_a_renege_and_a_concession():
    table = typed("4 7", "tally ann 8", "renege bob", "concede bob")
    say(table, "fix name ann bob", "Yes")
    reasons = [event.reason for event in table.game.events if event.type in ("adjust", "end")]
    assert reasons == ["renege by Ann", "Ann conceded"] and table.game.winner_name == "Bob"


@pytest.mark.parametrize(
    ("typed_over", "players"),
    [
        (
            {"Ann": "bob", "Bob": "Ann", "Ann & Cat": "Bob & Cat", "Bob & Dan": "Ann & Dan"},
            ("Bob", "Ann", "Cat", "Dan"),
        ),
        ({"Ann & Cat": "Bob & Dan", "Bob & Dan": "Ann & Cat"}, ("Bob", "Ann", "Dan", "Cat")),
        ({"Ann": "Bob", "Bob": "Cat", "Cat": "Ann"}, ("Bob", "Cat", "Ann", "Dan")),
    ],
)
def test_each_way_of_typing_a_swap_into_the_form(typed_over, players):
    table = typed("row 7 8 / 4 5", players=FOUR)
    question = settle(table.recorded, Entry([Rename(typed_over)]), {}, now=datetime.now())
    table.submit(question.answers[0].entry)
    assert table.game.seating.players == players and replayed(table.disk).standing.totals == (71, 41)


def draw_lines():
    draws = [event for event in first_hand(3) if isinstance(event, Draw)]
    return draws, [f"k {draw.kept} d {draw.discarded}" for draw in draws]


def holders(typist):
    return dict(typist.game.open_hand.moves.holder)


def test_the_prompt_says_whose_draw_it_is_and_warns_of_a_short_one():
    _, lines = draw_lines()
    table = typed(*lines[:25])
    assert hints.prompt(table.game) == "Bob to draw" and hints.is_secret(lines[0])
    assert "13 for Ann and 12 for Bob" in say(table, "4").text
    say(table, "4", "Yes")
    assert say(table, "7") is None


def test_nobody_is_asked_to_go_on_to_what_is_then_refused():
    with pytest.raises(SpadesError, match="bid"):
        say(typed("keep 6c drop 9c"), "won bob")


@pytest.mark.parametrize("new_bids", [0, 1, 2])
@pytest.mark.parametrize(("answer", "anns"), [("The one that was thrown in", 51), ("The new deal", -50)])
def test_a_typist_is_asked_which_deal_a_renege_was_in(new_bids, answer, anns):
    bids = ["5", "5"]
    table = typed("4 7", "redeal", *bids[:new_bids])
    assert say(table, "renege ann", answer) is None
    for line in [*bids[new_bids:], "tally ann 6"]:
        table.type(line)
    assert totals(table) == (anns, 52)


def test_the_last_draw_is_taken_after_play_has_begun():
    draws, lines = draw_lines()
    table = typed(*lines[:25], "4 7", next(draw.kept for draw in draws[1::2] if draw.kept[1] != "S"))
    say(table, lines[25], "Yes")
    assert holders(table) == holders(typed(*lines)) and not table.game.findings


@pytest.mark.parametrize("missed", [0, 1, 12, 25])
def test_a_draw_missed_earlier_goes_in_its_place(missed):
    draws, lines = draw_lines()
    table = typed(*lines[:missed], *lines[missed + 1 :], "4 7")
    place = f"after {draws[missed - 1].discarded}" if missed else f"before {draws[1].kept}"
    assert say(table, f"{lines[missed]} {place}") is None
    assert holders(table) == holders(typed(*lines)) and not table.game.findings
    table.type("fix first bob")
    assert not table.game.findings


def test_d_is_a_draw_until_it_could_be_dans_card():
    assert holders(typed("d 2c k as", players=("Kim", "Dan")))["AS"] == 0
    assert list(typed("4 7", "d 2c", players=("Kim", "Dan")).game.open_hand.moves.position.plays) == [(1, "2C")]
