"""Going through a judged hand again, with every card that the log shows in its player's hand."""

from spades_log.game.position import Position
from spades_log.log.events import Deal, Draw, Exchange, GameEvent, Play, TrickWon
from spades_log.log.marks import swaps_before_play
from spades_log.referee.faults import CardAlreadyPlayed, CardNotHeld
from spades_log.referee.results import JudgedGame, JudgedHand


def after_event(position: Position, event: GameEvent, is_counted: bool) -> Position:
    """The position after an event. `is_counted` is false for a card or a trick that the referee ignored."""
    seat_named = position.setup.seating.seat_named
    match event:
        case Draw(player, kept) if kept:
            return _with_card(position, seat_named(player), kept)
        case Exchange(player, gave, got):
            return position.swap(seat_named(player), gave, got)
        case Play(player, card) if is_counted:
            return position.play(card, seat_named(player))
        case Play(player, card):
            return _without_card(position, seat_named(player), card)
        case TrickWon(winner) if is_counted:
            return position.give_trick(seat_named(winner))
    return position


def starting_position(game: JudgedGame, hand: JudgedHand) -> Position:
    """The position with the cards held before any draw.

    A card that was played was held, so the hand is run backwards.
    """
    seat_named = game.seating.seat_named
    order = swaps_before_play(game.events, hand.span)
    events = [game.events[index] for index in order]
    position = Position.start(hand.start.setup, hand.moves.dealer, hand.number)
    not_held = {
        found.event_index for found in hand.moves.findings if isinstance(found.fault, CardNotHeld | CardAlreadyPlayed)
    }
    for index, event in zip(reversed(order), reversed(events), strict=True):
        if isinstance(event, Play) and index not in not_held:
            position = _with_card(position, seat_named(event.player), event.card)
        elif isinstance(event, Exchange):
            position = position.swap(seat_named(event.player), gave=event.got, got=event.gave)
    for event in events:
        if isinstance(event, Deal):
            position = position.with_cards(seat_named(event.player), dict.fromkeys(event.cards))
    for event in events:
        if isinstance(event, Draw):
            position = _without_card(position, seat_named(event.player), event.kept)
    return position


def _with_card(position: Position, seat: int, card: str) -> Position:
    if card in position.held[seat]:
        return position
    return position.with_cards(seat, (*position.held[seat], card))


def _without_card(position: Position, seat: int, card: str | None) -> Position:
    return position.with_cards(seat, [other for other in position.held[seat] if other != card])
