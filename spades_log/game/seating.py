"""Who sits where, and on which side."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import NamedTuple, TypeVar

from spades_log.errors import SpadesError
from spades_log.game.variants import Variant, variant_for
from spades_log.text import fold, listed, quoted, unquoted

T = TypeVar("T")
# For a table at which nobody has a name.
SEAT_NAMES = ("South", "West", "North", "East")


class Names(NamedTuple):
    """The players in seat order, and any names that partners gave their teams."""

    players: tuple[str, ...]
    teams: tuple[str, str] | None = None


class Seating:
    """Who sits where, and with whom.

    Seats and sides are numbered from 0. A side is one player, or partners, who are then called a team.

    `names` are those that began the game, and `players` those who are seated now. A substitute changes no side's name.
    """

    def __init__(self, names: Names, variant: Variant) -> None:
        self.names = names
        self.variant = variant
        self.players = names.players
        # All who have sat so far. Each has one seat for the whole game, so any of their names stands for it.
        self.everyone = names.players
        self.size = variant.size
        self.seats = range(self.size)
        self.members = variant.members
        self.sides = range(len(self.members))
        self.partnered = len(self.sides) < self.size
        if names.teams and not self.partnered:
            raise SpadesError("Everyone plays alone in this game, so it has no teams. Give just the players' names.")
        side_by_seat = {seat: side for side in self.sides for seat in self.members[side]}
        self.side_of = tuple(side_by_seat[seat] for seat in self.seats)
        self.side_names: tuple[str, ...] = names.teams or tuple(self.joined_names(side) for side in self.sides)
        team_names = self.side_names if self.partnered else ()
        _check_distinct([*self.players, *team_names])
        self._teams = {fold(name): side for side, name in enumerate(team_names)}
        self._seats = {spelling: seat for seat, name in enumerate(self.players) for spelling in (name, fold(name))}
        self._sides = {name: self.side_of[seat] for seat, name in enumerate(self.players)}
        self._sides |= {name: side for side, name in enumerate(team_names)}
        self._rounds = [(*self.seats[seat:], *self.seats[:seat]) for seat in self.seats]

    @property
    def title(self) -> str:
        return " v ".join(self.side_names)

    def joined_names(self, side: int) -> str:
        return " & ".join(self.names.players[seat] for seat in self.members[side])

    def with_substitute(self, player: str, out: str) -> "Seating":
        seat = self.seated(out)
        if self.team_named(player) is not None:
            raise SpadesError(f"{player} is a team. Name the player who comes in.")
        if self.is_player(player):
            player = next(name for name in self.everyone if fold(name) == fold(player))
            if player in self.players:
                raise SpadesError(f"{player} is already seated. A substitute comes from outside the table.")
            if self.seat_named(player) != seat:
                in_place = self.players[self.seat_named(player)]
                raise SpadesError(f"{player} has played in this game, and may come back only for {in_place}.")
        after = copy(self)
        after.players = replaced(self.players, seat, player)
        after.everyone = tuple(dict.fromkeys((*self.everyone, player)))
        after._seats = self._seats | {player: seat, fold(player): seat}
        return after

    def seated(self, name: str) -> int:
        """The seat of a player who must be at the table now."""
        seat = self.seat_named(name)
        if fold(self.players[seat]) != fold(name):
            raise SpadesError(f"{name} has left the table, and {self.players[seat]} has that seat.")
        return seat

    @property
    def names_now(self) -> Names:
        """The names for another game with those who are seated.

        Teams that were called after their players follow them.
        """
        has_own_names = self.side_names != tuple(self.joined_names(side) for side in self.sides)
        if self.players == self.names.players or has_own_names:
            return self.names._replace(players=self.players)
        return Names(self.players)

    def seat_named(self, name: str) -> int:
        # Nearly every event spells the name as the game does, and is spared the folding.
        seat = self._seats.get(name)
        if seat is None:
            seat = self._seats.get(fold(name))
        if seat is None:
            raise SpadesError(f"{quoted(name)} is not a player in this game. The players are {listed(self.players)}.")
        return seat

    def player_named(self, name: str) -> str:
        """The player's name as the game spells it, where a team will not do."""
        if self.team_named(name) is not None:
            raise SpadesError(f"{name} is a team. Name the player.")
        return self.players[self.seated(name)]

    def name_as_spelled(self, name: str) -> str:
        """A player's or a team's name, as the game spells it."""
        team = self.team_named(name)
        return self.players[self.seat_named(name)] if team is None else self.side_names[team]

    def is_player(self, name: str) -> bool:
        return fold(name) in self._seats

    def team_named(self, name: str) -> int | None:
        """The side, if `name` is a team's."""
        return self._teams.get(fold(name))

    def side_named(self, name: str) -> int:
        """The side that a team's or a player's name stands for."""
        if name in self._sides:
            return self._sides[name]
        team = self.team_named(name)
        if team is not None:
            return team
        return self.side_of[self.seat_named(name)]

    def by_side(self, figures: Mapping[str, int] | None) -> dict[int, int]:
        if not figures:
            return {}
        by_side = {self.side_named(name): figure for name, figure in figures.items()}
        if len(by_side) < len(figures):
            raise SpadesError("This score names one side twice. Give each side one figure.")
        return by_side

    def after(self, seat: int) -> int:
        return (seat + 1) % self.size

    def round_from(self, seat: int) -> tuple[int, ...]:
        return self._rounds[seat]

    def partner(self, seat: int) -> int | None:
        for member in self.members[self.side_of[seat]]:
            if member != seat:
                return member
        return None

    def other_sides(self, side: int) -> list[int]:
        return [other for other in self.sides if other != side]


def replaced(values: tuple[T, ...], place: int, value: T) -> tuple[T, ...]:
    """A tuple by seat or by side, with one entry changed."""
    return (*values[:place], value, *values[place + 1 :])


def owner_of_seat(starter: str, played_by: Sequence[str]) -> str:
    """Whose a seat's result is, from who played each of its hands: the most, or on a tie the first to sit there."""
    return max([starter, *played_by], key=played_by.count)


def parse_names(text: str) -> Names:
    """Read the players, and any teams, from `Ann,Bob,Cat` or `Us=Ann+Cat,Them=Bob+Dan`."""
    parts = [part.strip() for part in unquoted(text).split(",")]
    if len(parts) == 2 and all("+" in part for part in parts):
        return _parse_teams(parts)
    if any("=" in part for part in parts):
        raise SpadesError('Write two teams of two as "Us=Ann+Cat,Them=Bob+Dan".')
    try:
        variant_for(len(parts))
    except SpadesError as error:
        raise SpadesError(f"{error.message} Write them as Ann,Bob.") from None
    return Names(tuple(parts))


def _parse_teams(parts: Sequence[str]) -> Names:
    teams, pairs = [], []
    for part in parts:
        team, _, members = part.rpartition("=")
        pair = [member.strip() for member in members.split("+")]
        if len(pair) != 2:
            raise SpadesError('Each team needs two players, as in "Us=Ann+Cat,Them=Bob+Dan".')
        pairs.append(pair)
        teams.append(team.strip() or " & ".join(pair))
    (first, third), (second, fourth) = pairs
    return Names((first, second, third, fourth), (teams[0], teams[1]))


def _check_distinct(names: Sequence[str]) -> None:
    folded = {fold(name) for name in names}
    if "" in folded:
        raise SpadesError("A player or a team has an empty name.")
    if len(folded) < len(names):
        raise SpadesError("Two players or teams have the same name. Names must differ by more than letter case.")
