"""The coach plays to win, names its lessons, and helps those who keep only the count."""

import shutil
from dataclasses import replace

import duckdb
import pytest

from spades_log.analysis.coach import COACH_VERSION
from spades_log.analysis.coach.decision_points import DecisionPoint
from spades_log.analysis.coach.evaluation import Effort, Evaluation
from spades_log.analysis.coach.review import judged_turn
from spades_log.log.events import Adjust, Draw, NewHand, Tally, TimeCalled
from spades_log.views.sentences.coach import remark_on
from tests.generators.textbook import LESSONS
from tests.helpers import FOUR, bids, deal, first_hand, game_of, hand, plays, save

BY_TITLE = {lesson.title: lesson for lesson in LESSONS}
HELD = "AS KS QS JS TS 9S AH KH AD KD AC 3C 2C"


def test_the_textbook_positions():
    wrong = []
    for lesson in LESSONS:
        knowledge = lesson.knowledge()
        if Evaluation(knowledge, Effort(), lesson.standing(knowledge)).advice()[0].choice not in lesson.choices:
            wrong.append(lesson.title)
    assert (len(LESSONS), wrong) == (30, [])


def test_where_the_game_may_end_the_chance_of_winning_it_comes_first(cli):
    lesson = BY_TITLE["last hand: bid enough"]
    events = [Adjust("Ann", 454, 4), Adjust("Bob", 480), NewHand(), deal("Ann", lesson.hand), bids("B3 C3 D2")]
    log = save("log.jsonl", game_of(events, players=FOUR))
    options = cli("advise", log, "--json").json["games"][0]["options"]
    richest = max(options, key=lambda option: option["value"])["choice"]
    assert options[0]["choice"] == 5 > richest
    assert [option["wins"] for option in options] == sorted((option["wins"] for option in options), reverse=True)
    assert "Ann should bid 5, for the best chance of winning the game" in cli("advise", log).out
    log = save(
        "log.jsonl", game_of(events, bids(f"A{richest}"), Tally({"Ann": 7, "Cat": 0, "Bob": 6, "Dan": 0}), players=FOUR)
    )
    [decision] = cli("review", log, "--json").json["decisions"]
    assert decision["best"] == 5 and decision["grade"] and "cutting the chance of winning" in decision["message"]
    assert decision["wins_lost"] > 0.05 and "began at Ann & Cat 454" in decision["message"]


@pytest.mark.parametrize(
    ("title", "card", "bags", "said", "unsaid"),
    [
        ("set: leave partner's trick", "AD", 0, "Partner Cat was already winning", "Nil"),
        ("cover: overtake the Nil", "2H", 0, "Cat's Nil was winning the trick, and needed covering", "top"),
        ("set: leave the Nil winning", "KH", 0, "Dan's Nil was winning the trick, and K♥ saved it", "top"),
        ("duck: just under the lead", "QD", 0, "8♦ would have stayed under the 9♦", "top"),
        ("bags: no ruff", "2S", 8, "made Ann & Cat's tenth bag", "top"),
        ("bags: no ruff", "2S", 7, "about 1 bag less", "tenth"),
    ],
)
def test_a_remark_names_its_lesson_only_where_it_holds(title, card, bags, said, unsaid):
    knowledge = BY_TITLE[title].knowledge()
    standing = BY_TITLE[title].standing(knowledge)._replace(bags=(bags, 0))
    why = remark_on(judged_turn(1, DecisionPoint(0, knowledge, card), standing, Effort(200))).why
    assert said in why and unsaid not in why


def test_a_card_is_called_top_once_the_higher_ones_have_gone():
    lesson = BY_TITLE["set: take it now"]._replace(hand="QH 2H 2S", trick="JH 3H 4H")
    knowledge = lesson.knowledge()
    decision = judged_turn(1, DecisionPoint(0, knowledge, "2H"), lesson.standing(knowledge), Effort(200))
    assert "Q♥ was the top heart" in remark_on(decision).why


def test_a_chance_that_is_missed_twice_is_charged_once(cli):
    held = deal("Ann", "KH JD TD 9D 8D 7D 6D 5D 4D 3D 2D 3S 2S")
    cards = plays("B:AC C:4C D:6C A:2D B:KC C:5C D:7C A:3D")
    events = game_of(
        NewHand(), held, bids("B4 C4 D4 A0"), cards, Tally({"Ann": 1, "Cat": 4, "Bob": 4, "Dan": 4}), players=FOUR
    )
    discards = [each for each in cli("review", save("log.jsonl", events), "--json").json["decisions"] if each["trick"]]
    assert [each["best"] for each in discards] == ["KH", "KH"]
    assert sorted(bool(each["loss"]) for each in discards) == [False, True]


def test_advice_on_the_draw(cli):
    def advice(card, *draws, flags=(), **setup):
        log = save("log.jsonl", game_of(*([NewHand(), *draws] if draws else []), **setup))
        return cli("advise", log, "--turned-up", card, "--json", "--deals", 200, *flags).json["games"][0]

    def first(answer):
        return answer["player"], answer["decision"], [option["choice"] for option in answer["options"]]

    anns = [Draw("Ann", "AS", "3D", "first"), Draw("Ann", "KS", "4D", "first")]
    assert first(advice("as")) == ("Ann", "draw", ["keep", "drop"])
    assert first(advice("6c", *anns)) == ("Ann", "draw", ["drop", "keep"])
    assert [advice("qs", anns[0], flags=flags)["player"] for flags in ((), ("--player", "ann"))] == ["Bob", "Ann"]
    assert "only two players" in advice("as", players=FOUR)["reason"]
    assert "draw is over" in advice("2h", deal("Ann", HELD))["reason"]
    log = save("log.jsonl", game_of(NewHand(), anns))
    assert "Ann should keep the Q♠" in cli("advise", log, "--turned-up", "Q♠", "--deals", 200).out
    assert "already seen the 3♦" in cli("advise", log, "--turned-up", "3d", status=2).err
    assert "not a card" in cli("advise", log, "--turned-up", "queen", status=2).err


def test_a_game_kept_by_count_says_how_to_have_a_bid_judged_and_that_works(cli):
    log = save("log.jsonl", game_of(hand("B2 A4", Ann=11), hand("B4 A7", Ann=7)))
    assert "own 13 cards and the count are enough" in cli("review", log).out
    said = cli("amend", log, *f"hand 1 holds ann {HELD}".split()).out
    assert "Ann's cards are added" in said and "A♠" not in said
    [decision] = cli("review", log, "--json", "--deals", 100).json["decisions"]
    assert (decision["hand"], decision["player"], decision["grade"]) == (1, "Ann", "blunder")
    assert "entered already" in cli("amend", log, *f"hand 1 holds ann {HELD}".split(), status=2).err
    assert "Ann has entered the A♠ too" in cli("amend", log, *f"hand 1 holds bob {HELD}".split(), status=2).err


@pytest.mark.parametrize("where", ["home", "database"])
def test_an_older_coachs_reviews_are_kept_and_named_until_they_are_redone(cli, home, where):
    db = ("--db", "own.duckdb") if where == "database" else ()
    cli("load", save("old.jsonl", first_hand(1, 4)), "--review", "--deals", 60, *db)
    if db:
        with duckdb.connect("own.duckdb") as database:
            database.execute(
                "ALTER TABLE spades_log_coached DROP coach; UPDATE spades_log_version SET schema_version = 4"
            )
    else:
        for file in (home / "reviews").glob(f"*-coach{COACH_VERSION}.json"):
            shutil.move(file, str(file).replace(f"-coach{COACH_VERSION}", ""))
        (home / "spades.duckdb").unlink()
    cli("load", save("new.jsonl", first_hand(2, 4)), "--review", "--deals", 50, *db)
    assert "judged 1 game, counted here, and pooled with 1 game" in " ".join(cli("stats", "mistakes", *db).out.split())
    assert "older coach" not in cli("stats", "players", *db).out
    assert "Judged 0" not in cli("load", "--review", "--deals", 50, *db).out
    assert "older coach" not in cli("stats", "mistakes", *db).out


def test_simulate_refuses_rules_whose_scores_no_log_can_hold(cli, tmp_path):
    assert (
        "no log can hold" in cli("simulate", "--games", 1, "--out", "out", "--rule", "bag_points=1000000", status=2).err
    )
    assert not list(tmp_path.glob("out/*"))


def test_a_bid_is_not_judged_by_time_that_was_called_after_it(cli):
    def bids_judged(events):
        judged = cli("review", save("log.jsonl", events), "--json", "--deals", 50).json["decisions"]
        return [each for each in judged if each["decision"] == "bid"]

    events = first_hand(1, 4)
    assert bids_judged([replace(events[0], format=3), *events[1:-6], TimeCalled(), *events[-6:]]) == bids_judged(events)


def test_a_bid_that_is_hardly_ever_made_is_not_advised_for_the_sake_of_setting_the_others(cli):
    held = deal("Ann", "QS JS KH TH TD 7D 2D QC JC 8C 6C 5C 3C")
    log = save("log.jsonl", game_of(NewHand(), held, bids("B5 C2 D4"), players=FOUR, hands=1))
    options = cli("advise", log, "--json", "--deals", 200).json["games"][0]["options"]
    assert all(option["choice"] < 4 for option in options if option["wins"] == options[0]["wins"])
