"""What a typed word is: how its line is read, its help, and what Tab offers after it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from spades_log.recorder.commands import Addition, Correction, Look, Quit, Rematch
from spades_log.recorder.line import Line

# The page of the recorder's help that a word is on.
Topic = Literal["moves", "fix", "more"]
Reader = Callable[[Line], Addition | Correction | Rematch | Look | Quit]


class Word(NamedTuple):
    name: str
    # It is given the line just after the word, and must read it to the end.
    read: Reader
    topic: Topic
    # Each example, and what it does.
    help: Mapping[str, str]
    aliases: Sequence[str] = ()
    # The words that Tab offers next, besides the names.
    then: Sequence[str] = ()
    # A name and a colon may come before it.
    follows_name: bool = False
    # Its line may hold cards that the others must not see again.
    secret: bool = False
    # Its line is copied from somewhere, so it is written even if it brings a finding.
    always_written: bool = False
    # The rest of its line is free text, in which a last `!` confirms nothing.
    free_text: bool = False
