"""Putting in a draw that was left out."""

from dataclasses import replace

from spades_log.errors import SpadesError
from spades_log.log.events import Amend, Draw
from spades_log.log.marks import NAMED, has_mark
from spades_log.recorder import commands
from spades_log.recorder.choices import draws_missing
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
    beside = next((index for index, draw in draws.items() if command.beside in held_cards(draw)), None)
    if command.beside is None:
        beside, seat = max(draws), hand.moves.next_to_draw if len(missing) > 1 else next(iter(missing))
    elif beside is None:
        raise SpadesError(f"That card was not drawn in hand {hand.number}.")
    else:
        seat = seating.seat_named(draws[beside].player)
        if command.where == "after" and not has_mark(draws[beside], NAMED):
            seat = seating.after(seat)
    if missed.player:
        seat = seating.seat_named(missed.player)
    new = Draw(seating.players[seat], missed.kept, missed.discarded, missed.took)

    replacements: Replacements = {index: [draw] for index, draw in draws.items()}
    moved = 0
    for index in (index for index in draws if index > beside or (index == beside and command.where == "before")):
        if has_mark(draws[index], NAMED) or any(has_mark(draws[each], NAMED) for each in draws if each < index):
            break
        seat = seating.after(seat)
        if seating.seat_named(draws[index].player) != seat:
            replacements[index] = [replace(draws[index], player=seating.players[seat])]
            moved += 1
    replacements[beside].insert(1 if command.where == "after" else 0, new)
    description = f"Hand {hand.number}: {new.player}'s missed draw is put in"
    if moved:
        description += f", which gives {counted(moved, 'later draw')} to the other player"
    return amendments_for(game.timeline, replacements, f"{description}."), f"{description}."
