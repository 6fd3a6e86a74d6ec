"""Reading a hand's final count of tricks, by player or by team."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from spades_log.game.cards import TRICKS
from spades_log.game.seating import SIDES, Seating
from spades_log.game.words import counted, listed


class TrickCount(NamedTuple):
    """A seat's count is None where only its team's is known."""

    by_seat: Sequence[int | None]
    by_side: Sequence[int]


def count_of(won: Sequence[int]) -> TrickCount:
    return TrickCount(won, (sum(won[0::2]), sum(won[1::2])))


def read_tally(seating: Seating, tally: Mapping[str, int]) -> tuple[TrickCount | None, str | None]:
    """The count, if the tally gives one without guessing, and what is wrong with the tally in itself."""
    by_seat: list[int | None] = [None] * seating.size
    teams: dict[int, int] = {}
    for name, tricks in tally.items():
        if (team := seating.team(name)) is None:
            by_seat[seating.seat[name]] = tricks
        else:
            teams[team] = tricks
    shares = [sum(by_seat[seat] or 0 for seat in members) for members in seating.members]
    by_side = [teams.get(side, shares[side]) for side in SIDES]
    total = sum(by_side)
    for side, members in enumerate(seating.members):
        unknown = [seat for seat in members if by_seat[seat] is None]
        rest = by_side[side] - shares[side]
        if rest < 0 or (rest and not unknown):
            return None, f"gives {seating.sides[side]} {by_side[side]}, but their players {shares[side]}"
        if unknown and side not in teams and total != TRICKS:
            return None, f"adds up to {total}, with no count for {listed(seating.players[seat] for seat in unknown)}"
        if len(unknown) == 1 or not rest:
            for seat in unknown:
                by_seat[seat] = rest
    return TrickCount(by_seat, by_side), None if total == TRICKS else f"adds up to {total} tricks, not {TRICKS}"


def contradiction(seating: Seating, count: TrickCount, won: Sequence[int]) -> str | None:
    """Where a tally gives someone fewer tricks than they are recorded as winning."""
    names = (*seating.players, *seating.sides)
    for name, tallied, seen in zip(
        names, (*count.by_seat, *count.by_side), (*won, *count_of(won).by_side), strict=True
    ):
        if tallied is not None and tallied < seen:
            return f"gives {name} {counted(tallied, 'trick')}, but the recorded tricks give {seen}"
    return None
