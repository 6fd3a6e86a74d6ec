"""Drafting an entry of rows: which hand it is for, its refusal, and its events."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

from spades_log.errors import SpadesError
from spades_log.recorder import commands
from spades_log.recorder.corrections.hand import amendments_for
from spades_log.recorder.played_rows.check import RowRepair, RowsCheck, check_rows, seated_rows
from spades_log.recorder.played_rows.events import events_for
from spades_log.recorder.played_rows.stored import is_too_late_to_swap, stored_rows, why_no_rows
from spades_log.recorder.refusals import Offer, Repairable
from spades_log.recorder.state import Draft, RecordedGame
from spades_log.recorder.undo import ROWS_ENTERED
from spades_log.referee.results import JudgedGame
from spades_log.text import listed, plural


class RefusedRows(Repairable):
    """Rows that do not fit. That is a slip in the rows far more often than in the play, so it has no finding."""

    def __init__(self, check: RowsCheck, find_repairs: Callable[[], Sequence[RowRepair]]) -> None:
        self.marks, self.can_insist, self._find_repairs = check.marks, check.can_insist, find_repairs
        fact = check.problem or ""
        advice = " Check the cards, or end the line with ! if that is how they were played." if self.can_insist else ""
        super().__init__(fact, fact + advice, self._offers)
        # A phone, or a program, is told only this.
        self.problem = fact

    @cached_property
    def repairs(self) -> Sequence[RowRepair]:
        return self._find_repairs()

    def _offers(self) -> list[Offer]:
        return [Offer(each.condition, each.line, each.dealer is not None, each.check) for each in self.repairs]


def hand_for_rows(game: JudgedGame, command: commands.PlayedRows) -> int:
    """The hand that rows are for: the one in play, or if the count has ended that, the one just finished."""
    if command.hand is not None:
        return command.hand
    if command.is_a_fix:
        has_rows = [hand for hand in game.hands if hand.moves.over or stored_rows(game, hand)]
        return has_rows[-1].number if has_rows else game.next_hand_number
    if game.hands and not game.open_hand and not game.hands[-1].moves.all_cards_played:
        return len(game.hands)
    return game.next_hand_number


def check_swaps_come_first(game: JudgedGame, entry: commands.Entry) -> None:
    """Refuse a swap that a row has overtaken. `game` is the whole log, since everyone knows whose rows are in."""
    for swap in (command for command in entry.commands if isinstance(command, commands.SwapCards)):
        seating = game.seating
        seats = [seating.seat_named(seating.player_named(swap.player))] if swap.player else seating.seats
        if any(is_too_late_to_swap(game, seat) for seat in seats):
            raise SpadesError("A row of played cards is in, and is from after the swap. So the swap is not needed.")


def draft_rows(
    draft: Draft, game: RecordedGame, command: commands.PlayedRows, confirmed: bool, viewer: str | None
) -> tuple[int, str]:
    """Put the rows in a draft on the whole log. Give their hand, and what was done in words that name no card."""
    number = hand_for_rows(game.judged, command)
    if why_not := why_no_rows(game.judged, number):
        is_for_next = command.hand is None and number == game.judged.next_hand_number > 1
        raise SpadesError(why_not, hint=f"For hand {number - 1}, type: fix played NAME ..." if is_for_next else "")
    checked = partial(check_rows, game, number, command.rows, command.guesses, viewer)
    check = checked(with_repairs=False)
    if check.problem and not (confirmed and check.can_insist):
        raise RefusedRows(check, lambda: checked().repairs)
    if number > len(draft.game.hands):
        draft.begin_hand_if_needed()
    hand = draft.game.hand_numbered(number)
    given = seated_rows(draft.game, hand, command.rows)
    rows = {**stored_rows(draft.game, hand), **given}
    replacements, added = events_for(draft.game, hand, rows, confirmed=bool(check.problem))
    whose = listed(f"{hand.seating.players[seat]}'s" for seat in sorted(given))
    done = f"Hand {number}: {whose} {plural(len(given), 'row is', 'rows are')} in"
    if not replacements and not added:
        raise SpadesError(f"{done} already.")
    for event in added:
        draft.add(event)
    # The rows that waited are struck out last, so that a write which is cut short loses none.
    if replacements:
        reason = f"{ROWS_ENTERED}{whose} {plural(len(given), 'row', 'rows')} for hand {number}."
        draft.amend(amendments_for(draft.game.timeline, replacements, reason)[::-1])
    if waiting := [f"{name}'s" for seat, name in enumerate(hand.seating.players) if seat not in rows]:
        return number, f"{done}. The play needs {listed(waiting)} too."
    moves = draft.game.hand_numbered(number).moves
    tricks = ", ".join(f"{name} {won}" for name, won in zip(hand.seating.players, moves.position.won, strict=True))
    return number, f"{done}, and so is every card. Tricks: {tricks}."
