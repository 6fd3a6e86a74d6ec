"""The coach, from the phones."""

import time

import pytest

from spades_log.analysis.coach.evaluation import Effort
from spades_log.analysis.coach.results import judged_bids, notable_decisions
from spades_log.analysis.coach.review import coach_hands
from spades_log.log.writer import log_bytes
from spades_log.views.sentences.coach import remark_on
from tests.helpers import FOUR, replayed, save, simulated
from tests.web.app_site import AppPhone
from tests.web.test_own_cards import Screen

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
    ann.tap(2, 4, 11, "Was my bid right?", "Ann")
    script.send("7")
    ann.tick(HELD)
    ann.tap("Save 13 of 13")
    ann.sees("Ann bid 4: a blunder")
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
    ann.page.locator("section:visible").get_by_role("checkbox", name="4", exact=True).click()
    ann.sees("4 costs")
    assert ann.page.evaluate("document.documentElement.scrollWidth") == 320
    assert script.get("/practice?player=Nobody").status == 404
    assert "Ann bid 4: a blunder" in ann.page.inner_text("main")
    ann.page.get_by_role("link", name="Replay that game").click()
    assert "Ann bid 4: a blunder" in ann.page.inner_text("#remarks")


def verdicts(device, hand=1):
    return device.get(f"/verdicts?game={device.game['id']}&hand={hand}")


def test_no_bid_is_judged_while_its_hand_is_in_play(serve):
    server = serve("--players", "Ann,Bob")
    ann, bob = server.device(), server.device()
    ann.send(f"ann: holds {' '.join(HELD)}")
    ann.send("2 11")
    for device, hand in ((ann, 1), (bob, 1), (bob, 2), (bob, "x")):
        answer = verdicts(device, hand)
        assert answer.status == 404 and "once its hand is over" in answer.text
    assert "Was my bid right?" not in Screen(bob, "#table").text
    assert "data-verdicts" not in Screen(bob, "#judge?hand=1").html
    ann.send("tally ann 11")
    assert "data-verdicts" in Screen(bob, "#judge?hand=1").html
    assert "Ann bid 11" in verdicts(bob).text and "Bob bid" not in verdicts(bob).text


def test_a_teams_one_bid_waits_for_both_partners_cards(serve):
    device = serve("--players", ",".join(FOUR)).device()
    for line in ("bob & dan: 2", "ann & cat: 5", "tally ann & cat 12"):
        device.send(line)
    assert "Was my bid right?" in Screen(device, "#table").text
    device.send(f"fix holds ann {' '.join(HELD)}")
    screen = Screen(device, "#judge?hand=1")
    assert "once Cat's cards are in too" in screen.text and "data-verdicts" not in screen.html
    device.send("fix holds cat 8s 7s qh jh th 9h qd jd td 9d kc qc jc")
    assert "data-verdicts" in Screen(device, "#judge?hand=1").html
    assert "Ann &amp; Cat bid 5: a blunder" in verdicts(device).text


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_the_app_judges_a_bid_offline_and_then_the_game_without_holding_up_a_tap(browser, site, tmp_path):
    phone = AppPhone(browser.browser_type, tmp_path / "phone", site.url)
    try:
        phone.sees("The camera and the coach are ready")
        site.stop()
        phone.context.set_offline(True)
        phone.page.set_default_timeout(200_000)
        phone.start_game("Ann", "Bob")
        phone.tap(2, 4, 11, "Was my bid right?", "Ann")
        phone.tick(HELD)
        phone.tap("Save 13 of 13")
        phone.sees("Ann bid 4: a blunder")

        # The same log gets the same grades as on a computer, whose integers are wider.
        events = simulated(3, 4, ["hands=1"])
        phone.page.evaluate("text => spadesApp.answer('api/files', text)", log_bytes(events).decode())
        phone.page.evaluate("id => go(`?game=${id}#more`)", events[0].id)
        phone.open_group_with("Replay this game")
        phone.page.get_by_role("link", name="Replay this game").click()
        replay = phone.page.frame_locator("#page")
        replay.get_by_text("The coach is going over this game").wait_for()
        assert phone.page.evaluate("spadesApp.answer('screen/start?game=').then((answer) => answer.ok)")
        assert replay.locator("#coaching progress").is_visible()
        replay.locator("#coach").wait_for()
        game = replayed(events)
        [hand] = coach_hands([(game, game.hands[0])], Effort())
        shown = replay.locator("#coach").text_content()
        for decision in [*notable_decisions([hand]), *judged_bids([hand])]:
            assert remark_on(decision).headline.partition(",")[0] in shown
        assert not phone.errors
    finally:
        phone.context.close()
