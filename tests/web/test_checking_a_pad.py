"""Checking a pad on a phone: its rows, the verdict, sharing it, and keeping it."""

import html
import json
import re
from datetime import date, timedelta

import pytest

import spades_log
from spades_log.views.sentences.pad import pad_verdict
from tests.generators.pads import IN_DOUBT
from tests.helpers import typed

# Ida is set in hand 2, and the pad scores it as made.
WRONG = ["row 6 6 60 / 7 7 70", "row 7 6 130 / 6 7 131", "row 8 8 210 / 5 5 181", "row 5 5 260 / 8 8 261"]
TO_200 = {"target": 200}
TEAMS = ("Ida", "Joe", "Kim", "Lee")


def started(device, lines, players=("Ida", "Joe"), rules=TO_200, **fields):
    game_id = device.start(*players, rules=rules, **fields)
    for line in lines:
        device.send(f"{line} !", game=game_id)
    return game_id


def screen(device, name, game_id, query=""):
    answer = device.get(f"/screen/{name}?game={game_id}&{query}")
    assert answer.status == 200
    return html.unescape(answer.text)


def counting():
    return [row["game_id"] for row in spades_log.report("games")]


@pytest.mark.parametrize(
    ("rows", "sentence"),
    [
        (["row 7 7 70 / 6 6 60"], "The pad is right: the true score is Ann 70, Bob 60."),
        (
            ["row 7 7 170 / 6 6 60"],
            "The pad is wrong in hand 1, and nobody has won yet: the true score is Ann 70, Bob 60.",
        ),
        (["row 7 7 70 / 6 6 60", "row 7 7 / 6 6"], "The pad is right as far as hand 1: Ann won, 140 to 120."),
        (
            ["row 7 7 / 6 6", "row 7 7 150 / 6 6 120"],
            "The pad has gone wrong by hand 2, but the winner is the same: Ann won, 140 to 120.",
        ),
        (["row 10 10 100 / 3 3 30"], "The pad is right: Ann won, 100 to 30."),
        (["row 10 ? 100 / 3 ? 30"], "The pad adds up: Ann won, 100 to 30."),
        (["row 10 10 110 / 3 3 30"], "The pad is wrong in hand 1, but the winner is the same: Ann won, 100 to 30."),
        (
            ["row 11 3 110 / 10 10 100"],
            "The pad is wrong in hand 1, and that changes the winner: Bob won, 100 to -110.",
        ),
        (
            ["row 10 10 100 / 3 3 30", "row 3 3 130 / 10 10 130 !"],
            "The pad adds up, but the game was over after hand 1: Ann won, 100 to 30.",
        ),
    ],
)
def test_the_verdict_is_one_sentence(rows, sentence):
    assert pad_verdict(typed(*rows, target=100).game) == sentence


def test_the_verdict_is_shared_with_its_hand_and_reason_and_the_pad_is_found_again(serve):
    device = serve().script()
    real = started(device, ["4 7"], ("Ann", "Bob"))
    pad = started(device, WRONG, uncounted="pad")
    [shared] = re.findall(r'data-share="([^"]*)"', screen(device, "table", pad))
    assert "Joe won, 261 to 120" in shared.split("\n")[1]
    assert "Hand 2: The pad gives Ida 130" in shared and "Bid 7, took 6" in shared
    assert re.findall(r"game=([\w-]+)#verdict", screen(device, "quarrel", "")) == [real, pad]
    assert "Your table" in screen(device, "start", pad, f"last={real}")


def test_the_button_that_starts_a_pad_starts_one_that_does_not_count(serve):
    device = serve().script()
    [tap] = re.findall(r"data-tap='([^']*)'", screen(device, "new", "", "then=pad&p=Ida&p=Joe"))
    fields = {name: value for name, value in json.loads(tap).items() if name not in ("do", "players")}
    device.send(WRONG[0], game=device.start("Ida", "Joe", **fields))
    assert counting() == []


def test_a_row_is_copied_again_and_that_is_undone_whole(serve):
    device = serve().script()
    pad = started(device, WRONG[:3], uncounted="pad")
    assert re.findall(r"selected>(\d+)", screen(device, "row", pad, "hand=2")) == ["7", "6", "6", "7"]
    row = {"Ida": {"bid": "7", "total": 130}, "Joe": {"bid": "6", "total": 130}}
    device.send(do="fix-row", game=pad, hand=2, row=row)
    assert device.of(pad)["totals"] == {"Ida": 210, "Joe": 180}
    device.send("undo", game=pad)
    assert device.of(pad)["totals"] == {"Ida": 70, "Joe": 181}


def test_a_row_corrected_to_below_the_lowest_total_is_asked_about(serve):
    device = serve().script()
    pad = started(device, WRONG[:2], rules={"min_total": 10}, uncounted="pad")
    row = {"Ida": {"bid": "3", "tricks": 6}, "Joe": {"bid": "3", "tricks": 7}}
    tap = {"do": "fix-row", "game": pad, "hand": 1, "row": row, "ask": True}
    question = device.send(status=422, **tap).json["question"]
    assert question["title"] == "Was hand 1 thrown in?"
    device.send(**tap, **question["answers"][0]["fields"])
    assert device.of(pad)["totals"] == {"Ida": -37, "Joe": 95}


def test_a_row_that_was_missed_or_copied_twice_is_mended(serve):
    device = serve().script()
    first, last = "row 6 6 60 / 7 7 70", "row 5 5 180 / 8 8 210"
    pad = started(device, [first, first, last], uncounted="pad")
    device.send(do="remove-row", game=pad, hand=2)
    row = {"Ida": {"bid": "7", "tricks": 7, "total": 130}, "Joe": {"bid": "6", "tricks": 6, "total": 130}}
    device.send(do="insert-row", game=pad, hand=2, row=row)
    assert "The pad is right: Joe won, 210 to 180." in screen(device, "verdict", pad)
    device.send("undo", game=pad)
    assert device.of(pad)["totals"] == {"Ida": 110, "Joe": 150}


@pytest.mark.parametrize(
    ("figures", "outcome"),
    [
        ({"Ida & Kim": {"bid": "7", "tricks": 8}}, 71),
        ({"Ida & Kim": {"bid": "7", "tricks": 8}, "Kim": {"bid": "0", "tricks": 0}}, 171),
        ({"Ida & Kim": {"bid": "7", "tricks": 8}, "Kim": {"bid": "0"}, "Ida": {"tricks": 8}}, 171),
        ({"Ida & Kim": {"bid": "7", "total": 171}, "Kim": {"bid": "0"}}, 171),
        ({"Ida & Kim": {"tricks": 8}, "Ida": {"bid": "3"}, "Kim": {"bid": "4"}}, 71),
        ({"Ida & Kim": {"bid": "7"}, "Ida": {"bid": "3", "tricks": 2}, "Kim": {"bid": "4", "tricks": 6}}, 71),
        ({"Ida & Kim": {"bid": "8", "tricks": 8}, "Ida": {"bid": "3"}, "Kim": {"bid": "4"}}, "add up to 7"),
        ({"Ida & Kim": {"tricks": 8}, "Ida": {"bid": "3"}}, "bid of Kim"),
        ({"Ida & Kim": {"tricks": 8}}, "bid of Ida & Kim"),
    ],
)
def test_a_row_may_mix_teams_figures_and_players(serve, figures, outcome):
    device = serve().script()
    pad = started(device, [], TEAMS, uncounted="pad")
    row = {name: {} for name in TEAMS} | figures | {"Joe & Lee": {"bid": "5", "tricks": 5, "total": 50}}
    answer = device.send(do="row", game=pad, row=row, status=None)
    if isinstance(outcome, str):
        assert outcome in answer.json["words"]
    else:
        assert device.of(pad)["totals"] == {"Ida & Kim": outcome, "Joe & Lee": 50}
        assert "Hand 1" not in screen(device, "verdict", pad)


def test_a_game_that_is_here_is_checked_against_the_pads_totals(serve):
    device = serve().script()
    real = started(device, ["row 6 6 / 7 7", "row 7 6 / 6 7", "row 8 8 / 5 5"])
    device.send(do="fix-pads", game=real, pads={"1": {"Ida": 60}, "2": {"Ida": 130}, "3": {}})
    assert "The pad is wrong in hand 2" in screen(device, "verdict", real)
    assert (device.of(real)["totals"], counting()) == ({"Ida": 70, "Joe": 181}, [real])


def test_keeping_a_pad_never_doubles_a_game_unasked(serve):
    device = serve().script()
    real = started(device, ["row 7 7 / 6 6", "row 6 6 / 7 7", "row 5 5 / 8 8", "fix date 2026-03-04"], ("Joe", "Ida"))
    pad = started(device, WRONG[:3], uncounted="pad")
    assert "Hand 2: by the pad Ida bid 7 and took 6, but in that game bid 7 and took 7." in screen(device, "table", pad)

    keep = {"do": "keep", "game": pad, "text": "today", "ask": True}
    question = device.send(status=422, **keep).json["question"]
    assert "4 March 2026" in question["text"] and counting() == [real]
    device.send(answered=[question["key"]], **keep, **question["answers"][1]["fields"])
    assert [each["words"] for each in question["answers"]] == [
        "Yes: leave that game as it is",
        "No, it is another game",
    ]
    assert counting() == [real, pad]
    device.send("undo", game=pad)
    assert counting() == [real]


def test_a_pad_has_no_rematch_until_it_is_kept(serve):
    device = serve().script()
    pad = started(device, WRONG, uncounted="pad")
    assert "no rematch" in device.send(do="rematch", game=pad, status=422).text
    assert "Rematch" not in screen(device, "table", pad) and counting() == []
    device.send(do="keep", game=pad, text="today")
    assert device.send(do="rematch", game=pad).json["game"] != pad


def test_another_game_of_the_same_people_is_asked_about_only_on_its_own_day(serve):
    device = serve().script()
    real = started(device, ["row 3 3 / 10 10", "row 3 3 / 10 10", "fix date 2026-03-04"])
    pad = started(device, WRONG, uncounted="pad")
    keep = {"do": "keep", "game": pad, "ask": True}
    assert "same game" in device.send(status=422, text="2026-03-04", **keep).json["question"]["title"]
    assert "the right date" in device.send(status=422, text=str(date.today() + timedelta(days=2)), **keep).text
    device.send(text="2026-03-05", **keep)
    assert counting() == [real, pad]


def test_taking_the_likeliest_ends_the_doubt_in_the_reports_too(serve, cli):
    device = serve().script()
    game = started(device, IN_DOUBT, rules={"target": 300})
    assert "take the likeliest" in screen(device, "verdict", game)
    assert "in doubt" in cli("stats").out
    device.send(do="likeliest", game=game)
    assert "doubt" not in screen(device, "verdict", game) + cli("stats").out + cli("recap").out
    assert [(row["winner"], row["in_doubt"]) for row in spades_log.report("games")] == [("Joe", False)]
    assert "not in doubt" in device.send("likeliest", game=game, status=422).text
    device.send("undo", game=game)
    assert device.of(game)["in_doubt"]


@pytest.mark.slow
def test_a_teams_pad_is_copied_corrected_and_kept_by_taps(serve, phone):
    ida = phone(serve())
    ida.tap("Settle a quarrel over a paper pad")
    for name in TEAMS:
        ida.add_player(name)
    ida.tap("Copy the pad")
    for team, bid, total in (("Ida & Kim", "7", "70"), ("Joe & Lee", "5", "61")):
        ida.page.get_by_label(f"Bid of {team}").select_option(bid)
        ida.page.get_by_label(f"Total of {team}").fill(total)
    ida.tap("Add hand 1", "Done")
    ida.sees("The pad is wrong")
    ida.tap("Correct hand 1")
    ida.page.get_by_label("Total of Joe & Lee").fill("51")
    ida.tap("Save hand 1")
    ida.sees("The pad adds up")
    assert counting() == []
    ida.tap("Keep as a game")
    ida.page.get_by_label("Or another day").fill("2026-03-04")
    ida.tap("Keep it, with that date")
    ida.sees("It counts, as a game of 4 Mar 2026")
    assert [row["score"] for row in spades_log.report("games")] == ["70 to 51"]


@pytest.mark.slow
def test_a_long_pad_keeps_what_is_entered_and_its_buttons_in_view(serve, phone):
    server = serve()
    real = started(server.script(), ["4 7"], ("Ann", "Bob"))
    rows = [f"row 6 6 {60 * hand} / 7 7 {70 * hand}" for hand in range(1, 14)]
    pad = started(server.script(), rows, TEAMS, {"target": 2000}, uncounted="pad")
    ida = phone(server, width=320, height=568)
    ida.page.goto(f"{server.url.partition('?')[0]}?game={pad}#pad")
    ida.page.get_by_label("Bid of Ida & Kim").select_option("6")
    ida.page.get_by_label("Players, or a Nil").check()
    ida.page.get_by_label("Bid of Kim", exact=True).select_option("0")
    assert ida.page.get_by_label("Bid of Ida & Kim").input_value() == "6"

    def is_in_view(words):
        ida.page.evaluate("scrollTo(0, 0)")
        box = ida.page.get_by_role("button", name=words, exact=True).bounding_box()
        return box["y"] + box["height"] <= 568

    assert is_in_view("Add hand 14")
    ida.tap("Done without hand 14")
    assert is_in_view("Share")
    assert ida.page.evaluate("localStorage.game") == real
