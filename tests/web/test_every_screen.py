"""Every screen that a link leads to, on small phones, with long names, in large text, and on a wall.

Set SCREENSHOTS to a folder to get a picture of each, light and dark.
"""

import os
import re
from pathlib import Path
from urllib.parse import parse_qsl, quote

import pytest

from spades_log.web import screens
from tests.web.serving import Device
from tests.web.test_fans import ANN, BOB, fan

pytestmark = pytest.mark.slow

LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text("utf-8")
NAMES = ("Christopher", "Bartholomew", "Margaret-Anne", "Wilhelmina")
# Width, height, and the size of the text.
PHONES = ((320, 568, "100%"), (390, 664, "100%"), (320, 568, "130%"), (390, 664, "150%"))
WALLS = ((1280, 720, "100%"), (1920, 1080, "100%"))
SPADES = ["AS", "KS", "QS", "JS", "TS", "9S", "8S", "7S", "6S", "5S", "4S", "3S", "2H"]


class Tour:
    def __init__(self, phone):
        self.phone, self.page = phone, phone.page
        self.faults, self.seen = [], set()

    def look(self, name, sizes=PHONES):
        for width, height, text in sizes:
            self.page.set_viewport_size({"width": width, "height": height})
            self.page.evaluate("size => { document.documentElement.style.fontSize = size; scrollTo(0, 0) }", text)
            self.faults += [f"{name} at {width} px, {text}: {fault}" for fault in self.page.evaluate(LAYOUT_FAULTS)]
            if folder := os.environ.get("SCREENSHOTS"):
                for scheme in ("dark", "light") if text == "100%" and width != 320 else ("light",):
                    self.page.emulate_media(color_scheme=scheme)
                    self.page.screenshot(
                        path=Path(folder, f"{width}-{text[:3]}-{scheme}", re.sub(r"\W+", "-", name) + ".png")
                    )

    def open(self, game_id, place="table"):
        address = f"?game={quote(game_id)}#{place}"
        self.page.evaluate("address => (history.pushState(null, '', address), arrive())", address)
        self.page.evaluate("document.getElementById('toast').hidden = true")

    def edit(self, **edit):
        """Change the cards that are being checked, as a photo or a tap would."""
        self.page.evaluate("edit => editFans(edit)", edit)

    def device(self, server):
        [cookie] = self.page.context.cookies()
        return Device(server, {"Cookie": f"{cookie['name']}={cookie['value']}"})

    def explore(self, title, game_id, start="table"):
        """Look at the first screen, and at each kind of screen beyond it that has not been seen."""
        waiting = [start]
        while waiting:
            place = waiting.pop(0)
            self.open(game_id, place)
            self.look(f"{title} {kind_of(place)}")
            links = self.page.eval_on_selector_all("#screen a[href^='#']", "links => links.map((link) => link.hash)")
            for link in (link[1:] for link in links):
                if kind_of(link) not in self.seen:
                    self.seen.add(kind_of(link))
                    waiting.append(link)


def kind_of(place):
    """A screen's name, and those of its parameters that change what it shows."""
    name, _, query = place.partition("?")
    parts = {f"{key}={value}" if key in ("do", "then") else key for key, value in parse_qsl(query)}
    return " ".join(
        [name, *sorted(parts - {"p", "set", "solo", "side", "who"} - ({"first"} if name != "mine" else set()))]
    )


@pytest.fixture
def drawn(monkeypatch):
    """The names of the templates that have been drawn."""
    names, get_template = set(), screens.environment().get_template

    def noting(name, *more):
        names.add(Path(name).stem)
        return get_template(name, *more)

    monkeypatch.setattr(screens.environment(), "get_template", noting)
    return names


def look_at_the_cameras_screens(tour, game_id):
    misread = fan(ANN, TC={"TS": 0.5, "TC": 0.3, "TH": 0.1}, JS={})
    tour.open(game_id, "photo?hand=1&own=0")
    tour.look("no photo yet")
    tour.edit(do="photo", fans=[misread])
    tour.look("my photo")
    tour.open(game_id, "mine?who=0&whole=1")
    tour.look("my cards, with a photo begun")
    tour.open(game_id, "played?hand=1")
    tour.edit(do="photo", fans=[misread, fan(BOB[::-1]), fan(["6D"])])
    tour.look("whose cards")
    tour.edit(do="claim", who=0)
    tour.look("an unread card")
    for place in ("seen?hand=1&who=0&at=7", "seen?hand=1&who=0&at=7&before=1", "fan?hand=1&who=0"):
        tour.open(game_id, place)
        tour.look(f"a photo's {kind_of(place)}")
    tour.edit(do="remove", who=0, at=11)
    tour.look("a card short")
    tour.open(game_id, "played?hand=1")
    tour.edit(do="insert", who=0, at=11, card="JS")
    tour.edit(do="put", who=0, at=7, card="TC")
    tour.look("rows that do not fit")
    tour.edit(do="reverse", who=1)
    tour.look("rows that fit")


def test_no_number_breaks_nothing_overlaps_and_the_main_button_is_in_view(serve, phone, drawn):
    server = serve()
    script, tour = server.script(), Tour(phone(server))

    def game(names, *lines, **rules):
        """A line is typed, or is each player's tricks."""
        game_id = script.start(*names, rules=rules)
        for line in lines:
            if isinstance(line, str):
                script.send(line, game=game_id)
            else:
                script.send(do="tally", counts=dict(zip(names, line, strict=True)), game=game_id)
        return game_id

    tour.look("first screen")
    partners = game(NAMES, *["3 3 3 3", (4, 3, 3, 3)] * 4, target=1000, blind_bid=6, blind_behind=0, nil_exchange=2)
    tour.explore("bidding", partners)
    script.send("nil 3 4 3", game=partners)
    tour.explore("counting", partners)
    tour.seen -= {"more"}
    script.send("kh 2h", game=partners)
    tour.explore("cards", partners)
    tour.explore("cards", partners, "hand?hand=5")
    tour.open(partners)
    tour.phone.tap_card("KH")
    tour.look("a refused card")

    two = game(NAMES[:2], "4 7")
    tour.device(server).send(do="holds", name=NAMES[1], cards=SPADES, game=two)
    tour.seen -= {"mine"}
    for place in ("table", "mend?who=1&wrong=2H", "pick?line=fix+CARD&check=Which+card+was+it?"):
        tour.explore("my cards", two, place)
    script.send(do="tally", counts={NAMES[0]: 1}, game=two)
    tour.explore("my cards", two, "held?hand=1")
    tour.seen -= {"mine"}
    drawing = game(("Maximiliana", "Konstantinos"))
    for place in ("mine?who=0", "mine?who=0&first=KD", "mine?who=0&first=KD&took=first"):
        tour.explore("the draw", drawing, place)
    look_at_the_cameras_screens(tour, game(NAMES[2:], "6 7"))
    tour.explore("three", game(NAMES[:3], "4 5 6", (5, 5, 7)))
    tour.explore("four alone", game(NAMES, "3 3 3 3", (4, 3, 3, 3), "3 3 3 3", solo=True))

    over = game(NAMES, *["3 3 3 3", (6, 1, 5, 1)] * 5, "time")
    tour.seen -= {"more", "recap", "sheet"}
    tour.explore("game over", over)
    tour.open(over, "count?hand=1")
    tour.phone.tap(0)
    tour.look("a question")

    pad = tour.device(server).start(*NAMES, uncounted="pad")
    for total in range(1, 14):
        script.send(f"row 3 7 {34 * total} / 6 6 {60 * total} !", game=pad)
    tour.seen -= {"more", "sheet", "pad"}
    tour.explore("a pad", pad)
    for number in range(5):
        game([f"{name} {number}" for name in NAMES], "5 1 5 1", (6, 1, 5, 1), "time")
    for name, day in (("The first season of the Thursday club", "2025-01-01"), ("Autumn", "2025-09-01")):
        script.send(do="start-season", text=name, date=day, version=0)
    tour.seen -= {"season"}
    for place in ("seasons", "start", "past", "recap", "tonight", "new?" + "&".join(f"p={name}" for name in NAMES)):
        tour.seen -= {"rules"}
        tour.explore("a full room", over, place)
    tour.open(over, "tonight")
    tour.look("the wall", WALLS)
    for page in (f"replay?game={quote(over)}", "club"):
        tour.page.goto(f"http://127.0.0.1:{server.port}/{page}")
        tour.look(page.partition("?")[0])
    tour.page.get_by_role("link", name=NAMES[0], exact=True).first.click()
    tour.look("a person")

    assert not tour.faults, "\n".join(tour.faults)
    assert {*screens.GAME_SCREENS, "seasons", "season", "players", "profile"} <= drawn
