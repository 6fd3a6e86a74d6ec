"""Reading a hand's final count of tricks, by player or by team."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from spades_log.game.bids import Bidding
from spades_log.game.scoring import TrickCount
from spades_log.game.seating import Seating
from spades_log.game.setup import Setup
from spades_log.log.events import Tally
from spades_log.referee import faults


class PossibleTricks(NamedTuple):
    """What is known of a count that is left to the pad."""

    by_seat: tuple[range, ...]
    by_side: tuple[range, ...]


def possible_tricks(setup: Setup, tally: Tally, won: Sequence[int]) -> PossibleTricks:
    """The counts that a tally leaves possible. `won` has the tricks that were recorded one by one."""
    seating, past_most = setup.seating, setup.hand_size + 1
    failed = {seating.seat_named(name) for name in tally.failed_nils}
    by_seat = [range(max(won[seat], 1 if seat in failed else 0), past_most) for seat in seating.seats]
    by_side = [range(past_most) for _ in seating.sides]
    for name, tricks in tally.tricks.items():
        team = seating.team_named(name)
        if team is None:
            by_seat[seating.seat_named(name)] = range(tricks, tricks + 1)
        else:
            by_side[team] = range(tricks, tricks + 1)
    return PossibleTricks(tuple(by_seat), tuple(by_side))


def read_tally(setup: Setup, tally: Mapping[str, int]) -> tuple[TrickCount | None, faults.TallyProblem | None]:
    """The count, if the tally gives one without guessing, and what is wrong with the tally in itself."""
    seating = setup.seating
    by_seat: list[int | None] = [None] * seating.size
    by_team: dict[int, int] = {}
    for name, tricks in tally.items():
        team = seating.team_named(name)
        if team is None:
            by_seat[seating.seat_named(name)] = tricks
        else:
            by_team[team] = tricks
    players_tricks = [sum(by_seat[seat] or 0 for seat in members) for members in seating.members]
    by_side = tuple(by_team.get(side, players_tricks[side]) for side in seating.sides)
    total = sum(by_side)
    for side, members in enumerate(seating.members):
        uncounted = tuple(seat for seat in members if by_seat[seat] is None)
        rest = by_side[side] - players_tricks[side]
        if rest < 0 or (rest and not uncounted):
            return None, faults.TeamAgainstPlayers(side, by_side[side], players_tricks[side])
        if uncounted and side not in by_team and total != setup.hand_size:
            return None, faults.WrongSum(total, uncounted)
        if len(uncounted) == 1 or not rest:
            for seat in uncounted:
                by_seat[seat] = rest
    count = TrickCount(tuple(by_seat), by_side)
    if total != setup.hand_size:
        return count, faults.WrongSum(total)
    return count, None


def contradiction(seating: Seating, tallied: TrickCount, recorded: TrickCount) -> faults.FewerThanRecorded | None:
    """Where a tally gives someone fewer tricks than they are recorded as winning."""
    players = zip(seating.players, tallied.by_seat, recorded.by_seat, strict=True)
    sides = zip(seating.side_names, tallied.by_side, recorded.by_side, strict=True)
    for name, in_tally, in_tricks in (*players, *sides):
        if in_tally is not None and in_tricks is not None and in_tally < in_tricks:
            return faults.FewerThanRecorded(name, in_tally, in_tricks)
    return None


def counts_agree(one: TrickCount, other: TrickCount) -> bool:
    pairs = zip(one.by_seat, other.by_seat, strict=True)
    return one.by_side == other.by_side and all(None in pair or pair[0] == pair[1] for pair in pairs)


def uncounted_nils(bidding: Bidding, count: TrickCount) -> tuple[int, ...]:
    """The Nil bidders whose own tricks a count by teams leaves open."""
    return tuple(seat for seat, tricks in enumerate(count.by_seat) if tricks is None and bidding.is_nil(seat))
