"""Who a sheet's names are."""

import re
from collections.abc import Sequence

from spades_log.game.errors import SpadesError
from spades_log.game.seating import Names, Seating
from spades_log.game.variants import PARTNERS, variant_for
from spades_log.game.words import fold, listed, quoted
from spades_log.sheets.games import Entry

_PAIR = re.compile(r"\s*[&+/]\s*|\s+and\s+")
_PAD_SIDES = ({"us", "them"}, {"we", "they"}, {"team 1", "team 2"}, {"team a", "team b"})
_PLACEHOLDER = re.compile(r"(p|player|team) ?([1-4ab])")
_PLACEHOLDER_PLACES = {"1": 0, "2": 1, "3": 2, "4": 3, "a": 0, "b": 1}


def names_from(bidders: Sequence[Entry], others: Sequence[Entry], solo: bool) -> Names:
    """The players that a game's columns describe, when the user has named none."""
    names = [entry.name.title() if _has_no_case_of_its_own(entry.name) else entry.name for entry in bidders]
    pairs = [_PAIR.split(name) for name in names]
    if len(names) == 2 and all(len(pair) == 2 and all(pair) for pair in pairs):
        (first, third), (second, fourth) = pairs
        return Names((first, second, third, fourth), (names[0], names[1]))
    if {fold(name) for name in names} in _PAD_SIDES:
        raise SpadesError(f'Say who {listed(names)} are, with --players "{names[0]}=Ann+Cat,{names[1]}=Bob+Dan".')
    try:
        variant = variant_for(len(names), solo)
    except SpadesError as error:
        raise SpadesError(f"This game has bids for {listed(names[:6]) or 'nobody'}. {error.message}") from None
    if variant is not PARTNERS:
        return Names(tuple(names))
    if _partners_stand_together(bidders, others):
        names[1], names[2] = names[2], names[1]
    teams = list(dict.fromkeys(entry.team for entry in bidders if entry.team))
    if len(teams) == 2:
        return Names(tuple(names), (teams[0], teams[1]))
    return Names(tuple(names))


def _partners_stand_together(bidders: Sequence[Entry], others: Sequence[Entry]) -> bool:
    """Whether the sheet lists team by team, rather than round the table."""
    first_two = {fold(entry.name) for entry in bidders[:2]}
    if any(set(_PAIR.split(fold(entry.name))) == first_two for entry in others):
        return True
    teams = [entry.team for entry in bidders]
    if teams[0]:
        return teams[1] in (teams[0], None) and teams[2] not in (teams[0], None)
    scores = [[entry.cell(role).text for role in ("total", "score", "points")] for entry in bidders]
    scored = [any(figures) for figures in scores]
    one_for_each_pair = scored in ([True, False, True, False], [False, True, False, True])
    return one_for_each_pair or scores[0] == scores[1] != scores[2] == scores[3]


def _has_no_case_of_its_own(name: str) -> bool:
    """As in ann_bid or ANN BID, but not the initials JD."""
    return name.replace(" ", "").isalpha() and (name.islower() or (name.isupper() and len(name) > 2))


def resolve(name: str, seating: Seating, named_by_user: bool) -> str:
    """The player or team that a name in the sheet stands for: in full, by its start, or by its members."""
    everyone = {fold(known): known for known in seating.players + seating.side_names}
    key = fold(name)
    if key in everyone:
        return everyone[key]
    for side, members in enumerate(seating.members):
        if set(_PAIR.split(key)) == {fold(seating.players[seat]) for seat in members}:
            return seating.side_names[side]
    if named_by_user and (placeholder := _PLACEHOLDER.fullmatch(key)):
        named = seating.players if placeholder[1] != "team" else seating.side_names
        place = _PLACEHOLDER_PLACES[placeholder[2]]
        if place < len(named):
            return named[place]
    starting = [player for player in seating.players if fold(player).startswith(key)]
    if len(starting) != 1:
        raise SpadesError(
            f"{quoted(name)} is not {listed(everyone.values(), 'or')}. Check the name, or give --players."
        )
    return starting[0]
