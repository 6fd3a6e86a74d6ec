"""The page, driven in a real Chromium."""

from pathlib import Path

import pytest

from spades_log.log.events import Deal, Draw, NewHand, Note, Play
from spades_log.views.html.charts import chart_of
from spades_log.views.html.faces import faces_of_every_card
from tests.generators.logs import at_detail
from tests.helpers import JOKERS, SAMPLES, first_hand, game_of, hand, judged, plays, replayed, save, simulated, started


@pytest.fixture(scope="module")
def pages_by_log():
    """The coach takes seconds over a game, so each page is made once."""
    return {}


@pytest.fixture
def open_page(browser, cli, pages_by_log):
    trouble = []

    def opened(log, **options):
        lines = Path(log).read_bytes()
        if lines not in pages_by_log:
            cli("replay", log, "--html", "page.html", "--deals", 100)
            pages_by_log[lines] = Path("page.html").read_bytes()
        Path("page.html").write_bytes(pages_by_log[lines])
        page = browser.new_page(**options)
        page.on("pageerror", trouble.append)
        page.on("console", trouble.append)
        page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
        page.goto(Path("page.html").absolute().as_uri())
        return page

    yield opened
    assert not trouble


@pytest.mark.slow
def test_keys_step_through_the_draw_and_the_tricks(open_page):
    page = open_page(SAMPLES / "clean.jsonl")
    page.keyboard.press("ArrowRight")
    assert "keeps" in page.inner_text("#caption") and page.locator(".held .card").count() == 1
    page.keyboard.press("Shift+ArrowRight")
    assert page.inner_text("#where") == "Hand 1, trick 1"
    assert (page.locator(".held .card").count(), page.locator(".played .card").count()) == (24, 2)
    page.keyboard.press("n")
    assert page.inner_text("#where") == "Hand 2"
    assert page.locator("svg .penalty").count() and page.locator("svg circle").count()


@pytest.mark.slow
def test_findings_and_review_remarks_jump_to_their_card(open_page, cli):
    [finding] = cli("audit", SAMPLES / "revoke.jsonl", "--json", status=1).json["games"][0]["findings"]
    page = open_page(SAMPLES / "revoke.jsonl")
    page.click("#findings .jump")
    assert page.inner_text("#where") == f"Hand 1, trick {finding['trick']}"
    assert page.inner_text("#remarks").startswith(finding["message"].partition(" (line")[0])
    assert page.locator(".played .blamed").count() == 1 and page.locator(".held .proof").count()
    moment = cli("review", "--hindsight", SAMPLES / "clean.jsonl", "--json").json["costliest"][0]
    page = open_page(SAMPLES / "clean.jsonl")
    page.click("#review summary")
    page.click("#review .jump")
    assert page.inner_text("#where") == f"Hand {moment['hand']}, trick {moment['trick']}"
    assert page.inner_text("#caption").startswith(f"{moment['player']} plays") and page.locator(".better").count()


@pytest.mark.slow
@pytest.mark.parametrize("sample", ["clean", "partners"])
def test_on_a_dark_phone_it_fits_and_steps_by_tap(open_page, sample):
    page = open_page(
        SAMPLES / f"{sample}.jsonl", viewport={"width": 360, "height": 700}, has_touch=True, color_scheme="dark"
    )
    before = page.inner_text("#caption")
    page.tap(".felt")
    assert page.inner_text("#caption") != before
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 24, 27)"


@pytest.mark.slow
def test_names_and_notes_stay_text(open_page):
    name, note = "<img src=x onerror=alert(1)>", "</script><script>throw 1</script><!--"
    page = open_page(save("log.jsonl", game_of(NewHand(), Note(note), Draw(name, "AS"), players=(name, "{{7*7}}"))))
    page.keyboard.press("ArrowRight")
    assert (page.inner_text("#caption"), page.locator("img").count()) == (f"Note: {note}", 0)
    assert page.locator(".who b").all_inner_texts() == [name, "{{7*7}}"]


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "rules", "held"), [(3, ["high_trumps=BJ,LJ"], 54), (4, ["solo=true"], 52)])
def test_a_game_of_three_or_four_sides_fits_a_phone(open_page, seats, rules, held):
    game = replayed(simulated(1, seats, rules))
    # The sheet is a whole game's, but the coach is spared all but the first hand.
    events = [game.timeline.game, *at_detail(game, game.hands[0], "full")]
    events += [event for later in game.hands[1:] for event in at_detail(game, later, "tally")]
    page = open_page(save("log.jsonl", events), viewport={"width": 360, "height": 700})
    assert (page.locator("polyline").count(), page.locator(".held .card").count()) == (seats, held)
    assert page.evaluate("document.querySelector('.scrolls').scrollWidth <= 360")


@pytest.mark.slow
def test_reload_back_and_a_shared_link_keep_the_place(open_page):
    page = open_page(SAMPLES / "clean.jsonl")
    page.keyboard.press("n")
    page.keyboard.press("Shift+ArrowRight")
    place = page.inner_text("#cards")
    page.reload()
    assert page.inner_text("#cards") == place
    page.click("[aria-label='Show hand 5']")
    page.go_back()
    assert page.inner_text("#cards") == place


@pytest.mark.slow
def test_a_hand_ends_with_its_score_and_the_game_with_its_winner(open_page, cli):
    [game] = cli("audit", SAMPLES / "clean.jsonl", "--json").json["games"]
    page = open_page(SAMPLES / "clean.jsonl")
    for key in ("n", "ArrowLeft"):
        page.keyboard.press(key)
    assert ", to " in page.inner_text("#caption")
    for _ in game["hands"]:
        page.keyboard.press("n")
    assert f"{game['winner']} won" in page.inner_text("#caption")


@pytest.mark.slow
def test_a_card_that_was_not_held_is_not_shown_as_held(open_page):
    events = first_hand(1, 4)
    place, play = next((at, event) for at, event in enumerate(events) if isinstance(event, Play))
    deals = [event for event in events if isinstance(event, Deal)]
    events[place] = Play(play.player, next(deal for deal in deals if deal.player != play.player).cards[0])
    page = open_page(save("log.jsonl", events))
    assert [seat.locator(".card").count() for seat in page.locator(".held").all()] == [13] * 4


@pytest.mark.slow
def test_partners_see_who_led_and_each_teams_contract_and_a_raised_card_says_it_is_a_spade(open_page):
    page = open_page(SAMPLES / "partners.jsonl")
    page.keyboard.press("Shift+ArrowRight")
    assert page.inner_text(".felt").count("led") == 1 and page.inner_text("#contracts").count(" bid ") == 2
    page = open_page(save("log.jsonl", game_of(started(), plays("B:2D"), **JOKERS)))
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    assert page.get_attribute(".played .trump", "aria-label") == "2 of diamonds, a spade here"


@pytest.mark.slow
def test_a_game_of_tallies_has_no_card_table_and_its_finding_leads_to_the_sheet(open_page):
    page = open_page(SAMPLES / "disputed.jsonl", viewport={"width": 390, "height": 700})
    page.click("#findings .jump")
    assert page.get_attribute(":target", "id") == "hand6" and not page.locator("#cards, #review").count()
    assert "line " not in page.inner_text("body") and "--rule" not in page.inner_text("body")


@pytest.mark.slow
def test_a_mistake_can_be_tried_again_with_the_other_hand_face_down(open_page, cli):
    decisions = cli("review", SAMPLES / "clean.jsonl", "--json", "--deals", 100).json["decisions"]
    worst = max((each for each in decisions if each["grade"] and each["trick"]), key=lambda each: each["loss"])
    page = open_page(SAMPLES / "clean.jsonl")
    page.click("#coach > details > summary")
    page.locator("#coach li", has_text=f"Hand {worst['hand']}, trick {worst['trick']}.").get_by_text("Try it").click()
    page.keyboard.press("ArrowLeft")
    page.reload()
    assert page.locator(".held .down").count() and not page.locator(".held span.card:not(.down), .better").count()
    assert page.locator("#earlier li", has_text="Trick").count() == worst["trick"] - 1
    assert page.locator(".held button").first.bounding_box()["width"] >= 40
    for card, verdict in ((worst["choice"], f"costs {round(worst['loss'])} points"), (worst["best"], "is best")):
        page.get_by_role("button", name=faces_of_every_card()[card].spoken).click()
        assert verdict in page.inner_text("#remarks")
    page.get_by_text("Show what happened").click()
    assert page.locator(".played .blamed").count() and page.locator("#luck .all").count()


@pytest.mark.slow
def test_the_buttons_stay_under_the_thumb_as_remarks_come_and_go(open_page):
    page = open_page(SAMPLES / "clean.jsonl", viewport={"width": 390, "height": 664})
    page.click("#coach .jump")
    button = page.get_by_label("Back", exact=True)
    page.evaluate("scrollBy(0, document.querySelector('.felt').getBoundingClientRect().top + 40)")
    box, first = button.bounding_box(), page.evaluate("current")
    for _ in range(12):
        page.mouse.click(box["x"] + 20, box["y"] + 20)
        page.evaluate("new Promise(requestAnimationFrame)")
        assert button.bounding_box() == box
    assert page.evaluate("current") == first - 12


def test_the_lowest_score_stays_above_the_charts_row_of_hand_numbers():
    chart = chart_of(judged(hand("B4 A9", Ann=2)))
    lowest = max(float(point.split(",")[1]) for line in chart.lines for point in line.split())
    assert lowest < chart.height - 24


@pytest.mark.slow
def test_every_graded_card_can_be_tried_from_its_step_in_view_of_a_phone(open_page, cli):
    log = save("log.jsonl", simulated(3, 4, ["hands=3"]))
    graded = [each for each in cli("review", log, "--json", "--deals", 100).json["decisions"] if each["grade"]]
    page = open_page(log, viewport={"width": 360, "height": 640})
    steps = page.evaluate(
        "steps.flatMap((step, place) => (step.remarks?.some((told) => told.can_be_tried) ? [place] : []))"
    )
    assert len(steps) == len(graded) > page.locator("#coach > ul .remark, #coach > details:not(#bids) .remark").count()
    assert page.locator("#bids .remark").count() == 12

    latest = page.evaluate("places => places.sort((one, other) => steps[other].trick - steps[one].trick)[0]", steps)
    page.evaluate("place => show(place)", latest)
    page.locator("#remarks").get_by_text("Try it again").click()
    button, card = page.get_by_text("Show what happened"), page.locator(".held button.card:enabled").first
    before = button.bounding_box()
    assert page.locator(".felt").bounding_box()["y"] >= 0 and before["y"] + before["height"] <= 640
    card.click()
    assert page.inner_text("#remarks .verdict") and button.bounding_box() == before
