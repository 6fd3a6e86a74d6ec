"""What the coach finds, as plain values. Showing them needs no NumPy."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.game.standing import Standing

# A bid, where 0 is Nil; a card; or in the draw, keep or drop.
Choice = int | str
KEEP, DROP = "keep", "drop"
Grade = Literal["inaccuracy", "mistake", "blunder"]
# The least loss, in points, for each.
GRADES: dict[Grade, float] = {"blunder": 30, "mistake": 12, "inaccuracy": 5}
# A loss is rounded before it is graded.
LEAST_GRADED = min(GRADES.values()) - 0.5
# Where the game may end, a loss is in the chance of winning it, and all of that chance counts as this many points.
POINTS_FOR_A_WIN = 200
# A choice that wins the game within this of the best choice's chance is as good.
AS_LIKELY = 0.01
NO_CARDS = "nobody's cards are recorded"
_MOST_REMARKS = 6


class Prospects(NamedTuple):
    """What a choice leads to, on average. Sequences are by side, but `nils_made` and `won` are by seat."""

    contract_points: Sequence[float]
    nil_points: Sequence[float]
    made: Sequence[float]
    tricks: Sequence[float]
    bags: Sequence[float]
    worth: Sequence[float]
    thrown_in: Sequence[float]
    nils_made: Sequence[float]
    won: Sequence[float]


class Option(NamedTuple):
    choice: Choice
    # The side's mean lead on the hand.
    value: float
    # The chance that the side makes its contract, or the player the Nil.
    made: float
    prospects: Prospects
    # The chance of winning the game, if this hand may well end it.
    wins: float | None = None
    # What more it seemed to cost, which may be only noise, and so is not in `value` or `wins`.
    doubt: float = 0


class Decision(NamedTuple):
    hand: int
    event_index: int
    knowledge: Knowledge
    choice: Choice
    # The score as it then stood.
    standing: Standing
    # The best first. There are none where the choice was plainly as good as any.
    options: Sequence[Option] = ()
    # The points that it is charged, which is 0 for a chance that is missed again.
    loss: float = 0
    grade: Grade | None = None
    # It gave up `loss` points, and no chance of winning the game.
    for_the_game: bool = False
    # Where the game may end, the chance of winning it that was lost. The grade then goes by this.
    wins_lost: float | None = None

    @property
    def severity(self) -> float:
        return self.loss if self.wins_lost is None else self.wins_lost * POINTS_FOR_A_WIN

    @property
    def chosen(self) -> Option | None:
        return next((option for option in self.options if option.choice == self.choice), None)

    @property
    def richest(self) -> Option:
        return max(self.options, key=lambda option: option.value)

    @property
    def best(self) -> Choice:
        is_beaten = self.chosen is not None and cost_of(self.chosen, self.options[0]) > 0
        return self.options[0].choice if is_beaten else self.choice

    @property
    def is_close(self) -> bool:
        """Whether it seemed to cost enough for a grade, but too much of that stayed uncertain."""
        if self.grade or self.for_the_game or self.chosen is None:
            return False
        return cost_of(self.chosen, self.options[0]) + self.chosen.doubt >= LEAST_GRADED

    @property
    def has_a_remark(self) -> bool:
        is_a_bid = self.knowledge.decision == "bid"
        return self.chosen is not None and bool(is_a_bid or self.grade or self.for_the_game or self.is_close)

    @property
    def is_a_gamble(self) -> bool:
        """Whether the choice gave up points for a better chance of winning the game."""
        if not self.for_the_game or self.chosen is None:
            return False
        return (self.chosen.wins or 0) > (self.richest.wins or 0) + 2 * AS_LIKELY

    @property
    def trick(self) -> int | None:
        return self.knowledge.position.trick_number if self.knowledge.decision == "play" else None


def cost_of(option: Option, best: Option) -> float:
    """An option's loss against the best: points, or where the game may end, the lost chance of winning as points."""
    if option.wins is None or best.wins is None:
        return best.value - option.value
    return (best.wins - option.wins) * POINTS_FOR_A_WIN


def grade_of(loss: float) -> Grade | None:
    return next((grade for grade, least in GRADES.items() if round(loss) >= least), None)


class Shares(NamedTuple):
    """A side's lead, and two of its parts. The rest is luck."""

    lead: float
    cards: float
    decisions: float


class CoachedHand(NamedTuple):
    number: int
    skipped: str | None = None
    decisions: Sequence[Decision] = ()
    # By side, if everyone's cards are known.
    shares: Sequence[Shares] = ()
    # The seats whose cards the log lacks, and those judged without all their discards.
    unknown: Sequence[int] = ()
    without_discards: Sequence[int] = ()
    has_a_gap: bool = False
    lacks_a_swap: bool = False


def judged_bids(hands: Sequence[CoachedHand]) -> list[Decision]:
    return [each for hand in hands for each in hand.decisions if each.knowledge.decision == "bid" and each.chosen]


def notable_decisions(hands: Sequence[CoachedHand]) -> list[Decision]:
    """The decisions to comment on.

    The few costliest, and then a gamble that might be taken for one. Of a single hand, all that are graded.
    """
    decisions = sorted((each for hand in hands for each in hand.decisions), key=lambda decision: -decision.severity)
    if len(hands) == 1:
        return [each for each in decisions if each.grade or each.is_a_gamble]
    costliest: dict[tuple[int, int, str], Decision] = {}
    for each in decisions:
        if each.grade:
            costliest.setdefault((each.hand, each.knowledge.seat, each.knowledge.decision), each)
    gambles = [each for each in decisions if each.is_a_gamble and each.loss >= GRADES["mistake"]]
    return [*list(costliest.values())[:_MOST_REMARKS], *gambles[:1]]
