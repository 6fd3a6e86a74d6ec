"""A player or a team may be respelled, seat for seat. The earlier spellings still name those seats.

Players may also change places. Each name then goes with its player, and the correction restates their events.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from spades_log.errors import SpadesError
from spades_log.game.seating import Seating
from spades_log.game.variants import PARTNERS
from spades_log.log.events import (
    Adjust,
    BidEvent,
    Deal,
    Draw,
    End,
    Exchange,
    Game,
    GameEvent,
    NewHand,
    Play,
    Score,
    Substitute,
    Tally,
    TrickWon,
)
from spades_log.text import fold, quoted

FORMAT_WITH_SWAPS = 4


def renames(versions: Sequence[Game]) -> dict[str, str]:
    """Each earlier spelling, folded, and the name that the last version of the `game` event has for it."""
    *earlier, current = versions
    if all(version.names == current.names for version in earlier):
        return {}
    current_names = {fold(name): name for name in all_names(current)}
    for names in _names_by_present_seat(versions):
        for old, new in zip(names, all_names(current), strict=True):
            stands_for = current_names.setdefault(fold(old), new)
            # Two teams may change names with each other, which format 1 allowed. Their events then go by the new.
            involves_a_player = new in current.players or stands_for in current.players
            if stands_for != new and involves_a_player:
                raise SpadesError(
                    f"{quoted(old)} would name both {new} and {stands_for} in this game. Choose another name."
                )
    return current_names


def _names_by_present_seat(versions: Sequence[Game]) -> list[tuple[str, ...]]:
    """Each earlier version's names, with every player in the seat that they have now."""
    earlier: list[tuple[str, ...]] = []
    for version, following in pairwise(versions):
        earlier.append(all_names(version))
        if following.format >= FORMAT_WITH_SWAPS and set(version.players) == set(following.players):
            seats = [version.players.index(player) for player in following.players]
            earlier = [(*(names[seat] for seat in seats), *names[len(seats) :]) for names in earlier]
    return earlier


def all_names(game: Game) -> tuple[str, ...]:
    """The players, and then the teams that they would make as partners."""
    if len(game.players) != PARTNERS.size:
        return game.players
    return game.players + Seating(game.names, PARTNERS).side_names


def renamed(event: GameEvent, current_names: Mapping[str, str]) -> GameEvent:
    def name(old: str) -> str:
        return current_names.get(fold(old), old)

    def by_name(figures: Mapping[str, int]) -> dict[str, int]:
        return {name(old): figure for old, figure in figures.items()}

    match event:
        case Play() | Draw() | Deal() | Exchange() | BidEvent() if event.player:
            return replace(event, player=name(event.player))
        case Adjust(nil=str(player)):
            return replace(event, side=name(event.side), nil=name(player))
        case BidEvent() | Adjust() if event.side:
            return replace(event, side=name(event.side))
        case Substitute():
            return replace(event, player=name(event.player), out=name(event.out))
        case TrickWon():
            return replace(event, winner=name(event.winner))
        case End():
            totals = by_name(event.totals) if event.totals else None
            return replace(event, winner=name(event.winner) if event.winner else None, totals=totals)
        case NewHand() if event.dealer:
            return replace(event, dealer=name(event.dealer))
        case Tally():
            return replace(event, tricks=by_name(event.tricks), failed_nils=tuple(map(name, event.failed_nils)))
        case Score():
            totals, points, bags = (
                by_name(figures) if figures else None for figures in (event.totals, event.points, event.bags)
            )
            return replace(event, totals=totals, points=points, bags=bags)
    return event
