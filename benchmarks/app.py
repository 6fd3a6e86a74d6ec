"""The app in Chromium, beside the same Python run natively. It needs Node, Chromium and Playwright."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from statistics import median

from benchmarks.phones import typed_moves
from benchmarks.timing import cost, fact, python, ratio
from spades_log.analysis.bots.simulate import simulated_game
from spades_log.log.writer import event_json
from spades_log.web.app.build import build

_START = "from spades_log.web.app.routes import App; app = App(); app.answer('screen/table?game=', b'')"
_NATIVE_TAPS = """
import json, sys, time
from spades_log.web.app.routes import App
app = App()
def ask(url, body=None):
    text = json.loads(app.answer(url, json.dumps(body).encode()))["text"]
    app.is_in_mid_game()
    return text
reply = json.loads(ask("api/games", {"id": "start", "players": ["Ann", "Bob", "Cat", "Dan"]}))
for number, line in enumerate(json.loads(sys.argv[1])):
    start = time.perf_counter()
    tap = {"id": str(number), "game": reply["game"], "version": reply["version"], "line": line}
    reply = json.loads(ask("api/moves", tap))
    ask("screen/table?way=cards&game=" + reply["game"])
    print(1000 * (time.perf_counter() - start))
"""
_TAPS = """async (lines) => {
  const ask = async (url, body) => (await spadesApp.answer(url, JSON.stringify(body))).text();
  let reply = JSON.parse(await ask("api/games", { id: "start", players: ["Ann", "Bob", "Cat", "Dan"] }));
  const times = [];
  for (const [number, line] of lines.entries()) {
    const start = performance.now();
    reply = JSON.parse(await ask("api/moves", { id: String(number), game: reply.game, version: reply.version, line }));
    await ask(`screen/table?way=cards&game=${reply.game}`);
    times.push(performance.now() - start);
  }
  await go(`?game=${reply.game}#table`);
  return times;
}"""
_SECONDS_TO_SHOW = """async (place) => {
  const start = performance.now();
  await go(`#${place}`);
  if (!document.querySelector("#screen :is(.game, .profile)")) throw new Error("It did not show");
  return (performance.now() - start) / 1000;
}"""
_NOTE_THE_START = """
new MutationObserver(() => {
  if (document.querySelector("#screen[data-version]")) window.shownAfter ??= performance.now();
  if (window.spadesApp && !spadesApp.isStarting) ask("api/sent").then(() => (window.readyAfter ??= performance.now()));
}).observe(document, { subtree: true, attributes: true, attributeFilter: ["hidden", "data-version"] });
"""


def built_app(folder: Path) -> Path:
    built = Path(os.environ.get("BUILT_APP", folder / "app"))
    if not built.exists():
        build(built)
    return built


def many_games_in_the_app(folder: Path) -> None:
    """200 simulated games, 20 of them with every card. Each screen is the first tap after a fresh start."""
    from playwright.sync_api import sync_playwright

    from tests.generators.habits import season_file, sound
    from tests.web.app_site import AppPhone, Site

    by_count = season_file(folder / "by-count.jsonl", 1, ["Ann", "Bob"], 2, sound, games=180)
    with_cards = [simulated_game(1, number, 2, {}) for number in range(20)]
    lines = (json.dumps(event_json(event)) + "\n" for game in with_cards for event in (game.game, *game.events))
    site = Site(built_app(folder), folder / "many-games-site")
    with sync_playwright() as playwright:
        phone = AppPhone(playwright.chromium, folder / "many-games", site.url)
        phone.wait_for_python()
        for text in (by_count.read_text(), "".join(lines)):
            phone.page.evaluate("text => spadesApp.answer('api/files', text).then(() => draw())", text)
        phone.start_game("Ann", "Bob")
        for place in ("start", "past", "profile?player=Ann"):
            at_the_table = phone.page.url.partition("#")[0]
            phone.context.close()
            phone = AppPhone(playwright.chromium, folder / "many-games", at_the_table)
            phone.wait_for_python()
            ratio(f"200 games: #{place}", phone.page.evaluate(_SECONDS_TO_SHOW, place), 1, 1)
        phone.context.close()
    site.stop()


def app(folder: Path) -> None:
    from playwright.sync_api import sync_playwright

    from tests.web.app_site import AppPhone, Site

    built = built_app(folder)
    ratio("the app, compressed", sum(file.stat().st_size for file in built.iterdir()) / 1e6, 12, 1, "MB")
    lines = typed_moves(simulated_game(4, 1, 4, {"blind_nil": 0, "hands": 4}).events)
    native_taps = median(map(float, subprocess.check_output(python(_NATIVE_TAPS, json.dumps(lines))).split()))
    site, starts = Site(built, folder / "site"), []
    with sync_playwright() as playwright:
        phone = AppPhone(playwright.chromium, folder / "profile", site.url)
        ratio(
            "a card and its screen / natively, median", median(phone.page.evaluate(_TAPS, lines)), native_taps, 4, "ms"
        )
        phone.context.close()
        site.stop()
        for _ in range(5):
            native = cost(python(_START)).seconds
            phone = AppPhone(playwright.chromium, folder / "profile", site.url, _NOTE_THE_START)
            phone.page.wait_for_function("() => window.readyAfter", polling=200)
            starts.append([native, *phone.page.evaluate("[shownAfter / 1000, readyAfter / 1000]")])
            phone.context.close()
    shutil.rmtree(folder / "profile")
    native, shown, ready = map(min, zip(*starts, strict=True))
    fact("a return visit, offline: the last screen shows after", f"{shown:.2f} s")
    ratio("  it takes taps / the native start", ready, native, 3)
