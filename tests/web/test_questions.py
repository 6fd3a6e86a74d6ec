"""Screens are asked before a doubtful tap is recorded, and scripts are not."""

import html
import json
import re
from datetime import date, timedelta

import pytest

from tests.helpers import FOUR


def totals(device, game):
    return list(device.of(game)["totals"].values())


def screen(device, game, place="table"):
    return html.unescape(device.get(f"/screen/{place}{'&' if '?' in place else '?'}game={game}").text)


def button(page, words):
    """The tap that a button sends, or the screen that it leads to."""
    [(tap, place)] = re.findall(rf"""<button[^>]*?(?:data-tap='([^']*)'|data-go="#([^"]*)")[^>]*>{words}<""", page)
    return json.loads(tap) if tap else place


def type_in(device, game, *lines):
    for line in lines:
        device.send(line, game=game)


def test_a_screen_is_asked_and_its_answer_is_recorded_once(serve):
    device = serve().device()
    game = device.start("Ann", "Bob")
    type_in(device, game, "5 7", "b b b b b b b")
    tap = button(screen(device, game, "table?way=count"), "7") | {"game": game}
    assert "question" not in device.send(**tap, status=422).json
    question = device.send(**tap, ask=True, status=422).json["question"]
    assert question["scores"] == [["Ann", 0, 70], ["Bob", 0, 51]] and totals(device, game) == [0, 0]
    device.send(**tap, ask=True, picked={"count": 9}, status=422)
    device.send(**tap, ask=True, **question["answers"][0]["fields"])
    assert totals(device, game) == [70, 51]


def test_a_tapped_bid_stays_its_players_whoever_corrects_the_dealer(serve):
    device = serve().device()
    game = device.start("Ann", "Bob")
    for number in ("4", "7", "8"):
        device.send(game=game, ask=True, **button(screen(device, game), number))
    device.send("fix first bob", game=game)
    assert totals(device, game) == [71, 41]


def test_a_count_stays_its_players_when_a_late_nil_comes(serve):
    device = serve().device()
    game = device.start(*FOUR)
    type_in(device, game, "us: 6", "them: 5", "bob: nil")
    place = button(screen(device, game), "2")
    type_in(device, game, "ann: nil")
    page = screen(device, game, place)
    assert "did Ann take?" in page and "So far: Bob 2," in page
    page = screen(device, game, button(page, "0"))
    assert button(page, "6")["counts"] == {"Bob": 2, "Ann": 0, "Ann & Cat": 6}


def test_a_question_tells_nothing_of_anothers_hidden_cards(serve):
    server = serve()
    ann, bob = server.device(), server.device()
    answers = []
    for suit in "HD":
        game = ann.start("Ann", "Bob")
        ann.send(do="holds", name="Ann", cards=[rank + suit for rank in "23456789TJQK"] + ["2C"], game=game)
        type_in(bob, game, "4 7", "ah 2c")
        answers.append(bob.send(do="fix-tally", hand=1, counts={"Ann": 6}, game=game, ask=True, status=None).status)
    assert answers == [200, 200]


def test_a_floor_of_200_is_questioned_at_start_but_a_script_may_have_it(serve):
    device = serve().device()
    start = {"id": "first", "players": ["Ann", "Bob"], "rules": {"floor": 200}, "ask": True}
    question = device.get("/api/games", json.dumps(start)).json["question"]
    answered = start | question["answers"][0]["fields"] | {"answered": [question["key"]]}
    game = device.get("/api/games", json.dumps(answered)).json["game"]
    type_in(device, game, "4 7", "tally ann 8")
    assert not device.of(game)["finished"]
    assert device.start("Cat", "Dan", rules={"floor": 200})


def test_a_rematch_says_that_it_has_the_last_games_date(serve):
    device = serve().device()
    game = device.start("Ann", "Bob")
    assert "is dated" not in screen(device, game)
    type_in(device, game, "fix date 2024-03-07", "concede bob")
    rematch = device.send(do="rematch", game=game).json["game"]
    assert "This game is dated 7 Mar 2024." in screen(device, rematch)
    later = str(date.today() + timedelta(days=400))
    assert "not come yet" in device.send(do="date", text=later, game=rematch, ask=True, status=422).json["words"]


def test_blind_bids_are_reached_from_the_bid_screen_while_anyone_may_make_one(serve):
    device = serve().device()
    game = device.start(*FOUR, rules={"blind_bid": 6})
    assert 'href="#bid">Blind<' in screen(device, game)
    assert re.findall(r"Ann & Cat: blind (\d+)", screen(device, game, "bid")) == [str(bid) for bid in range(6, 14)]
    game = device.start("Eve", "Flo", rules={"blind_behind": 100})
    assert "data-tap" not in screen(device, game, "bid")
    game = device.start("Ida", "Joe")
    type_in(device, game, "concede ida")
    assert "data-tap" not in screen(device, game, "bid")
    game = device.start("Gus", "Hal", rules={"blind_nil": 0})
    assert ">Blind<" not in screen(device, game)


@pytest.mark.slow
def test_swapping_two_names_shows_the_scores_and_can_be_left(serve, phone):
    server = serve("--players", "Ann,Bob")
    script = server.script()
    script.send("row 7 8 / 4 5")
    table = phone(server)
    table.go("#text?do=rename")
    table.page.get_by_label("The right spelling of Ann").fill("Bob")
    table.page.get_by_label("The right spelling of Bob").fill("Ann")
    table.tap("Save")
    assert table.page.locator("#refusal-scores tbody tr").first.inner_text().split() == ["Ann", "71", "41"]
    table.page.get_by_role("button", name="Leave it as it is").click()
    table.tap("Save", "Yes, swap them")
    assert script.game["totals"] == {"Bob": 71, "Ann": 41}
