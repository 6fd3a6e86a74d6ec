"""A substitute who was entered late, wrongly or misspelled. The seat's moves go to whoever then made them."""

from spades_log.log.events import Amend, GameEvent, Substitute
from spades_log.log.rename import renamed
from spades_log.recorder.corrections.hand import amendments_for
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.referee.substitutes import Substitution
from spades_log.repair.apply import Replacements
from spades_log.text import fold


def substitute_from(game: JudgedGame, hand: JudgedHand, event: Substitute) -> tuple[list[Amend], str]:
    """The amendments, and what they do in words."""
    start = hand.span.start
    seated = hand.seating.with_substitute(event.player, event.out)
    seat = seated.seat_named(event.player)
    # After any other substitute who came in as this hand was dealt.
    dealt = max([start, *(each.event_index for each in game.substitutions if game.first_hand_of(each) == hand.number)])
    replacements = _reassigned_events(game, dealt + 1, hand.seating.players[seat], seated.players[seat])
    replacements[dealt] = [game.events[dealt], event]
    description = f"From hand {hand.number}, {seated.players[seat]} plays for {hand.seating.players[seat]}."
    return amendments_for(game.timeline, replacements, description), description


def without(game: JudgedGame, substitution: Substitution) -> Replacements:
    index = substitution.event_index
    return _reassigned_events(game, index + 1, substitution.player, substitution.out) | {index: []}


def respelled(game: JudgedGame, spellings: dict[str, str]) -> Replacements:
    """Respell these names in every event, since substitutes are not named in the `game` event."""
    by_folded = {fold(old): new for old, new in spellings.items()}
    return {index: [renamed(event, by_folded)] for index, event in enumerate(game.events)}


def _reassigned_events(game: JudgedGame, start: int, old: str, new: str) -> Replacements:
    """Give one player's events to another, from `start` on.

    It stops at the seat's next substitute, who is struck out too if that is the new player, and so already there.
    """
    replacements: Replacements = {}
    for index in range(start, len(game.events)):
        event: GameEvent = renamed(game.events[index], {fold(old): new})
        replacements[index] = [event]
        if isinstance(event, Substitute) and fold(event.out) == fold(new):
            if fold(event.player) == fold(new):
                replacements[index] = []
            break
    return replacements
