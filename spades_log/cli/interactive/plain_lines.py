"""The recorder without a screen: lines from a pipe, or from a terminal that can't draw the board."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import suppress

from spades_log.cli.interactive.asking import Asking, submit_or_ask
from spades_log.cli.interactive.names import question_for
from spades_log.errors import SpadesError
from spades_log.log.split import MAX_LINE
from spades_log.recorder import commands
from spades_log.recorder.replies import Reply
from spades_log.recorder.session import Session
from spades_log.recorder.syntax import hints
from spades_log.recorder.syntax.parse import is_blank, parse_typed
from spades_log.text import quoted
from spades_log.views.score_sheet import score_sheet, sheet_grid
from spades_log.views.sentences.rules import rules_in_force
from spades_log.views.terminal.board import reply_paragraphs
from spades_log.views.terminal.output import flush, print_grid, print_notice, print_text, safe, width, write


def read_lines(session: Session, greeting: Reply, at_terminal: bool) -> None:
    _acknowledge(greeting)
    lines = _typed_lines(session) if at_terminal else _piped_lines()
    for number, line in enumerate(lines, 1):
        typed = line.strip()
        if is_blank(typed):
            continue
        try:
            request = _parse(typed, session)
            if isinstance(request, commands.Quit):
                return
            _take(session, request, at_terminal)
        except SpadesError as error:
            if not at_terminal:
                # Every later card would go to the wrong player.
                stop = f"{quoted(typed)} was refused. {error} Recording stopped here; the earlier lines are saved."
                raise SpadesError(stop, "standard input", number) from None
            print_notice(error)


def _parse(typed: str, session: Session) -> commands.Parsed:
    has_undecoded_bytes = any("\udc80" <= char <= "\udcff" for char in typed)
    if has_undecoded_bytes:
        raise SpadesError("It is not UTF-8 text. Save the file as UTF-8.")
    return parse_typed(typed, session.game)


def _take(session: Session, request: commands.Entry | commands.Rematch | commands.Look, at_terminal: bool) -> None:
    if isinstance(request, commands.ShowScore):
        print_grid(sheet_grid(score_sheet(session.game)))
    elif isinstance(request, commands.ShowRules):
        for line in rules_in_force(session.game.setup, width()):
            print_text(line)
    elif isinstance(request, commands.ShowHelp):
        write(hints.help_text(request.topic) + "\n")
    elif isinstance(request, commands.Rematch):
        _acknowledge(session.rematch())
    elif at_terminal:
        question = question_for(request, session.game)
        _talk_over(session, Asking.yes_or_no(request, question) if question else submit_or_ask(session, request, {}))
    else:
        reply = session.submit(request)
        _acknowledge(reply)
        if reply.question:
            print_text(f"{reply.question}? If so, type: agreed")


def _talk_over(session: Session, outcome: Reply | Asking) -> None:
    while isinstance(outcome, Asking):
        for paragraph in outcome.paragraphs:
            print_text(paragraph.text, paragraph.style)
        typed = ""
        with suppress(EOFError):
            typed = input(safe(outcome.prompt))
        outcome = outcome.answer(session, typed.strip())
    _acknowledge(outcome)
    if outcome.question:
        _talk_over(session, Asking.yes_or_no(commands.Entry([commands.AgreeResult()]), outcome.question))


def _acknowledge(reply: Reply) -> None:
    for paragraph in reply_paragraphs(reply):
        print_text(paragraph.text, paragraph.style)
    flush()


def _typed_lines(session: Session) -> Iterator[str]:
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield input(f"{safe(hints.prompt(session.game))}> ")


def _piped_lines() -> Iterator[str]:
    source = sys.stdin.buffer
    stream = source if isinstance(source, io.BufferedReader) else io.BufferedReader(source)  # type: ignore[type-var]
    text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), "surrogateescape")
    try:
        yield from iter(lambda: text.readline(MAX_LINE + 2), "")
    except UnicodeError:
        raise SpadesError(
            "The text is damaged. Save it as UTF-8. The earlier lines are saved.", "standard input"
        ) from None
