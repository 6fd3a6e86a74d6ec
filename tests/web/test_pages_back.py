"""The replay and the club's page: what comes first, and where Back goes."""

import pytest

from tests.helpers import SAMPLES, first_hand, save

pytestmark = pytest.mark.slow


def test_back_goes_where_one_came_from_however_far_into_the_page(serve, phone, cli):
    cli("load", SAMPLES / "disputed.jsonl")
    server = serve()
    page = phone(server, width=320).page
    back, club = page.get_by_role("link", name="‹ Back"), f"http://127.0.0.1:{server.port}/club"
    page.goto(club)
    page.get_by_role("link", name="Bob", exact=True).click()
    page.get_by_role("link", name="Beat Ann").click()
    page.click("#findings .jump")
    page.reload()
    assert page.evaluate("[...document.querySelectorAll('html, .scrolls')].every(e => e.scrollWidth <= e.clientWidth)")
    back.click()
    page.wait_for_url(f"{club}#player-Bob")
    page.locator("#player-Bob").get_by_text("More figures").click()
    page.get_by_role("link", name="Ann", exact=True).click()
    back.click()
    page.wait_for_url(f"{club}#player-Bob")

    alone = page.context.new_page()
    alone.goto(f"http://127.0.0.1:{server.port}/replay?game=disputed")
    alone.get_by_role("link", name="‹ Back").click()
    alone.wait_for_selector("#screen[data-version]")
    assert "game=disputed" in alone.url


def test_the_replay_has_what_mattered_and_then_the_cards_with_no_gap(browser, cli, tmp_path):
    cli("replay", save("log.jsonl", first_hand(1, 4)), "--html", tmp_path / "game.html", "--deals", 50)
    page = browser.new_page(viewport={"width": 320, "height": 900})
    page.goto((tmp_path / "game.html").as_uri())
    parts = [page.locator(part).bounding_box() for part in ("header", "#coach", "#where", "#chart")]
    keys = page.locator(".keys").bounding_box()
    assert [part["y"] for part in parts] == sorted(part["y"] for part in parts)
    for above, below in ((parts[0], parts[1]), (parts[1], parts[2]), (keys, parts[3])):
        assert below["y"] - above["y"] - above["height"] < 40
    assert page.evaluate("[...document.querySelectorAll('html, .scrolls')].every(e => e.scrollWidth <= e.clientWidth)")
    page.close()
