"""Who a sheet's names are."""

import re
from collections.abc import Sequence

from spades_log.errors import SpadesError
from spades_log.game.seating import Names, Seating
from spades_log.game.variants import PARTNERS, variant_for
from spades_log.sheets.layout.lines import PlayerCells
from spades_log.sheets.options import SheetOptions
from spades_log.sheets.read.headings import SCORES
from spades_log.sheets.read.values import maybe_number, members_of, name_key
from spades_log.text import fold, listed, quoted

_PAD_SIDES = ({"us", "them"}, {"we", "they"}, {"team 1", "team 2"}, {"team a", "team b"})
_SURELY_JOINED = re.compile(r" [&+/] ")
_PLACEHOLDER = re.compile(r"(p|player|t|team|) ?([1-4ab])")
_PLACEHOLDER_PLACES = {"1": 0, "2": 1, "3": 2, "4": 3, "a": 0, "b": 1}


def names_from(bidders: Sequence[PlayerCells], others: Sequence[PlayerCells], options: SheetOptions) -> Names:
    """The players that a game's columns describe, when the user has named none."""
    names = names_of([player.name for player in bidders], options)
    if len(bidders) < PARTNERS.size or options.rules.get("solo"):
        return names
    first, second, third, fourth = names.players
    players = (first, third, second, fourth) if _partners_stand_together(bidders, others) else names.players
    teams = list({name_key(player.team): player.team for player in reversed(bidders) if player.team}.values())[::-1]
    if len(teams) != 2 or name_key(teams[0]) == name_key(" & ".join(players[::2])):
        return Names(players)
    if bidders[0].team and name_key(teams[0]) != name_key(bidders[0].team):
        teams.reverse()
    return Names(players, (teams[0], teams[1]))


def names_of(written: Sequence[str], options: SheetOptions) -> Names:
    """The players, from each side's or each player's name as the sheet has it."""
    names = [as_a_name(name) for name in written]
    if options.roster and len(names) == 2 and (from_roster := options.roster.names_of(written)):
        return from_roster
    if any(maybe_number(name) is not None for name in names):
        raise SpadesError(f"The players seem to be called {listed(names[:6])}. Write their names, or give --players.")
    pairs = [members_of(name) for name in names]
    if len(names) == 2 and all(len(pair) == 2 for pair in pairs):
        (first, third), (second, fourth) = pairs
        return Names((first, second, third, fourth), (names[0], names[1]))
    # One team may be called Rock and Roll, or AC/DC.
    if any(_SURELY_JOINED.search(name) for name in names) or all(len(pair) > 1 for pair in pairs):
        raise SpadesError(
            f"This game is {' against '.join(names[:4])}. It needs two teams of two, as in Ann & Cat, or no teams.",
            hint="If those are teams' own names, say who is in each with --teams.",
        )
    if {fold(name) for name in names} in _PAD_SIDES:
        raise SpadesError(f'Say who {listed(names)} are, with --players "{names[0]}=Ann+Cat,{names[1]}=Bob+Dan".')
    try:
        variant_for(len(names))
    except SpadesError as error:
        raise SpadesError(f"This game has figures for {listed(names[:6]) or 'nobody'}. {error.message}") from None
    return Names(tuple(names))


def _partners_stand_together(bidders: Sequence[PlayerCells], others: Sequence[PlayerCells]) -> bool:
    """Whether the sheet lists team by team, rather than round the table."""
    first_two = {fold(player.name) for player in bidders[:2]}
    if any(set(members_of(fold(player.name))) == first_two for player in others):
        return True
    teams = [name_key(player.team) if player.team else None for player in bidders]
    if teams[0]:
        return teams[1] in (teams[0], None) and teams[2] not in (teams[0], None)
    scores = [[player.cell(role).text for role in SCORES] for player in bidders]
    scored = [any(figures) for figures in scores]
    one_for_each_pair = scored in ([True, False, True, False], [False, True, False, True])
    return one_for_each_pair or scores[0] == scores[1] != scores[2] == scores[3]


def as_a_name(written: str) -> str:
    """Capitalise a name that has no case of its own: as in ann_bid or ANN BID, but not the initials JD."""
    is_one_case = written.islower() or (written.isupper() and len(written) > 2)
    return written.title() if is_one_case and written.replace(" ", "").isalpha() else written


def resolve(name: str, seating: Seating, named_by_user: bool) -> str:
    """The player or team that a name in the sheet stands for: in full, by its start, or by its members."""
    everyone = {fold(known): known for known in seating.players + seating.side_names}
    key = fold(name)
    if key in everyone:
        return everyone[key]
    for side, members in enumerate(seating.members):
        if set(members_of(key)) == {fold(seating.players[seat]) for seat in members}:
            return seating.side_names[side]
    if named_by_user and (placeholder := _PLACEHOLDER.fullmatch(key)) and key not in ("a", "b"):
        named = seating.players if placeholder[1] in ("p", "player") else seating.side_names
        place = _PLACEHOLDER_PLACES[placeholder[2]]
        if place < len(named):
            return named[place]
    starting = [player for player in seating.players if fold(player).startswith(key)]
    if len(starting) != 1:
        raise SpadesError(
            f"{quoted(name)} is not {listed(everyone.values(), 'or')}. Check the name, or give --players."
        )
    return starting[0]
