"""Recognising an imported game after an edit of its sheet has given it a new id."""

import json
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from spades_log.log.marks import DISTINCT, has_mark
from spades_log.referee.results import JudgedGame
from spades_log.sheets.ids import was_imported
from spades_log.store.tables import SheetRow
from spades_log.text import fold

# One hand may differ only between games of at least this many.
_HANDS_TO_ALLOW_A_DIFFERENCE = 4


def sheet_row(game: JudgedGame) -> SheetRow | None:
    """An imported game's players and hands, in a form that ignores the order of the sheet's columns."""
    if not was_imported(game.timeline.game) or has_mark(game.timeline.game, DISTINCT):
        return None
    seating = game.seating
    by_name = sorted((fold(player), seating.side_of[seat]) for seat, player in enumerate(seating.players))
    hands = []
    for hand in game.hands:
        bids = ",".join(str(hand.moves.bidding.contract(side)) for _, side in by_name)
        if hand.moves.final_count or hand.moves.left_to_pad:
            tricks = ",".join(str(hand.tricks_of(side)) for _, side in by_name)
            hands.append(f"{bids}/{tricks}")
        elif not hands and hand.moves.begun:
            # A game that has only its first bids is known by those.
            hands.append(bids)
    return SheetRow(json.dumps([name for name, _ in by_name]), " ".join(hands))


def look_alike(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether one game's hands are the start of the other's, or would be but for one hand in four or more."""
    agreed = _shared_start(one, other)
    shorter = min(len(one), len(other))
    if agreed == shorter:
        return True
    if shorter < _HANDS_TO_ALLOW_A_DIFFERENCE:
        return False
    # The first hand that differs was corrected, or left out of either.
    for skip_one, skip_other in ((1, 1), (1, 0), (0, 1)):
        rest, other_rest = one[agreed + skip_one :], other[agreed + skip_other :]
        left = min(len(rest), len(other_rest))
        if _shared_start(rest, other_rest) == left and agreed + left >= _HANDS_TO_ALLOW_A_DIFFERENCE - 1:
            return True
    return False


class ImportedGames:
    """Lookalikes share two of their first three hands, or all that the shorter has, so only those are compared."""

    def __init__(self) -> None:
        self._hands: dict[str, list[str]] = {}
        # Each is keyed by the players, and then by a pair of early hands, the first hand, or the only hand.
        self._by_pair: dict[tuple[str, str, str], set[str]] = defaultdict(set)
        self._by_first: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._by_only: dict[tuple[str, str], set[str]] = defaultdict(set)

    def add(self, game_id: str, row: SheetRow) -> None:
        hands = self._hands[game_id] = row.hands.split()
        for one, other in combinations(hands[:3], 2):
            self._by_pair[row.players, one, other].add(game_id)
        if hands:
            self._by_first[row.players, hands[0]].add(game_id)
        if len(hands) == 1:
            self._by_only[row.players, hands[0]].add(game_id)

    def forget(self, game_id: str) -> None:
        self._hands.pop(game_id, None)

    def lookalikes_of(self, row: SheetRow) -> list[str]:
        hands = row.hands.split()
        if not hands:
            return []
        first_bids, _, _ = hands[0].partition("/")
        found = self._by_only[row.players, hands[0]] | self._by_only[row.players, first_bids]
        if len(hands) == 1:
            found |= self._by_first[row.players, hands[0]]
        for one, other in combinations(hands[:3], 2):
            for game_id in self._by_pair[row.players, one, other]:
                if game_id in self._hands and look_alike(hands, self._hands[game_id]):
                    found.add(game_id)
        return sorted(game_id for game_id in found if game_id in self._hands)


def _shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    for place, (hand, other_hand) in enumerate(zip(one, other, strict=False)):
        if hand != other_hand:
            return place
    return min(len(one), len(other))
