"""The main path of the phones and of the app in WebKit, which is what every browser on an iPhone is made of."""

import os
import shutil

import pytest

from spades_log.web.app.build import write_site
from tests.web.app_site import Site, stub_files
from tests.web.webkit import open_webkit

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]
_IS_READY = "window.spadesApp && document.querySelector('#starting').hidden"
_VERSION = "document.querySelector('meta[name=version]')?.content"


@pytest.fixture
def webkit(tmp_path):
    if not (shutil.which("WebKitWebDriver") and shutil.which("Xvfb")):
        missing = "WebKit is missing: apt-get install webkit2gtk-driver xvfb"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(missing)
    with open_webkit(tmp_path) as phone:
        yield phone


def test_a_phone_starts_a_game_scores_a_hand_and_hears_another_phone(webkit, serve):
    server = serve()
    webkit.open(server.url)
    webkit.start_game("Ann", "Bob")
    webkit.tap(4, 7, 8)
    webkit.sees("71")
    script = server.script()
    script.send("5 6")
    script.send("tally ann 7")
    webkit.sees("123")


def test_the_app_installs_keeps_a_hand_with_its_site_gone_and_opens_a_replay(webkit, site):
    webkit.open(site.url)
    webkit.start_game("Ann", "Bob")
    webkit.tap(4, 7, 8, 5)
    site.stop()
    webkit.reload()
    webkit.wait_until(_IS_READY)
    webkit.tap(6, 7)
    webkit.sees("123")

    webkit.evaluate("void (location.hash = '#past')")
    webkit.click("[href^='replay?']")
    with webkit.in_the_frame():
        webkit.sees("123")
    webkit.evaluate("history.back()")
    webkit.wait_until("!document.querySelector('iframe') && !spadesApp.isStarting")


def test_the_app_goes_back_from_a_version_whose_shell_is_broken(webkit, tmp_path):
    files = stub_files()
    first = write_site(tmp_path / "built", files)
    site = Site(tmp_path / "built", tmp_path / "site")
    try:
        webkit.open(site.url)
        webkit.tap("End")
        broken = write_site(site.folder, files | {"shell.js": b"not a program"})
        webkit.reload()
        webkit.wait_until("document.querySelector('html.new-version')")
        webkit.reload()
        assert webkit.evaluate(_VERSION) == broken
        webkit.wait_until(f"{_VERSION} === arguments[0] && {_IS_READY}", first)
        webkit.sees("Taps: 1.")
    finally:
        site.stop()
