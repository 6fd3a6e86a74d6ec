"""Who sits where, and on which side."""

from collections.abc import Mapping, Sequence

from spades_log.game.errors import SpadesError
from spades_log.game.words import fold, listed, quoted

SIDES = (0, 1)


def side_of(seat: int) -> int:
    return seat % 2


class _Seats(dict[str, int]):
    """Seats by name. A name spelled as in the `game` event costs one look-up."""

    def __missing__(self, name: str) -> int:
        key = fold(name)
        for player, seat in self.items():
            if fold(player) == key:
                return seat
        raise SpadesError(f"{quoted(name)} is not a player in this game. The players are {listed(self)}.")


class Seating:
    """Two sides, of one player or of two partners who sit opposite."""

    def __init__(self, players: Sequence[str], teams: Sequence[str] | None = None) -> None:
        if len(players) not in (2, 4):
            raise SpadesError(f"Spades needs two or four players, not {len(players)}.")
        if teams and len(players) == 2:
            raise SpadesError("A two-player game has no teams. Leave the team names out.")
        self.players = tuple(players)
        self.size = len(players)
        self.seats = range(self.size)
        self.partnered = self.size == 4
        self.members = tuple(tuple(self.seats[side::2]) for side in SIDES)
        self.sides = tuple(teams or (" & ".join(players[side::2]) for side in SIDES))
        self.seat: Mapping[str, int] = _Seats(zip(players, self.seats, strict=True))
        self._teams = {fold(name): side for side, name in enumerate(self.sides)} if self.partnered else {}
        names = [fold(name) for name in (*players, *(self.sides if self.partnered else ()))]
        if "" in names:
            raise SpadesError("A player or a team has an empty name.")
        if len(set(names)) < len(names):
            raise SpadesError("Two players or teams have the same name. Names must differ by more than letter case.")

    def team(self, name: str) -> int | None:
        """The side, if `name` is a partnership's."""
        return self._teams.get(fold(name)) if self._teams else None

    def side(self, name: str) -> int:
        """The side that a team's or a player's name stands for."""
        team = self.team(name)
        return side_of(self.seat[name]) if team is None else team

    def by_side(self, figures: Mapping[str, int] | None) -> dict[int, int]:
        sides = {self.side(name): figure for name, figure in (figures or {}).items()}
        if len(sides) < len(figures or ()):
            raise SpadesError("This score names one side twice. Give each side one figure.")
        return sides

    def after(self, seat: int) -> int:
        return (seat + 1) % self.size

    def round_from(self, seat: int) -> list[int]:
        return [*self.seats[seat:], *self.seats[:seat]]

    def partner(self, seat: int) -> int | None:
        return (seat + 2) % self.size if self.partnered else None

    @property
    def title(self) -> str:
        return " v ".join(self.sides)


def parse_players(text: str) -> tuple[tuple[str, ...], tuple[str, str] | None]:
    """Players in seat order, and any team names, from `Ann,Bob`, `Ann,Bob,Cat,Dan` or `Us=Ann+Cat,Them=Bob+Dan`."""
    parts = [part.strip() for part in text.split(",")]
    if len(parts) != 2 or not all("+" in part for part in parts):
        if any("=" in part for part in parts):
            raise SpadesError("Write two teams of two as 'Us=Ann+Cat,Them=Bob+Dan'.")
        if len(parts) not in (2, 4):
            raise SpadesError(f"Spades needs two or four players, not {len(parts)}. Write them as Ann,Bob.")
        return tuple(parts), None
    names, pairs = [], []
    for part in parts:
        name, _, members = part.rpartition("=")
        pairs.append([member.strip() for member in members.split("+")])
        names.append(name.strip() or " & ".join(pairs[-1]))
    if any(len(pair) != 2 for pair in pairs):
        raise SpadesError("Each team needs two players, as in 'Us=Ann+Cat,Them=Bob+Dan'.")
    return (pairs[0][0], pairs[1][0], pairs[0][1], pairs[1][1]), (names[0], names[1])
