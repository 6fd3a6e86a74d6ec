"""Whose each column of figures is: by its heading, by a name above or beneath it, or by the names in the cells."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from spades_log.sheets.read.grid import NO_ROW, Cell, Row, Worksheet
from spades_log.sheets.read.headings import FIGURES, SCORES, Heading, role_of
from spades_log.sheets.read.values import SCORE_MARKS, is_a_name, maybe_score
from spades_log.text import fold

Figures = dict[int, Heading]

_BY_HAND = "a row for each hand"
_NAME_PART = r"(player|name|partner|p)s?[12ab]?|[12ab]"
_NAME_ROLES = (None, "player", "team", "partner")


class Naming(NamedTuple):
    description: str
    # Each column with its owner, which is only a key where `named_in` has the columns that hold the names.
    figures: Figures
    named_in: Mapping[str, Sequence[int]] = {}
    by_player: bool = False
    team_column: int | None = None
    # The rows of names beside the headings, and their cells.
    rows_above: int = 0
    rows_below: int = 0
    cells: Sequence[Cell] = ()


def name_columns(
    sheet: Worksheet,
    header: Row,
    headings: Figures,
    above: Row,
    below: Row,
    body: Sequence[Row],
    default_names: Sequence[str],
) -> Naming | None:
    """Find whose each column of figures is. None if it is no table of hands after all."""
    figures = {column: heading for column, heading in headings.items() if heading.role in FIGURES}
    bids = [heading for heading in figures.values() if heading.role == "bid"]
    with_names = columns_of_names(header, body)
    unowned_bids = [heading for heading in bids if not heading.owner]
    if len(unowned_bids) == 1 and (naming := _by_player(header, headings, figures, with_names)):
        return naming
    if len(unowned_bids) < len(bids):
        return _from_headings(_owned(figures, header, with_names), header, with_names)
    naming = (
        _from_cells(figures, header, with_names)
        or named_from_above(figures, above)
        or _from_below(figures, header, below)
        or _by_player(header, headings, figures, with_names)
    )
    if naming or len(bids) == 1:
        # One column of bids and no players is a table of the rules, say.
        return naming
    if named := _named(figures, default_names):
        return Naming(_BY_HAND, named)
    message = "The header does not say whose bids these are. Put names just above it, or give --players."
    raise sheet.error(header.place, message)


def columns_of_names(header: Row, body: Sequence[Row]) -> list[int]:
    """The columns that have names beneath a heading that could be anything but a figure's."""
    first = next((row for row in body if any(text.lstrip("-").isdigit() for text in row.texts)), None)
    first = first or (body[0] if body else NO_ROW)

    def has_names(column: int) -> bool:
        if has_numbers(body, column):
            return False
        if is_a_name(first.text(column)):
            return True
        # A slip in the first row does not change what the column is.
        is_a_slip = maybe_score(first.text(column)) is not None or is_a_sides_heading(header.text(column))
        return is_a_slip and any(is_a_name(row.text(column)) for row in body)

    return [at for at, text in enumerate(header.texts) if text and role_of(text) in _NAME_ROLES and has_names(at)]


def has_numbers(body: Sequence[Row], column: int) -> bool:
    """Whether a column has more numbers than names."""
    numbers, names = count_numbers_and_names(body, column)
    return numbers > names


def count_numbers_and_names(body: Sequence[Row], column: int) -> tuple[int, int]:
    """Count a column's numbers and its names. A mark such as W is neither, and nor is a slip such as 5oo."""
    texts = [text for row in body if (text := row.text(column))]
    numbers = sum(maybe_score(text) is not None for text in texts)
    return numbers, sum(text[0].isalpha() and is_a_name(text) and fold(text) not in SCORE_MARKS for text in texts)


def own_and_opposing_columns(header: Row, with_names: Sequence[int]) -> tuple[list[int], list[int]]:
    """The columns of a row that is told from one side: its Player or Team, with any Partner; and its Opponents."""
    column_of = {role_of(text): column for column, text in reversed(list(enumerate(header.texts)))}
    own = [column_of.get("player", column_of.get("team")), column_of.get("partner")]
    opposing = [column for column in with_names if is_opposing(header.text(column))]
    return [] if own[0] is None else [column for column in own if column is not None], opposing


def is_opposing(heading: str) -> bool:
    return fold(heading).startswith("opp")


def _by_player(header: Row, headings: Figures, figures: Figures, with_names: Sequence[int]) -> Naming | None:
    column_of = {role: column for column, (role, _) in reversed(headings.items())}
    named_in, opponents = own_and_opposing_columns(header, with_names)
    if not named_in:
        return None
    own = {column: heading for column, heading in figures.items() if not heading.owner}
    for column, heading in list(own.items()):
        is_the_teams = "team" in fold(header.text(column)) and heading.role in ("bid", "tricks")
        if is_the_teams and list(own.values()).count(heading) > 1:
            del own[column]
    theirs = {at: Heading(role, "opp") for at, (role, owner) in figures.items() if is_opposing(owner or "")}
    if opponents and Heading("bid", "opp") in theirs.values():
        both = dict(sorted((own | theirs).items()))
        return Naming(f"{_BY_HAND}, with the names in it", both, {"": named_in, "opp": opponents})
    team_column = column_of.get("team") if "player" in column_of else None
    return Naming("a row for each player in a hand", own, {"": named_in}, by_player=True, team_column=team_column)


def _owned(figures: Figures, header: Row, with_names: Sequence[int]) -> Figures:
    """Give an owner to the columns that have none, in a header that names its bidders."""
    owned = {column: heading for column, heading in figures.items() if heading.owner}
    bidders = {fold(owner): owner for role, owner in owned.values() if owner and role == "bid"}
    roles = [role for role, owner in figures.values() if not owner]
    has_totals = any(role in SCORES and role != "points" for role, _ in figures.values())
    owner = None
    for column, text in enumerate(header.texts):
        heading = figures.get(column)
        if heading and heading.owner:
            owner = heading.owner
        # One plain `Total tricks` is a check and nobody's count, but a plain `Score` after each player is theirs.
        elif heading and owner and roles.count(heading.role) > 1:
            owned[column] = Heading(heading.role, owner)
        elif not heading and fold(text) in bidders and not has_totals and column not in with_names:
            owned[column] = Heading("score", bidders[fold(text)])
    return dict(sorted(owned.items()))


def _from_headings(figures: Figures, header: Row, with_names: Sequence[int]) -> Naming:
    """Name the columns by their headings. `Team 1 bid` is that of whoever stands under `Team 1`, if anyone does."""
    bidders = {fold(owner or "") for role, owner in figures.values() if role == "bid"}
    named_in = {bidder: columns_naming(bidder, header, with_names) for bidder in bidders}
    if all(named_in.values()):
        return Naming(f"{_BY_HAND}, with the names in it", figures, named_in)
    return Naming(_BY_HAND, figures)


def columns_naming(owner: str, header: Row, with_names: Sequence[int]) -> list[int]:
    """The columns that name an owner: `Team 1` for `1` or `T1`; or else `Team 1 player` and `Team 1 partner`."""
    key = fold(owner).replace(" ", "")
    if not key:
        return []
    squeezed = {column: fold(header.text(column)).replace(" ", "").replace("_", "") for column in with_names}
    if same := [column for column, text in squeezed.items() if key in (text, text[0] + text[-1])]:
        return same
    starting = [column for column, text in squeezed.items() if re.fullmatch(rf"{re.escape(key)}({_NAME_PART})", text)]
    whole = [column for column, text in squeezed.items() if re.fullmatch(rf"{re.escape(key)}(team|side|pair)", text)]
    return starting or whole or [column for column, text in squeezed.items() if len(key) == 1 and text.endswith(key)]


def _from_cells(figures: Figures, header: Row, with_names: Sequence[int]) -> Naming | None:
    groups = _groups(figures)
    named_in = names_by_position([(group[0], group[-1]) for group in groups], header, with_names)
    if len(groups) < 2 or not named_in:
        return None
    keys = [str(place) for place in range(len(groups))]
    return Naming(f"{_BY_HAND}, with the names in it", _named(figures, keys), dict(zip(keys, named_in, strict=True)))


def names_by_position(runs: Sequence[tuple[int, int]], header: Row, with_names: Sequence[int]) -> list[list[int]]:
    """For each side's run of columns, those that name it: just before the run, or all in a row and in its order."""
    starts = [0, *(last + 1 for _, last in runs)]
    before = [[at for at in with_names if start <= at < first] for start, (first, _) in zip(starts, runs, strict=False)]
    if all(before):
        # The first may also have a column such as Venue in front of it.
        size = min(2, *map(len, before))
        return [_without_team_label(columns, header)[-size:] for columns in before]
    partners = [column for column in with_names if "partner" in fold(header.text(column))]
    likely = [column for column in with_names if is_a_sides_heading(header.text(column))]
    for columns in (likely, list(with_names)):
        if len(columns) == len(runs) and not partners:
            return [[column] for column in columns]
        if len(columns) == 2 * len(runs) and columns[1] in partners:
            return [columns[place : place + 2] for place in range(0, len(columns), 2)]
    return []


def _without_team_label(columns: list[int], header: Row) -> list[int]:
    players = [column for column in columns if not fold(header.text(column)).startswith("team")]
    has_players = any(fold(header.text(column)).startswith("player") for column in players)
    return players if has_players else columns


def is_a_sides_heading(text: str) -> bool:
    words = ("team", "player", "partner", "pair", "side", "name", "opp", "home", "away", "visitor", "winn", "los")
    return fold(text).startswith(words)


def _groups(figures: Figures) -> list[list[int]]:
    """Each player's run of columns: a new one starts where a heading comes round again."""
    groups: list[list[int]] = [[]]
    for column, heading in figures.items():
        if any(figures[earlier].role == heading.role for earlier in groups[-1]):
            groups.append([])
        groups[-1].append(column)
    return groups


def _named(figures: Figures, names: Sequence[str]) -> Figures:
    groups = _groups(figures)
    if len(names) != len(groups):
        return {}
    pairs = zip(groups, names, strict=True)
    return {column: Heading(figures[column].role, name) for group, name in pairs for column in group}


def named_from_above(figures: Figures, above: Row) -> Naming | None:
    names, cells = [], []
    for group in _groups(figures) if figures else []:
        over_group = [above.cell(column) for column in range(group[0], group[-1] + 1) if above.text(column)]
        if len({cell.text for cell in over_group}) != 1:
            return None
        names.append(over_group[0].text)
        cells += over_group
    if len(names) < 2 or any(name.lstrip("-").isdigit() for name in names):
        return None
    return Naming(f"{_BY_HAND}, with the names above", _named(figures, names), rows_above=1, cells=cells)


def _from_below(figures: Figures, header: Row, below: Row) -> Naming | None:
    """Name the columns by the row beneath, as in `Bid, , Tricks,` over `Ann, Bob, Ann, Bob`."""
    named, role = {}, None
    for column, name in enumerate(below.texts):
        if header.text(column):
            role = figures[column].role if column in figures else None
        if role and name:
            named[column] = Heading(role, name)
    bidders = {owner for role, owner in named.values() if role == "bid"}
    are_names = all(is_a_name(heading.owner or "") for heading in named.values())
    if not are_names or len(bidders) < 2 or len(named) == len(bidders):
        return None
    cells = [below.cell(column) for column in named]
    return Naming(f"{_BY_HAND}, with the names beneath the headings", named, rows_below=1, cells=cells)
