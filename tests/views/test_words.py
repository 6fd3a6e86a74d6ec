"""Verdicts are in a player's words, say no more than is known, and accuse nobody over what may be a typo."""

import re
from pathlib import Path

import pytest

from spades_log.log.events import End
from spades_log.store.report import all_reports
from spades_log.views.sentences.audit import verdict
from spades_log.views.sentences.coach import how_often
from spades_log.views.sentences.verdicts import verdicts
from tests.helpers import FOUR, SAMPLES, Typist, game_of, hand, judged, messages, plays, save, started, typed


def test_with_nothing_to_check_nothing_is_called_right():
    assert verdict(judged(started())) == "No hand has been scored yet."
    assert verdict(judged(End("Ann"))) == "Ann won. Only the result was kept."
    assert verdict(judged(hand("B4 A7", Ann=8))).startswith("Every score is right. In progress after 1 hand")


def test_a_renege_that_really_happened_is_told_as_one_with_its_suit():
    game = typed("4 7", "kd 3s", "2c", "ac", "4d", "9d !").game
    assert messages(game)[0].startswith("Ann reneged: they played 3♠ while they still had a diamond. It was 9♦")
    assert verdict(game).startswith("Ann reneged in hand 1.")


@pytest.mark.parametrize(
    ("line", "is_accused"),
    [("renege ann", True), ("renege cat", False), ("adjust ann -10", False), ("note Ann reneged?", False)],
)
def test_only_a_penalty_for_that_players_renege_confirms_it(line, is_accused):
    cards = plays("B:KD C:2D D:3D A:2H B:4D C:5D D:6D A:9D")
    table = Typist(game_of(started("B3 C3 D3 A3"), cards, players=FOUR))
    table.type(line)
    [message] = messages(table.game)
    assert ("Ann reneged" in message, "Ann reneged" in verdict(table.game)) == (is_accused, is_accused)
    assert ("nobody is accused" in message) != is_accused


def test_confirming_that_a_card_was_out_of_turn_confirms_no_renege():
    game = typed("4 7", "kd 3h", "ann: 9d !").game
    assert len(game.findings) == 2 and "reneged" not in " ".join([verdict(game), *messages(game)])


@pytest.mark.parametrize(
    ("chance", "words"),
    [
        (0, "never"),
        (0.03, "hardly ever"),
        (0.12, "1 time in 10"),
        (0.62, "6 times in 10"),
        (0.97, "nearly every time"),
        (1, "every time"),
    ],
)
def test_a_chance_is_said_in_tens_and_never_rounded_to_a_certainty(chance, words):
    assert how_often(chance) == words


def test_the_coach_says_what_to_do_and_why(cli):
    said = cli("review", SAMPLES / "clean.jsonl", "--hand", 8, "--deals", 50).out
    assert re.search(r"Play the A♠: it sets Ann \d times in 10, and the J♠ never does\.", said) and "%" not in said


@pytest.mark.parametrize(
    ("cost", "ending"),
    [
        ({"if_one_more": -9, "low": -15, "high": -3}, ", but it is not costing them: bidding higher would"),
        ({"if_one_more": -2, "low": -8, "high": 4}, ", but it does not seem to be costing them"),
        ({"if_one_more": 5, "low": -1, "high": 11}, ", but it is too early to say whether it costs them."),
        ({"if_one_more": 5, "low": None, "high": None}, ", but the hands are too few to judge"),
        ({"if_one_more": 12, "low": 7, "high": 17, "named": True, "verdict": "too_low"}, ". Tom bids too low."),
    ],
)
def test_who_takes_bags_is_said_with_whether_it_costs_them(cost, ending):
    bags = [{"player": name, "bags_per_hand": rate, "penalties": 0} for name, rate in (("Tom", 1.5), ("Sue", 0.5))]
    costs = [
        {"player": "Tom", "named": False, "shared_with": None, "verdict": "unknown", "text": "Tom bids too low."} | cost
    ]
    said = " ".join(verdicts(all_reports()["bags"], bags, costs))
    assert said.startswith(f"Tom takes the most bags (1.5 a hand){ending}")


def test_no_summary_or_help_says_finding(cli):
    disputed = Path("disputed.jsonl")
    disputed.write_bytes((SAMPLES / "disputed.jsonl").read_bytes())
    runs = [
        cli("audit", disputed, SAMPLES / "revoke.jsonl", "--full", status=1),
        cli("import", SAMPLES / "sheet.csv"),
        cli("load", disputed),
        cli("amend", disputed, "--rule", "nil=50"),
        *(cli(command, "--help") for command in ("audit", "amend", "import", "load", "replay")),
    ]
    assert [run.out for run in runs if re.search(r"(?i)\bfindings?\b", run.out)] == []


def test_the_club_page_has_one_part_for_a_person_in_two_leagues_and_links_those_with_no_result(cli):
    games = [
        game_of(End("Ann"), name="pair"),
        game_of(End("Ann"), players=FOUR, name="teams"),
        game_of(hand("B4 A7", Ann=8), players=("Ann", "Bob"), name="unfinished"),
        game_of(started("B3 C3 D3 A3"), players=FOUR, solo=True, name="solo"),
    ]
    cli("stats", save("log.jsonl", *games), "--html", "club.html")
    page = Path("club.html").read_text("utf-8")
    assert page.count('id="player-Ann"') == 1 and page.count("<b>Ann has won 1 of 1 game,") == 2
    assert "Ann leads, with 1 win in 1 game." in page and "Ann and Cat share the lead." in page
    assert "Yet to finish a game:" in page
    assert set(re.findall(r'href="#([^"]+)"', page)) == set(re.findall(r' id="([^"]+)"', page))
