"""The coach, from the phones."""

import time

import pytest

from tests.helpers import save, simulated

HELD = ["AS", "KS", "QS", "JS", "TS", "9S", "AH", "KH", "AD", "KD", "AC", "3C", "2C"]


def reviews_in(home, how_many):
    deadline = time.monotonic() + 200
    while len(list(home.glob("pages/*.html"))) < how_many:
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.mark.slow
def test_a_bid_is_judged_from_cards_entered_after_the_hand_and_tried_again(serve_process, phone, cli, home):
    cli("import", save("old.jsonl", simulated(3, 2, ["hands=1"])))
    server = serve_process("--players", "Ann,Bob", "--rule", "hands=2")
    ann, script = phone(server, width=320), server.script()
    ann.tap(2, 4, 11, "Was my bid right? Enter my cards", "Ann")
    script.send("7")
    ann.tick(HELD)
    ann.tap("Save 13 of 13")
    ann.sees("Ann's cards are added")
    game_id = script.game["id"]
    assert "blunder" not in script.get(f"/replay?game={game_id}").text
    script.send("5")
    script.send("tally ann 7")

    reviews_in(home, 2)
    server.restart()
    for page in home.glob("pages/*.html"):
        page.write_bytes(page.read_bytes() + b"as it was kept")
    replay = script.get(f"/replay?game={game_id}").text
    assert "Ann bid 4: a blunder" in replay and replay.endswith("as it was kept")

    ann.page.goto(f"http://127.0.0.1:{server.port}/club")
    ann.sees("The coach: points lost a hand")
    ann.page.get_by_role("link", name="Ann", exact=True).click()
    ann.page.click("a[href='practice?player=Ann']")
    ann.sees("What should Ann bid?")
    assert "blunder" not in ann.page.inner_text("main")
    ann.page.locator("section:visible").get_by_text("4", exact=True).last.click()
    ann.sees("4 costs")
    assert ann.page.evaluate("document.documentElement.scrollWidth") == 320
    assert script.get("/practice?player=Nobody").status == 404
