"""`make pictures` takes the manual's pictures again, from today's screens. The games in them are made up."""

import base64
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from spades_log.views.html.faces import faces_of_every_card
from tests.helpers import COMMAND, ROOT, SAMPLES
from tests.web.serving import Phone, Server
from tests.web.test_fans import ANN, BOB, fan

HANDS = [((4, 7), 8), ((6, 5), 7), ((3, 8), 9), ((7, 6), 5), ((4, 8), 8), ((8, 4), 9), ((5, 7), 8)]
PAD = ["6 9 63 / 4 4 40", "5 8 116 / 5 5 90", "4 8 160 / 5 5 140", "7 7 230 / 6 6 200"]


def side_by_side(browser, name, screens):
    pictures = "".join(f'<img src="data:image/png;base64,{base64.b64encode(png).decode()}">' for png in screens)
    style = "body{margin:0} div{display:inline-flex;gap:16px;padding:8px} img{border:2px solid #444;border-radius:14px}"
    page = browser.new_page(viewport={"width": 1400, "height": 800})
    page.set_content(f"<style>{style}</style><div>{pictures}</div>")
    page.locator("div").screenshot(path=ROOT / "docs" / name)


def the_phones(browser, server):
    ann, screens = Phone(browser, server, width=360, height=640), {}

    def take(name):
        ann.page.evaluate("document.getElementById('toast').hidden = true")
        screens[name] = ann.page.screenshot()

    ann.tap("New game")
    for name in ("Ann", "Bob"):
        ann.add_player(name)
    take("new")
    ann.tap("Start the game")
    for number, (bids, tricks) in enumerate(HANDS, 1):
        ann.tap(bids[0])
        if number == 4:
            take("bid")
        ann.tap(bids[1])
        if number == 4:
            take("count")
        ann.tap(tricks)
    ann.tap("Sheet")
    take("sheet")
    script = server.script()
    script.send("time")
    ann.go("table")
    take("over")
    pad = script.start("Cat", "Dan", uncounted="pad", rules={"target": 200})
    for row in PAD:
        script.send(f"row {row} !", game=pad)
    ann.page.goto(f"http://127.0.0.1:{server.port}/?game={pad}#verdict")
    ann.sees("The verdict")
    take("verdict")
    side_by_side(browser, "phones.png", [screens[name] for name in ("bid", "over", "verdict")])
    side_by_side(browser, "first-hand.png", [screens[name] for name in ("new", "count", "sheet")])


def the_camera(browser, server):
    ann, screens = Phone(browser, server, width=360, height=640, joins=False), []
    game = server.script().start("Ann", "Bob")
    ann.page.goto(f"http://127.0.0.1:{server.port}/?game={game}#table")
    ann.sees("What does Bob bid?")
    ann.tap(6, 7, "Or photograph the cards as played")
    read = {"do": "photo", "fans": [fan(ANN, **{"9D": {"9D": 0.6, "9H": 0.2, "6D": 0.1}}), fan(BOB)]}
    ann.page.evaluate("edit => editFans(edit)", read)
    ann.sees("Whose")
    screens.append(ann.page.screenshot())
    for name in ("Ann", "Bob"):
        if ann.page.locator(".whose").count():
            ann.tap(name)
    ann.sees("It all fits")
    screens.append(ann.page.screenshot())
    ann.page.get_by_role("link", name=faces_of_every_card()["9D"].spoken).first.click()
    ann.sees("Which card is it?")
    screens.append(ann.page.screenshot())
    side_by_side(browser, "camera.png", screens)


def the_practice(browser, server):
    ann, screens = Phone(browser, server, width=360, height=640, joins=False), []
    game = server.script().start(uncounted="practice", person="Ann", seed=5)
    ann.page.goto(f"http://127.0.0.1:{server.port}/?game={game}#table")
    ann.tap("Start the draw")
    for turn in range(27):
        ann.page.wait_for_selector(".ask [data-tap]")
        # The bid and the draws are the coach's, and the cards a beginner's.
        if turn < 14 or turn == 15:
            ann.tap("Hint")
        if turn in (6, 15):
            screens.append(ann.page.screenshot(animations="disabled"))
        hinted = ann.page.locator(".hinted")
        ann._and_wait((hinted if hinted.count() else ann.page.locator(".ask [data-tap]")).first.click)
    ann.page.wait_for_selector("[data-points-lost]")
    side_by_side(browser, "practice.png", [*screens, ann.page.screenshot(animations="disabled")])


def the_replay(browser, folder):
    file = folder / "replay.html"
    subprocess.run([*COMMAND, "replay", SAMPLES / "clean.jsonl", "--html", file], check=True)
    page = browser.new_page(viewport={"width": 1200, "height": 760})
    page.goto(file.as_uri())
    page.get_by_role("button", name="Try it again").first.click()
    page.evaluate("scrollTo(0, 0)")
    page.screenshot(path=ROOT / "docs" / "page.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ["SPADES_LOG_HOME"] = home
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        running = Server()
        try:
            the_phones(chromium, running)
            the_camera(chromium, running)
            the_practice(chromium, running)
        finally:
            running.stop()
        the_replay(chromium, Path(home))
