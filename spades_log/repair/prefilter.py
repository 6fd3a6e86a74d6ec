"""A quick first test of many edits: stepping the hand as it would be, up to the first card that can't be.

It only sifts. The referee has the last word on each edit that passes, and a test holds that none is lost here.
"""

from bisect import bisect_left
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from spades_log.game.position import Position
from spades_log.game.seating import replaced
from spades_log.log.events import GameEvent, Play, TrickWon
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.repair.apply import WHOEVER_IS_ON_TURN, HandEditor, Replacements, goes_by_turn


class PlayStep(NamedTuple):
    """A card, or with none a trick's winner. A card that is put in has no seat yet."""

    event_index: int
    card: str | None
    seat: int | None
    goes_by_turn: bool = False
    # Some of its trick's cards are not recorded, so it proves nothing about turns or suits.
    is_beside_gap: bool = False


class Ending(NamedTuple):
    """How a legal hand goes on from some point."""

    winners: tuple[int, ...]
    # Whether a card then has another player than the log gives it.
    renames: bool


class _PlayState(NamedTuple):
    position: Position
    # By seat, the suits that each has shown to be out of.
    voids: tuple[str, ...]


class Prefilter:
    def __init__(self, editor: HandEditor) -> None:
        game, hand = editor.game, editor.hand
        self._game = game
        self._suit = game.setup.deck.suit
        self._in_turn = editor.in_turn
        self._beside_gaps = _cards_beside_gaps(game, hand)
        self._holder = hand.moves.holder if hand.moves.holder_is_sure else {}
        self._known_hands = hand.moves.known_hands
        events = game.events
        self.steps = [
            self._step(events[index], index) for index in hand.span if isinstance(events[index], Play | TrickWon)
        ]
        self._indexes = [step.event_index for step in self.steps]
        self._endings: dict[Hashable, Ending | None] = {}
        # The state before each step, as far as the hand is legal. A slip can be no later than that.
        self._states = [_PlayState(self._first_position(hand), ("",) * game.seating.size)]
        for step in self.steps:
            if (state := self._after(self._states[-1], step)) is None:
                break
            self._states.append(state)

    @property
    def legal_steps(self) -> int:
        return len(self._states) - 1

    def position_before(self, place: int) -> Position:
        return self._states[place].position

    def ending_with(self, replacements: Replacements) -> Ending | None:
        """The whole hand's winners with these replacements, or None if it can't be legal."""
        first, last = bisect_left(self._indexes, min(replacements)), bisect_left(self._indexes, max(replacements))
        if first > self.legal_steps:
            return None
        changed = self.steps_with(self.steps[first : last + 1], replacements)
        return self._play_on(self._states[first], changed, last + 1, tricks_before=0)

    def steps_with(self, steps: Sequence[PlayStep], replacements: Replacements) -> list[PlayStep]:
        changed: list[PlayStep] = []
        for step in steps:
            if step.event_index in replacements:
                changed += [self._step(event, step.event_index) for event in replacements[step.event_index]]
            else:
                changed.append(step)
        return changed

    def _play_on(self, state: _PlayState, changed: Sequence[PlayStep], place: int, tricks_before: int) -> Ending | None:
        """Take the changed steps, and then the log's own from `place`, to the end of a trick and on from there."""
        renames, taken = False, 0
        while taken < len(changed) or (place < len(self.steps) and (state.position.current_trick or not taken)):
            if taken < len(changed):
                step = changed[taken]
            else:
                step, place = self.steps[place], place + 1
            if step.goes_by_turn and step.seat not in (None, state.position.turn):
                renames = True
            if (after := self._after(state, step)) is None:
                return None
            state, taken = after, taken + 1
        winners = tuple(trick.winner for trick in state.position.tricks[tricks_before:])
        if place == len(self.steps):
            return Ending(winners, renames)
        rest = self._ending_from(state, place)
        return rest and Ending(winners + rest.winners, renames or rest.renames)

    def _ending_from(self, state: _PlayState, place: int) -> Ending | None:
        """Play on from this state, with a cache: most edits leave a trick's end in one of a few states."""
        position = state.position
        key = place, len(position.tricks), position.leader, position.spades_open, position.held, state.voids
        if key not in self._endings:
            self._endings[key] = self._play_on(state, (), place, len(position.tricks))
        return self._endings[key]

    def _after(self, state: _PlayState, step: PlayStep) -> _PlayState | None:
        position, voids = state
        if not position.tricks_left:
            return None
        seat = position.turn if step.seat is None else step.seat
        if step.card is None:
            # Any of the known cards may have gone to this trick.
            return _PlayState(position.give_trick(seat)._replace(held=((),) * len(voids)), voids)
        if position.card_due:
            if step.card != position.card_due and not step.is_beside_gap:
                return None
            position = position.with_leader(seat)
        elif step.goes_by_turn:
            seat = position.turn
        elif seat != position.turn and not (step.is_beside_gap and seat in position.to_play):
            return None
        suit, holder = self._suit[step.card], self._holder.get(step.card)
        is_elsewhere = seat in self._known_hands if holder is None else holder != seat
        if is_elsewhere or suit in voids[seat]:
            return None
        void = position.void_shown_by(step.card)
        if void and not step.is_beside_gap:
            if any(self._suit[card] in void for card in position.held[seat]):
                return None
            voids = replaced(voids, seat, "".join(sorted({*voids[seat], *void})))
        return _PlayState(position.play(step.card, seat), voids)

    def _step(self, event: GameEvent, index: int) -> PlayStep:
        seating = self._game.seating
        if isinstance(event, TrickWon):
            return PlayStep(index, None, seating.seat_named(event.winner))
        assert isinstance(event, Play)
        seat = None if event.player == WHOEVER_IS_ON_TURN else seating.seat_named(event.player)
        by_turn = goes_by_turn(event, index, self._game.events, self._in_turn)
        return PlayStep(index, event.card, seat, by_turn, index in self._beside_gaps)

    def _first_position(self, hand: JudgedHand) -> Position:
        position = Position.start(self._game.setup, hand.moves.dealer, hand.number)
        for seat in self._game.seating.seats:
            position = position.with_cards(seat, [card for card, holder in self._holder.items() if holder == seat])
        return position


def _cards_beside_gaps(game: JudgedGame, hand: JudgedHand) -> set[int]:
    """The cards of each trick that a `trick` event or the tally ended early."""
    moves, beside_gaps = hand.moves, set()
    for index in moves.card_indexes:
        trick = moves.trick_of(index)
        if trick > len(moves.trick_ends):
            is_cut_short = moves.tally_index is not None
        else:
            is_cut_short = isinstance(game.events[moves.trick_ends[trick - 1]], TrickWon)
        if is_cut_short:
            beside_gaps.add(index)
    return beside_gaps
