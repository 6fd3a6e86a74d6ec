"""Writing to a terminal or a pipe. Users' text stays text: never markup, never a control code."""

import codecs
import io
import os
import re
import shutil
import sys
import unicodedata
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.table import Table
    from rich.text import Text

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_PLAIN = dict(zip("♣♦♥♠→·▸–█░±…", ["C", "D", "H", "S", "->", "-", ">", "-", "#", ".", "+-", "..."], strict=True))
_RED_CARD = r"(?:10|[2-9JQKA])[♥♦]"
_closed: set[TextIO] = set()


def set_up_streams() -> None:
    """Where the locale lacks a character, print the nearest plain one."""
    codecs.register_error("spades-plain", _plainly)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spades-plain")


def _plainly(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    chars = error.object[error.start : error.end]
    bare = (
        _PLAIN.get(char) or unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode() for char in chars
    )
    return "".join(char or "?" for char in bare), error.end


def safe(value: object) -> str:
    return _CONTROLS.sub(lambda char: " " if char[0] in "\n\t" else ascii(char[0])[1:-1], str(value))


def short(name: str, room: int = 10) -> str:
    return name if len(name) <= room else name[: room - 1] + "…"


def write(output: str, stream: TextIO | None = None, flush: bool = False) -> None:
    """If the reader has gone, the command still finishes its work and exits as it would have."""
    stream = stream or sys.stdout
    try:
        stream.write(output)
        if flush:
            stream.flush()
    except BrokenPipeError:
        _closed.add(stream)
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def reader_has_gone() -> bool:
    return sys.stdout in _closed


def width() -> int:
    return max(20, shutil.get_terminal_size().columns)


def text(value: object, style: str = "") -> "Text":
    from rich.text import Text

    styled = Text(safe(value), style, overflow="fold")
    styled.highlight_regex(_RED_CARD, "red")
    return styled


def table(*headers: str, left: tuple[int, ...] = (0,)) -> "Table":
    """A plain table. Columns are right-aligned unless listed in `left`."""
    from rich import box
    from rich.table import Table

    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for column, header in enumerate(headers):
        lines = text("").join(text(line).append("\n") for line in header.split("\n"))
        lines.rstrip()
        grid.add_column(lines, justify="left" if column in left else "right", overflow="fold")
    return grid


def console(columns: int | None = None) -> "Console":
    from rich.console import Console

    return Console(width=columns or width(), markup=False, emoji=False, highlight=False)


def rendered(*things: "RenderableType", columns: int | None = None) -> str:
    screen = console(columns)
    with screen.capture() as captured:
        for thing in things:
            screen.print(thing)
    return re.sub(r" +$", "", captured.get(), flags=re.MULTILINE)


def show(*things: "RenderableType") -> None:
    write(rendered(*things))


def say(sentence: str = "", style: str = "", indent: int = 0) -> None:
    """A paragraph of results: wrapped for a terminal, and one line for a pipe."""
    if sys.stdout.isatty() and sentence:
        from rich.padding import Padding

        write(rendered(Padding(text(sentence, style), (0, 0, 0, indent), expand=False), columns=min(width(), 100)))
    else:
        write(" " * indent + safe(sentence) + "\n")


def tell(message: object) -> None:
    """Progress, a warning or an error."""
    write("", flush=True)
    lines = str(message).split("\n")
    if sys.stderr.isatty():
        import textwrap

        columns = min(width(), 100)
        lines = [
            part
            for line in lines
            for part in textwrap.wrap(safe(line), columns, break_long_words=False, break_on_hyphens=False)
        ]
    write("".join(safe(line) + "\n" for line in lines), sys.stderr, flush=True)
