"""The server's requests, answered inside one phone. `worker.js` calls this, and stores the home's files afterwards."""

import json
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from datetime import date
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from spades_log.audit.audit import audit_game
from spades_log.collection.games import Collection
from spades_log.collection.home import this_home
from spades_log.collection.index import Entry
from spades_log.errors import SpadesError
from spades_log.log.disk import write_whole
from spades_log.messages.audience import Audience
from spades_log.recorder.session import ANY_GAME
from spades_log.views.html.environment import templates
from spades_log.views.sentences.result import result_lines
from spades_log.web import screens
from spades_log.web.handlers import Answer, Drawn, Handlers, Status
from spades_log.web.params import Params
from spades_log.web.past_games import text_file_name
from spades_log.web.room import Room
from spades_log.web.saved_state import StateFile

# Every app is the same device, so a game that is sent in mid-hand shows its cards on the next phone too.
_DEVICE = "app"


class Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    text: str


class App:
    """The templates know it as `app`."""

    def __init__(self) -> None:
        self._home, self._open = this_home(), ExitStack()
        # The digest of each version of a game that is known to be somewhere else too.
        self._sent_file = self._home.folder / "sent.json"
        screens.environment().globals["app"] = self
        self._room = self._open.enter_context(
            Room(Collection(self._home), StateFile(self._home.folder / "room.json", print), print)
        )
        self._room.begin(ANY_GAME, None)
        self._handlers = Handlers(self._room, {})

    def close(self) -> None:
        self._open.close()

    def answer(self, url: str, body: bytes) -> str:
        """A `Reply`, as JSON."""
        address = urlsplit(url)
        try:
            reply = self._reply(unquote(address.path), Params(parse_qsl(address.query, keep_blank_values=True)), body)
        except SpadesError as error:
            reply = _json(Answer(Status.NO_SUCH_GAME, {"message": error.problem}))
        return json.dumps(reply._asdict())

    def is_in_mid_game(self) -> bool:
        """Whether the latest game, or any that has been tapped since the app was opened, is unfinished."""
        return any(not table.recorded.judged.finished for table in self._room.open_tables())

    @property
    def unsent(self) -> list[str]:
        """The games that are only here, or have changed since they were sent."""
        sent = self._sent()
        return [entry.game_id for entry in self._games() if entry.digest not in sent]

    def _reply(self, path: str, params: Params, body: bytes) -> Reply:
        handlers, game_id = self._handlers, params.get("game")
        match path.split("/", 1):
            case ["screen", "recap"]:
                lines = result_lines(self._room.table(game_id or "").recorded.judged)
                return _drawn(Drawn(screens.render("recap", lines=lines)))
            case ["screen", name]:
                return _drawn(handlers.screen(name, params, _DEVICE))
            case ["api", "moves"]:
                return _json(handlers.move(body, _DEVICE))
            case ["api", "games"]:
                return _json(handlers.start(body))
            case ["api", "files"]:
                return self._add_file(body)
            case ["api", "sent"]:
                self._note_as_sent(body.decode().split())
                return _json(Answer(Status.OK, {}))
            case ["save"]:
                return self._file_of(game_id)
            case ["replay"]:
                from spades_log.views.html.replay_page import page_html

                audit = audit_game(handlers.game_to_replay(game_id or ""), audience=Audience.PLAYER)
                return Reply(Status.OK, {"content-type": "text/html"}, page_html(audit, None, served=True))
        raise SpadesError("There is no such page.")

    def _games(self) -> list[Entry]:
        return self._room.collection.contents().past_games

    def _file_of(self, game_id: str | None) -> Reply:
        """One game, or with no id all of them. This may be their only other copy, so nothing is left out."""
        entries = [self._room.collection.contents().find(game_id)] if game_id else self._games()[::-1]
        headers = {
            "x-name": text_file_name(game_id or f"spades-games-{date.today()}"),
            "x-digests": " ".join(entry.digest for entry in entries),
        }
        return Reply(Status.OK, headers, b"".join(entry.read().text for entry in entries).decode())

    def _add_file(self, data: bytes) -> Reply:
        before = {entry.digest for entry in self._games()}
        answer = self._handlers.add_file(data)
        self._note_as_sent({entry.digest for entry in self._games()} - before)
        return _json(answer)

    def _sent(self) -> set[str]:
        with suppress(OSError):
            return set(json.loads(self._sent_file.read_bytes()))
        return set()

    def _note_as_sent(self, digests: Iterable[str]) -> None:
        present = {copy.digest for copies in self._room.collection.contents().copies.values() for copy in copies}
        write_whole(self._sent_file, json.dumps(sorted(self._sent().union(digests) & present)).encode())


def _json(answer: Answer) -> Reply:
    return Reply(answer.status, {}, json.dumps(answer.body))


def _drawn(drawn: Drawn) -> Reply:
    return Reply(Status.OK, drawn.headers, drawn.html)


def keep_compiled_templates(folder: str) -> None:
    """The build fills the folder, since compiling a template takes longer than a tap should."""
    from jinja2 import FileSystemBytecodeCache

    for environment in (screens.environment(), templates()):
        environment.bytecode_cache = FileSystemBytecodeCache(folder)
