"""The app's shell and workers in Chromium, around a stub for Python: versions, storage, tabs and pages."""

import shutil
from functools import cache

import pytest

from spades_log.web.app.build import write_site
from tests.web.app_site import Site, stub_files

pytestmark = pytest.mark.slow
_files = cache(stub_files)
_WAKE_LOCKS = """
window.locks = 0;
navigator.wakeLock.request = async () => (locks++, { release: () => locks-- });
"""
_LOSE_STORAGE = "indexedDB.open = () => { throw new DOMException('Connection lost', 'UnknownError'); };"
# By what is wrong with a version: its file, and what is put before that file's text.
_FAULTS = {
    "a shell that does not parse": ("shell.js", b"not a program"),
    "a page that throws": ("app.js", b"noSuchName;"),
    "a worker that does not parse": ("worker.js", b"not a program"),
    "WebAssembly that won't start": ("pyodide.asm.wasm", b"damaged"),
    "Python that draws no screen": ("worker.js", b"globalThis.failsAt = /screen/;"),
}


class Tab:
    def __init__(self, context, url):
        self.page, self.loads = context.new_page(), 0
        self.page.on("request", self._count_loads)
        self.page.goto(url, wait_until="commit")

    def _count_loads(self, request):
        if request.is_navigation_request() and request.frame == self.page.main_frame:
            self.loads += 1

    def sees(self, words):
        self.page.get_by_text(words).locator("visible=true").first.wait_for()

    def press(self, name):
        self.page.get_by_text(name, exact=True).click()

    def tap(self, name, count):
        self.press(name)
        self.sees(f"Taps: {count}.")

    def runs(self, version, taps):
        self.page.wait_for_selector(f"meta[name=version][content='{version}']", state="attached")
        self.page.wait_for_selector(f"body:has(#starting[hidden]) >> text=Taps: {taps}.")
        assert self.page.get_attribute("meta[name=version]", "content") == version

    def reopen(self):
        self.page.reload(wait_until="commit")

    def fetch_new_version(self):
        self.reopen()
        self.page.wait_for_selector("html.new-version")


@pytest.fixture
def site(tmp_path):
    (tmp_path / "empty").mkdir()
    site = Site(tmp_path / "empty", tmp_path / "site")
    yield site
    site.stop()


@pytest.fixture
def publish(site):
    def published(name="app.js", before=b"", **bundles):
        """Each bundle is given as the bytes of its one file."""
        groups = {bundle: {f"{bundle}.bin": data, f"{bundle}.json": b"[]"} for bundle, data in bundles.items()}
        return write_site(site.folder, _files() | {name: before + _files()[name]}, groups)

    return published


@pytest.fixture
def context(browser):
    with browser.new_context(viewport={"width": 390, "height": 664}) as context:
        context.set_default_timeout(60_000)
        yield context


@pytest.fixture
def first(publish):
    return publish()


@pytest.fixture
def tab(context, site, first):
    """The app, installed, with one finished game."""
    tab = Tab(context, site.url)
    tab.tap("End", 1)
    return tab


@pytest.mark.parametrize("fault", _FAULTS)
def test_the_old_version_goes_on_after_a_broken_one_and_takes_a_mended_one(tab, first, publish, fault):
    publish(*_FAULTS[fault])
    tab.fetch_new_version()
    tab.reopen()
    tab.runs(first, taps=1)
    tab.tap("End", 2)
    loads = tab.loads
    tab.reopen()
    tab.runs(first, taps=2)
    assert tab.loads == loads + 1

    mended = publish(before=b"// mended\n")
    tab.fetch_new_version()
    tab.reopen()
    tab.runs(mended, taps=2)


def test_a_version_that_cannot_save_gives_its_tap_to_the_old_one(tab, first, publish):
    broken = publish("worker.js", b"globalThis.failsAt = /api/;")
    tab.fetch_new_version()
    tab.reopen()
    tab.runs(broken, taps=1)
    tab.press("Bid")
    tab.runs(first, taps=2)


def test_a_version_that_hangs_gives_way_at_the_next_opening_or_after_a_wait(tab, first, publish):
    publish("pyodide.mjs", b"await new Promise(() => {});")
    tab.fetch_new_version()
    tab.reopen()
    tab.sees("Starting…")
    tab.reopen()
    tab.runs(first, taps=1)

    tab.page.wait_for_selector("html.new-version")
    tab.page.clock.install()
    with tab.page.expect_worker():
        tab.reopen()
    tab.page.clock.run_for(10_000)
    tab.sees("seconds")
    tab.page.clock.run_for(36_000)
    tab.runs(first, taps=1)


def test_a_version_that_has_saved_a_tap_stays_and_its_fault_lets_a_mended_one_in(tab, publish):
    faulty = publish("worker.js", b"globalThis.failsAt = /replay/;")
    tab.fetch_new_version()
    tab.reopen()
    tab.runs(faulty, taps=1)
    tab.tap("Bid", 2)
    mended = publish(before=b"// mended\n")
    tab.fetch_new_version()
    tab.press("Replay")
    tab.sees("Something went wrong")
    tab.runs(faulty, taps=2)
    tab.reopen()
    tab.runs(mended, taps=2)


@pytest.mark.parametrize(
    "fault", [_FAULTS["WebAssembly that won't start"], ("pyodide.mjs", b"await new Promise(() => {});")]
)
def test_a_first_version_that_never_started_is_replaced(context, site, publish, fault):
    publish(*fault)
    tab = Tab(context, site.url)
    tab.page.wait_for_event("worker")
    mended = publish()
    tab.reopen()
    tab.runs(mended, taps=0)


def test_a_service_worker_that_serves_nothing_is_not_installed(tab, first, site):
    script = site.folder / "service-worker.js"
    script.write_text(script.read_text("utf-8").replace('"index.html"', '"lost.html"'), "utf-8")
    outcome = tab.page.evaluate("""async () => {
      const worker = (await (await navigator.serviceWorker.ready).update()).installing;
      while (worker?.state === "installing") await new Promise((resolve) => (worker.onstatechange = resolve));
      return worker?.state ?? "redundant";
    }""")
    assert outcome == "redundant"
    site.stop()
    tab.reopen()
    tab.runs(first, taps=1)


def test_a_new_version_comes_whole_and_only_between_games(tab, first, site, publish):
    newer = publish(before=b"// newer\n")
    (site.folder / "python.json").write_text("of another version")
    with tab.page.expect_console_message(lambda message: "python.json is not of version" in message.text):
        tab.reopen()
    tab.reopen()
    tab.runs(first, taps=1)

    tab.tap("Bid", 2)
    publish(before=b"// newer\n")
    tab.fetch_new_version()
    tab.fetch_new_version()
    tab.runs(first, taps=2)
    tab.tap("End", 3)
    site.stop()
    tab.reopen()
    tab.runs(newer, taps=3)


def test_lost_storage_costs_one_reload_and_no_tap(tab, first):
    for taps in (2, 3):
        tab.page.workers[-1].evaluate(f"() => {{ {_LOSE_STORAGE} }}")
        loads = tab.loads
        tab.press("Bid")
        tab.runs(first, taps)
        assert tab.loads == loads + 1


def test_storage_that_stays_broken_is_said_after_one_reload(context, site, publish):
    publish("worker.js", b"IDBObjectStore.prototype.put = () => { throw new DOMException('', 'UnknownError'); };")
    tab = Tab(context, site.url)
    tab.press("Bid")
    tab.sees("storage is not answering")
    tab.sees("Taps: 0.")
    assert tab.loads == 2


def test_a_full_store_refuses_the_tap_and_keeps_the_game(browser, site, first, tmp_path):
    def launched():
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        return browser.browser_type.launch_persistent_context(tmp_path / "phone", executable_path=chromium)

    with launched() as context:
        Tab(context, site.url).tap("Bid", 1)
    # Chromium asks for the quota only at a launch's first write.
    with launched() as context:
        tab = Tab(context, site.url)
        devtools, origin = context.new_cdp_session(tab.page), f"http://127.0.0.1:{site.port}"
        devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
        tab.press("Bid")
        tab.sees("no room left")
        tab.press("OK")
        tab.sees("Taps: 1.")
        devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
        tab.tap("Bid", 2)
        assert tab.loads == 1


def test_a_game_that_cannot_be_shown_leads_to_the_first_screen(context, site, publish):
    publish("worker.js", b"globalThis.failsAt = /table/;")
    tab = Tab(context, site.url)
    tab.sees("could not show that game")
    tab.sees("The first screen")


def test_it_starts_under_another_projects_service_worker(context, site, first):
    (site.root / "index.html").write_text("<p>Another project")
    (site.root / "theirs.js").write_text("onfetch = (event) => event.respondWith(fetch(event.request));")
    other = Tab(context, f"http://127.0.0.1:{site.port}/")
    other.page.evaluate("navigator.serviceWorker.register('theirs.js').then(() => navigator.serviceWorker.ready)")
    tab = Tab(context, site.url)
    tab.tap("Bid", 1)
    site.stop()
    tab.reopen()
    tab.runs(first, taps=1)


def test_a_first_download_that_stalls_or_fails_is_said_and_tried_again(context, site, first):
    context.clock.install()
    site.is_flowing.clear()
    tab = Tab(context, site.url)
    tab.sees("MB. After this it needs no network")
    while not tab.page.get_by_text("could not be fetched").count():
        context.clock.run_for(21_000)
    site.is_flowing.set()
    (site.folder / "python.bin").write_text("cut short")
    with tab.page.expect_console_message(lambda message: "python.bin is not of version" in message.text):
        tab.press("Try again")
    (site.folder / "python.bin").write_text("")
    tab.press("Try again")
    tab.runs(first, taps=0)


def test_the_tab_that_asks_gets_the_games_and_keeps_them_through_a_reload(context, site, first, tab):
    second, third = Tab(context, site.url), Tab(context, site.url)
    second.sees("open in another tab")
    assert not second.page.locator("#screen button").count()
    third.press("Use it here instead")
    third.runs(first, taps=1)
    third.reopen()
    third.runs(first, taps=1)
    third.tap("Bid", 2)
    for other in (tab, second):
        other.sees("open in another tab")
    second.page.close()
    third.page.close()
    tab.runs(first, taps=2)


def test_a_tap_before_python_is_ready_waits(context, site, publish):
    publish("pyodide.mjs", b"await new Promise((resolve) => (globalThis.goOn = resolve));")
    tab = Tab(context, site.url)
    let_python_start = "async () => { while (!self.goOn) await new Promise((r) => setTimeout(r, 20)); goOn(); }"
    tab.page.wait_for_event("worker").evaluate(let_python_start)
    tab.tap("Bid", 1)
    with tab.page.expect_worker() as starting:
        tab.reopen()
    tab.press("Bid")
    tab.press("End")
    tab.sees("“End” was not recorded")
    starting.value.evaluate(let_python_start)
    tab.sees("Taps: 2.")


def test_back_from_a_replay_or_the_licences_starts_nothing_again(tab):
    worker, page = tab.page.workers[-1], tab.page.frame_locator("#page")
    tab.press("Replay")
    page.get_by_text("Jump").click()
    page.get_by_text("Jump made").wait_for()
    page.get_by_text("To the row").click()
    page.locator("#row:target").wait_for(state="attached")
    tab.page.evaluate("history.back()")
    tab.press("Licences")
    page.get_by_text("What the app is made of").wait_for()
    page.get_by_text("Back").click()
    tab.tap("Bid", 2)
    assert tab.page.workers == [worker] and tab.loads == 1


def test_adding_many_games_shows_that_it_is_working(tab):
    tab.page.set_input_files("[data-upload]", {"name": "games.txt", "mimeType": "text/plain", "buffer": b"{}"})
    tab.page.wait_for_selector("#starting:has(progress:not([hidden])) >> text=Adding the games")
    tab.sees("Done.")
    assert tab.page.is_hidden("#starting")


def test_the_screen_stays_on_during_a_game_and_an_ipad_is_known_in_the_worker(context, site, first):
    context.add_init_script(_WAKE_LOCKS + "Object.defineProperty(navigator, 'maxTouchPoints', { value: 5 });")
    context.clock.install()
    tab = Tab(context, site.url)
    tab.sees("Touch points: 5.")
    held = [tab.page.evaluate("locks")]
    for taps, name in enumerate(("Bid", "Bid", "End", "Bid"), 1):
        tab.tap(name, taps)
        held.append(tab.page.evaluate("locks"))
    context.clock.fast_forward("21:00")
    assert [*held, tab.page.evaluate("locks")] == [0, 1, 1, 0, 1, 0]


def why_no_photo_is_read(tab):
    """The stub of Python answers a photo with a screen, so only a refusal is JSON."""
    return tab.page.evaluate("""async () => {
      const response = await spadesApp.readPixels(new ImageData(1, 1), "g", () => {});
      return response.ok ? null : (await response.json()).message;
    }""")


def test_the_app_starts_without_its_bundles_says_so_and_takes_only_whole_ones(context, site, publish):
    publish(numpy=b"numbers", vision=b"weights")
    (site.folder / "vision.bin").write_bytes(b"damaged")
    tab = Tab(context, site.url)
    tab.tap("End", 1)
    assert "has not fetched the camera yet" in why_no_photo_is_read(tab)
    context.set_offline(True)
    assert "has not fetched the camera yet" in tab.page.evaluate("spadesApp.whyNoCamera()")

    (site.folder / "vision.bin").write_bytes(b"weights")
    context.set_offline(False)
    tab.page.wait_for_selector("html.has-bundles")
    assert why_no_photo_is_read(tab) is None


def test_an_update_fetches_only_the_bundle_that_changed_and_both_versions_have_theirs_offline(context, site, publish):
    first = publish(numpy=b"numbers", vision=b"weights")
    tab = Tab(context, site.url)
    tab.tap("Bid", 1)
    tab.page.wait_for_selector("html.has-bundles")
    second = publish(numpy=b"numbers", vision=b"better weights")
    (site.folder / "numpy.bin").unlink()
    tab.fetch_new_version()
    site.stop()

    for version, taps, weights in ((first, 1, "weights"), (second, 2, "better weights")):
        tab.runs(version, taps)
        assert why_no_photo_is_read(tab) is None
        assert tab.page.evaluate(f"fetch('vision.bin?version={version}').then((file) => file.text())") == weights
        tab.tap("End", taps + 1)
        tab.reopen()
