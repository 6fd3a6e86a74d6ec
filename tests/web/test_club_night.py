"""A night of three tables and two rounds in Chromium, whose league table was worked by hand."""

import os

import pytest


def start(phone, *names):
    phone.go("#new")
    for name in names:
        phone.add_player(name)
    phone.tap("Start the game", "One bid a team")


def league_on(wall):
    return [row.split() for row in wall.page.locator(".league tbody tr:not(.filler)").all_inner_texts()]


@pytest.mark.slow
def test_a_night_with_a_late_arrival_called_time_and_a_quarrel(serve, phone, cli):
    server = serve()
    wall, one, two, three = (
        phone(server, width=1280, height=720),
        *(phone(server, width=width) for width in (390, 320, 390)),
    )
    wall.tap("Tonight")

    def look(name, at):
        if folder := os.environ.get("SCREENS"):
            at.page.screenshot(path=f"{folder}/{name}.png")
        assert at.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    # Round 1. Whoever sits second bids first in hand 1, and the last tap of a hand is the first side's tricks.
    start(one, "Ann", "Bob", "Cat", "Dan")
    start(two, "Fay", "Gus", "Hal", "Ida")
    three.go("#new")
    three.add_player("Ann, Kim, Lee, Max")
    three.tap("Start the game")
    three.sees("Ann is already playing in Ann & Cat v Bob & Dan")
    look("same-name", three)
    three.tap("No, add an initial")
    assert three.page.input_value("[name=renamed]") == "Ann "
    three.page.fill("[name=renamed]", "Ann B")
    three.tap("Use this name", "Start the game", "One bid a team")
    one.tap(5, 7, 8)  # 71 to 50
    wall.sees("71")
    one.tap("More", "A substitute")
    one.page.fill("[name=text]", "Eve")
    one.tap("Next")
    look("substitute", one)
    one.tap("Dan")
    one.sees("Eve comes in for Dan")
    look("after-substitute", one)
    one.tap(6, 6, 6)  # 131 to 111
    one.tap(4, 8, "More", "Time is called", "Hand 3 is the last")
    wall.sees("time is called")
    look("last-hand", one)
    one.tap(8)  # 211 to 152
    one.sees("Ann & Cat won on time, 211 to 152")
    two.tap(6, 6, 7, 6, 6, 6, "More", "Time is called")  # 121 to 121
    look("time", two)
    two.tap("Call time now")
    two.sees("play on until a hand breaks the tie")
    two.tap(7, 5, 6)  # 172 to 191
    three.tap(5, 7, 7, "More", "Time is called", "Call time now")  # 70 to 51

    # The quarrel: the last count was 6 and not 7, which turns the result round: -70 to 52.
    three.tap("Sheet", "Hand 1, tricks of Ann B & Lee: 7", 6, "Make the change")
    three.sees("Kim & Max won on time")
    wall.page.wait_for_function("() => document.querySelector('.league').innerText.includes('-122')")

    # Round 2.
    start(one, "Ann", "Gus", "Cat", "Ida")
    one.tap(6, 6, 7, 6, 6, 6, "More", "A draw", "End it as a draw")  # 121 each
    two.go("#new")
    two.add_player("Kimm")
    two.sees("Did you mean Kim?")
    look("near-name", two)
    two.tap("Yes, Kim")
    for name in ("Bob", "Max", "Eve"):
        two.add_player(name)
    two.tap("Start the game", "One bid a team", 9, 4, 4)  # 40 to 90
    look("wall-in-play", wall)
    two.tap("More", "Time is called", "Call time now")
    start(three, "Fay", "Ann B", "Hal", "Lee")
    three.tap("More", "A forfeit", "Ann B & Lee")
    wall.sees("Won by forfeit")

    by_hand = [
        "1 Ann 1 1 0 332 273", "1 Cat 1 1 0 332 273", "3 Gus 1 1 0 312 293", "3 Ida 1 1 0 312 293",
        "5 Bob 1 0 1 242 251", "5 Eve 1 0 1 242 251", "7 Fay 1 0 1 172 191", "7 Hal 1 0 1 172 191",
        "9 Kim 1 0 1 92 20", "9 Max 1 0 1 92 20", "11 Ann B 0 0 2 -70 52", "11 Lee 0 0 2 -70 52",
    ]  # fmt: skip
    on_the_wall = [
        "1 Ann 1½ 2 +59", "1 Cat 1½ 2 +59", "3 Gus 1½ 2 +19", "3 Ida 1½ 2 +19", "5 Bob 1 2 -9", "5 Eve 1 2 -9",
        "7 Fay 1 2 -19", "7 Hal 1 2 -19", "9 Kim 1 2 +72", "9 Max 1 2 +72", "11 Ann B 0 2 -122", "11 Lee 0 2 -122",
    ]  # fmt: skip
    assert league_on(wall) == [row.split() for row in on_the_wall]
    look("wall", wall)
    two.tap("More", "Tonight's league table")
    look("tonight", two)
    columns = ("place", "player", "wins", "draws", "losses", "points_for", "points_against")
    rows = cli("stats", "league", "--format", "json").json
    assert [" ".join(str(row[column]) for column in columns) for row in rows] == by_hand
    one.tap("More", "Recap for the group chat")
    assert one.page.inner_text("#recap").strip().endswith("11. Ann B and Lee: 0-0-2, -122")
