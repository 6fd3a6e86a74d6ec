"""What the referee objects to."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import NamedTuple

from spades_log.referee.faults import Fault, Mismatch
from spades_log.repair.edits import Repair


class Code(StrEnum):
    OUT_OF_TURN = "out_of_turn"
    REVOKE = "revoke"
    SPADE_LEAD = "spade_lead"
    BAD_LEAD = "bad_lead"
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
    MISRECORDED = "misrecorded"


FALSE_VOIDS = (Code.REVOKE, Code.SPADE_LEAD)


class Finding(NamedTuple):
    """A fault, with its place and its player. `event_index` and `evidence` are indexes in the timeline.

    Hand 0 is before the first.
    """

    code: Code
    hand: int
    event_index: int
    fault: Fault
    trick: int | None = None
    seat: int | None = None
    evidence: tuple[int, ...] = ()
    # `repair/merge.py` adds these: the edits that would clear it, and the findings that it stands for if none is true.
    repairs: tuple[Repair, ...] = ()
    otherwise: tuple["Finding", ...] = ()

    @property
    def mismatch(self) -> Mismatch | None:
        return self.fault if isinstance(self.fault, Mismatch) else None


def is_pad_wrong(findings: Iterable[Finding]) -> bool:
    return any(finding.code is Code.SCORE_MISMATCH for finding in findings)


class HandFindings:
    """A hand's findings while it is being judged. A later event can show that nobody was at fault."""

    def __init__(self, hand: int) -> None:
        self._hand = hand
        self.found: list[Finding] = []

    def add(
        self,
        code: Code,
        index: int,
        fault: Fault,
        *,
        trick: int | None = None,
        seat: int | None = None,
        evidence: Iterable[int] = (),
    ) -> None:
        self.found.append(Finding(code, self._hand, index, fault, trick, seat, tuple(sorted(set(evidence)))))

    def withdraw(self, is_unproven: Callable[[Finding], bool]) -> None:
        if self.found:
            self.found = [finding for finding in self.found if not is_unproven(finding)]

    def any_at(self, index: int) -> bool:
        return any(finding.event_index == index for finding in reversed(self.found))
