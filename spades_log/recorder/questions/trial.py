"""A question and its answers, and the trial run of an entry that each question is drawn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from spades_log.errors import SpadesError
from spades_log.recorder import commands
from spades_log.recorder.plan import faults_brought, plan
from spades_log.recorder.state import RecordedGame
from spades_log.referee.findings import Finding
from spades_log.referee.results import JudgedGame


class Answer(NamedTuple):
    words: str
    # What is then recorded. With none, nothing is.
    entry: commands.Entry | None = None
    # The question has shown all that this would change, so no other need be asked.
    is_final: bool = False


class ScoreChange(NamedTuple):
    side: str
    now: int
    after: int


class Question(NamedTuple):
    # An answer is known by this, and by its place in `answers`.
    key: str
    title: str
    text: str
    # The likeliest comes first.
    answers: Sequence[Answer]
    # What the first answer that records something would do.
    scores: Sequence[ScoreChange] = ()
    # What else could be typed.
    hint: str = ""


LEAVE_IT = Answer("Leave it as it is")


@dataclass(frozen=True)
class Trial:
    """An entry, and the game before and after it, as its sender may know them. Nothing is written."""

    recorded: RecordedGame
    entry: commands.Entry
    viewer: str | None
    now: datetime

    @property
    def command(self) -> commands.Command | None:
        """The entry's command, if it has just one."""
        return self.entry.commands[0] if len(self.entry.commands) == 1 else None

    @property
    def before(self) -> JudgedGame:
        return self._known.judged

    @cached_property
    def after(self) -> JudgedGame:
        """The game once the table has insisted. An entry that cannot be taken even then raises its SpadesError."""
        return plan(self._known, self.confirmed, self.viewer, now=self.now).game.judged

    @property
    def is_refused(self) -> bool:
        """Whether the entry would be refused as it stands, so that a Yes which sends it on would be in vain."""
        try:
            plan(self._known, self.entry, self.viewer, now=self.now)
        except SpadesError:
            return True
        return False

    @property
    def confirmed(self) -> commands.Entry:
        return replace(self.entry, confirmed=True)

    @property
    def new_faults(self) -> list[Finding]:
        return faults_brought(self.before, self.after)

    @property
    def scores(self) -> list[ScoreChange]:
        """Every side's total now and after, or nothing if none changes."""
        now, after = self.before.standing.totals, self.after.standing.totals
        if now == after or len(now) != len(after):
            return []
        return list(map(ScoreChange, self.after.seating.side_names, now, after))

    def with_entry(self, entry: commands.Entry) -> "Trial":
        return self if entry == self.entry else replace(self, entry=entry)

    def with_command(self, command: commands.Command) -> "Trial":
        return self.with_entry(replace(self.entry, commands=[command]))

    @property
    def _known(self) -> RecordedGame:
        """The game without others' hidden cards. A trial that ended the hand would otherwise turn them over."""
        if self.viewer is None:
            return self.recorded
        view = self.recorded.view(self.viewer)
        return RecordedGame(view.logged, view.game)
