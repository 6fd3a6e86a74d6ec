"""A repair in players' words, and in the words that `fix` takes."""

from collections.abc import Sequence
from typing import NamedTuple, assert_never

from spades_log.game.cards import SUIT_NAMES, format_card
from spades_log.log.events import Deal, Draw, Exchange, Play
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.repair import edits as edits
from spades_log.repair.apply import held_cards, mend
from spades_log.text import fold, listed

# It stands in a fix for a card that the screen must not show.
SOME_CARD = "CARD"


class RepairWording(NamedTuple):
    # What follows "Everything fits if", and what follows `fix hand 3`.
    condition: str
    fix: str
    hand: int
    doubt: str
    # Whether `fix` has SOME_CARD where a card would be.
    hides_cards: bool

    @property
    def message(self) -> str:
        return f"Everything fits if {self.condition}. {self.doubt}".strip()

    @property
    def whole_fix(self) -> str:
        return f"hand {self.hand} {self.fix}"


def repair_wording(repair: edits.Repair, game: JudgedGame, hand: JudgedHand, at_table: bool = False) -> RepairWording:
    """`at_table` is for a hand in play. A card that fits may then be one that is hidden, or a mere guess."""
    slip = repair.slip
    is_a_guess = repair.is_one_of_several and not _is_wrong_suit(slip, game)
    words = _Words(game, hand, hides_cards=at_table and (bool(hand.moves.holder) or is_a_guess))
    condition, fix = words.of(slip)
    doubt = ""
    if repair.is_one_of_several and not words.hides_cards:
        doubt = _doubt(slip)
    return RepairWording(condition, fix, hand.number, doubt, words.hides_cards)


def _is_wrong_suit(slip: edits.Slip, game: JudgedGame) -> bool:
    event = game.events[slip.event_index]
    return isinstance(slip, edits.WrongCard) and isinstance(event, Play) and event.card[0] == slip.right[0]


def _doubt(slip: edits.Slip) -> str:
    match slip:
        case edits.WrongCard() | edits.WrongHeldCard() | edits.CardsLeftOut(cards=[_]):
            return "The log can't say which card it was: others fit too."
        case edits.CardsLeftOut():
            return "The log can't say in which order: others fit too."
    return "The log can't say who it was: another player fits too."


class _Words:
    def __init__(self, game: JudgedGame, hand: JudgedHand, hides_cards: bool) -> None:
        self._game, self._hand = game, hand
        self._players = game.seating.players
        self.hides_cards = hides_cards

    def of(self, slip: edits.Slip) -> tuple[str, str]:
        if isinstance(slip, edits.WrongHeldCard):
            return self._held_card(slip)
        trick = self._hand.moves.trick_of(slip.event_index)
        if isinstance(slip, edits.WrongWinner):
            winner = self._players[slip.seat]
            return f"{winner} won trick {trick}", f"trick {trick} won {fold(winner)}"
        card = self._play(slip.event_index).card
        that_card, which, typed = f"trick {trick}'s {format_card(card)}", self._which(slip.event_index), card.lower()
        match slip:
            case edits.WrongCard(_, right):
                return f"{that_card} was {self._instead(card, right)}", f"{which}{typed} {self._typed([right])}"
            case edits.WrongWayRound(_, other_index):
                other = self._play(other_index).card
                condition = f"{that_card} and the {format_card(other)} after it were the other way round"
                return condition, f"swap {typed} {other.lower()}"
            case edits.WrongPlayer(_, seat):
                return f"{that_card} was {self._players[seat]}'s", f"player {typed} {fold(self._players[seat])}"
            case edits.CardTooMany():
                return f"{that_card} is a card too many", f"{which}remove {typed}"
            case edits.CardsLeftOut(_, where, cards):
                condition = f"{self._left_out(slip)} was left out {where} {that_card}"
                return condition, f"insert {self._typed(cards)} {where} {typed}"
            case edits.TrickLeftOut(_, where, seat):
                condition = f"a whole trick, which {self._players[seat]} won, was left out {where} {that_card}"
                return condition, f"insert won {fold(self._players[seat])} {where} {typed}"
        assert_never(slip)

    def _play(self, index: int) -> Play:
        play = self._game.events[index]
        assert isinstance(play, Play)
        return play

    def _typed(self, cards: Sequence[str]) -> str:
        return " ".join(SOME_CARD if self.hides_cards else card.lower() for card in cards)

    def _instead(self, wrong: str, right: str) -> str:
        if self.hides_cards:
            return "another card"
        if wrong[0] == right[0] and right[1] in SUIT_NAMES:
            return f"a {SUIT_NAMES[right[1]]}"
        return f"the {format_card(right)}"

    def _left_out(self, slip: edits.CardsLeftOut) -> str:
        if len(slip.cards) > 1:
            cards = listed(format_card(card) for card in slip.cards)
            return "a whole trick" if self.hides_cards else f"a whole trick, of {cards},"
        if self.hides_cards:
            return "a card"
        replacements, _ = mend(self._game, self._hand, slip)
        missed = replacements[slip.event_index][1 if slip.where == "after" else 0]
        assert isinstance(missed, Play)
        return f"{missed.player}'s {format_card(missed.card)}"

    def _which(self, index: int) -> str:
        """The words that pick this card, where the same one is recorded again."""
        play, moves, events = self._play(index), self._hand.moves, self._game.events
        twin_indexes = [
            other
            for other in self._hand.span
            if other != index and isinstance(twin := events[other], Play) and twin.card == play.card
        ]
        if not twin_indexes:
            return ""
        if all(moves.trick_of(other) != moves.trick_of(index) for other in twin_indexes):
            return f"trick {moves.trick_of(index)} "
        return f"trick {moves.trick_of(index)} {fold(play.player)} "

    def _held_card(self, slip: edits.WrongHeldCard) -> tuple[str, str]:
        events, event = self._game.events, self._game.events[slip.event_index]
        assert isinstance(event, Draw | Deal | Exchange)
        how = {"draw": "drew", "deal": "was dealt", "exchange": "swapped"}[event.type]
        if self.hides_cards:
            return f"a card that {event.player} {how} was mistyped", f"draw {SOME_CARD} {SOME_CARD}"
        is_later = any(
            slip.wrong in held_cards(events[index]) for index in range(self._hand.span.start, slip.event_index)
        )
        condition = (
            f"the {format_card(slip.wrong)} that {event.player} {how} was {self._instead(slip.wrong, slip.right)}"
        )
        return condition, f"draw {'last ' if is_later else ''}{slip.wrong.lower()} {slip.right.lower()}"
