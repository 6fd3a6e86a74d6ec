"""A sitting at the table: the open log, the game in it, and any rematch."""

from collections import deque
from contextlib import ExitStack
from pathlib import Path

from spades_log import home
from spades_log.cli.options import Setup
from spades_log.game.errors import SpadesError
from spades_log.game.record import GameRecord
from spades_log.log.journal import Journal, open_journal
from spades_log.log.read import LoggedGame, read_game
from spades_log.record.hints import expected
from spades_log.record.replies import result
from spades_log.record.table import Table, new_game

# These lines write nothing.
LOOKING = ("score", "help", "quit", "exit")


class Sitting(ExitStack):
    journal: Journal
    table: Table

    def __init__(self, own_files: bool) -> None:
        """With `own_files`, each game gets a file in the home folder."""
        super().__init__()
        self.own_files = own_files

    @property
    def record(self) -> GameRecord:
        return self.table.record

    def open(self, path: Path) -> None:
        self.journal = self.enter_context(open_journal(path))

    def start(self, setup: Setup, first: str | None = None) -> list[str]:
        assert setup.players
        game = new_game(setup.players, setup.teams, setup.rules)
        line = self.table.logged.lines[-1] + 1 if hasattr(self, "table") and not self.own_files else 1
        if self.own_files:
            self.open(home.games_folder() / f"{game.id}.jsonl")
        mended = self.journal.mend_ending()
        self.journal.append([game])
        self.table = Table(LoggedGame(str(self.journal.path), [game], [line]), self.journal.append)
        if first and first != game.players[0]:
            self.table.enter(f"first {first}")
        return [*filter(None, [mended]), f"New game: {self.record.seating.title}."]

    def resume(self) -> list[str]:
        self.table = Table(read_game(deque(self.journal.games(), maxlen=1)[0]), self.journal.append)
        record = self.record
        where = result(record) if record.finished else f"Hand {record.hand_in_play().number}, {expected(record)}."
        return [f"Resumed {record.seating.title}. {where}"]

    def question_for(self, line: str) -> str | None:
        """What to ask before a line that stops the game."""
        if self.table.keyword(line) in ("end", "concede") and not self.record.finished:
            return "End the game now"
        return None

    def enter(self, line: str) -> list[str]:
        """Record a line, and return what to say about it."""
        if self.table.keyword(line) == "rematch":
            return self._rematch()
        was_finished = self.record.finished
        reply = self.table.enter(line)
        if any(finding.mismatch for finding in reply.findings):
            from spades_log.dispute.explain import explain_mismatches

            explain_mismatches(self.record)
        said = reply.said
        for finding in reply.findings:
            said.append(
                " ".join([f"! {finding.discreet}", *(finding.mismatch.explanation[:2] if finding.mismatch else ())])
            )
        return said + [f"Game over. {result(self.record)}"] * (self.record.finished and not was_finished)

    def _rematch(self) -> list[str]:
        record = self.record
        if not record.finished:
            raise SpadesError("This game is not over. To stop it early, type: end")
        first = record.seating.after(record.hands[0].hand.dealer if record.hands else 0)
        game = record.game
        return self.start(Setup(game.players, game.teams, game.rules or {}), game.players[first])
