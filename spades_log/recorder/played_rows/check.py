"""What some rows would come to: the tricks, or else what is wrong and the likeliest repairs. Nothing is written."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.log.events import Deal, Draw, Exchange
from spades_log.log.marks import FROM_ROW, device_of, has_mark
from spades_log.messages.rows import describe_check, describe_mend, describe_misfit, describe_other_fault
from spades_log.recorder.played_rows.events import events_for
from spades_log.recorder.played_rows.stored import deal_indexes, facts_of, lacks_its_swap, stored_rows, why_no_rows
from spades_log.recorder.state import Draft, RecordedGame
from spades_log.referee.faults import HeldTwice
from spades_log.referee.findings import Finding
from spades_log.referee.judge import judge_hand_events
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.repair import row_fit, row_search
from spades_log.repair.notation import SOME_CARD
from spades_log.repair.row_fit import Place, Rows, first_misfit, places_of, played_out, seats_at_fault
from spades_log.repair.row_search import Guesses, MendedRows, mends_of
from spades_log.text import fold

# By player.
NamedRows = Mapping[str, Sequence[str]]
# By player, and then for each place in the row: the cards that it may be, each with its chance.
NamedGuesses = Mapping[str, Sequence[Mapping[str, float]]]

_MOST_REPAIRS = 3


class RowRepair(NamedTuple):
    # What follows "It fits if", such as "Ann's 9♥ and 2♣ change places".
    condition: str
    # The rows to send instead: those that were given, and any earlier one that it changes.
    # None stands for a card that the table must name, since several would do.
    rows: Mapping[str, Sequence[str | None]]
    # The places in those rows that it changes: a player, and a place counted from 0.
    changed: Sequence[tuple[str, int]]
    # The same, as it is typed, with CARD for each None.
    line: str
    # What to look for before taking it.
    check: str
    # If given, the rows stay as they are, and this player dealt or drew first. Send `line`, and then the rows again.
    dealer: str | None = None


class RowsCheck(NamedTuple):
    # One sentence, or None if the rows can be recorded.
    problem: str | None = None
    # The cards to mark with it: a player, and a place in their row counted from 0.
    marks: Sequence[tuple[str, int]] = ()
    # At most three, the likeliest first.
    repairs: Sequence[RowRepair] = ()
    # Whether the table may record them despite the problem, with `confirmed`.
    can_insist: bool = False
    # If there is no problem: what each player took, or else whose rows are still to come.
    tricks: Mapping[str, int] | None = None
    waiting_for: Sequence[str] = ()


def rows_in(game: RecordedGame, hand: int, viewer: str | None = None) -> dict[str, tuple[str, ...] | None]:
    """The rows that a hand has, by player. One that this device may not see yet is None.

    A hand that was recorded card by card has them all. With no `viewer`, the whole log is in sight.
    """
    if not 1 <= hand <= len(game.judged.hands):
        return {}
    seen, whole = _seen_by(game, viewer), game.judged
    visible, names = stored_rows(seen, seen.hands[hand - 1]), whole.hands[hand - 1].seating.players
    return {names[seat]: visible.get(seat) for seat in stored_rows(whole, whole.hands[hand - 1])}


def check_rows(
    game: RecordedGame,
    hand: int,
    rows: NamedRows,
    guesses: NamedGuesses | None = None,
    viewer: str | None = None,
    *,
    with_repairs: bool = True,
) -> RowsCheck:
    """Check rows together with those that the hand has already. A player's new row replaces their old one.

    It names no card that is hidden from the `viewer`, a device. It raises SpadesError if the hand can take no rows,
    or one of these players did not play it. Only the search for repairs is slow.
    """
    if why_not := why_no_rows(game.judged, hand):
        raise SpadesError(why_not)
    if hand > len(game.judged.hands):
        draft = Draft(game.logged, game.judged, datetime.now().astimezone())
        draft.begin_hand_if_needed()
        game = RecordedGame(draft.logged, draft.game)
    whole = _Checker(game.judged, hand, rows, guesses or {}, with_repairs)
    if viewer is None or whole.hand is not game.judged.open_hand or not game.view(viewer).taken_out:
        return whole.check()
    own = _Checker(game.view(viewer).game, hand, rows, guesses or {}, with_repairs)
    if not whole.is_whole and (secret := _why_hidden(whole, own, viewer)):
        return RowsCheck(secret)
    # What this device can see for itself comes first, since all of that can be said.
    check = own.check()
    if check.problem:
        # To insist would also play out the hidden rows, or go against hidden hands, and so blame an honest player.
        has_unseen_faults = whole.is_whole and (not own.is_whole or whole.misfit() != own.misfit())
        return check._replace(can_insist=check.can_insist and not has_unseen_faults)
    return whole.check_unseen() if whole.is_whole else check._replace(waiting_for=whole.waiting_for)


def seated_rows(game: JudgedGame, hand: JudgedHand, rows: NamedRows) -> Rows:
    seated = {}
    for name, row in rows.items():
        seat = game.seating.seat_named(game.seating.player_named(name))
        if fold(name) != fold(hand.seating.players[seat]):
            raise SpadesError(f"{name} did not play hand {hand.number}: {hand.seating.players[seat]} did.")
        seated[seat] = tuple(row)
    return seated


def _seen_by(game: RecordedGame, viewer: str | None) -> JudgedGame:
    return game.judged if viewer is None else game.view(viewer).game


def _why_hidden(whole: "_Checker", own: "_Checker", viewer: str) -> str | None:
    """Refuse to keep a row that would rest on another device's cards. This never depends on what they are."""
    seating = whole.hand.seating
    sees_a_swap = {
        seating.side_of[seating.seat_named(event.player)]
        for event in own.game.events[own.hand.span.start :]
        if isinstance(event, Exchange)
    }
    dealt = deal_indexes(whole.game, whole.hand)
    for event in whole.game.events[whole.hand.span.start :]:
        if not isinstance(event, Draw | Deal | Exchange) or device_of(event) == viewer:
            continue
        seat = seating.seat_named(event.player)
        seats, side = [seat], seating.side_of[seat]
        if isinstance(event, Exchange):
            seats = [] if side in sees_a_swap else list(seating.members[side])
        elif not has_mark(event, FROM_ROW) and lacks_its_swap(whole.game, whole.hand, seat):
            # A partner's row may have cards that this hand gave away, and they would seem to be dealt twice.
            seats += [partner for partner in seating.members[side] if partner not in dealt]
        if whole.given.keys() & seats:
            name = seating.players[seat]
            return f"{name}'s cards are hidden on another phone, so enter the count first, or every row at once."
    return None


class _Checker:
    def __init__(
        self, game: JudgedGame, number: int, rows: NamedRows, guesses: NamedGuesses, with_repairs: bool
    ) -> None:
        self._with_repairs = with_repairs
        self.game, self.hand = game.during(number), game.hand_numbered(number)
        self._setup, self._names = self.hand.start.setup, self.hand.seating.players
        self._facts = facts_of(game, self.hand)
        self.given, self._stored = seated_rows(game, self.hand, rows), stored_rows(game, self.hand)
        self.rows = dict(sorted({**self._stored, **self.given}.items()))
        self.is_whole = self._facts.is_whole(self.rows)
        self.waiting_for = [name for seat, name in enumerate(self._names) if seat not in self.rows]
        self._guesses: Guesses = {
            Place(self.hand.seating.seat_named(name), at): chances
            for name, row in rows.items()
            for at, chances in enumerate(guesses.get(name, ())[: len(row)])
        }

    def misfit(self) -> tuple[type, Sequence[Place]] | None:
        """The kind of the first misfit, and its places."""
        misfit = first_misfit(self._facts, self.rows)
        return (type(misfit), places_of(misfit)) if misfit else None

    def check(self) -> RowsCheck:
        misfit = first_misfit(self._facts, self.rows)
        if misfit:
            marks = [(self._names[seat], at) for seat, at in places_of(misfit)]
            repairs = [self._repair(mend) for mend in self._mends(misfit)]
            return RowsCheck(describe_misfit(misfit, self._facts, self.rows), marks, repairs, self._can_insist(misfit))
        if finding := self._other_fault(self.rows):
            if isinstance(finding.fault, HeldTwice) and self._lacks_a_swap():
                return RowsCheck("The Nil's swap was not entered, so this hand needs every row at once.")
            return RowsCheck(describe_other_fault(finding, self._setup), can_insist=True)
        return self._accepted()

    def check_unseen(self) -> RowsCheck:
        """Check against the cards that other devices have hidden, and give none of them away.

        There are no repairs: one would tell of those cards, and the slip may well be among them.
        """
        if first_misfit(self._facts, self.rows) or self._other_fault(self.rows):
            return RowsCheck(
                "That does not fit the cards that are hidden on another phone: enter the count, to see where."
            )
        return self._accepted()

    def _accepted(self) -> RowsCheck:
        if not self.is_whole:
            return RowsCheck(waiting_for=self.waiting_for)
        return RowsCheck(tricks=dict(zip(self._names, played_out(self._facts.start, self.rows).won, strict=True)))

    def _lacks_a_swap(self) -> bool:
        """Whether a row, which is from after a swap, may be up against a hand that is from before it."""
        return not self.is_whole and not self.hand.moves.holder_is_sure and not self.hand.moves.findings

    def _can_insist(self, misfit: row_fit.Misfit) -> bool:
        """Whether a log can hold the rows, and no revoke lies behind the misfit that the table is told of."""
        in_deck, size = self._setup.deck.suit.keys(), self._setup.hand_size
        if not all(len(row) == size and in_deck >= set(row) for row in self.rows.values()):
            return False
        shown = {misfit.place.seat} if isinstance(misfit, row_fit.NotAllowed) else set()
        return not self.is_whole or seats_at_fault(self._facts.start, self.rows) <= shown

    def _mends(self, misfit: row_fit.Misfit) -> list[MendedRows]:
        if not self._with_repairs:
            return []
        mends = []
        for mend in mends_of(self._facts, self.rows, misfit, self._guesses):
            is_unsettled = mend.is_card_open or isinstance(mend.slip, row_search.OtherDealer)
            # An entry can replace a row, but not take one away.
            if self._stored.keys() <= mend.rows.keys() and (is_unsettled or not self._other_fault(mend.rows)):
                mends.append(mend)
            if len(mends) == _MOST_REPAIRS:
                break
        return mends

    def _other_fault(self, rows: Rows) -> Finding | None:
        """The referee has the last word, as on a bid that must be the spades held."""
        events = events_for(self.game, self.hand, rows).of_hand(self.game, self.hand)
        known = Counter((finding.code, finding.seat) for finding in self.hand.moves.findings)
        for finding in judge_hand_events(self.hand.start, events).findings:
            if not known[finding.code, finding.seat]:
                return finding
            known[finding.code, finding.seat] -= 1
        return None

    def _repair(self, mend: MendedRows) -> RowRepair:
        slip, fix = mend.slip, f"fix hand {self.hand.number}"
        condition, check = describe_mend(mend, self._setup, self.rows), describe_check(mend, self._setup)
        rows: dict[int, list[str | None]] = {
            seat: list(row)
            for seat, row in sorted(mend.rows.items())
            if seat in self.given or row != self.rows.get(seat)
        }
        if mend.is_card_open and isinstance(slip, row_search.Misread | row_search.LeftOut):
            rows[slip.place.seat][slip.place.at] = None
        named = {self._names[seat]: row for seat, row in rows.items()}
        if isinstance(slip, row_search.OtherDealer):
            dealer = self._names[slip.dealer]
            return RowRepair(condition, named, [], f"{fix} first {fold(dealer)}", check, dealer)
        typed = " ".join(
            " ".join([f"{fold(name)}:", *(card.lower() if card else SOME_CARD for card in row)])
            for name, row in named.items()
        )
        changed = [(self._names[seat], at) for seat, at in _changed_places(mend, self.rows)]
        return RowRepair(condition, named, changed, f"{fix} played {typed}", check)


def _changed_places(mend: MendedRows, rows: Rows) -> list[Place]:
    match mend.slip:
        case row_search.LeftOut(place):
            return [place]
        case row_search.Moved(place, to):
            return [place._replace(at=to)]
        case row_search.OneTooMany():
            return []
    return [
        Place(seat, at)
        for seat, row in sorted(mend.rows.items())
        for at, card in enumerate(row)
        if seat not in rows or rows[seat][at] != card
    ]
