"""Judging the moves of one hand: each goes to the checker for its part of the rules."""

from collections.abc import Container, Iterable, Sequence
from itertools import dropwhile, groupby
from typing import cast

from spades_log.errors import SpadesError
from spades_log.game.cards import format_card
from spades_log.game.position import Position
from spades_log.game.scoring import TrickCount
from spades_log.game.setup import Setup
from spades_log.log.events import Adjust, BidEvent, Deal, Draw, End, Exchange, GameEvent, Play, Tally, TrickWon
from spades_log.log.marks import AS_ASKED, FOR_TEAM, device_of, has_mark, swaps_before_play
from spades_log.referee import faults
from spades_log.referee.checks.bids import BidChecker
from spades_log.referee.checks.deal import DealChecker
from spades_log.referee.checks.play import PlayChecker
from spades_log.referee.checks.spade_bids import Sighting, check_spade_bids
from spades_log.referee.checks.tally import (
    PossibleTricks,
    contradiction,
    counts_agree,
    possible_tricks,
    read_tally,
    uncounted_nils,
)
from spades_log.referee.findings import Code, HandFindings
from spades_log.referee.results import Detail, HandStart, JudgedMoves
from spades_log.referee.score_events import InvalidEvent
from spades_log.text import quoted

_AFTER_THE_DEAL = (Exchange, Play, TrickWon, Tally, End)


def judge_moves(
    start: HandStart, events: Sequence[GameEvent], span: range, next_hand_index: int | None = None
) -> JudgedMoves:
    """What the events in `span` prove. `next_hand_index` is where another hand begins, if one cuts this one short."""
    checker = MoveChecker(start)
    order: Sequence[int] = span
    runs = _runs(events[span.start : span.stop])
    if _has_cards_held_late(runs):
        order = swaps_before_play(events, _cards_held_first(start.setup, events, span))
        runs = _runs([events[index] for index in order])
    taken = 0
    for run in runs:
        checker.take_run(run, order[taken : taken + len(run)])
        taken += len(run)
    if next_hand_index is not None:
        checker.cut_short(next_hand_index)
    return checker.conclude()


class MoveChecker:
    """Takes a hand's events one by one. It is spent once it has concluded."""

    def __init__(self, start: HandStart) -> None:
        self._setup, self._dealer = start.setup, start.dealer
        self._seating = start.setup.seating
        self._in_deck = start.setup.deck.suit.keys()
        self._findings = HandFindings(start.number)
        position = Position.start(start.setup, start.dealer, start.number)
        self._bids = BidChecker(start.setup.rules, position.bidding, start.standing, self._findings)
        self._holdings = DealChecker(start.setup, start.dealer, self._findings)
        self._cards = PlayChecker(position, self._holdings, self._findings)
        self._count: TrickCount | None = None
        self._left_to_pad: PossibleTricks | None = None
        self._over = self._is_stopped = False
        self._count_index: int | None = None
        self._tally_index: int | None = None
        self._has_overrun = False
        self._swaps_from_phones: list[tuple[int, set[str], set[str]]] = []

    @property
    def turn(self) -> int:
        return self._cards.position.turn

    @property
    def anyone_may_lead(self) -> bool:
        """Whether the next card is led by whoever holds it, and not in turn."""
        return self._cards.position.card_due is not None

    def take_run(self, run: Sequence[GameEvent], indexes: Sequence[int]) -> None:
        """Take events of one type that stand together.

        The ordinary draw, and the ordinary play, go straight through.
        """
        if isinstance(run[0], Play) and not self._over:
            if self._bids.closing_index is None:
                self._begin_play(indexes[0])
            if self._cards.take_if_ordinary(cast("Sequence[Play]", run), indexes):
                self._finish_if_all_tricks_are_in()
                return
        is_the_draw = isinstance(run[0], Draw) and self._may_draw()
        if is_the_draw and self._holdings.take_if_ordinary(cast("Sequence[Draw]", run), indexes):
            return
        for event, index in zip(run, indexes, strict=True):
            try:
                self.take(event, index)
            except SpadesError as error:
                raise InvalidEvent(error.message, index) from None

    def take(self, event: GameEvent, index: int) -> None:
        if isinstance(event, Play):
            self._play(event, index)
        elif isinstance(event, Draw):
            self._draw(event, index)
        elif isinstance(event, BidEvent):
            self._bid(event, index)
        elif isinstance(event, TrickWon):
            self._trick_won(event, index)
        elif isinstance(event, Tally):
            self._tally(event, index)
        elif isinstance(event, Deal):
            self._deal(event, index)
        elif isinstance(event, Exchange):
            self._swap(event, index)
        elif isinstance(event, Adjust):
            side = self._seating.side_named(event.side)
            self._bids.standing = self._bids.standing.adjusted(side, event.points, event.bags)
        elif isinstance(event, End):
            self._over = self._is_stopped = True

    def cut_short(self, next_hand_index: int) -> None:
        if self._over or self._bids.bidding.is_thrown_in(self._setup.rules):
            return
        uncertainty = self._cards.uncertainty
        # A finding on a missing card already says why the hand is short.
        is_explained = uncertainty.sure_tricks is not None and uncertainty.sure_tricks < self._setup.hand_size
        uncertainty.allow_for_one_missing(self._cards.position)
        if not is_explained:
            self._findings.add(Code.UNFINISHED_HAND, next_hand_index, faults.StrayHand.UNFINISHED)

    def conclude(self) -> JudgedMoves:
        bids, holdings, cards = self._bids, self._holdings, self._cards
        if bids.closing_index is None:
            bids.check_round()
        if self._setup.rules.bids_spades:
            self._check_spade_bids()
        if bids.bidding.is_thrown_in(self._setup.rules):
            self._throw_in()
        may_have_swapped = cards.revokes.unrecorded_swaps(bids.bidding)
        return JudgedMoves(
            dealer=self._dealer,
            position=cards.position.with_bidding(bids.bidding),
            final_count=self._count,
            left_to_pad=self._left_to_pad,
            detail=self._detail(),
            play_began=bids.closing_index is not None,
            over=self._over,
            findings=tuple(self._findings.found),
            sure_tricks=cards.uncertainty.sure_tricks,
            bid_index=bids.bid_index,
            team_bid_index=bids.team_bid_index,
            draw_indexes=holdings.draw_indexes,
            card_indexes=cards.card_indexes,
            trick_ends=cards.trick_ends,
            tally_index=self._tally_index,
            count_index=self._count_index,
            next_to_draw=holdings.next_to_draw,
            holder=holdings.holder,
            known_hands=self._known_hands(may_have_swapped),
            holder_is_sure=holdings.trusted and not may_have_swapped,
            void_suits=cards.revokes.void_suits(),
        )

    def _check_spade_bids(self) -> None:
        if any(isinstance(finding.fault, faults.PlayFault | faults.HoldingFault) for finding in self._findings.found):
            # Some card may be mistyped, so the cards prove nothing.
            return
        holdings, cards = self._holdings, self._cards
        seen = {card: Sighting(holder, holdings.placed_index[card]) for card, holder in holdings.holder.items()}
        for (seat, card), index in zip(cards.position.plays, cards.card_indexes, strict=True):
            seen.setdefault(card, Sighting(seat, index))
        check_spade_bids(cards.position, self._bids, seen, self._findings)

    def _throw_in(self) -> None:
        """Void a hand whose bids are too low.

        Whatever was played, the hand is still to be dealt. A pad's row with no tricks shows no play.
        """
        began = self._bids.closing_index
        if began is not None and not self._left_to_pad:
            self._findings.add(Code.BAD_BID, began, faults.PlayedThoughThrownIn(self._bids.bidding.total))
        self._count = self._left_to_pad = self._count_index = None
        self._over = self._is_stopped

    def _play(self, event: Play, index: int) -> None:
        seat = self._seating.seat_named(event.player)
        if event.card not in self._in_deck:
            raise _not_in_deck(event.card)
        if self._over:
            self._object_after_hand(seat, faults.MoveAfterHand(event.type, event.card), index)
            return
        if self._bids.closing_index is None:
            self._begin_play(index)
        self._cards.play(seat, event.card, index)
        self._finish_if_all_tricks_are_in()

    def _trick_won(self, event: TrickWon, index: int) -> None:
        seat = self._seating.seat_named(event.winner)
        if self._over:
            self._object_after_hand(seat, faults.MoveAfterHand(event.type), index)
            return
        if self._bids.closing_index is None:
            self._begin_play(index)
        self._cards.give_trick(seat, index)
        self._finish_if_all_tricks_are_in()

    def _draw(self, event: Draw, index: int) -> None:
        seat = self._seating.seat_named(event.player)
        self._check_in_deck((event.kept, event.discarded))
        if self._may_draw():
            self._holdings.draw(seat, event.kept, event.discarded, index, has_a_turn=not event.private)
        elif self._over:
            self._object_after_hand(seat, faults.MoveAfterHand(event.type), index)
        elif self._bids.closing_index is not None:
            self._holdings.bad_draw(seat, index, faults.BadDraw.AFTER_PLAY_BEGAN)
        else:
            self._holdings.bad_draw(seat, index, faults.BadDraw.CARDS_ARE_DEALT)

    def _may_draw(self) -> bool:
        return self._seating.variant.drawn and self._bids.closing_index is None and not self._over

    def _deal(self, event: Deal, index: int) -> None:
        if len(event.cards) != self._setup.hand_size:
            raise SpadesError(f"A hand has exactly {self._setup.hand_size} cards here, not {len(event.cards)}.")
        self._check_in_deck(event.cards)
        self._holdings.deal(self._seating.seat_named(event.player), event.cards, index)
        self._cards.find_leader()

    def _swap(self, event: Exchange, index: int) -> None:
        seat = self._seating.seat_named(event.player)
        self._check_in_deck(event.gave + event.got)
        if device_of(event):
            # Each partner enters the swap on their own phone, since neither is sent the other's.
            swap = seat, set(event.gave), set(event.got)
            if swap in self._swaps_from_phones:
                return
            self._swaps_from_phones.append(swap)
        bid, play_began = self._bids.bidding.by_seat[seat], self._bids.closing_index is not None
        self._cards.revokes.drop_all_voids()
        self._holdings.swap(seat, event.gave, event.got, bid, play_began, index)
        self._cards.find_leader()

    def _bid(self, event: BidEvent, index: int) -> None:
        if event.bid > self._setup.hand_size:
            raise SpadesError(f"A hand has {self._setup.hand_size} tricks here, so nobody can bid {event.bid}.")
        if event.side is not None and self._seating.partnered:
            self._bids.team_bids(self._seating.side_named(event.side), event.value, index)
            return
        if event.side is not None and not self._seating.is_player(event.side):
            raise SpadesError(f"{quoted(event.side)} is no player, and this game has no teams. Give each player's bid.")
        seat = self._seating.seat_named(event.bidder)
        if self._over and seat not in self._bids.bidding.waiting:
            self._object_after_hand(seat, faults.MoveAfterHand(event.type), index)
            return
        draw_indexes = self._holdings.draw_indexes[seat]
        self._bids.player_bids(seat, event.value, draw_indexes[0] if draw_indexes else None, index)
        if has_mark(event, FOR_TEAM) or has_mark(event, AS_ASKED):
            self._bids.needed_no_turn.add(seat)

    def _tally(self, event: Tally, index: int) -> None:
        count, problem = read_tally(self._setup, event.tricks)
        if self._over and self._count_index is None:
            self._findings.add(Code.OUT_OF_TURN, index, faults.StrayTally.AFTER_TABLE_STOPPED)
        elif event.from_pad:
            self._leave_to_pad(event, index)
        elif self._tally_index is None or self._left_to_pad:
            self._left_to_pad = None
            self._first_tally(count, problem, index)
        elif problem or not (count and self._count and counts_agree(count, self._count)):
            self._findings.add(
                Code.TALLY_MISMATCH, index, faults.StrayTally.DIFFERS_FROM_FIRST, evidence=[self._tally_index]
            )

    def _leave_to_pad(self, event: Tally, index: int) -> None:
        if self._over:
            return
        self._stop_play(index)
        sure = self._cards.position._replace(tricks=self._cards.position.tricks[: self._cards.uncertainty.sure_tricks])
        self._left_to_pad = possible_tricks(self._setup, event, sure.won)
        self._finish(None, index)

    def _stop_play(self, tally_index: int) -> None:
        self._tally_index = tally_index
        if self._bids.closing_index is None:
            self._begin_play(tally_index)
        self._cards.uncertainty.excuse_gaps(self._cards.position)
        self._cards.uncertainty.allow_for_one_missing(self._cards.position)

    def _first_tally(self, count: TrickCount | None, problem: faults.TallyProblem | None, index: int) -> None:
        self._stop_play(index)
        position, uncertainty = self._cards.position, self._cards.uncertainty
        if position.tricks_left:
            self._finish(count, index)
            scored_by = faults.ScoredBy.TALLY
            position = position._replace(tricks=position.tricks[: uncertainty.sure_tricks])
        else:
            scored_by = faults.ScoredBy.TRICKS
        if count and not problem:
            problem = contradiction(self._seating, count, TrickCount.of(self._seating, position.won))
        if self._count is None:
            scored_by = faults.ScoredBy.NOTHING
        elif nils := uncounted_nils(self._bids.bidding, self._count):
            scored_by = faults.ScoredBy.NOTHING
            problem = problem or faults.NilsUncounted(nils)
        if problem:
            self._findings.add(Code.TALLY_MISMATCH, index, faults.BadTally(problem, scored_by))

    def _begin_play(self, index: int) -> None:
        self._bids.close(index)
        self._cards.revokes.allow_for_unrecorded_swaps(self._bids.bidding)

    def _finish_if_all_tricks_are_in(self) -> None:
        if len(self._cards.trick_ends) == self._setup.hand_size:
            self._finish(TrickCount.of(self._seating, self._cards.position.won), self._cards.trick_ends[-1])

    def _finish(self, count: TrickCount | None, index: int) -> None:
        self._count, self._over, self._count_index = count, True, index

    def _object_after_hand(self, seat: int, fault: faults.MoveAfterHand, index: int) -> None:
        if not self._has_overrun:
            self._findings.add(Code.OUT_OF_TURN, index, fault, seat=seat)
        self._has_overrun = True

    def _check_in_deck(self, cards: Iterable[str | None]) -> None:
        for card in cards:
            if card is not None and card not in self._in_deck:
                raise _not_in_deck(card)

    def _detail(self) -> Detail:
        position, seats = self._cards.position, self._seating.seats
        if len(self._cards.card_indexes) < self._setup.hand_size * len(seats):
            if position.tricks or position.current_trick:
                return "tricks"
            return "pad" if self._left_to_pad else "tally"
        return "full" if all(self._holdings.knows_hand(seat) for seat in seats) else "cards"

    def _known_hands(self, may_have_swapped: Container[int]) -> list[int]:
        holdings = self._holdings
        if not holdings.trusted:
            return []
        return [seat for seat in self._seating.seats if holdings.knows_hand(seat) and seat not in may_have_swapped]


def _not_in_deck(card: str) -> SpadesError:
    return SpadesError(
        f"{format_card(card)} is not in this game's deck. Check it, or the rules high_trumps and removed."
    )


def _runs(events: Iterable[GameEvent]) -> list[list[GameEvent]]:
    return [list(run) for _, run in groupby(events, type)]


def _has_cards_held_late(runs: Sequence[Sequence[GameEvent]]) -> bool:
    from_the_play_on = dropwhile(lambda kind: kind not in _AFTER_THE_DEAL, [type(run[0]) for run in runs])
    next(from_the_play_on, None)
    return not {Deal, Draw, Exchange}.isdisjoint(from_the_play_on)


def _cards_held_first(setup: Setup, events: Sequence[GameEvent], span: range) -> Sequence[int]:
    """The span's indexes, with what each player held moved first. It may be written after a swap, or after the play."""
    early: list[int] = []
    later: list[int] = []
    last_late = None
    playing = swapped = False
    for index in span:
        event = events[index]
        playing = playing or isinstance(event, Play | TrickWon | Tally | End)
        swapped = swapped or isinstance(event, Exchange)
        is_at_own_pace = isinstance(event, Deal) or _is_a_private_draw(event)
        if is_at_own_pace or not (playing or isinstance(event, Exchange)):
            early.append(index)
        else:
            later.append(index)
        is_late_deal = is_at_own_pace and (playing or swapped)
        is_late_draw = isinstance(event, Draw) and swapped and not playing and setup.seating.variant.drawn
        if is_late_deal or is_late_draw:
            last_late = index
    if last_late is None:
        return span
    reordered = [index for index in early + later if index <= last_late]
    return [*reordered, *range(last_late + 1, span.stop)]


def _is_a_private_draw(event: GameEvent) -> bool:
    return isinstance(event, Draw) and event.private
