"""The screens of a game against the bots. They are drawn from what the person knows, and never from the log's cards."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from spades_log.game.position import Position, Trick
from spades_log.log.events import Draw, Exchange, GameEvent, Note, Play
from spades_log.log.marks import PERSON_SEAT, entry_of
from spades_log.practice.game import Practice, Think
from spades_log.practice.hint import Hint, hint_at
from spades_log.practice.replay import ChangedByHand
from spades_log.recorder.board import board_of
from spades_log.referee.judge import coming_moves
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.views.html.faces import faces_of
from spades_log.views.sentences import practice as words
from spades_log.web.params import Params
from spades_log.web.screens import render

# Where each seat is drawn, by the number of players.
_PLACES = {2: ("south", "north"), 3: ("south", "west", "east"), 4: ("south", "west", "north", "east")}
# In milliseconds. The first is also in practice.css, where one bot's card follows another's.
_BETWEEN_MOVES, _TO_SEE_A_TRICK = 300, 1000
# At these tricks a phone's coach weighs the decisions so far.
_TRICKS_LEFT_TO_WEIGH_AT = (13, 9, 6, 4, 2)


class SeatOnFelt(NamedTuple):
    name: str
    place: str
    side: int
    # The bid, and once the play has begun the tricks too.
    figures: str
    card: str | None
    has_won: bool
    is_on_turn: bool
    # Its card has just come, after so many others.
    arrival: int | None


def practice_screen(name: str, game: JudgedGame, params: Params, think: Think) -> str:
    """Any screen that a practice game lacks gives its table."""
    try:
        table = PracticeTable(Practice(game))
    except ChangedByHand as error:
        return render("practice/sheet", game=game, practice=None, problem=error.problem, discards=None)
    if name == "sheet":
        discards = words.describe_discards(table.knowledge)
        return render("practice/sheet", game=game, practice=table.practice, problem=None, discards=discards)
    if name == "judge" and 1 <= (number := params.number("hand") or 0) <= game.standing.hands:
        return render("practice/judge", hand=game.hand_numbered(number))
    hint: Hint | None = None
    if name == "hint" and table.turn and params.number("place") == table.practice.place:
        hint = hint_at(table.turn, think)
    return render("practice/table", t=table, hint=hint, words=words, params=params)


class PracticeTable:
    """All that the table's templates may ask."""

    def __init__(self, practice: Practice) -> None:
        self.practice, self.game, self.turn = practice, practice.game, practice.turn
        self.knowledge, self.seating = practice.knowledge, practice.game.seating
        self.faces, self.board = faces_of(self.game.setup.deck), board_of(self.game)

    def choosing(self, choice: object = None) -> dict[str, Any]:
        return {"do": "choose", "place": self.practice.place, "choice": choice}

    @property
    def hand(self) -> list[str]:
        return self.knowledge.hand[::-1] if self.knowledge else []

    @property
    def is_drawing(self) -> bool:
        setup, position = self.game.setup, self.position
        return self.knowledge is not None and not position.plays and len(self.hand) < setup.hand_size

    @cached_property
    def finished_hand(self) -> JudgedHand | None:
        """The hand that has just ended, until the next is dealt."""
        hands = self.game.hands
        return hands[-1] if hands and hands[-1].scores else None

    @cached_property
    def position(self) -> Position:
        """Between deals, it is how the last one ended."""
        if self.knowledge:
            return self.knowledge.position
        return (self.game.hands[-1].moves if self.game.hands else coming_moves(self.game)).position.seen_by()

    @property
    def finished_trick(self) -> Trick | None:
        """A trick stays on the table until the next is led."""
        position = self.position
        return position.tricks[-1] if position.tricks and not position.current_trick else None

    @property
    def trick_before(self) -> Trick | None:
        earlier = self.position.tricks[:-1] if self.finished_trick else self.position.tricks
        return earlier[-1] if earlier else None

    @property
    def seats(self) -> list[SeatOnFelt]:
        position, trick = self.position, self.finished_trick
        cards: dict[int, str] = dict(trick.plays if trick else position.current_trick)
        arrivals = [PERSON_SEAT, *self._bots_that_just_played]
        return [
            SeatOnFelt(
                name=words.name_in(self.seating, seat),
                place=_PLACES[self.seating.size][seat],
                side=self.seating.side_of[seat],
                figures=words.bid_and_tricks(position, seat),
                card=cards.get(seat),
                has_won=trick is not None and trick.winner == seat,
                is_on_turn=self.seating.players[seat] == self.practice.bot_on_turn,
                arrival=arrivals.index(seat) if seat in self._seats_that_just_played else None,
            )
            for seat in self.seating.seats
        ]

    @property
    def news(self) -> str:
        """What came of the person's last draw, or of the swaps, until the first card is led."""
        if throw_in := words.describe_throw_in(self.game):
            return throw_in
        if PERSON_SEAT in dict(self.position.plays):
            return ""
        events: Sequence[GameEvent] = [event for event in self.practice.events if isinstance(event, Exchange)]
        if not events and (self.is_drawing or not self.position.bidding.complete):
            draws = [event for event in self.practice.events if isinstance(event, Draw)]
            events = [draw for draw in draws if draw.player == self.practice.person][-1:]
        return " ".join(filter(None, (words.describe_event(event, self.seating) for event in events)))

    @property
    def pause(self) -> int:
        """How long the screen stays before the bots go on, in milliseconds."""
        arriving = _BETWEEN_MOVES * len(self._bots_that_just_played)
        return arriving + _TO_SEE_A_TRICK if self.finished_trick else arriving

    @property
    def is_time_to_weigh(self) -> bool:
        is_to_play = self.turn is not None and self.turn.question == "play"
        return is_to_play and self.position.tricks_left in _TRICKS_LEFT_TO_WEIGH_AT

    @cached_property
    def _seats_that_just_played(self) -> list[int]:
        """Those of the last entry."""
        moves = [event for event in self.game.events[-2 * self.seating.size :] if not isinstance(event, Note)]
        plays = [event for event in moves if isinstance(event, Play) and entry_of(event) == entry_of(moves[-1])]
        return [self.seating.seat_named(play.player) for play in plays]

    @property
    def _bots_that_just_played(self) -> list[int]:
        return [seat for seat in self._seats_that_just_played if seat != PERSON_SEAT]
