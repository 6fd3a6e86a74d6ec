"""The coach's verdicts on a finished hand's bids, as a part of a screen. It takes seconds, so no tap waits for it."""

from collections.abc import Callable
from functools import partial

from spades_log.analysis.coach.decision_points import DecisionPoint, HandReplay, why_not_legal
from spades_log.analysis.coach.evaluation import Effort
from spades_log.analysis.coach.results import Choice, Decision
from spades_log.analysis.coach.review import judged_turn
from spades_log.errors import SpadesError
from spades_log.log.reader import LoggedGame
from spades_log.referee.judge import judge
from spades_log.views.sentences import coach as coach_words
from spades_log.web.practice_verdict import hand_verdict
from spades_log.web.screens import render


def bid_verdicts(logged: LoggedGame, number: int, on_progress: Callable[[str], object] = lambda _: None) -> str:
    """`on_progress` is given the part as it stands, whenever there is more to say."""
    game = judge(logged.timeline())
    if game.timeline.is_practice:
        return hand_verdict(game, number, on_progress)
    hand = game.hands[number - 1] if 1 <= number <= len(game.hands) else None
    if hand is None or not hand.scores:
        raise SpadesError("A bid is judged once its hand is over.")
    if reason := why_not_legal(hand):
        raise SpadesError(f"The coach can't judge this hand, since {reason}.")
    replay, decisions = HandReplay(game, hand), list[Decision]()

    def part(waiting_for: str | None) -> str:
        lacks_a_swap = any(map(replay.has_unrecorded_swap, hand.seating.seats))
        return render(
            "bid_verdicts",
            decisions=decisions,
            waiting_for=waiting_for,
            lacks_a_swap=lacks_a_swap,
            coach_words=coach_words,
        )

    def on_doubt(turn: DecisionPoint, rival: Choice) -> None:
        on_progress(part(f"{coach_words.first_sight_of(turn.knowledge, turn.choice, rival)} Making sure…"))

    for turn in (turn for turn in replay.turns if turn.knowledge.decision == "bid"):
        on_progress(part(f"The coach is weighing the bid of {turn.knowledge.player}…"))
        decision = judged_turn(number, turn, replay.standing_at(turn.event_index), Effort(), partial(on_doubt, turn))
        if decision.has_a_remark:
            decisions.append(decision)
    return part(None)
