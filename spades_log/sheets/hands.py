"""One game's cells, read as bids, tricks and written figures."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar

from spades_log.game.bids import Bid, is_blind_beside_a_number, team_bidding
from spades_log.game.errors import SpadesError
from spades_log.game.events import BidEvent
from spades_log.game.setup import Setup, setup_for
from spades_log.game.words import fold
from spades_log.sheets import values
from spades_log.sheets.games import Cell, Entry, SheetGame, SheetHand
from spades_log.sheets.options import SheetOptions
from spades_log.sheets.people import names_from, resolve

T = TypeVar("T")
# Unplayed rows are set aside before it is known who plays, and so how large a hand is.
_USUAL_HAND = 13
_HAND_SIZES = (_USUAL_HAND, 17, 18)
_IF_NOT_PARTNERS = "If everyone played alone, add --rule solo=true. Otherwise check --players."
_UNMARKED = ("", "0", "n", "no", "false")
WRITTEN = ("total", "score", "points", "bags")


class Written(NamedTuple):
    figure: int
    row: int


@dataclass
class ReadHand:
    row: int
    dealer: str | None = None
    bids: list[BidEvent] = field(default_factory=list)
    tricks: dict[str, int] = field(default_factory=dict)
    # By the column's role, and the side.
    written: dict[tuple[str, int], Written] = field(default_factory=dict)


class GameReader:
    """If the game has no hands, it has no `setup` either."""

    def __init__(self, game: SheetGame, options: SheetOptions) -> None:
        self.game = game
        self.sheet = game.sheet
        self.carried_in: ReadHand | None = None
        self.hands: list[ReadHand] = []
        self._named_by_user = options.names is not None
        self._rows = [hand for _, hand in sorted(game.hands.items())]
        while self._rows and self._is_unplayed(self._rows[-1]):
            self._rows.pop()
        if not self._rows:
            return
        self._bidders = self._bidders_in_order()
        self.setup = self._at(Cell("", self._rows[0].row, None), lambda _: self._setup_from(options))
        self._seating = self.setup.seating
        self._hand_size = self.setup.hand_size
        self._read_hands()

    def _bidders_in_order(self) -> dict[str, Entry]:
        """Each bidder's first entry."""
        bidders: dict[str, Entry] = {}
        for hand in self._rows:
            for key, entry in hand.entries.items():
                if "bid" in entry.columns:
                    bidders.setdefault(key, entry)
        return bidders

    def _setup_from(self, options: SheetOptions) -> Setup:
        if options.names:
            return setup_for(options.names, options.rules)
        others = [entry for hand in self._rows for entry in hand.entries.values() if "bid" not in entry.columns]
        names = names_from(list(self._bidders.values()), others, options.rules.get("solo", False))
        return setup_for(names, options.rules_for(names) if options.rules_for else options.rules)

    def _at(self, cell: Cell, read: Callable[[str], T]) -> T:
        try:
            return read(cell.text)
        except SpadesError as error:
            raise self.sheet.error(cell.row, cell.column, error.message) from None

    def _is_unplayed(self, hand: SheetHand) -> bool:
        """Formulas fill the hands to come with no tricks or all of them, and a last row may sum the columns."""
        if not hand.has("bid"):
            counts = [entry.cell("tricks").text for entry in hand.entries.values()]
            return all(count in ("", "0") or _is_every_trick(count) for count in counts)
        if all(entry.cell(role).text in ("", "0") for entry in hand.entries.values() for role in ("bid", "tricks")):
            return hand.has("tricks")
        return self._sums_the_tricks(hand)

    def _sums_the_tricks(self, last: SheetHand) -> bool:
        def tricks(hand: SheetHand, key: str) -> int:
            entry = hand.entries.get(key)
            return (values.maybe_number(entry.cell("tricks").text) if entry else None) or 0

        if sum(tricks(last, key) for key in last.entries) < 2 * _USUAL_HAND:
            return False
        earlier = [hand for hand in self._rows if hand is not last]
        return all(tricks(last, key) == sum(tricks(hand, key) for hand in earlier) for key in last.entries)

    def _read_hands(self) -> None:
        for hand in self._rows:
            if hand.has("bid", "tricks"):
                self.hands.append(self._hand(hand, is_last=hand is self._rows[-1]))
            elif not self.hands:
                self.carried_in = self._with_written(ReadHand(hand.row), hand)
            elif self._changes_the_score(hand):
                message = "This row has a score but no bids or tricks. Fill them in, or add the score to its hand."
                raise self.sheet.error(hand.row, None, message)

    def _changes_the_score(self, hand: SheetHand) -> bool:
        before = self.hands[-1].written
        for key, written in self._with_written(ReadHand(hand.row), hand).written.items():
            if written.figure and (key not in before or written.figure != before[key].figure):
                return True
        return False

    def _owner(self, entry: Entry) -> str | None:
        """Whose columns these are. A column such as `Score difference` is nobody's."""
        try:
            return self._at(entry.cell("bid"), lambda _: resolve(entry.name, self._seating, self._named_by_user))
        except SpadesError:
            is_team = self._seating.partnered and not entry.columns.keys().isdisjoint(WRITTEN)
            if "bid" in entry.columns or is_team:
                raise
            return None

    def _hand(self, hand: SheetHand, is_last: bool) -> ReadHand:
        read = ReadHand(hand.row)
        if hand.dealer:
            read.dealer = self._at(hand.dealer, self._player)
        in_progress = is_last and not hand.has("tricks")
        for key, bidder in self._bidders.items():
            if key not in hand.entries and not in_progress:
                raise self.sheet.error(hand.row, None, f"This hand has no row for {bidder.name}. Add it.")
        for entry in hand.entries.values():
            if owner := self._owner(entry):
                bid, tricks = self._bid_cell(entry, owner), entry.cell("tricks")
                if bid.text:
                    read.bids += self._at(bid, partial(self._bids, owner))
                if tricks.text:
                    read.tricks[owner] = self._at(tricks, partial(values.trick_count, hand_size=self._hand_size))
        read.bids = [self._as_team_bid(bid, read.bids) for bid in read.bids]
        if in_progress:
            return read
        if self.setup.rules.bids_itself(len(self.hands) + 1):
            # A pad often has the tricks in the column for bids too.
            read.bids = [bid for bid in read.bids if bid.value != Bid(read.tricks.get(bid.bidder, -1))]
        else:
            self._check_everyone_has(hand, "bid", {bid.bidder for bid in read.bids})
        self._check_tricks(hand, read)
        return self._with_written(read, hand)

    def _as_team_bid(self, bid: BidEvent, row: list[BidEvent]) -> BidEvent:
        """A player's blind number is the whole team's."""
        team = team_bidding(self._seating, bid.bidder, bid.value)
        bids = {other.bidder: other.value for other in row}
        if team is None or is_blind_beside_a_number(self._seating, bid.bidder, bids):
            return bid
        return BidEvent(side=self._seating.side_names[team], bid=bid.bid, blind=bid.blind)

    def _bid_cell(self, entry: Entry, owner: str) -> Cell:
        """The bid, with what a Nil or Blind column beside it adds."""
        bid = entry.cell("bid")
        marks = {role: entry.cell(role) for role in ("nil", "blind") if fold(entry.cell(role).text) not in _UNMARKED}
        if not marks:
            return bid
        if marks.keys() == {"blind"} and values.maybe_number(bid.text):
            return bid._replace(text=f"blind {values.maybe_number(bid.text)}")
        if (team := self._seating.team_named(owner)) is not None:
            mark, example = next(iter(marks.values())), self._seating.players[self._seating.members[team][1]]
            raise self.sheet.error(
                mark.row, mark.column, f"Write a team's Nil in its bid instead, as in 4+N {example}."
            )
        if bid.text and any(not part.bid.is_nil for part in self._at(bid, partial(values.bids, setup=self.setup))):
            raise self.sheet.error(
                bid.row, bid.column, f"This bid is {bid.text}, but it is marked as a Nil. Correct one."
            )
        is_blind = "blind" in marks or re.match("blind|double|[bd]n", fold(marks["nil"].text))
        if is_blind:
            return bid._replace(text="BN")
        return bid._replace(text=bid.text or "N")

    def _player(self, name: str) -> str:
        return self._seating.player_named(resolve(name, self._seating, self._named_by_user))

    def _bids(self, owner: str, text: str) -> list[BidEvent]:
        parts, team = values.bids(text, self.setup), self._seating.team_named(owner)
        if team is None:
            (bid, partner), *more = parts
            if partner or more:
                raise values.not_a_bid(text, self._hand_size)
            return [BidEvent(player=owner, bid=bid.tricks, blind=bid.blind)]
        contract = sum(part.bid.tricks for part in parts)
        if contract > self._hand_size:
            raise values.not_a_bid(text, self._hand_size)
        blind = any(part.bid.is_blind_number for part in parts)
        bids = [BidEvent(side=owner, bid=contract, blind=blind)] if contract else []
        for bid, partner in parts:
            if bid.is_nil:
                bids.append(BidEvent(player=self._nil_bidder(team, partner), bid=0, blind=bid.blind))
        return bids

    def _nil_bidder(self, team: int, named: str | None) -> str:
        player = self._player(named) if named else None
        if player is None or self._seating.side_named(player) != team:
            example = self._seating.players[self._seating.members[team][1]]
            raise SpadesError(f"Say which of {self._seating.side_names[team]} bid Nil, as in 4+N {example}.")
        return player

    def _check_tricks(self, hand: SheetHand, read: ReadHand) -> None:
        self._check_everyone_has(hand, "tricks", set(read.tricks))
        seating = self._seating
        for bid in read.bids:
            if bid.player and bid.value.is_nil and bid.player not in read.tricks:
                team = seating.side_named(bid.player)
                partners = {seating.players[seat] for seat in seating.members[team]}
                if read.tricks[seating.side_names[team]] and partners.isdisjoint(read.tricks):
                    message = f"A Nil needs the bidder's own tricks. Give them in a column '{bid.player} tricks'."
                    raise self.sheet.error(hand.row, None, message)

    def _check_everyone_has(self, hand: SheetHand, role: str, given: set[str]) -> None:
        """Each side needs its own figure, or one for each of its players."""
        seating = self._seating
        for side_name, members in zip(seating.side_names, seating.members, strict=True):
            missing = [seating.players[seat] for seat in members if seating.players[seat] not in given]
            if not missing or side_name in given:
                continue
            by_owner = {self._owner(entry): entry for entry in hand.entries.values()}
            has_own_column = missing[0] in by_owner and role in by_owner[missing[0]].columns
            name = missing[0] if has_own_column else side_name
            cell = by_owner[name].cell(role) if name in by_owner else Cell("", hand.row, None)
            what = "bid" if role == "bid" else "count of tricks"
            advice = "Fill it in; a 0 too."
            if role == "bid" and not given and not self.hands:
                advice = "Fill it in, or if your first hand bids itself, add --rule first_hand=itself."
            raise self.sheet.error(cell.row, cell.column, f"There is no {what} for {name}. {advice}")

    def _with_written(self, read: ReadHand, hand: SheetHand) -> ReadHand:
        for entry in hand.entries.values():
            owner = self._owner(entry)
            for role in WRITTEN:
                if owner and (cell := entry.cell(role)).text:
                    figure, side = self._at(cell, values.figure), self._seating.side_named(owner)
                    if read.written.setdefault((role, side), Written(figure, cell.row)).figure != figure:
                        team = self._seating.side_names[side]
                        message = f"The partners of {team} have different figures. {_IF_NOT_PARTNERS}"
                        raise self.sheet.error(cell.row, cell.column, message)
        return read


def _is_every_trick(cell: str) -> bool:
    return values.maybe_number(cell) in _HAND_SIZES
