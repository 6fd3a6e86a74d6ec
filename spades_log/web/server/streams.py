"""The event streams, by which a phone hears that its screen is out of date. It then asks for a new one."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.concurrency import run_in_threadpool

# Four phones at each of 64 tables. With their other connections, that is all that Windows can wait on at once.
MAX_STREAMS = 256
_PING_SECONDS = 10


class Streams:
    def __init__(self) -> None:
        # For each phone that is listening, the oldest first: whether there is news, and of which game. None is any.
        self._listeners: dict[asyncio.Event, str | None] = {}
        self._loop: asyncio.AbstractEventLoop | None = None

    def tell(self, game_id: str) -> None:
        """Wake the phones that listen for a game. Any thread may call it."""
        if self._loop:
            with suppress(RuntimeError):
                self._loop.call_soon_threadsafe(self._wake, game_id)

    def response(self, game_id: str | None, version: Callable[[], int], redraws: bool) -> EventSourceResponse:
        """Open a stream. With `redraws`, news that brings no new version is sent too, as an event of that name."""
        self._loop = asyncio.get_running_loop()
        return EventSourceResponse(
            self._events(game_id, version, redraws),
            ping=_PING_SECONDS,
            ping_message_factory=lambda: ServerSentEvent("", event="ping"),
        )

    async def _events(
        self, game_id: str | None, version: Callable[[], int], redraws: bool
    ) -> AsyncIterator[ServerSentEvent]:
        news, sent = asyncio.Event(), None
        self._listeners[news] = game_id
        if len(self._listeners) > MAX_STREAMS:
            # A phone that locks leaves its stream open, so the oldest is likely dead. If not, it reconnects.
            oldest = next(iter(self._listeners))
            del self._listeners[oldest]
            oldest.set()
        try:
            while news in self._listeners:
                was_told = news.is_set()
                news.clear()
                if (now := await run_in_threadpool(version)) != sent:
                    sent = now
                    yield ServerSentEvent(json.dumps({"version": now}), retry=1000)
                elif was_told and redraws:
                    yield ServerSentEvent("", event="redraw")
                # A game that is being typed on the computer tells nobody, so it is looked at now and then.
                with suppress(TimeoutError):
                    async with asyncio.timeout(_PING_SECONDS):
                        await news.wait()
        finally:
            self._listeners.pop(news, None)

    def _wake(self, game_id: str) -> None:
        for news, wanted in self._listeners.items():
            if wanted in (None, game_id):
                news.set()
