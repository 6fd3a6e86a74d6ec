import pytest

from spades_log.errors import SpadesError
from spades_log.game.rules.options import parse_options
from spades_log.game.seating import Names, parse_names
from spades_log.game.setup import setup_for
from tests.helpers import FOUR, TWO


def test_rules_are_read_as_people_type_them():
    typed = ["Target=300", "floor=−200", "set=Zero", "ten-for-200=yes", "hands=none", "high_trumps=bj, 2♦"]
    assert parse_options(typed) == {
        "target": 300,
        "floor": -200,
        "set": "zero",
        "ten_for_200": True,
        "hands": None,
        "high_trumps": ["BJ", "2D"],
    }


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("targit=3", "Did you mean target"),
        ("target=0", "from 1"),
        ("target=true", "whole number"),
        ("set=half", "bid, short or zero"),
        ("bags_carry=1", "true or false"),
        ("removed=1X", "cards such as"),
        ("target", "NAME=VALUE"),
        ("floor=600", "below the target"),
        ("high_trumps=2D,2D", "twice"),
    ],
)
def test_a_senseless_rule_is_refused_with_the_choices(rule, words):
    with pytest.raises(SpadesError, match=words):
        setup_for(Names(TWO), parse_options([rule]))


def test_a_log_keeps_only_what_differs_from_its_own_tables_defaults():
    assert setup_for(Names(TWO), {"nil_bags": True, "target": 500}).options == {"nil_bags": True}
    assert setup_for(Names(FOUR), {"nil_bags": True, "exchange": 3}).options == {"exchange": 3}


def test_teams_sit_opposite():
    assert parse_names("Us=Ann+Cat, Them=Bob+Dan") == (("Ann", "Bob", "Cat", "Dan"), ("Us", "Them"))
    for text in ("Ann", "A,B,C,D,E", "Us=Ann,Them=Bob", "Us=A+B+C,Them=D+E"):
        with pytest.raises(SpadesError):
            parse_names(text)
