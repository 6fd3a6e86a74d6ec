"""The pages that take seconds, and reading a photo. Each is done in another process, so that no tap waits for it."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import TypeVar

from spades_log.collection import home
from spades_log.collection.index import GameCopy
from spades_log.collection.seasons import chosen_season, current_season
from spades_log.errors import SpadesError
from spades_log.log.reader import LoggedGame
from spades_log.log.split import RawGame
from spades_log.parallel import Background
from spades_log.views.terminal.output import print_notice
from spades_log.web.handlers import Answer
from spades_log.web.photos import read_picture
from spades_log.web.players import profile_screen
from spades_log.web.screens import render, replay_page
from spades_log.web.server import coaching

T = TypeVar("T")

_SECONDS_BETWEEN_LOOKS = 3
_NOT_FINISHED = "The computer could not finish that. Try again."


class SlowPages:
    def __init__(self) -> None:
        # DuckDB lets a process open a file in only one way at a time, so one process has it.
        self._replays, self._reviews, self._database = Background(), Background(), Background()
        self._photos, self._verdicts, self._thoughts = Background(), Background(), Background()
        self._one_thought = threading.Lock()
        # By digest. When a game ends, everyone opens its page at once, and they share one review.
        self._being_reviewed: dict[str, asyncio.Future[str]] = {}

    async def replay(self, logged: LoggedGame) -> str:
        """Make the page of a game that is still being played, which gets no advice."""
        return await _made_by(self._replays, partial(replay_page, logged))

    async def reviewed(self, raw: RawGame, is_awaited: bool = True) -> str:
        """Give the page of a finished game, with the coach's review."""
        with suppress(OSError):
            return (await asyncio.to_thread(coaching.kept_page(raw.digest).read_bytes)).decode()
        if raw.digest not in self._being_reviewed:
            worker, job = (self._replays, coaching.review) if is_awaited else (self._reviews, coaching.review_quietly)
            self._being_reviewed[raw.digest] = page = asyncio.ensure_future(_made_by(worker, partial(job, raw)))
            page.add_done_callback(lambda _: self._being_reviewed.pop(raw.digest))
        return await asyncio.shield(self._being_reviewed[raw.digest])

    async def review_as_games_end(self, finished_games: Callable[[], list[GameCopy]]) -> None:
        """Review each finished game, for ever: the latest first, and one at a time."""
        seen = set[str]()
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            with suppress(SpadesError):
                while copy := next(
                    (each for each in await asyncio.to_thread(finished_games) if each.digest not in seen), None
                ):
                    seen.add(copy.digest)
                    try:
                        await self.reviewed(await asyncio.to_thread(copy.read), is_awaited=False)
                    except Exception as error:
                        print_notice(f"The coach could not review game {copy.game_id}: {error}")

    async def bid_verdicts(self, logged: LoggedGame, hand: int) -> str:
        return await _made_by(self._verdicts, partial(coaching.verdicts, logged, hand))

    async def drill(self, query: Sequence[tuple[str, str]]) -> str:
        return await _made_by(self._verdicts, partial(coaching.drill, query))

    def think(self, job: Callable[[], T]) -> T:
        """A move or a hint of the coach's. It is called from a request's thread, which waits."""
        try:
            with self._one_thought:
                return self._thoughts.submit(job).result()
        except BrokenExecutor:
            raise SpadesError(_NOT_FINISHED) from None

    async def from_database(self, make_page: Callable[..., str], *arguments: object) -> str:
        return await _made_by(self._database, partial(make_page, *arguments))

    async def read_photo(self, data: bytes, deck: Sequence[str]) -> Answer:
        """The photo reaches its process through a pipe, and so never the disk."""
        return await _made_by(self._photos, partial(read_picture, data, deck))


async def _made_by(worker: Background, job: Callable[[], T]) -> T:
    try:
        return await asyncio.wrap_future(worker.submit(job))
    except BrokenExecutor:
        raise SpadesError(_NOT_FINISHED) from None


def club_page(extra_log: Path | None, season_name: str | None) -> str:
    from spades_log.collection.database import home_database
    from spades_log.store.stats import Scope
    from spades_log.views.html.club_page import club_html

    scope = Scope(aliases=home.aliases(), season=chosen_season(season_name) if season_name else current_season())
    with home_database(print_notice, extra_log=extra_log) as connection:
        return club_html(connection, scope, links=True, seasons=home.seasons())


def stored_profile_screen(extra_log: Path | None, player: str) -> str:
    from spades_log.collection.database import home_database
    from spades_log.store.stats import Scope, profiles_in

    with home_database(print_notice, extra_log=extra_log) as connection:
        profiles = profiles_in(connection, Scope(player=player, aliases=home.aliases())) if player else []
    return profile_screen(player, profiles)


def recap_screen(extra_log: Path | None, evening: date | None, game_id: str | None) -> str:
    from spades_log.collection.database import home_database
    from spades_log.store.evenings import evenings_in
    from spades_log.store.stats import Scope
    from spades_log.views.sentences.recap import recap_lines

    with home_database(print_notice, extra_log=extra_log) as connection:
        evenings = evenings_in(connection, Scope(until=evening, aliases=home.aliases()))
    return render("recap", lines=recap_lines(evenings, game_id))
