"""Edits and repairs in players' words."""

from typing import NamedTuple, assert_never

from spades_log.game.cards import SUIT_NAMES, format_card, format_cards
from spades_log.log.events import Deal, Draw, Exchange, Play
from spades_log.messages.audience import Audience
from spades_log.referee.judge import judge_hand_events
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.repair import edits
from spades_log.repair.apply import HandEditor
from spades_log.repair.notation import format_fix
from spades_log.text import counted, listed, plural


class RepairMessage(NamedTuple):
    # What follows "Everything fits if", and what follows `fix hand 3`.
    condition: str
    fix: str
    hand: int
    doubt: str
    # Whether `fix` has SOME_CARD for each card that has not been played.
    is_masked: bool

    @property
    def message(self) -> str:
        return f"Everything fits if {self.condition}. {self.doubt}".strip()

    @property
    def whole_fix(self) -> str:
        return f"hand {self.hand} {self.fix}"


def describe_edit(edit: edits.CardEdit) -> str:
    """What the edit does, for everyone to read."""
    if isinstance(edit, edits.ReplaceHeldCard):
        return "a card that was drawn, dealt or swapped is corrected"
    if isinstance(edit, edits.ReplaceWinner):
        return f"{edit.winner} won trick {edit.trick}"
    card = format_card(edit.play.card)
    match edit:
        case edits.ReplaceCard():
            return f"{card} becomes {format_card(edit.right)}"
        case edits.ReverseCards():
            return f"{card} and {format_card(edit.other)} change places"
        case edits.ReassignCard():
            return f"{card} is {edit.player}'s"
        case edits.RemoveCard():
            return f"{card} comes out"
        case edits.InsertCards():
            return f"{format_cards(edit.cards)} {plural(len(edit.cards), 'goes', 'go')} in {edit.where} {card}"
        case edits.InsertTrick():
            return f"a trick to {edit.winner} goes in {edit.where} {card}"
    assert_never(edit)


def describe_repair(
    repair: edits.Repair,
    game: JudgedGame,
    hand: JudgedHand,
    audience: Audience = Audience.AUDITOR,
    is_own_view: bool = False,
) -> RepairMessage:
    """Put a repair into words.

    At the table, a card that fits is not named if it may be a hidden one, or is a mere guess.

    A device's own view has no hidden card in it.
    """
    edit = repair.edit
    may_be_hidden = bool(hand.moves.holder) and not is_own_view
    is_masked = audience is Audience.TABLE and (may_be_hidden or repair.is_a_guess)
    doubt = _doubt(edit) if repair.is_one_of_several and not is_masked else ""
    condition = _condition(repair, game, hand, is_masked)
    return RepairMessage(condition, format_fix(edit, is_masked), hand.number, doubt, is_masked)


def describe_check(repair: edits.Repair, editor: HandEditor, is_masked: bool) -> str:
    """What the table will see in the real cards if this is the true repair."""
    edit, hand, players = repair.edit, editor.hand, editor.hand.seating.players
    if isinstance(edit, edits.ReplaceHeldCard):
        return "Check the real hand against the cards that were entered for it."
    if isinstance(edit, edits.ReplaceWinner):
        return f"Check who really took trick {edit.trick}."
    mended = judge_hand_events(hand.start, editor.events_after(edit), False).position
    if isinstance(edit, edits.InsertTrick) or (isinstance(edit, edits.InsertCards) and len(edit.cards) > 1):
        return f"Count the real tricks: there should be {counted(len(mended.tricks), 'whole one')}."
    tricks = [*(trick.plays for trick in mended.tricks), mended.current_trick]
    match edit:
        case edits.ReplaceCard():
            cards = [edit.right]
        case edits.InsertCards():
            cards = list(edit.cards)
        case edits.ReverseCards():
            cards = [edit.play.card, edit.other]
        case _:
            cards = []
    numbers = [number for number, plays in enumerate(tricks, 1) if any(card in cards for _, card in plays)]
    unnamed = cards if is_masked and not isinstance(edit, edits.ReverseCards) else []
    sentences = ["Check the real cards."]
    for number in numbers or [min(hand.moves.trick_of(repair.event_index), len(tricks))]:
        plays = [
            f"{players[seat]} {'another card' if card in unnamed else format_card(card)}"
            for seat, card in tricks[number - 1]
        ]
        sentences.append(f"Trick {number} should be: {', '.join(plays) or 'not yet begun'}.")
    return " ".join(sentences)


def _doubt(edit: edits.CardEdit) -> str:
    match edit:
        case edits.ReplaceCard() | edits.ReplaceHeldCard() | edits.InsertCards(cards=[_]):
            return "The cards can't show which card it was: others fit too."
        case edits.InsertCards():
            return "The cards can't show in which order: others fit too."
    return "The cards can't show who it was: another player fits too."


def _condition(repair: edits.Repair, game: JudgedGame, hand: JudgedHand, is_masked: bool) -> str:
    edit = repair.edit
    if isinstance(edit, edits.ReplaceWinner):
        return f"{edit.winner} won trick {edit.trick}"
    if isinstance(edit, edits.ReplaceHeldCard):
        event = game.events[repair.event_index]
        assert isinstance(event, Draw | Deal | Exchange)
        how = {"draw": "drew", "deal": "was dealt", "exchange": "swapped"}[event.type]
        if is_masked:
            return f"a card that {event.player} {how} was mistyped"
        return f"the {format_card(edit.wrong)} that {event.player} {how} was {_instead(edit.wrong, edit.right)}"
    that_card = f"trick {hand.moves.trick_of(repair.event_index)}'s {format_card(edit.play.card)}"
    match edit:
        case edits.ReplaceCard():
            return f"{that_card} was {'another card' if is_masked else _instead(edit.play.card, edit.right)}"
        case edits.ReverseCards():
            return f"{that_card} and the {format_card(edit.other)} after it were the other way round"
        case edits.ReassignCard():
            return f"{that_card} was {edit.player}'s"
        case edits.RemoveCard():
            return f"{that_card} is a card too many"
        case edits.InsertCards():
            return f"{_left_out(edit, HandEditor(game, hand), is_masked)} was left out {edit.where} {that_card}"
        case edits.InsertTrick():
            return f"a whole trick, which {edit.winner} won, was left out {edit.where} {that_card}"
    assert_never(edit)


def _instead(wrong: str, right: str) -> str:
    if wrong[0] == right[0] and right[1] in SUIT_NAMES:
        return f"a {SUIT_NAMES[right[1]]}"
    return f"the {format_card(right)}"


def _left_out(edit: edits.InsertCards, editor: HandEditor, is_masked: bool) -> str:
    if is_masked:
        return "a whole trick" if len(edit.cards) > 1 else "a card"
    if len(edit.cards) > 1:
        return f"a whole trick, of {listed(map(format_card, edit.cards))},"
    replacements, _ = editor.apply(edit)
    missed = replacements[editor.locate(edit)][1 if edit.where == "after" else 0]
    assert isinstance(missed, Play)
    return f"{missed.player}'s {format_card(missed.card)}"
