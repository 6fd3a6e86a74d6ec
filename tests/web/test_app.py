"""The app, built as `make app` builds it, and installed in Chromium. BUILT_APP names one that is built already."""

import json
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from filelock import FileLock

from spades_log.web.app.build import build
from tests.helpers import FOUR, SAMPLES
from tests.web.app_site import AppPhone, Site

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
_SHARE_SHEET = """
navigator.canShare = () => true;
navigator.share = async ({ files, text }) => {
  if (window.declines) throw new DOMException("", "AbortError");
  window.shared = text || [files[0].name, await files[0].text()];
};
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Node is missing, so the app is not built or tested.")
    if ready := os.environ.get("BUILT_APP"):
        return Path(ready)
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if os.environ.get("PYTEST_XDIST_WORKER") else shared
    with FileLock(shared / "app.lock"):
        if not (shared / "app" / "files.json").exists():
            build(shared / "app")
    return shared / "app"


@pytest.fixture
def site(built, tmp_path):
    site = Site(built, tmp_path / "site")
    yield site
    site.stop()


@pytest.fixture
def launch(browser, site, tmp_path):
    phones = []

    def launched(profile="phone", **options):
        phones.append(AppPhone(browser.browser_type, tmp_path / profile, site.url, **options))
        return phones[-1]

    yield launched
    for phone in phones:
        with suppress(Exception):
            phone.context.close()
        assert not phone.errors
        assert all(url.removeprefix("blob:").startswith(f"http://127.0.0.1:{site.port}/") for url in phone.requests)


def audit(cli, *args):
    [game] = cli("audit", *args, "--json").json["games"]
    return {key: value for key, value in game.items() if key not in ("id", "file", "line")}


def test_the_site_is_small_and_has_its_licences(built):
    assert sum(file.stat().st_size for file in built.iterdir()) <= 12_000_000
    licences = (built / "licences.html").read_text("utf-8")
    assert all(name in licences for name in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "pydantic_core"))


def test_a_whole_game_is_played_offline_through_a_kill_and_imports_as_if_typed(launch, site, cli, home):
    phone = launch()
    assert phone.context.new_cdp_session(phone.page).send("Page.getInstallabilityErrors") == {
        "installabilityErrors": []
    }
    phone.context.close()
    site.stop()
    phone = launch()
    phone.context.set_offline(True)
    phone.wait_for_python()
    phone.start_game("Ann", "Bob")
    phone.tap(4, 9, "Each card")
    for card in ("KH", "AH", "2D"):
        phone.tap_card(card)
    phone.kill()

    phone = launch()
    phone.wait_for_python()
    phone.sees("What does Bob play?")
    phone.tap_card("3D")
    phone.tap("Just the count", 9)
    lines = ["4 9 kh ah 2d 3d", "tally ann 9"]
    for hand in range(2, 7):
        bids = (9, 3) if hand % 2 == 0 else (3, 9)
        phone.tap(*bids, 9)
        lines += ["{} {}".format(*bids), "tally ann 9"]
    phone.sees("Ann won, 540 to 195")
    phone.sees("It is only on this phone")
    file = phone.saved_file("Send it as a file")
    phone.page.get_by_text("It is only on this phone").wait_for(state="detached")

    phone.page.get_by_role("link", name="Replay this game").click()
    phone.sees("needs a computer")
    phone.page.get_by_role("button", name="Next", exact=True).click()
    phone.page.get_by_role("link", name="‹ Back").click()
    phone.wait_for_python()
    phone.tap("Share the result")
    assert "After hand 6: 540 to 195" in phone.page.inner_text("#recap")

    assert "1 new" in cli("import", file).out and "1 unchanged" in cli("import", file).out
    cli("record", "typed.jsonl", "--players", "Ann,Bob", stdin="\n".join(lines))
    assert file.suffix == ".txt" and audit(cli) == audit(cli, "typed.jsonl")
    site.start()


def test_a_new_version_comes_whole_and_only_between_games(launch, site):
    def reopened(phone):
        phone.page.reload()
        phone.wait_for_python()
        return phone.page.evaluate("Boolean(window.isNewer)")

    phone = launch()
    phone.start_game(*FOUR)
    phone.tap(3, 3, 3, 3, 7, 2)
    site.publish_another_version()
    part = site.folder / "python.bin.gzip"
    whole = part.read_bytes()
    part.write_bytes((site.folder / "python_stdlib.zip.gzip").read_bytes())
    phone.tap("More", "Concede, or stop the game", "End it with no winner")
    assert not reopened(phone)
    phone.page.wait_for_timeout(3000)
    assert not reopened(phone)

    phone.tap(re.compile("Undo"))
    part.write_bytes(whole)
    assert not reopened(phone)
    phone.page.wait_for_selector("html.new-version")
    phone.context.close()
    phone = launch()
    assert not reopened(phone)
    phone.page.wait_for_selector("html.new-version")
    phone.tap(4, 3, 3, 6, "More", "Concede, or stop the game", "Someone concedes", "Bob & Dan")
    site.stop()
    assert reopened(phone)
    phone.sees("Ann & Cat won")
    phone.tap("Sheet")
    assert phone.page.locator(".sheet tbody").count() == 2
    site.start()


def test_a_tap_before_python_is_ready_waits_and_a_second_tab_is_turned_away(launch, site):
    phone = launch()
    phone.start_game("Ann", "Bob")
    phone.page.reload()
    phone.sees("What does Bob bid?")
    was_early = phone.page.evaluate("""() => {
      for (const _ of [1, 2]) [...document.querySelectorAll(".numbers button")][4].click();
      return spadesApp.isStarting;
    }""")
    assert was_early
    phone.sees("was not recorded")
    phone.sees("What does Ann bid?")

    second = phone.context.new_page()
    second.goto(site.url)
    second.get_by_text("open in another tab").wait_for()
    assert not second.locator("#screen button").count()
    phone.tap(7)
    second.get_by_role("button", name="Use it here instead").click()
    second.get_by_text("How many tricks did Ann take?").wait_for()
    phone.sees("open in another tab")


def test_a_new_version_that_cannot_start_gives_way_to_the_old_one(launch, site):
    phone = launch()
    phone.start_game("Ann", "Bob")
    phone.tap(4, 7, 8, "More", "Concede, or stop the game", "End it with no winner")
    version = phone.page.get_attribute("meta[name=version]", "content")
    site.publish_another_version("worker.js", b"not a program")
    phone.page.reload()
    phone.page.wait_for_selector("html.new-version")
    phone.wait_for_python()
    phone.page.reload(wait_until="commit")
    phone.page.wait_for_timeout(1000)
    phone.wait_for_python()
    phone.sees("71")
    assert phone.page.get_attribute("meta[name=version]", "content") == version
    phone.errors.clear()


def test_a_full_store_refuses_the_tap_and_keeps_the_game(launch, site):
    phone = launch()
    phone.start_game("Ann", "Bob")
    phone.tap(4)
    phone.context.close()
    phone = launch()
    devtools, origin = phone.context.new_cdp_session(phone.page), f"http://127.0.0.1:{site.port}"
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    phone.wait_for_python()
    phone.tap(7)
    phone.sees("no room left")
    phone.page.get_by_role("button", name="OK").click()
    phone.sees("What does Ann bid?")
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    phone.tap(8, 9)
    phone.sees("Bid 8, took 9")


def test_games_go_through_the_share_sheet_and_into_another_phone(launch, cli):
    phone = launch(script=_SHARE_SHEET + "navigator.standalone = false;")
    phone.sees("Install it before your first game")
    assert not phone.page.locator("[href=club]").count()
    phone.tap("Settle a quarrel over a paper pad")
    phone.add_player("Zoë")
    phone.add_player("<b>Al")
    phone.tap("Copy the pad")
    for name, bid, total in (("Zoë", "6", "61"), ("<b>Al", "6", "70")):
        phone.page.get_by_label(f"Bid of {name}").select_option(bid)
        phone.page.get_by_label(f"Total of {name}").fill(total)
    phone.page.get_by_label("Tricks of Zoë").select_option("7")
    phone.tap("Add hand 1", "Done")
    phone.sees("The pad gives <b>Al 70, but the hands add up to 60")
    assert "Hand 1: The pad gives <b>Al 70" in phone.page.get_attribute("[data-share]", "data-share")
    phone.tap("Keep as a game", "Today")

    phone.go("#past")
    for file, words in (("revoke.jsonl", "Added 1 game"), ("club.csv", "not a saved game")):
        phone.page.set_input_files("[data-upload]", SAMPLES / file)
        phone.sees(words)
    phone.page.get_by_role("button", name="OK").click()
    phone.go("#start")
    phone.page.evaluate("window.declines = true")
    phone.page.get_by_role("link", name="Send all my games").click()
    phone.page.wait_for_timeout(1000)
    phone.sees("1 game is only on this phone")
    phone.page.evaluate("window.declines = false")
    phone.tap("Send all my games as a file")
    assert "only on this phone" not in phone.page.inner_text("main")
    name, text = phone.page.evaluate("shared")
    with open(name, "w", encoding="utf-8") as file:
        file.write(text)
    assert "2 new" in cli("import", name).out and "2 unchanged" in cli("import", name).out
    assert [json.loads(line)["type"] for line in text.splitlines()].count("game") == 2

    phone.context.close()
    other = launch("other")
    other.go("#past")
    for words in ("Added 2 games", "2 games were here already"):
        other.page.set_input_files("[data-upload]", name)
        other.sees(words)
    other.sees("Zoë v <b>Al")
