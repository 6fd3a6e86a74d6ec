"""What a table notes beside the moves: its pad, its adjustments, and stopping early."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.bids import Bidding
from spades_log.game.reneges import renege_penalties
from spades_log.game.scoring import Outcome
from spades_log.game.seating import Seating
from spades_log.game.setup import Setup
from spades_log.game.standing import Standing
from spades_log.log.events import Adjust, End, Game, GameEvent, Score, TimeCalled
from spades_log.text import listed

_SCORE_EVENTS = frozenset([Score, Adjust, End, TimeCalled, Game])


class InvalidEvent(SpadesError):
    """An event that no ruling can be made on, such as a stranger's card. `index` is its place in the timeline."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message)
        self.index = index


class Adjustment(NamedTuple):
    hand: int
    side: int
    event: Adjust
    event_index: int
    # The seat whose Nil is lost.
    nil: int | None = None


class PadFigures(NamedTuple):
    """A `score` event's figures, by side."""

    totals: dict[int, int]
    points: dict[int, int]
    bags: dict[int, int]
    event_index: int


class ScoreEvents(NamedTuple):
    pad: tuple[PadFigures, ...]
    adjustments: tuple[Adjustment, ...]
    end: End | None
    is_timed_out: bool


def read_score_events(seating: Seating, events: Sequence[GameEvent], span: range, hand: int) -> ScoreEvents:
    pad, adjustments, end, is_timed_out = [], [], None, False
    for index in [index for index in span if type(events[index]) in _SCORE_EVENTS]:
        try:
            match event := events[index]:
                case Score():
                    totals, points, bags = map(seating.by_side, (event.totals, event.points, event.bags))
                    pad.append(PadFigures(totals, points, bags, index))
                case Adjust():
                    side = seating.side_named(event.side)
                    adjustments.append(Adjustment(hand, side, event, index, _seat_of_lost_nil(seating, event, side)))
                case End():
                    if event.winner is not None:
                        seating.side_named(event.winner)
                    if event.totals is not None:
                        _check_result(seating, event.totals, hand)
                    end = end or event
                case TimeCalled():
                    is_timed_out = True
                case Game():
                    raise SpadesError('A game event stands inside another game. Write its type as plain "game".')
        except SpadesError as error:
            raise InvalidEvent(error.message, index) from None
    return ScoreEvents(tuple(pad), tuple(adjustments), end, is_timed_out)


def adjusted(standing: Standing, adjustments: Iterable[Adjustment]) -> Standing:
    """Add agreed points and bags."""
    for adjustment in adjustments:
        standing = standing.adjusted(adjustment.side, adjustment.event.points, adjustment.event.bags)
    return standing


def without_contract_penalties(adjustments: Iterable[Adjustment]) -> tuple[Adjustment, ...]:
    """The adjustments that outlast a thrown-in hand.

    It takes its contracts with it. Points and bags that were agreed in it stand.
    """
    return tuple(
        adjustment._replace(event=replace(adjustment.event, tricks=0, set=False, nil=None), nil=None)
        for adjustment in adjustments
        if adjustment.event.points or adjustment.event.bags
    )


def under_the_bids(setup: Setup, bidding: Bidding, adjustments: Iterable[Adjustment]) -> tuple[Adjustment, ...]:
    """The adjustments as they apply. A player who has no Nil to lose, once a bid is corrected, pays as others do."""
    applied = []
    for each in adjustments:
        if each.nil is None or bidding.is_nil(each.nil):
            applied.append(each)
            continue
        own, *to_others = renege_penalties(setup, each.side)
        event = replace(each.event, tricks=each.event.tricks + own.tricks, set=each.event.set or own.set, nil=None)
        applied.append(each._replace(event=event, nil=None))
        for penalty in to_others:
            given = Adjust(setup.seating.side_names[penalty.side], tricks=penalty.tricks, reason=event.reason)
            applied.append(Adjustment(each.hand, penalty.side, given, each.event_index))
    return tuple(applied)


def with_penalties(outcome: Outcome, side: int, adjustments: Iterable[Adjustment]) -> Outcome:
    """A side's outcome, after what the table agreed about its contract and its Nils."""
    for adjustment in adjustments:
        if adjustment.side == side:
            outcome = outcome.with_penalty(adjustment.event.tricks, adjustment.event.set, adjustment.nil)
    return outcome


def _seat_of_lost_nil(seating: Seating, event: Adjust, side: int) -> int | None:
    if event.nil is None:
        return None
    seat = seating.seat_named(event.nil)
    if seating.side_of[seat] != side:
        raise SpadesError(f'{event.nil} does not play for {event.side}. "nil" must name a player of the same side.')
    return seat


def _check_result(seating: Seating, totals: dict[str, int], hand: int) -> None:
    if hand:
        raise SpadesError('Only a game with no hands has "totals" on its end. Put them in a score event above it.')
    if len(seating.by_side(totals)) < len(seating.sides):
        raise SpadesError(f"This end needs a total for each of {listed(seating.side_names)}.")
