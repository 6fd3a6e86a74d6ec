"""A hand's events with one slip mended. `fix` writes them, and the search for repairs tries them."""

from collections.abc import Sequence
from dataclasses import replace

from spades_log.log.events import Deal, Draw, Exchange, GameEvent, Play, TrickWon
from spades_log.log.marks import CONFIRMED, NAMED, with_mark, without_mark
from spades_log.referee.checks.hand import MoveChecker
from spades_log.referee.results import HandStart, JudgedGame, JudgedHand
from spades_log.repair import edits as edits

# For an event's index in the timeline, whatever takes its place.
Replacements = dict[int, list[GameEvent]]

# The player of a card that is put in or moved, until the turns are worked out.
WHOEVER_IS_ON_TURN = ""


def mend(game: JudgedGame, hand: JudgedHand, slip: edits.Slip) -> tuple[Replacements, int]:
    """The replacements that mend a slip, and how many other cards they give to another player."""
    replacements = replacements_at_slip(game, hand, slip)
    if isinstance(slip, edits.WrongHeldCard):
        return replacements, 0
    in_turn = cards_in_turn(game, hand)
    return replacements, hand_cards_back(game, hand.span, hand.start, in_turn, replacements)


def with_replacements(events: Sequence[GameEvent], span: range, replacements: Replacements) -> list[GameEvent]:
    return [event for index in span for event in replacements.get(index, [events[index]])]


def replacements_at_slip(game: JudgedGame, hand: JudgedHand, slip: edits.Slip) -> Replacements:
    """Just the slip's own place, before any card is handed back."""
    replacements = _replacements(game, slip)
    if game.setup.opening_card and hand.moves.card_indexes and slip.event_index <= hand.moves.card_indexes[0]:
        _name_opening_leader(game, hand, replacements)
    return replacements


def cards_in_turn(game: JudgedGame, hand: JudgedHand) -> set[int]:
    """The cards that are recorded under the name of whoever's turn it was. The recorder hands them out so."""
    checker, in_turn = MoveChecker(hand.start), set()
    for index in hand.span:
        event = game.events[index]
        if isinstance(event, Play) and game.seating.seat_named(event.player) == checker.turn:
            in_turn.add(index)
        checker.take(event, index)
    return in_turn


def goes_by_turn(card: Play, index: int, events: Sequence[GameEvent], in_turn: set[int]) -> bool:
    """Whether a card that stands at `index` after a correction belongs to whoever's turn it then is."""
    recorded = events[index]
    keeps_its_name = isinstance(recorded, Play) and recorded.player == card.player
    return card.player == WHOEVER_IS_ON_TURN or (index in in_turn and keeps_its_name)


def hand_cards_back(
    game: JudgedGame, span: range, start: HandStart, in_turn: set[int], replacements: Replacements
) -> int:
    """Add to `replacements` those cards of `in_turn` that now fall on another player's turn, and count them."""
    seating, checker, moved = game.seating, MoveChecker(start), 0
    for index in span:
        mended = []
        for event in replacements.get(index, [game.events[index]]):
            if isinstance(event, Play) and goes_by_turn(event, index, game.events, in_turn):
                if event.player == WHOEVER_IS_ON_TURN:
                    event = replace(event, player=seating.players[checker.turn])
                elif not checker.anyone_may_lead and seating.seat_named(event.player) != checker.turn:
                    event = replace(event, player=seating.players[checker.turn])
                    moved += 1
            checker.take(event, index)
            mended.append(event)
        replacements[index] = mended
    return moved


def held_cards(event: GameEvent) -> list[str]:
    """The cards that a draw, a deal or a swap names."""
    match event:
        case Draw():
            return [card for card in (event.kept, event.discarded) if card]
        case Deal():
            return list(event.cards)
        case Exchange():
            return [*event.gave, *event.got]
    return []


def _replacements(game: JudgedGame, slip: edits.Slip) -> Replacements:
    players, event = game.seating.players, game.events[slip.event_index]
    if isinstance(slip, edits.WrongHeldCard):
        return {slip.event_index: [_with_held_card(event, slip.wrong, slip.right)]}
    if isinstance(slip, edits.WrongWinner):
        return {slip.event_index: [TrickWon(players[slip.seat])]}
    assert isinstance(event, Play)
    match slip:
        case edits.WrongCard(index, right):
            return {index: [Play(event.player, right, at=event.at, meta=without_mark(event.meta, CONFIRMED))]}
        case edits.WrongPlayer(index, seat):
            return {index: [replace(event, player=players[seat], meta=with_mark(event.meta, NAMED))]}
        case edits.CardTooMany(index):
            return {index: []}
        case edits.WrongWayRound(index, other_index):
            other = game.events[other_index]
            assert isinstance(other, Play)
            return {
                index: [Play(WHOEVER_IS_ON_TURN, other.card, at=event.at)],
                other_index: [Play(WHOEVER_IS_ON_TURN, event.card, at=other.at)],
            }
        case edits.CardsLeftOut():
            missed: list[GameEvent] = [Play(WHOEVER_IS_ON_TURN, card, at=event.at) for card in slip.cards]
        case edits.TrickLeftOut():
            missed = [TrickWon(players[slip.winner], at=event.at)]
    return {slip.event_index: [event, *missed] if slip.where == "after" else [*missed, event]}


def _name_opening_leader(game: JudgedGame, hand: JudgedHand, replacements: Replacements) -> None:
    """Where the lowest club leads, no turn says who had it. Count back from the first card that has a name."""
    seating = game.seating
    moves = [event for event in with_replacements(game.events, hand.span, replacements) if isinstance(event, Play)]
    named = [(place, card) for place, card in enumerate(moves) if card.player != WHOEVER_IS_ON_TURN]
    if not named or named[0][0] == 0:
        return
    cards_before, card = named[0]
    leader = seating.round_from(seating.seat_named(card.player))[-cards_before % seating.size]
    for events in replacements.values():
        if events and events[0] is moves[0]:
            events[0] = replace(moves[0], player=seating.players[leader])


def _with_held_card(event: GameEvent, wrong: str, right: str) -> GameEvent:
    cards = held_cards(event)
    cards[cards.index(wrong)] = right
    if isinstance(event, Deal):
        return replace(event, cards=tuple(cards))
    if isinstance(event, Exchange):
        return replace(event, gave=tuple(cards[: len(event.gave)]), got=tuple(cards[len(event.gave) :]))
    assert isinstance(event, Draw)
    return replace(event, kept=right) if event.kept == wrong else replace(event, discarded=right)
