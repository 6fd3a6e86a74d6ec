"""The recorder at a terminal: the board above, and one line to type in."""

import shutil
from collections.abc import Iterable
from contextlib import suppress

from prompt_toolkit import ANSI, Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import BufferControl, Dimension, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.layout.processors import BeforeInput

from spades_log.cli.sitting import LOOKING, Sitting
from spades_log.game.errors import SpadesError
from spades_log.record import hints
from spades_log.record.replies import result
from spades_log.views.board import board
from spades_log.views.record_help import RECORD_HELP
from spades_log.views.terminal import rendered, safe, say, short, text, width


class Prompt(Completer):
    def __init__(self, sitting: Sitting, greeting: list[str]) -> None:
        self.sitting = sitting
        self.said, self.refused = greeting, False
        self.looking_at: str | None = None
        self.to_confirm: str | None = None
        self.buffer = Buffer(completer=self, multiline=False)
        self._drawn: dict[tuple[str, int], ANSI] = {}

    def run(self) -> None:
        keys = KeyBindings()
        keys.add("enter")(self._on_enter)
        keys.add("c-j")(self._on_enter)
        keys.add("<bracketed-paste>")(self._on_paste)
        for interrupt in ("c-c", "<sigint>"):
            keys.add(interrupt)(lambda event: event.app.exit())
        keys.add("c-d")(lambda event: self.buffer.delete() if self.buffer.text else event.app.exit())
        line = BufferControl(self.buffer, input_processors=[BeforeInput(self._asking, "bold")])
        panes = [
            # On a small screen the board gives way, never the message or the line.
            Window(FormattedTextControl(lambda: self._pane("board")), height=Dimension(min=0), dont_extend_height=True),
            Window(FormattedTextControl(lambda: self._pane("said")), height=self._message_height),
            Window(line, wrap_lines=True, height=Dimension(min=1), dont_extend_height=True),
            Window(FormattedTextControl(self._hint), height=1, style="italic"),
            Window(),
        ]
        # A terminal that has been closed reads as the end of the input, or fails.
        with suppress(EOFError, OSError, KeyboardInterrupt):
            Application[None](Layout(HSplit(panes), line), key_bindings=keys, full_screen=True).run()
        say(result(self.sitting.record), "bold")

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        typed = document.text_before_cursor
        start = typed.replace(":", " ").split(" ")[-1]
        return [Completion(word, -len(start)) for word in hints.completions(self.sitting.record, typed)]

    def _on_paste(self, event: KeyPressEvent) -> None:
        """Pasted lines stop at the first refusal, as piped ones do."""
        *whole, last = event.data.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        for line in whole:
            self.buffer.insert_text(line)
            self._on_enter(event)
            if self.refused or self.to_confirm or event.app.is_done:
                return
        self.buffer.insert_text(last)

    def _on_enter(self, event: KeyPressEvent) -> None:
        line, self.refused, self.looking_at = self.buffer.text.strip(), False, None
        self._drawn.clear()
        try:
            if self.to_confirm:
                line, agreed, self.to_confirm = self.to_confirm, line.lower() in ("y", "yes"), None
                self.said = self.sitting.enter(line) if agreed else ["Play on."]
            elif (keyword := self.sitting.table.keyword(line)) in LOOKING:
                self.looking_at, self.said = keyword, []
                if keyword in ("quit", "exit"):
                    event.app.exit()
            elif self.sitting.question_for(line):
                self.to_confirm, self.said = line, []
            else:
                self.said = self.sitting.enter(line) if line else []
        except SpadesError as error:
            self.said, self.refused = [str(error)], True
            self.buffer.document = Document(line)
            return
        if line and not hints.is_secret(line):
            self.buffer.history.append_string(line)
        self.buffer.reset()

    def _asking(self) -> str:
        if self.to_confirm:
            return f"{self.sitting.question_for(self.to_confirm)}? [y/N] "
        return f"{safe(short(hints.expected(self.sitting.record), 40))}> "

    def _hint(self) -> str:
        if state := self.buffer.complete_state:
            return safe("  ".join(completion.text for completion in state.completions[state.complete_index or 0 :]))
        if self.refused:
            return "Not recorded. Edit the line, or clear it with Ctrl-U."
        return "Enter goes back to the board." if self.looking_at else safe(hints.examples(self.sitting.record))

    def _message_height(self) -> int:
        return max(2, self._pane("said").value.count("\n") + 1)

    def _pane(self, name: str) -> ANSI:
        """Drawn once for each line entered, not for each key."""
        key = name, width()
        if key not in self._drawn:
            self._drawn[key] = ANSI((self._board() if name == "board" else self._message()).rstrip("\n"))
        return self._drawn[key]

    def _message(self) -> str:
        styles = ["bold red" if self.refused or words.startswith("!") else "" for words in self.said]
        return rendered("", *map(text, self.said, styles))

    def _board(self) -> str:
        if self.looking_at == "help":
            return RECORD_HELP
        if self.looking_at == "score":
            from spades_log.views.score_sheet import score_sheet

            room = shutil.get_terminal_size().lines - 5
            sheets = (
                rendered(score_sheet(self.sitting.record, hands)) for hands in (max(1, room - 3), max(1, room // 2 - 1))
            )
            return next(
                (sheet for sheet in sheets if sheet.count("\n") <= room), "Make the window larger to see the sheet."
            )
        return rendered(board(self.sitting.record))
