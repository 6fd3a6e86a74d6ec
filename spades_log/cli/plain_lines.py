"""The recorder without a screen: lines from a pipe, or from a terminal that can't draw the board."""

import io
import sys
from collections.abc import Iterator
from contextlib import suppress

from spades_log.cli.sitting import LOOKING, Sitting
from spades_log.game.errors import SpadesError
from spades_log.game.words import quoted
from spades_log.log.encoding import wide_encoding
from spades_log.log.split import MAX_LINE
from spades_log.record.hints import expected
from spades_log.views.record_help import RECORD_HELP
from spades_log.views.terminal import safe, say, show, tell, write


def read_lines(sitting: Sitting, greeting: list[str], at_terminal: bool) -> None:
    _acknowledge(greeting)
    lines = _typed_lines(sitting) if at_terminal else _piped_lines()
    for number, line in enumerate(lines, 1):
        try:
            if not _take(sitting, line.strip(), at_terminal):
                return
        except SpadesError as error:
            if not at_terminal:
                # Every later card would go to the wrong player.
                stop = (
                    f"{quoted(line.strip())} was refused. {error} Recording stopped here; the earlier lines are saved."
                )
                raise SpadesError(stop, "standard input", number) from None
            tell(error)


def _take(sitting: Sitting, line: str, at_terminal: bool) -> bool:
    if not line or line.startswith("#"):
        return True
    if any("\udc80" <= char <= "\udcff" for char in line):
        raise SpadesError("It is not UTF-8 text. Save the file as UTF-8.")
    keyword = sitting.table.keyword(line)
    if keyword == "score":
        from spades_log.views.score_sheet import score_sheet

        show(score_sheet(sitting.record))
    elif keyword == "help":
        write(RECORD_HELP + "\n")
    elif keyword in LOOKING:
        return False
    elif not (at_terminal and (question := sitting.question_for(line))) or _agrees(question):
        _acknowledge(sitting.enter(line))
    return True


def _agrees(question: str) -> bool:
    with suppress(EOFError):
        return input(f"{question}? [y/N] ").strip().lower() in ("y", "yes")
    return False


def _acknowledge(said: list[str]) -> None:
    for sentence in said:
        say(sentence)
    write("", flush=True)


def _typed_lines(sitting: Sitting) -> Iterator[str]:
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield input(f"{safe(expected(sitting.record))}> ")


def _piped_lines() -> Iterator[str]:
    source = sys.stdin.buffer
    stream = source if isinstance(source, io.BufferedReader) else io.BufferedReader(source)  # type: ignore[type-var]
    text = io.TextIOWrapper(stream, wide_encoding(stream.peek(200)) or "utf-8-sig", "surrogateescape")
    try:
        yield from iter(lambda: text.readline(MAX_LINE + 2), "")
    except UnicodeError:
        raise SpadesError(
            "The text is damaged. Save it as UTF-8. The earlier lines are saved.", "standard input"
        ) from None
