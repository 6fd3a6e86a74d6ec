"""A Nil, or its count of 0, that is entered after its bidder's penalty for a renege. The penalty becomes that Nil."""

from dataclasses import replace

from spades_log.log.events import Adjust, GameEvent
from spades_log.recorder.corrections.hand import amendments_for
from spades_log.recorder.state import Draft
from spades_log.recorder.undo import NIL_LOST_INSTEAD
from spades_log.referee.reneges import is_for_a_renege, offender_of
from spades_log.referee.results import JudgedGame


def lose_reneged_nils(draft: Draft, before: JudgedGame) -> list[str]:
    """Amend each penalty that the entry has left beside its player's made Nil, and return what to say of it.

    One that stood so before the entry is an older release's, and stays.
    """
    game = draft.game
    penalties = _penalties_beside_made_nils(game)
    if not penalties:
        return []
    older = {before.timeline.slots[index] for index in _penalties_beside_made_nils(before)}
    replacements: dict[int, list[GameEvent]] = {}
    said = []
    for index, (penalty, name) in penalties.items():
        if game.timeline.slots[index] in older:
            continue
        replacements[index] = [replace(penalty, tricks=0, set=False, nil=name)]
        for given in game.events[index + 1 : index + 2]:
            if isinstance(given, Adjust) and given.reason == penalty.reason and given.tricks > 0:
                replacements[index + 1] = []
        said.append(f"{name} took no trick, so the renege loses the Nil, and costs nothing else.")
    if replacements:
        draft.amend(amendments_for(game.timeline, replacements, NIL_LOST_INSTEAD))
    return said


def _penalties_beside_made_nils(game: JudgedGame) -> dict[int, tuple[Adjust, str]]:
    """By event, the first penalty for a renege of each player whose Nil scores as made, and that player's name."""
    penalties = {}
    for hand in game.hands:
        seen = set()
        for adjustment in hand.adjustments:
            event = adjustment.event
            if not is_for_a_renege(event) or not (event.set or event.tricks < 0):
                continue
            seat = offender_of(game, event)
            if seat is None or seat in seen or game.seating.side_of[seat] != adjustment.side:
                continue
            seen.add(seat)
            if hand.made_nil(seat):
                penalties[adjustment.event_index] = event, hand.seating.players[seat]
    return penalties
