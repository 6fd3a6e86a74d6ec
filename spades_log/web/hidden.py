"""Which taps are one player's own business, and what they may and may not disturb."""

from collections.abc import Sequence
from dataclasses import replace

from spades_log.errors import SpadesError
from spades_log.game.setup import setup_for
from spades_log.log.events import Amend, Event
from spades_log.log.marks import device_of
from spades_log.recorder import commands
from spades_log.recorder.visibility import View
from spades_log.referee.results import JudgedGame
from spades_log.repair.edits import ReplaceHeldCard
from spades_log.web.state import SCRIPT

Command = commands.Addition | commands.Correction


def from_device(command: Command, device: str) -> Command:
    if isinstance(command, commands.Undo):
        return replace(command, device=device)
    if isinstance(command, commands.DrawCard) and command.player:
        return replace(command, private=True)
    return command


def is_private_command(command: Command, game: JudgedGame) -> bool:
    """Whether it comes at its player's own pace."""
    match command:
        case commands.DrawCard(private=True) | commands.HoldCards() | commands.Undo(only_hidden=True):
            return True
        case commands.Fix(ReplaceHeldCard(), hand):
            return game.open_hand is not None and hand in (None, game.open_hand.number)
    return False


def is_hidden_entry(command: Command, events: Sequence[Event], view: View) -> bool:
    if isinstance(command, commands.Undo):
        return any(isinstance(event, Amend) and device_of(view.logged.events[event.replaces - 1]) for event in events)
    return is_private_command(command, view.game) or isinstance(command, commands.DrawCard | commands.SwapCards)


def check_against_secrets(command: Command, view: View, device: str) -> None:
    """These depend on whose cards are hidden, which everyone knows, and never on the cards."""
    seating, setup = view.game.seating, view.game.setup
    if isinstance(command, commands.HoldCards | commands.DrawCard) and command.player:
        # A script is shown no cards, not even those that it has entered.
        if seating.seat_named(command.player) in view.held_elsewhere and device != SCRIPT:
            raise SpadesError(f"{command.player}'s cards for this hand were entered on another phone.")
    elif isinstance(command, commands.ChangeRules) and view.taken_out:
        changed = setup_for(seating.names, setup.options | command.options)
        if set(changed.deck.cards) != set(setup.deck.cards):
            raise SpadesError("Someone has entered their cards, so change the deck when this hand is over.")


def events_before_deal(game: JudgedGame) -> int:
    """How long the log was once the last hand was over or thrown in. Cards entered before that were for that hand."""
    hand, numbers = game.open_hand, game.timeline.slots
    if hand and hand.span.start > hand.first_index:
        return numbers[hand.span.start]
    ends = [each.moves.count_index for each in game.hands[-2:] if each.moves.count_index is not None]
    return numbers[ends[-1]] if ends else 1


def hidden_at_the_end(events: Sequence[Event]) -> int:
    return next(
        count for count, event in enumerate(reversed(events)) if not device_of(event) or count == len(events) - 1
    )
