"""The search for the one slip that would make rows of played cards fit, the likeliest first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import NamedTuple

from spades_log.game.position import Position
from spades_log.game.seating import replaced
from spades_log.repair import row_fit
from spades_log.repair.plausibility import Plausibility
from spades_log.repair.prefilter import PlayStep
from spades_log.repair.row_fit import HandFacts, Misfit, Place, Rows, first_misfit, played_out

# What a camera thought that a card might be, each with its chance.
Guesses = Mapping[Place, Mapping[str, float]]

# The odds of one particular slip of each kind. They are judgements, and not counts from real tables.
_NEIGHBOURS_SWAPPED = 1.0
_OUT_OF_PLACE = 0.4
_BACKWARDS = 3.0
_OWNERS_SWAPPED = 3.0
_OTHER_LEADER = 2.0
_SIMILAR_CARD = 0.05
_ANY_CARD = 0.005
_GUESSED_CARD = 20.0
# Weighing a whole hand's play takes a few milliseconds.
_MOST_WEIGHED = 30
# The chances of a play are rough, so they count for less than they would if they were right.
_TRUST_IN_PLAUSIBILITY = 0.7


@dataclass(frozen=True)
class Swapped:
    place: Place
    other: Place


@dataclass(frozen=True)
class Moved:
    place: Place
    to: int


@dataclass(frozen=True)
class Backwards:
    seats: Sequence[int]


@dataclass(frozen=True)
class OwnersSwapped:
    seat: int
    other: int


@dataclass(frozen=True)
class Misread:
    place: Place
    card: str


@dataclass(frozen=True)
class LeftOut:
    place: Place
    card: str


@dataclass(frozen=True)
class OneTooMany:
    place: Place


@dataclass(frozen=True)
class OtherDealer:
    dealer: int


RowSlip = Swapped | Moved | Backwards | OwnersSwapped | Misread | LeftOut | OneTooMany | OtherDealer


class MendedRows(NamedTuple):
    slip: RowSlip
    rows: Rows
    odds: float
    # The camera thought of it too.
    is_guessed: bool = False
    # Other cards would do as well as the slip's own, so that one is only an example.
    is_card_open: bool = False


def mends_of(facts: HandFacts, rows: Rows, misfit: Misfit, guesses: Guesses) -> list[MendedRows]:
    """Each single slip after which the rows fit, the likeliest first."""
    candidates = sorted(_candidates(facts, rows, misfit, guesses), key=_rank)
    tried: set[object] = set()
    fitting: list[MendedRows] = []
    open_places: dict[Place, int] = {}
    for mend in candidates:
        key = tuple(sorted(mend.rows.items())), _start(facts, mend).leader
        place = mend.slip.place if isinstance(mend.slip, Misread | LeftOut) and not mend.is_guessed else None
        if key in tried or (place in open_places and fitting[open_places[place]].is_card_open):
            continue
        tried.add(key)
        if first_misfit(facts._replace(start=_start(facts, mend)), mend.rows):
            continue
        if place in open_places:
            fitting[open_places[place]] = fitting[open_places[place]]._replace(is_card_open=True)
            continue
        if place:
            open_places[place] = len(fitting)
        fitting.append(mend)
        if len(fitting) == _MOST_WEIGHED:
            break
    if len(fitting) < 2 or not facts.is_whole(rows):
        return fitting
    return sorted((_weighed(facts, mend) for mend in fitting), key=_rank)


def _rank(mend: MendedRows) -> tuple[bool, float]:
    return not mend.is_guessed, -mend.odds


def _start(facts: HandFacts, mend: MendedRows) -> Position:
    if isinstance(mend.slip, OtherDealer):
        return facts.start.with_leader(facts.start.setup.opener(mend.slip.dealer))
    return facts.start


def _weighed(facts: HandFacts, mend: MendedRows) -> MendedRows:
    """Weigh a mend by how ordinary a play it leaves."""
    start, holder = _start(facts, mend), {card: seat for seat, row in mend.rows.items() for card in row}
    steps = [PlayStep(0, card, seat) for seat, card in played_out(start, mend.rows).plays]
    chance = Plausibility(start, holder, list(mend.rows)).chance_of(steps)
    return mend._replace(odds=mend.odds * chance**_TRUST_IN_PLAUSIBILITY)


def _candidates(facts: HandFacts, rows: Rows, misfit: Misfit, guesses: Guesses) -> Iterator[MendedRows]:
    every_place = [Place(seat, at) for seat, row in rows.items() for at in range(len(row))]
    match misfit:
        case row_fit.WrongLength(seat):
            yield from _other_lengths(facts, rows, seat)
        case row_fit.NotInDeck(places) | row_fit.StandsTwice(places):
            yield from _misread(facts, rows, places, guesses)
        case row_fit.NotAsHeld(seat, places):
            own_places = [place for place in every_place if place.seat == seat]
            yield from _misread(facts, rows, places or own_places, guesses)
            yield from _misread_as_each_other(rows, guesses)
            yield from _other_owners(facts, rows)
        case _:
            yield from _misread(facts, rows, every_place, guesses)
            yield from _misread_as_each_other(rows, guesses)
            yield from _other_owners(facts, rows)
            yield from _backwards(rows)
            yield from _other_dealers(facts, rows)
            # A change among later cards would leave a forbidden card as it is.
            latest = misfit.place.at if isinstance(misfit, row_fit.NotAllowed) else facts.start.setup.hand_size
            yield from _other_orders(rows, latest)


def _other_orders(rows: Rows, latest: int) -> Iterator[MendedRows]:
    for seat, row in rows.items():
        for at, to in permutations(range(len(row)), 2):
            distance = abs(to - at)
            if min(at, to) > latest:
                continue
            if at < to:
                odds = _NEIGHBOURS_SWAPPED if distance == 1 else _OUT_OF_PLACE / distance**3
                swapped = replaced(replaced(row, at, row[to]), to, row[at])
                yield MendedRows(Swapped(Place(seat, at), Place(seat, to)), {**rows, seat: swapped}, odds)
            if distance > 1:
                rest = (*row[:at], *row[at + 1 :])
                moved = (*rest[:to], row[at], *rest[to:])
                yield MendedRows(Moved(Place(seat, at), to), {**rows, seat: moved}, _OUT_OF_PLACE / distance**2)


def _backwards(rows: Rows) -> Iterator[MendedRows]:
    for size in range(1, len(rows) + 1):
        for seats in combinations(sorted(rows), size):
            odds = _BACKWARDS if size in (1, len(rows)) else _BACKWARDS / 10
            yield MendedRows(Backwards(seats), {**rows, **{seat: rows[seat][::-1] for seat in seats}}, odds)


def _other_owners(facts: HandFacts, rows: Rows) -> Iterator[MendedRows]:
    for seat, other in combinations(facts.start.setup.seating.seats, 2):
        owner = {seat: other, other: seat}
        if seat in rows or other in rows:
            exchanged = {owner.get(given, given): row for given, row in rows.items()}
            slip = OwnersSwapped(seat, other) if seat in rows else OwnersSwapped(other, seat)
            yield MendedRows(slip, exchanged, _OWNERS_SWAPPED)


def _other_dealers(facts: HandFacts, rows: Rows) -> Iterator[MendedRows]:
    setup = facts.start.setup
    if facts.is_whole(rows) and not setup.opening_card and not facts.recorded_cards:
        for dealer in setup.seating.seats:
            if setup.opener(dealer) != facts.start.leader:
                yield MendedRows(OtherDealer(dealer), rows, _OTHER_LEADER)


def _spare_cards(facts: HandFacts, rows: Rows, seat: int) -> list[str]:
    """The cards that are in no row, and may be this player's."""
    used = {card for row in rows.values() for card in row}
    return [card for card in facts.start.setup.deck.cards if card not in used and facts.holder.get(card, seat) == seat]


def _misread(facts: HandFacts, rows: Rows, places: Sequence[Place], guesses: Guesses) -> Iterator[MendedRows]:
    spare = {seat: _spare_cards(facts, rows, seat) for seat in rows}
    for place in places:
        row = rows[place.seat]
        for card in spare[place.seat]:
            chance = guesses.get(place, {}).get(card, 0)
            is_similar = card[0] == row[place.at][0] or card[1] == row[place.at][1]
            odds = chance * _GUESSED_CARD + (_SIMILAR_CARD if is_similar else _ANY_CARD)
            mended = {**rows, place.seat: replaced(row, place.at, card)}
            yield MendedRows(Misread(place, card), mended, odds, is_guessed=chance > 0)


def _misread_as_each_other(rows: Rows, guesses: Guesses) -> Iterator[MendedRows]:
    """Where the whole deck is dealt, and the camera names no card twice, its misreadings come in pairs."""
    place_of = {card: Place(seat, at) for seat, row in rows.items() for at, card in enumerate(row)}
    for place, chances in guesses.items():
        for card, chance in chances.items():
            other = place_of.get(card, place)
            if other != place and chance > 0:
                mended = {**rows, place.seat: replaced(rows[place.seat], place.at, card)}
                mended[other.seat] = replaced(mended[other.seat], other.at, rows[place.seat][place.at])
                yield MendedRows(Swapped(*sorted((place, other))), mended, chance * _GUESSED_CARD, is_guessed=True)


def _other_lengths(facts: HandFacts, rows: Rows, seat: int) -> Iterator[MendedRows]:
    row, size = rows[seat], facts.start.setup.hand_size
    if len(row) == size + 1:
        for at in range(len(row)):
            yield MendedRows(OneTooMany(Place(seat, at)), {**rows, seat: (*row[:at], *row[at + 1 :])}, 1)
    # Until every row is in, nothing says where a missing card goes.
    if len(row) == size - 1 and facts.is_whole(rows):
        for card in _spare_cards(facts, rows, seat):
            for at in range(size):
                yield MendedRows(LeftOut(Place(seat, at), card), {**rows, seat: (*row[:at], card, *row[at:])}, 1)
