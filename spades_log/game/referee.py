"""The referee: events in, a judged game out. Every command gets its answers from here."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import replace
from typing import Any

from spades_log.game.cards import TRICKS
from spades_log.game.errors import SpadesError
from spades_log.game.events import (
    Adjust,
    Bid,
    Deal,
    Draw,
    End,
    Exchange,
    GameEvent,
    NewHand,
    Note,
    Play,
    Score,
    Tally,
    TrickWon,
)
from spades_log.game.findings import Clerk, Code, Finding
from spades_log.game.hand import Hand, next_dealer
from spades_log.game.ledger import adjusted, settle
from spades_log.game.pad import PadColumn
from spades_log.game.record import Adjustment, GameRecord, HandRecord, PadEntry, Standing
from spades_log.game.rules import rules_for
from spades_log.game.seating import SIDES, Seating
from spades_log.game.timeline import Timeline

_MOVES: dict[type, Callable[[Hand, Any, int], None]] = {
    Play: Hand.play,
    Bid: Hand.bid,
    Draw: Hand.draw,
    Deal: Hand.deal,
    Exchange: Hand.exchange,
    TrickWon: Hand.trick,
    Tally: Hand.tally,
}


def judge(timeline: Timeline, what_if: Mapping[str, Any] | None = None) -> GameRecord:
    """Replay a game. An illegal move is a finding; an event that makes no sense raises SpadesError."""
    return Referee(timeline, what_if).record()


class Referee:
    def __init__(self, timeline: Timeline, what_if: Mapping[str, Any] | None = None) -> None:
        game = timeline.game
        self.timeline = timeline
        self.seating = Seating(game.players, game.teams)
        self._what_if = dict(what_if or {})
        self.rules = rules_for((game.rules or {}) | self._what_if, self.seating.size)
        self.hand: Hand | None = None
        self._next = self._hand_start = 0
        self._standing = Standing()
        # The totals with the open hand's adjustments so far, which decide who may bid Blind Nil.
        self._running_totals = [0, 0]
        self._end: End | None = None
        self._after_end = False
        self._columns = [PadColumn(side, self.seating.sides[side]) for side in SIDES]
        # These two belong to the open hand, and the three after them to the hands that are closed.
        self._open_adjustments: list[Adjustment] = []
        self._open_pad: list[PadEntry] = []
        self._hands: list[HandRecord] = []
        self._adjustments: list[Adjustment] = []
        self._findings: list[Finding] = []
        self._catch_up()

    def open_hand(self) -> Hand:
        """The hand that a `hand` event has begun."""
        if self.hand is None:
            raise SpadesError("No hand has begun yet.")
        return self.hand

    def apply(self, event: GameEvent, number: int = 0, line: int = 0) -> None:
        self.timeline.add(event, number, line)
        self._catch_up()

    def record(self) -> GameRecord:
        """The game as it would stand if the log ended here."""
        last, standing, pad_findings = self._settle([copy(column) for column in self._columns])
        findings = [*self._findings, *self._open_findings(), *pad_findings]
        return GameRecord(
            self.timeline,
            self.seating,
            self.rules,
            self._what_if,
            standing,
            self._end,
            [*self._hands, last] if last else [],
            self._adjustments + self._open_adjustments,
            sorted(findings, key=lambda finding: finding.index),
        )

    def _catch_up(self) -> None:
        events, at = self.timeline.events, self._next
        try:
            for at in range(self._next, len(events)):
                event, hand = events[at], self.hand
                if hand and type(event) is Play:
                    # Half of all events: a direct call is measurably quicker.
                    hand.play(event, at)
                elif (move := _MOVES.get(type(event))) is None:
                    self._between_moves(event, at)
                elif hand is None:
                    raise SpadesError(f'This {event.type} comes before the first hand. Put {{"type":"hand"}} above it.')
                elif (type(event) is Deal or hand.holdings.swapped_at) and self._recorded_late(hand, event):
                    self._replay_hand(hand, at)
                else:
                    move(hand, event, at)
        except SpadesError as error:
            raise error.at(line=self.timeline.lines[at]) from None
        self._next = len(events)

    def _between_moves(self, event: GameEvent, at: int) -> None:
        match event:
            case NewHand():
                self._start_hand(event, at)
            case Score():
                self._open_pad.append(PadEntry.of(event, self.seating, at))
            case Adjust():
                side = self.seating.side(event.side)
                if self.hand is None and (event.tricks or event.set):
                    raise SpadesError("Before the first hand there is no contract to adjust. Give points or bags.")
                if not self._after_end:
                    self._running_totals[side] += event.points
                    self._open_adjustments.append(Adjustment(self.hand.number if self.hand else 0, side, event, at))
            case End():
                if event.winner is not None:
                    self.seating.side(event.winner)
                self._end = self._end or event
                if self.hand:
                    self.hand.over = True
            case Note():
                pass
            case _:
                raise SpadesError('A game event stands inside another game. Write its type as plain "game".')

    def _start_hand(self, event: NewHand, at: int) -> None:
        old = self.hand
        thrown_in = bool(old and event.redeal and not old.over)
        if old and thrown_in:
            number, dealer = old.number, old.dealer
            self._findings += self._open_findings()
            self._open_pad = []
            self._drop_contract_penalties()
        else:
            number, dealer = old.number + 1 if old else 1, next_dealer(self.seating, old)
            self._close_hand(at)
        if event.dealer is not None:
            dealer = self.seating.seat[event.dealer]
        self._hand_start = at
        self.hand = Hand(self.seating, self.rules, Clerk(self.timeline, number), dealer, self._running_totals)

    def _drop_contract_penalties(self) -> None:
        """A hand that is thrown in takes its contracts with it. Points and bags that were agreed in it stand."""
        kept = []
        while self._open_adjustments and self._open_adjustments[-1].at > self._hand_start:
            last = self._open_adjustments.pop()
            if last.event.points or last.event.bags:
                kept.append(last._replace(event=replace(last.event, tricks=0, set=False)))
        self._open_adjustments += reversed(kept)

    def _close_hand(self, at: int) -> None:
        old = self.hand
        if old and not old.over:
            explained = old.tricks.sure_tricks is not None and old.tricks.sure_tricks < TRICKS
            old.tricks.allow_for_one_missing()
            if not explained:
                message = f"Hand {old.number} was not finished when the next began, so it scores nothing."
                old.clerk.flag(Code.UNFINISHED_HAND, at, message)
        self._next = at
        last, self._standing, pad_findings = self._settle(self._columns)
        self._running_totals = list(self._standing.totals)
        self._findings += self._open_findings() + pad_findings
        self._adjustments += self._open_adjustments
        self._open_adjustments, self._open_pad = [], []
        if last:
            self._hands.append(last)
        winner = self._standing.winner
        if (winner is not None or self._end) and not self._after_end:
            self._after_end = True
            why = "The table had ended the game" if winner is None else f"{self.seating.sides[winner]} had already won"
            clerk = Clerk(self.timeline, len(self._hands) + 1)
            self._findings.append(
                clerk.flag(Code.AFTER_GAME_END, at, f"{why}, so this hand and any later do not count.")
            )

    def _open_findings(self) -> list[Finding]:
        return self.hand.clerk.findings if self.hand and not self._after_end else []

    def _settle(self, columns: list[PadColumn]) -> tuple[HandRecord | None, Standing, list[Finding]]:
        """Score the open hand and check the pad. This changes nothing but `columns`."""
        hand, before, pad = self.hand, self._standing, self._open_pad
        clerk = Clerk(self.timeline, hand.number if hand else 0)
        if hand is None or self._after_end:
            scores, after = None, adjusted(before, self._open_adjustments)
        else:
            scores, after = settle(self.rules, hand, before, self._open_adjustments)
        for column in () if self._after_end else columns:
            column.review(self.rules, scores, before, after, pad, clerk)
        span = range(self._hand_start, self._next)
        last = (
            HandRecord(hand, span, before, after, scores, self._open_adjustments, pad, self._after_end)
            if hand
            else None
        )
        return last, after, clerk.findings

    def _recorded_late(self, hand: Hand, event: GameEvent) -> bool:
        """Whether this says what a player held before an exchange or a play that is already in the log."""
        holdings = hand.holdings
        if isinstance(event, Deal):
            first = self.seating.seat[event.player] not in holdings.dealt_at
            return first and bool(holdings.swapped_at or hand.bidding.closed)
        if isinstance(event, Draw) and not hand.bidding.closed and not hand.over and not self.seating.partnered:
            return len(holdings.draws[self.seating.seat[event.player]]) < TRICKS
        return False

    def _replay_hand(self, old: Hand, last: int) -> None:
        """Judge the open hand again, with the cards held put before the swaps and the play."""
        events = self.timeline.events
        moves = [at for at in range(self._hand_start, last + 1) if type(events[at]) in _MOVES]
        late: list[int] = []
        early: list[int] = []
        playing = False
        for at in moves:
            event = events[at]
            playing = playing or isinstance(event, Play | TrickWon | Tally)
            comes_first = isinstance(event, Deal) or not (playing or isinstance(event, Exchange))
            (early if comes_first else late).append(at)
        self.hand = Hand(self.seating, self.rules, Clerk(self.timeline, old.number), old.dealer, old.bidding.totals)
        for at in early + late:
            _MOVES[type(events[at])](self.hand, events[at], at)
        self.hand.over = self.hand.over or old.over
