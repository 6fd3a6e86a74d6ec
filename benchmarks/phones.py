"""The server, on loopback. Each phone does what the page does: it hears a version, and then asks for its screen."""

import http.client
import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from benchmarks.one_game import twelve_hands
from benchmarks.timing import SPADES_LOG, fact, ratio
from spades_log.analysis.bots.simulate import simulated_game
from spades_log.log.events import BidEvent, Play
from spades_log.log.writer import log_bytes
from tests.generators.logs import with_times

_PHONES, _TAPS = 8, 15
_IDS = count()


class _Server:
    def __init__(self, *args: object) -> None:
        command = [*SPADES_LOG, "serve", "--host", "127.0.0.1", "--port", "0", *map(str, args)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.address = urlsplit(self.process.stdout.readline().strip())

    def mebibytes(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


class _Phone:
    def __init__(self, server: _Server) -> None:
        self._port, self._headers = server.address.port, {}
        self._connection = http.client.HTTPConnection("127.0.0.1", self._port)
        self._connection.request("GET", f"/?{server.address.query}")
        with self._connection.getresponse() as answer:
            self._headers = {"Cookie": answer.headers["set-cookie"].partition(";")[0]}
        self.version = json.loads(self.ask("/api/game"))["version"]

    def ask(self, path: str, body: str | None = None) -> bytes:
        self._connection.request("POST" if body else "GET", path, body, self._headers)
        answer = self._connection.getresponse()
        if answer.status != 200:
            raise SystemExit(f"{path} {body}: {answer.read()!r}")
        return answer.read()

    def tap(self, **fields: object) -> None:
        body = json.dumps({"id": str(next(_IDS)), "version": self.version, **fields})
        self.version = json.loads(self.ask("/api/moves", body))["version"]

    def listen(self) -> http.client.HTTPConnection:
        stream = http.client.HTTPConnection("127.0.0.1", self._port)
        stream.request("GET", "/api/events", headers=self._headers)
        self._events = stream.getresponse()
        self.next_screen()
        return stream

    def next_screen(self) -> float:
        while not self._events.readline().startswith(b"data: {"):
            pass
        self.ask("/screen/table")
        return time.perf_counter()


def serve(folder: Path) -> None:
    _six_hundredth_move(folder)
    _a_long_evening()


def _six_hundredth_move(folder: Path) -> None:
    """Two of the phones hold their players' hidden cards, so the server keeps three views."""
    game, log = twelve_hands(), folder / "served.jsonl"
    hand = next(hand for hand in game.hands if hand.span.stop > 600 + _TAPS)
    log.write_bytes(log_bytes(with_times([game.timeline.game, *game.events[: hand.span.start]])))
    server = _Server(log)
    phones = [_Phone(server) for _ in range(_PHONES)]
    for seat, name in enumerate(game.seating.players):
        phones[seat].tap(do="holds", name=name, cards=hand.moves.position.cards_played_by(seat))
    scorer, times = _Phone(server), []
    streams = [phone.listen() for phone in phones]
    with ThreadPoolExecutor(_PHONES) as pool:
        for line in _lines(game.events[hand.span.start : hand.span.stop]):
            shown = [pool.submit(phone.next_screen) for phone in phones]
            time.sleep(0.05)
            start = time.perf_counter()
            scorer.tap(line=line)
            times.append(1000 * (max(each.result() for each in shown) - start))
    ratio(f"a tap at move 600, to all of {len(streams)} phones / target", median(times), 100, 1, "ms")
    size = sum(len(scorer.ask(path)) for path in ("/", "/app.css", "/app.js", "/screen/table"))
    fact("the table's page, with its style and script", f"{size / 1000:.0f} KB (target 100)")
    server.process.kill()


def _a_long_evening() -> None:
    server, sizes = _Server(), []
    phone = _Phone(server)
    for number in range(1, 11):
        phone.tap(do="new", players=["Ann", "Bob"], rules={"nil_exchange": 0})
        for line in _lines(simulated_game(4, number).events):
            phone.tap(line=line)
            phone.ask("/screen/table")
        for _ in range(100):
            phone.listen().close()
        sizes.append(server.mebibytes())
    ratio("memory, 10 games and 1,000 reconnections / 1 and 100", sizes[-1], sizes[0], 1.1, "MiB")
    server.process.kill()


def _lines(events: object) -> list[str]:
    moves = [event for event in events if isinstance(event, BidEvent | Play)]
    return [
        move.card if isinstance(move, Play) else f"{'blind ' if move.blind else ''}{move.bid or 'nil'}"
        for move in moves
    ]
