"""What a table's phones are told beside the score: corrections, revokes, and cards that may be mistyped."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from spades_log.game.cards import format_card
from spades_log.log.events import Adjust, Amend, NewHand, Play, Substitute
from spades_log.log.marks import ADMITTED, CONFIRMED, device_of, entry_of, has_mark
from spades_log.log.timeline import UNDO
from spades_log.messages.events import describe_events
from spades_log.messages.findings import describe_renege
from spades_log.recorder.undo import RULES_BECOME, describe_undo
from spades_log.recorder.visibility import View
from spades_log.referee import faults
from spades_log.referee.findings import Finding
from spades_log.referee.reneges import is_penalised
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.views.sentences.findings import FindingText
from spades_log.views.sentences.rules import rules_in_phrases


class OwnSlip(NamedTuple):
    """A card that this phone entered as its player's, and that another player has played."""

    card: str
    message: str


def last_correction(view: View) -> str | None:
    """Describe the last thing that everyone could see, if it was a correction, a penalty or a misdeal."""
    events = view.logged.events
    public = [event for event in events[-200:] if not device_of(event)]
    last = public[-1] if public else None
    if isinstance(last, Adjust):
        return f"Agreed: {describe_events([event for event in public if entry_of(event) == entry_of(last)])}."
    if isinstance(last, Substitute):
        return f"{describe_events([last])}."
    if isinstance(last, NewHand) and last.redeal and not last.dealer:
        hand = view.game.open_hand
        is_its_own_entry = len(public) < 2 or entry_of(public[-2]) != entry_of(last)
        if hand and hand.low_totals and not is_its_own_entry:
            return f"The bids added up to only {hand.low_totals[-1]}, so the hand is thrown in. Deal again."
        return "A misdeal: the hand was thrown in."
    if not isinstance(last, Amend):
        return None
    if last.reason == UNDO:
        undone = [event for event in public if isinstance(event, Amend) and entry_of(event) == entry_of(last)]
        first = next(index for index, event in enumerate(events) if event is undone[0])
        return f"Took back: {describe_undo(undone, events[:first])}."
    if last.reason and last.reason.startswith(RULES_BECOME):
        return f"The rules are now: {rules_in_phrases(view.game.setup)}."
    return f"Corrected. {last.reason or describe_events(last.events)}"


def own_slip(finding: Finding, game: JudgedGame, entered: Container[str]) -> OwnSlip | None:
    """Reword a finding that only this phone's own entry supports, so that the card's player is not accused."""
    if not isinstance(finding.fault, faults.CardNotHeld) or finding.fault.card not in entered:
        return None
    card = finding.fault.card
    message = f"{game.player_of(finding)} has the {format_card(card)}, and you entered it too. Did you mistype it?"
    return OwnSlip(card, message)


def admitted_revokes(game: JudgedGame, hand: JudgedHand) -> Iterator[FindingText]:
    """List the revokes that only their player's hidden cards prove, and that were recorded as real."""
    told = {finding.event_index for finding in hand.findings}
    for index in hand.moves.card_indexes:
        play = game.events[index]
        if isinstance(play, Play) and has_mark(play, ADMITTED) and has_mark(play, CONFIRMED) and index not in told:
            trick = hand.moves.trick_of(index)
            lead = next(each for each in hand.moves.card_indexes if hand.moves.trick_of(each) == trick)
            led = game.events[lead]
            owed = game.setup.deck.suit[led.card] if isinstance(led, Play) and lead != index else ""
            place, message = f"Hand {hand.number}, trick {trick}", describe_renege(play.player, play.card, owed)
            reneger = None if is_penalised(game, hand, index) else play.player
            yield FindingText(hand.number, place, message, (), (), reneger)
