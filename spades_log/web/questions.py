"""What a screen is asked before its tap is recorded. A script is never asked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from spades_log.errors import SpadesError
from spades_log.recorder import commands
from spades_log.recorder.questions.about_game import doubt_about_floor
from spades_log.recorder.questions.settle import settle
from spades_log.recorder.state import RecordedGame
from spades_log.web.requests import Start, Tap


class Choice(NamedTuple):
    """One answer. It sends the tap again with `fields` added, or opens `go`, or with neither drops the tap."""

    words: str
    fields: Mapping[str, Any] | None = None
    go: str | None = None


class ScreenQuestion(NamedTuple):
    # A tap that is sent again lists the keys that it has answered.
    key: str
    title: str
    text: str
    # The likeliest comes first.
    answers: Sequence[Choice]
    # Each side, with its total now and afterwards.
    scores: Sequence[tuple[str, int, int]] = ()

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"answers": [answer._asdict() for answer in self.answers]}


class NeedsAnAnswer(SpadesError):
    def __init__(self, question: ScreenQuestion) -> None:
        super().__init__(f"{question.title} {question.text}".strip())
        self.question = question


def ask_first(tap: Start, questions: Iterable[ScreenQuestion]) -> None:
    """Raise the first that is still open. `questions` is read only for a tap from a screen."""
    for question in questions if tap.ask else ():
        if question.key not in tap.answered:
            raise NeedsAnAnswer(question)


def settled_entry(tap: Tap, entry: commands.Entry, game: RecordedGame, device: str) -> commands.Entry:
    """Give the entry as the table's answers have made it, or raise the recorder's next question."""
    if not tap.ask:
        return entry
    # The only lines that a screen sends are the repairs that it offered.
    entry = replace(entry, is_offered=tap.line is not None)
    outcome = settle(game, entry, tap.picked, device, now=datetime.now().astimezone())
    if isinstance(outcome, commands.Entry):
        return outcome
    answers = [
        Choice(answer.words, {"picked": tap.picked | {outcome.key: place}} if answer.entry else None)
        for place, answer in enumerate(outcome.answers)
    ]
    raise NeedsAnAnswer(ScreenQuestion(outcome.key, outcome.title, outcome.text, answers, outcome.scores))


def questions_about_rules(start: Start) -> Iterator[ScreenQuestion]:
    if doubt := doubt_about_floor(start.new_game().setup.rules):
        answers = [Choice(words, {"rules": start.rules | {"floor": floor}}) for words, floor in doubt.floors.items()]
        yield ScreenQuestion("floor", doubt.title, doubt.text, answers)
