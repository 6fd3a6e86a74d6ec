"""The referee's front door: a timeline in, a judged game out, and the "what if" questions that others ask of one."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from typing import Any

from spades_log.errors import SpadesError
from spades_log.game.rules.options import Options
from spades_log.game.scoring import TrickCount
from spades_log.game.setup import Setup, setup_for
from spades_log.game.standing import Standing
from spades_log.log.events import Adjust, GameEvent, Move, NewHand, Tally
from spades_log.log.marks import MISSING, has_mark
from spades_log.log.timeline import Timeline
from spades_log.referee.checks.hand import MoveChecker, judge_moves
from spades_log.referee.checks.tally import contradiction, read_tally
from spades_log.referee.faults import StrayHand
from spades_log.referee.findings import Code, Finding, is_pad_wrong
from spades_log.referee.pad.check import blank_pad, check_pad
from spades_log.referee.results import Carried, HandStart, JudgedGame, JudgedHand, JudgedMoves
from spades_log.referee.score import ScoredHand, score_hand, true_scores, with_a_gap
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
    return judge_hand_events(_next_start(game), ())


def would_bring_a_finding(game: JudgedGame, move: Move) -> bool:
    """Whether the hand's moves would have a finding that they lack now, if this came next."""
    hand = game.open_hand
    if hand is None:
        return bool(judge_hand_events(_next_start(game), [move]).findings)
    moves = judge_moves(hand.start, (*game.events, move), range(hand.span.start, hand.span.stop + 1))
    return any(finding not in hand.moves.findings for finding in moves.findings)


def judge_hand_events(start: HandStart, events: Sequence[GameEvent], is_cut_short: bool = False) -> JudgedMoves:
    """What one hand's events would prove. `is_cut_short` says that another hand begins after them."""
    return judge_moves(start, events, range(len(events)), len(events) if is_cut_short else None)


def follow_turns(start: HandStart) -> MoveChecker:
    """For going through a hand an event at a time, and asking whose turn it is."""
    return MoveChecker(start)


def count_tallied(setup: Setup, tricks: Mapping[str, int]) -> TrickCount | None:
    """The count that a tally gives, if it gives one without guessing, whatever it adds up to."""
    count, _ = read_tally(setup, tricks)
    return count


def tally_rules_out(game: JudgedGame, hand: JudgedHand, count: TrickCount) -> bool:
    """Whether the hand has a sound tally that gives someone fewer tricks than this count does."""
    tally = None if hand.moves.tally_index is None else game.events[hand.moves.tally_index]
    if not isinstance(tally, Tally) or tally.from_pad:
        return False
    tallied, problem = read_tally(game.setup, tally.tricks)
    return tallied is not None and not problem and contradiction(game.seating, tallied, count) is not None


def pad_agrees_with(hand: JudgedHand, count: TrickCount) -> bool:
    """Whether the hand has figures on the pad, and they would be right if this were its count."""
    setup = hand.start.setup
    moves = hand.moves._replace(final_count=count, count_index=hand.moves.count_index or hand.span.stop)
    truths = true_scores(setup.rules, hand.number, moves, hand.before, hand.adjustments, hand.pad)
    _, mismatches = check_pad(setup, hand.carried_in.pad_columns, truths, hand.pad)
    return bool(hand.pad) and not mismatches


def standing_without_adjustments(hand: JudgedHand) -> Standing:
    """After this hand, had the table agreed on nothing in it."""
    [truth] = true_scores(hand.start.setup.rules, hand.number, hand.moves, hand.before, (), ())
    return truth.after


def is_pad_right_under(game: JudgedGame, options: Options) -> bool:
    """Rescoring the hands rules out most house rules at once. Only a survivor is worth a whole replay."""
    setup = game.setup._replace(rules=replace(game.rules, **options))
    standing = game.hands[0].before if game.hands else game.standing
    carried = Carried(standing, blank_pad(setup), None)
    for hand in game.hands:
        if hand.after_end:
            break
        if carried.finished:
            # Ending the game sooner would hide the disputed figures, not explain them.
            return False
        moves = hand.moves
        if setup.rules.bids_itself(hand.number):
            moves = moves._replace(position=moves.position.with_bidding(moves.bidding._replace(bids_itself=True)))
        scored = score_hand(setup, hand.number, moves, carried, hand.adjustments, hand.pad)
        if is_pad_wrong(scored.findings):
            return False
        carried = scored.carried
    return not is_pad_wrong(judge(game.timeline, game.what_if | options).findings)


def _next_start(game: JudgedGame) -> HandStart:
    last_dealer = game.hands[-1].moves.dealer if game.hands else None
    return HandStart(game.setup, game.next_hand_number, game.setup.next_dealer(last_dealer), game.standing)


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
    truths = true_scores(
        setup.rules, 0, None, Standing.at_start(setup.seating), score_events.adjustments, score_events.pad
    )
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
        adjustments, scored = (), ScoredHand(moves, None, carried, [])
    else:
        adjustments += score_events.adjustments
        scored = score_hand(setup, number, moves, carried, adjustments, score_events.pad)
        if has_mark(events[span.start], MISSING) and not moves.begun:
            scored = with_a_gap(setup, scored)
    return JudgedHand(
        start=start,
        moves=scored.moves,
        first_index=first_index,
        span=span,
        carried_in=carried,
        carried_out=scored.carried._replace(end=end) if end else scored.carried,
        scores=scored.scores,
        adjustments=adjustments,
        pad=score_events.pad,
        findings=_in_order(findings + scored.findings),
        possible_scores=scored.possible_scores,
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
