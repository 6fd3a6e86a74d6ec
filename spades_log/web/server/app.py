"""The routes. None takes a path or a query for the database: a game is asked for by its id.

A route that is no coroutine runs in a thread, so that a disk or an audit holds up nobody else.
"""

import base64
import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from spades_log.errors import SpadesError
from spades_log.views.html.environment import asset
from spades_log.web import screens
from spades_log.web.handlers import Answer, Drawn, Handlers, Status
from spades_log.web.params import Params
from spades_log.web.past_games import MAX_UPLOAD
from spades_log.web.server.auth import POLICY, message_page
from spades_log.web.server.slow_pages import SlowPages
from spades_log.web.server.streams import Streams

MAX_BODY = 16 * 1024


class Routes:
    def __init__(self, handlers: Handlers) -> None:
        self._handlers, self._room = handlers, handlers.room
        self._streams, self._slow = Streams(), SlowPages()
        self._room.on_change = self._streams.tell

    def app(self) -> Starlette:
        routes = [
            Route("/", self._page),
            Route("/app.css", self._style),
            Route("/app.js", self._script),
            Route("/screen/recap", self._recap),
            Route("/screen/{name}", self._screen),
            Route("/tonight", lambda _: RedirectResponse("./#tonight")),
            Route("/replay", self._replay),
            Route("/club", self._club),
            Route("/practice", self._practice),
            Route("/save", self._save),
            Route("/api/game", self._game),
            Route("/api/games", self._games),
            Route("/api/games", self._start, methods=["POST"]),
            Route("/api/moves", self._move, methods=["POST"]),
            Route("/api/files", self._add_file, methods=["POST"]),
            Route("/api/events", self._events),
        ]
        app = Starlette(routes=routes, exception_handlers={SpadesError: _not_there, 404: _not_there})
        app.router.redirect_slashes = False
        return app

    async def review_as_games_end(self) -> None:
        await self._slow.review_as_games_end(self._handlers.summaries.worth_a_review)

    async def _page(self, _: Request) -> Response:
        return HTMLResponse(screens.render("page"))

    async def _style(self, _: Request) -> Response:
        return Response(screens.stylesheet(), media_type="text/css")

    async def _script(self, _: Request) -> Response:
        return Response(screens.static_file("phone.js"), media_type="text/javascript")

    def _game(self, request: Request) -> Response:
        return _json(*self._handlers.game(request.query_params.get("game"), request.state.device))

    def _games(self, _: Request) -> Response:
        return _json(*self._handlers.games())

    async def _start(self, request: Request) -> Response:
        return await _with_body(request, MAX_BODY, self._handlers.start)

    async def _move(self, request: Request) -> Response:
        return await _with_body(request, MAX_BODY, partial(self._handlers.move, device=request.state.device))

    async def _add_file(self, request: Request) -> Response:
        return await _with_body(request, MAX_UPLOAD, self._handlers.add_file)

    async def _events(self, request: Request) -> Response:
        """With `room`, it tells of every game, for the screens that list them."""
        game_id, is_for_the_room = request.query_params.get("game"), "room" in request.query_params
        if game_id is not None:
            await run_in_threadpool(self._room.table, game_id)

        async def version() -> int:
            if is_for_the_room:
                return 0
            known = self._room.known_version(game_id or self._room.saved.state.game_id or "")
            return known if known is not None else await run_in_threadpool(self._version_on_disk, game_id)

        return self._streams.response(game_id, version, redraws=is_for_the_room or game_id is not None)

    def _version_on_disk(self, game_id: str | None) -> int:
        with suppress(SpadesError):
            return self._handlers.version(self._handlers.table(game_id))
        return 0

    def _screen(self, request: Request) -> Response:
        params = Params(request.query_params.multi_items())
        return _drawn(self._handlers.screen(request.path_params["name"], params, request.state.device))

    async def _recap(self, request: Request) -> Response:
        table = await run_in_threadpool(self._handlers.table, request.query_params.get("game") or None)
        evening = table.recorded.judged.timeline.last_evening if table else None
        return _drawn(Drawn(await self._slow.recap(self._room.collection.also, evening)))

    async def _club(self, _: Request) -> Response:
        return _whole_page(await self._slow.club(self._room.collection.also))

    async def _replay(self, request: Request) -> Response:
        game_id = request.query_params.get("game", "")
        logged = await run_in_threadpool(self._handlers.game_to_replay, game_id)
        raw = await run_in_threadpool(self._handlers.finished_log, game_id)
        return _whole_page(
            await (self._slow.reviewed(raw) if raw else self._slow.replay(logged)), script=asset("page.js")
        )

    async def _practice(self, request: Request) -> Response:
        return _whole_page(
            await self._slow.practice(self._room.collection.also, request.query_params.get("player", ""))
        )

    def _save(self, request: Request) -> Response:
        name, text = self._handlers.file_to_save(request.query_params.get("game", ""))
        return Response(
            text, media_type="text/plain", headers={"content-disposition": f'attachment; filename="{name}"'}
        )


async def _with_body(request: Request, most: int, handler: Callable[[bytes], Answer]) -> Response:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > most:
                return _json(413, {"message": f"That is over the limit of {most // 1024:,} KiB."})
    except ClientDisconnect:
        return _json(Status.BAD_REQUEST, {"message": "The request was cut off."})
    return _json(*await run_in_threadpool(handler, bytes(body)))


def _json(status: int, answer: dict[str, Any]) -> Response:
    """In ASCII, so that no half of a character in a request can fail on its way back."""
    return Response(json.dumps(answer), status, media_type=JSONResponse.media_type)


def _drawn(drawn: Drawn) -> Response:
    return HTMLResponse(drawn.html, headers=drawn.headers)


def _whole_page(page: str, script: str | None = None) -> Response:
    """These are the pages that also stand alone as files, so their style and script are inside them."""
    policy = f"{POLICY}; style-src 'unsafe-inline'"
    if script:
        policy += f"; script-src 'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
    return HTMLResponse(page, headers={"content-security-policy": policy})


async def _not_there(request: Request, error: Exception) -> Response:
    words = error.problem if isinstance(error, SpadesError) else "There is no such page."
    if request.url.path.startswith("/api/"):
        return _json(Status.NO_SUCH_GAME, {"message": words})
    return message_page(words, Status.NO_SUCH_GAME, has_a_way_back=True)
