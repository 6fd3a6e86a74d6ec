import pytest

from spades_log.recorder import commands
from spades_log.referee import faults
from spades_log.repair import edits
from spades_log.repair.notation import format_fix, parse_fix
from spades_log.typed_line import TypedLine
from tests.helpers import judged

GAME = judged(players=("Mary Ann", "Bob"))
PLAYS = [edits.PlayRef("KH"), edits.PlayRef("KH", 3), edits.PlayRef("KH", 3, "Mary Ann")]
EDITS = [
    *(edits.ReplaceCard(play, "TS") for play in PLAYS),
    *(edits.ReverseCards(play, "2C") for play in PLAYS),
    *(edits.ReassignCard(play, "Bob") for play in PLAYS),
    *(edits.RemoveCard(play) for play in PLAYS),
    *(edits.InsertCards(play, "before", ("2C", "BJ")) for play in PLAYS),
    *(edits.InsertTrick(play, "after", "Mary Ann") for play in PLAYS),
    edits.ReplaceWinner(4, "Mary Ann"),
    edits.ReplaceHeldCard("2C", "3C"),
    edits.ReplaceHeldCard("2C", "3C", last=True),
]


@pytest.mark.parametrize("edit", EDITS, ids=format_fix)
def test_every_edit_reads_back_from_its_words(edit):
    line = TypedLine(format_fix(edit), GAME)
    assert (parse_fix(line), line.rest()) == (edit, "")


def test_the_table_has_every_kind_of_edit():
    assert {type(edit) for edit in EDITS} == set(edits.CardEdit.__args__)


def test_hidden_cards_are_only_those_not_played():
    assert format_fix(edits.InsertCards(PLAYS[1], "after", ("2C", "3C")), True) == "trick 3 insert CARD CARD after kh"
    assert format_fix(edits.ReplaceHeldCard("2C", "3C", last=True), True) == "draw CARD CARD"


def test_commands_and_faults_of_different_kinds_differ_and_are_never_false():
    assert commands.WinTrick("Ann") != commands.Concede("Ann")
    assert faults.CardNotHeld("KH") != faults.CardWrittenTwice("KH")
    assert faults.TooFewFigures() and commands.Redeal()
