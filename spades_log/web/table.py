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

# A version is its game's epoch in millions, and then the number of its events. So no two games share one.
VERSIONS_AN_EPOCH = 1_000_000


class MovedOn(SpadesError):
    """The tap was made on a screen that no longer holds."""

    def __init__(self, why: str = "Someone else got there first", then: str = "Check that it is still needed.") -> None:
        super().__init__(f"{why}, so that was not recorded. {then}")


class Table(NamedTuple):
    file: Path
    recorded: RecordedGame
    state: GameState

    @property
    def id(self) -> str:
        return self.recorded.judged.id

    @property
    def version(self) -> int:
        return self.state.epoch * VERSIONS_AN_EPOCH + len(self.recorded.logged.events)

    def version_made_by(self, tap: str) -> int | None:
        """If that tap is in the log. With a later version, its sender could go on without seeing what came since."""
        for number, event in enumerate(self.recorded.logged.events, 1):
            if event.meta and event.meta.get(TAP) == tap:
                return self.state.epoch * VERSIONS_AN_EPOCH + number
        return None

    def check_is_default_since(self, version: int) -> None:
        if version // VERSIONS_AN_EPOCH != self.state.epoch:
            raise MovedOn("Another game has been started or resumed")

    def check_version(self, version: int) -> None:
        """Nobody waits for another's hidden cards."""
        events = self.recorded.logged.events
        if not len(events) - _hidden_at_the_end(events) <= self._events_in(version) <= len(events):
            raise MovedOn()

    def check_is_this_deal(self, version: int, names_its_hand: bool) -> None:
        """Hidden cards come at their player's own pace, and need only be for the deal in play."""
        game = self.recorded.judged
        hand, slots = game.open_hand, game.timeline.slots
        if hand and hand.span.start > hand.first_index and self._events_in(version) < slots[hand.span.start]:
            raise MovedOn("The hand was thrown in")
        ends = [each.moves.count_index for each in game.hands[-2:] if each.moves.count_index is not None]
        if not names_its_hand and self._events_in(version) < (slots[ends[-1]] if ends else 1):
            raise MovedOn("That hand is over")

    @property
    def has_shown_the_open_hand(self) -> bool:
        game = self.recorded.judged
        return game.open_hand is not None and game.timeline.slots[game.open_hand.span.start] <= self.state.shown_up_to

    def _events_in(self, version: int) -> int:
        epoch, events = divmod(version, VERSIONS_AN_EPOCH)
        if not self.state.first_epoch <= epoch <= self.state.epoch:
            raise MovedOn()
        return events


def hand_on_screen(game: JudgedGame) -> int:
    return len(game.hands) if game.finished else game.next_hand_number


def last_closed_hand_with_secrets(game: JudgedGame) -> int:
    """The number of the event that began it, or 0."""
    for hand in reversed(game.hands):
        if hand is not game.open_hand and any(device_of(game.events[index]) for index in hand.span):
            return game.timeline.slots[hand.span.start]
    return 0


def _hidden_at_the_end(events: Sequence[Event]) -> int:
    """With any `hand` event that hidden cards brought with them."""
    hidden = 0
    for event in reversed(events[1:]):
        came_with_them = hidden and isinstance(event, NewHand) and entry_of(event) == entry_of(events[-hidden])
        if not device_of(event) and not came_with_them:
            break
        hidden += 1
    return hidden
