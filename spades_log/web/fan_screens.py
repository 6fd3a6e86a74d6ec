"""What the screens for checking cards may ask: one's own from a photo, or everyone's as they were played."""

from collections.abc import Sequence
from functools import cached_property
from itertools import permutations
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from spades_log.errors import SpadesError
from spades_log.game.cards import JOKERS
from spades_log.log.events import Draw
from spades_log.recorder.played_rows import RowRepair, RowsCheck, check_rows, rows_in, why_no_rows
from spades_log.recorder.played_rows.stored import facts_of
from spades_log.recorder.state import RecordedGame
from spades_log.recorder.visibility import SCRIPT
from spades_log.repair.row_fit import first_misfit
from spades_log.web.fan_draft import Draft, DraftEditor, Edit, Known, Row, cards_in
from spades_log.web.screens import Screen, link

_EDITS = TypeAdapter(list[Edit])
# A card's screen offers so many before the whole deck.
_MOST_CHOICES = 5


class LikelyOwner(NamedTuple):
    seat: int
    why: str


class Fans:
    """The templates know it as `f`. The address has `own`, a seat, if the cards are that player's own hand."""

    def __init__(self, screen: Screen, recorded: RecordedGame, device: str | None) -> None:
        self._screen, self._recorded, self._viewer = screen, recorded, device or SCRIPT
        game = screen.game
        self.number = screen.number("hand", range(1, max(len(game.hands), game.next_hand_number) + 1))
        self.own = screen.number("own", screen.seating.seats) if "own" in screen.params else None
        self.names, self.size = screen.seating.players, screen.setup.hand_size
        self._hand = game.hands[self.number - 1] if self.number <= len(game.hands) else None
        self._moves = self._hand.moves if self._hand else screen.moves
        self.why_not = why_no_rows(game, self.number) if self.own is None else None
        try:
            self.draft = Draft.model_validate_json(screen.params.get("draft", "{}"))
            edits = _EDITS.validate_json(screen.params.get("edits", "[]"))
        except ValidationError:
            self.draft, edits = Draft(notes=["The cards that you were checking could not be opened again."]), []
        self.editor = DraftEditor(self.draft, self._known())
        for edit in edits:
            self.editor.apply(edit)

    def _known(self) -> Known:
        screen, moves = self._screen, self._moves
        events = [screen.game.events[index] for index in self._hand.span] if self._hand else []
        owner: dict[str, int | None] = {
            each.discarded: None for each in events if isinstance(each, Draw) and each.discarded
        }
        owner |= moves.holder
        # Where every card is in, new rows are there to correct them.
        if not moves.all_cards_played:
            owner |= {card: seat for seat, card in moves.position.plays}
        deck = screen.setup.deck.cards
        if self.own is not None:
            return Known(self.size, deck, [self.own], owner, {}, is_own_hand=True)
        saved = rows_in(self._recorded, self.number, self._viewer)
        by_seat = {self.names.index(name): row or () for name, row in saved.items()}
        return Known(self.size, deck, screen.seating.seats, owner, by_seat, is_own_hand=False)

    # Addresses.

    def link(self, screen: str, **params: Any) -> str:
        return link(screen, hand=self.number, own=self.own, **params)

    @property
    def home(self) -> str:
        """The screen that shows all the cards, and saves them."""
        return self.link("played" if self.own is None else "photo")

    @property
    def seat(self) -> int:
        """Whose row the address names."""
        return self._screen.number("who", self._screen.seating.seats) if self.own is None else self.own

    @property
    def as_json(self) -> str:
        return self.draft.model_dump_json(exclude_defaults=True)

    # One card.

    def choices(self, seat: int, at: int) -> list[str]:
        """The few cards that this one may be: as it was read, the reader's other guesses, and any that must be here."""
        editor, seen = self.editor, self.editor.row(seat)[at]
        free = [card for card in editor.known.deck if editor.is_free_for(seat, card)]
        jokers = [] if seen.card else [card for card in free if card in JOKERS]
        last_left = free if len(free) <= _MOST_CHOICES else []
        likely = [*cards_in([seen]), *jokers, *sorted(seen.guesses, key=lambda card: card not in free), *last_left]
        return list(dict.fromkeys(likely))[:_MOST_CHOICES]

    def free_cards(self, seat: int) -> list[str]:
        return [card for card in self.editor.known.deck if self.editor.is_free_for(seat, card)]

    # Whose a fan is.

    @cached_property
    def likely_owner(self) -> LikelyOwner | None:
        """Whose the first unclaimed fan is, if the cards, the rules or the count tell."""
        seat = self.editor.owner_by_cards(self.draft.unclaimed[0])
        if seat is not None:
            return LikelyOwner(seat, f"They look like the cards that {self.names[seat]} has in already.")
        seats = {order[0] for order in self._legal_owners()}
        if len(seats) == 1:
            seat = seats.pop()
            return LikelyOwner(seat, f"The hand fits only if they are {self.names[seat]}'s.")
        return None

    def _legal_owners(self) -> list[Sequence[int]]:
        """Each way to share out the unclaimed fans that fits the rules, and all that was recorded."""
        editor, fans = self.editor, [tuple(cards_in(fan)) for fan in self.draft.unclaimed]
        rows = {seat: tuple(cards_in(editor.row(seat))) for seat in editor.known.seats if editor.row(seat)}
        if self._hand is None or len(rows) + len(fans) != len(self.names):
            return []
        facts = facts_of(self._screen.game, self._hand)
        orders = permutations(seat for seat in editor.known.seats if seat not in rows)
        return [order for order in orders if not first_misfit(facts, rows | dict(zip(order, fans, strict=True)))]

    # Saving.

    @cached_property
    def new_rows(self) -> dict[int, Row]:
        saved = self.editor.known.saved_rows
        rows = sorted(self.draft.rows.items())
        return {seat: row for seat, row in rows if row and [each.card for each in row] != list(saved.get(seat, ()))}

    @property
    def unread(self) -> int:
        return sum(each.card is None for row in self.new_rows.values() for each in row)

    @property
    def doubtful(self) -> int:
        return sum(not each.sure for row in self.new_rows.values() for each in row)

    @property
    def of_wrong_length(self) -> list[int]:
        return [seat for seat, row in self.new_rows.items() if len(row) != self.size]

    @property
    def is_complete(self) -> bool:
        return bool(self.new_rows) and not self.unread and not self.of_wrong_length

    @cached_property
    def check(self) -> RowsCheck:
        """What the rows would come to. One that is still being tapped in is not checked yet."""
        is_near = all(abs(len(row) - self.size) <= 1 for row in self.new_rows.values())
        if self.own is not None or not self.new_rows or self.unread or not is_near:
            return RowsCheck()
        try:
            return check_rows(self._recorded, self.number, self.tap["rows"], self.tap["guesses"], self._viewer)
        except SpadesError as error:
            return RowsCheck(error.problem)

    @cached_property
    def tap(self) -> dict[str, Any]:
        """The tap that saves the cards."""
        if self.own is not None:
            do = "fix-holds" if self._moves.over else "holds"
            cards = cards_in(self.editor.row(self.own))
            return {"do": do, "name": self.names[self.own], "hand": self.number, "cards": cards}
        rows = {self.names[seat]: row for seat, row in self.new_rows.items()}
        return {
            "do": "played",
            "hand": self.number,
            "rows": {name: cards_in(row) for name, row in rows.items()},
            "guesses": {name: [{} if each.is_tapped else each.guesses for each in row] for name, row in rows.items()},
        }

    def edit_for(self, repair: RowRepair) -> dict[str, Any]:
        rows = {self.names.index(name): row for name, row in repair.rows.items()}
        # A row that turns out to be another's leaves its first player with none.
        return {"do": "mend", "rows": dict.fromkeys(self.new_rows, ()) | rows}
