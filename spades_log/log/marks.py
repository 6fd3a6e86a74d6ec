"""What is noted in an event's `meta` about how it was typed or imported."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from spades_log.game.cards import parse_card
from spades_log.game.fields import MAX_NUMBER
from spades_log.log.events import Event, Exchange, Game, Note, Play, Tally, TrickWon

E = TypeVar("E", bound=Event)
Meta = dict[str, Any] | None

# A recorder wrote it: the number of the first event of its typed line or tap.
ENTRY = "entry"
# It was typed with its player's name, and not just in turn.
NAMED = "named"
# The table said, with `!`, that it really happened.
CONFIRMED = "confirmed"
# With that, on a card: its player's own hidden cards prove it a revoke, which the other phones could not tell.
ADMITTED = "admitted"
# On a Nil: it goes with the team's one bid, and so has no turn of its own.
FOR_TEAM = "for_team"
# On a bid: it was entered when it was asked for, and the dealer was corrected afterwards. So its place proves nothing.
AS_ASKED = "as_asked"
# On a `deal`: its player's cards in the order played, so after any swap, while the others' rows are still to come.
PLAYED = "played"
# With that: the cards are known only from that row.
FROM_ROW = "from_row"
# It came from a phone: a digest of the tap's id, and on hidden cards, the device that may see them.
TAP = "tap"
DEVICE = "device"
# In a file that was saved in mid-hand: it takes the place of an event with hidden cards.
WITHHELD = "withheld"
# On a `note`: the table takes the likeliest reading of the pad, which has this winner: a side's number, or null.
LIKELIEST = "likeliest"
# On a `hand`: the sheet skips its number.
MISSING = "missing"
# On a `game`: the headings of the sheet's columns that look like scores, and could not be placed.
UNCHECKED = "unchecked"
# On a `game`: the side that its sheet names as the winner, although its hands do not end it.
NAMED_WINNER = "named_winner"
# On a `game`: how many times a later import has corrected it.
REVISION = "revision"
# On a `game`: it looks like another imported game, and is known to be a different one.
DISTINCT = "distinct"
# On a practice `game`: the bots' level, and the seed of its cards. The person has the first seat.
LEVEL = "level"
SEED = "seed"
PERSON_SEAT = 0
# On a `note` in such a game: a hand's number, and what the coach found that the person's decisions in it cost.
HAND = "hand"
POINTS_LOST = "points_lost"
# Once a sheet's game is in a log, this start of its id is all that says where it came from.
IMPORTED_ID_START = "sheet-"


def was_imported(game_id: str) -> bool:
    return game_id.startswith(IMPORTED_ID_START)


def has_mark(event: Event, mark: str) -> bool:
    return event.meta is not None and event.meta.get(mark) is True


def with_mark(meta: Meta, mark: str) -> Meta:
    return {**(meta or {}), mark: True}


def without_mark(meta: Meta, mark: str) -> Meta:
    return {key: value for key, value in (meta or {}).items() if key != mark} or None


def with_value(event: E, mark: str, value: int | str) -> E:
    return replace(event, meta={**(event.meta or {}), mark: value})


def row_on(event: Event) -> tuple[str, ...]:
    """The row of played cards that an event is marked with, or an empty one."""
    row = (event.meta or {}).get(PLAYED)
    if not isinstance(row, list) or not all(isinstance(card, str) and parse_card(card) == card for card in row):
        return ()
    return tuple(row)


def with_row(event: E, row: Sequence[str]) -> E:
    meta = {**(event.meta or {}), PLAYED: list(row)}
    return replace(event, meta=meta if row else without_mark(meta, PLAYED))


def entry_of(event: Event) -> Hashable | None:
    """What the events of one typed line or tap share, or None if no recorder wrote this one.

    Older recorders left no mark. They timed every line, which a sheet never does, so there the time is the best guess.
    """
    number = event.meta.get(ENTRY) if event.meta else None
    return (number, event.at) if isinstance(number, int) else event.at


def in_entry_of(original: Event, event: E) -> E:
    """Mark a correction as part of the entry that wrote the event which it replaces."""
    timed = replace(event, at=original.at)
    number = original.meta.get(ENTRY) if original.meta else None
    return with_value(timed, ENTRY, number) if isinstance(number, int) else timed


def device_of(event: Event) -> str | None:
    device = event.meta.get(DEVICE) if event.meta else None
    return device if isinstance(device, str) else None


def swaps_before_play(events: Sequence[Event], indexes: Sequence[int]) -> Sequence[int]:
    """The indexes in the order that things happened. A phone enters a swap at its own pace, so it may stand late."""
    begins = next((index for index in indexes if isinstance(events[index], Play | TrickWon | Tally)), None)
    if begins is None:
        return indexes
    before, after = indexes[: indexes.index(begins)], indexes[indexes.index(begins) :]
    late = [index for index in after if type(events[index]) is Exchange and device_of(events[index])]
    return [*before, *late, *(index for index in after if index not in late)] if late else indexes


def points_lost_note(hand: int, points: float) -> Note:
    return Note(
        f"Points lost to decisions in hand {hand}: {points:.0f}", meta={HAND: hand, POINTS_LOST: round(points, 1)}
    )


def points_lost_by_hand(events: Sequence[Event]) -> dict[int, float]:
    by_hand = {}
    for meta in (event.meta for event in events if isinstance(event, Note) and event.meta):
        hand, points = meta.get(HAND), meta.get(POINTS_LOST)
        if type(hand) is int and isinstance(points, int | float) and 0 <= points <= MAX_NUMBER:
            by_hand[hand] = float(points)
    return by_hand


def unchecked_columns(game: Game) -> list[str]:
    headings = (game.meta or {}).get(UNCHECKED)
    return [str(heading) for heading in headings] if isinstance(headings, list) else []


def revision_of(game: Game) -> int:
    revision = (game.meta or {}).get(REVISION)
    return revision if isinstance(revision, int) and was_imported(game.id) else 0


def without_pairing_marks(game: Game) -> Game:
    return replace(game, meta=without_mark(without_mark(game.meta, REVISION), DISTINCT))
