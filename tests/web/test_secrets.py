"""An unplayed card goes only to the device that entered it."""

import re
from pathlib import Path

import pytest

from spades_log.web.screens import GAME_SCREENS
from tests.helpers import first_hand, save

SPADES, HEARTS, CLUBS, DIAMONDS = ([rank + suit for rank in "23456789TJQKA"] for suit in "SHCD")


def draw(device, name, kept, discarded, took="first"):
    for card, other in zip(kept, discarded, strict=True):
        device.send(do="draw", name=name, card=card, other=other, took=took, version=None)


def all_that_bob_is_sent(serve, folder, monkeypatch, enter_anns_cards, players):
    monkeypatch.setenv("SPADES_LOG_HOME", str(Path(folder).absolute()))
    server = serve("--players", players, "--rule", "nil_exchange=2")
    ann, bob, sent = server.device(), server.device(), []
    game_id = bob.game["id"]

    def look():
        places = [f"/screen/{name}?hand=1&way=cards&who={who}" for name in GAME_SCREENS for who in (0, 1)]
        for path in [*places, "/screen/start", "/api/game", f"/replay?game={game_id}"]:
            sent.extend(device.get(path).text for device in (bob, server.script()))

    enter_anns_cards(ann)
    look()
    sent.append(bob.send(do="holds", name="Bob", cards=[*HEARTS[:12], "3C"]).text)
    bids = ["4"] * len(players.split(","))
    for line in [*bids, "undo", "4", "ks", "3c", "fix 3c 2c", "undo", "fix draw as ad", "ah", "undo", "undo", "kh !"]:
        sent.append(bob.send(line, status=None).text)
        look()
    sent.extend(bob.get(path).text for path in ("/club", "/screen/recap"))
    sent.append(re.sub(r'"(at|tap|device)":"[^"]*"', "", bob.get(f"/save?game={game_id}").text))
    return [re.sub(r"\b\d\d:\d\d\b", "TIME", text.replace(game_id, "ID")) for text in sent]


@pytest.mark.parametrize(
    ("players", "one_way", "another_way"),
    [
        (
            "Ann,Bob",
            lambda ann: draw(ann, "Ann", SPADES, DIAMONDS),
            lambda ann: draw(ann, "Ann", CLUBS, HEARTS, took="second"),
        ),
        pytest.param(
            "Ann,Bob,Cat,Dan",
            lambda ann: ann.send(do="holds", name="Ann", cards=SPADES),
            lambda ann: ann.send(do="holds", name="Ann", cards=[*HEARTS[:6], *CLUBS[:7]]),
            marks=pytest.mark.slow,
        ),
    ],
    ids=["drawn", "dealt"],
)
def test_anns_hidden_cards_change_no_byte_that_others_are_sent(serve, monkeypatch, players, one_way, another_way):
    first = all_that_bob_is_sent(serve, "one", monkeypatch, one_way, players)
    assert first == all_that_bob_is_sent(serve, "another", monkeypatch, another_way, players)


def test_own_cards_survive_a_restart_and_only_their_device_takes_them_back(serve):
    server = serve("--players", "Ann,Bob")
    ann, bob = server.device(), server.device()
    draw(bob, "Bob", ["KH"], ["3C"])
    draw(ann, "Ann", ["AS", "KS"], ["2C", "4C"])
    server.restart()
    assert (ann.game["my_cards"], bob.game["my_cards"]) == ({"Ann": ["AS", "KS"]}, {"Bob": ["KH"]})
    bob.send(do="undo")
    bob.send(do="undo", status=422)
    assert (ann.game["my_cards"], bob.game["my_cards"]) == ({"Ann": ["AS", "KS"]}, {})


def test_draws_at_their_own_pace_never_wait_and_never_stale_a_bid(serve, cli):
    server = serve("--players", "Ann,Bob")
    ann, bob = server.device(), server.device()
    version = bob.game["version"]
    draw(ann, "Ann", SPADES[:9], DIAMONDS[:9])
    draw(bob, "Bob", HEARTS, CLUBS)
    draw(ann, "Ann", SPADES[9:12], DIAMONDS[9:12])
    bob.send("1", version=version)
    draw(ann, "Ann", SPADES[12:], DIAMONDS[12:])
    ann.send("12")
    ann.send("tally ann 13")
    assert cli("audit").out.startswith("Every score is right")


def test_a_clash_is_taken_in_silence_and_comes_out_when_the_hand_is_over(serve):
    server = serve("--players", "Ann,Bob")
    ann, bob = server.device(), server.device()
    ann.send(do="holds", name="Ann", cards=SPADES)
    bob.send(do="holds", name="Bob", cards=[*HEARTS[:12], "AS"])
    bob.send("4 7")
    assert "flagged" not in (sheet := bob.get("/screen/sheet").text) and "does not fit" not in sheet
    bob.send("tally ann 8")
    assert "A♠" in bob.get("/screen/sheet").text


def test_each_partner_enters_the_swap_on_their_own_phone(serve, cli):
    server = serve("--players", "Ann,Bob,Cat,Dan")
    ann, cat = server.device(), server.device()
    cat.send("cat: blind nil")
    ann.send(do="holds", name="Ann", cards=HEARTS)
    cat.send(do="holds", name="Cat", cards=SPADES)
    swap = {"do": "swap", "name": "Cat", "cards": ["AS", "KS"], "got": ["2H", "3H"]}
    cat.send(**swap)
    assert "Enter the swap here too" in ann.get("/screen/table").text
    ann.send(**swap)
    assert set(ann.game["my_cards"]["Ann"]) == {"AS", "KS", *HEARTS[2:]} and len(ann.game["my_cards"]) == 1
    ann.send("3 3 3")
    ann.send("tally us 7 cat 0")
    assert cli("audit").out.startswith("Every score is right")


def test_a_slow_drawer_may_finish_after_the_lead_and_a_rename(serve, cli):
    server = serve("--players", "Ann,Bob")
    ann, bob = server.device(), server.device()
    draw(ann, "Ann", SPADES[:12], DIAMONDS[:12])
    bob.send(do="holds", name="Bob", cards=HEARTS)
    bob.send("1 12 2h")
    draw(ann, "Ann", SPADES[12:], DIAMONDS[12:])
    bob.send(do="rename", name="Ann", text="Zoe")
    assert "Waiting for Zoe" in bob.get("/screen/table").text
    assert cli("audit").out.startswith("No hand has been scored yet")


def test_hidden_cards_are_entered_once_and_for_the_hand_in_play(serve):
    server = serve("--players", "Ann,Bob")
    ann, bob = server.device(), server.device()
    version = ann.send(do="holds", name="Ann", cards=SPADES).json["version"]
    bob.send(do="holds", name="Ann", cards=SPADES, status=422)
    bob.send(do="rules", rules={"high_trumps": ["BJ"], "removed": ["2C"]}, status=422)
    bob.send("redeal")
    bob.send(do="holds", name="Bob", cards=HEARTS, version=version, status=409)


def test_the_replay_page_has_no_advice_until_the_game_is_over(serve):
    events = first_hand(1)
    script = serve(save("log.jsonl", events)).script()
    assert 'id="coach"' not in (page := script.get(f"/replay?game={events[0].id}").text) and 'id="review"' not in page
    script.send("end")
    assert 'id="coach"' in script.get(f"/replay?game={events[0].id}").text


@pytest.mark.parametrize("first_card", ["BJ", "2H"])
def test_an_undo_that_would_change_the_deck_is_refused_whatever_the_hidden_cards(serve, first_card):
    server = serve("--players", "Ann,Bob,Cat,Dan")
    ann, bob = server.device(), server.device()
    ann.send(do="first", name="Bob")
    ann.send(do="rules", rules={"high_trumps": ["BJ", "LJ"], "removed": ["2C", "2D"]})
    bob.send(do="holds", name="Bob", cards=[first_card, *CLUBS[1:]])
    assert "change the deck when this hand is over" in ann.send(do="undo", status=422).json["message"]
