"""Each request that a phone or a script can make, in plain values. The server and the app both answer with these."""

from contextlib import suppress
from enum import IntEnum
from typing import Any, NamedTuple
from urllib.parse import quote

from spades_log.collection.games import NoSuchGame
from spades_log.collection.people import NearlyKnown
from spades_log.errors import SpadesError
from spades_log.game.cards import format_card
from spades_log.game.league import HOW_RANKED
from spades_log.game.rules.options import Options
from spades_log.game.variants import TWO
from spades_log.log.journal import NotSaved
from spades_log.log.reader import LoggedGame
from spades_log.log.split import RawGame
from spades_log.messages.scores import describe_result
from spades_log.recorder.refusals import Refusal
from spades_log.referee.results import JudgedGame
from spades_log.views.html.faces import faces_of_every_card
from spades_log.web import new_game, notices, past_games
from spades_log.web.device_state import game_json, own_cards
from spades_log.web.moves import Moves, Taken
from spades_log.web.params import Params
from spades_log.web.requests import BadRequest, Start, for_players, read_body, read_tap
from spades_log.web.room import Room
from spades_log.web.screens import GAME_SCREENS, Screen, link, render
from spades_log.web.summaries import Summaries
from spades_log.web.table import VERSIONS_AN_EPOCH, MovedOn, Table, hand_on_screen, last_closed_hand_with_secrets

_GAMES_A_PAGE = 12


class Status(IntEnum):
    """As the manual numbers them."""

    OK = 200
    BAD_REQUEST = 400
    NO_SUCH_GAME = 404
    MOVED_ON = 409
    REFUSED = 422
    NOT_SAVED = 507


_STATUS_OF = {
    BadRequest: Status.BAD_REQUEST,
    NoSuchGame: Status.NO_SUCH_GAME,
    MovedOn: Status.MOVED_ON,
    NotSaved: Status.NOT_SAVED,
}


class Answer(NamedTuple):
    status: Status
    body: dict[str, Any]


class Drawn(NamedTuple):
    """A screen, and what a tap on it must name. One that is about no game has no id."""

    html: str
    game_id: str = ""
    version: int = 0
    hand: int = 0

    @property
    def headers(self) -> dict[str, str]:
        game = quote(self.game_id, errors="replace")
        return {"x-game": game, "x-version": str(self.version), "x-hand": str(self.hand)}


class Handlers:
    def __init__(self, room: Room, usual_rules: Options) -> None:
        """`usual_rules` are offered first for a new game."""
        self.room, self._usual_rules = room, usual_rules
        self.summaries = Summaries(room)
        self._moves = Moves(room, self.summaries)

    def game(self, game_id: str | None, device: str | None) -> Answer:
        try:
            table = self.table(game_id)
        except SpadesError as error:
            return _refused(error)
        return Answer(Status.OK, game_json(table.recorded.view(device) if table else None, self.version(table), device))

    def games(self) -> Answer:
        return Answer(Status.OK, {"games": [self.summaries.as_json(game) for game in self.summaries.in_the_room()]})

    def start(self, body: bytes) -> Answer:
        try:
            return _taken(self._moves.start(read_body(Start, body)))
        except SpadesError as error:
            return _refused(error)

    def move(self, body: bytes, device: str | None) -> Answer:
        game_id = None
        try:
            tap = read_tap(body)
            game_id = tap.game
            return _taken(self._moves.take(tap, device))
        except SpadesError as error:
            answer = _refused(error)
            with suppress(SpadesError):
                table = self.table(game_id)
                answer.body["version"] = self.version(table)
                if table and isinstance(error, Refusal):
                    answer.body.update(_refusal_json(error, table.recorded.view(device).game, device))
            return answer

    def add_file(self, data: bytes) -> Answer:
        try:
            with self.room.holding_nothing():
                return Answer(Status.OK, {"said": [past_games.add_log(self.room.collection, data)]})
        except SpadesError as error:
            return _refused(error)

    def file_to_save(self, game_id: str) -> past_games.SavedLog:
        table = self._shown(game_id)
        return past_games.log_to_save(table.recorded, self.room.collection.contents().find(game_id).read())

    def game_to_replay(self, game_id: str) -> LoggedGame:
        return self._shown(game_id).recorded.view(None).logged

    def finished_log(self, game_id: str) -> RawGame | None:
        """If the game is over, and no card in it is hidden any more."""
        recorded = self.room.table(game_id).recorded
        entry = self.room.collection.contents().games.get(game_id)
        if not entry or not recorded.judged.finished or recorded.view(None).taken_out:
            return None
        raw = entry.read()
        return raw if len(raw.lines) == len(recorded.logged.events) else None

    def table(self, game_id: str | None) -> Table | None:
        """With no id, the default game's, if there is one."""
        return self.room.default_table() if game_id is None else self.room.table(game_id)

    def version(self, table: Table | None) -> int:
        return table.version if table else self.room.saved.state.next_epoch * VERSIONS_AN_EPOCH

    def screen(self, name: str, params: Params, device: str | None) -> Drawn:
        """A phone at no table gives an empty `game`. An address that no longer fits raises SpadesError."""
        game_id = params.get("game")
        if name in ("start", "tonight", "past", "new") or (name == "rules" and "p" in params):
            return Drawn(self._room_screen(name, params))
        if name not in (*GAME_SCREENS, "rules"):
            raise SpadesError("There is no such screen.")
        try:
            table = self._table_to_join(params.get("last", "")) if game_id == "" else self.table(game_id)
        except SpadesError as error:
            is_deleted = game_id in self.room.collection.contents().removed
            return Drawn(render("gone", is_deleted=is_deleted, is_unknown=isinstance(error, NoSuchGame)), game_id or "")
        if table is None:
            return Drawn(self._room_screen("start", params))
        if name == "held":
            table = self._shown(table.id)
        rematch = self._moves.rematch_after(table) if name == "table" and table.recorded.judged.finished else None
        screen = Screen(table, device, params, rematch)
        if name == "rules":
            fields = new_game.rule_fields(screen.setup, in_a_game=True)
            html = render(name, fields=fields, form=None, faces=faces_of_every_card())
        elif name == "sub":
            incoming = (
                screen.incoming if "sure" not in params and screen.incoming not in screen.game.seating.everyone else ""
            )
            html = render(
                name, s=screen, doubts=self.summaries.name_doubts([incoming], screen.game) if incoming else []
            )
        else:
            html = render(name, s=screen)
        return Drawn(html, table.id, table.version, hand_on_screen(screen.game))

    def _table_to_join(self, last_id: str) -> Table | None:
        """The one that this phone was at tonight, or else the only one that there is."""
        default_id = self.room.saved.state.game_id
        games = [game for game in self.summaries.recent() if game.is_tonights or game.id == default_id]
        # One that was begun elsewhere may be another server's, and is joined only by a tap.
        in_play = [game for game in games if not game.finished and game.id in self.room.saved.state.games]
        joined = (
            [game for game in games if game.id == last_id]
            or in_play
            or [game for game in games if game.id == default_id]
        )
        return self.room.table(joined[0].id) if len(joined) == 1 else None

    def _room_screen(self, name: str, params: Params) -> str:
        collection = self.room.collection
        if name == "start":
            return render(name, games=self.summaries.in_the_room(), own_id=params.get("game"))
        if name == "tonight":
            return render(name, tonight=self.summaries.tonight(), how_ranked=HOW_RANKED)
        if name == "past":
            text, is_deleted = params.get("skip", ""), "deleted" in params
            skip = int(text) if text.isascii() and text.isdigit() and len(text) < 7 else 0
            games, has_more = (past_games.deleted_games if is_deleted else past_games.past_games)(
                collection, skip, _GAMES_A_PAGE
            )
            older = skip + _GAMES_A_PAGE if has_more else None
            has_deleted = bool(collection.contents().removed)
            return render(
                name,
                games=games,
                older=older,
                is_deleted=is_deleted,
                has_deleted=has_deleted,
                result_of=describe_result,
            )
        form = new_game.new_game_form(params, self.summaries.recent(), self._usual_rules)
        # Rules that make no game go back to their form, as they were typed.
        if (name == "rules" or ("edited" in params and form.problem)) and len(form.players) >= TWO.size:
            return render("rules", form=form, fields=new_game.form_fields(form), faces=faces_of_every_card())
        unanswered = [name for name in form.players if name not in params.get("sure", "").split("\n")]
        doubts = [doubt for doubt in self.summaries.name_doubts(form.players) if doubt.name in unanswered]
        if params.get("then") == "pad":
            # A quarrel is as likely as not to be that very table's.
            doubts = [doubt for doubt in doubts if isinstance(doubt, NearlyKnown)]
        return render("new", form=form, doubts=doubts, again=f"{params['again']} " if "again" in params else "")

    def _shown(self, game_id: str) -> Table:
        """Its finished hands are about to be shown with everyone's cards, which is told if one is opened again."""
        table = self.room.table(game_id)
        last = last_closed_hand_with_secrets(table.recorded.judged)
        if last > table.state.shown_up_to:
            self.room.change_state(game_id, shown_up_to=last)
        return table


def _taken(taken: Taken) -> Answer:
    reply = taken.reply
    return Answer(
        Status.OK, {"game": taken.game_id, "version": taken.version, "said": reply.said, "warnings": reply.warnings}
    )


def _refused(error: SpadesError) -> Answer:
    return Answer(_STATUS_OF.get(type(error), Status.REFUSED), {"message": error.message, "words": for_players(error)})


def _refusal_json(refusal: Refusal, recorded: JudgedGame, device: str | None) -> dict[str, Any]:
    for own in own_cards(recorded, device):
        is_anothers = refusal.finding.seat != own.seat
        if is_anothers and (slip := notices.own_slip(refusal.finding, refusal.game, (*own.held, *own.discarded))):
            mend = {"words": f"my {format_card(slip.card)}", "screen": link("mine", who=own.seat, wrong=slip.card)}
            return {"fact": slip.message, "offers": [], "refused": refusal.cards, "earlier_cards": [mend]}
    offers = [
        {"if": offer.condition, "line": offer.line, "check": offer.check, "then_resend": offer.is_before_refused}
        for offer in refusal.offers
    ]
    earlier_cards = [
        {
            "words": f"trick {trick}'s {format_card(card)}",
            "screen": link("card", hand=hand, trick=trick, who=seat, card=card),
        }
        for hand, trick, seat, card in refusal.cards_named(recorded)
    ]
    return {"fact": refusal.fact, "offers": offers, "refused": refusal.cards, "earlier_cards": earlier_cards}
