"""What the referee objects to."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from spades_log.game.timeline import Timeline


class Code(StrEnum):
    OUT_OF_TURN = "out_of_turn"
    REVOKE = "revoke"
    SPADE_LEAD = "spade_lead"
    CARD_REPEATED = "card_repeated"
    CARD_NOT_HELD = "card_not_held"
    BAD_DRAW = "bad_draw"
    BAD_BID = "bad_bid"
    LATE_BLIND_NIL = "late_blind_nil"
    BAD_EXCHANGE = "bad_exchange"
    TALLY_MISMATCH = "tally_mismatch"
    SCORE_MISMATCH = "score_mismatch"
    UNFINISHED_HAND = "unfinished_hand"
    AFTER_GAME_END = "after_game_end"


@dataclass(slots=True)
class Mismatch:
    """A figure on the pad that is wrong."""

    side: int
    field: str
    written: int
    expected: int
    # The part of the error that is new, and the hand after which this side's figure was last written.
    slip: int
    since: int
    causes: Sequence[str] = ()
    explanation: Sequence[str] = ()


@dataclass(slots=True)
class Finding:
    code: Code
    hand: int
    index: int
    event: int
    line: int
    message: str
    # The message for a screen that both players see: it gives away no unplayed card.
    discreet: str
    trick: int | None = None
    player: str | None = None
    evidence: tuple[int, ...] = ()
    mismatch: Mismatch | None = None


class Clerk:
    """Keeps one hand's findings. A later event can withdraw one, by showing that nobody was at fault."""

    def __init__(self, timeline: Timeline, hand: int) -> None:
        self.timeline = timeline
        self.hand = hand
        self.findings: list[Finding] = []

    def flag(
        self,
        code: Code,
        index: int,
        message: str,
        *,
        trick: int | None = None,
        player: str | None = None,
        evidence: Iterable[int] = (),
        discreet: str | None = None,
    ) -> Finding:
        lines = self.timeline.lines
        proof = tuple(sorted({lines[at] for at in evidence}))
        number = self.timeline.numbers[index]
        finding = Finding(
            code, self.hand, index, number, lines[index], message, discreet or message, trick, player, proof
        )
        self.findings.append(finding)
        return finding

    def withdraw(self, unproven: Callable[[Finding], bool]) -> None:
        self.findings = [finding for finding in self.findings if not unproven(finding)]

    def cite(self, index: int) -> str:
        return f"{self.timeline.unit} {self.timeline.lines[index]}"
