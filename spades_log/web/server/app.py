"""The routes. None takes a path or a query for the database: a game is asked for by its id.

A route that is no coroutine runs in a thread, so that a disk or an audit holds up nobody else.
"""

import base64
import hashlib
from contextlib import suppress
from functools import partial

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from spades_log.collection.index import GameCopy
from spades_log.errors import SpadesError
from spades_log.views.html.environment import asset
from spades_log.web import screens
from spades_log.web.handlers import Answer, Handlers, json_answer, screen_answer
from spades_log.web.params import Params
from spades_log.web.past_games import MAX_UPLOAD, log_to_save, text_file_name
from spades_log.web.photos import MAX_PHOTO
from spades_log.web.server import coaching
from spades_log.web.server.auth import POLICY, message_page
from spades_log.web.server.slow_pages import SlowPages, club_page, recap_screen, stored_profile_screen
from spades_log.web.server.streams import Streams

MAX_BODY = 16 * 1024


class Routes:
    def __init__(self, handlers: Handlers) -> None:
        self._handlers, self._room = handlers, handlers.room
        self._streams, self._slow = Streams(), SlowPages()
        self._room.on_change, self._room.think = self._streams.tell, self._slow.think

    def app(self) -> Starlette:
        routes = [
            Route("/", self._page),
            Route("/app.css", self._style),
            Route("/app.js", self._script),
            Route("/screen/recap", self._recap),
            Route("/screen/profile", self._profile),
            Route("/screen/{name}", self._screen),
            Route("/tonight", lambda _: RedirectResponse("./#tonight")),
            Route("/replay", self._replay),
            Route("/verdicts", self._verdicts),
            Route("/club", self._club),
            Route("/practice", self._practice),
            Route("/drill", self._drill),
            Route("/save", self._save),
            Route("/api/game", self._game),
            Route("/api/games", self._games),
            Route("/api/games", partial(self._post, "games", MAX_BODY), methods=["POST"]),
            Route("/api/moves", partial(self._post, "moves", MAX_BODY), methods=["POST"]),
            Route("/api/files", partial(self._post, "files", MAX_UPLOAD), methods=["POST"]),
            Route("/api/photo", self._photo, methods=["POST"]),
            Route("/api/events", self._events),
        ]
        app = Starlette(routes=routes, exception_handlers={SpadesError: _not_there, 404: _not_there})
        app.router.redirect_slashes = False
        return app

    async def review_as_games_end(self) -> None:
        await self._slow.review_as_games_end(self._finished_games)

    def _finished_games(self) -> list[GameCopy]:
        # While it runs, no other command may come to finish an import that was killed.
        if self._handlers.room.collection.contents().catalog.staged:
            self._handlers.room.collection.maintain()
        return self._handlers.summaries.worth_a_review()

    async def _page(self, _: Request) -> Response:
        return HTMLResponse(screens.render("page"))

    async def _style(self, _: Request) -> Response:
        return Response(screens.stylesheet(), media_type="text/css")

    async def _script(self, _: Request) -> Response:
        return Response(screens.script(), media_type="text/javascript")

    def _game(self, request: Request) -> Response:
        return _response(self._handlers.game(request.query_params.get("game"), request.state.device))

    def _games(self, _: Request) -> Response:
        return _response(self._handlers.games())

    async def _post(self, name: str, most: int, request: Request) -> Response:
        body = await _body_or_refusal(request, most)
        if isinstance(body, Response):
            return body
        return _response(await run_in_threadpool(self._handlers.post, name, body, request.state.device))

    async def _photo(self, request: Request) -> Response:
        body = await _body_or_refusal(request, MAX_PHOTO)
        if isinstance(body, Response):
            return body
        deck = await run_in_threadpool(self._handlers.deck, request.query_params.get("game"))
        return _response(await self._slow.read_photo(body, deck))

    async def _events(self, request: Request) -> Response:
        """Stream a game's versions. With `room`, tell of every game, for the screens that list them."""
        game_id, is_for_the_room = request.query_params.get("game"), "room" in request.query_params
        if game_id is not None:
            await run_in_threadpool(self._room.game, game_id)

        def version() -> int:
            with suppress(SpadesError):
                return 0 if is_for_the_room else self._handlers.version(self._handlers.shared(game_id))
            return 0

        return self._streams.response(game_id, version, redraws=is_for_the_room or game_id is not None)

    def _screen(self, request: Request) -> Response:
        params = Params(request.query_params.multi_items())
        return _response(self._handlers.screen(request.path_params["name"], params, request.state.device))

    async def _recap(self, request: Request) -> Response:
        shared = await run_in_threadpool(self._handlers.shared, request.query_params.get("game") or None)
        evening = shared.recorded.judged.timeline.last_evening if shared else None
        extra_log, game_id = self._room.collection.extra_log, shared.id if shared else None
        return _response(screen_answer(await self._slow.from_database(recap_screen, extra_log, evening, game_id)))

    async def _profile(self, request: Request) -> Response:
        extra_log, player = self._room.collection.extra_log, request.query_params.get("player", "")
        return _response(screen_answer(await self._slow.from_database(stored_profile_screen, extra_log, player)))

    async def _club(self, request: Request) -> Response:
        season_name = request.query_params.get("season")
        page = await self._slow.from_database(club_page, self._room.collection.extra_log, season_name)
        return _whole_page(page, asset("back.js"))

    async def _replay(self, request: Request) -> Response:
        shared = await run_in_threadpool(self._handlers.shown, request.query_params.get("game", ""))
        raw = await run_in_threadpool(self._handlers.summaries.finished_log, shared.recorded)
        page = await (self._slow.reviewed(raw) if raw else self._slow.replay(shared.recorded.view(None).logged))
        return _whole_page(page, asset("back.js"), asset("page.js"))

    async def _verdicts(self, request: Request) -> Response:
        params = Params(request.query_params.multi_items())
        try:
            shared = await run_in_threadpool(self._handlers.shown, params.get("game", ""))
            part = await self._slow.bid_verdicts(shared.recorded.view(None).logged, params.number("hand") or 0)
        except SpadesError as error:
            return _refusal(error.problem, 404)
        return _response(screen_answer(part))

    async def _practice(self, request: Request) -> Response:
        player = request.query_params.get("player", "")
        return _whole_page(await self._slow.from_database(coaching.practice, self._room.collection.extra_log, player))

    async def _drill(self, request: Request) -> Response:
        return _whole_page(await self._slow.drill(request.query_params.multi_items()))

    def _save(self, request: Request) -> Response:
        shared = self._handlers.shown(request.query_params.get("game", ""))
        text = log_to_save(shared.recorded, self._room.collection.contents().find(shared.id).read())
        headers = {"content-disposition": f'attachment; filename="{text_file_name(shared.id)}"'}
        return Response(text, media_type="text/plain", headers=headers)


async def _body_or_refusal(request: Request, most: int) -> bytes | Response:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > most:
                return _refusal(f"That is over the limit of {most // 1024:,} KiB.", 413)
    except ClientDisconnect:
        return _refusal("The request was cut off.", 400)
    return bytes(body)


def _response(answer: Answer) -> Response:
    return Response(answer.text, answer.status, answer.headers)


def _refusal(message: str, status: int) -> Response:
    return _response(json_answer({"message": message}, status))


def _whole_page(page: str, *scripts: str) -> Response:
    """Send a page that also stands alone as a file, and so has its style and scripts inside it."""
    policy = f"{POLICY}; style-src 'unsafe-inline'"
    if scripts:
        digests = [base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts]
        policy += "; script-src " + " ".join(f"'sha256-{digest}'" for digest in digests)
    return HTMLResponse(page, headers={"content-security-policy": policy})


async def _not_there(request: Request, error: Exception) -> Response:
    words = error.problem if isinstance(error, SpadesError) else "There is no such page."
    if request.url.path.startswith("/api/"):
        return _refusal(words, 404)
    return message_page(words, 404, has_a_way_back=True)
