"""The screens before and after a game: the start, New game, House rules, Past games, the wall and the recap."""

import json
import re
from html import unescape
from urllib.parse import urlencode

import pytest

from spades_log.game.rules.house_rules import RULES
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from spades_log.web.new_game import new_game_form, setup_on_form
from spades_log.web.params import Params
from spades_log.web.rules_form import rule_groups

FOUR = ("Ann", "Bob", "Cat", "Dan")
TABLES = [(FOUR[:2], False), (FOUR[:3], False), (FOUR, False), (FOUR, True)]


def words_on(device, screen, **params):
    html = device.get(f"/screen/{screen}?{urlencode(params, doseq=True)}").text
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", html)).split())


def form_at(**params):
    pairs = [(name, each) for name, value in params.items() for each in (value if isinstance(value, list) else [value])]
    return new_game_form(Params(pairs), [], {})


def fields_for(players, solo=False, **options):
    def with_those_beneath(fields):
        return [each for field in fields for each in (field, *with_those_beneath(field.beneath))]

    groups = rule_groups(setup_for(Names(players), {"solo": solo, **options}), in_a_game=True)
    return {field.name: field for group in groups for field in with_those_beneath(group.fields)}


def asked_at_start(device, *players, **fields):
    tap = {"id": f"start {players} {fields}", "players": players, "ask": True, **fields}
    return device.get("/api/games", json.dumps(tap)).json.get("question")


def test_every_rule_is_on_some_form_and_only_where_it_applies():
    two, three, partners, solo = (fields_for(*table) for table in TABLES)
    assert RULES.keys() - partners.keys() == {"dealt"}
    for_partners = {"both_nil", "nil_helps", "nil_exchange"}
    assert RULES.keys() - two.keys() == for_partners | {"solo", "club_lead"}
    assert RULES.keys() - three.keys() == for_partners | {"solo", "exchange", "dealt"}
    assert RULES.keys() - solo.keys() == for_partners | {"exchange", "dealt"}
    assert RULES.keys() - fields_for(FOUR[:2], dealt=True).keys() == for_partners | {"solo", "exchange"}
    assert "suicide" in partners["bidding"].choices and "suicide" not in two["bidding"].choices
    assert "give" in two["renege"].choices and "give" not in three["renege"].choices


def test_two_players_are_asked_whether_they_deal(serve):
    device = serve().script()
    assert "Deal 13 each Who draws first?" in words_on(device, "new", p=FOUR[:2])
    dealt = words_on(device, "new", p=FOUR[:2], dealt=1)
    assert "Who deals first?" in dealt and "No draw. Deal 13 cards each." in dealt
    assert "Deal 13 each" not in words_on(device, "new", p=FOUR[:3])
    assert form_at(p=list(FOUR[:3]), dealt="1").setup.options == {}


def test_two_who_deal_may_take_out_any_card_and_jokers_put_none_back():
    fields = fields_for(FOUR[:2], dealt=True, removed=["9H"])
    assert len(fields["removed"].choices) == 52 and not fields["high_trumps"].beneath
    assert (
        fields["high_trumps"].switch.when_on.keys() == fields["high_trumps"].switch.when_off.keys() == {"high_trumps"}
    )


@pytest.mark.parametrize(("players", "rule"), [(FOUR[:2], "dealt"), (FOUR, "solo")])
def test_a_rule_that_the_form_does_not_show_outlasts_an_edit(players, rule):
    form = form_at(p=list(players), rules=json.dumps({rule: True}), edited=json.dumps({"target": 300}))
    again = form_at(p=list(players), **{name: value for name, value in form.choices.items() if value})
    assert form.setup.options == again.setup.options == {rule: True, "target": 300}


@pytest.mark.parametrize(("dealt", "rules"), [("1", {"club_lead": True}), ("0", {"removed": ["9H"]})])
def test_a_rule_that_does_not_go_with_dealing_or_drawing_is_there_to_be_mended(dealt, rules):
    form = form_at(p=list(FOUR[:2]), dealt=dealt, rules=json.dumps(rules))
    shown = {field.name for group in rule_groups(setup_on_form(form)) for field in group.fields}
    assert form.problem and rules.keys() <= shown


@pytest.mark.parametrize(("players", "solo"), TABLES)
def test_each_switch_makes_a_game_both_ways(players, solo):
    switches = {name: field.switch for name, field in fields_for(players, solo).items() if field.switch}
    assert {"nil", "blind_bid", "high_trumps", "floor", "bag_limit"} <= switches.keys()
    for name, switch in switches.items():
        assert fields_for(players, solo, **switch.when_on)[name].switch.is_on
        assert not fields_for(players, solo, **switch.when_off)[name].switch.is_on


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (["Ann, Bob"], ["Ann", "Bob"]),
        (["Ann", "Bob,Cat and Dan"], ["Ann", "Bob", "Cat", "Dan"]),
        (["Ann v Bob"], ["Ann", "Bob"]),
        (["Ann & Cat", "Bob & Dan"], ["Ann", "Bob", "Cat", "Dan"]),
        (["Ann and Cat vs. Bob and Dan"], ["Ann", "Bob", "Cat", "Dan"]),
        (["Mike, Jr.", "Mary Ann", "Sandy"], ["Mike, Jr.", "Mary Ann", "Sandy"]),
        ([",", " "], []),
    ],
)
def test_several_names_typed_as_one_are_parted(typed, meant):
    assert form_at(p=typed).players == meant


def test_a_namesake_is_asked_about_at_the_start_and_keeps_seat_deal_and_rules(serve):
    device = serve().device()
    device.start("Mike", "Sue")
    players = ("Ann", "Mike", "Cat", "Dan")
    question = asked_at_start(device, *players, dealer=1, rules={"target": 300})
    assert question["text"] == "Mike is already playing in Mike v Sue."
    address = question["answers"][0]["go"].removeprefix("#")
    assert "Add a letter or two" in device.get(f"/screen/{address}&renamed=mike").text
    tap = json.loads(re.search("data-tap='(.*?)'", device.get(f"/screen/{address}&renamed=Mike+B").text)[1])
    assert (tap["players"], tap["dealer"], tap["rules"]) == (["Ann", "Mike B", "Cat", "Dan"], 1, {"target": 300})
    assert len(device.get("/api/games").json["games"]) == 1
    assert asked_at_start(device, *players, answered=[question["key"]]) is None
    assert len(device.get("/api/games").json["games"]) == 2


def test_a_second_phone_is_offered_the_game_that_the_first_started(serve):
    device = serve().device()
    game_id = device.start(*FOUR)
    question = asked_at_start(device, "dan", "Cat", "Bob", "Ann")
    assert question["answers"][0] == {"words": "Join that game", "fields": None, "go": f"?game={game_id}#table"}
    assert asked_at_start(device, *FOUR, answered=[question["key"]]) is None
    # A script is never asked.
    assert device.start(*FOUR) != game_id


def test_a_new_phone_is_asked_which_table_is_its_own(serve):
    server = serve("--players", "Ann,Bob")
    device = server.device()
    assert "What does Bob bid?" in words_on(device, "table", game="")
    server.script().send("4")
    assert "Which is your table?" in words_on(device, "table", game="")
    assert device.get(f"/screen/table?game=&last={device.game['id']}").headers["x-game"] == device.game["id"]
    lost = device.get("/screen/sheet?game=from-a-friend")
    assert "Which is your table?" in lost.text and lost.headers["x-game"] == ""


@pytest.mark.parametrize(
    ("lines", "winners"),
    [
        (["ROW", "sub Eve for dan", "ROW", "ROW"], "Bob & Eve (for Dan)"),
        (["ROW", "ROW", "sub Eve for dan", "ROW"], "Bob & Dan"),
    ],
)
def test_a_substitutes_win_is_said_one_way(serve, lines, winners):
    script = serve().script()
    game_id = script.start(*FOUR, rules={"target": 180})
    for line in lines:
        if line == "ROW":
            script.send("3 3 3 3")
            script.send(do="tally", counts={"Ann & Cat": 5})
        else:
            script.send(line)
    assert script.game["winner"] == "Bob & Dan"
    for screen in ("table", "start", "tonight", "past"):
        assert f"{winners} won" in words_on(script, screen, game=game_id), screen
    assert f"{winners} beat Ann & Cat" in words_on(script, "recap", game=game_id)


def test_a_merged_name_leaves_the_wall_and_the_lists(serve, cli):
    script = serve().script()
    for name in ("Jon", "John"):
        script.start(name, "Sue")
        script.send("row 7 8 / 4 5")
        script.send("concede sue")
    cli("people", "merge", "Jon", "John")
    for screen in ("tonight", "start", "past", "new"):
        assert "Jon" not in words_on(script, screen) and "John" in words_on(script, screen)
    assert "1 John 2 2 +60" in words_on(script, "tonight")
    assert words_on(script, "past", search="john").count("Replay") == 2


def test_past_games_are_searched_by_name_and_date(serve):
    script = serve().script()
    for players, day in [
        (("Ann", "Bob"), "2026-03-05"),
        (("Ann", "Zoë"), "2026-03-20"),
        (("Cat", "Bob"), "2025-11-05"),
    ]:
        script.start(*players)
        script.send("row 7 8 / 4 5")
        script.send(do="date", text=day)
    found = {
        "an": 2,
        "Ann v Bob": 1,
        "ZOË": 1,
        "march": 2,
        "5th of Nov": 1,
        "20": 1,
        "2026-03": 2,
        "bob 2025": 1,
        "<b>": 0,
    }
    assert {search: words_on(script, "past", search=search).count("Replay") for search in found} == found


def test_a_recap_has_the_whole_evening_and_always_the_game_just_played(serve, monkeypatch):
    script = serve().script()
    first = script.start("Early", "Bird")
    for number in range(13):
        script.start(f"A{number}", f"B{number}")
        script.send(f"forfeit B{number}")
    script.send("forfeit bird", game=first)
    assert words_on(script, "recap", game=first).count("•") == 14
    monkeypatch.setattr("spades_log.views.sentences.recap._MOST_OF_AN_EVENING", 3)
    recap = words_on(script, "recap", game=first)
    assert "Early beat Bird" in recap and "And 10 earlier games." in recap and "spades-log" not in recap


def test_a_deleted_rematch_is_no_longer_offered(serve):
    server = serve("--players", "Ann,Bob")
    script, told = server.script(), []
    first = script.send("forfeit bob").json["game"]
    rematch = script.send(do="rematch", game=first).json["game"]
    assert "Join the rematch" in words_on(script, "table", game=first)
    server.room.on_change = told.append
    script.send(do="delete", game=rematch)
    assert first in told and "Join the rematch" not in words_on(script, "table", game=first)


@pytest.mark.slow
def test_a_joker_game_with_blind_bids_outlasts_every_way_back(serve, phone):
    server = serve()
    ann = phone(server)
    ann.tap("New game")
    ann.add_player(", ".join(FOUR))
    ann.tap("Change a rule…")
    ann.page.get_by_role("switch", name="Jokers").check()
    ann.tap("‹ Back")
    ann.sees("without 2♣ and 2♥")
    ann.tap("Change a rule…")
    ann.page.get_by_role("switch", name="Blind bids").check()
    ann.page.get_by_role("switch", name="Blind Nil", exact=True).uncheck()
    ann.page.reload()
    assert ann.page.get_by_label("Lowest blind bid").input_value() == "6"
    ann.page.go_back()
    ann.sees("blind bids of 6 or more")
    ann.tap("Start the game")
    rules = {"high_trumps": ["BJ", "LJ"], "removed": ["2C", "2H"], "blind_bid": 6, "blind_nil": 0}
    assert server.script().game["rules"] == rules
    ann.page.go_back()
    ann.sees("Which is your table?")


@pytest.mark.slow
def test_back_goes_where_one_came_from(serve, phone):
    server = serve()
    script = server.script()
    for number in range(20):
        script.start("Ann", f"Bob {number}")
        script.send("row 7 8 / 4 5")
    ann = phone(server)
    ann.tap("Past games", "Older games")
    ann.page.wait_for_function("() => scrollY === 0")
    ann.page.get_by_role("link", name="Replay").first.click()
    ann.page.wait_for_url("**/replay*")
    ann.page.click("a.back")
    ann.page.wait_for_selector("#screen[data-place='past?skip=12']")
    ann.page.get_by_role("link", name="Open").first.click()
    ann.tap("More")
    ann.go("#totals")
    ann.page.locator("[data-number]").first.fill("71")
    ann.page.locator("[data-number]").first.press("Enter")
    ann.page.wait_for_selector("#screen[data-place=verdict]")
    ann.tap("‹ Back")
    assert ann.page.get_attribute("#screen", "data-place") == "table"
    ann.tap(4, "More")
    ann.go("#bid?hand=2&side=0")
    ann.tap(5)
    assert ann.page.get_attribute("#screen", "data-place") == "table"
    ann.page.go_back()
    ann.page.wait_for_selector("#screen[data-place='past?skip=12']")


@pytest.mark.slow
def test_ticked_cards_outlast_closing_the_page(serve, phone):
    ann = phone(serve("--players", ",".join(FOUR)))
    ann.go("#mine?who=0")
    ann.tick(["AS", "KH", "2C"])
    address, context = ann.page.url, ann.page.context
    ann.page.close()
    ann.open(context.new_page(), address)
    assert ann.page.locator(".card :checked").count() == 3


@pytest.mark.slow
def test_24_players_fit_on_a_wall(serve, phone):
    server = serve()
    script = server.script()
    names = ["Christopher", "Bartholomew", "Margaret", "Alexandria", *(f"Player {number}" for number in range(20))]
    for table in range(6):
        script.start(*names[table::6])
        script.send(f"forfeit {names[table]}")
        script.start(*names[4 * table : 4 * table + 4])
        script.send(do="adjust", changes={names[4 * table]: {"points": 243}})
    wall = phone(server, width=1280, height=720)
    wall.tap("Tonight")
    seen = wall.page.locator(".game:not(.off-the-wall) b, tbody .name, img").evaluate_all("""all => all.map((each) => {
        const box = each.getBoundingClientRect(), part = each.closest("section").getBoundingClientRect();
        const size = parseFloat(getComputedStyle(each).fontSize);
        const fits = box.bottom <= Math.min(part.bottom, innerHeight) + 1 && box.right <= part.right + 1;
        return {text: each.textContent, size, lines: box.height / size, fits};
    })""")
    assert len(seen) == 12 + 24 + 1 and all(each["fits"] and each["size"] >= 18 for each in seen)
    assert [each["lines"] < 2 for each in seen if each["text"] == "243"] == [True] * 6
    assert wall.page.evaluate("document.querySelector('img').complete && document.documentElement.scrollHeight <= 720")
