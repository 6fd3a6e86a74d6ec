"""Putting in a draw that was left out."""

from dataclasses import replace
from itertools import takewhile

from spades_log.errors import SpadesError
from spades_log.game.seating import Seating
from spades_log.log.events import Amend, Draw
from spades_log.log.marks import NAMED, has_mark, in_entry_of
from spades_log.recorder import commands
from spades_log.recorder.choices import draws_missing, next_drawer
from spades_log.recorder.corrections.hand import amendments_for
from spades_log.referee.results import JudgedGame
from spades_log.repair.apply import Replacements, held_cards
from spades_log.text import counted


def insert_draw(game: JudgedGame, command: commands.InsertDraw) -> tuple[list[Amend], str]:
    """The amendments, and what they do in words that name no card. Later draws that were typed in turn move along."""
    hand, missed, seating = game.open_hand, command.draw, game.seating
    missing = draws_missing(game, hand.moves) if hand else {}
    if hand is None or not missing:
        raise SpadesError("No draw is missing from the hand in play.")
    draws = {index: event for index in hand.span if isinstance(event := game.events[index], Draw) and not event.private}
    # From the first draw with a name on, none was typed in turn.
    in_turn = list(takewhile(lambda index: not has_mark(draws[index], NAMED), draws))
    beside = next((index for index, draw in draws.items() if command.beside in held_cards(draw)), None)
    if command.beside is None:
        beside = max(draws)
        player = next_drawer(game, hand.moves) if len(missing) > 1 else seating.players[next(iter(missing))]
    elif beside is None:
        raise SpadesError(f"That card was not drawn in hand {hand.number}.")
    elif command.where == "after" and beside in in_turn:
        player = _next_player(seating, draws[beside].player)
    else:
        player = draws[beside].player
    player = seating.player_named(missed.player or player)
    new = Draw(player, missed.kept, missed.discarded, missed.took, meta=None if beside in in_turn else {NAMED: True})

    replacements: Replacements = {index: [draw] for index, draw in draws.items()}
    later = [index for index in in_turn if index > beside or (index == beside and command.where == "before")]
    for index in later:
        player = _next_player(seating, player)
        replacements[index] = [replace(draws[index], player=player)]
    moved = sum(replacements[index] != [draws[index]] for index in later)
    replacements[beside].insert(1 if command.where == "after" else 0, in_entry_of(draws[beside], new))
    description = f"Hand {hand.number}: {new.player}'s missed draw is put in"
    if moved:
        description += f", which gives {counted(moved, 'later draw')} to the other player"
    return amendments_for(game.timeline, replacements, f"{description}."), f"{description}."


def _next_player(seating: Seating, player: str) -> str:
    return seating.players[seating.after(seating.seat_named(player))]
