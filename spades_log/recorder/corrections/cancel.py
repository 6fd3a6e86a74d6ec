"""Striking out something that should never have been entered, however long ago."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.log.events import Adjust, Amend, BidEvent, End, Exchange, GameEvent, Note, Score, Substitute, TimeCalled
from spades_log.log.marks import entry_of
from spades_log.messages.events import describe_events
from spades_log.recorder import commands
from spades_log.recorder.corrections.hand import amendments_for
from spades_log.recorder.corrections.substitutes import without
from spades_log.recorder.visibility import is_a_placeholder
from spades_log.referee.reneges import is_for_a_renege
from spades_log.referee.results import JudgedGame
from spades_log.repair.apply import Replacements

_KINDS: dict[commands.Cancellable, type[GameEvent]] = {
    "adjust": Adjust,
    "note": Note,
    "pad": Score,
    "swap": Exchange,
    "nil": BidEvent,
    "sub": Substitute,
    "time": TimeCalled,
    "end": End,
}


class Entered(NamedTuple):
    """Events that stand or fall together. Hand 0 is before the first."""

    hand: int
    indexes: list[int]

    def describe(self, game: JudgedGame) -> str:
        first = game.events[self.indexes[0]]
        if isinstance(first, Note):
            return f"the note “{first.text}”"
        if isinstance(first, Substitute):
            return f"{first.player}'s coming in for {first.out}"
        if isinstance(first, TimeCalled):
            return "the call of time"
        return describe_events([first] if isinstance(first, Exchange) else [game.events[each] for each in self.indexes])


def cancel(game: JudgedGame, command: commands.Cancel) -> tuple[list[Amend], str]:
    found = cancellable(game, command.what, command.hand)
    number = len(found) if command.number is None else command.number
    if not 1 <= number <= len(found):
        where = "this game" if command.hand is None else f"hand {command.hand}"
        what = "Nil beside a team's bid" if command.what == "nil" else command.what
        raise SpadesError(f"There is no {'such ' if found else ''}{what} in {where} to cancel.")
    entered = found[number - 1]
    description = f"{f'Hand {entered.hand}: cancelled' if entered.hand else 'Cancelled'} {entered.describe(game)}."
    replacements: Replacements = {index: [] for index in entered.indexes}
    for substitution in game.substitutions:
        if substitution.event_index in entered.indexes:
            replacements = without(game, substitution)
    return amendments_for(game.timeline, replacements, description), description


def cancellable(game: JudgedGame, what: commands.Cancellable, hand: int | None = None) -> list[Entered]:
    ends = [*(each.first_index for each in game.hands), len(game.events)]
    found: list[Entered] = []
    for number, (start, stop) in enumerate(zip([0, *ends], ends, strict=False)):
        if hand not in (None, number):
            continue
        for index in range(start, stop):
            event = game.events[index]
            if not isinstance(event, _KINDS[what]) or not _is_cancellable(game, number, index):
                continue
            if found and found[-1].hand == number and _are_cancelled_together(game.events, found[-1].indexes, index):
                found[-1].indexes.append(index)
            else:
                found.append(Entered(number, [index]))
    return found


def _is_cancellable(game: JudgedGame, hand: int, index: int) -> bool:
    event = game.events[index]
    if isinstance(event, BidEvent):
        # Any other bid is needed, and is corrected instead.
        moves = game.hand_numbered(hand).moves
        seats = [seat for seat, bid_index in moves.bid_index.items() if bid_index == index]
        return any(game.seating.side_of[seat] in moves.team_bid_index for seat in seats)
    if isinstance(event, End):
        return not game.is_result_only or (game.is_forfeit and entry_of(event) is not None)
    if isinstance(event, Score):
        return not hand or not game.hand_numbered(hand).moves.left_to_pad
    return not is_a_placeholder(event)


def _are_cancelled_together(events: Sequence[GameEvent], earlier: Sequence[int], index: int) -> bool:
    """Whether this event is cancelled along with those earlier ones.

    A swap may be entered on both partners' phones, and a renege may change both sides' tricks.
    """
    first, event = events[earlier[0]], events[index]
    if isinstance(first, Exchange) and isinstance(event, Exchange):
        return first.player == event.player
    if isinstance(first, Adjust) and isinstance(event, Adjust) and is_for_a_renege(first):
        return first.reason == event.reason and first.side != event.side and event.tricks > 0
    return False
