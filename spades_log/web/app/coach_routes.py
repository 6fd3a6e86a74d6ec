"""The coach's work inside one phone. It has a worker of its own, with no home, and is handed each game's log."""

import io
import json
from collections.abc import Callable
from http import HTTPStatus
from urllib.parse import parse_qsl, urlsplit

from spades_log.analysis.coach.evaluation import Effort
from spades_log.analysis.coach.results import CoachedHand
from spades_log.analysis.coach.review import coach_hands
from spades_log.audit.audit import audit_game
from spades_log.errors import SpadesError
from spades_log.log.reader import LoggedGame, read_game
from spades_log.log.split import split_games
from spades_log.messages.audience import Audience
from spades_log.parallel import without_workers
from spades_log.practice.coaching import weigh_so_far
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame
from spades_log.views.html.replay_page import page_html
from spades_log.web.bid_verdicts import bid_verdicts
from spades_log.web.drill import drill_page
from spades_log.web.handlers import json_answer, screen_answer
from spades_log.web.params import Params


def answer(url: str, log: bytes, on_progress: Callable[[float | str], object]) -> str:
    """Give an `Answer` as JSON. `on_progress` is told the share of a page that is done, or the verdicts so far."""
    address = urlsplit(url)
    params = Params(parse_qsl(address.query))
    try:
        if address.path == "drill":
            html = drill_page(params, on_progress)
        elif address.path == "verdicts":
            html = bid_verdicts(_game_in(log), params.number("hand") or 0, on_progress)
        elif address.path == "ahead":
            html = str(weigh_so_far(judge(_game_in(log).timeline())))
        else:
            html = _coached_replay(_game_in(log), on_progress)
    except SpadesError as error:
        return json.dumps(json_answer({"message": error.problem}, HTTPStatus.NOT_FOUND)._asdict())
    return json.dumps(screen_answer(html)._asdict())


def _game_in(log: bytes) -> LoggedGame:
    raw = next(split_games(io.BytesIO(log), "the game"))
    if isinstance(raw, SpadesError):
        raise raw
    return read_game(raw)


def _coached_replay(logged: LoggedGame, on_progress: Callable[[float], object]) -> str:
    def coach(game: JudgedGame) -> list[CoachedHand]:
        hands = []
        with without_workers():
            for hand in coach_hands(((game, hand) for hand in game.hands), Effort()):
                hands.append(hand)
                on_progress(len(hands) / len(game.hands))
        return hands

    return page_html(audit_game(logged, audience=Audience.PLAYER), coach, served=True)
