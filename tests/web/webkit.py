"""WebKitGTK on a virtual screen, driven over WebDriver. Playwright can drive only its own build of WebKit."""

import http.client
import json
import os
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress

_PATIENCE = 120


def _wait_for(get, what):
    deadline = time.monotonic() + _PATIENCE
    while not (value := get()):
        assert time.monotonic() < deadline, f"WebKit never had {what}"
        time.sleep(0.1)
    return value


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def _running(command, **options):
    """It is killed at the end, with all that it has started."""
    with subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def open_webkit(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ExitStack() as stack:
        screen = stack.enter_context(
            subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True)
        )
        stack.callback(screen.terminate)
        # It keeps its files in the folder, and draws without OpenGL, which is slow with no graphics card.
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "DISPLAY": f":{screen.stdout.readline().strip()}",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
            "NO_AT_BRIDGE": "1",
        }
        stack.enter_context(_running(["WebKitWebDriver", "--host=127.0.0.1", f"--port={port}"], env=environment))
        _wait_for(lambda: _is_listening(port), "a driver")
        yield WebKitPhone(port)


class WebKitPhone:
    def __init__(self, port):
        self._port, self._session = port, "/session"
        self._session += "/" + self._post("", capabilities={})["sessionId"]

    def _post(self, path, **body):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=_PATIENCE)
        connection.request("POST", self._session + path, json.dumps(body))
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value
        return value

    def open(self, url):
        self._post("/url", url=url)

    def reload(self):
        self._post("/refresh")

    def evaluate(self, expression, *args):
        return self._post("/execute/sync", script=f"return {expression}", args=args)

    def wait_until(self, expression, *args):
        return _wait_for(lambda: self.evaluate(expression, *args), f"{expression} {args}")

    def sees(self, words):
        self.wait_until("document.body.innerText.includes(arguments[0])", words)

    def _element(self, expression, *args):
        [element] = self.wait_until(expression, *args).values()
        return f"/element/{element}"

    def click(self, selector, words=""):
        """The first such element that has just these words, or with none the first of all."""
        find = """[...document.querySelectorAll(arguments[0])].find(
          (each) => !arguments[1] || each.innerText.trim() === arguments[1])"""
        self._post(f"{self._element(find, selector, words)}/click")

    def tap(self, *names):
        for name in names:
            self.wait_until("document.querySelector('#screen > *')?.toggleAttribute('data-old', true)")
            # Two clicks in one place would be taken for a finger that bounced.
            time.sleep(0.5)
            self.click("#screen :is(button, a)", str(name))
            self.wait_until("!document.querySelector('[data-old], .saving')")

    def start_game(self, *players):
        self.tap("New game")
        for name in players:
            field = self._element("document.querySelector('[name=p]')")
            self._post(f"{field}/value", text=name)
            self.tap("Add")
        self.tap("Start the game")

    @contextmanager
    def in_the_frame(self):
        self._post("/frame", id=self.wait_until("document.querySelector('iframe')"))
        yield
        self._post("/frame", id=None)
