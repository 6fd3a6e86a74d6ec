"""A practice game at one moment, and the entry for each thing that can be done in it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from spades_log.analysis.bots import levels
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.play.hand import HandInPlay
from spades_log.analysis.play.loop import play_on
from spades_log.analysis.play.turn import LOOK, Answer, Player, Turn
from spades_log.errors import SpadesError
from spades_log.log.events import Amend, Event, GameEvent, Note
from spades_log.log.marks import PERSON_SEAT, points_lost_by_hand, points_lost_note
from spades_log.log.timeline import UNDO
from spades_log.practice.replay import ChangedByHand, OwnMove, replayed_deal
from spades_log.practice.start import NO_SETTINGS, settings_of
from spades_log.recorder import commands
from spades_log.referee.results import JudgedGame
from spades_log.text import counted

# It runs one of the coach's jobs, and gives what that returns. A server sends it to another process.
Think = Callable[[Callable[[], Any]], Any]


def think_here(job: Callable[[], Any]) -> Any:
    return job()


class Practice:
    """It writes nothing. Submit the entry that it gives, and then make a new one of the game as that leaves it."""

    def __init__(self, game: JudgedGame) -> None:
        settings = settings_of(game.timeline.game)
        if settings is None:
            raise ChangedByHand(NO_SETTINGS)
        self.game, self.level, self.seed = game, settings.level, settings.seed
        self._deal = None if game.finished else replayed_deal(game, self.seed)

    @property
    def person(self) -> str:
        return self.game.seating.players[PERSON_SEAT]

    @property
    def place(self) -> int:
        """The number in the log of the last move that stands. A move names it, and so can't land on another turn."""
        return place_in(self.game)

    @property
    def knowledge(self) -> Knowledge | None:
        """What the person knows of the deal in play, or None between deals."""
        if not self._deal or not self._deal.indexes:
            return None
        return self.turn.knowledge if self.turn else self._deal.hand.knowledge_of(PERSON_SEAT)

    @property
    def events(self) -> list[GameEvent]:
        """Those of the deal in play. They hold the bots' cards too."""
        return [self.game.events[index] for index in self._deal.indexes] if self._deal else []

    @property
    def turn(self) -> Turn | None:
        """What the person is asked. Every deal waits for them to look, whether or not they could bid blind."""
        if self._deal is None or (turn := self._deal.hand.turn) is None:
            return None
        is_own = turn.knowledge.seat == PERSON_SEAT
        if not self._deal.indexes and not (is_own and turn.question == "blind"):
            no_cards = Knowledge(turn.knowledge.position.seen_by(), PERSON_SEAT)
            return Turn("blind", no_cards, turn.standing, [LOOK])
        return turn if is_own else None

    @property
    def bot_on_turn(self) -> str | None:
        if self._deal is None or self.turn or self._deal.hand.turn is None:
            return None
        return self._deal.hand.turn.knowledge.player

    @property
    def last_own_move(self) -> OwnMove | None:
        """What a take-back would undo. A hand that is over stays as it was, since its cards have been shown."""
        return self._deal.last_own_move if self._deal else None

    @property
    def place_of_own_move(self) -> int | None:
        """The number in the log of that move."""
        if self._deal is None or (move := self.last_own_move) is None:
            return None
        return self.game.timeline.slots[self._deal.indexes[move.events_before]]

    def answer(self, answer: Answer) -> commands.Entry:
        """The person's move, and those after it that take no thought."""
        if self.turn is None:
            raise SpadesError("This game is over." if self.game.finished else "It is not your turn.")
        if not self.turn.allows(answer):
            raise SpadesError(_why_not_allowed(self.turn))
        hand = replayed_deal(self.game, self.seed).hand
        assert hand.turn is not None
        tricks = len(hand.position.tricks)
        if hand.turn.knowledge.seat == PERSON_SEAT and hand.turn.question == self.turn.question:
            hand.answer(answer)
        return self._with_quick_moves(hand, tricks)

    def bots_moves(self, think: Think = think_here) -> commands.Entry:
        """The next bot's move, and those after it that take no thought."""
        if self.bot_on_turn is None:
            raise SpadesError("This game is over." if self.game.finished else "It is your turn.")
        hand = replayed_deal(self.game, self.seed).hand
        assert hand.turn is not None
        tricks, job = len(hand.position.tricks), partial(self._bot_in(hand.turn.knowledge.seat), hand.turn)
        hand.answer(think(job) if self._takes_thought(hand.turn) else job())
        return self._with_quick_moves(hand, tricks)

    def take_back(self) -> commands.Entry:
        """Undo the person's last move in this deal, and the bots' since."""
        if self._deal is None or (move := self.last_own_move) is None:
            raise SpadesError("There is nothing to take back in this hand.")
        # A blind bid comes before the look, which begins the deal.
        kept = 0 if move.turn.question == "blind" else move.events_before
        slots = [self.game.timeline.slots[index] for index in self._deal.indexes[kept:]]
        return _entry([Amend(slot, (), UNDO) for slot in reversed(slots)])

    def _with_quick_moves(self, hand: HandInPlay, tricks: int) -> commands.Entry:
        """Play on, but never past the end of a trick, which must be seen."""

        def is_a_pause(turn: Turn) -> bool:
            return turn.knowledge.seat == PERSON_SEAT or len(hand.position.tricks) > tricks or self._takes_thought(turn)

        play_on(hand, [self._bot_in(seat) for seat in self.game.seating.seats], until=is_a_pause)
        return _entry(hand.events[len(self.events) :])

    def _bot_in(self, seat: int) -> Player:
        # A careless partner is no kindness to a beginner.
        if self.level == "easy" and seat == self.game.seating.partner(PERSON_SEAT):
            return levels.good
        return levels.PLAYERS[self.level]

    def _takes_thought(self, turn: Turn) -> bool:
        return self.level == "coach" and levels.needs_thought(turn)


def place_in(game: JudgedGame) -> int:
    moves = (index for index in reversed(range(len(game.events))) if not isinstance(game.events[index], Note))
    return next((game.timeline.slots[index] for index in moves), 1)


def noting_points_lost(game: JudgedGame, hand: int, points: float) -> commands.Entry | None:
    """The entry that keeps the coach's figure for a hand in the log, unless it is there. Profiles read it there."""
    if not game.hand_numbered(hand).scores:
        raise SpadesError("A hand is judged once it is over.")
    if hand in points_lost_by_hand(game.events):
        return None
    return _entry([points_lost_note(hand, points)])


def _why_not_allowed(turn: Turn) -> str:
    if turn.swap_sizes is None:
        return "You can't choose that now."
    return f"Pick {'up to ' if len(turn.swap_sizes) > 1 else ''}{counted(turn.swap_sizes[-1], 'card')} of your own."


def _entry(events: Sequence[Event]) -> commands.Entry:
    return commands.Entry([commands.WriteEvents(events)])
