"""The coach's verdict on a hand against the bots, as a part of its screen. It takes seconds, so no tap waits for it."""

from collections.abc import Callable

from spades_log.analysis.coach.results import Decision
from spades_log.log.marks import points_lost_by_hand
from spades_log.practice.coaching import judge_hand
from spades_log.practice.verdict import HandVerdict
from spades_log.referee.results import JudgedGame
from spades_log.views.html.practice_page import question_part
from spades_log.views.sentences import practice as words
from spades_log.web.screens import render


def hand_verdict(game: JudgedGame, number: int, on_progress: Callable[[str], object]) -> str:
    """`on_progress` is given the part with just the bid in it, while the cards are still being weighed."""

    def part(bid: Decision | None, verdict: HandVerdict | None = None) -> str:
        by_hand = points_lost_by_hand(game.events)
        if verdict and verdict.points_lost is not None:
            by_hand.setdefault(number, verdict.points_lost)
        in_all = words.describe_points_lost(by_hand) if game.finished and by_hand else None
        context = {"game": game, "question_part": question_part, "words": words}
        return render("practice/verdict", bid=bid, verdict=verdict, in_all=in_all, **context)

    verdict = judge_hand(game, number, lambda bid: on_progress(part(bid)))
    return part(verdict.bid, verdict)
