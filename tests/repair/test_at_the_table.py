"""The repairs that come with a refused card, in mid-hand."""

from datetime import datetime
from functools import cache
from itertools import islice

import pytest

from spades_log.recorder.plan import plan
from spades_log.recorder.refusals import NamedCard, Refusal
from spades_log.recorder.syntax.parse import parse_typed
from tests.generators import typos
from tests.helpers import typed

BOBS_HAND = "bob: holds ah kh qh 5c 9c 3d 4d 5d td 2s 3s 8s 9s"


@cache
def legal_hands(table):
    return list(islice(typos.legal_hands(*typos.TABLES[table], seed=5), 6))


def refused(*lines, phone="a phone"):
    """The refusal of the last line, and the game without it."""
    recorded = typed().recorded
    for line in lines[:-1]:
        recorded = plan(recorded, parse_typed(line, recorded.judged), phone, now=datetime.now()).game
    with pytest.raises(Refusal) as refusal:
        plan(recorded, parse_typed(lines[-1], recorded.judged), phone, now=datetime.now())
    return refusal.value, recorded.judged


@pytest.mark.slow
@pytest.mark.parametrize("entered", ["none", "own"])
def test_the_true_repair_is_among_the_first_three_at_the_first_refusal(entered):
    figures = [
        typos.measure_at_table(kind, entered, legal_hands(table))
        for kind in typos.TAPPED_KINDS
        for table in typos.TABLES
    ]
    later = sum(each.later for each in figures)
    assert later > 20
    # So few hands leave room for chance: the benchmark holds the target.
    assert sum(each.in_first_three for each in figures) >= 0.85 * later
    assert sum(each.first for each in figures) >= 0.5 * later


def test_other_phones_cards_change_nothing():
    own, hidden = (typos.measure_at_table("card", entered, legal_hands("three")) for entered in ("own", "hidden"))
    assert own.later and own == hidden


def test_a_wrong_suit_that_is_refused_five_tricks_later_comes_first():
    refusal, recorded = refused("4 7", typos.EIGHT_OF_SPADES_FOR_CLUBS, "qc")
    first = refusal.offers[0]
    assert (first.condition, first.line) == ("trick 3's 8♠ was a club", "fix 8s 8c")
    assert first.check == "Check the real cards. Trick 3 should be: Bob 5♣, Ann 8♣."
    assert (refusal.cards, refusal.cards_named(recorded)) == ("Q♣", [NamedCard(1, 3, 0, "8S")])


def test_a_card_that_is_only_a_guess_is_asked_for():
    refusal, _ = refused("4 7", "kh ah 2c 3c", "kh")
    assert refusal.offers[0].line == "fix trick 1 kh CARD"
    assert refusal.offers[0].check == "Check the real cards. Trick 1 should be: Bob another card, Ann A♥."


def test_a_card_that_is_not_held_has_repairs_only_in_a_phones_own_view():
    lines = [BOBS_HAND, "4 7", "ah 2h 5c", "3d"]
    on_the_phone, _ = refused(*lines)
    at_the_prompt, _ = refused(*lines, phone=None)
    assert "not among the cards" in on_the_phone.fact
    assert on_the_phone.offers and not at_the_prompt.offers


def test_where_cards_are_hidden_only_a_phones_own_view_names_the_card_that_fits():
    lines = [BOBS_HAND, "4 7", "3d 2c 4d", "6d"]
    assert refused(*lines)[0].offers[0].line == "fix 2c 2d"
    masked = refused(*lines, phone=None)[0].offers[0]
    assert masked.line == "fix 2c CARD"
    assert masked.check == "Check the real cards. Trick 1 should be: Bob 3♦, Ann another card."


def test_a_refused_fix_names_the_cards_as_they_are_recorded():
    refusal, recorded = refused("4 7", "kh 2h qh 3h", "fix 2h 2c")
    assert (refusal.cards, refusal.cards_named(recorded)) == ("", [NamedCard(1, 2, 0, "3H")])
