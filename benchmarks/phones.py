"""The server, on loopback. Each phone does what the page does: it hears a version, and then asks for its screen."""

import http.client
import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle
from pathlib import Path
from random import Random
from statistics import median, quantiles
from urllib.parse import urlsplit

from benchmarks.timing import SPADES_LOG, fact, ratio
from spades_log.analysis.bots.simulate import simulated_game
from spades_log.log.events import BidEvent, Play
from spades_log.log.writer import log_bytes
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame
from tests.generators.logs import with_times

TABLES, _TAPS, _GAMES_ADDED = 12, 40, 300
_IDS = count()


class Server:
    def __init__(self, *args: object, home: Path | None = None) -> None:
        command = [*SPADES_LOG, "serve", "--host", "127.0.0.1", "--port", "0", *map(str, args)]
        environment = os.environ | ({"SPADES_LOG_HOME": str(home)} if home else {})
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=environment
        )
        self.address = urlsplit(self.process.stdout.readline().strip())

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()

    def mebibytes(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


class Phone:
    def __init__(self, server: Server, game_id: str = "") -> None:
        self._port, self._headers, self.game_id = server.address.port, {}, game_id
        self._connection = http.client.HTTPConnection("127.0.0.1", self._port)
        self._connection.request("GET", f"/?{server.address.query}")
        with self._connection.getresponse() as answer:
            self._headers = {"Cookie": answer.headers["set-cookie"].partition(";")[0]}
        self.version = json.loads(self.ask(f"/api/game?game={game_id}"))["version"] if game_id else 0

    def ask(self, path: str, body: str | bytes | None = None) -> bytes:
        try:
            self._connection.request("POST" if body else "GET", path, body, self._headers)
            answer = self._connection.getresponse()
        except ConnectionError:
            # As a browser does, when the server has closed an idle connection.
            self._connection.close()
            self._connection.request("POST" if body else "GET", path, body, self._headers)
            answer = self._connection.getresponse()
        if answer.status != 200:
            raise SystemExit(f"{path} {body!r:.200}: {answer.read()!r}")
        return answer.read()

    def start(self, players: object, **fields: object) -> str:
        answer = json.loads(self.ask("/api/games", json.dumps({"id": str(next(_IDS)), "players": players, **fields})))
        self.game_id, self.version = answer["game"], answer["version"]
        return self.game_id

    def tap(self, **fields: object) -> None:
        body = json.dumps({"id": str(next(_IDS)), "game": self.game_id, "version": self.version, **fields})
        self.version = json.loads(self.ask("/api/moves", body))["version"]

    def listen(self, screen: str = "table") -> http.client.HTTPConnection:
        stream = http.client.HTTPConnection("127.0.0.1", self._port)
        stream.request(
            "GET", f"/api/events?game={self.game_id}" if self.game_id else "/api/events?room=1", headers=self._headers
        )
        self._events, self._screen = stream.getresponse(), screen
        self.next_screen()
        return stream

    def next_screen(self) -> float:
        while not self._events.readline().startswith((b"data: {", b"event: redraw")):
            pass
        self.shown = self.ask(f"/screen/{self._screen}?game={self.game_id}")
        return time.perf_counter()


def serve(folder: Path) -> None:
    _a_full_room(folder)
    _while_games_are_added(folder)
    _a_hundred_games(folder)


def _a_full_room(folder: Path) -> None:
    """Each table is in its eighth hand, every phone holds its player's cards, and a card comes every two seconds."""
    games = [
        judge(simulated_game(4, number, 4, {"target": 2000, "hands": 9, "blind_nil": 0})) for number in range(TABLES)
    ]
    (folder / "room" / "games").mkdir(parents=True)
    for game in games:
        events = [game.timeline.game, *game.events[: game.hands[7].span.start]]
        (folder / "room" / "games" / f"{game.id}.jsonl").write_bytes(log_bytes(with_times(events)))
    finished = [simulated_game(5, number, 4) for number in range(20)]
    for timeline in finished:
        (folder / "room" / "games" / f"{timeline.game.id}.jsonl").write_bytes(
            log_bytes([timeline.game, *timeline.events])
        )
    with Server(home=folder / "room") as server, ThreadPoolExecutor(5 * TABLES + 1) as pool:
        tables = [[Phone(server, game.id) for _ in game.seating.seats] for game in games]
        for game, phones in zip(games, tables, strict=True):
            for seat, phone in enumerate(phones):
                phone.tap(
                    do="holds",
                    name=game.seating.players[seat],
                    cards=game.hands[7].moves.position.cards_played_by(seat),
                )
        streams = [phone.listen() for phones in tables for phone in phones]

        def play(game: JudgedGame, phones: list[Phone]) -> list[float]:
            scorer, rng, times, span = Phone(server, game.id), Random(game.id), [], game.hands[7].span
            for line in typed_moves(game.events[span.start : span.stop])[:_TAPS]:
                shown = [pool.submit(phone.next_screen) for phone in phones]
                time.sleep(rng.uniform(1, 3))
                start = time.perf_counter()
                scorer.tap(line=line)
                times.append(1000 * (max(each.result() for each in shown) - start))
            return times

        playing = [pool.submit(play, game, phones) for game, phones in zip(games, tables, strict=True)]
        reader = Phone(server)
        for timeline in cycle(finished):
            reader.ask(f"/replay?game={timeline.game.id}")
            if all(table.done() for table in playing):
                break
        times = [each for table in playing for each in table.result()]
        what = f"a tap to its table, {len(streams)} phones and a review"
        ratio(f"{what}: median", median(times), 100, 1, "ms")
        ratio(f"  99 in 100, of {len(times)}", quantiles(times, n=100)[-1], 300, 1, "ms")
        size = sum(len(reader.ask(path)) for path in ("/", "/app.css", "/app.js", f"/screen/table?game={games[0].id}"))
        fact("the table's page, with its style and script", f"{size / 1000:.0f} KB (target 100)")


def _while_games_are_added(folder: Path) -> None:
    """One table taps a card every 50 ms, and asks for its screen, until the other phone has its answer."""
    games = [simulated_game(6, number, 2, {"hands": 2}) for number in range(_GAMES_ADDED)]
    file = b"".join(log_bytes([timeline.game, *timeline.events]) for timeline in games)
    game = judge(simulated_game(4, 0, 4, {"target": 5000, "hands": 30, "blind_nil": 0}))
    with Server(home=folder / "adding") as server, ThreadPoolExecutor(1) as pool:
        scorer, times = Phone(server), []
        scorer.start(game.seating.players, rules=game.setup.options)
        scorer.ask(f"/screen/table?game={scorer.game_id}")
        added = pool.submit(Phone(server).ask, "/api/files", file)
        for line in typed_moves(game.events):
            # The tap after the answer counts too, since it is the first to meet the new games.
            is_last = added.done()
            time.sleep(0.05)
            start = time.perf_counter()
            scorer.tap(line=line)
            scorer.ask(f"/screen/table?game={scorer.game_id}")
            times.append(1000 * (time.perf_counter() - start))
            if is_last:
                break
        if f"Added {_GAMES_ADDED} games".encode() not in added.result():
            raise SystemExit(f"The games were not added: {added.result()!r}")
    fact(f"a tap at one table while another phone adds {_GAMES_ADDED} games", "")
    ratio(f"  the slowest of {len(times)}", max(times), 300, 1, "ms")


def _a_hundred_games(folder: Path) -> None:
    """Every card is recorded, a hand at a time."""
    sizes = []
    with Server(home=folder / "hundred") as server:
        phone = Phone(server)
        for number in range(100):
            game = judge(simulated_game(4, number, 2, {"blind_nil": 0}))
            phone.start(game.seating.players)
            for hand in game.hands:
                phone.tap(line=" ".join(typed_moves(game.events[hand.span.start : hand.span.stop])))
                phone.ask(f"/screen/table?game={phone.game_id}")
            for _ in range(10):
                phone.listen().close()
            sizes.append(server.mebibytes())
    ratio("memory, 100 games and 1,000 reconnections / 25", sizes[-1], sizes[24], 1.1, "MiB")


def typed_moves(events: object) -> list[str]:
    moves = [event for event in events if isinstance(event, BidEvent | Play)]
    return [
        move.card if isinstance(move, Play) else f"{'blind ' if move.blind else ''}{move.bid or 'nil'}"
        for move in moves
    ]
