"""The app's site on loopback, under a sub-path, and a phone that keeps its storage from one launch to the next."""

import base64
import hashlib
import json
import os
import shutil
import signal
import threading
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from spades_log.web import screens
from spades_log.web.app.build import page_files
from tests.web.serving import Phone


def stub_files():
    """The app's own page, shell and workers, around a Python that starts at once."""
    return page_files() | {
        "pyodide.mjs": Path(__file__).with_name("stub_pyodide.mjs").read_bytes(),
        "pyodide.asm.wasm": b"\0asm\1\0\0\0",
        "python.json": b"[]",
        "python.bin": b"",
        "licences.html": screens.render("licences", licences=[]).encode(),
    }


class _Quiet(SimpleHTTPRequestHandler):
    def do_GET(self):
        if "python.bin" in self.path:
            self.server.is_flowing.wait()
        with suppress(ConnectionError):
            super().do_GET()

    def log_message(self, *_):
        pass


class Site:
    def __init__(self, built, root):
        self.folder, self.root, self.port = root / "our" / "club", root, 0
        # While this is clear, one file's download stalls.
        self.is_flowing = threading.Event()
        self.is_flowing.set()
        shutil.copytree(built, self.folder)
        self.start()

    def start(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), partial(_Quiet, directory=self.root))
        self._server.is_flowing = self.is_flowing
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/our/club/"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self.is_flowing.set()
        self._server.shutdown()
        self._server.server_close()

    def put_before(self, name, text):
        """Change a small file for those who have yet to install the app."""
        data = text + (self.folder / name).read_bytes()
        (self.folder / name).write_bytes(data)
        listing = json.loads((self.folder / "files.json").read_bytes())
        [listed] = [file for file in listing["files"] if file["name"] == name]
        listed["sha256"] = base64.b64encode(hashlib.sha256(data).digest()).decode()
        (self.folder / "files.json").write_text(json.dumps(listing))


class AppPhone(Phone):
    def __init__(self, browser_type, profile, url, script="", width=390):
        self._profile, self.requests = profile, []
        self.context = browser_type.launch_persistent_context(
            profile,
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            viewport={"width": width, "height": 664},
        )
        self.context.set_default_timeout(60_000)
        self.context.add_init_script(script)
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.open(self.context.pages[0], url)

    def wait_for_python(self):
        self.page.wait_for_function("() => window.spadesApp && !spadesApp.isStarting", polling=100)
        self.page.evaluate("draw()")

    def start_game(self, *players):
        self.tap("New game")
        for name in players:
            self.add_player(name)
        self.tap("Start the game")

    def saved_file(self, button):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=button).click()
        download.value.save_as(download.value.suggested_filename)
        self.page.get_by_role("button", name="I have sent it").click()
        return Path(download.value.suggested_filename)

    def kill(self):
        """Every process of this browser, with no chance to write anything."""
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if f"--user-data-dir={self._profile}".encode() in (process / "cmdline").read_bytes():
                    os.killpg(os.getpgid(int(process.name)), signal.SIGKILL)
