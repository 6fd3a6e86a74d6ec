"""What one device is told of the game. All of it is worked out from that device's view."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.cards import format_card
from spades_log.log.events import Deal, Draw, Exchange
from spades_log.log.marks import device_of
from spades_log.recorder.board import board_of
from spades_log.recorder.choices import cards_held
from spades_log.recorder.syntax.hints import expected
from spades_log.recorder.undo import describe_undo, undo_last_entry
from spades_log.recorder.visibility import SCRIPT, View, check_hidden_cards_still_fit
from spades_log.referee import faults
from spades_log.referee.judge import coming_moves, judge
from spades_log.referee.results import JudgedGame
from spades_log.repair.own_card import swapped_by
from spades_log.web.notices import last_correction
from spades_log.web.shared_game import hand_on_screen


class OwnCards(NamedTuple):
    """The cards that this device entered for one player."""

    seat: int
    held: Sequence[str]
    draws: Sequence[Draw]
    is_complete: bool
    # Those that have left the hand: played, thrown away in the draw, or given in a swap.
    played: Sequence[str]
    discarded: Sequence[str]
    given: Sequence[str]
    # Those that came by a swap.
    got: Sequence[str]
    # The trick of each card that this player has played.
    trick_of: Mapping[str, int]

    @property
    def entered(self) -> list[str]:
        return [*self.held, *self.played, *self.discarded, *self.given]

    def draw_of(self, card: str) -> Draw | None:
        return next((draw for draw in self.draws if card in (draw.kept, draw.discarded)), None)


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
    span = game.open_hand.span
    return [_own_cards(game, span, seat) for seat in seats_entered(game, device, span.start)]


def _own_cards(game: JudgedGame, span: range, seat: int) -> OwnCards:
    moves = coming_moves(game)

    def highest_first(cards: Iterable[str]) -> list[str]:
        return game.setup.deck.in_order(cards)[::-1]

    draws = [draw for index in moves.draw_indexes[seat] if isinstance(draw := game.events[index], Draw)]
    swaps = [swapped_by(seat, swap, game.seating) for index in span if isinstance(swap := game.events[index], Exchange)]
    plays = zip(moves.card_indexes, moves.position.plays, strict=False)
    trick_of = {card: moves.trick_of(index) for index, (player, card) in plays if player == seat}
    in_hand = {card for card, holder in moves.holder.items() if holder == seat}
    # Another player's card may have been tapped wrongly, so that takes none out of this hand.
    disputed = {finding.fault.card for finding in moves.findings if isinstance(finding.fault, faults.CardNotHeld)}
    held = {*cards_held(moves, seat), *(card for card in in_hand & disputed if card not in trick_of)}
    given = {card for swap in swaps for card in swap.left} - in_hand
    known = len(held) + len(moves.position.cards_played_by(seat))
    return OwnCards(
        seat=seat,
        held=highest_first(held),
        draws=draws,
        is_complete=max(known, len(in_hand), len(draws)) >= game.setup.hand_size,
        played=highest_first(in_hand - held),
        discarded=highest_first({draw.discarded for draw in draws if draw.discarded} - in_hand - given),
        given=highest_first(given),
        got=highest_first({card for swap in swaps for card in swap.came} & in_hand),
        trick_of=trick_of,
    )


def undo_label(view: View, device: str | None, only_hidden: bool = False) -> str | None:
    try:
        amendments = undo_last_entry(view.logged.events, device or SCRIPT, only_hidden)
        if view.taken_out and amendments[0].replaces == 1:
            check_hidden_cards_still_fit(view, judge(view.logged.with_event(amendments[0]).timeline()))
        undone = view.logged.events[amendments[0].replaces - 1]
        if only_hidden and amendments[0].events:
            return "your last correction"
        if only_hidden and isinstance(undone, Draw):
            return _describe_own_draw(undone)
        return describe_undo(amendments, view.logged.events)
    except SpadesError:
        return None


def _describe_own_draw(draw: Draw) -> str:
    cards = {"kept": draw.kept, "threw away": draw.discarded}
    return ", ".join(f"{verb} {format_card(card)}" for verb, card in cards.items() if card)
