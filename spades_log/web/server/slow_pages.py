"""The pages that take seconds. Each is made in another process, so that no tap waits for it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from spades_log.collection import home
from spades_log.errors import SpadesError
from spades_log.log.reader import LoggedGame
from spades_log.messages.audience import Audience
from spades_log.parallel import Background
from spades_log.views.terminal.output import print_notice

if TYPE_CHECKING:
    from spades_log.analysis.coach.results import CoachedHand
    from spades_log.referee.results import JudgedGame

_REPLAYS_KEPT = 4


class SlowPages:
    def __init__(self) -> None:
        # DuckDB lets a process open a file in only one way at a time, so one process has it.
        self._replays, self._database = Background(), Background()
        # When a game ends, everyone opens its page at once, and they share one review.
        self._made: list[tuple[LoggedGame, asyncio.Future[str]]] = []

    async def replay(self, logged: LoggedGame) -> str:
        page = next((page for made_of, page in self._made if made_of.events == logged.events), None)
        if page is None or (page.done() and page.exception()):
            page = asyncio.ensure_future(_made_by(self._replays, partial(_replay, logged)))
            self._made = [(logged, page), *self._made][:_REPLAYS_KEPT]
        return await asyncio.shield(page)

    async def club(self, also: Path | None) -> str:
        return await _made_by(self._database, partial(_club, also))

    async def recap(self, also: Path | None, evening: date | None) -> str:
        return await _made_by(self._database, partial(_recap, also, evening))


async def _made_by(worker: Background, job: Callable[[], str]) -> str:
    try:
        return await asyncio.wrap_future(worker.submit(job))
    except BrokenExecutor:
        raise SpadesError("The computer could not finish that page. Try again.") from None


def _replay(logged: LoggedGame) -> str:
    from spades_log.audit.audit import audit_game
    from spades_log.views.html.replay_page import page_html

    return page_html(audit_game(logged, audience=Audience.PLAYER), _coach, served=True)


def _coach(game: "JudgedGame") -> "list[CoachedHand]":
    from spades_log.analysis.coach.evaluation import Effort
    from spades_log.analysis.coach.review import coach_hands

    return list(coach_hands(((game, hand) for hand in game.hands), Effort()))


def _club(also: Path | None) -> str:
    from spades_log.collection.database import home_database
    from spades_log.store.stats import Scope
    from spades_log.views.html.club_page import club_html

    with home_database(print_notice, also=also) as connection:
        return club_html(connection, Scope(aliases=home.aliases()), links=True)


def _recap(also: Path | None, evening: date | None) -> str:
    from spades_log.collection.database import home_database
    from spades_log.store.evenings import evenings_in
    from spades_log.store.stats import Scope
    from spades_log.views.sentences.recap import recap_lines
    from spades_log.web.screens import render

    with home_database(print_notice, also=also) as connection:
        evenings = evenings_in(connection, Scope(until=evening, aliases=home.aliases()))
    return render("recap", lines=recap_lines(evenings))
