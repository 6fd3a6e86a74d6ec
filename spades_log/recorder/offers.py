"""The repairs that go with a refused card, as lines that are ready to type."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.cards import format_card
from spades_log.log.events import GameEvent, Play
from spades_log.messages.repairs import SOME_CARD, repair_wording
from spades_log.referee.findings import Finding
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.repair import edits as edits
from spades_log.repair.apply import mend, with_replacements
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
    offers = [_offer(repair, game, hand, first_new) for repair in find_repairs(game, hand)]
    return [offer for offer in offers if offer and offer.line != SOME_CARD][:_MOST_OFFERS]


def _offer(repair: edits.Repair, game: JudgedGame, hand: JudgedHand, first_new: int) -> Offer | None:
    slip, wording = repair.slip, repair_wording(repair, game, hand, at_table=True)
    replacements, _ = mend(game, hand, slip)
    mended = with_replacements(game.events, hand.span, replacements)
    recorded, refused = list(game.events[hand.span.start : first_new]), game.events[first_new:]
    if mended[: len(recorded)] == recorded:
        line = _retyped(mended[len(recorded) :], refused, slip, wording.hides_cards, game)
        return Offer(wording.condition, line, is_before_refused=False) if line else None
    if isinstance(slip, edits.WrongWayRound) and slip.other_index >= first_new:
        earlier, later = game.events[slip.event_index], game.events[slip.other_index]
        if len(refused) > 1 or not isinstance(earlier, Play) or not isinstance(later, Play):
            return None
        line = f"fix insert {later.card.lower()} before {earlier.card.lower()}"
        condition = f"this {format_card(later.card)} came before the {format_card(earlier.card)}"
        return Offer(condition, line, is_before_refused=False)
    if slip.event_index >= first_new:
        return None
    return Offer(wording.condition, f"fix {wording.fix}", is_before_refused=True)


def _retyped(
    mended: Sequence[GameEvent], refused: Sequence[GameEvent], slip: edits.Slip, hides_cards: bool, game: JudgedGame
) -> str | None:
    """The line that should have been typed, where the slip is in that line itself."""
    plays = [event for event in mended if isinstance(event, Play)]
    if not plays or len(plays) < len(mended):
        return None
    if isinstance(slip, edits.WrongPlayer):
        return f"{fold(game.seating.players[slip.seat])}: {plays[0].card.lower()}" if len(plays) == 1 else None
    typed = {event.card for event in refused if isinstance(event, Play)}
    return " ".join(SOME_CARD if hides_cards and play.card not in typed else play.card.lower() for play in plays)
