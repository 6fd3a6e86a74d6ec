"""A game's review: what each decision cost, and how much of each hand was the cards, the decisions and luck."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from spades_log.analysis.bits import layout_of
from spades_log.analysis.coach.bidding import finish_bidding
from spades_log.analysis.coach.decision_points import DecisionPoint, HandReplay, why_not_legal
from spades_log.analysis.coach.draws import DrawSampler
from spades_log.analysis.coach.evaluation import Effort, Evaluation, has_a_choice
from spades_log.analysis.coach.inference import is_the_policys_choice
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.playouts import Floats, Playouts
from spades_log.analysis.coach.policy import LearnedPolicy
from spades_log.analysis.coach.results import (
    AS_LIKELY,
    NO_CARDS,
    POINTS_FOR_A_WIN,
    Choice,
    CoachedHand,
    Decision,
    Shares,
    cost_of,
    grade_of,
)
from spades_log.analysis.coach.rollouts import Ends
from spades_log.analysis.coach.values import is_likely_the_last, lead
from spades_log.game.position import Position
from spades_log.game.scoring import worth
from spades_log.game.standing import Standing
from spades_log.log.marks import PERSON_SEAT
from spades_log.parallel import in_parallel
from spades_log.referee.results import JudgedGame, JudgedHand

_TRICKS_ALWAYS_TRIED = 4
_REPLAYS = 100


class _Job(NamedTuple):
    hand: int
    # Each with the score as it then stood.
    turns: Sequence[tuple[DecisionPoint, Standing]]


def coach_hands(
    hands: Iterable[tuple[JudgedGame, JudgedHand]], effort: Effort, advance: Callable[[int], None] = lambda _: None
) -> Iterator[CoachedHand]:
    """Judge these hands on every core, and yield them in order. `advance` is told of each hand that is done."""
    waiting: list[tuple[JudgedHand, HandReplay | str, bool]] = []

    def jobs() -> Iterator[_Job]:
        for game, hand in hands:
            replay, is_practice = _replay(game, hand), game.timeline.is_practice
            waiting.append((hand, replay, is_practice))
            turns = []
            if not isinstance(replay, str):
                turns = [(turn, replay.standing_at(turn.event_index)) for turn in replay.turns]
            if is_practice:
                # Nobody wants to wait for the bots to be judged.
                turns = [(turn, standing) for turn, standing in turns if turn.knowledge.seat == PERSON_SEAT]
            for seat in game.seating.seats:
                yield _Job(hand.number, [(turn, standing) for turn, standing in turns if turn.knowledge.seat == seat])

    by_seat: list[list[Decision]] = []
    for decisions in in_parallel(partial(_judge_turns, effort), jobs()):
        by_seat.append(decisions)
        if len(by_seat) == waiting[0][0].start.setup.seating.size:
            yield _coached(*waiting.pop(0), by_seat)
            by_seat = []
            advance(1)


def _replay(game: JudgedGame, hand: JudgedHand) -> HandReplay | str:
    """The hand's replay, or the reason why the hand is skipped."""
    if reason := why_not_legal(hand):
        return reason
    if not hand.moves.over:
        return "it is not finished"
    replay = HandReplay(game, hand)
    return replay if replay.turns or any(replay.hands_as_bid) else NO_CARDS


def _judge_turns(effort: Effort, job: _Job) -> list[Decision]:
    decisions = (reviewed_turn(job.hand, turn, standing, effort) for turn, standing in job.turns)
    return charge_repeats_once([decision for decision in decisions if decision])


def reviewed_turn(hand: int, turn: DecisionPoint, standing: Standing, effort: Effort) -> Decision | None:
    """A turn as a review has it: None for a card that was forced, and with no options if it was plainly right."""
    if turn.knowledge.decision == "play" and len(turn.knowledge.position.legal_plays()) < 2:
        return None
    if _is_plainly_right(turn.knowledge, turn.choice, standing):
        return Decision(hand, *turn, standing)
    return judged_turn(hand, turn, standing, effort)


def _is_plainly_right(knowledge: Knowledge, choice: Choice, standing: Standing) -> bool:
    if knowledge.decision == "draw":
        return DrawSampler(knowledge).is_plainly_right(str(choice))
    if knowledge.decision == "bid":
        return False
    if not has_a_choice(knowledge):
        return True
    # The policy knows nothing of the end of the game, and in the last tricks its slips are dear and plain to see.
    if knowledge.position.tricks_left <= _TRICKS_ALWAYS_TRIED or is_likely_the_last(knowledge.position, standing):
        return False
    return is_the_policys_choice(knowledge, str(choice))


def judged_turn(
    hand: int,
    turn: DecisionPoint,
    standing: Standing,
    effort: Effort,
    on_doubt: Callable[[Choice], object] = lambda _: None,
) -> Decision:
    """`on_doubt` is told of a choice that seems better, before the slower look that settles it."""
    options = Evaluation(turn.knowledge, effort, standing).against(turn.choice, on_doubt)
    decision = Decision(hand, *turn, standing, options)
    if (chosen := decision.chosen) is None:
        return decision
    best, cost, given_up = options[0], cost_of(chosen, options[0]), decision.richest.value - chosen.value
    if chosen.wins is not None and cost <= AS_LIKELY * POINTS_FOR_A_WIN and grade_of(given_up):
        return decision._replace(loss=given_up, for_the_game=True)
    if not cost:
        return decision
    wins_lost = None if chosen.wins is None else cost / POINTS_FOR_A_WIN
    return decision._replace(loss=max(0.0, best.value - chosen.value), wins_lost=wins_lost, grade=grade_of(cost))


def charge_repeats_once(decisions: Sequence[Decision]) -> list[Decision]:
    """Where the same card was the best at several turns that missed it, charge only the costliest turn.

    Each keeps its grade, since which is the costliest may be luck.
    """
    cards = [each for each in decisions if each.trick and each.severity and not each.for_the_game]
    costliest = {each.best: each for each in sorted(cards, key=lambda each: each.severity)}
    repeats = {each.event_index for each in cards if costliest[each.best] is not each}
    return [each._replace(loss=0, wins_lost=None) if each.event_index in repeats else each for each in decisions]


def _coached(
    hand: JudgedHand, replay: HandReplay | str, is_practice: bool, by_seat: Sequence[Sequence[Decision]]
) -> CoachedHand:
    if isinstance(replay, str):
        return CoachedHand(hand.number, skipped=replay)
    setup = hand.start.setup
    decisions = sorted(
        (decision for of_seat in by_seat for decision in of_seat), key=lambda decision: decision.event_index
    )
    unknown = [seat for seat in setup.seating.seats if len(replay.hands_as_bid[seat]) != setup.hand_size]
    without_discards = [seat for seat in setup.seating.seats if by_seat[seat] and replay.lacks_discards(seat)]
    has_a_gap = not replay.is_followed and bool(hand.moves.card_indexes)
    lacks_a_swap = any(map(replay.has_unrecorded_swap, setup.seating.seats))
    is_all_judged = hand.moves.all_cards_played and not unknown and not is_practice
    shares = _shares(hand, replay, by_seat) if is_all_judged else []
    return CoachedHand(hand.number, None, decisions, shares, unknown, without_discards, has_a_gap, lacks_a_swap)


def _shares(hand: JudgedHand, replay: HandReplay, by_seat: Sequence[Sequence[Decision]]) -> list[Shares]:
    setup, sides = hand.start.setup, hand.start.setup.seating.sides
    if not hand.scores:
        return []
    scored = np.array([worth(setup.rules, score) for score in hand.scores])
    gained, gained_in_the_draw = np.zeros(len(sides)), np.zeros(len(sides))
    for side, decisions in zip(setup.seating.side_of, by_seat, strict=True):
        gained[side] -= sum(each.loss for each in decisions if not each.for_the_game)
        gained_in_the_draw[side] -= sum(
            each.loss for each in decisions if each.knowledge.turned_up and not each.for_the_game
        )
    # A hand that was drawn badly is a decision, and not the cards.
    cards = _usual_worths(hand, replay) - gained_in_the_draw
    return [Shares(*(float(lead(list(part), side)) for part in (scored, cards, gained))) for side in sides]


def _usual_worths(hand: JudgedHand, replay: HandReplay) -> Floats:
    """What each side makes of this very deal, when it is bid and played in many ways."""
    setup, bidding = hand.start.setup, hand.moves.bidding
    position, layout = Position.start(setup, hand.moves.dealer, hand.number), layout_of(setup.deck)
    blind = [tuple(bid if bid and bid.blind else None for bid in bids) for bids in (bidding.by_seat, bidding.by_team)]
    position = position.with_bidding(bidding._replace(by_seat=blind[0], by_team=blind[1]))
    held = replay.hands_at_the_lead if bidding.blind_nil_seats else replay.hands_as_bid
    hands = np.repeat(np.array([layout.of(cards) for cards in held], np.int64)[:, None], _REPLAYS, axis=1)
    playouts, policy = Playouts(position, hands, finish_bidding(position, hands)), LearnedPolicy(setup)
    playouts.play_out(partial(policy.drawn_card, np.random.default_rng(0)))
    ends = Ends(playouts.bids, playouts.won)
    return np.array([side.worth.mean() for side in ends.results(position)])
