"""The coach's work for the server. Each job here runs in another process."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from spades_log.analysis.coach import COACH_VERSION
from spades_log.collection import home
from spades_log.collection.reviews import Reviews
from spades_log.errors import SpadesError
from spades_log.game import ENGINE_VERSION
from spades_log.log.disk import stamp_of, write_whole
from spades_log.log.reader import LoggedGame, read_game
from spades_log.log.split import RawGame
from spades_log.messages.audience import Audience
from spades_log.parallel import without_workers
from spades_log.views.html.environment import asset
from spades_log.views.terminal.output import print_notice
from spades_log.web.params import Params

if TYPE_CHECKING:
    from spades_log.analysis.coach.results import CoachedHand
    from spades_log.referee.results import JudgedGame

_PAGES_KEPT = 300
_MISTAKES_TO_TRY = 10


def kept_page(digest: str) -> Path:
    """Where a finished game's page is, once it has been made."""
    # This file's time changes with every install.
    made_with = [
        digest,
        stamp_of(__file__),
        ENGINE_VERSION,
        COACH_VERSION,
        *map(asset, ("page.html", "page.js", "back.js", "page.css")),
    ]
    return home.this_home().pages / f"{hashlib.sha256(ascii(made_with).encode()).hexdigest()[:32]}.html"


def review_quietly(raw: RawGame) -> str:
    """On one core, since nobody is waiting."""
    with without_workers():
        return review(raw)


def review(raw: RawGame) -> str:
    """It gives a finished game's page, and keeps that and the coach's figures in the home."""
    from spades_log.analysis.coach.evaluation import Effort
    from spades_log.audit.audit import audit_game
    from spades_log.store.coaching import review_games
    from spades_log.views.html.replay_page import page_html

    def coach(game: "JudgedGame") -> "list[CoachedHand]":
        [review] = review_games([game], Effort())
        with suppress(SpadesError):
            Reviews(home.this_home()).add_decisions(raw.digest, review.how, review.rows)
        return review.hands

    page, file = (
        page_html(audit_game(read_game(raw), audience=Audience.PLAYER), coach, served=True),
        kept_page(raw.digest),
    )
    with suppress(SpadesError, OSError):
        write_whole(file, page.encode())
        for old in sorted(file.parent.glob("*.html"), key=lambda each: stamp_of(each)[1])[:-_PAGES_KEPT]:
            old.unlink()
    return page


def verdicts(logged: LoggedGame, hand: int) -> str:
    from spades_log.web.bid_verdicts import bid_verdicts

    return bid_verdicts(logged, hand)


def drill(query: Sequence[tuple[str, str]]) -> str:
    from spades_log.web.drill import drill_page

    return drill_page(Params(query))


def practice(extra_log: Path | None, player: str) -> str:
    """A stored review has only the cost of the choice that was made, so each decision is weighed again."""
    from spades_log.analysis.coach.decision_points import HandReplay
    from spades_log.analysis.coach.evaluation import Effort
    from spades_log.analysis.coach.review import judged_turn
    from spades_log.audit.audit import audit_game
    from spades_log.collection.database import home_database
    from spades_log.store.lines import stored_games
    from spades_log.store.reviews import is_the_turn
    from spades_log.store.stats import Scope, check_names, costliest_mistakes
    from spades_log.views.html.practice_page import PracticeMistake, practice_html

    scope, mistakes = Scope(player=player, aliases=home.aliases()), []
    with home_database(print_notice, extra_log=extra_log) as connection:
        check_names(connection, scope)
        stored = costliest_mistakes(connection, scope, _MISTAKES_TO_TRY)
        games = {game_id: audit_game(raw).game for game_id, raw in stored_games(connection, set(dict(stored)))}
    for game_id, row in stored:
        game = games[game_id]
        replay = HandReplay(game, game.hand_numbered(row.hand))
        for turn in (turn for turn in replay.turns if is_the_turn(row, turn.knowledge)):
            decision = judged_turn(row.hand, turn, replay.standing_at(turn.event_index), Effort())
            if decision.grade:
                mistakes.append(PracticeMistake(game, decision))
    return practice_html(player, mistakes)
