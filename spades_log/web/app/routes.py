"""The server's requests, answered inside one phone. `worker.js` calls this, and stores the home's files afterwards."""

import json
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from datetime import date
from http import HTTPStatus
from importlib.util import find_spec
from urllib.parse import parse_qsl, unquote, urlsplit

from spades_log.collection.games import Collection
from spades_log.collection.home import this_home
from spades_log.collection.index import GameCopy
from spades_log.errors import SpadesError
from spades_log.log.disk import write_whole
from spades_log.views.html.environment import templates
from spades_log.views.sentences.result import result_lines
from spades_log.web import screens
from spades_log.web.app.summary_cache import SummaryCache
from spades_log.web.handlers import Answer, Handlers, json_answer, screen_answer
from spades_log.web.params import Params
from spades_log.web.past_games import text_file_name
from spades_log.web.photos import read_pixels
from spades_log.web.players import profile_screen
from spades_log.web.room import Room
from spades_log.web.saved_state import StateFile
from spades_log.web.summaries import Summaries

# Every app is the same device, so a game that is sent in mid-hand shows its cards on the next phone too.
_DEVICE = "app"
# Seconds. A game that has been left for this long no longer holds back a new version.
_ABANDONED_AFTER = 12 * 3600


class _NeedsTheCoach(Exception):
    """The request has changed nothing. The shell loads the coach's bundles, and sends it again."""


class App:
    """The room of one phone. The templates know it as `app`."""

    def __init__(self, version: str = "") -> None:
        self._home, self._open = this_home(), ExitStack()
        # The digest of each version of a game that is known to be somewhere else too.
        self._sent_file = self._home.folder / "sent.json"
        screens.environment().globals["app"] = self
        self._room = self._open.enter_context(
            Room(Collection(self._home), StateFile(self._home.folder / "room.json", print), print)
        )
        self._room.think = _think
        self._cache = SummaryCache(self._home.folder / "summaries.cache", version)
        self._handlers = Handlers(self._room, {}, summaries=Summaries(self._room, self._cache.by_digest))
        self._handlers.default.begin()

    def close(self) -> None:
        self._open.close()

    def answer(self, url: str, body: bytes, on_progress: Callable[[float], None] = lambda _: None) -> str:
        """Answer a request, with an `Answer` as JSON. A slow one tells `on_progress` the share that is done."""
        address = urlsplit(url)
        path, params = unquote(address.path), Params(parse_qsl(address.query, keep_blank_values=True))
        try:
            answer = (
                self._read_photo(params, body, on_progress) if path == "photo" else self._answer(path, params, body)
            )
        except SpadesError as error:
            answer = json_answer({"message": error.problem}, HTTPStatus.NOT_FOUND)
        except _NeedsTheCoach:
            answer = json_answer({}, HTTPStatus.FAILED_DEPENDENCY)
        return json.dumps(answer._asdict())

    def save_cache(self) -> bool:
        """Write the summaries of the games that have been replayed, if many are new, and say whether it did."""
        return self._cache.save()

    def drop_cache(self) -> bool:
        """Delete that file, and say whether there was one."""
        was_there = self._cache.file.exists()
        self._cache.file.unlink(missing_ok=True)
        return was_there

    def has_unfinished_game(self) -> bool:
        """Whether the latest game, or any that has been tapped since the app was opened, is unfinished."""
        return any(not recorded.judged.finished for recorded in self._room.held_games())

    def is_in_mid_game(self) -> bool:
        """Whether such a game has begun, and is still being played. Practice keeps no table waiting."""
        games = [each.judged for each in self._room.held_games() if not each.judged.timeline.is_practice]
        has_begun = any(not game.finished and not game.timeline.is_empty for game in games)
        return has_begun and any(time.time() - log.stat().st_mtime < _ABANDONED_AFTER for log in self._room.held_files)

    @property
    def unsent(self) -> list[str]:
        """The games that are only here, or have changed since they were sent. Nobody is nagged about practice."""
        sent = self._sent()
        return [copy.game_id for copy in self._games() if copy.digest not in sent and copy.uncounted != "practice"]

    def _answer(self, path: str, params: Params, body: bytes) -> Answer:
        handlers, game_id = self._handlers, params.get("game")
        match path.split("/", 1):
            case ["screen", "recap"]:
                lines = result_lines(self._room.game(game_id or "").recorded.judged)
                return screen_answer(screens.render("recap", lines=lines))
            case ["screen", "profile"]:
                player = params.get("player", "")
                return screen_answer(profile_screen(player, handlers.summaries.profiles_of(player)))
            case ["screen", name]:
                return handlers.screen(name, params, _DEVICE)
            case ["api", "moves" | "games" as name]:
                if name == "games":
                    # This saves the index, so that the next start reads only the games since.
                    self._room.collection.maintain()
                return handlers.post(name, body, _DEVICE)
            case ["api", "files"]:
                return self._add_file(body)
            case ["api", "sent"]:
                self._note_as_sent(body.decode().split())
                return json_answer({})
            case ["save"]:
                return self._file_of(game_id)
            case ["log"]:
                return self._file_of(handlers.shown(game_id or "").id)
            case ["replay"]:
                return screen_answer(screens.replay_page(handlers.shown(game_id or "").recorded.view(None).logged))
        raise SpadesError("There is no such page.")

    def _read_photo(self, params: Params, rgba: bytes, on_progress: Callable[[float], None]) -> Answer:
        width, height = params.number("width") or 0, params.number("height") or 0
        return read_pixels(rgba, width, height, self._handlers.deck(params.get("game")), on_progress)

    def _games(self) -> list[GameCopy]:
        return self._room.collection.contents().with_moves

    def _file_of(self, game_id: str | None) -> Answer:
        """Give one game as a file, or with no id all. It may be their only other copy, so nothing is left out."""
        copies = [self._room.collection.contents().find(game_id)] if game_id else self._games()[::-1]
        headers = {
            "x-name": text_file_name(game_id or f"spades-games-{date.today()}"),
            "x-digests": " ".join(copy.digest for copy in copies),
        }
        return Answer(b"".join(copy.read().text for copy in copies).decode(), headers)

    def _add_file(self, data: bytes) -> Answer:
        before = {copy.digest for copy in self._games()}
        answer = self._handlers.post("files", data, _DEVICE)
        self._note_as_sent({copy.digest for copy in self._games()} - before)
        # The wait is expected now, and would not be at the next tap.
        self._handlers.summaries.of(self._room.collection.contents().past_games)
        return answer

    def _sent(self) -> set[str]:
        with suppress(OSError):
            return set(json.loads(self._sent_file.read_bytes()))
        return set()

    def _note_as_sent(self, digests: Iterable[str]) -> None:
        present = {copy.digest for copies in self._room.collection.contents().copies.values() for copy in copies}
        write_whole(self._sent_file, json.dumps(sorted(self._sent().union(digests) & present)).encode())


def _think(job: Callable[[], object]) -> object:
    if not (find_spec("numpy") and find_spec("spades_log.analysis.coach.evaluation")):
        raise _NeedsTheCoach
    return job()


def keep_compiled_templates(folder: str) -> None:
    """Cache the compiled templates in a folder. The build fills it, since compiling takes longer than a tap should."""
    from jinja2 import FileSystemBytecodeCache

    for environment in (screens.environment(), templates()):
        environment.bytecode_cache = FileSystemBytecodeCache(folder)
