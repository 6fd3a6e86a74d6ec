"""A hand from its photos, in Chromium: through `serve`, and in the app. The pictures are drawn."""

import io
import json
from functools import cache

import pytest

from spades_log.views.html.faces import faces_of_every_card
from tests.generators.photos.scenes import photo_of
from tests.web.app_site import AppPhone
from tests.web.test_fans import ANN, BOB

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
TYPED = "6 7 ah 2h 9h 5h 3h kh 3d kd qd 9d 4d ad 4c ac 5c tc 6c 8c jh 2s as 3s js 4s 9s 7s"
_NOTE_PROGRESS = """
window.shares = [];
new MutationObserver(() => shares.push(document.querySelector("#reading progress").value))
  .observe(document.querySelector("#reading"), { subtree: true, attributeFilter: ["value"] });
"""


@cache
def jpeg_of(*cards):
    file = io.BytesIO()
    photo_of([cards], seed=3, harshness=0.2).save(file, "JPEG", quality=92)
    return file.getvalue()


def give_picture(phone, button, data):
    """It says whether the camera was asked for, and not a saved picture."""
    with phone.page.expect_file_chooser() as chooser:
        phone.page.get_by_role("button", name=button).click()
    # Coming back from the camera draws the screen again.
    phone.page.evaluate("draw()")
    chooser.value.set_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": data})
    return chooser.value.element.get_attribute("capture") == "environment"


def enter_by_photos(phone):
    phone.tap(6, 7, "Or photograph the cards as played")
    assert not give_picture(phone, "Use a saved picture", b"a shopping list")
    phone.sees("not a picture")
    phone.page.get_by_role("button", name="OK").click()
    assert give_picture(phone, "Take a photo", jpeg_of(*ANN))
    phone.sees("Whose cards are these?")
    phone.tap("Ann", "‹ Back", "Or photograph the cards as played")
    phone.page.reload()
    phone.page.wait_for_function("() => !window.spadesApp?.isStarting && document.querySelector('.fan')")
    phone.page.evaluate(_NOTE_PROGRESS)
    give_picture(phone, "Next photo", jpeg_of(*BOB))
    phone.sees("It all fits. Ann took 7, Bob 6.")
    assert phone.page.url.endswith("#played?hand=1")
    phone.tap("Save the play")
    phone.sees("What does Ann bid?")
    assert not phone.page.evaluate("Object.keys(localStorage).filter((name) => name.startsWith('cards '))")


def plays_in(text):
    events = map(json.loads, text.splitlines())
    return [(event["player"], event["card"]) for event in events if event["type"] == "play"]


@pytest.fixture
def typed_plays(cli, tmp_path):
    cli("record", tmp_path / "typed.jsonl", "--players", "Ann,Bob", stdin=TYPED)
    plays = plays_in((tmp_path / "typed.jsonl").read_text("utf-8"))
    assert len(plays) == 26
    return plays


def test_a_hand_goes_in_by_its_bids_and_two_pictures_through_serve(serve_process, phone, tmp_path, typed_plays):
    server = serve_process(tmp_path / "photos.jsonl", "--players", "Ann,Bob")
    ann = phone(server)
    enter_by_photos(ann)
    assert plays_in((tmp_path / "photos.jsonl").read_text("utf-8")) == typed_plays

    ann.tap("My cards", "Ann", "Enter just my 13 cards")
    give_picture(ann, "take a photo", jpeg_of(*BOB))
    ann.sees("Save my cards")
    ann.tap("‹ Back")
    ann.page.get_by_role("link", name="Go on checking them").click()
    ann.page.get_by_role("link", name=faces_of_every_card()["7S"].spoken).click()
    ann.sees("Which card is it?")
    ann.tap_card("2C")
    ann.tap("Save my cards")
    shown = {card.get_attribute("aria-label") for card in ann.page.locator(".own .card").all()}
    assert shown == {faces_of_every_card()[card].spoken for card in [*BOB[:12], "2C"]}


def test_a_hand_goes_in_by_its_bids_and_two_pictures_in_the_app_offline(browser, site, tmp_path, typed_plays):
    phone = AppPhone(browser.browser_type, tmp_path / "phone", site.url)
    try:
        phone.sees("The camera and the coach are ready")
        site.stop()
        phone.context.set_offline(True)
        phone.start_game("Ann", "Bob")
        enter_by_photos(phone)
        assert any(0 < share < 1 for share in phone.page.evaluate("shares"))
        phone.tap("More")
        phone.open_group_with("Send it as a file")
        assert plays_in(phone.saved_file("Send it as a file").read_text("utf-8")) == typed_plays
        assert not phone.errors
    finally:
        phone.context.close()
