"""The app in Chromium, beside the same Python run natively. It needs Node, Chromium and Playwright."""

import io
import itertools
import json
import os
import shutil
import subprocess
from pathlib import Path
from statistics import median, quantiles

from benchmarks.phones import typed_moves
from benchmarks.timing import cost, fact, python, ratio
from spades_log.analysis.bots.simulate import simulated_game
from spades_log.game.cards import STANDARD_CARDS
from spades_log.log.writer import event_json, log_bytes
from spades_log.web.app.build import build, size_at_the_start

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
# It times the taps that a bot answers next, up to the screen that has that answer.
_TIME_A_PRACTICE_GAME = """async (start) => {
  const find = (selector) => screen.querySelector(selector), placeShown = () => find(".practice").dataset.place;
  const until = async (isSo) => { while (!isSo()) await pause(4); };
  const nextPlace = (place = placeShown()) => until(() => placeShown() !== place);
  const reply = await (await spadesApp.answer("api/games", JSON.stringify({ ...start, id: newId() }))).json();
  await go(`?game=${reply.game}#table`);
  const answers = [], verdicts = [];
  while (true) {
    await until(() => find(".ask [data-tap], footer .next") && !isSending);
    let began = performance.now();
    if (find("[data-verdicts]")) {
      await until(() => find("[data-points-lost]"));
      verdicts.push(performance.now() - began);
    }
    if (find("h2.over")) return [answers, verdicts];
    await pause(1000);
    const choices = screen.querySelectorAll(".ask [data-tap]"), isABid = find(".ask .numbers");
    const endsTheTrick = find(".mine") && screen.querySelectorAll(".seat .empty").length === 1;
    began = performance.now();
    (choices[isABid ? 4 : 0] || find("footer .next")).click();
    await nextPlace();
    if (find("[data-pause='0']")) await nextPlace();
    if (choices.length && !endsTheTrick) answers.push(performance.now() - began);
  }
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
_TIME_THE_READING = """() => new MutationObserver(() => {
  if (!document.querySelector("#reading").hidden) window.began ??= performance.now();
}).observe(document.querySelector("#reading"), { attributeFilter: ["hidden"] })"""
_SECONDS_TO_READ = """() => {
  const cards = document.querySelectorAll(".fan .card").length;
  return cards && { cards, seconds: (performance.now() - began) / 1000 };
}"""
_TIME_THE_BIDS = """async ([game, hand]) => {
  const bids = [];
  const note = (html) => {
    const now = performance.now() / 1000, bid = bids.at(-1);
    if (bid) [bid.first, bid.last] = [bid.first ?? now - bid.start, now - bid.start];
    if (html.includes("is weighing the bid")) bids.push({ start: now });
  };
  await spadesApp.judgeBids(`verdicts?hand=${hand}`, game, note, () => {});
  note("");
  return bids.map(({ first, last }) => [first, last]);
}"""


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


def camera_in_the_app(folder: Path) -> None:
    """A drawn fan of 13, from the moment that its picture is chosen until its cards show. The first imports NumPy."""
    from playwright.sync_api import sync_playwright

    from tests.generators.photos.scenes import photo_of
    from tests.web.app_site import AppPhone, Site

    picture = io.BytesIO()
    photo_of([STANDARD_CARDS[::4]], seed=1, width=1600).save(picture, "JPEG")
    site = Site(built_app(folder), folder / "camera-site")
    with sync_playwright() as playwright:
        phone = AppPhone(playwright.chromium, folder / "camera", site.url)
        phone.sees("The camera and the coach are ready")
        phone.start_game("Ann", "Bob")
        phone.tap(6, 7, "Or photograph the cards as played")
        phone.page.evaluate(_TIME_THE_READING)
        for which in ("the first", "the next"):
            with phone.page.expect_file_chooser() as chooser:
                phone.page.get_by_role("button", name="Take a photo").click()
            chooser.value.set_files({"name": "fan.jpg", "mimeType": "image/jpeg", "buffer": picture.getvalue()})
            read = phone.page.wait_for_function(_SECONDS_TO_READ, polling=20).json_value()
            ratio(f"one fan in the app, {which}: {read['cards']} cards", read["seconds"], 5, 1)
            phone.page.evaluate("delete window.began; localStorage.clear(); draw()")
        phone.context.close()
    site.stop()


def coach_in_the_app(folder: Path) -> None:
    """Each bid of some simulated hands, with the coach loaded: until its first words, and until its verdict."""
    from playwright.sync_api import sync_playwright

    from tests.web.app_site import AppPhone, Site

    site = Site(built_app(folder), folder / "coach-site")
    with sync_playwright() as playwright:
        phone = AppPhone(playwright.chromium, folder / "coach", site.url)
        phone.sees("The camera and the coach are ready")
        for seats in (2, 4):
            game = simulated_game(2, seats, seats, {"hands": 4})
            log = log_bytes([game.game, *game.events]).decode()
            phone.page.evaluate("text => spadesApp.answer('api/files', text)", log)
            # The first request loads the coach, and only its news is timed.
            bids = [bid for hand in range(1, 5) for bid in phone.page.evaluate(_TIME_THE_BIDS, [game.game.id, hand])]
            for name, seconds in zip(("first words", "verdict"), zip(*bids, strict=True), strict=True):
                words = f"median {median(seconds):.1f} s, slowest {max(seconds):.1f} s, of {len(seconds)} bids"
                fact(f"a bid's {name} in the app, {seats} players", f"{words} (target: the first in 3 s)")
        phone.context.close()
    site.stop()


def practice_in_the_app(folder: Path) -> None:
    """Games against the bots through the page itself, offline, with a second's thought before each tap."""
    from playwright.sync_api import sync_playwright

    from tests.web.app_site import AppPhone, Site

    site = Site(built_app(folder), folder / "practice-site")
    with sync_playwright() as playwright:
        phone = AppPhone(playwright.chromium, folder / "practice", site.url)
        phone.sees("The camera and the coach are ready")
        site.stop()
        for (level, target), seats in itertools.product((("good", 200), ("coach", 1000)), (2, 4)):
            start = {"uncounted": "practice", "level": level, "seats": seats, "seed": 1, "rules": {"hands": 2}}
            answers, verdicts = phone.page.evaluate(_TIME_A_PRACTICE_GAME, start)
            ratio(f"{level} answers a tap in the app, {seats} players", median(answers), target, 1, "ms")
            words = f"{quantiles(answers, n=10)[-1]:.0f} and {max(answers):.0f} ms, of {len(answers)} taps"
            fact("  the ninth in ten, and the slowest", words)
            fact("  a hand's whole verdict", f"{max(verdicts) / 1000:.1f} s at most, of {len(verdicts)}")
        phone.context.close()


def app(folder: Path) -> None:
    from playwright.sync_api import sync_playwright

    from tests.web.app_site import AppPhone, Site

    built = built_app(folder)
    at_the_start, in_all = size_at_the_start(built), sum(file.stat().st_size for file in built.iterdir())
    ratio("the app, compressed: what it starts with", at_the_start / 1e6, 12, 1, "MB")
    fact("  and what it fetches afterwards", f"{(in_all - at_the_start) / 1e6:.1f} MB")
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
