from random import Random

from spades_log.game.position import Position
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from tests.helpers import FOUR, JOKERS, TWO, random_deal


def dealt(*hands, **rules):
    """Ann deals, so Bob leads."""
    position = Position.start(setup_for(Names(FOUR[: len(hands)]), rules), dealer=0)
    for seat, cards in enumerate(hands):
        position = position.with_cards(seat, cards.split())
    return position


def after(position, cards):
    for card in cards.split():
        position = position.play(card)
    return position


def test_a_player_must_follow_suit_if_able():
    position = dealt("2H 9H AS", "KH KD 2C")
    assert after(position, "KH").legal_plays() == ["2H", "9H"]
    assert after(position, "KD").legal_plays() == ["2H", "9H", "AS"]


def test_spades_are_not_led_until_broken_unless_nothing_else_is_left():
    assert dealt("", "AS 2C").legal_plays() == ["2C"]
    assert dealt("", "AS KS").legal_plays() == ["AS", "KS"]
    assert dealt("", "AS 2C", break_spades=False).legal_plays() == ["AS", "2C"]
    assert after(dealt("2S AS 3D", "2C 4H 5H"), "2C 2S").legal_plays() == ["AS", "3D"]


def test_the_highest_spade_wins_or_else_the_highest_of_the_suit_led_and_its_player_leads():
    empty = dealt("", "", "", "")
    assert after(empty, "5H AC 9H 2H").turn == 3
    assert after(empty, "AH 2S 3S KH").won == (0, 0, 0, 1)
    assert after(dealt("", "", **JOKERS), "AS 2D").turn == 0


def test_after_a_card_out_of_turn_the_trick_goes_on_round_the_table():
    position = dealt("", "", "", "").play("5H").play("6H", seat=3)
    assert position.to_play == (0, 2)


def test_a_move_leaves_the_position_before_it_as_it_was():
    before = dealt("2H 9H", "KH KD")
    assert after(before, "KH 2H").held == (("9H",), ("KD",))
    assert (before.held, before.tricks, before.current_trick) == ((("2H", "9H"), ("KH", "KD")), (), ())


def test_what_a_player_sees_does_not_depend_on_the_others_cards():
    position = random_deal(Random(1), setup_for(Names(FOUR)))
    shuffled = position.with_cards(2, position.held[3]).with_cards(3, position.held[2])
    assert position.seen_by(1) == shuffled.seen_by(1) and position.seen_by(2) != shuffled.seen_by(2)
    assert position.seen_by(1).legal_plays() == position.legal_plays()


def test_a_swap_is_with_the_partner_or_else_the_discards():
    assert dealt("AS", "2C", "2D", "3C").swap(0, ["AS"], ["2D"]).held == (("2D",), ("2C",), ("AS",), ("3C",))
    assert dealt("AS", "2C").swap(0, ["AS"], ["2D"]).held == (("2D",), ("2C",))


def test_a_trick_that_went_unseen_may_have_broken_spades():
    position = Position.start(setup_for(Names(TWO)), 0).give_trick(0)
    assert (position.turn, position.won, position.spades_open, position.spades_broken) == (0, (1, 0), True, False)
