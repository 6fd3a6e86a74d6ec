"""What can become of an offered game, and what the user can say about it."""

from enum import Enum, auto
from typing import NamedTuple

from spades_log.collection.index import GameCopy
from spades_log.errors import SpadesError
from spades_log.referee.results import JudgedGame


class Choices(NamedTuple):
    """The user's answers to whatever would be asked."""

    replace: bool = False
    keep_both: bool = False
    # Of two versions of one game, the one that is here stays, this time.
    keep_amended: bool = False
    # The game that is here stays, and that is remembered.
    keep_mine: bool = False


class Arrival(Enum):
    NEW = auto()
    GROWN = auto()
    REPLACED = auto()
    BROUGHT_BACK = auto()
    UNCHANGED = auto()
    OLDER = auto()
    KEPT = auto()
    STILL_REMOVED = auto()
    # It counted here, and the other home has removed it.
    REMOVED = auto()
    # These two are questions. Each version of a game has something that the other lacks:
    DIVERGED = auto()
    # An imported game may be one that is here under another id:
    LOOKALIKE = auto()


QUESTIONS = (Arrival.DIVERGED, Arrival.LOOKALIKE)
TAKEN = (Arrival.NEW, Arrival.GROWN, Arrival.REPLACED, Arrival.BROUGHT_BACK)


class ImportOutcome(NamedTuple):
    arrival: Arrival
    offered: GameCopy
    # The game here that it was compared with.
    held: GameCopy | None = None
    # If it came from a sheet, whose rows are its lines.
    sheet_game: JudgedGame | None = None

    def question(self) -> SpadesError:
        """The question about a log, with the answers that `load` takes."""
        assert self.held is not None
        game_id, file, line = self.offered.game_id, self.offered.file, self.offered.line
        if self.arrival is Arrival.LOOKALIKE:
            hint = "If it is that game, load this file alone with --replace. If it is another, use --keep-both."
            message = f"Game {game_id} may be game {self.held.game_id} corrected, or another game."
            return SpadesError(message, file, hint=hint)
        hint = "To store this version instead, load it alone with --replace. Otherwise move this file away."
        message = f"Game {game_id} is already stored from {self.held.read().file}, with a different past."
        return SpadesError(message, file, line, hint=hint)
