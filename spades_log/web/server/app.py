"""The routes. None takes a path or a query for the database: a game is asked for by its id."""

import asyncio
import base64
import hashlib
import json
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING, Any

from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from spades_log.audit.audit import audit_game
from spades_log.collection import home
from spades_log.collection.games import Collection
from spades_log.errors import SpadesError
from spades_log.game.cards import format_card
from spades_log.game.rules.options import Options
from spades_log.log.journal import NotSaved
from spades_log.messages.audience import Audience
from spades_log.messages.scores import describe_result
from spades_log.recorder.refusals import Refusal
from spades_log.referee.results import JudgedGame
from spades_log.views.html.environment import asset
from spades_log.views.html.faces import faces_of_every_card
from spades_log.web import new_game as new_game
from spades_log.web import screens
from spades_log.web.device_state import game_json
from spades_log.web.params import Params
from spades_log.web.past_games import past_games, public_view
from spades_log.web.requests import BadRequest, read_tap
from spades_log.web.server.auth import POLICY
from spades_log.web.table import MovedOn, Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

    from spades_log.analysis.coach.review import CoachedHand

MAX_BODY = 16 * 1024
MAX_STREAMS = 64
_PING_SECONDS = 10
_GAMES_A_PAGE = 12

# Opens the database of the home folder, or of some logs.
OpenDatabase = Callable[[], "AbstractContextManager[Connection]"]


class Routes:
    def __init__(
        self,
        table: Table,
        collection: Collection,
        usual_rules: Options,
        database: OpenDatabase,
        tell: Callable[[str], None],
    ) -> None:
        self._table, self._collection, self._usual_rules = table, collection, usual_rules
        self._database, self._tell = database, tell
        # DuckDB lets a process open a file in only one way at a time.
        self._one_query = threading.Lock()
        self._one_review = threading.Lock()
        self._last_review: tuple[object, Sequence[CoachedHand]] | None = None
        # For each phone that is listening, the oldest first: whether there is news.
        self._streams: dict[asyncio.Event, None] = {}
        table.on_change = self._wake_streams

    def app(self) -> Starlette:
        routes = [
            Route("/", self._page),
            Route("/app.css", self._style),
            Route("/app.js", self._script),
            Route("/screen/{name}", self._screen),
            Route("/replay", self._replay),
            Route("/club", self._club),
            Route("/api/game", self._game),
            Route("/api/moves", self._move, methods=["POST"]),
            Route("/api/events", self._events),
        ]
        app = Starlette(routes=routes, exception_handlers={SpadesError: _not_there})
        app.router.redirect_slashes = False
        return app

    async def _page(self, _: Request) -> Response:
        return HTMLResponse(screens.render("page"))

    async def _style(self, _: Request) -> Response:
        return Response(asset("base.css") + screens.static_file("phone.css"), media_type="text/css")

    async def _script(self, _: Request) -> Response:
        return Response(screens.static_file("phone.js"), media_type="text/javascript")

    async def _game(self, request: Request) -> Response:
        device = request.state.device
        return _json(game_json(self._table.view(device), self._table.version, device))

    async def _move(self, request: Request) -> Response:
        body = b""
        with suppress(ClientDisconnect):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY:
                    return _json({"message": f"A request may be {MAX_BODY // 1024} KiB at most."}, 413)
        try:
            version, reply = self._table.take(read_tap(body), request.state.device)
        except SpadesError as error:
            return self._refusal(error, request.state.device)
        finally:
            while self._table.notices:
                self._tell(self._table.notices.pop(0))
        return _json({"version": version, "said": reply.said, "warnings": reply.warnings})

    def _refusal(self, error: SpadesError, device: str | None) -> Response:
        answer: dict[str, Any] = {"message": error.message, "version": self._table.version}
        if isinstance(error, Refusal) and (view := self._table.view(device)):
            answer |= _refusal_json(error, view.game)
        return _json(answer, {BadRequest: 400, MovedOn: 409, NotSaved: 507}.get(type(error), 422))

    async def _events(self, _: Request) -> Response:
        """Only the version is sent. Each phone then asks for its own screen."""

        async def versions() -> AsyncIterator[ServerSentEvent]:
            news = asyncio.Event()
            self._streams[news] = None
            if len(self._streams) > MAX_STREAMS:
                # A phone that locks leaves its stream open, so the oldest is likely dead. If not, it reconnects.
                oldest = next(iter(self._streams))
                del self._streams[oldest]
                oldest.set()
            try:
                while news in self._streams:
                    news.clear()
                    yield ServerSentEvent(json.dumps({"version": self._table.version}), retry=1000)
                    await news.wait()
            finally:
                self._streams.pop(news, None)

        return EventSourceResponse(
            versions(), ping=_PING_SECONDS, ping_message_factory=lambda: ServerSentEvent("", event="ping")
        )

    def _wake_streams(self) -> None:
        for news in self._streams:
            news.set()

    async def _screen(self, request: Request) -> Response:
        name, device = request.path_params["name"], request.state.device
        params = Params(request.query_params.multi_items())
        view, version = self._table.view(device), self._table.version
        screen = screens.Screen(view, device, params, self._table.interrupted) if view else None
        if screen and name in screens.GAME_SCREENS:
            page = screens.render(name, s=screen)
        elif screen and name == "rules" and "p" not in params:
            fields = new_game.rule_fields(screen.setup, in_a_game=True)
            page = screens.render(name, fields=fields, form=None, params=params, faces=faces_of_every_card())
        elif screen and name == "recap":
            page = await run_in_threadpool(self._recap)
        elif name in ("new", "rules"):
            page = await run_in_threadpool(self._before_a_game, name, params, screen)
        elif name in ("start", *screens.GAME_SCREENS):
            page = await run_in_threadpool(self._start, params, screen)
        else:
            raise SpadesError("There is no such screen.")
        return HTMLResponse(page, headers={"x-version": str(version)})

    def _start(self, params: Params, screen: screens.Screen | None) -> str:
        text = params.get("skip", "")
        skip = int(text) if text.isascii() and text.isdigit() and len(text) < 7 else 0
        past, has_more = past_games(self._collection, skip, _GAMES_A_PAGE)
        older = skip + _GAMES_A_PAGE if has_more else None
        return screens.render("start", s=screen, past=past, older=older, result_of=describe_result)

    def _before_a_game(self, name: str, params: Params, screen: screens.Screen | None) -> str:
        form = new_game.new_game_form(params, past_games(self._collection, 0, _GAMES_A_PAGE).games, self._usual_rules)
        fields = new_game.rule_fields(new_game.setup_to_edit(form)) if name == "rules" else ()
        return screens.render(name, s=screen, form=form, fields=fields, params=params, faces=faces_of_every_card())

    def _recap(self) -> str:
        from spades_log.store.evenings import evenings_in
        from spades_log.store.stats import Scope
        from spades_log.views.sentences.recap import recap_lines

        with self._one_query, self._database() as connection:
            return screens.render("recap", lines=recap_lines(evenings_in(connection, Scope(aliases=home.aliases()))))

    def _club(self, _: Request) -> Response:
        from spades_log.store.stats import Scope
        from spades_log.views.html.club_page import club_html

        with self._one_query, self._database() as connection:
            return _whole_page(club_html(connection, Scope(aliases=home.aliases()), links=True))

    def _replay(self, request: Request) -> Response:
        from spades_log.views.html.replay_page import page_html

        audit = audit_game(
            public_view(self._collection, request.query_params.get("game", "")).logged, audience=Audience.PLAYER
        )
        return _whole_page(page_html(audit, self._coach, served=True), script=asset("page.js"))

    def _coach(self, game: JudgedGame) -> "Sequence[CoachedHand]":
        """When a game ends, everyone opens its page at once, and they share one review."""
        from spades_log.analysis.coach.evaluation import Effort
        from spades_log.analysis.coach.review import coach_hands

        with self._one_review:
            if self._last_review is None or self._last_review[0] != (game.timeline.game, game.events):
                hands = list(coach_hands(((game, hand) for hand in game.hands), Effort()))
                self._last_review = (game.timeline.game, game.events), hands
            return self._last_review[1]


def _refusal_json(refusal: Refusal, recorded: JudgedGame) -> dict[str, Any]:
    offers = [
        {"if": offer.condition, "line": offer.line, "check": offer.check, "then_resend": offer.is_before_refused}
        for offer in refusal.offers
    ]
    earlier_cards = [
        {
            "words": f"trick {trick}'s {format_card(card)}",
            "screen": screens.link("card", hand=hand, trick=trick, who=seat, card=card),
        }
        for hand, trick, seat, card in refusal.cards_named(recorded)
    ]
    return {"fact": refusal.fact, "offers": offers, "refused": refusal.cards, "earlier_cards": earlier_cards}


def _json(answer: dict[str, Any], status: int = 200) -> Response:
    """In ASCII, so that no half of a character in a request can fail on its way back."""
    return Response(json.dumps(answer), status, media_type=JSONResponse.media_type)


def _whole_page(page: str, script: str | None = None) -> Response:
    """These are the pages that also stand alone as files, so their style and script are inside them."""
    policy = f"{POLICY}; style-src 'unsafe-inline'"
    if script:
        policy += f"; script-src 'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
    return HTMLResponse(page, headers={"content-security-policy": policy})


async def _not_there(_: Request, error: Exception) -> Response:
    message = error.message if isinstance(error, SpadesError) else ""
    return PlainTextResponse(message.encode("utf-8", "replace"), 404)
