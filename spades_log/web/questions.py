"""What a screen is asked before its tap is recorded. A script is never asked."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from spades_log.errors import SpadesError
from spades_log.web.requests import Start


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
