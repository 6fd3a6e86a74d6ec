"""Who comes and goes between a game's lines."""

from collections.abc import Sequence
from dataclasses import replace

from spades_log.errors import SpadesError
from spades_log.game.people import is_nearly
from spades_log.game.variants import PARTNERS
from spades_log.log.events import Substitute
from spades_log.sheets.interpret.people import as_a_name
from spades_log.sheets.layout.lines import Entry, Line
from spades_log.sheets.read.grid import Worksheet
from spades_log.sheets.read.values import members_of
from spades_log.text import fold, listed


def with_substitutes(sheet: Worksheet, lines: Sequence[Line]) -> list[Line]:
    """Each line with its substitutes, and with every entry under the key of whoever began in that place."""
    if not lines[0].names_in_cells:
        lines = _without_those_sitting_out(lines)
    # By the starter's key: the present player's key, and entry.
    seated = {key: (key, entry) for key, entry in lines[0].entries.items()}
    reseated = []
    for line in lines:
        came = [key for key, entry in line.entries.items() if key not in dict(seated.values()) and "bid" in entry.cells]
        went = [starter for starter, (key, entry) in seated.items() if key not in line.entries and "bid" in entry.cells]
        substitutes = []
        try:
            if len(came) == len(went):
                for starter, key in _in_place_of(went, came, seated, line):
                    substitutes.append(_substitute(line.entries[key], seated[starter][1]))
                    seated[starter] = key, line.entries[key]
        except SpadesError as error:
            raise sheet.error(line.place, error.message) from None
        starter_of = {key: starter for starter, (key, _) in seated.items()}
        entries = {starter_of.get(key, key): entry for key, entry in line.entries.items()}
        reseated.append(replace(line, entries=entries, substitutes=substitutes))
    return reseated


def _without_those_sitting_out(lines: Sequence[Line]) -> Sequence[Line]:
    """Five or more may each have columns, and leave them empty in the hands that they sit out."""
    bidders = {key for line in lines for key, entry in line.entries.items() if "bid" in entry.cells}
    playing = [{key for key, entry in line.entries.items() if entry.cell("bid").text} for line in lines]
    are_numbered = all(line.number is not None for line in lines)
    if len(bidders) <= PARTNERS.size or not are_numbered or any(len(keys) != PARTNERS.size for keys in playing):
        return lines
    return [
        replace(line, entries={key: entry for key, entry in line.entries.items() if key in keys or key not in bidders})
        for line, keys in zip(lines, playing, strict=True)
    ]


def _in_place_of(
    went: Sequence[str], came: Sequence[str], seated: dict[str, tuple[str, Entry]], line: Line
) -> list[tuple[str, str]]:
    """Each starter's key, with the newcomer's. Where several change at once, a partner or a column says whose."""
    pairs = []
    for key in came:
        entry = line.entries[key]
        places = [starter for starter in went if len(went) == 1 or _is_same_place(entry, seated[starter][1])]
        if len(places) != 1:
            names = listed(line.entries[each].name for each in came)
            raise SpadesError(f"{names} come in at once, and the sheet does not say for whom. Keep each in one column.")
        pairs.append((places[0], key))
    return pairs


def _is_same_place(entry: Entry, other: Entry) -> bool:
    if len(members_of(entry.name)) > 1:
        return not set(members_of(fold(entry.name))).isdisjoint(members_of(fold(other.name)))
    return entry.cells["bid"].column == other.cells["bid"].column


def _substitute(entry: Entry, before: Entry) -> Substitute:
    now, then = members_of(entry.name), members_of(before.name)
    came = [name for name in now if fold(name) not in map(fold, then)]
    went = [name for name in then if fold(name) not in map(fold, now)]
    if len(came) != 1 or len(went) != 1:
        raise SpadesError(
            f"{entry.name} takes the place of {before.name} in mid-game, and a substitute replaces one player. "
            "Correct the names, or if this is a new game, number its hands from 1."
        )
    if (
        is_nearly(came[0], went[0])
        or fold(came[0]).startswith(fold(went[0]))
        or fold(went[0]).startswith(fold(came[0]))
    ):
        raise SpadesError(
            f"{came[0]} takes the place of {went[0]} in mid-game, which looks like one name spelled two ways. "
            "Write it the same in all of the game's rows, or if they are two people, tell them further apart."
        )
    return Substitute(as_a_name(came[0]), went[0])
