"""One game's cells, read as bids, tricks and written figures."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from spades_log.game.cards import TRICKS
from spades_log.game.errors import SpadesError
from spades_log.game.events import Bid
from spades_log.game.seating import Seating
from spades_log.game.words import fold
from spades_log.sheets import values
from spades_log.sheets.games import Cell, Entry, SheetGame, SheetHand
from spades_log.sheets.people import resolve, seating_from

T = TypeVar("T")
_UNMARKED = ("", "0", "n", "no", "false")
WRITTEN = ("total", "score", "points", "bags")


@dataclass
class ReadHand:
    row: int
    dealer: str | None = None
    bids: list[Bid] = field(default_factory=list)
    tricks: dict[str, int] = field(default_factory=dict)
    # For each kind of column and each side, the figure and its row.
    written: dict[tuple[str, int], tuple[int, int]] = field(default_factory=dict)


class GameReader:
    def __init__(self, game: SheetGame, given: Seating | None) -> None:
        self.game, self.sheet, self._named_by_user = game, game.sheet, given is not None
        self._rows = [hand for _, hand in sorted(game.hands.items())]
        while self._rows and self._is_unplayed(self._rows[-1]):
            self._rows.pop()
        entries = [entry for hand in self._rows for entry in hand.entries.values()]
        self.bidders = {fold(entry.name): entry for entry in reversed(entries) if "bid" in entry.columns}
        self.carried_in: ReadHand | None = None
        self.hands: list[ReadHand] = []
        if self._rows:
            self.seating = given or self._at(Cell("", self._rows[0].row, None), lambda _: self._own_seating(entries))
            self._read_hands()

    def _own_seating(self, entries: list[Entry]) -> Seating:
        bidders = [self.bidders[key] for key in dict.fromkeys(fold(e.name) for e in entries) if key in self.bidders]
        return seating_from(bidders, [entry for entry in entries if "bid" not in entry.columns])

    def _at(self, cell: Cell, read: Callable[[str], T]) -> T:
        try:
            return read(cell.text)
        except SpadesError as error:
            raise self.sheet.error(cell.row, cell.column, error.message) from None

    def _is_unplayed(self, hand: SheetHand) -> bool:
        """Formulas fill the hands to come with 0 or 13 tricks, and a last row may sum the columns."""
        if not hand.has("bid"):
            return all(entry.cell("tricks").text in ("", "0", str(TRICKS)) for entry in hand.entries.values())
        if all(entry.cell(role).text in ("", "0") for entry in hand.entries.values() for role in ("bid", "tricks")):
            return hand.has("tricks")
        tricks = [values.maybe_number(entry.cell("tricks").text) or 0 for entry in hand.entries.values()]
        earlier = [other for other in self._rows if other is not hand] if sum(tricks) >= 2 * TRICKS else []
        sums = [
            sum(
                values.maybe_number(other.entries[key].cell("tricks").text) or 0
                for other in earlier
                if key in other.entries
            )
            for key in hand.entries
        ]
        return bool(earlier) and sums == tricks

    def _read_hands(self) -> None:
        for hand in self._rows:
            if hand.has("bid", "tricks"):
                self.hands.append(self._hand(hand, is_last=hand is self._rows[-1]))
            elif not self.hands:
                self.carried_in = self._with_written(ReadHand(hand.row), hand)
            elif figures := self._with_written(ReadHand(hand.row), hand).written:
                before = self.hands[-1].written
                if any(figure != before.get(key, (None,))[0] and figure for key, (figure, _) in figures.items()):
                    message = "This row has a score but no bids or tricks. Fill them in, or add the score to its hand."
                    raise self.sheet.error(hand.row, None, message)

    def _owner(self, entry: Entry) -> str | None:
        """Whose columns these are. A column such as `Score difference` is nobody's."""
        try:
            return self._at(entry.cell("bid"), lambda _: resolve(entry.name, self.seating, self._named_by_user))
        except SpadesError:
            is_team = self.seating.partnered and not entry.columns.keys().isdisjoint(WRITTEN)
            if "bid" in entry.columns or is_team:
                raise
            return None

    def _hand(self, hand: SheetHand, is_last: bool) -> ReadHand:
        read = ReadHand(hand.row)
        if hand.dealer:
            read.dealer = self._at(hand.dealer, self._player)
        in_progress = is_last and not hand.has("tricks")
        for key, bidder in self.bidders.items():
            if key not in hand.entries and not in_progress:
                raise self.sheet.error(hand.row, None, f"This hand has no row for {bidder.name}. Add it.")
        for entry in hand.entries.values():
            if owner := self._owner(entry):
                bid, tricks = self._bid_cell(entry, owner), entry.cell("tricks")
                if bid.text:
                    read.bids += self._at(bid, partial(self._bids, owner))
                if tricks.text:
                    read.tricks[owner] = self._at(tricks, values.trick_count)
        if in_progress:
            return read
        self._check_whole(hand, read)
        return self._with_written(read, hand)

    def _bid_cell(self, entry: Entry, owner: str) -> Cell:
        """The bid, with what a Nil or Blind column beside it adds."""
        bid = entry.cell("bid")
        marks = {role: cell for role in ("nil", "blind") if fold((cell := entry.cell(role)).text) not in _UNMARKED}
        if not marks:
            return bid
        if (team := self.seating.team(owner)) is not None:
            mark, example = next(iter(marks.values())), self.seating.players[self.seating.members[team][1]]
            raise self.sheet.error(
                mark.row, mark.column, f"Write a team's Nil in its bid instead, as in 4+N {example}."
            )
        if bid.text and any(part.bid for part in self._at(bid, values.bids)):
            raise self.sheet.error(
                bid.row, bid.column, f"This bid is {bid.text}, but it is marked as a Nil. Correct one."
            )
        is_blind = "blind" in marks or re.match("blind|double|[bd]n", fold(marks["nil"].text))
        return bid._replace(text="BN" if is_blind else bid.text or "N")

    def _player(self, name: str) -> str:
        player = resolve(name, self.seating, self._named_by_user)
        if self.seating.team(player) is not None:
            raise SpadesError(f"{player} is a team. Name the player.")
        return player

    def _bids(self, owner: str, text: str) -> list[Bid]:
        parts, team = values.bids(text), self.seating.team(owner)
        if team is None:
            if len(parts) > 1 or parts[0].partner:
                raise values.not_a_bid(text)
            return [Bid(player=owner, bid=parts[0].bid, blind=parts[0].blind)]
        contract = sum(part.bid for part in parts)
        if contract > TRICKS:
            raise values.not_a_bid(text)
        bids = [Bid(side=owner, bid=contract)] if contract else []
        for nil in (part for part in parts if not part.bid):
            if nil.partner is None or self.seating.side(partner := self._player(nil.partner)) != team:
                example = self.seating.players[self.seating.members[team][1]]
                raise SpadesError(f"Say which of {owner} bid Nil, as in 4+N {example}.")
            bids.append(Bid(player=partner, bid=0, blind=nil.blind))
        return bids

    def _check_whole(self, hand: SheetHand, read: ReadHand) -> None:
        seating, by_owner = self.seating, {self._owner(entry): entry for entry in hand.entries.values()}
        for role, given in (("bid", {bid.player or bid.side for bid in read.bids}), ("tricks", set(read.tricks))):
            for side, members in enumerate(seating.members):
                missing = [seating.players[seat] for seat in members if seating.players[seat] not in given]
                if missing and seating.sides[side] not in given:
                    name = (
                        missing[0] if role in getattr(by_owner.get(missing[0]), "columns", ()) else seating.sides[side]
                    )
                    cell = by_owner[name].cell(role) if name in by_owner else Cell("", hand.row, None)
                    what = "bid" if role == "bid" else "count of tricks"
                    raise self.sheet.error(
                        cell.row, cell.column, f"There is no {what} for {name}. Fill it in; a 0 too."
                    )
        for bid in read.bids:
            if bid.player and not bid.bid and bid.player not in read.tricks:
                team = seating.side(bid.player)
                partners = {seating.players[seat] for seat in seating.members[team]}
                if read.tricks[seating.sides[team]] and partners.isdisjoint(read.tricks):
                    message = f"A Nil needs the bidder's own tricks. Give them in a column '{bid.player} tricks'."
                    raise self.sheet.error(hand.row, None, message)

    def _with_written(self, read: ReadHand, hand: SheetHand) -> ReadHand:
        for entry in hand.entries.values():
            owner = self._owner(entry)
            for role in WRITTEN:
                if owner and (cell := entry.cell(role)).text:
                    figure, side = self._at(cell, values.figure), self.seating.side(owner)
                    if read.written.setdefault((role, side), (figure, cell.row))[0] != figure:
                        message = f"The partners of {self.seating.sides[side]} have different figures. Check --players."
                        raise self.sheet.error(cell.row, cell.column, message)
        return read
