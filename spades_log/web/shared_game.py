"""One game as its phones share it at one moment: its version, and whether a tap still fits it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.log.events import Event, NewHand
from spades_log.log.marks import TAP, device_of, entry_of
from spades_log.recorder.state import RecordedGame
from spades_log.referee.results import JudgedGame
from spades_log.web.saved_state import GameState
from spades_log.web.version import Version


class MovedOn(SpadesError):
    """The tap was made on a screen that no longer holds."""

    def __init__(self, why: str = "Someone else got there first", then: str = "Check that it is still needed.") -> None:
        super().__init__(f"{why}, so that was not recorded. {then}")


class SharedGame(NamedTuple):
    file: Path
    recorded: RecordedGame
    state: GameState

    @property
    def id(self) -> str:
        return self.recorded.judged.id

    @property
    def version(self) -> Version:
        return Version(self.state.epoch, len(self.recorded.logged.events))

    def version_made_by(self, tap: str) -> Version | None:
        """Give the version just after a tap, if it is in the log. A later one would vouch for what came since."""
        for number, event in enumerate(self.recorded.logged.events, 1):
            if event.meta and event.meta.get(TAP) == tap:
                return Version(self.state.epoch, number)
        return None

    def follows_directly(self, seen: Version, made: Version) -> bool:
        """Whether the entry that made one version came after the other with only hidden cards between."""
        events = self.recorded.logged.events[: made.events]
        before = [event for event in events if entry_of(event) != entry_of(events[-1])]
        return seen.epoch >= self.state.first_epoch and seen.events >= _public_length(before)

    def check_is_default_since(self, seen: Version) -> None:
        if seen.epoch != self.state.epoch:
            raise MovedOn("Another game has been started or resumed")

    def check_is_latest(self, seen: Version) -> None:
        """Raise MovedOn if anything but hidden cards has come since."""
        if not _public_length(self.recorded.logged.events) <= self._events_in(seen) <= self.version.events:
            raise MovedOn()

    def check_is_this_deal(self, seen: Version, names_its_hand: bool) -> None:
        """Raise MovedOn if the cards have been dealt again since."""
        game = self.recorded.judged
        hand, slots = game.open_hand, game.timeline.slots
        if hand and hand.span.start > hand.first_index and self._events_in(seen) < slots[hand.span.start]:
            raise MovedOn("The hand was thrown in")
        ends = [each.moves.count_index for each in game.hands[-2:] if each.moves.count_index is not None]
        if not names_its_hand and self._events_in(seen) < (slots[ends[-1]] if ends else 1):
            raise MovedOn("That hand is over")

    @property
    def has_shown_the_open_hand(self) -> bool:
        game = self.recorded.judged
        return game.open_hand is not None and game.timeline.slots[game.open_hand.span.start] <= self.state.shown_up_to

    def _events_in(self, seen: Version) -> int:
        if not self.state.first_epoch <= seen.epoch <= self.state.epoch:
            raise MovedOn()
        return seen.events


def hand_on_screen(game: JudgedGame) -> int:
    return len(game.hands) if game.finished else game.next_hand_number


def last_closed_hand_with_secrets(game: JudgedGame) -> int:
    """Give the number of the event that began the last finished hand with hidden cards, or 0."""
    for hand in reversed(game.hands):
        if hand is not game.open_hand and any(device_of(game.events[index]) for index in hand.span):
            return game.timeline.slots[hand.span.start]
    return 0


def _public_length(events: Sequence[Event]) -> int:
    """Count the events but for the hidden cards at the end, and any `hand` event that those brought with them."""
    hidden = 0
    for event in reversed(events[1:]):
        came_with_them = hidden and isinstance(event, NewHand) and entry_of(event) == entry_of(events[-hidden])
        if not device_of(event) and not came_with_them:
            break
        hidden += 1
    return len(events) - hidden
