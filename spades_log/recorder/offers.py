"""The repairs that go with a refused card, as lines that are ready to type."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.cards import format_card
from spades_log.log.events import GameEvent, Play
from spades_log.messages.audience import Audience
from spades_log.messages.repairs import describe_repair
from spades_log.referee.findings import Finding
from spades_log.referee.results import JudgedGame
from spades_log.repair import edits
from spades_log.repair.apply import HandEditor
from spades_log.repair.notation import SOME_CARD, format_fix
from spades_log.repair.search import find_repairs, is_about_cards, would_give_a_card_away
from spades_log.text import fold

# More would push the board off a small screen.
_MOST_OFFERS = 3


class Offer(NamedTuple):
    # What follows "It fits if", and the line to type.
    condition: str
    line: str
    # Whether the refused line is still to be typed after that one.
    is_before_refused: bool


class Refusal(SpadesError):
    """An entry that the referee objects to, with the slips that would explain it."""

    def __init__(self, reason: str, fact: str, offers: Sequence[Offer] = ()) -> None:
        """`reason` goes on from `fact` to say what to type."""
        self.reason = reason
        self.fact = fact
        self.offers = offers
        super().__init__(" ".join([reason, *(f"{sentence}." for sentence in self.offer_sentences)]))

    @property
    def offer_sentences(self) -> list[str]:
        return [
            f"{'Or if' if place else 'It fits if'} {offer.condition}: {offer.line}"
            for place, offer in enumerate(self.offers)
        ]


def offers_for(finding: Finding, game: JudgedGame, first_new: int) -> list[Offer]:
    """`game` has the refused entry in it, from index `first_new` on."""
    hand = game.hands[-1]
    is_only_cards = all(isinstance(event, Play) for event in game.events[first_new:])
    if not is_only_cards or finding.hand != hand.number or not is_about_cards(finding, hand):
        return []
    if would_give_a_card_away(hand):
        return []
    editor = HandEditor(game, hand)
    offers = [_offer(repair, editor, first_new) for repair in find_repairs(game, hand)]
    return [offer for offer in offers if offer and offer.line != SOME_CARD][:_MOST_OFFERS]


def _offer(repair: edits.Repair, editor: HandEditor, first_new: int) -> Offer | None:
    game, edit = editor.game, repair.edit
    message = describe_repair(repair, game, editor.hand, Audience.TABLE)
    edited = editor.events_after(edit)
    recorded, refused = list(game.events[editor.hand.span.start : first_new]), game.events[first_new:]
    if edited[: len(recorded)] == recorded:
        line = _retyped(edited[len(recorded) :], refused, edit, message.is_masked)
        return Offer(message.condition, line, is_before_refused=False) if line else None
    if isinstance(edit, edits.ReverseCards) and repair.place[-1] >= first_new:
        if len(refused) > 1:
            return None
        line = f"fix {format_fix(edits.InsertCards(edit.play, 'before', (edit.other,)))}"
        condition = f"this {format_card(edit.other)} came before the {format_card(edit.play.card)}"
        return Offer(condition, line, is_before_refused=False)
    if repair.event_index >= first_new:
        return None
    return Offer(message.condition, f"fix {message.fix}", is_before_refused=True)


def _retyped(
    edited: Sequence[GameEvent], refused: Sequence[GameEvent], edit: edits.CardEdit, is_masked: bool
) -> str | None:
    """The line that should have been typed, where the slip is in that line itself."""
    plays = [event for event in edited if isinstance(event, Play)]
    if not plays or len(plays) < len(edited):
        return None
    if isinstance(edit, edits.ReassignCard):
        return f"{fold(edit.player)}: {plays[0].card.lower()}" if len(plays) == 1 else None
    typed = {event.card for event in refused if isinstance(event, Play)}
    return " ".join(SOME_CARD if is_masked and play.card not in typed else play.card.lower() for play in plays)
