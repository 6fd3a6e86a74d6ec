"""Recognising an imported game after an edit of its sheet has given it a new id."""

import json
from collections import defaultdict
from itertools import combinations

from spades_log.game.record import GameRecord
from spades_log.game.seating import side_of
from spades_log.game.words import fold

SheetRow = tuple[str, str, str]


def sheet_row(record: GameRecord) -> SheetRow | None:
    """An imported game's id, players and hands, in a form that ignores the order of the sheet's columns."""
    if not record.game.id.startswith("sheet-"):
        return None
    names = [fold(player) for player in record.seating.players]
    seats = sorted(record.seating.seats, key=names.__getitem__)
    hands = []
    for hand in (judged.hand for judged in record.hands):
        bids = ",".join(str(hand.bidding.contract(side_of(seat))) for seat in seats)
        if hand.count:
            hands.append(f"{bids}/{','.join(str(hand.count.by_side[side_of(seat)]) for seat in seats)}")
        elif not hands:
            # A game that has only its first bids is known by those.
            hands.append(bids)
    return record.game.id, json.dumps(sorted(names)), " ".join(hands)


def are_twins(one: list[str], other: list[str]) -> bool:
    """Whether one is the start of the other, or would be but for one hand in four or more."""
    common = min(len(one), len(other))
    first = next((place for place in range(common) if one[place] != other[place]), None)
    if first is None:
        return True
    # That hand was corrected, or left out of either.
    rests = ((one[first + skip :], other[first + skip_other :]) for skip, skip_other in ((1, 1), (1, 0), (0, 1)))
    return any(
        first + min(len(a), len(b)) >= 3 and common >= 4 and all(x == y for x, y in zip(a, b, strict=False))
        for a, b in rests
    )


class SheetGames:
    """Twins share two of their first three hands, or all that the shorter has, so only those are compared."""

    def __init__(self, rows: list[SheetRow]) -> None:
        self._hands: dict[str, list[str]] = {}
        self._index: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for row in rows:
            self.add(row)

    def add(self, row: SheetRow) -> None:
        game_id, players, text = row
        hands = self._hands[game_id] = text.split()
        for key in (*combinations(hands[:3], 2), ("begins", *hands[:1]), *[("is", *hands)] * (len(hands) == 1)):
            self._index[players, *key].add(game_id)

    def forget(self, game_id: str) -> None:
        self._hands.pop(game_id, None)

    def twins_of(self, row: SheetRow) -> list[str]:
        _, players, text = row
        if not (hands := text.split()):
            return []
        short = [("is", hands[0]), ("is", hands[0].split("/")[0]), *[("begins", hands[0])] * (len(hands) == 1)]
        found = {other for key in short for other in self._index.get((players, *key), ()) if other in self._hands}
        for key in combinations(hands[:3], 2):
            similar = self._index.get((players, *key), ())
            found.update(other for other in similar if other in self._hands and are_twins(hands, self._hands[other]))
        return sorted(found)
