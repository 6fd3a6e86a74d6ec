"""What the referee makes of a game."""

from dataclasses import dataclass, field
from typing import NamedTuple

from spades_log.game.errors import SpadesError
from spades_log.game.events import Adjust, End, Game, Score
from spades_log.game.findings import Clerk, Finding
from spades_log.game.hand import Hand, next_dealer
from spades_log.game.rules import Options, Rules
from spades_log.game.scoring import SideScore
from spades_log.game.seating import Seating
from spades_log.game.timeline import Timeline
from spades_log.game.words import counted


class Adjustment(NamedTuple):
    hand: int
    side: int
    event: Adjust
    at: int


class PadEntry(NamedTuple):
    """A `score` event's figures, by side."""

    totals: dict[int, int]
    points: dict[int, int]
    bags: dict[int, int]
    at: int

    @classmethod
    def of(cls, event: Score, seating: Seating, at: int) -> "PadEntry":
        return cls(seating.by_side(event.totals), seating.by_side(event.points), seating.by_side(event.bags), at)


class Standing(NamedTuple):
    """The state of the game between hands, by side."""

    totals: tuple[int, ...] = (0, 0)
    bags: tuple[int, ...] = (0, 0)
    sets: tuple[int, ...] = (0, 0)
    hands: int = 0
    winner: int | None = None


@dataclass(slots=True)
class HandRecord:
    hand: Hand
    # The indexes in the timeline from its `hand` event up to the next.
    span: range
    before: Standing
    after: Standing
    scores: list[SideScore] | None
    adjustments: list[Adjustment]
    pad: list[PadEntry]
    after_end: bool

    @property
    def number(self) -> int:
        return self.hand.number

    def written_total(self, side: int) -> int | None:
        return next((entry.totals[side] for entry in reversed(self.pad) if side in entry.totals), None)


@dataclass(slots=True)
class GameRecord:
    timeline: Timeline
    seating: Seating
    rules: Rules
    # The options laid over the log's own, to ask how the game would have gone.
    what_if: Options
    standing: Standing
    end: End | None
    hands: list[HandRecord] = field(default_factory=list)
    adjustments: list[Adjustment] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def game(self) -> Game:
        return self.timeline.game

    @property
    def finished(self) -> bool:
        return self.standing.winner is not None or self.end is not None

    @property
    def winner(self) -> int | None:
        if self.standing.winner is None and self.end and self.end.winner is not None:
            return self.seating.side(self.end.winner)
        return self.standing.winner

    @property
    def winner_name(self) -> str | None:
        return None if self.winner is None else self.seating.sides[self.winner]

    def hand_numbered(self, number: int) -> HandRecord | None:
        return self.hands[number - 1] if 1 <= number <= len(self.hands) else None

    def hand_required(self, number: int) -> HandRecord:
        if (hand := self.hand_numbered(number)) is None:
            raise SpadesError(f"There is no hand {number}: the game has {counted(len(self.hands), 'hand')}.")
        return hand

    def hand_in_play(self) -> Hand:
        """The unfinished hand, or else a blank one as the next would begin."""
        last = self.hands[-1].hand if self.hands else None
        if last and not last.over:
            return last
        clerk = Clerk(self.timeline, len(self.hands) + 1)
        return Hand(self.seating, self.rules, clerk, next_dealer(self.seating, last), self.standing.totals)
