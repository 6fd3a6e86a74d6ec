"""A move that the referee has refused, as a phone is told of it."""

from typing import Any

from spades_log.game.cards import format_card
from spades_log.recorder.refusals import Refusal
from spades_log.referee.results import JudgedGame
from spades_log.web import notices
from spades_log.web.device_state import own_cards
from spades_log.web.screens import link


def refusal_json(refusal: Refusal, recorded: JudgedGame, device: str | None) -> dict[str, Any]:
    for own in own_cards(recorded, device):
        is_anothers = refusal.finding.seat != own.seat
        if is_anothers and (slip := notices.own_slip(refusal.finding, refusal.game, (*own.held, *own.discarded))):
            mend = {"words": f"my {format_card(slip.card)}", "screen": link("mine", who=own.seat, wrong=slip.card)}
            return {"fact": slip.message, "offers": [], "refused": refusal.cards, "earlier_cards": [mend]}
    offers = [
        {"if": offer.condition, "line": offer.line, "check": offer.check, "then_resend": offer.is_before_refused}
        for offer in refusal.offers
    ]
    earlier_cards = [
        {
            "words": f"trick {trick}'s {format_card(card)}",
            "screen": link("card", hand=hand, trick=trick, who=seat, card=card),
        }
        for hand, trick, seat, card in refusal.cards_named(recorded)
    ]
    return {"fact": refusal.fact, "offers": offers, "refused": refusal.cards, "earlier_cards": earlier_cards}
