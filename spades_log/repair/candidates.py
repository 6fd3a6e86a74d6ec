"""The edits that are worth trying on a hand, each with its place and how likely the slip that it mends is."""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from spades_log.game.cards import JOKERS
from spades_log.log.events import Play
from spades_log.log.marks import CONFIRMED, has_mark
from spades_log.referee import faults
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.repair import edits
from spades_log.repair.apply import HandEditor, held_cards
from spades_log.repair.prefilter import PlayStep, Prefilter

# Each kind of slip is taken to be about as common as any other, and shares that chance among the ways to make it.
# These are judgements: nobody has counted the slips of real tables.
_WRONG_SUIT = 1 / 3
_WRONG_RANK = 1 / 12
_WRONG_SUIT_AND_RANK = 1 / 500
_NEIGHBOURS_SWAPPED = 1
_OTHERS_SWAPPED = 1 / 20
_WRONG_NAME = 1 / 2
_WRITTEN_TWICE = 1
_STRAY_CARD = 1 / 50
_LEFT_OUT = 1


class Candidate(NamedTuple):
    edit: edits.CardEdit
    event_index: int
    place: tuple[int, ...]
    odds: float
    # How many edits share the slip's odds, because each names other cards for what was left out.
    ways: int = 1


def play_candidates(editor: HandEditor, prefilter: Prefilter, must_finish: bool) -> Iterator[Candidate]:
    """The edits to the play that might mend a hand.

    `must_finish` says that the hand is over, so that an edit must leave it with all its cards.
    """
    return _PlayCandidates(editor, prefilter).all(must_finish)


def cards_short(game: JudgedGame, steps: list[PlayStep]) -> int:
    """How many more cards would finish the hand. It is negative if there are too many."""
    size = game.seating.size
    whole_tricks = len([step for step in steps if step.card is None])
    gap_indexes = [step.event_index for step in steps if step.card is None]
    cards = [
        step
        for step in steps
        if step.card and not (step.is_beside_gap and gap_indexes and step.event_index < gap_indexes[-1])
    ]
    return (game.setup.hand_size - whole_tricks) * size - len(cards)


def held_candidates(game: JudgedGame, hand: JudgedHand) -> Iterator[Candidate]:
    """The edits to the draws, deals and swaps that might mend a hand, among the cards that a finding rests on."""
    recorded = [(index, card) for index in hand.span for card in held_cards(game.events[index])]
    unplaced = [card for card in game.setup.deck.cards if card not in hand.moves.holder]
    played = {card for _, card in hand.moves.position.plays}
    pairs: set[tuple[str, str]] = set()
    for finding in hand.moves.findings:
        match finding.fault:
            case faults.CardNotHeld(card) if card in unplaced:
                unplayed = [held for held, seat in hand.moves.holder.items() if seat == finding.seat]
                pairs.update((wrong, card) for wrong in unplayed if wrong not in played)
            case faults.CardNotHeld(card) | faults.HeldTwice(card) | faults.FalseVoid(held=[card], shown_in_trick=None):
                pairs.update((card, right) for right in unplaced)
    for index, wrong in recorded:
        for right in unplaced:
            if (wrong, right) in pairs:
                # A card that was played must have been held, which speaks for it.
                odds = _odds_of_typing(wrong, right) * (1 if right in played else 1 / len(unplaced))
                is_repeat = any(card == wrong and earlier < index for earlier, card in recorded)
                yield Candidate(edits.ReplaceHeldCard(wrong, right, last=is_repeat), index, (index,), odds)


def _odds_of_typing(wrong: str, right: str) -> float:
    if wrong in JOKERS or right in JOKERS:
        return _WRONG_SUIT if wrong in JOKERS and right in JOKERS else _WRONG_SUIT_AND_RANK
    if wrong[0] == right[0]:
        return _WRONG_SUIT
    return _WRONG_RANK if wrong[1] == right[1] else _WRONG_SUIT_AND_RANK


class _PlayCandidates:
    def __init__(self, editor: HandEditor, prefilter: Prefilter) -> None:
        game, hand = editor.game, editor.hand
        self._ref_to, self._players = editor.ref_to, hand.seating.players
        self._game, self._hand, self._prefilter = game, hand, prefilter
        self._steps = prefilter.steps
        self._seats = game.seating.seats
        self._times_played = Counter(step.card for step in prefilter.steps if step.card)
        self._unplayed = [card for card in game.setup.deck.cards if card not in self._times_played]
        if len(hand.moves.known_hands) == game.seating.size:
            self._unplayed = [card for card in self._unplayed if hand.moves.holder.get(card) in self._seats]

    def all(self, must_finish: bool) -> Iterator[Candidate]:
        short, size = cards_short(self._game, self._steps), self._game.seating.size
        repeats = self._times_played.total() - len(self._times_played)
        keeps_its_length = short == 0 or (short > 0 and not must_finish)
        if repeats > 1:
            return
        if repeats or short == -1:
            yield from self._cards_too_many(repeats > 0)
        if repeats and keeps_its_length:
            yield from self._repeat_mistyped()
        if repeats:
            return
        if keeps_its_length:
            yield from self._in_place()
        if short == 1 or (short > 1 and not must_finish):
            yield from self._card_left_out()
        if short == size or (short > size and not must_finish):
            yield from self._trick_left_out()

    def _may_be_slip(self, step: PlayStep) -> bool:
        return not has_mark(self._game.events[step.event_index], CONFIRMED)

    def _cards_too_many(self, is_repeat: bool) -> Iterator[Candidate]:
        for place, step in enumerate(self._steps):
            is_written_twice = place > 0 and self._steps[place - 1].card == step.card
            is_written_again = place + 1 < len(self._steps) and self._steps[place + 1].card == step.card
            if not step.card or not self._may_be_slip(step) or (is_repeat and self._times_played[step.card] == 1):
                continue
            # Of two that stand together, taking out either is the same repair.
            if not is_written_again:
                index, odds = step.event_index, _WRITTEN_TWICE if is_written_twice else _STRAY_CARD
                yield Candidate(edits.RemoveCard(self._ref_to(index)), index, (index,), odds)

    def _repeat_mistyped(self) -> Iterator[Candidate]:
        for step in self._steps:
            if step.card and self._times_played[step.card] > 1 and self._may_be_slip(step):
                yield from self._other_cards(step.event_index, step.card, however_unlike=True)

    def _other_cards(self, index: int, wrong: str, however_unlike: bool) -> Iterator[Candidate]:
        for right in self._unplayed:
            odds = _odds_of_typing(wrong, right)
            if however_unlike or odds > _WRONG_SUIT_AND_RANK:
                yield Candidate(edits.ReplaceCard(self._ref_to(index), right), index, (index,), odds)

    def _in_place(self) -> Iterator[Candidate]:
        """The edits that leave the number of cards as it is."""
        moves = self._hand.moves
        not_held = [finding.event_index for finding in moves.findings if type(finding.fault) is faults.CardNotHeld]
        for place, step in enumerate(self._steps[: self._prefilter.legal_steps + 1]):
            index = step.event_index
            others = [self._players[seat] for seat in self._seats if seat != step.seat]
            if step.card is None and index in moves.trick_ends:
                for name in others:
                    yield Candidate(edits.ReplaceWinner(moves.trick_of(index), name), index, (index,), _WRONG_NAME)
            elif step.card and self._may_be_slip(step):
                yield from self._other_cards(index, step.card, however_unlike=index in not_held)
                yield from self._swaps(place)
                if not step.goes_by_turn or self._prefilter.position_before(place).card_due:
                    for name in others:
                        yield Candidate(edits.ReassignCard(self._ref_to(index), name), index, (index,), _WRONG_NAME)

    def _swaps(self, place: int) -> Iterator[Candidate]:
        index = self._steps[place].event_index
        for distance, other in enumerate(self._steps[place + 1 : place + 1 + len(self._seats)], 1):
            if other.card and self._may_be_slip(other):
                odds = _NEIGHBOURS_SWAPPED if distance == 1 else _OTHERS_SWAPPED
                yield Candidate(
                    edits.ReverseCards(self._ref_to(index), other.card), index, (index, other.event_index), odds
                )

    def _gaps(self) -> Iterator[tuple[int, int, edits.Where, tuple[int, ...]]]:
        """Where something may be missing: the step that follows, the card to put it beside, and the place."""
        for place in range(self._prefilter.legal_steps + 1):
            either_side = self._steps[max(0, place - 1) : place + 1]
            indexes = tuple(step.event_index for step in either_side)
            card_indexes = [index for index in indexes if isinstance(self._game.events[index], Play)]
            if card_indexes:
                is_after = place > 0 and card_indexes[0] == indexes[0]
                yield place, card_indexes[0], "after" if is_after else "before", indexes

    def _card_left_out(self) -> Iterator[Candidate]:
        for _, index, where, place in self._gaps():
            for card in self._unplayed:
                yield Candidate(
                    edits.InsertCards(self._ref_to(index), where, (card,)),
                    index,
                    place,
                    _LEFT_OUT / len(self._unplayed),
                    len(self._unplayed),
                )

    def _trick_left_out(self) -> Iterator[Candidate]:
        """The edits that put in a whole trick.

        It has its cards if only they are left. Otherwise no card is made up, and only its winner is put in.
        """
        size = len(self._seats)
        orders = list(permutations(self._unplayed)) if len(self._unplayed) == size else []
        for step, index, where, place in self._gaps():
            position = self._prefilter.position_before(step)
            if position.current_trick:
                continue
            if orders and not position.card_due:
                for cards in orders:
                    yield Candidate(
                        edits.InsertCards(self._ref_to(index), where, cards),
                        index,
                        place,
                        _LEFT_OUT / len(orders),
                        len(orders),
                    )
            else:
                for winner in self._players:
                    yield Candidate(
                        edits.InsertTrick(self._ref_to(index), where, winner), index, place, _LEFT_OUT / size / size
                    )
