"""One hand's cells, read as bids, tricks and written figures. A cell counts as read only once it has been used."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar

from spades_log.errors import SpadesError
from spades_log.game.bids import Bid, team_bidding
from spades_log.game.setup import Setup
from spades_log.log.events import BidEvent, Substitute, Tally
from spades_log.sheets.interpret.people import resolve
from spades_log.sheets.layout.lines import Line, PlayerCells
from spades_log.sheets.read import values
from spades_log.sheets.read.cell_errors import ErrorCollector, combined
from spades_log.sheets.read.grid import Cell, Worksheet
from spades_log.sheets.read.headings import SCORES, WRITTEN
from spades_log.text import fold, quoted

T = TypeVar("T")
# A line's cells, each with the player or team whose they are.
Owned = Sequence[tuple[str, PlayerCells]]
_IF_NOT_PARTNERS = "If everyone played alone, add --rule solo=true. Otherwise check --players."
_FILL_IT_IN = "Fill it in; a 0 too."
_UNMARKED = ("", "0", "n", "no", "false")


class Written(NamedTuple):
    figure: int
    row: int


@dataclass
class ReadHand:
    place: Cell
    dealer: str | None = None
    bids: list[BidEvent] = field(default_factory=list)
    # None while the hand is in progress.
    tally: Tally | None = None
    # By the column's role, and the side.
    written: dict[tuple[str, int], Written] = field(default_factory=dict)
    # The sheet skips its number.
    is_missing: bool = False
    may_open_a_game: bool = False
    substitutes: Sequence[Substitute] = ()
    # The cell that may name the game's winner.
    winner: Cell | None = None

    def is_thrown_in(self, setup: Setup) -> bool:
        return bool(self.bids) and setup.rules.is_too_low(sum(bid.bid for bid in self.bids))

    @property
    def row(self) -> int:
        return self.place.row


class HandReader:
    def __init__(self, sheet: Worksheet, setup: Setup, named_by_user: bool) -> None:
        self._sheet, self._setup, self._seating = sheet, setup, setup.seating
        self._named_by_user = named_by_user
        self._owners: dict[str, str | None] = {}
        # The cells that have been used, and the headings of scores that are nobody's.
        self.used: list[Cell] = []
        self.unplaced: list[str] = []

    @property
    def setup(self) -> Setup:
        """The setup, with every substitute who has been read so far."""
        return self._setup._replace(seating=self._seating)

    def scratch_copy(self) -> "HandReader":
        """A reader with the same players. What it reads does not count as read."""
        return HandReader(self._sheet, self.setup, self._named_by_user)

    def hand(self, line: Line, number: int, in_progress: bool) -> ReadHand:
        read = ReadHand(line.place, may_open_a_game=line.after_gap and line.number_cell is None)
        self.used += line.labels
        read.winner, read.substitutes = line.winner, [self._seat(each, line) for each in line.substitutes]
        problems = ErrorCollector()
        if line.dealer:
            with problems:
                read.dealer = self._use(line.dealer, self._player)
        owned = [(owner, player) for player in line.players.values() if (owner := self._owner(player, line))]
        tricks: dict[str, int] = {}
        for owner, player in owned:
            self.used += [cell for cell in player.cells.values() if values.is_blank(cell.text)]
            with problems:
                if (cell := self._bid_cell(player, owner)).text:
                    read.bids += self._use(cell, partial(self._bids, owner))
            with problems:
                if (cell := player.cell("tricks")).text and values.nil_result(cell.text) is None:
                    tricks[owner] = self._use(cell, self._trick_count)
        read.bids = [self._as_team_bid(bid, read.bids) for bid in read.bids]
        if in_progress:
            problems.raise_any()
            return read
        if self._setup.rules.bids_itself(number):
            # A pad often has the tricks in the column for bids too.
            read.bids = [bid for bid in read.bids if bid.value != Bid(tricks.get(bid.bidder, -1))]
        else:
            problems.errors += self._missing_bids(line, owned, read.bids, number, bool(problems.errors))
        with problems:
            read.written = self.written(line)
        if problems.errors:
            problems.errors += self._missing_counts(line, owned)
        problems.raise_any()
        read.tally = self._tally(line, owned, read, tricks)
        return read

    def written(self, line: Line) -> dict[tuple[str, int], Written]:
        written: dict[tuple[str, int], Written] = {}
        problems = ErrorCollector()
        for player in line.players.values():
            owner = self._owner(player, line)
            for role in WRITTEN:
                if role not in player.cells or not (cell := player.cell(role)).text:
                    continue
                if owner is None:
                    if role in SCORES and not values.is_nobodys_score(player.name):
                        self.unplaced.append(player.headings[role].text)
                    continue
                self.used.append(cell)
                with problems:
                    figure, side = values.read_score(self._sheet, cell), self._seating.side_named(owner)
                    if written.setdefault((role, side), Written(figure, cell.row)).figure != figure:
                        team = self._seating.side_names[side]
                        message = f"The partners of {team} have different figures. {_IF_NOT_PARTNERS}"
                        raise self._sheet.error(cell, message)
        problems.raise_any()
        return written

    def _missing_bids(
        self, line: Line, owned: Owned, bids: Sequence[BidEvent], number: int, has_bad_cells: bool
    ) -> list[SpadesError]:
        given = {bid.bidder for bid in bids}
        if has_bad_cells:
            # A bid that can't be read is not also missing.
            given |= _owners_with(owned, "bid", "nil", "blind")
        advice = _FILL_IT_IN
        if not given and number == 1:
            advice = "Fill it in, or if your first hand bids itself, add --rule first_hand=itself."
        return [self._missing_error(line, owned, name, "bid", advice) for name in self._without(given)]

    def _missing_counts(self, line: Line, owned: Owned) -> list[SpadesError]:
        """The empty cells of tricks in a hand that has other faults, and so can't be tallied."""
        counted = _owners_with(owned, "tricks", "nil tricks", "nil made", "nil failed", "nil")
        if not line.has("tricks") or _has_unknown_count(owned):
            return []
        empty = {owner for owner, player in owned if "tricks" in player.cells} - counted
        names = self._without(counted) if empty else []
        return [self._missing_error(line, owned, name, "tricks", _FILL_IT_IN) for name in names]

    def _seat(self, substitute: Substitute, line: Line) -> Substitute:
        try:
            out = self._player(substitute.out)
            self._seating = self._seating.with_substitute(substitute.player, out)
        except SpadesError as error:
            raise self._sheet.error(line.place, error.message) from None
        self._owners = {}
        return Substitute(substitute.player, out)

    def _use(self, cell: Cell, read: Callable[[str], T]) -> T:
        self.used.append(cell)
        try:
            return read(cell.text)
        except SpadesError as error:
            raise self._sheet.error(cell, error.message) from None

    def _trick_count(self, text: str) -> int:
        return values.trick_count(text, self._setup.hand_size)

    def _owner(self, player: PlayerCells, line: Line) -> str | None:
        """Whose columns these are. A column such as `Score difference` is nobody's."""
        if player.name not in self._owners:
            try:
                self._owners[player.name] = resolve(player.name, self._seating, self._named_by_user)
            except SpadesError as error:
                if "bid" in player.cells:
                    raise self._sheet.error(player.cell("bid"), error.message) from None
                if role := self._missing_role(player, line):
                    heading = player.headings[role]
                    raise self._sheet.error(
                        heading, f"In the heading {quoted(heading.text)}, {error.message}"
                    ) from None
                self._owners[player.name] = None
        return self._owners[player.name]

    def _missing_role(self, unmatched: PlayerCells, line: Line) -> str | None:
        """A role that this unknown name has and a side lacks. The name is then likely a misspelling, or a team's."""
        if values.is_nobodys_score(unmatched.name):
            return None
        bidders = [player for player in line.players.values() if "bid" in player.cells]
        for role in unmatched.cells:
            having = sum(role in player.cells for player in bidders)
            is_a_teams = self._seating.partnered and role in WRITTEN and not having
            if is_a_teams or (role in (*WRITTEN, "tricks") and 0 < having < len(self._seating.sides)):
                return role
        return None

    def _as_team_bid(self, bid: BidEvent, row: list[BidEvent]) -> BidEvent:
        """Make a player's blind number the whole team's bid."""
        team = team_bidding(self._seating, bid.bidder, bid.value, {each.bidder: each.value for each in row})
        if team is None:
            return bid
        return BidEvent(side=self._seating.side_names[team], bid=bid.bid, blind=bid.blind)

    def _bid_cell(self, player: PlayerCells, owner: str) -> Cell:
        """The bid, with what a Nil or Blind column beside it adds."""
        bid = player.cell("bid")
        beside = {role: player.cell(role) for role in ("nil", "blind") if role in player.cells}
        self.used += beside.values()
        marks = {role: cell for role, cell in beside.items() if fold(cell.text) not in _UNMARKED}
        is_only_a_result = "nil" in marks and values.nil_result(marks["nil"].text) is not None
        if not marks or (is_only_a_result and ("bid" not in player.cells or "+" in bid.text)):
            return bid
        if marks.keys() == {"blind"} and values.maybe_number(bid.text):
            return bid.with_text(f"blind {values.maybe_number(bid.text)}")
        if (team := self._seating.team_named(owner)) is not None:
            example = self._seating.players[self._seating.members[team][1]]
            raise self._sheet.error(marks.popitem()[1], f"Write a team's Nil in its bid instead, as in 4+N {example}.")
        if bid.text and any(not part.bid.is_nil for part in self._use(bid, partial(values.bids, setup=self._setup))):
            raise self._sheet.error(bid, f"This bid is {bid.text}, but it is marked as a Nil. Correct one.")
        if "blind" in marks or re.match("blind|double|dbl|[bd]n", fold(marks["nil"].text)):
            return bid.with_text("BN")
        return bid.with_text(bid.text or "N")

    def _player(self, name: str) -> str:
        return self._seating.player_named(resolve(name, self._seating, self._named_by_user))

    def _bids(self, owner: str, text: str) -> list[BidEvent]:
        parts, team = values.bids(text, self._setup), self._seating.team_named(owner)
        if team is None:
            (bid, partner), *more = parts
            if partner or more:
                raise values.not_a_bid(text, self._setup.hand_size)
            return [BidEvent(player=owner, bid=bid.tricks, blind=bid.blind)]
        contract = sum(part.bid.tricks for part in parts)
        if contract > self._setup.hand_size:
            raise values.not_a_bid(text, self._setup.hand_size)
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

    def _tally(self, line: Line, owned: Owned, read: ReadHand, tricks: dict[str, int]) -> Tally:
        nil_bidders = [bid.bidder for bid in read.bids if bid.value.is_nil]
        had_counts = bool(tricks)
        failed = [name for owner, player in owned for name in self._nil_results(owner, player, nil_bidders, tricks)]
        has_scores = any(role in SCORES for role, _ in read.written)
        uncounted = self._without({*tricks, *failed})
        not_known = _has_unknown_count(owned)
        has_empty_cell = any("tricks" in player.cells and owner not in tricks for owner, player in owned)
        if uncounted and (not has_scores or (had_counts and has_empty_cell and not not_known)):
            advice = _FILL_IT_IN if line.has_column("tricks") else "Without tricks, each hand needs its score."
            raise combined(self._missing_error(line, owned, name, "tricks", advice) for name in uncounted)
        open_nils = [name for name in nil_bidders if not uncounted and self._share_is_open(name, tricks)]
        if unexplained := [name for name in open_nils if name not in failed and not has_scores]:
            message = f"A Nil needs the bidder's own tricks. Give them in a column '{unexplained[0]} tricks'."
            raise self._sheet.error(line.place, message)
        if self._without(set(tricks)) or open_nils:
            return Tally(tricks, from_pad=True, failed_nils=tuple(failed))
        return Tally(tricks)

    def _nil_results(
        self, owner: str, player: PlayerCells, nil_bidders: list[str], tricks: dict[str, int]
    ) -> list[str]:
        """Add to `tricks` what is said of this owner's Nil. Give its bidder, if it is said only to have failed."""
        side_named, is_team = self._seating.side_named, self._seating.team_named(owner) is not None
        bidders = [name for name in nil_bidders if name == owner or (is_team and side_named(name) == side_named(owner))]
        failed = []
        for role in ("nil tricks", "nil made", "nil failed", "nil", "tricks"):
            if role not in player.cells or not (cell := player.cell(role)).text:
                continue
            made = values.nil_result(cell.text)
            if made is None and role in ("nil", "tricks"):
                continue
            if not bidders and fold(cell.text) in (*_UNMARKED, "n/a", "na"):
                self.used.append(cell)
                continue
            if len(bidders) != 1:
                how_many = "two Nils" if bidders else "no Nil"
                raise self._sheet.error(cell, f"{quoted(cell.text)} is about a Nil, but {owner} bid {how_many} here.")
            [bidder] = bidders
            self.used.append(cell)
            if made is None and role == "nil tricks":
                count = self._use(cell, self._trick_count)
                agrees = tricks.setdefault(bidder, count) == count
            else:
                if made is None:
                    made = self._use(cell, values.yes_or_no) == (role == "nil made")
                agrees = tricks.setdefault(bidder, 0) == 0 if made else tricks.get(bidder) != 0
                if not made and bidder not in tricks:
                    failed.append(bidder)
            if not agrees:
                message = f"{quoted(cell.text)} does not agree with {bidder}'s {tricks[bidder]} tricks. Correct one."
                raise self._sheet.error(cell, message)
        return failed

    def _share_is_open(self, bidder: str, tricks: dict[str, int]) -> bool:
        seating = self._seating
        team = seating.side_named(bidder)
        partners = {seating.players[seat] for seat in seating.members[team]}
        return bidder not in tricks and partners.isdisjoint(tricks) and tricks.get(seating.side_names[team]) != 0

    def _without(self, given: set[str]) -> list[str]:
        """The players who lack a figure. Each side needs its own, or one for each of its players."""
        seating = self._seating
        return [
            seating.players[seat]
            for side_name, members in zip(seating.side_names, seating.members, strict=True)
            for seat in members
            if side_name not in given and seating.players[seat] not in given
        ]

    def _missing_error(self, line: Line, owned: Owned, player: str, role: str, advice: str) -> SpadesError:
        by_owner = dict(owned)
        has_own_column = player in by_owner and role in by_owner[player].cells
        name = player if has_own_column else self._seating.side_names[self._seating.side_named(player)]
        cell = by_owner[name].cell(role) if name in by_owner else line.place
        what = "bid" if role == "bid" else "count of tricks"
        return self._sheet.error(cell, f"There is no {what} for {name}. {advice}")


def _owners_with(owned: Owned, *roles: str) -> set[str]:
    return {owner for owner, player in owned if any(player.cell(role).text for role in roles)}


def _has_unknown_count(owned: Owned) -> bool:
    """Whether a cell of tricks is just a question mark."""
    cells = (player.cells["tricks"].text for _, player in owned if "tricks" in player.cells)
    return any(values.NOT_KNOWN in text and values.is_blank(text) for text in cells)
