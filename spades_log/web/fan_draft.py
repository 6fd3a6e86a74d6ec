"""Cards that were photographed or tapped, and are still being checked.

The phone keeps the draft, and sends it with its latest edits whenever it asks for a screen. So it is not in the
page's address or history, in the computer's files, or on another device.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel

from spades_log.game.cards import format_card
from spades_log.game.fields import Card

# Fewer cards than this, lying together, are not someone's fan.
_SMALLEST_FAN = 3


class DraftCard(BaseModel):
    # None where a card was seen but not read.
    card: Card | None = None
    sure: bool = False
    # The reader's, the likeliest first, with their chances.
    guesses: dict[Card, float] = {}
    is_tapped: bool = False

    @classmethod
    def tapped(cls, card: str) -> "DraftCard":
        return cls(card=card, sure=True, is_tapped=True)

    @property
    def chance(self) -> float:
        return 1 if self.is_tapped else self.guesses.get(self.card or "", 0)


Row = list[DraftCard]


class Draft(BaseModel):
    # By seat.
    rows: dict[int, Row] = {}
    # Fans that nobody has said whose they are. The first is the one that is asked about.
    unclaimed: list[Row] = []
    # What the last edit did that was not asked for.
    notes: list[str] = []


class Edit(BaseModel):
    """One tap, or one photo. `who` is a seat, and `at` and `to` are places in its row."""

    do: Literal[
        "photo", "claim", "unclaim", "drop", "add", "insert", "put", "move", "remove", "reverse", "clear", "mend"
    ]
    who: int = 0
    at: int = 0
    to: int = 0
    card: Card | None = None
    fans: list[Row] = []
    rows: dict[int, list[Card | None]] = {}


class Known(NamedTuple):
    """What the game, as this device may know it, says about the hand."""

    hand_size: int
    deck: Sequence[str]
    # Whose cards are wanted.
    seats: Sequence[int]
    # Whose each card is, as far as that was entered. A card that was thrown away is nobody's.
    owner: Mapping[str, int | None]
    # The rows that are already in the log. One that is still hidden on another phone is empty.
    saved_rows: Mapping[int, Sequence[str]]
    # It is one player's hand, in any order, and not the cards as they were played.
    is_own_hand: bool

    def could_hold(self, seat: int, card: str) -> bool:
        if card in self.owner:
            return self.owner[card] == seat
        return card in self.deck and list(self.owner.values()).count(seat) < self.hand_size


def cards_in(row: Row) -> list[str]:
    return [each.card for each in row if each.card]


class DraftEditor:
    """Applies edits to a draft, and sees to it that no card is in its rows twice."""

    def __init__(self, draft: Draft, known: Known) -> None:
        self.draft, self.known = draft, known
        draft.rows = {seat: row for seat, row in draft.rows.items() if seat in known.seats}
        # A change of rules can take a card out of the deck.
        for row in (*draft.rows.values(), *draft.unclaimed):
            self._keep_to_the_deck(row)

    def row(self, seat: int) -> Row:
        """Give a player's row: the draft's, or else the one in the log."""
        if self.draft.rows.get(seat):
            return self.draft.rows[seat]
        return [DraftCard.tapped(card) for card in self.known.saved_rows.get(seat, ())]

    @property
    def cards_in_rows(self) -> set[str]:
        return {card for seat in self.known.seats for card in cards_in(self.row(seat))}

    @property
    def seats_with_no_row(self) -> list[int]:
        hidden = [seat for seat, row in self.known.saved_rows.items() if not row]
        return [seat for seat in self.known.seats if not self.row(seat) and seat not in hidden]

    def is_free_for(self, seat: int, card: str) -> bool:
        return card not in self.cards_in_rows and self.known.could_hold(seat, card)

    def owner_by_cards(self, fan: Row) -> int | None:
        """Say whose a fan is, if it is a new photo of their row, or has cards that were entered as theirs."""
        for seat in self.known.seats:
            if _are_alike(fan, self.row(seat)):
                return seat
        owners = [self.known.owner.get(each.card or "") for each in fan if each.sure]
        seats = [seat for seat in self.known.seats if seat in owners and self._could_hold_most(seat, fan)]
        return max(seats, key=owners.count, default=None)

    def _could_hold_most(self, seat: int, fan: Row) -> bool:
        cards = cards_in(fan)
        return 2 * sum(self.known.could_hold(seat, card) for card in cards) > len(cards)

    def apply(self, edit: Edit) -> None:
        """Make an edit. One that no longer fits the draft does nothing."""
        self.draft.notes = []
        if edit.do == "photo":
            self._take_photo(edit.fans)
        elif edit.do == "drop":
            del self.draft.unclaimed[:1]
        elif edit.do == "mend":
            self._mend(edit.rows)
        elif edit.who in self.known.seats and edit.card in (None, *self.known.deck):
            self._edit_row(edit)

    def _edit_row(self, edit: Edit) -> None:
        seat, row = edit.who, self.row(edit.who)
        is_at_a_card = edit.at in range(len(row))
        tapped = DraftCard.tapped(edit.card) if edit.card else None
        match edit.do:
            case "claim" if self.draft.unclaimed:
                self._claim(seat)
                self._claim_the_last()
                return
            case "unclaim" if self.draft.rows.get(seat):
                self.draft.unclaimed.insert(0, self.draft.rows.pop(seat))
                return
            case "clear":
                self.draft.rows.pop(seat, None)
                return
            case "reverse":
                row = row[::-1]
            case "add" | "insert" if tapped:
                at = len(row) if edit.do == "add" else edit.at
                before, after = ([each for each in part if each.card != edit.card] for part in (row[:at], row[at:]))
                row = [*before, tapped, *after]
            case "put" if tapped and is_at_a_card:
                tapped.guesses = row[edit.at].guesses
                row[edit.at] = tapped
            case "move" if is_at_a_card:
                row.insert(edit.to, row.pop(edit.at))
            case "remove" if is_at_a_card:
                del row[edit.at]
            case _:
                return
        self.draft.rows[seat] = row
        if tapped:
            self._take_from_the_others(tapped)

    def _take_photo(self, fans: list[Row]) -> None:
        for fan in fans:
            self._keep_to_the_deck(fan)
        fans = sorted(fans, key=len, reverse=True)
        if self.known.is_own_hand:
            kept = self._parts_of_one_hand(fans)
            [seat] = self.known.seats
            self.draft.rows[seat] = [each for fan in kept for each in fan]
            if kept and not self._could_hold_most(seat, self.draft.rows[seat]):
                self.draft.notes.append("Most of these cards are in already, as someone else's. Is it the right fan?")
            self._check_against_the_log(seat)
        else:
            kept = [fan for fan in fans if len(fan) >= min(_SMALLEST_FAN, self.known.hand_size)]
            self.draft.unclaimed = list(kept)
            self._claim_the_last()
        left_out = sum(map(len, fans)) - sum(map(len, kept))
        if not kept:
            self.draft.notes.append("That photo shows no fan. Hold the cards so that each overlaps the one before.")
        elif self.known.is_own_hand and left_out >= self.known.hand_size:
            self.draft.notes.append("That photo has more than one hand. If this is not yours, take one of yours alone.")
        elif left_out:
            cards = "1 card that lay apart was" if left_out == 1 else f"{left_out} cards that lay apart were"
            self.draft.notes.append(f"{cards} left out.")

    def _parts_of_one_hand(self, fans: list[Row]) -> list[Row]:
        """Give the longest fan, and any others that fit in a hand with it, as when its suits are held apart."""
        kept = fans[:1]
        for fan in fans[1:]:
            if sum(map(len, kept)) + len(fan) <= self.known.hand_size:
                is_a_stray = len(fan) < _SMALLEST_FAN <= len(fans[0])
                kept.append([each.model_copy(update={"sure": False}) for each in fan] if is_a_stray else fan)
        return kept

    def _claim(self, seat: int) -> None:
        fan, before = self.draft.unclaimed.pop(0), self.draft.rows.get(seat, [])
        if self._is_the_rest_of(before, fan):
            self.draft.notes.append("These were put after the cards that were there already.")
            fan = before + fan
        elif before and not _are_alike(fan, before):
            # Two players' rows may have been taken for each other's.
            self.draft.unclaimed.insert(0, before)
        self.draft.rows[seat] = fan
        self._check_against_the_log(seat)
        for each in fan:
            self._settle_doubles_of(each, seat)

    def _claim_the_last(self) -> None:
        """Spare the question when one fan is left, and it can only be the one player's who has none."""
        if len(self.draft.unclaimed) != 1 or len(self.seats_with_no_row) != 1:
            return
        [fan], [seat] = self.draft.unclaimed, self.seats_with_no_row
        may_be_a_part = any(self._is_the_rest_of(row, fan) for row in self.draft.rows.values())
        if self.owner_by_cards(fan) in (None, seat) and not may_be_a_part:
            self._claim(seat)

    def _is_the_rest_of(self, row: Row, fan: Row) -> bool:
        return bool(row) and len(row) + len(fan) <= self.known.hand_size and not _are_alike(fan, row)

    def _mend(self, rows: Mapping[int, Sequence[str | None]]) -> None:
        """Take a repair's rows. A card that it moves stays as sure as it was, and one that it brings is doubtful."""
        before: dict[str | None, DraftCard] = {each.card: each for _, each in self._every_card() if each.card}
        for seat in self.known.seats:
            if seat in rows and list(rows[seat]) != [each.card for each in self.row(seat)]:
                self.draft.rows[seat] = [before.get(card) or DraftCard(card=card) for card in rows[seat]]
                self._keep_to_the_deck(self.draft.rows[seat])

    def _keep_to_the_deck(self, row: Row) -> None:
        for each in row:
            each.guesses = {card: chance for card, chance in each.guesses.items() if card in self.known.deck}
            if each.card not in self.known.deck:
                each.card, each.sure, each.is_tapped = None, False, False

    def _check_against_the_log(self, seat: int) -> None:
        """Doubt each card that was entered as another's. The log may be what is wrong, so a clear card stays."""
        for each in self.draft.rows[seat]:
            if each.card and not each.is_tapped and not self.known.could_hold(seat, each.card):
                if not each.sure:
                    each.card = self._next_guess(each, seat) or each.card
                each.sure = False

    def _settle_doubles_of(self, new: DraftCard, seat: int) -> None:
        """Leave a card that two photos show to the one that is surer of it, and doubt both."""
        for other_seat, other in self._doubles_of(new):
            if other.chance >= new.chance:
                self._give_up(new, seat)
                other.sure = other.is_tapped
                return
            self._give_up(other, other_seat)
            new.sure = new.is_tapped

    def _take_from_the_others(self, tapped: DraftCard) -> None:
        for seat, other in self._doubles_of(tapped):
            if not self.draft.rows.get(seat):
                self.draft.rows[seat] = self.row(seat)
                other = next(each for each in self.draft.rows[seat] if each.card == tapped.card)
            self._give_up(other, seat)

    def _give_up(self, each: DraftCard, seat: int) -> None:
        self.draft.notes.append(f"The {format_card(each.card or '')} came twice, so one of them is now marked.")
        each.card, each.sure, each.is_tapped = self._next_guess(each, seat), False, False

    def _next_guess(self, each: DraftCard, seat: int) -> str | None:
        return next((card for card in each.guesses if self.is_free_for(seat, card)), None)

    def _doubles_of(self, one: DraftCard) -> list[tuple[int, DraftCard]]:
        return [
            (seat, each) for seat, each in self._every_card() if one.card and each.card == one.card and each is not one
        ]

    def _every_card(self) -> Iterator[tuple[int, DraftCard]]:
        return ((seat, each) for seat in self.known.seats for each in self.row(seat))


def _are_alike(one: Row, other: Row) -> bool:
    """Whether most of the shorter row's cards are in the longer."""
    shared = set(cards_in(one)) & set(cards_in(other))
    return 2 * len(shared) > min(len(one), len(other))
