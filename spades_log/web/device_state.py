"""What one device is told of the game. All of it is worked out from that device's view."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from spades_log.errors import SpadesError
from spades_log.log.events import Deal, Draw
from spades_log.log.marks import device_of
from spades_log.recorder.board import board_of
from spades_log.recorder.choices import cards_held
from spades_log.recorder.syntax.hints import expected
from spades_log.recorder.undo import describe_undo, undo_last_entry
from spades_log.recorder.visibility import SCRIPT, View, check_hidden_cards_still_fit
from spades_log.referee.judge import coming_moves, judge
from spades_log.referee.results import JudgedGame
from spades_log.web.notices import last_correction
from spades_log.web.shared_game import hand_on_screen


class OwnCards(NamedTuple):
    seat: int
    held: Sequence[str]
    draws: Sequence[Draw]
    is_complete: bool
    # Those that were entered as this player's and have left the hand: played, by anyone, or thrown away.
    played: Sequence[str]
    discarded: Sequence[str]


def game_json(view: View | None, version: int, device: str | None) -> dict[str, Any]:
    """Give the answer to GET /api/game. Its keys are a promise: add, but never rename or remove."""
    if view is None:
        return {"version": version, "id": None}
    game = view.game
    return {
        "version": version,
        "id": game.id,
        "players": game.seating.players,
        "variant": game.seating.variant.name,
        "rules": game.setup.options,
        "hand": hand_on_screen(game),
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
    """List the seats whose cards this device has entered, the latest first."""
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
        entered = [card for card, holder in moves.holder.items() if holder == seat]
        played = game.setup.deck.in_order(card for card in entered if card not in held)[::-1]
        discarded = game.setup.deck.in_order({draw.discarded for draw in draws if draw.discarded} - set(entered))[::-1]
        is_complete = max(known, len(entered), len(draws)) >= game.setup.hand_size
        found.append(OwnCards(seat, held[::-1], draws, is_complete, played, discarded))
    return found


def undo_label(view: View, device: str | None, only_hidden: bool = False) -> str | None:
    try:
        amendments = undo_last_entry(view.logged.events, device or SCRIPT, only_hidden)
        if view.taken_out and amendments[0].replaces == 1:
            check_hidden_cards_still_fit(view, judge(view.logged.with_event(amendments[0]).timeline()))
        return describe_undo(amendments, view.logged.events)
    except SpadesError:
        return None
