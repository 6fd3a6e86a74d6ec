"""Each request that a phone or a script can make, in plain values. The server and the app both answer with these."""

import json
from contextlib import suppress
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import quote

from spades_log.collection.contents import NoSuchGame
from spades_log.collection.people import NameDoubt
from spades_log.errors import SpadesError
from spades_log.game.cards import STANDARD_CARDS
from spades_log.game.rules.options import Options
from spades_log.log.disk import NotSaved
from spades_log.recorder.played_rows.record import RefusedRows
from spades_log.recorder.refusals import Refusal
from spades_log.web import past_games
from spades_log.web.default_game import DefaultGame
from spades_log.web.device_state import game_json
from spades_log.web.lobby import LOBBY_SCREENS, Lobby
from spades_log.web.moves import Moves, Taken
from spades_log.web.pad_twins import twins_of
from spades_log.web.params import Params
from spades_log.web.practice_screens import practice_screen
from spades_log.web.questions import NeedsAnAnswer
from spades_log.web.refusals import refusal_json
from spades_log.web.requests import BadRequest, Start, for_players, read_body, read_tap
from spades_log.web.room import Room
from spades_log.web.rules_form import rule_groups
from spades_log.web.screens import FAN_SCREENS, GAME_SCREENS, Screen, render
from spades_log.web.shared_game import MovedOn, SharedGame, hand_on_screen, last_closed_hand_with_secrets
from spades_log.web.summaries import Summaries

_STATUS_OF = {
    BadRequest: HTTPStatus.BAD_REQUEST,
    NoSuchGame: HTTPStatus.NOT_FOUND,
    MovedOn: HTTPStatus.CONFLICT,
    NotSaved: HTTPStatus.INSUFFICIENT_STORAGE,
}


class Answer(NamedTuple):
    """The server sends it over HTTP, and the app hands it to its page."""

    text: str
    headers: dict[str, str]
    status: int = HTTPStatus.OK


def json_answer(body: dict[str, Any], status: int = HTTPStatus.OK) -> Answer:
    """Give JSON in ASCII, so that no half of a character in a request can fail on its way back."""
    return Answer(json.dumps(body), {"content-type": "application/json"}, status)


def screen_answer(html: str, game_id: str = "", version: int = 0, hand: int = 0) -> Answer:
    """Give a screen, with what a tap on it must name. One that is about no game has no id."""
    headers = {"x-game": quote(game_id, errors="replace"), "x-version": str(version), "x-hand": str(hand)}
    return Answer(html, headers | {"content-type": "text/html; charset=utf-8"})


class Handlers:
    def __init__(
        self, room: Room, usual_rules: Options, qr_code: str | None = None, summaries: Summaries | None = None
    ) -> None:
        """`usual_rules` are offered first for a new game. `qr_code` is the picture that lets a phone in."""
        self.room = room
        self.default, self.summaries = DefaultGame(room), summaries or Summaries(room)
        self._lobby = Lobby(room, self.summaries, usual_rules, qr_code)
        self._moves = Moves(room, self.default, self.summaries)

    def game(self, game_id: str | None, device: str | None) -> Answer:
        try:
            shared = self.shared(game_id)
        except SpadesError as error:
            return _refused(error)
        return json_answer(game_json(shared.recorded.view(device) if shared else None, self.version(shared), device))

    def games(self) -> Answer:
        return json_answer({"games": [self.summaries.as_json(game) for game in self.summaries.in_the_room()]})

    def post(self, name: str, body: bytes, device: str | None) -> Answer:
        """Take what was sent to api/moves, api/files or api/games."""
        if name == "moves":
            return self._move(body, device)
        try:
            return self._add_file(body) if name == "files" else _taken(self._moves.start(read_body(Start, body)))
        except SpadesError as error:
            return _refused(error)

    def _move(self, body: bytes, device: str | None) -> Answer:
        game_id = None
        try:
            tap = read_tap(body)
            game_id = tap.game
            return _taken(self._moves.take(tap, device))
        except SpadesError as error:
            more: dict[str, Any] = {}
            with suppress(SpadesError):
                shared = self.shared(game_id)
                more["version"] = self.version(shared)
                if shared and isinstance(error, Refusal | RefusedRows):
                    more |= refusal_json(error, shared.recorded.view(device).game, device)
            return _refused(error, **more)

    def _add_file(self, data: bytes) -> Answer:
        said, warnings = past_games.add_log(self.room.collection, data, self.room.release_locks)
        # The screens that list games listen for any game.
        self.room.on_change("")
        return json_answer({"said": [said], "warnings": warnings})

    def shared(self, game_id: str | None) -> SharedGame | None:
        """Give a game, or with no id the default one, if there is one."""
        return self.default.get() if game_id is None else self.room.game(game_id)

    def deck(self, game_id: str | None) -> tuple[str, ...]:
        """Give the cards that a game is played with, or with no game the usual ones."""
        shared = self.shared(game_id)
        return shared.recorded.judged.setup.deck.cards if shared else STANDARD_CARDS

    def version(self, shared: SharedGame | None) -> int:
        return (shared.version if shared else self.default.version_without_one).number

    def screen(self, name: str, params: Params, device: str | None) -> Answer:
        """Draw a screen, or raise SpadesError if it no longer fits. A phone at no table gives an empty `game`."""
        game_id = params.get("game")
        if name in LOBBY_SCREENS or (name == "rules" and "p" in params):
            return screen_answer(self._lobby.screen(name, params))
        if name not in (*GAME_SCREENS, "rules", "hint"):
            raise SpadesError("There is no such screen.")
        try:
            shared = self._lobby.game_to_join(params.get("last", "")) if game_id == "" else self.shared(game_id)
        except SpadesError as error:
            is_deleted = game_id in self.room.collection.contents().removed
            if isinstance(error, NoSuchGame) and not is_deleted:
                return screen_answer(self._lobby.start(was_not_found=True))
            return screen_answer(render("gone", is_deleted=is_deleted), game_id or "")
        if shared is None:
            return screen_answer(self._lobby.screen("start", params))
        game, timeline = shared.recorded.judged, shared.recorded.judged.timeline
        if timeline.is_practice and name != "delete":
            html = practice_screen(name, game, params, self.room.think)
        else:
            game = shared.recorded.view(device).game
            html = self._screen_of_a_table("table" if name == "hint" else name, shared, params, device)
        answer = screen_answer(html, shared.id, shared.version.number, hand_on_screen(game))
        return answer._replace(headers=answer.headers | {"x-uncounted": timeline.game.uncounted or ""})

    def _screen_of_a_table(self, name: str, shared: SharedGame, params: Params, device: str | None) -> str:
        if name == "held":
            shared = self.shown(shared.id)
        timeline = shared.recorded.judged.timeline
        if name == "table" and timeline.game.uncounted == "pad":
            # Nobody is playing it.
            name = "verdict" if shared.recorded.judged.hands else "pad"
        is_over = name == "table" and shared.recorded.judged.finished
        screen = Screen(shared, device, params, self.room.game_if_any(shared.state.rematch_id) if is_over else None)
        if name == "rules":
            return render(name, groups=rule_groups(screen.setup, in_a_game=True), form=None)
        if name in FAN_SCREENS:
            # The app's start should not wait for its models to be made.
            from spades_log.web.fan_screens import Fans

            return render(name, s=screen, f=Fans(screen, shared.recorded, device))
        if name == "verdict":
            twins = [] if timeline.counts else twins_of(screen.game, self.room.collection.contents())
            return render(name, s=screen, twin=next(iter(twins), None))
        return render(name, s=screen, doubts=self._doubts_about_substitute(screen) if name == "sub" else [])

    def _doubts_about_substitute(self, screen: Screen) -> list[NameDoubt]:
        is_settled = "sure" in screen.params or screen.incoming in ("", *screen.game.seating.everyone)
        return [] if is_settled else self.summaries.name_doubts([screen.incoming], screen.game)

    def shown(self, game_id: str) -> SharedGame:
        """Give a game, and note that its finished hands' cards were on show, in case one is opened again."""
        shared = self.room.game(game_id)
        last = last_closed_hand_with_secrets(shared.recorded.judged)
        if last > shared.state.shown_up_to:
            self.room.change_state(game_id, shown_up_to=last)
        return shared


def _taken(taken: Taken) -> Answer:
    where = {"game": taken.game_id, "version": taken.version.number, "up_to_date": taken.was_up_to_date}
    return json_answer(where | {"said": taken.reply.said, "warnings": taken.reply.warnings})


def _refused(error: SpadesError, **more: Any) -> Answer:
    if isinstance(error, NeedsAnAnswer):
        more["question"] = error.question.as_json()
    status = _STATUS_OF.get(type(error), HTTPStatus.UNPROCESSABLE_ENTITY)
    return json_answer({"message": error.message, "words": for_players(error), **more}, status)
