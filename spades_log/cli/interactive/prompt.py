"""The recorder at a terminal: the board above, and one line to type in."""

import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from prompt_toolkit import ANSI, Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import BufferControl, Dimension, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.layout.processors import BeforeInput

from spades_log.cli.interactive.asking import Asking, submit_or_ask
from spades_log.cli.interactive.names import question_for
from spades_log.errors import SpadesError
from spades_log.log.journal import LogChanged
from spades_log.messages.scores import describe_result
from spades_log.recorder import commands
from spades_log.recorder.board import board_of, with_turn_at
from spades_log.recorder.choices import due_to_draw
from spades_log.recorder.refusals import Offer, Repairable
from spades_log.recorder.replies import Reply
from spades_log.recorder.session import Session
from spades_log.recorder.syntax import hints
from spades_log.recorder.syntax.parse import parse_typed
from spades_log.repair.notation import SOME_CARD
from spades_log.views.score_sheet import score_sheet, sheet_grid
from spades_log.views.sentences.rules import rules_in_force
from spades_log.views.terminal.board import render_board, reply_paragraphs
from spades_log.views.terminal.output import Paragraph, print_text, rendered, safe, styled, truncated, width

# The message, the typed line and the hint; and a sheet's headings.
_LINES_BELOW_THE_BOARD = 5
_SHEET_HEADING_LINES = 3


class _Refused(NamedTuple):
    """A line that was not taken, the repairs that go with it, and which of them Tab last put in its place."""

    line: str
    offers: Sequence[Offer]
    is_cards: bool = False
    chosen: int | None = None


class Prompt(Completer):
    def __init__(self, session: Session, greeting: Reply) -> None:
        self._session = session
        self._message = reply_paragraphs(greeting)
        self._refused: _Refused | None = None
        # What is shown in the board's place, and a question that waits for its answer.
        self._looking_at: commands.Look | None = None
        self._question: Asking | None = None
        # A refused line, to be put back once the correction that is in question has been made.
        self._waiting = ""
        self._buffer = Buffer(completer=self, multiline=False)
        # The board and the message are rendered once for each line entered and each width, not for each key.
        self._rendered: dict[int, tuple[ANSI, ANSI]] = {}

    def run(self) -> None:
        keys = KeyBindings()
        keys.add("enter")(self._on_enter)
        keys.add("c-j")(self._on_enter)
        keys.add("<bracketed-paste>")(self._on_paste)
        for interrupt in ("c-c", "<sigint>"):
            keys.add(interrupt)(lambda event: event.app.exit())
        keys.add("c-d")(self._on_ctrl_d)
        keys.add("tab", filter=Condition(lambda: bool(self._refused and self._refused.offers)))(self._on_tab)
        line = BufferControl(self._buffer, input_processors=[BeforeInput(self._asking, "bold")])
        panes = [
            # On a small screen the board gives way, never the message or the line.
            Window(FormattedTextControl(self._top_pane), height=Dimension(min=0), dont_extend_height=True),
            Window(FormattedTextControl(self._message_pane), height=self._message_height),
            Window(line, wrap_lines=True, height=Dimension(min=1), dont_extend_height=True),
            Window(FormattedTextControl(self._hint), height=1, style="italic"),
            Window(),
        ]
        # A terminal that has been closed reads as the end of the input, or fails.
        with suppress(EOFError, OSError, KeyboardInterrupt):
            Application[None](Layout(HSplit(panes), line), key_bindings=keys, full_screen=True).run()
        print_text(describe_result(self._session.game), "bold")

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        typed = document.text_before_cursor
        start = typed.replace(":", " ").split(" ")[-1]
        return [Completion(word, -len(start)) for word in hints.completions(self._session.game, typed)]

    def _on_ctrl_d(self, event: KeyPressEvent) -> None:
        if self._buffer.text:
            self._buffer.delete()
        else:
            event.app.exit()

    def _on_tab(self, event: KeyPressEvent) -> None:
        """Say what to check for the next repair, and put it in the line, with the cursor where a card is missing."""
        assert self._refused is not None
        chosen = 0 if self._refused.chosen is None else (self._refused.chosen + 1) % len(self._refused.offers)
        if self._refused.chosen is not None:
            self._message.pop()
        self._message.append(Paragraph(self._refused.offers[chosen].check, "bold"))
        self._rendered.clear()
        self._refused = self._refused._replace(chosen=chosen)
        before, _, after = self._refused.offers[chosen].line.partition(SOME_CARD)
        self._buffer.document = Document(before + after.replace(f" {SOME_CARD}", ""), len(before))

    def _on_paste(self, event: KeyPressEvent) -> None:
        """Enter pasted lines one by one. They stop at the first refusal, as piped ones do."""
        *whole, last = event.data.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        for line in whole:
            self._buffer.insert_text(line)
            self._on_enter(event)
            if self._refused or self._question is not None or event.app.is_done:
                return
        self._buffer.insert_text(last)

    def _on_enter(self, event: KeyPressEvent) -> None:
        typed = self._buffer.text.strip()
        # A longer line is no answer, but the next thing that the table wants done.
        question = self._question if len(typed) <= len("yes") else None
        if question is None:
            self._waiting = self._line_that_waits()
        is_offered = self._refused is not None and self._refused.chosen is not None
        self._message, self._refused, self._looking_at, self._question = [], None, None, None
        self._rendered.clear()
        try:
            if question is not None:
                self._show(question.answer(self._session, typed))
            elif typed:
                self._take(parse_typed(typed, self._session.game), is_offered, event)
                if not hints.is_secret(typed):
                    self._buffer.history.append_string(typed)
        except Repairable as refusal:
            self._message = [Paragraph(refusal.reason, "bold red"), *map(Paragraph, refusal.offer_sentences)]
            self._refused = _Refused(typed, refusal.offers, is_cards=bool(refusal.cards))
            self._buffer.document = Document(typed)
        except LogChanged as error:
            self._message = [Paragraph(error.message, "bold red")]
            self._buffer.document = Document("quit")
        except SpadesError as error:
            self._message, self._refused = [Paragraph(str(error), "bold red")], _Refused(typed, ())
            self._buffer.document = Document(typed)
        else:
            waiting = "" if self._question else self._waiting
            self._buffer.reset(Document(waiting))
            if waiting:
                self._message.append(Paragraph("The refused line is not recorded yet. Enter records it.", "bold"))

    def _line_that_waits(self) -> str:
        """The refused line to put back in the prompt, once the earlier slip that it was refused for is mended."""
        refused = self._refused
        if refused is None or not refused.is_cards or not self._buffer.text.startswith("fix "):
            return ""
        typed = self._buffer.text.strip()
        is_in_the_fix = any(offer.line == typed and not offer.is_before_refused for offer in refused.offers)
        return "" if is_in_the_fix else refused.line

    def _take(self, request: commands.Parsed, is_offered: bool, event: KeyPressEvent) -> None:
        if isinstance(request, commands.Quit):
            event.app.exit()
        elif isinstance(request, commands.Look):
            self._looking_at = request
        elif isinstance(request, commands.Rematch):
            self._message = reply_paragraphs(self._session.rematch())
        elif question := question_for(request, self._session.game):
            self._show(Asking.yes_or_no(request, question))
        else:
            self._show(submit_or_ask(self._session, replace(request, is_offered=is_offered), {}))

    def _show(self, outcome: Reply | Asking) -> None:
        if isinstance(outcome, Asking):
            self._message, self._question = outcome.paragraphs, outcome
            return
        self._message = reply_paragraphs(outcome)
        if outcome.question:
            self._question = Asking.yes_or_no(commands.Entry([commands.AgreeResult()]), outcome.question)

    def _asking(self) -> str:
        if self._question is not None:
            return safe(self._question.prompt)
        return f"{safe(truncated(hints.prompt(self._session.game), 40))}> "

    def _hint(self) -> str:
        if state := self._buffer.complete_state:
            return safe("  ".join(completion.text for completion in state.completions[state.complete_index or 0 :]))
        if self._refused and self._refused.offers:
            return "Not recorded. Tab tries each repair: check it against the real cards."
        if self._refused:
            return "Not recorded. Edit the line, or clear it with Ctrl-U."
        if self._question is not None:
            return self._question.hint
        if self._looking_at is not None:
            return "Enter goes back to the board."
        return safe(hints.examples(self._session.game))

    def _top_pane(self) -> ANSI:
        top, _ = self._panes()
        return top

    def _message_pane(self) -> ANSI:
        _, message = self._panes()
        return message

    def _message_height(self) -> int:
        return max(2, self._message_pane().value.count("\n") + 1)

    def _panes(self) -> tuple[ANSI, ANSI]:
        columns = width()
        if columns not in self._rendered:
            message = rendered("", *(styled(paragraph.text, paragraph.style) for paragraph in self._message))
            self._rendered[columns] = ANSI(self._top().rstrip("\n")), ANSI(message.rstrip("\n"))
        return self._rendered[columns]

    def _top(self) -> str:
        if isinstance(self._looking_at, commands.ShowHelp):
            return hints.help_text(self._looking_at.topic or "moves")
        if isinstance(self._looking_at, commands.ShowRules):
            return "\n".join(safe(line) for line in rules_in_force(self._session.game.setup, width()))
        if isinstance(self._looking_at, commands.ShowScore):
            return self._sheet_that_fits()
        board, drawer = board_of(self._session.game), due_to_draw(self._session.game)
        return rendered(render_board(with_turn_at(board, drawer) if drawer else board))

    def _sheet_that_fits(self) -> str:
        """The score sheet's last hands. Each takes one line, or where the sheet is too wide, a line for each side."""
        game = self._session.game
        room = shutil.get_terminal_size().lines - _LINES_BELOW_THE_BOARD
        for lines_a_hand in (1, len(game.seating.sides)):
            hands = max(1, (room - _SHEET_HEADING_LINES) // lines_a_hand)
            sheet = rendered(sheet_grid(score_sheet(game, hands)))
            if sheet.count("\n") <= room:
                return sheet
        return "Make the window larger to see the sheet."
