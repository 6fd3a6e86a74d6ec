"""A roster: who is in each team, for sheets that give only a team's name or code."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.game.seating import Names
from spades_log.sheets.layout.owners import is_a_sides_heading
from spades_log.sheets.read.files import read_file
from spades_log.sheets.read.grid import Cell, Row, Worksheet
from spades_log.sheets.read.headings import FIGURES, role_of
from spades_log.sheets.read.values import is_blank, maybe_number, members_of
from spades_log.text import counted, did_you_mean, fold, quoted

_MEMBER = re.compile(r"(team ?)?(members?|players?|partners?|captain|teammate|p|name) ?#?[0-9ab]?( name)?")
_CODE = re.compile(r"(team ?|pair ?)?(code|id|no\.?|nr|number|#|abbr\w*\.?|short name)")
_TEAM = re.compile(r"(team|pair|side)s?( ?name)?")


class NotInRoster(SpadesError):
    """A team that the roster lacks. It stops the whole import, since every game of that team would say the same."""


class Team(NamedTuple):
    name: str
    members: list[str]
    row: int


class Roster:
    def __init__(self, path: str) -> None:
        self._path = path
        # By each folded name and code.
        self._teams: dict[str, Team] = {}
        for sheet in read_file(path).sheets:
            for place, header in enumerate(sheet.rows):
                if columns := _columns(header):
                    self._add(sheet, sheet.rows[place + 1 :], *columns)
                    break
        if not self._teams:
            raise SpadesError("No teams were found. A roster needs a header, such as: Team, Player 1, Player 2", path)

    def names_of(self, sides: Sequence[str]) -> Names | None:
        """The players of two sides, as a sheet names them. None if both are written as their members."""
        if all(fold(side) not in self._teams and len(members_of(side)) > 1 for side in sides):
            return None
        first, second = (self._members(side) for side in sides)
        return Names((first[0], second[0], first[1], second[1]), (sides[0], sides[1]))

    def with_names_for_codes(self, sheet: Worksheet) -> list[Row]:
        """The sheet's rows, with each team written one way. A numeric code would otherwise be read as a score."""
        rows, columns = [], list[int]()
        for row in sheet.rows:
            if len(found := _columns_of_sides(row)) > 1 and all(maybe_number(text) is None for text in row.texts):
                rows.append(row)
                columns = found
                continue
            texts = list(row.texts)
            for column in columns:
                if team := self._teams.get(_key(row.text(column))):
                    texts[column] = team.name
                elif maybe_number(row.text(column)) is not None:
                    texts[column] = f"Team {row.text(column)}"
            rows.append(row._replace(texts=texts))
        return rows

    def _members(self, side: str) -> list[str]:
        team = self._teams.get(fold(side))
        if team is None and len(members_of(side)) == 2:
            return members_of(side)
        if team is None:
            nearest = did_you_mean(side, (each.name for each in self._teams.values()))
            raise NotInRoster(
                f"This roster has no team {quoted(side)}.{nearest} Add it, or correct the sheet.", self._path
            )
        if len(team.members) != 2:
            message = f"{team.name} has {counted(len(team.members), 'member')}, and a team needs two."
            raise NotInRoster(message).at(self._path, team.row, "row")
        return team.members

    def _add(self, sheet: Worksheet, rows: Sequence[Row], keys: Sequence[int], members: Sequence[int]) -> None:
        """Add the rows' teams. One may have a row for each member, with its name in the first of them or in all."""
        team = None
        for row in rows:
            names = [row.cell(column) for column in keys if not is_blank(row.text(column))]
            people = [person for at in members if not is_blank(row.text(at)) for person in _people_in(row.text(at))]
            if names:
                team = self._team_called(sheet, names)
            if team:
                team.members.extend(person for person in people if fold(person) not in map(fold, team.members))

    def _team_called(self, sheet: Worksheet, names: Sequence[Cell]) -> Team:
        name = names[0].text if maybe_number(names[0].text) is None else f"Team {_key(names[0].text)}"
        team = self._teams.setdefault(fold(name), Team(name, [], names[0].row))
        for cell in names:
            if self._teams.setdefault(_key(cell.text), team) is not team:
                raise sheet.error(cell, f"{quoted(cell.text)} stands for two teams. Give each its own.")
        return team


def _columns(header: Row) -> tuple[list[int], list[int]] | None:
    """The columns that name a team, its own name first; and those with its members."""
    headings = {column: fold(text.replace("_", " ")) for column, text in enumerate(header.texts)}
    teams = [column for column, text in headings.items() if _TEAM.fullmatch(text)]
    codes = [column for column, text in headings.items() if _CODE.fullmatch(text)]
    members = [column for column, text in headings.items() if _MEMBER.fullmatch(text) and column not in teams]
    others = [column for column in members if headings[column] != "name"]
    if len(others) > 1 or (others and headings[others[0]].endswith("s")):
        # Beside its players, a plain Name is the team's.
        teams, members = [*teams, *(column for column in members if column not in others)], others
    teams.sort(key=lambda column: "name" not in headings[column])
    return ([*teams, *codes], members) if members and (teams or codes) else None


def _columns_of_sides(row: Row) -> list[int]:
    """The columns that name a game's sides. Where Home and Away come twice, the second pair has the scores."""
    first_of: dict[str, int] = {}
    for column, text in enumerate(row.texts):
        if is_a_sides_heading(text) and role_of(text) not in FIGURES:
            first_of.setdefault(fold(text), column)
    return list(first_of.values())


def _key(text: str) -> str:
    number = maybe_number(text)
    return fold(text) if number is None else str(number)


def _people_in(cell: str) -> list[str]:
    return [person for part in cell.split(",") if part.strip() for person in members_of(part.strip())]
