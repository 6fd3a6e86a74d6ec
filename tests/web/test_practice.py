"""A game against the bots on the phones: its taps, what its screens may show, and the page that paces it."""

import html
import json
import re

import pytest

from spades_log.analysis.bots.levels import good
from spades_log.game.cards import format_card
from spades_log.log.marks import points_lost_by_hand
from spades_log.practice.game import Practice
from spades_log.views.html.faces import faces_of_every_card
from spades_log.web.screens import GAME_SCREENS
from tests.generators.practice import at_random, bots_cards
from tests.web.app_site import AppPhone

_SPOKEN = {card: face.spoken for card, face in faces_of_every_card().items()}


class Table:
    """One device at one practice game. It taps only what its screen offers."""

    def __init__(self, server, **start):
        self.server, self.device = server, server.device()
        self.id = self.device.start(uncounted="practice", **{"person": "Ann", "seed": 1} | start)

    @property
    def practice(self):
        return Practice(self.server.room.game(self.id).recorded.judged)

    def screen(self, place="table?"):
        answer = self.device.get(f"/screen/{place}&game={self.id}")
        assert answer.status == 200, answer.text
        return answer.text

    def offered(self, place="table?"):
        return [json.loads(html.unescape(tap)) for tap in re.findall("data-tap='([^']*)'", self.screen(place))]

    def send(self, status=200, **tap):
        return self.device.send(game=self.id, version=0, status=status, **tap)

    def play(self, person=good, until=lambda turn: False, look=lambda: None):
        while not (practice := self.practice).game.finished and not (practice.turn and until(practice.turn)):
            look()
            if practice.turn is None:
                [pause] = re.findall(r'data-bots-move data-pause="(\d+)"', screen := self.screen())
                assert int(pause) >= 1000 or "takes the trick" not in screen
                self.send(do="bots-move", place=practice.place)
                continue
            answer, offered = (
                person(practice.turn),
                [tap for tap in self.offered("table?blind=1") if tap["do"] == "choose"],
            )
            if isinstance(answer, tuple):
                self.send(**offered[0], cards=answer)
            else:
                assert sorted(str(tap["choice"]) for tap in offered) == sorted(map(str, practice.turn.choices))
                self.send(**next(tap for tap in offered if tap["choice"] == answer))
        return self


def is_to_play(turn):
    return turn.question == "play"


@pytest.mark.parametrize(
    ("seats", "rules"),
    [
        (2, {}),
        (2, {"dealt": True, "first_hand": "itself"}),
        (3, {"high_trumps": ["BJ", "LJ"], "removed": []}),
        (4, {"bidding": "suicide", "nil_exchange": 2, "club_lead": True}),
        (4, {"solo": True, "blind_bid": 6, "min_total": 13}),
    ],
)
def test_the_screen_offers_just_what_is_legal_and_shows_no_hidden_card(serve, seats, rules):
    table = Table(serve(), seats=seats, rules=rules | {"hands": 1})

    def look():
        practice, screen = table.practice, table.screen()
        known = practice.knowledge
        seen = (
            {*known.hand, *known.passed, known.turned_up, *dict(map(reversed, known.position.plays))} if known else None
        )
        assert seen is None or not [
            card for card, spoken in _SPOKEN.items() if f'"{spoken}' in screen and card not in seen
        ]

    game = table.play(at_random(2, chance_of_blind=1), look=look).practice.game
    assert game.finished and not game.findings and "Play again" in table.screen()


def test_no_other_door_gives_a_bots_cards_away_or_records_in_the_game(serve):
    table = Table(serve(), seats=4).play(until=is_to_play)
    hidden = bots_cards(table.practice.game)
    assert len(hidden) > 30
    for path in ("/api/game?", "/save?"):
        assert not [card for card in hidden if f'"{card}"' in table.device.get(f"{path}game={table.id}").text]
    for name in GAME_SCREENS:
        assert not [card for card in hidden if _SPOKEN[card] in table.screen(f"{name}?hand=1&who=1")]
    for tap in ({"line": "undo"}, {"do": "keep", "text": "today"}, {"do": "rematch"}, {"do": "end"}):
        assert "against the bots" in table.send(status=422, **tap).json["message"]


def test_a_tap_from_a_screen_that_is_behind_is_refused_and_one_sent_twice_is_taken_once(serve):
    table = Table(serve()).play(until=lambda turn: turn.question == "draw")
    keep = next(tap for tap in table.offered() if tap["do"] == "choose") | {"id": "once"}
    table.send(**keep), table.send(**keep)
    assert len(table.practice.knowledge.hand) == 1
    assert "moved on" in table.send(status=409, **keep | {"id": "stale"}).json["message"]
    take_back = next(tap for tap in table.offered() if tap["do"] == "take-back")
    table.send(**take_back), table.send(status=409, **take_back)
    assert not table.practice.knowledge.hand


def test_a_take_back_still_fits_after_the_bots_have_moved(serve):
    table = Table(serve(), seats=4).play(until=is_to_play)
    while table.practice.turn:
        held = table.practice.knowledge.hand
        table.send(do="choose", place=table.practice.place, choice=table.practice.turn.choices[0])
    take_back = next(tap for tap in table.offered() if tap["do"] == "take-back")
    table.send(do="bots-move", place=table.practice.place), table.send(**take_back)
    assert table.practice.turn.knowledge.hand == held


def test_practice_is_no_table_of_the_evening_and_outlives_a_restart(serve, tmp_path):
    server = serve(tmp_path / "club.jsonl", "--players", "Bob,Cat")
    table = Table(server).play(until=is_to_play)
    place = table.practice.place
    server.restart()
    assert table.practice.place == place and "Good bot" not in (tmp_path / "club.jsonl").read_text()
    assert table.device.game["players"] == ["Bob", "Cat"] and len(table.device.get("/api/games").json["games"]) == 1
    assert not any("Good bot" in table.screen(f"{name}?") for name in ("start", "tonight", "past", "new"))
    assert "Good bot" in table.screen("practice?")


def test_the_form_begins_as_this_phones_last_game_was(serve):
    table = Table(serve(), seats=3, level="easy", rules={"target": 200}).play(until=is_to_play)
    [again] = table.offered(f"practice?practised={table.id}")
    assert (again["seats"], again["level"], again["rules"]) == (3, "easy", {"target": 200})
    assert 'value="Ann"' in table.screen(f"practice?practised={table.id}") and 'value="Ann"' not in table.screen(
        "practice?"
    )


def test_a_hint_is_for_its_own_turn_only(serve):
    table = Table(serve(), level="coach", rules={"dealt": True}).play(until=lambda turn: turn.question == "bid")
    place = table.practice.place
    assert re.search(r'class="hint"[^>]*>Bid \d', table.screen(f"hint?place={place}"))
    assert 'class="hint"' not in table.screen(f"hint?place={place - 1}")


def test_an_earlier_hands_verdict_and_the_discards_are_on_the_sheet(serve):
    table = Table(serve()).play(until=lambda turn: turn.standing.hands == 1 and turn.question == "bid")
    sheet = table.screen("sheet?")
    assert "#judge?hand=1" in sheet and all(format_card(card) in sheet for card in table.practice.knowledge.discards)
    assert 'data-verdicts="1"' in table.screen("judge?hand=1") and "data-verdicts" not in table.screen("judge?hand=2")
    assert "You bid" in table.device.get(f"/verdicts?game={table.id}&hand=1").text
    assert table.device.get(f"/verdicts?game={table.id}&hand=2").status == 404


def test_a_swaps_hint_ticks_its_cards(serve):
    table = Table(serve()).play(
        lambda turn: 0 if turn.question == "blind" else "keep", lambda turn: turn.question == "give"
    )
    ticked = re.findall(r'value="(..)" checked', table.screen(f"hint?place={table.practice.place}"))
    assert sorted(ticked) == sorted(good(table.practice.turn)) != []


def test_the_drill_is_of_the_game_that_was_chosen(serve):
    device = serve().device()
    [address] = re.findall(r'href="(drill[^"]*)"', device.get("/screen/practice?seats=2&dealt=1").text)
    page = device.get(f"/{html.unescape(address)}&seed=1").text
    assert page.count("q-choice q-best") >= 10 and "Draw " not in page and f'href="{address}"' in page
    assert [device.get(f"/drill?{query}").status for query in ("seats=7", "rules=[")] == [404, 404]


def take_a_turn(phone):
    """Tap the first choice, and say whether there was one before the hand's end."""
    page = phone.page
    page.wait_for_selector(".ask [data-tap], footer .next")
    choices = page.locator(".ask button[data-tap]")
    if is_asked := choices.count() > 0:
        phone._and_wait((choices.nth(4) if page.locator(".ask .numbers").count() else choices.first).click)
    return is_asked


@pytest.mark.slow
def test_a_hand_on_a_phone_with_a_second_one_watching(serve, phone):
    server = serve()
    ann = phone(server, width=320, height=568)
    ann.tap("Practice")
    ann.page.fill("[name=person]", "<b>Ann")
    ann.tap("Two, dealt", "Change a rule…")
    ann.page.get_by_label("Points to win").fill("10")
    ann.tap("Use these rules", "Play", "Deal")
    other = phone(server)
    other.page.goto(ann.page.url)
    while take_a_turn(ann):
        assert ann.page.evaluate("document.documentElement.scrollWidth") <= 320
    for each in (ann, other):
        each.sees("In this game your decisions cost")
    [game] = server.room.collection.contents().games.values()
    judged = server.room.game(game.game_id).recorded.judged
    ann.page.wait_for_selector(f"#screen[data-version='{server.room.game(game.game_id).version.number}']")
    assert judged.finished and not judged.findings and judged.seating.players[0] == "<b>Ann"
    ann.tap("Play again", "Deal")
    ann.sees("What do you bid?")
    assert list(points_lost_by_hand(server.room.game(game.game_id).recorded.judged.events)) == [1]


@pytest.mark.slow
def test_the_app_plays_the_coach_offline_and_goes_on_after_a_kill(browser, site, tmp_path):
    phone = AppPhone(browser.browser_type, tmp_path / "phone", site.url)
    phone.sees("The camera and the coach are ready")
    site.stop()
    phone.tap("Practice", "Coach", "Two, dealt", "Play", "Deal")
    for _ in range(3):
        take_a_turn(phone)
    phone.page.wait_for_selector(".ask [data-tap]")
    held = phone.page.inner_text(".mine")
    phone.kill()
    phone = AppPhone(browser.browser_type, tmp_path / "phone", site.url)
    phone.wait_for_python()
    phone.tap("Hint")
    assert phone.page.inner_text(".mine") == held and phone.page.inner_text(".hint")
    while take_a_turn(phone):
        continue
    phone.page.wait_for_selector("[data-points-lost]")
    phone.tap("Games", "Your progress")
    phone.sees("a hand")
    phone.tap("‹ Back")
    drill, first_hands = phone.page.frame_locator("#page"), []
    for link in (phone.page.get_by_role("link", name="A drill"), drill.locator("a[href^='drill']")):
        link.dispatch_event("click")
        phone.sees("Finding ten questions")
        drill.get_by_text("1 of 10").wait_for()
        first_hands.append(drill.locator("main").text_content())
    assert first_hands[0] != first_hands[1]
    drill.get_by_role("link", name="‹ Back").click()
    phone.page.wait_for_selector("#page", state="detached")
    phone.sees("Carry on with your game")
    assert not phone.errors
    phone.context.close()
