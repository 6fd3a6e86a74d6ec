"""The app, built as `make app` builds it, and installed in Chromium."""

import gzip
import json
from contextlib import suppress

import pytest

from spades_log.web.app.build import size_at_the_start
from tests.helpers import SAMPLES
from tests.web.app_site import AppPhone

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
_SHARE_SHEET = """
navigator.canShare = () => true;
navigator.share = async ({ files, text }) => {
  if (window.declines) throw new DOMException("", "AbortError");
  window.shared = text || [files[0].name, await files[0].text()];
};
"""
# In its worker an iPad passes for a Mac. These are the two uses of WebAssembly that crash it.
_AN_IPADS_WORKER = b"""
Object.defineProperty(navigator, "platform", { value: "MacIntel" });
WebAssembly.compile = () => { throw new Error("This crashes iOS 18"); };
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, given) {
    const instance = new Instance(...given);
    if (instance.exports.trampoline_call) throw new Error("This crashes iOS 18");
    return instance;
  },
});
"""
_AN_IPAD = "Object.defineProperty(navigator, 'maxTouchPoints', { value: 5 });"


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
    assert size_at_the_start(built) <= 12_000_000
    at_the_start = [path for path, _ in json.loads((built / "python.json").read_bytes())]
    assert not [path for path in at_the_start if path.startswith("/app/numpy/") or path.endswith(".npz")]
    assert "NumPy Developers" in gzip.decompress((built / "numpy-licences.html.gzip").read_bytes()).decode()
    licences = (built / "licences.html").read_text("utf-8")
    assert all(name in licences for name in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "pydantic_core"))


def test_a_whole_game_is_played_offline_through_a_kill_and_imports_as_if_typed(launch, site, cli, home):
    phone = launch()
    assert phone.context.new_cdp_session(phone.page).send("Page.getInstallabilityErrors") == {
        "installabilityErrors": []
    }
    site.stop()
    phone.context.set_offline(True)
    phone.start_game("Ann", "Bob")
    phone.tap(4, 9, "Each card")
    for card in ("KH", "AH", "2D"):
        phone.tap_card(card)
    phone.kill()

    phone = launch()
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

    phone.tap("More")
    phone.page.get_by_role("link", name="Replay this game").click()
    replay = phone.page.frame_locator("#page")
    replay.get_by_text("Ann won, 540 to 195").first.wait_for()
    replay.get_by_role("button", name="Next", exact=True).click()
    replay.locator("a.back").click()
    phone.page.wait_for_selector("#page", state="detached")
    phone.tap("‹ Back")
    assert "After hand 6: 540 to 195" in phone.page.get_attribute("[data-share]", "data-share")

    assert "1 new" in cli("import", file).out and "1 unchanged" in cli("import", file).out
    cli("record", "typed.jsonl", "--players", "Ann,Bob", stdin="\n".join(lines))
    assert file.suffix == ".txt" and audit(cli) == audit(cli, "typed.jsonl")


def test_games_go_through_the_share_sheet_and_into_an_ipad(launch, site, cli):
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
    site.put_before("worker.js", _AN_IPADS_WORKER)
    other = launch("other", script=_AN_IPAD)
    other.go("#past")
    for words in ("Added 2 games", "2 games were here already"):
        other.page.set_input_files("[data-upload]", name)
        other.sees(words)
    other.sees("Zoë")
    other.sees("<b>Al")
