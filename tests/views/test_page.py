"""The page, driven in a real Chromium."""

from pathlib import Path

import pytest

from spades_log.game.events import NewHand, Note
from tests.helpers import SAMPLES, game_of, save, simulated


@pytest.fixture
def open_page(browser, cli):
    trouble = []

    def opened(log, **options):
        cli("replay", log, "--html", "page.html")
        page = browser.new_page(**options)
        page.on("pageerror", trouble.append)
        page.on("console", trouble.append)
        page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
        page.goto(Path("page.html").absolute().as_uri())
        return page

    yield opened
    assert not trouble


def test_keys_step_through_the_draw_and_the_tricks(open_page):
    page = open_page(SAMPLES / "clean.jsonl")
    page.keyboard.press("ArrowRight")
    assert "keeps" in page.inner_text("#caption") and page.locator(".held .card").count() == 1
    page.keyboard.press("Shift+ArrowRight")
    assert page.inner_text("#where") == "Hand 1, trick 1"
    assert (page.locator(".held .card").count(), page.locator(".played .card").count()) == (25, 1)
    page.keyboard.press("n")
    assert page.inner_text("#where") == "Hand 2"
    assert page.locator("svg .penalty").count() and page.locator("svg circle").count()


def test_findings_and_review_remarks_jump_to_their_card(open_page, cli):
    [finding] = cli("audit", SAMPLES / "revoke.jsonl", "--json", status=1).json["games"][0]["findings"]
    page = open_page(SAMPLES / "revoke.jsonl")
    page.click("#findings .jump")
    assert (page.inner_text("#where"), page.inner_text("#remarks")) == (
        f"Hand 1, trick {finding['trick']}",
        finding["message"],
    )
    moment = cli("review", SAMPLES / "clean.jsonl", "--json").json["costliest"][0]
    page = open_page(SAMPLES / "clean.jsonl")
    page.click("#review .jump")
    assert page.inner_text("#where") == f"Hand {moment['hand']}, trick {moment['trick']}"
    assert page.inner_text("#caption").startswith(f"{moment['player']} plays")


@pytest.mark.parametrize("sample", ["clean", "disputed", "partners"])
def test_on_a_dark_phone_it_fits_and_steps_by_tap(open_page, sample):
    page = open_page(
        SAMPLES / f"{sample}.jsonl", viewport={"width": 360, "height": 700}, has_touch=True, color_scheme="dark"
    )
    before = page.inner_text("#caption")
    page.tap(".felt")
    assert page.inner_text("#caption") != before
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 24, 27)"


def test_names_and_notes_stay_text(open_page):
    name, note = "<img src=x onerror=alert(1)>", "</script><script>throw 1</script><!--"
    page = open_page(save("log.jsonl", game_of(NewHand(), Note(note), players=(name, "{{7*7}}"))))
    page.keyboard.press("ArrowRight")
    assert (page.inner_text("#caption"), page.locator("img").count()) == (f"Note: {note}", 0)
    assert page.locator(".who b").all_inner_texts() == [name, "{{7*7}}"]


@pytest.mark.parametrize(("seats", "rules", "held"), [(3, ["high_trumps=BJ,LJ"], 54), (4, ["solo=true"], 52)])
def test_a_game_of_three_or_four_sides_fits_a_phone(open_page, seats, rules, held):
    page = open_page(save("log.jsonl", simulated(1, seats, rules)), viewport={"width": 360, "height": 700})
    assert (page.locator("polyline").count(), page.locator(".held .card").count()) == (seats, held)
    assert page.evaluate("document.querySelector('.scrolls').scrollWidth <= 360")
