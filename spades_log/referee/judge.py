"""The referee: a timeline in, a judged game out. Every command gets its answers from here."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

from spades_log.errors import SpadesError
from spades_log.game.setup import Setup, setup_for
from spades_log.game.standing import Standing
from spades_log.log.events import Adjust, GameEvent, Move, NewHand
from spades_log.log.marks import MISSING, has_mark
from spades_log.log.timeline import Timeline
from spades_log.referee.checks.hand import judge_moves
from spades_log.referee.faults import StrayHand
from spades_log.referee.findings import Code, Finding
from spades_log.referee.pad.check import blank_pad, check_pad
from spades_log.referee.results import Carried, HandStart, JudgedGame, JudgedHand, JudgedMoves
from spades_log.referee.score import Settled, settle, settle_hand, with_a_gap
from spades_log.referee.score_events import (
    Adjustment,
    InvalidEvent,
    adjusted,
    read_score_events,
    without_contract_penalties,
)


def judge(timeline: Timeline, what_if: Mapping[str, Any] | None = None) -> JudgedGame:
    """Replay a game. An illegal move is a finding; an event that makes no sense raises SpadesError."""
    with _errors_placed(timeline):
        options = dict(what_if or {})
        setup = setup_for(timeline.game.names, (timeline.game.rules or {}) | options)
        starts = _hand_starts(timeline.events, 0)
        game = _before_first_hand(timeline, setup, options, range(starts[0]))
        return _with_hands(game, starts)


def judge_further(game: JudgedGame, timeline: Timeline) -> JudgedGame:
    """What `judge` gives for a timeline that goes on from the game's, without judging its closed hands again."""
    if not game.hands:
        return judge(timeline, game.what_if)
    last = game.hands[-1]
    closed = game._replace(
        timeline=timeline,
        hands=game.hands[:-1],
        carried=last.carried_in,
        adjustments=tuple(adjustment for adjustment in game.adjustments if adjustment.hand < last.number),
        findings=tuple(finding for finding in game.findings if finding.hand < last.number),
    )
    with _errors_placed(timeline):
        return _with_hands(closed, _hand_starts(timeline.events, last.first_index))


def coming_moves(game: JudgedGame) -> JudgedMoves:
    """The hand that the next move belongs to: the open one, or else a blank one as the next would begin."""
    if game.open_hand:
        return game.open_hand.moves
    last_dealer = game.hands[-1].moves.dealer if game.hands else None
    start = HandStart(game.setup, len(game.hands) + 1, game.setup.next_dealer(last_dealer), game.standing)
    return judge_moves(start, (), range(0))


@contextmanager
def _errors_placed(timeline: Timeline) -> Iterator[None]:
    try:
        yield
    except SpadesError as error:
        line = timeline.lines[error.index] if isinstance(error, InvalidEvent) else timeline.game_line
        raise SpadesError(error.message).at(timeline.origin.file, line, timeline.origin.unit) from None


def _hand_starts(events: Sequence[GameEvent], first: int) -> list[int]:
    """The `hand` events from `first` on, and then the end of the timeline."""
    return [index for index in range(first, len(events)) if type(events[index]) is NewHand] + [len(events)]


def _before_first_hand(timeline: Timeline, setup: Setup, what_if: dict[str, Any], span: range) -> JudgedGame:
    for index in span:
        event = timeline.events[index]
        if isinstance(event, Move):
            raise InvalidEvent(f'This {event.type} comes before the first hand. Put {{"type":"hand"}} above it.', index)
        if isinstance(event, Adjust) and (event.tricks or event.set):
            raise InvalidEvent("Before the first hand there is no contract to adjust. Give points or bags.", index)
    score_events = read_score_events(setup.seating, timeline.events, span, hand=0)
    truths = settle(setup.rules, 0, None, Standing.at_start(setup.seating), score_events.adjustments, score_events.pad)
    columns, findings = check_pad(setup, blank_pad(setup), truths, score_events.pad)
    standing = truths[-1].after
    if score_events.end and score_events.end.totals is not None:
        totals = setup.seating.by_side(score_events.end.totals)
        standing = standing._replace(totals=tuple(totals[side] for side in setup.seating.sides))
    carried = Carried(standing, columns, score_events.end)
    return JudgedGame(timeline, setup, what_if, (), carried, score_events.adjustments, _in_order(findings))


def _with_hands(game: JudgedGame, starts: Sequence[int]) -> JudgedGame:
    hands, adjustments, findings = list(game.hands), list(game.adjustments), list(game.findings)
    carried = game.carried
    deals = (range(start, stop) for start, stop in pairwise(starts))
    for first_deal in deals:
        hand = _judge_hand(game, hands[-1] if hands else None, carried, first_deal, deals)
        hands.append(hand)
        adjustments += hand.adjustments
        findings += hand.findings
        carried = hand.carried_out
    return game._replace(hands=tuple(hands), carried=carried, adjustments=tuple(adjustments), findings=tuple(findings))


def _judge_hand(
    game: JudgedGame, previous: JudgedHand | None, carried: Carried, span: range, later_deals: Iterator[range]
) -> JudgedHand:
    """Judge the hand that begins with `span`. Each time that it is thrown in, it takes the next of `later_deals`."""
    setup, events, first_index = game.setup, game.events, span.start
    number = previous.number + 1 if previous else 1
    dealer = setup.next_dealer(previous.moves.dealer if previous else None)
    adjustments: tuple[Adjustment, ...] = ()
    findings: list[Finding] = []
    while True:
        dealer = _named_dealer(setup, events, span.start, dealer)
        start = HandStart(setup, number, dealer, adjusted(carried.standing, adjustments))
        following = events[span.stop] if span.stop < len(events) else None
        redeal_follows = isinstance(following, NewHand) and following.redeal
        is_cut_short = following and not redeal_follows and not has_mark(events[span.start], MISSING)
        moves = judge_moves(start, events, span, span.stop if is_cut_short else None)
        score_events = read_score_events(setup.seating, events, span, number)
        findings += moves.findings
        if moves.over or not redeal_follows:
            break
        adjustments += without_contract_penalties(score_events.adjustments)
        span = next(later_deals)

    end = carried.end or score_events.end
    if carried.finished:
        is_first_too_late = not (previous and previous.after_end)
        findings = (
            [Finding(Code.AFTER_GAME_END, number, first_index, StrayHand.AFTER_GAME_END)] if is_first_too_late else []
        )
        adjustments, settled = (), Settled(moves, None, carried, [])
    else:
        adjustments += score_events.adjustments
        settled = settle_hand(setup, number, moves, carried, adjustments, score_events.pad)
        if has_mark(events[span.start], MISSING) and not moves.begun:
            settled = with_a_gap(setup, settled)
    return JudgedHand(
        start=start,
        moves=settled.moves,
        first_index=first_index,
        span=span,
        carried_in=carried,
        carried_out=settled.carried._replace(end=end) if end else settled.carried,
        scores=settled.scores,
        adjustments=adjustments,
        pad=score_events.pad,
        findings=_in_order(findings + settled.findings),
        possible_scores=settled.possible_scores,
    )


def _named_dealer(setup: Setup, events: Sequence[GameEvent], index: int, otherwise: int) -> int:
    event = events[index]
    if not isinstance(event, NewHand) or event.dealer is None:
        return otherwise
    try:
        return setup.seating.seat_named(event.dealer)
    except SpadesError as error:
        raise InvalidEvent(error.message, index) from None


def _in_order(findings: list[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: finding.event_index))
