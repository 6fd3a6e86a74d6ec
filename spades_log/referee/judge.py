"""The referee's front door: a timeline in, a judged game out, and the "what if" questions that others ask of one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.rules.options import Options
from spades_log.game.scoring import TrickCount
from spades_log.game.setup import Setup, setup_for
from spades_log.game.standing import Standing
from spades_log.log.events import Adjust, End, GameEvent, Move, NewHand, Substitute, Tally
from spades_log.log.marks import MISSING, has_mark
from spades_log.log.timeline import Timeline
from spades_log.referee.checks.hand import MoveChecker, judge_moves
from spades_log.referee.checks.tally import contradiction, read_tally
from spades_log.referee.faults import StrayHand
from spades_log.referee.findings import Code, Finding, is_pad_wrong
from spades_log.referee.pad.check import blank_pad, check_pad
from spades_log.referee.pad.infer import InferredHand, Reading, readings_of, rows_that_fit
from spades_log.referee.pad.rows import HandRow, row_of
from spades_log.referee.results import Carried, HandStart, JudgedGame, JudgedHand, JudgedMoves
from spades_log.referee.score import HandToScore, ScoredHand, score_counted, score_inferred, true_scores
from spades_log.referee.score_events import (
    Adjustment,
    InvalidEvent,
    adjusted,
    read_score_events,
    under_the_bids,
    without_contract_penalties,
)
from spades_log.referee.substitutes import check_all_are_seated, check_none_in_mid_hand, first_move, read_substitutions


def judge(timeline: Timeline, what_if: Mapping[str, Any] | None = None) -> JudgedGame:
    """Replay a game. An illegal move is a finding; an event that makes no sense raises SpadesError."""
    with _errors_placed(timeline):
        options = dict(what_if or {})
        setup = setup_for(timeline.game.names, (timeline.game.rules or {}) | options)
        starts = _hand_starts(timeline.events, 0)
        game = _before_first_hand(timeline, setup, options, range(starts[0]))
        return _with_hands(game, starts) or _by_the_pad(game, starts)


def judge_further(game: JudgedGame, timeline: Timeline) -> JudgedGame:
    """What `judge` gives for a timeline that goes on from the game's, without judging its closed hands again.

    A pad with no tricks is read as a whole, so there it starts afresh.
    """
    if not game.hands or game.carried.open_bags:
        return judge(timeline, game.what_if)
    last = game.hands[-1]
    if Substitute in map(type, timeline.events[last.first_index :]):
        return judge(timeline, game.what_if)
    closed = game._replace(
        timeline=timeline,
        hands=game.hands[:-1],
        carried=last.carried_in,
        adjustments=tuple(adjustment for adjustment in game.adjustments if adjustment.hand < last.number),
        findings=tuple(finding for finding in game.findings if finding.hand < last.number),
    )
    with _errors_placed(timeline):
        further = _with_hands(closed, _hand_starts(timeline.events, last.first_index))
    return further or judge(timeline, game.what_if)


def coming_moves(game: JudgedGame) -> JudgedMoves:
    """The hand that the next move belongs to: the open one, or else a blank one as the next would begin."""
    if game.open_hand and not game.open_hand.moves.is_thrown_in:
        return game.open_hand.moves
    return judge_hand_events(_next_start(game), ())


def would_bring_a_finding(game: JudgedGame, move: Move) -> bool:
    """Whether the hand's moves would have a finding that they lack now, if this came next."""
    hand = game.open_hand
    if hand is None or hand.moves.is_thrown_in:
        return bool(judge_hand_events(_next_start(game), [move]).findings)
    moves = judge_moves(hand.start, (*game.events, move), range(hand.span.start, hand.span.stop + 1))
    return any(finding not in hand.moves.findings for finding in moves.findings)


def judge_hand_events(start: HandStart, events: Sequence[GameEvent], is_cut_short: bool = False) -> JudgedMoves:
    """What one hand's events would prove. `is_cut_short` says that another hand begins after them."""
    return judge_moves(start, events, range(len(events)), len(events) if is_cut_short else None)


def follow_turns(start: HandStart) -> MoveChecker:
    """A checker for going through a hand an event at a time, and asking whose turn it is."""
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
    """The standing after this hand, had the table agreed on nothing in it."""
    [truth] = true_scores(hand.start.setup.rules, hand.number, hand.moves, hand.before, (), ())
    return truth.after


class PadUnderOtherRules:
    """Rescoring a game's pad, which rules out most house rules long before a whole replay would."""

    def __init__(self, game: JudgedGame) -> None:
        self._game = game
        self._start = game.hands[0].before if game.hands else game.standing
        self._hands = [
            HandToScore(
                hand.number,
                hand.moves,
                hand.adjustments,
                hand.pad,
                _is_missing(game.events, hand.span, hand.moves),
                hand.is_timed_out,
            )
            for hand in game.hands
            if not hand.after_end
        ]
        self._rows = _rows(self._hands) if any(hand.needs_inference for hand in self._hands) else None

    def hands_that_fit(self, options: Options) -> int:
        """How many of the first hands have nothing wrong on the pad."""
        setup = self._game.setup._replace(rules=replace(self._game.rules, **options))
        hands, rows = list(self._hands), self._rows
        if hands and setup.rules.bids_itself(1):
            moves = hands[0].moves
            bidding = moves.bidding._replace(bids_itself=True)
            hands[0] = hands[0]._replace(moves=moves._replace(position=moves.position.with_bidding(bidding)))
            rows = rows and (row_of(*hands[0]), *rows[1:])
        if rows is not None:
            fitting = rows_that_fit(setup.rules, self._start, rows)
            return len(hands) if fitting == len(rows) else fitting
        carried = Carried(self._start, blank_pad(setup), None)
        for fitting, hand in enumerate(hands):
            scored = score_counted(setup, hand, carried)
            if is_pad_wrong(scored.findings):
                return fitting
            carried = scored.carried
        return len(hands)

    def is_right(self, options: Options, hands_that_fit: int) -> bool:
        if hands_that_fit < len(self._hands):
            return False
        replayed = judge(self._game.timeline, self._game.what_if | options)
        # Ending the game sooner would hide the disputed figures, not explain them.
        ends_sooner = any(hand.after_end for hand in replayed.hands[: len(self._hands)])
        return not ends_sooner and not is_pad_wrong(replayed.findings)


def _next_start(game: JudgedGame) -> HandStart:
    if game.open_hand:
        return game.open_hand.start._replace(setup=game.setup)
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
        if isinstance(event, Adjust) and event.is_about_the_bids:
            raise InvalidEvent("Before the first hand there is no contract to adjust. Give points or bags.", index)
    substitutions = read_substitutions(setup, timeline.events)
    if substitutions:
        setup = substitutions[-1].after
    score_events = read_score_events(setup.seating, timeline.events, span, hand=0)
    truths = true_scores(
        setup.rules, 0, None, Standing.at_start(setup.seating), score_events.adjustments, score_events.pad
    )
    columns, findings = check_pad(setup, blank_pad(setup), truths, score_events.pad)
    standing = truths[-1].after
    if score_events.end and score_events.end.totals is not None:
        totals = setup.seating.by_side(score_events.end.totals)
        standing = standing._replace(totals=tuple(totals[side] for side in setup.seating.sides))
    if score_events.is_timed_out:
        standing = standing.timed_out().decided(setup.rules)
    carried = Carried(standing, columns, score_events.end)
    return JudgedGame(
        timeline, setup, what_if, (), carried, score_events.adjustments, _in_order(findings), (), substitutions
    )


def _with_hands(game: JudgedGame, starts: Sequence[int], reading: Reading | None = None) -> JudgedGame | None:
    """The game with the hands that begin at `starts`. None if one needs a `reading` of the pad, and none is given."""
    hands, adjustments, findings = list(game.hands), list(game.adjustments), list(game.findings)
    carried = game.carried
    deals = (range(start, stop) for start, stop in pairwise(starts))
    for first_deal in deals:
        previous = hands[-1] if hands else None
        played = _play_hand(game, previous.start if previous else None, carried.standing, first_deal, deals)
        if reading is None and played.hand.needs_inference and not carried.finished:
            return None
        inferred = reading[len(hands)] if reading and len(hands) < len(reading) else None
        hand = _score_hand(played, previous, carried, inferred)
        hands.append(hand)
        adjustments += hand.adjustments
        findings += hand.findings
        carried = hand.carried_out
    return game._replace(hands=tuple(hands), carried=carried, adjustments=tuple(adjustments), findings=tuple(findings))


def _by_the_pad(game: JudgedGame, starts: Sequence[int]) -> JudgedGame:
    """Score `game`, which has no hands yet, by the likeliest reading of its pad, and again by each other."""
    readings = readings_of(game.rules, game.standing, _rows(_all_hands(game, starts)))
    likeliest, *others = filter(None, (_with_hands(game, starts, reading) for reading in readings))
    return likeliest._replace(other_readings=tuple(others))


def _all_hands(game: JudgedGame, starts: Sequence[int]) -> Iterator[HandToScore]:
    """Every hand up to where the table stopped, whoever had won by then."""
    deals, previous = (range(start, stop) for start, stop in pairwise(starts)), None
    for first_deal in deals:
        played = _play_hand(game, previous, game.standing, first_deal, deals)
        yield played.hand
        if played.end:
            return
        previous = played.start


def _rows(hands: Iterable[HandToScore]) -> tuple[HandRow, ...]:
    """The pad's rows for these hands. A last hand that is still being played is no row."""
    *earlier, last = hands
    if last.moves.over or last.is_missing:
        earlier.append(last)
    return tuple(row_of(*hand) for hand in earlier)


class _PlayedHand(NamedTuple):
    """A hand before it is scored. `findings` include those of its deals that were thrown in."""

    hand: HandToScore
    start: HandStart
    first_index: int
    span: range
    end: End | None
    findings: list[Finding]
    low_totals: tuple[int, ...]


def _play_hand(
    game: JudgedGame, previous: HandStart | None, standing: Standing, span: range, later_deals: Iterator[range]
) -> _PlayedHand:
    """Judge the moves that begin with `span`. Each time that they are thrown in, it takes the next of `later_deals`."""
    events, first_index = game.events, span.start
    number = previous.number + 1 if previous else 1
    dealer = game.setup.next_dealer(previous.dealer if previous else None)
    adjustments: tuple[Adjustment, ...] = ()
    findings: list[Finding] = []
    low_totals: tuple[int, ...] = ()
    is_timed_out = False
    while True:
        dealer = _named_dealer(game.setup, events, span.start, dealer)
        setup = game.setup_at(first_move(events, span)) if game.substitutions else game.setup
        start = HandStart(setup, number, dealer, adjusted(standing, adjustments))
        following = events[span.stop] if span.stop < len(events) else None
        redeal_follows = isinstance(following, NewHand) and following.redeal
        is_cut_short = following and not redeal_follows and not has_mark(events[span.start], MISSING)
        moves = judge_moves(start, events, span, span.stop if is_cut_short else None)
        if game.substitutions:
            _check_substitutions(game, setup, span, moves)
        score_events = read_score_events(game.seating, events, span, number)
        findings += moves.findings
        is_timed_out = is_timed_out or score_events.is_timed_out
        if moves.is_thrown_in:
            low_totals += (moves.bidding.total,)
        if moves.over or following is None or not (redeal_follows or moves.is_thrown_in):
            break
        adjustments += without_contract_penalties(score_events.adjustments)
        span = next(later_deals)
    adjustments += under_the_bids(setup, moves.bidding, score_events.adjustments)
    hand = HandToScore(number, moves, adjustments, score_events.pad, _is_missing(events, span, moves), is_timed_out)
    return _PlayedHand(hand, start, first_index, span, score_events.end, findings, low_totals)


def _check_substitutions(game: JudgedGame, setup: Setup, span: range, moves: JudgedMoves) -> None:
    last_index = moves.count_index
    if last_index is None:
        is_left = moves.over or moves.is_thrown_in or span.stop < len(game.events)
        last_move = max((index for index in span if isinstance(game.events[index], Move)), default=span.start)
        last_index = last_move if is_left else span.stop
    check_none_in_mid_hand(game.substitutions, range(first_move(game.events, span), last_index))
    check_all_are_seated(setup.seating, game.events, span)


def _score_hand(
    played: _PlayedHand, previous: JudgedHand | None, carried: Carried, inferred: InferredHand | None
) -> JudgedHand:
    hand, findings, end = played.hand, played.findings, carried.end or played.end
    setup, to_score = played.start.setup, carried
    if hand.is_timed_out:
        to_score = carried._replace(standing=carried.standing.timed_out())
    if carried.finished:
        too_late = Finding(Code.AFTER_GAME_END, hand.number, played.first_index, StrayHand.AFTER_GAME_END)
        findings = [] if previous and previous.after_end else [too_late]
        hand, scored, inferred = hand._replace(adjustments=()), ScoredHand(hand.moves, None, carried, []), None
    elif inferred:
        scored = score_inferred(setup, hand, to_score, inferred)
    else:
        scored = score_counted(setup, hand, to_score)
        if carried.open_bags:
            scored = scored._replace(carried=scored.carried._replace(open_bags=carried.open_bags))
    return JudgedHand(
        start=played.start,
        moves=scored.moves,
        first_index=played.first_index,
        span=played.span,
        carried_in=carried,
        carried_out=scored.carried._replace(end=end) if end else scored.carried,
        scores=scored.scores,
        adjustments=hand.adjustments,
        pad=hand.pad,
        findings=_in_order(findings + scored.findings),
        possible_scores=scored.possible_scores,
        slips=inferred.step.slips if inferred else (),
        is_timed_out=hand.is_timed_out,
        low_totals=played.low_totals,
    )


def _is_missing(events: Sequence[GameEvent], span: range, moves: JudgedMoves) -> bool:
    return has_mark(events[span.start], MISSING) and not moves.begun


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
