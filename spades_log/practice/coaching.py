"""The coach's verdict on each hand of a practice game. Importing this loads NumPy."""

from collections.abc import Callable, Hashable, Iterator

from spades_log.analysis.coach.decision_points import HandReplay, why_not_legal
from spades_log.analysis.coach.evaluation import Effort
from spades_log.analysis.coach.results import Decision
from spades_log.analysis.coach.review import charge_repeats_once, reviewed_turn
from spades_log.errors import SpadesError
from spades_log.log.marks import PERSON_SEAT
from spades_log.practice.verdict import HandVerdict
from spades_log.referee.results import JudgedGame, JudgedHand

# A phone's coach weighs each decision while the hand goes on, so that little is left for its end.
_weighed: dict[Hashable, Decision | None] = {}
_MOST_KEPT = 500


def judge_hand(game: JudgedGame, number: int, on_bid: Callable[[Decision], object] = lambda _: None) -> HandVerdict:
    """`on_bid` is told of the bid, which is weighed first. The figures are those that `review` gives."""
    hand = game.hand_numbered(number)
    if not hand.scores:
        raise SpadesError("A hand is judged once it is over.")
    decisions = []
    for decision in _decisions_in(game, hand):
        if decision.knowledge.decision == "bid":
            on_bid(decision)
        decisions.append(decision)
    return HandVerdict.of(number, charge_repeats_once(sorted(decisions, key=lambda each: each.event_index)))


def weigh_so_far(game: JudgedGame) -> int:
    """Weigh the person's decisions in the hand in play, ahead of its verdict, and return how many there are."""
    return len(list(_decisions_in(game, game.open_hand))) if game.open_hand else 0


def _decisions_in(game: JudgedGame, hand: JudgedHand) -> Iterator[Decision]:
    if reason := why_not_legal(hand):
        raise SpadesError(f"The coach can't judge this hand, since {reason}.")
    replay = HandReplay(game, hand)
    turns = [turn for turn in replay.turns if turn.knowledge.seat == PERSON_SEAT]
    for turn in sorted(turns, key=lambda turn: turn.knowledge.decision != "bid"):
        standing, knowledge = replay.standing_at(turn.event_index), turn.knowledge
        situation = standing, knowledge.seed, knowledge.position.bidding.by_seat
        key = game.id, game.rules, game.seating.players, turn.event_index, situation, turn.choice
        if key not in _weighed:
            if len(_weighed) >= _MOST_KEPT:
                _weighed.clear()
            _weighed[key] = reviewed_turn(hand.number, turn, standing, Effort())
        if decision := _weighed[key]:
            yield decision
