"""Each decision in a logged hand, with what its player knew at the time."""

from collections.abc import Iterator
from typing import NamedTuple

from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.results import DROP, KEEP, Choice
from spades_log.analysis.solver.double_dummy import not_legal
from spades_log.game.position import Position
from spades_log.game.standing import Standing
from spades_log.game.swaps import may_lack_a_swap
from spades_log.log.events import Adjust, BidEvent, Deal, Draw, Exchange, Play, TimeCalled, TrickWon
from spades_log.log.marks import FROM_ROW, has_mark, swaps_before_play
from spades_log.referee.positions import after_event, starting_position
from spades_log.referee.results import JudgedGame, JudgedHand


class DecisionPoint(NamedTuple):
    event_index: int
    knowledge: Knowledge
    choice: Choice


def why_not_legal(hand: JudgedHand) -> str | None:
    if hand.after_end:
        return "the game was already over"
    return not_legal(hand.moves.findings[0]) if hand.moves.findings else None


class HandReplay:
    """A legal hand, gone through once. A player has turns only where all their cards are known."""

    def __init__(self, game: JudgedGame, hand: JudgedHand) -> None:
        self._game, self._hand, self._seating = game, hand, game.seating
        self._events = [(index, game.events[index]) for index in swaps_before_play(game.events, hand.span)]
        self._discards: list[tuple[str, ...]] = [()] * game.seating.size
        self._passed: list[tuple[str, ...]] = [()] * game.seating.size
        self.position = starting_position(game, hand)
        # Cards may have gone unseen in a trick that has only its winner.
        self.is_followed = True
        self.turns = list(self._draws())
        self.hands_as_bid = self.hands_at_the_lead = self.position.held
        self.turns += self._bids_and_cards()

    def knowledge_of(self, seat: int) -> Knowledge | None:
        """What this seat knows as the hand now stands, or None unless all its cards are known."""
        position = self.position
        if len(position.held[seat]) + len(position.cards_played_by(seat)) != position.setup.hand_size:
            return None
        return Knowledge(position.seen_by(seat), seat, self._discards[seat], self._passed[seat])

    def knowledge_in_the_draw(self, seat: int) -> Knowledge:
        """What this seat knows during the draw. Of the bids, only the blind ones have been made by then."""
        return Knowledge(
            self._after_blind_bids().with_cards(seat, self.position.held[seat]), seat, self._discards[seat]
        )

    def standing_at(self, index: int) -> Standing:
        """The standing at this event, with whatever has been agreed since the hand began."""
        standing = self._hand.before
        for event in self._game.events[self._hand.first_index : index]:
            if isinstance(event, Adjust):
                standing = standing.adjusted(self._seating.side_named(event.side), event.points, event.bags)
            elif isinstance(event, TimeCalled):
                standing = standing.timed_out()
        return standing

    def lacks_discards(self, seat: int) -> bool:
        drawn = [event for _, event in self._events if isinstance(event, Draw) and self._seat(event) == seat]
        seen = sum(draw.discarded is not None for draw in drawn)
        return self._seating.variant.drawn and seen < self._game.setup.hand_size

    def _after_blind_bids(self) -> Position:
        position = starting_position(self._game, self._hand)
        for index, event in self._events:
            if isinstance(event, BidEvent) and event.blind:
                position = self._with_bid(position, index)
        return position

    def _draws(self) -> Iterator[DecisionPoint]:
        """The draws' decision points. They come first, wherever they stand in the log, after only the blind bids."""
        blind = self._after_blind_bids()
        kept: list[list[str | None]] = [[] for _ in self._seating.seats]
        for index, event in self._events:
            if isinstance(event, Draw):
                seat = self._seat(event)
                first = event.kept if event.took == "first" else event.discarded
                if event.took and first and None not in kept[seat] and self._has_every_draw(seat):
                    seen = blind.with_cards(seat, filter(None, kept[seat])).seen_by(seat)
                    knowledge = Knowledge(seen, seat, self._discards[seat], turned_up=first)
                    yield DecisionPoint(index, knowledge, KEEP if event.took == "first" else DROP)
                kept[seat].append(event.kept)
                self._discards[seat] += (event.discarded,) if event.discarded else ()
                self.position = after_event(self.position, event, is_counted=True)

    def _bids_and_cards(self) -> Iterator[DecisionPoint]:
        for index, event in self._events:
            if isinstance(event, BidEvent):
                yield from self._bid(index)
            elif isinstance(event, Exchange):
                self._swap(event)
            elif isinstance(event, Play):
                if not self.position.plays:
                    self._begin_play(self._seat(event))
                knowledge = self.knowledge_of(self._seat(event))
                if knowledge and self.is_followed and knowledge.decision == "play":
                    yield DecisionPoint(index, knowledge, event.card)
                self.position = after_event(self.position, event, is_counted=True)
            elif isinstance(event, TrickWon) and index in self._hand.moves.trick_ends:
                self.is_followed = False

    def _bid(self, index: int) -> Iterator[DecisionPoint]:
        """A Nil beside a team's one bid was settled first, wherever it stands in the log.

        But one that follows a blind number, or any number in Suicide, could not have been a number of its own.
        """
        moves = self._hand.moves
        side = next((side for side, at in moves.team_bid_index.items() if at == index), None)
        seats = [seat for seat, at in moves.bid_index.items() if at == index]
        could_be_a_number = side is None or not (
            moves.bidding.is_blind_contract(side)
            or self._with_bid(self.position, index).bidding.lacks_its_nil(self._game.rules, side)
        )
        for seat in seats if side is None else moves.bidding.nil_seats(side):
            bid, knowledge = moves.bidding.by_seat[seat], self._knowledge_at_the_bid(seat)
            if could_be_a_number and bid and not bid.blind and knowledge and seat in self.position.bidding.waiting:
                yield DecisionPoint(moves.bid_index[seat], knowledge, bid.tricks)
            self.position = self._with_bid(self.position, moves.bid_index[seat])
        if side is not None:
            members, bid = self._seating.members[side], moves.bidding.by_team[side]
            bidders = [seat for seat in members if seat in self.position.bidding.waiting]
            if bid and not bid.blind and bidders and all(map(self._knowledge_at_the_bid, members)):
                seen, seat = self.position.seen_by(*members), bidders[0]
                knowledge = Knowledge(seen, seat, passed=self._passed[seat], is_for_the_team=True)
                yield DecisionPoint(index, knowledge, bid.tricks)
            self.position = self._with_bid(self.position, index)

    def _knowledge_at_the_bid(self, seat: int) -> Knowledge | None:
        return None if self._may_have_held_others(seat) else self.knowledge_of(seat)

    def _begin_play(self, leader: int) -> None:
        """Set up the first lead. A swap that was not recorded shows only in the cards that were played."""
        for seat in self._seating.seats:
            if self.has_unrecorded_swap(seat):
                self.position = self.position.with_cards(seat, self._hand.moves.first_lead_hand(seat) or ())
        self.position = self.position.with_leader(leader)
        if all(self.position.held):
            self.hands_at_the_lead = self.position.held

    def _with_bid(self, position: Position, index: int) -> Position:
        moves, bidding = self._hand.moves, position.bidding
        for seat, bid in enumerate(moves.bidding.by_seat):
            if bid and moves.bid_index.get(seat) == index:
                bidding = bidding.with_bid(seat, bid)
        for side, bid in enumerate(moves.bidding.by_team):
            if bid and moves.team_bid_index.get(side) == index:
                bidding = bidding.with_team_bid(side, bid)
        return position.with_bidding(bidding)

    def _swap(self, event: Exchange) -> None:
        seat = self._seat(event)
        self.position = after_event(self.position, event, is_counted=True)
        if (partner := self._seating.partner(seat)) is None:
            self._discards[seat] = (*(card for card in self._discards[seat] if card not in event.got), *event.gave)
        else:
            self._passed[seat], self._passed[partner] = event.gave, event.got

    def has_unrecorded_swap(self, seat: int) -> bool:
        swapped = {self._seat(event) for _, event in self._events if isinstance(event, Exchange)}
        return may_lack_a_swap(self._game.setup, self._hand.moves.bidding.by_seat, swapped, seat)

    def _has_every_draw(self, seat: int) -> bool:
        """Whether all this seat's draws are recorded. With some left out, it is not known which were made first."""
        return len(self._hand.moves.draw_indexes[seat]) == self._game.setup.hand_size

    def _may_have_held_others(self, seat: int) -> bool:
        # A row of played cards is the hand after any swap.
        deals = [event for _, event in self._events if isinstance(event, Deal) and not has_mark(event, FROM_ROW)]
        is_dealt = any(self._seat(event) == seat for event in deals)
        return self.has_unrecorded_swap(seat) and not is_dealt

    def _seat(self, event: Draw | Deal | Exchange | Play) -> int:
        return self._seating.seat_named(event.player)
