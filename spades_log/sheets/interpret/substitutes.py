"""Who comes and goes between a game's lines."""

from collections.abc import Sequence
from dataclasses import replace

from spades_log.errors import SpadesError
from spades_log.game.people import is_nearly
from spades_log.game.variants import PARTNERS
from spades_log.log.events import Substitute
from spades_log.sheets.interpret.people import as_a_name
from spades_log.sheets.layout.lines import Line, PlayerCells
from spades_log.sheets.read.grid import Worksheet
from spades_log.sheets.read.values import members_of
from spades_log.text import fold, listed


def with_substitutes(sheet: Worksheet, lines: Sequence[Line]) -> list[Line]:
    """Each line with its substitutes, and with everyone's cells under the key of whoever began in that place."""
    if not lines[0].names_in_cells:
        lines = _without_those_sitting_out(lines)
    # By the starter's key: the present player's key and cells.
    seated = {key: (key, player) for key, player in lines[0].players.items()}
    reseated = []
    for line in lines:
        came = [
            key for key, player in line.players.items() if key not in dict(seated.values()) and "bid" in player.cells
        ]
        went = [
            starter for starter, (key, player) in seated.items() if key not in line.players and "bid" in player.cells
        ]
        substitutes = []
        try:
            if len(came) == len(went):
                for starter, key in _in_place_of(went, came, seated, line):
                    substitutes.append(_substitute(line.players[key], seated[starter][1]))
                    seated[starter] = key, line.players[key]
        except SpadesError as error:
            raise sheet.error(line.place, error.message) from None
        starter_of = {key: starter for starter, (key, _) in seated.items()}
        players = {starter_of.get(key, key): player for key, player in line.players.items()}
        reseated.append(replace(line, players=players, substitutes=substitutes))
    return reseated


def _without_those_sitting_out(lines: Sequence[Line]) -> Sequence[Line]:
    """Drop from each hand those who sit it out, where five or more have columns of their own."""
    bidders = {key for line in lines for key, player in line.players.items() if "bid" in player.cells}
    playing = [{key for key, player in line.players.items() if player.cell("bid").text} for line in lines]
    are_numbered = all(line.number is not None for line in lines)
    if len(bidders) <= PARTNERS.size or not are_numbered or any(len(keys) != PARTNERS.size for keys in playing):
        return lines
    return [
        replace(
            line, players={key: player for key, player in line.players.items() if key in keys or key not in bidders}
        )
        for line, keys in zip(lines, playing, strict=True)
    ]


def _in_place_of(
    went: Sequence[str], came: Sequence[str], seated: dict[str, tuple[str, PlayerCells]], line: Line
) -> list[tuple[str, str]]:
    """Each starter's key, with the newcomer's. Where several change at once, a partner or a column says whose."""
    pairs = []
    for key in came:
        player = line.players[key]
        places = [starter for starter in went if len(went) == 1 or _is_same_place(player, seated[starter][1])]
        if len(places) != 1:
            names = listed(line.players[each].name for each in came)
            raise SpadesError(f"{names} come in at once, and the sheet does not say for whom. Keep each in one column.")
        pairs.append((places[0], key))
    return pairs


def _is_same_place(player: PlayerCells, other: PlayerCells) -> bool:
    if len(members_of(player.name)) > 1:
        return not set(members_of(fold(player.name))).isdisjoint(members_of(fold(other.name)))
    return player.cells["bid"].column == other.cells["bid"].column


def _substitute(player: PlayerCells, before: PlayerCells) -> Substitute:
    now, then = members_of(player.name), members_of(before.name)
    came = [name for name in now if fold(name) not in map(fold, then)]
    went = [name for name in then if fold(name) not in map(fold, now)]
    if len(came) != 1 or len(went) != 1:
        raise SpadesError(
            f"{player.name} takes the place of {before.name} in mid-game, and a substitute replaces one player. "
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
