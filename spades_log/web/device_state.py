"""What one device is told of the game. All of it is worked out from that device's view."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from spades_log.errors import SpadesError
from spades_log.log.events import Adjust, Amend, Deal, Draw, End, NewHand, Tally
from spades_log.log.marks import device_of, entry_of
from spades_log.log.timeline import UNDO
from spades_log.messages.events import describe_events
from spades_log.recorder.board import board_of
from spades_log.recorder.choices import cards_held
from spades_log.recorder.syntax.hints import expected
from spades_log.recorder.undo import describe_undo, undo_last_entry
from spades_log.recorder.visibility import SCRIPT, View, holders_of_secrets
from spades_log.referee.judge import coming_moves
from spades_log.referee.results import JudgedGame


class OwnCards(NamedTuple):
    seat: int
    held: Sequence[str]
    draws: Sequence[Draw]
    is_complete: bool


def game_json(view: View | None, version: int, device: str | None) -> dict[str, Any]:
    """Its keys are a promise: add, but never rename or remove."""
    if view is None:
        return {"version": version, "id": None}
    game = view.game
    return {
        "version": version,
        "id": game.id,
        "players": game.seating.players,
        "variant": game.seating.variant.name,
        "rules": game.setup.options,
        "hand": len(game.hands) if game.finished else game.next_hand_number,
        **_plain(board_of(game)),
        "next": None if game.finished else expected(game),
        "totals": dict(zip(game.seating.side_names, game.standing.totals, strict=True)),
        "winner": game.winner_name,
        "in_doubt": game.is_winner_in_doubt,
        "undo": undo_label(view, device),
        "correction": last_correction(view),
        "my_cards": {game.seating.players[own.seat]: own.held for own in own_cards(game, device)},
    }


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {name: _plain(part) for name, part in value._asdict().items()}
    return [_plain(part) for part in value] if isinstance(value, list | tuple) else value


def seats_entered(game: JudgedGame, device: str | None, first_index: int = 0) -> list[int]:
    """Those whose cards this device has entered, the latest first."""
    entered = (event for event in reversed(game.events[first_index:]) if isinstance(event, Draw | Deal))
    own = (event.player for event in entered if device and device_of(event) == device)
    return list(dict.fromkeys(map(game.seating.seat_named, own)))


def own_cards(game: JudgedGame, device: str | None) -> list[OwnCards]:
    if game.open_hand is None:
        return []
    moves, found = coming_moves(game), []
    for seat in seats_entered(game, device, game.open_hand.span.start):
        draws = [draw for index in moves.draw_indexes[seat] if isinstance(draw := game.events[index], Draw)]
        held = cards_held(moves, seat)
        known = len(held) + len(moves.position.cards_played_by(seat))
        found.append(OwnCards(seat, held[::-1], draws, max(known, len(draws)) >= game.setup.hand_size))
    return found


def undo_label(view: View, device: str | None, only_hidden: bool = False) -> str | None:
    try:
        return describe_undo(undo_last_entry(view.logged.events, device or SCRIPT, only_hidden), view.logged.events)
    except SpadesError:
        return None


def last_correction(view: View) -> str | None:
    """If the last thing that everyone could see was a correction, a penalty or a misdeal, what it did."""
    events = view.logged.events
    public = [event for event in events[-200:] if not device_of(event)]
    last = public[-1] if public else None
    if isinstance(last, Adjust):
        return f"Agreed: {describe_events([event for event in public if entry_of(event) == entry_of(last)])}."
    if isinstance(last, NewHand) and last.redeal and not last.dealer:
        return "A misdeal: the hand was thrown in."
    if not isinstance(last, Amend):
        return None
    if last.reason == UNDO:
        undone = [event for event in public if isinstance(event, Amend) and entry_of(event) == entry_of(last)]
        took_back = f"Took back: {describe_undo(undone, events)}."
        had_ended = any(isinstance(events[amend.replaces - 1], Tally | End) for amend in undone)
        if had_ended and holders_of_secrets(view.game):
            return f"{took_back} Until then, the replay page showed everyone's cards."
        return took_back
    if last.replaces == 1:
        return "Corrected: the rules, or a name."
    return f"Corrected. {last.reason or describe_events(last.events)}"
