"""Whether rows of played cards fit their hand. A row is one player's cards, in the order that they were played."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from spades_log.game.position import Position
from spades_log.game.scoring import TrickCount

# By seat. Some may be missing.
Rows = Mapping[int, tuple[str, ...]]


class Place(NamedTuple):
    """A card in a row, counted from 0. That is also the number of tricks before it."""

    seat: int
    at: int


@dataclass(frozen=True)
class WrongLength:
    seat: int


@dataclass(frozen=True)
class NotInDeck:
    places: Sequence[Place]


@dataclass(frozen=True)
class StandsTwice:
    places: Sequence[Place]


@dataclass(frozen=True)
class NotAsHeld:
    """The row is not the hand that the draw, the deal and any swap give."""

    seat: int
    places: Sequence[Place]


@dataclass(frozen=True)
class NotAsRecorded:
    place: Place
    recorded: str


@dataclass(frozen=True)
class NotAllowed:
    """The rules ask for another card of the row: the one at `instead`."""

    place: Place
    instead: Place
    # Just before the card.
    position: Position


@dataclass(frozen=True)
class OtherWinner:
    trick: int
    winner: int
    recorded: int


@dataclass(frozen=True)
class OtherCount:
    count: TrickCount


Misfit = WrongLength | NotInDeck | StandsTwice | NotAsHeld | NotAsRecorded | NotAllowed | OtherWinner | OtherCount


class HandFacts(NamedTuple):
    """What the log says of a hand, apart from its rows."""

    # Before the first card, with no cards in it.
    start: Position
    # Where each card was at the first lead, as far as that is sure.
    holder: Mapping[str, int]
    # What was recorded card by card, or trick by trick.
    recorded_cards: Mapping[Place, str]
    recorded_winners: Sequence[int]
    # The counts that would agree with the table's.
    tricks_by_seat: Sequence[Sequence[int]]
    tricks_by_side: Sequence[Sequence[int]]

    def is_whole(self, rows: Rows) -> bool:
        return len(rows) == self.start.setup.seating.size


def first_misfit(facts: HandFacts, rows: Rows) -> Misfit | None:
    """The first thing that is wrong with the rows. The play and the count are checked only once every row is in."""
    misfit = _misfit_of_cards(facts, rows)
    if misfit or not facts.is_whole(rows):
        return misfit
    position = _played_legally(facts.start, rows)
    if isinstance(position, NotAllowed):
        return position
    for number, (played, recorded) in enumerate(zip(position.tricks, facts.recorded_winners, strict=False), 1):
        if played.winner != recorded:
            return OtherWinner(number, played.winner, recorded)
    count = TrickCount.of(position.setup.seating, position.won)
    counts = zip((*count.by_seat, *count.by_side), (*facts.tricks_by_seat, *facts.tricks_by_side), strict=True)
    return None if all(tricks in possible for tricks, possible in counts) else OtherCount(count)


def _played_legally(start: Position, rows: Rows) -> Position | NotAllowed:
    """The end of a hand in which each plays their row in turn, or the first card that the rules forbid."""
    position = _dealt(start, rows)
    while position.tricks_left:
        seat, trick = position.turn, len(position.tricks)
        card, allowed = rows[seat][trick], position.legal_plays()
        if card not in allowed:
            return NotAllowed(Place(seat, trick), Place(seat, rows[seat].index(allowed[0])), position)
        position = position.play(card)
    return position


def seats_at_fault(start: Position, rows: Rows) -> set[int]:
    """Who plays a card that the rules forbid, if each plays their row in turn."""
    position, seats = _dealt(start, rows), set()
    while position.tricks_left:
        card = rows[position.turn][len(position.tricks)]
        if card not in position.legal_plays():
            seats.add(position.turn)
        position = position.play(card)
    return seats


def played_out(start: Position, rows: Rows) -> Position:
    """The end of a hand in which each plays their row in turn, legal or not."""
    position = _dealt(start, rows)
    while position.tricks_left:
        position = position.play(rows[position.turn][len(position.tricks)])
    return position


def places_of(misfit: Misfit) -> Sequence[Place]:
    """The cards to look at first."""
    match misfit:
        case NotInDeck() | StandsTwice() | NotAsHeld():
            return misfit.places
        case NotAsRecorded():
            return [misfit.place]
        case NotAllowed(place, instead, position):
            lead = [Place(position.leader, place.at)] if position.current_trick else []
            return [*lead, place, instead]
        case OtherWinner(trick, winner, recorded):
            return [Place(winner, trick - 1), Place(recorded, trick - 1)]
    return []


def _dealt(start: Position, rows: Rows) -> Position:
    for seat, row in rows.items():
        start = start.with_cards(seat, row)
    return start


def _misfit_of_cards(facts: HandFacts, rows: Rows) -> Misfit | None:
    setup = facts.start.setup
    places: dict[str, list[Place]] = defaultdict(list)
    for seat, row in rows.items():
        if len(row) != setup.hand_size:
            return WrongLength(seat)
        for at, card in enumerate(row):
            places[card].append(Place(seat, at))
    for card, where in places.items():
        if card not in setup.deck.suit:
            return NotInDeck(where)
        if len(where) > 1:
            return StandsTwice(where)
    for seat, row in rows.items() if facts.holder else ():
        held = {card for card, holder in facts.holder.items() if holder == seat}
        strangers = [card for card in row if facts.holder.get(card, seat) != seat]
        if len(held) == setup.hand_size:
            strangers = [card for card in row if card not in held]
        if strangers or not held.issubset(row):
            return NotAsHeld(seat, [places[card][0] for card in strangers])
    for place, card in facts.recorded_cards.items():
        if place.seat in rows and rows[place.seat][place.at] != card:
            return NotAsRecorded(place, card)
        if card in places and places[card] != [place]:
            return NotAsHeld(places[card][0].seat, places[card])
    return None
