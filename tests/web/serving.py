"""A server on loopback, and the two kinds of caller: a device that speaks HTTP, and a phone with a browser."""

import asyncio
import http.client
import json
import subprocess
import time
from argparse import ArgumentParser
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import uvicorn
from anyio.from_thread import start_blocking_portal

from spades_log.cli.common.options import names_and_rules
from spades_log.cli.serve import open_server
from spades_log.recorder.session import GameFilter
from spades_log.views.html.faces import faces_of_every_card
from tests.helpers import COMMAND

_IDS = count()
# What a phone lacks on plain HTTP, and localhost would hide.
_WITHOUT_SECURE_CONTEXT = """
for (const name of ["clipboard", "share", "serviceWorker", "wakeLock"]) delete Navigator.prototype[name];
delete Crypto.prototype.randomUUID; delete Crypto.prototype.subtle;
"""
_FLAGS = ArgumentParser()
_FLAGS.add_argument("file", nargs="?", type=Path)
_FLAGS.add_argument("--players")
_FLAGS.add_argument("--rule", action="append")
_FLAGS.add_argument("--table")
_FLAGS.add_argument("--new-key", action="store_true")


class Server:
    """What `serve` runs, in a thread of the test's own process."""

    def __init__(self, *args):
        self.args, self.port, self.is_running = [str(arg) for arg in args], 0, False
        self.start()

    def start(self, *more):
        self.url = self._launch([*self.args, *more])
        self.port, self.key, self.is_running = urlsplit(self.url).port, self.url.partition("key=")[2], True

    def stop(self):
        self.is_running = False
        self._halt()

    def restart(self, *more):
        self.stop()
        self.start(*more)

    def _launch(self, args):
        flags = _FLAGS.parse_args(args)
        wanted = GameFilter(*names_and_rules(flags.players, flags.rule, flags.table))
        with ExitStack() as stack:
            opened = stack.enter_context(open_server(flags.file, wanted, "127.0.0.1", self.port, flags.new_key))
            portal = stack.enter_context(start_blocking_portal())
            self.room, self._uvicorn, self.faults = opened.room, uvicorn.Server(opened.config), []
            opened.config.load()
            opened.config.loaded_app = partial(self._noting_faults, opened.config.loaded_app)
            portal.start_task_soon(self._uvicorn.serve, opened.sockets)
            while not self._uvicorn.started:
                time.sleep(0.001)
            stack.callback(portal.call, portal.stop, True)
            stack.callback(portal.call, self._drop_connections)
            self._stack = stack.pop_all()
        return opened.links[0]

    async def _noting_faults(self, app, *request):
        try:
            await app(*request)
        except Exception as fault:
            self.faults.append(fault)
            raise

    async def _drop_connections(self):
        for listener in self._uvicorn.servers:
            listener.close()
        for connection in list(self._uvicorn.server_state.connections):
            connection.transport.abort()
        await asyncio.gather(*self._uvicorn.server_state.tasks)

    def _halt(self):
        self._stack.close()
        assert not self.faults

    def script(self):
        return Device(self, {"Authorization": f"Bearer {self.key}"})

    def device(self):
        cookie = Device(self, {}).get(f"/?key={self.key}").headers["set-cookie"]
        return Device(self, {"Cookie": cookie.partition(";")[0]})


class ServerProcess(Server):
    """The command itself, for a test of a kill or of its workers. To stop it is to kill it."""

    def _launch(self, args):
        command = [*COMMAND, "serve", "--host", "127.0.0.1", "--port", str(self.port), *args]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        url = self.process.stdout.readline().strip()
        assert url, self.process.stderr.read()
        return url

    def _halt(self):
        if self.process.returncode is None:
            self.process.kill()
            assert "Traceback" not in self.process.communicate()[1]


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Device(NamedTuple):
    server: Server
    headers: dict

    def get(self, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.server.port, timeout=60)
        connection.request("GET" if body is None else "POST", path, body, self.headers | headers)
        response = connection.getresponse()
        answer = Answer(response.status, response.headers, response.read().decode())
        connection.close()
        return answer

    @property
    def game(self):
        return self.get("/api/game").json

    def of(self, game_id):
        return self.get(f"/api/game?game={game_id}").json

    def start(self, *players, status=200, **fields):
        answer = self.get("/api/games", json.dumps({"id": f"tap {next(_IDS)}", "players": players, **fields}))
        assert answer.status == status, answer.text
        return answer.json.get("game")

    def send(self, line=None, status=200, **fields):
        tap = {"id": f"tap {next(_IDS)}", **({"line": line} if line else {}), **fields}
        if "version" not in tap:
            tap["version"] = (self.of(tap["game"]) if "game" in tap else self.game)["version"]
        answer = self.get("/api/moves", json.dumps(tap))
        assert status in (None, answer.status), answer.text
        return answer


class Phone:
    """It has a browser context, and so cookies, of its own."""

    def __init__(self, browser, server, width=390, height=664, joins=True, **options):
        """With `joins`, it picks the table if there is just one, as a player would."""
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        context.add_init_script(_WITHOUT_SECURE_CONTEXT)
        self.open(context.new_page(), server.url)
        tables = self.page.locator(".verdict + .games a")
        if joins and tables.count() == 1:
            self._and_wait(tables.click)

    def open(self, page, url):
        self.page, self.taps, self.errors = page, 0, []
        self.page.on("pageerror", self.errors.append)
        self.page.goto(url)
        self.page.wait_for_selector("#screen[data-version]")

    def tap(self, *names):
        for name in names:
            self.open_group_with(name)
            by_role = [
                self.page.get_by_role(role, name=str(name) if isinstance(name, int) else name, exact=True)
                for role in ("button", "link")
            ]
            self._and_wait(by_role[0].or_(by_role[1]).click)
            self.taps += 1

    def open_group_with(self, name):
        """Open the group of More that has this row, if it is in one that is closed."""
        row = self.page.get_by_text(str(name) if isinstance(name, int) else name, exact=True)
        group = self.page.locator(".more details:not([open])").filter(has=self.page.locator(".menu").filter(has=row))
        if group.count():
            group.locator("summary").click()
            self.taps += 1

    def tap_card(self, card):
        self._and_wait(self.page.locator(f"button[aria-label='{faces_of_every_card()[card].spoken}']").click)
        self.taps += 1

    def tick(self, cards):
        for card in cards:
            self.page.check(f"input[value='{card}']")

    def add_player(self, name):
        self.page.fill("[name=p]", name)
        self.tap("Add")

    def go(self, place):
        self._and_wait(lambda: self.page.evaluate("place => location.hash = place", place))

    def sees(self, words):
        self.page.get_by_text(words).locator("visible=true").first.wait_for()

    def catch_up_with(self, other):
        version = other.page.get_attribute("#screen", "data-version")
        self.page.wait_for_selector(f"#screen[data-version='{version}']")

    def _and_wait(self, action):
        """Until the screen has been drawn again, or a refusal is up."""
        self.page.evaluate("document.querySelector('#screen > *').dataset.old = 1")
        action()
        self.page.wait_for_function(
            "() => document.querySelector('dialog[open]') || !document.querySelector('[data-old], .saving')"
        )
