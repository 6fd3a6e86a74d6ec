"""An entry that the referee refuses, and the repairs that go with a refused card, as lines that are ready to type."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.bids import Objection
from spades_log.game.cards import format_card, format_cards
from spades_log.game.swaps import BadSwap
from spades_log.log.events import BidEvent, Exchange, GameEvent, Play
from spades_log.messages.audience import Audience
from spades_log.messages.findings import describe_finding
from spades_log.messages.repairs import describe_check, describe_repair
from spades_log.recorder.syntax.examples import tally_example
from spades_log.referee.faults import (
    BadTally,
    CardAlreadyPlayed,
    FalseBid,
    ForbiddenBid,
    NilsUncounted,
    PlayedThoughThrownIn,
    WrongSum,
)
from spades_log.referee.findings import FALSE_VOIDS, Code, Finding
from spades_log.referee.results import JudgedGame
from spades_log.repair import edits
from spades_log.repair.apply import HandEditor
from spades_log.repair.notation import SOME_CARD, format_fix
from spades_log.repair.search import is_about_cards, repairs_in_play, would_give_a_card_away
from spades_log.text import fold

# More would push the board off a small screen.
_MOST_OFFERS = 3
_USUAL_BLIND_BID = 6
_RETYPE_OR_CONFIRM = "Retype it, or end the line with ! if it really happened."


class Offer(NamedTuple):
    # What follows "It fits if", and the line to type.
    condition: str
    line: str
    # Whether the refused line is still to be typed after that one.
    is_before_refused: bool
    # What to look for in the real cards before taking it.
    check: str
    edit: edits.CardEdit | None = None


class NamedCard(NamedTuple):
    """A recorded card that a refusal speaks of."""

    hand: int
    trick: int
    seat: int
    card: str


class Repairable(SpadesError):
    """An entry that does not fit, with the slips that would explain it."""

    def __init__(self, fact: str, reason: str, find_offers: Callable[[], list[Offer]], cards: str = "") -> None:
        """`reason` goes on from `fact` to say what to type.

        `cards` are the refused ones, in words, if the entry was nothing else.
        """
        self.cards = cards
        self.reason = reason
        self.fact = fact
        self._find_offers = find_offers
        super().__init__(reason)

    @cached_property
    def offers(self) -> list[Offer]:
        """The repairs to offer, found on first use. The search is slow, and the Python API never asks for it."""
        return self._find_offers()

    @property
    def message(self) -> str:
        return " ".join([self.reason, *(f"{sentence}." for sentence in self.offer_sentences)])

    @property
    def offer_sentences(self) -> list[str]:
        return [
            f"{'Or if' if place else 'It fits if'} {offer.condition}: {offer.line}"
            for place, offer in enumerate(self.offers)
        ]


class Refusal(Repairable):
    """An entry that the referee objects to."""

    def __init__(
        self,
        finding: Finding,
        game: JudgedGame,
        fact: str,
        reason: str,
        find_offers: Callable[[], list[Offer]] = list,
        cards: str = "",
    ) -> None:
        """`game` has the refused entry in it."""
        self.finding, self.game = finding, game
        super().__init__(fact, reason, find_offers, cards)

    def cards_named(self, recorded: JudgedGame) -> list[NamedCard]:
        """Where `recorded`, which lacks the refused entry, has the played cards that the finding rests on."""
        finding = self.finding
        if finding.hand > len(recorded.hands):
            return []
        events = [self.game.events[index] for index in (finding.event_index, *finding.evidence)]
        named = {event.card for event in events if isinstance(event, Play)}
        moves = recorded.hand_numbered(finding.hand).moves
        return [
            NamedCard(finding.hand, moves.trick_of(index), seat, card)
            for index, (seat, card) in zip(moves.card_indexes, moves.position.plays, strict=False)
            if card in named
        ]


class RefusedCorrection(Refusal):
    """A correction that would leave more wrong than it found."""


class GameOver(SpadesError):
    """The refusal of a move after the end. `game` has the move in it."""

    def __init__(self, game: JudgedGame) -> None:
        super().__init__("The game is over.", hint="Type rematch, undo or quit.")
        self.game = game


def refusal(finding: Finding, game: JudgedGame, first_new: int, is_own_view: bool) -> Refusal:
    """Why an entry was not written, and how to go on. Events from index `first_new` on are that entry's.

    `is_own_view` says that `game` is a device's view, with no hidden cards in it but that device's own.
    """
    fact, reason = describe_finding(finding, game, Audience.TABLE).fact, _reason(finding, game, first_new)
    entry = game.events[first_new:]
    cards = [event.card for event in entry if isinstance(event, Play)]
    if len(cards) < len(entry):
        return Refusal(finding, game, fact, reason)
    return Refusal(
        finding, game, fact, reason, partial(_offers_for, finding, game, first_new, is_own_view), format_cards(cards)
    )


def cards_played_again(game: JudgedGame, first_new: int) -> list[Finding]:
    """Find the new cards that are face up already, though their player entered them as held.

    The referee takes the earlier one for the slip, and lets these pass. Every other phone would see them played twice.
    """
    if not game.hands:
        return []
    hand, findings = game.hands[-1], []
    first_indexes: dict[str, int] = {}
    for index, (seat, card) in zip(hand.moves.card_indexes, hand.moves.position.plays, strict=False):
        first = first_indexes.setdefault(card, index)
        if first < index and index >= first_new:
            fault = CardAlreadyPlayed(card, hand.moves.trick_of(first), first)
            trick = hand.moves.trick_of(index)
            findings.append(Finding(Code.CARD_REPEATED, hand.number, index, fault, trick, seat, (first,)))
    return findings


def _reason(finding: Finding, game: JudgedGame, first_new: int) -> str:
    event, fact = game.events[finding.event_index], describe_finding(finding, game, Audience.TABLE).fact
    if finding.code is Code.UNFINISHED_HAND:
        return f"Hand {finding.hand} is not finished. Finish it, type its tally, or throw it in with redeal."
    if isinstance(finding.fault, FalseBid) and finding.event_index < first_new:
        return f"{fact} Retype this, correct the bid (see: help fix), or end the line with ! if it really happened."
    if isinstance(finding.fault, PlayedThoughThrownIn):
        return f"{fact} Type the next deal's bids."
    if finding.code is Code.BAD_BID and not isinstance(event, BidEvent):
        if finding.hand == 1 and not game.hands[0].moves.bid_index and not game.hands[0].moves.team_bid_index:
            return f"{fact} Type the bids first, or if your first hand bids itself: rule first_hand=itself"
        return f"{fact} Type the bids first."
    if isinstance(finding.fault, BadTally) and isinstance(finding.fault.problem, NilsUncounted | WrongSum):
        return f"{fact} Retype it, as in: {tally_example(game.hand_numbered(finding.hand).moves)}"
    if rule := _rule_that_allows(finding, game):
        return f"{fact} If your table allows it, first type: rule {rule}"
    if isinstance(event, Play):
        fix = f"fix {event.card.lower()} CARD"
        if finding.code in FALSE_VOIDS and finding.event_index < first_new:
            return (
                f"{fact} Retype this card, undo, correct the earlier one ({fix}), "
                "or end the line with ! if it really happened."
            )
        if finding.code is Code.CARD_NOT_HELD:
            return f"{fact} Was a card missed before it, or mistyped as it was drawn or dealt? {_RETYPE_OR_CONFIRM}"
        if finding.code is Code.CARD_REPEATED:
            return f"{fact} Retype this card, or correct the earlier one: {fix}"
    return f"{fact} {_RETYPE_OR_CONFIRM}"


def _rule_that_allows(finding: Finding, game: JudgedGame) -> str | None:
    """The house rule, as it is typed, that would allow a move which many tables play and the default rules don't."""
    match finding.fault:
        case ForbiddenBid(bid, Objection.ONLY_NIL_IS_BLIND):
            return f"blind_bid={min(bid.tricks, _USUAL_BLIND_BID)}"
        case BadSwap.NOT_EARNED if game.seating.partnered and finding.seat is not None:
            swap = game.events[finding.event_index]
            if isinstance(swap, Exchange) and game.hand_numbered(finding.hand).moves.bidding.is_nil(finding.seat):
                return f"nil_exchange={len(swap.gave)}"
    return None


def _offers_for(finding: Finding, game: JudgedGame, first_new: int, is_own_view: bool) -> list[Offer]:
    """Find the repairs to offer. `game` has the refused cards in it, from index `first_new` on."""
    hand = game.hands[-1]
    if finding.hand != hand.number or not is_about_cards(finding, hand):
        return []
    if would_give_a_card_away(hand) and not is_own_view:
        return []
    editor = HandEditor(game, hand)
    # A phone always offers "I tapped the wrong card", so that needs none of the few places.
    is_one_tap = is_own_view and len(game.events) == first_new + 1
    by_line: dict[str, Offer] = {}
    for repair in repairs_in_play(game, hand, use_held_cards=is_own_view):
        if is_one_tap and repair.event_index == first_new and isinstance(repair.edit, edits.ReplaceCard):
            continue
        offer = _offer(repair, editor, first_new, is_own_view)
        if offer and offer.line != SOME_CARD:
            by_line.setdefault(offer.line, offer)
        if len(by_line) == _MOST_OFFERS:
            break
    return list(by_line.values())


def _offer(repair: edits.Repair, editor: HandEditor, first_new: int, is_own_view: bool) -> Offer | None:
    game, edit = editor.game, repair.edit
    message = describe_repair(repair, game, editor.hand, Audience.TABLE, is_own_view)
    check = describe_check(repair, editor, message.is_masked)
    edited = editor.events_after(edit)
    recorded, refused = list(game.events[editor.hand.span.start : first_new]), game.events[first_new:]
    if edited[: len(recorded)] == recorded:
        line = _retyped(edited[len(recorded) :], refused, edit, message.is_masked)
        return Offer(message.condition, line, is_before_refused=False, check=check, edit=edit) if line else None
    if isinstance(edit, edits.ReverseCards) and repair.place[-1] >= first_new:
        if len(refused) > 1:
            return None
        line = f"fix {format_fix(edits.InsertCards(edit.play, 'before', (edit.other,)))}"
        condition = f"this {format_card(edit.other)} came before the {format_card(edit.play.card)}"
        return Offer(condition, line, is_before_refused=False, check=check, edit=edit)
    if repair.event_index >= first_new:
        return None
    return Offer(message.condition, f"fix {message.fix}", is_before_refused=True, check=check, edit=edit)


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
