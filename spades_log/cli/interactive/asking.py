"""Putting the recorder's questions to someone at a terminal, and reading what they type back."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from spades_log.recorder import commands
from spades_log.recorder.questions.settle import settle
from spades_log.recorder.questions.trial import Answer, Question
from spades_log.recorder.replies import Reply
from spades_log.recorder.session import Session
from spades_log.text import fold, listed
from spades_log.views.terminal.output import Paragraph

NOTHING_RECORDED = "Nothing was recorded. Play on."


class Asking(NamedTuple):
    """A question that waits for its answer. `picked` has the answers that the same entry has had."""

    entry: commands.Entry
    picked: Mapping[str, int]
    question: Question

    @classmethod
    def yes_or_no(cls, entry: commands.Entry, question: str) -> "Asking":
        return cls(entry, {}, Question("sure", f"{question}?", "", [Answer("Yes", entry)]))

    @property
    def paragraphs(self) -> list[Paragraph]:
        question = self.question
        scores = ", ".join(f"{side} {now} → {after}" for side, now, after in question.scores)
        lines = [question.text, question.hint]
        if len(self._answers) == 1:
            lines.insert(1, scores and f"Score: {scores}.")
        else:
            lines += [
                f"{typed}  {answer.words}{f' ({scores})' if scores and typed == '1' else ''}"
                for typed, (_, answer) in self._answers.items()
            ]
        return [Paragraph(line) for line in lines if line]

    @property
    def prompt(self) -> str:
        return f"{self.question.title} [{'y/N' if len(self._answers) == 1 else '/'.join(self._answers)}] "

    @property
    def hint(self) -> str:
        return f"Type {listed(self._answers, 'or')}, or just Enter to play on."

    def answer(self, session: Session, typed: str) -> "Reply | Asking":
        """Go on as the answer says. Anything but one of the answers records nothing."""
        word = "y" if fold(typed) == "yes" else fold(typed)
        if word in self._answers:
            place, _ = self._answers[word]
            return submit_or_ask(session, self.entry, {**self.picked, self.question.key: place})
        # A yes does not say which of several.
        return self if word == "y" else Reply([NOTHING_RECORDED])

    @property
    def _answers(self) -> dict[str, tuple[int, Answer]]:
        """Those that record something, each with its place, by what is typed for it."""
        answers = [(place, answer) for place, answer in enumerate(self.question.answers) if answer.entry]
        if len(answers) == 1:
            return {"y": answers[0]}
        return {str(number): answer for number, answer in enumerate(answers, 1)}


def submit_or_ask(session: Session, entry: commands.Entry, picked: Mapping[str, int]) -> Reply | Asking:
    assert session.recorded is not None
    outcome = settle(session.recorded, entry, picked, now=datetime.now().astimezone())
    return Asking(entry, picked, outcome) if isinstance(outcome, Question) else session.submit(outcome)
