"""Who a sheet's names are."""

import re
from collections.abc import Sequence

from spades_log.game.errors import SpadesError
from spades_log.game.seating import Seating
from spades_log.game.words import fold, listed, quoted

_PAIR = re.compile(r"\s*[&+/]\s*|\s+and\s+")
_PAD_SIDES = ({"us", "them"}, {"we", "they"})


def seating_from(names: Sequence[str]) -> Seating:
    """The table that the bidders' names describe, when the user has named none."""
    names = [name.title() if _has_no_case_of_its_own(name) else name for name in names]
    pairs = [_PAIR.split(name) for name in names]
    if len(names) == 2 and all(len(pair) == 2 and all(pair) for pair in pairs):
        return Seating([pairs[0][0], pairs[1][0], pairs[0][1], pairs[1][1]], names)
    if set(map(fold, names)) in _PAD_SIDES:
        raise SpadesError(f"Say who {listed(names)} are, with --players '{names[0]}=Ann+Cat,{names[1]}=Bob+Dan'.")
    if len(names) not in (2, 4):
        raise SpadesError(f"This game has bids for {listed(names[:6]) or 'nobody'}. Spades needs two or four players.")
    return Seating(names)


def _has_no_case_of_its_own(name: str) -> bool:
    """As in ann_bid or ANN BID, but not the initials JD."""
    return name.replace(" ", "").isalpha() and (name.islower() or (name.isupper() and len(name) > 2))


def resolve(name: str, seating: Seating) -> str:
    """The player or team that a name in the sheet stands for: in full, by its start, or by its members."""
    everyone = {fold(known): known for known in seating.players + seating.sides}
    key = fold(name)
    if key in everyone:
        return everyone[key]
    for side, members in enumerate(seating.members):
        if set(_PAIR.split(key)) == {fold(seating.players[seat]) for seat in members}:
            return seating.sides[side]
    starting = [player for player in seating.players if fold(player).startswith(key)]
    if len(starting) != 1:
        raise SpadesError(f"{quoted(name)} is not {listed(everyone.values(), 'or')}. Check the name, or --players.")
    return starting[0]
