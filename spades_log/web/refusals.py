"""A move that the referee has refused, as a phone is told of it: what is wrong, and the mends, the likeliest first."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from spades_log.game.cards import format_card
from spades_log.messages.refused_cards import describe_refused_card
from spades_log.recorder.played_rows.record import RefusedRows
from spades_log.recorder.refusals import NamedCard, Offer, Refusal, RefusedCorrection
from spades_log.referee import faults
from spades_log.referee.findings import Finding
from spades_log.referee.judge import coming_moves
from spades_log.referee.results import JudgedGame
from spades_log.repair import edits
from spades_log.repair.notation import SOME_CARD
from spades_log.web.clashes import Clash, clash_in
from spades_log.web.device_state import OwnCards, own_cards
from spades_log.web.screens import link


class Mend(NamedTuple):
    """One way on from a refusal. It opens `screen`, or else sends `line` once the table has seen `check`."""

    words: str
    screen: str | None = None
    line: str | None = None
    check: str = ""
    # Whether the refused move is still to be sent after it.
    then_resend: bool = True


def refusal_json(refusal: Refusal | RefusedRows, recorded: JudgedGame, device: str | None) -> dict[str, Any]:
    """Give a refusal's keys. They are a promise, but for `dialog`, which is the page's own."""
    if isinstance(refusal, RefusedRows):
        return _rows_json(refusal)
    every_own = own_cards(recorded, device)
    clash = clash_in(refusal.finding, refusal.game, every_own)
    dialog = _dialog(refusal, recorded, every_own, clash)
    if clash and clash.seat != clash.own.seat:
        card = format_card(clash.card)
        fact = f"{clash.player} has the {card}, and you entered it too. Did you mistype it?"
        mine = {"words": f"my {card}", "screen": _own_card_screen(clash.own, clash.card)}
        return {"fact": fact, "offers": [], "refused": refusal.cards, "earlier_cards": [mine], "dialog": dialog}
    offers = [_offer_json(offer) for offer in refusal.offers]
    earlier = [
        {"words": f"trick {named.trick}'s {format_card(named.card)}", "screen": _played_card_screen(named)}
        for named in refusal.cards_named(recorded)
    ]
    return {
        "fact": refusal.fact,
        "offers": offers,
        "refused": refusal.cards,
        "earlier_cards": earlier,
        "dialog": dialog,
    }


def _offer_json(offer: Offer) -> dict[str, Any]:
    return {"if": offer.condition, "line": offer.line, "check": offer.check, "then_resend": offer.is_before_refused}


def _rows_json(refusal: RefusedRows) -> dict[str, Any]:
    offers = [
        _offer_json(offer) | {"rows": repair.rows}
        for offer, repair in zip(refusal.offers, refusal.repairs, strict=True)
    ]
    dialog = {
        "title": refusal.fact,
        "text": "",
        "mends": [_mend_of_offer(offer)._asdict() for offer in refusal.offers],
        "drop": "Check the cards again",
        "insist": "That is how they were played" if refusal.can_insist else None,
    }
    keys = {"fact": refusal.fact, "offers": offers, "refused": "", "earlier_cards": [], "dialog": dialog}
    return keys | {"marks": refusal.marks, "can_insist": refusal.can_insist}


def _dialog(
    refusal: Refusal, recorded: JudgedGame, every_own: Sequence[OwnCards], clash: Clash | None
) -> dict[str, Any]:
    wrong = describe_refused_card(refusal.finding, refusal.game)
    if clash and not clash.is_missing:
        wrong = _where_it_is(clash, recorded)
    is_about_a_card = bool(refusal.cards) or isinstance(refusal.finding.fault, faults.PlayFault | faults.HeldTwice)
    is_a_correction = isinstance(refusal, RefusedCorrection)
    mends: dict[str | None, Mend] = {}
    for mend in _mends(refusal, recorded, every_own, clash):
        mends.setdefault(mend.screen or mend.line, mend)
    return {
        "title": "That change does not fit." if is_a_correction else wrong,
        "text": wrong if is_a_correction else "",
        "mends": [mend._asdict() for mend in mends.values()],
        "drop": "I tapped the wrong card" if is_about_a_card else "I tapped the wrong thing",
        "insist": "Change it anyway" if is_a_correction else "It really happened",
    }


def _where_it_is(clash: Clash, game: JudgedGame) -> str:
    card, owner = format_card(clash.card), game.seating.players[clash.own.seat]
    if clash.card in clash.own.discarded:
        return f"{owner} threw the {card} away in the draw."
    if clash.card in clash.own.given:
        return f"{owner} gave the {card} away in the swap."
    return f"The {card} is among {owner}'s cards, so {clash.player} can't have it."


def _mends(
    refusal: Refusal, recorded: JudgedGame, every_own: Sequence[OwnCards], clash: Clash | None
) -> Iterator[Mend]:
    """List the mends, the likeliest first. One may come twice."""
    fault, named_cards = refusal.finding.fault, refusal.cards_named(recorded)
    if clash:
        yield _mend_of_clash(clash, recorded)
    if isinstance(fault, faults.CardAlreadyPlayed) and any(fault.card in own.held for own in every_own):
        # It is still in this player's hand, so the other player's card is the one in doubt.
        for named in named_cards:
            words = f"{recorded.seating.players[named.seat]} played another card in trick {named.trick}"
            yield Mend(words, _played_card_screen(named))
    for offer in refusal.offers:
        if not isinstance(offer.edit, edits.ReplaceHeldCard):
            yield _mend_of_offer(offer)
        elif not clash:
            yield from _mends_of_own_card(offer.edit.wrong, recorded, every_own)
    if isinstance(fault, faults.FalseVoid) and fault.shown_in_trick is None:
        yield from _mends_of_suit_not_followed(refusal.finding, recorded, every_own)
    if isinstance(fault, faults.HeldTwice):
        yield from _mends_of_own_card(fault.card, recorded, every_own)
    for named in named_cards:
        yield Mend(f"Correct trick {named.trick}'s {format_card(named.card)}", _played_card_screen(named))


def _mend_of_clash(clash: Clash, game: JudgedGame) -> Mend:
    card, owner = format_card(clash.card), game.seating.players[clash.own.seat]
    if clash.is_missing:
        return Mend(f"Put the {card} in {owner}'s cards", link("mend", who=clash.own.seat, right=clash.card))
    return Mend(f"Correct {owner}'s {card}", _own_card_screen(clash.own, clash.card))


def _mends_of_own_card(card: str, game: JudgedGame, every_own: Sequence[OwnCards]) -> Iterator[Mend]:
    for own in every_own:
        if card in own.entered:
            yield Mend(f"Correct {game.seating.players[own.seat]}'s {format_card(card)}", _own_card_screen(own, card))


def _mends_of_suit_not_followed(finding: Finding, game: JudgedGame, every_own: Sequence[OwnCards]) -> Iterator[Mend]:
    """List what is left when no one edit explains it: the lead is wrong, or several of the player's cards are."""
    position = coming_moves(game).position
    if position.current_trick and position.trick_number == finding.trick:
        lead = NamedCard(finding.hand, position.trick_number, *position.current_trick[0])
        yield Mend(f"The lead was not the {format_card(lead.card)}", _played_card_screen(lead))
    for own in every_own:
        if own.seat == finding.seat:
            yield Mend(f"Correct {game.seating.players[own.seat]}'s cards", link("mine", who=own.seat, mend=1))


def _mend_of_offer(offer: Offer) -> Mend:
    words = offer.condition[0].upper() + offer.condition[1:]
    if SOME_CARD not in offer.line:
        return Mend(words, line=offer.line, check=offer.check, then_resend=offer.is_before_refused)
    wrong = offer.edit.play.card if isinstance(offer.edit, edits.ReplaceCard) else None
    screen = link("pick", line=offer.line, check=offer.check, wrong=wrong)
    return Mend(words, screen, then_resend=offer.is_before_refused)


def _own_card_screen(own: OwnCards, card: str) -> str:
    return link("mend", who=own.seat, wrong=card)


def _played_card_screen(named: NamedCard) -> str:
    return link("card", hand=named.hand, trick=named.trick, who=named.seat, card=named.card)
