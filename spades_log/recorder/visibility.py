"""A game as one device may know it: with the unplayed cards that others entered taken out.

A door that shows and vets everything against this view, and never against the log itself, can give no card away.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeGuard

from spades_log.errors import SpadesError
from spades_log.log.events import Amend, Deal, Draw, Event, Exchange, GameEvent
from spades_log.log.marks import device_of
from spades_log.log.reader import LoggedGame
from spades_log.log.withheld import without_cards
from spades_log.recorder import commands
from spades_log.referee.judge import judge_further
from spades_log.referee.results import JudgedGame
from spades_log.repair.edits import ReplaceHeldCard, ReplaceOwnCard
from spades_log.repair.own_card import mend_own_card

# All scripts are one device for undo, and are shown no hidden card, not even those that they entered.
SCRIPT = "script"
_STANDS_FOR = "stands_for"


class View(NamedTuple):
    """A game as one device may know it.

    Its events have the numbers of the log's own, so a correction that is drafted on it fits the log.
    """

    logged: LoggedGame
    game: JudgedGame
    taken_out: Sequence[Draw | Deal | Exchange] = ()
    # The seats whose cards, and whose swaps, are among those.
    held_elsewhere: frozenset[int] = frozenset()
    swapped_elsewhere: frozenset[int] = frozenset()

    def restored(self, events: Sequence[Event]) -> list[Event]:
        """Events that were drafted on this view, with the real cards back in any that a correction restates."""
        return [
            replace(event, events=tuple(map(self._real, event.events))) if isinstance(event, Amend) else event
            for event in events
        ]

    def _real(self, event: GameEvent) -> GameEvent:
        place = (event.meta or {}).get(_STANDS_FOR)
        if not isinstance(place, int) or not 0 <= place < len(self.taken_out):
            return event
        real = self.taken_out[place]
        return replace(real, player=event.player) if isinstance(event, Draw) else real


def is_a_placeholder(event: GameEvent) -> bool:
    """Whether, in a view, it takes the place of another device's cards."""
    return _STANDS_FOR in (event.meta or {})


def holders_of_secrets(game: JudgedGame) -> set[str]:
    """The devices that have entered hidden cards in the hand in play."""
    hand = game.open_hand
    events = game.events[hand.first_index :] if hand else ()
    return {device for event in events if (device := device_of(event))}


def view_of(logged: LoggedGame, game: JudgedGame, device: str | None) -> View:
    """The game without the cards that this device may not see. With no device, what everyone may know."""
    if game.open_hand is None:
        return View(logged, game)
    first_slot = game.timeline.slots[game.open_hand.first_index]
    taken_out: list[Draw | Deal | Exchange] = []

    def hidden(event: GameEvent) -> GameEvent:
        if not _is_hidden_from(event, device):
            return event
        taken_out.append(event)
        what = "entered their cards" if isinstance(event, Deal) else "swapped cards"
        return without_cards(event, {_STANDS_FOR: len(taken_out) - 1}, f"{event.player} {what}")

    events = list(logged.events[: first_slot - 1])
    for event in logged.events[first_slot - 1 :]:
        if not isinstance(event, Amend):
            events.append(hidden(event))
        elif event.replaces >= first_slot:
            events.append(replace(event, events=tuple(map(hidden, event.events))))
        else:
            events.append(event)
    if not taken_out:
        return View(logged, game)
    seen = logged._replace(events=events)
    held, swapped = set[int](), set[int]()
    for event in game.events[game.open_hand.span.start :]:
        if _is_hidden_from(event, device):
            (swapped if isinstance(event, Exchange) else held).add(game.seating.seat_named(event.player))
    return View(seen, judge_further(game, seen.timeline()), taken_out, frozenset(held), frozenset(swapped))


def from_device(command: commands.Command, device: str) -> commands.Command:
    if isinstance(command, commands.Undo | commands.SwapCards):
        return replace(command, device=device)
    if isinstance(command, commands.DrawCard) and command.player:
        return replace(command, private=True)
    return command


def is_private(entry: commands.Entry, game: JudgedGame) -> bool:
    """Whether a device's entry is one player's own business, and comes at that player's own pace."""
    return all(_is_private(command, game) for command in entry.commands)


def is_hidden(entry: commands.Entry, events: Sequence[Event], view: View) -> bool:
    """Whether the events that a device's entry writes are for that device alone."""

    def hides(command: commands.Command) -> bool:
        if isinstance(command, commands.Undo):
            undone = (view.logged.events[event.replaces - 1] for event in events if isinstance(event, Amend))
            return any(map(device_of, undone))
        return _is_private(command, view.game) or isinstance(command, commands.DrawCard)

    return all(map(hides, entry.commands))


def check_against_secrets(command: commands.Command, view: View, device: str) -> None:
    """Refuse cards for a player whose own are hidden on another device.

    This depends on whose cards are hidden, which everyone knows, and never on the cards.
    """
    seating = view.game.seating
    if not isinstance(command, commands.HoldCards | commands.DrawCard) or not command.player or device == SCRIPT:
        return
    if seating.seat_named(command.player) in view.held_elsewhere:
        raise SpadesError(f"{command.player}'s cards for this hand were entered on another phone.")


def check_hidden_cards_still_fit(view: View, after: JudgedGame) -> None:
    """Refuse a change that hidden cards might not survive.

    It is refused whatever the hidden cards are, since to refuse only for some would give them away.
    """
    if view.taken_out and set(after.setup.deck.cards) != set(view.game.setup.deck.cards):
        raise SpadesError("Someone has entered their cards, so change the deck when this hand is over.")
    if view.taken_out and after.rules.dealt != view.game.rules.dealt:
        raise SpadesError("Someone has entered their cards, so change whether you deal when this hand is over.")
    subs, subs_before = ([(each.seat, each.player) for each in game.substitutions] for game in (after, view.game))
    if (view.held_elsewhere or view.swapped_elsewhere) and subs != subs_before:
        raise SpadesError("Someone has entered their cards, so change who is playing when this hand is over.")


def _is_private(command: commands.Command, game: JudgedGame) -> bool:
    match command:
        case (
            commands.DrawCard(player=str())
            | commands.HoldCards()
            | commands.SwapCards()
            | commands.Undo(only_hidden=True)
        ):
            return True
        case commands.Fix(ReplaceHeldCard(), hand):
            return game.open_hand is not None and hand in (None, game.open_hand.number)
        case commands.Fix(ReplaceOwnCard() as edit, hand) if game.open_hand and hand in (None, game.open_hand.number):
            return mend_own_card(game, game.open_hand, edit).play_edit is None
    return False


def _is_hidden_from(event: GameEvent, device: str | None) -> TypeGuard[Draw | Deal | Exchange]:
    return isinstance(event, Draw | Deal | Exchange) and not (device and device_of(event) == device)
