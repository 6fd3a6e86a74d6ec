"""Writing to a terminal or a pipe. Users' text stays text: never markup, never a control code."""

import codecs
import errno
import io
import os
import re
import shutil
import sys
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TextIO

from spades_log.log.disk import on_windows

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table
    from rich.text import Text

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_PLAIN = dict(
    zip("♣♦♥♠→·▸–−─•█░±…", ["C", "D", "H", "S", "->", "-", ">", "-", "-", "-", "*", "#", ".", "+-", "..."], strict=True)
) | dict(zip("▁▂▃▄▅▆▇", "_..--==", strict=True))
_COLOUR_CODE = re.compile("\x1b\\[[0-9;]*m")
_RED_CARD = r"(?:10|[2-9JQKA])[♥♦]"
_WIDEST_PARAGRAPH = 100
_closed: set[TextIO] = set()


class Paragraph(NamedTuple):
    """The arguments of `print_text`, for a report that is put together before it is printed."""

    text: str = ""
    style: str = ""
    indent: int = 0


def set_up_streams() -> None:
    """Set up the output's encoding. Where the locale lacks a character, the nearest plain one is printed."""
    codecs.register_error("spades-plain", _ascii_fallback)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a file or a pipe its old code page, which has no room for most of the world's names.
            is_in_code_page = on_windows() and not os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding="utf-8" if is_in_code_page else None, errors="spades-plain")


def safe(value: object) -> str:
    return _CONTROLS.sub(_escaped, str(value))


def truncated(name: str, room: int) -> str:
    return name if len(name) <= room else name[: room - 1] + "…"


def width() -> int:
    return max(20, shutil.get_terminal_size().columns)


def styled(value: object, style: str = "") -> "Text":
    from rich.text import Text

    text = Text(safe(value), style, overflow="fold")
    text.highlight_regex(_RED_CARD, "red")
    return text


def new_grid(*headings: str, left: Collection[int] = (0,)) -> "Table":
    """Plain rows and columns. Columns are right-aligned unless listed in `left`."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for column, heading in enumerate(headings):
        lines = Text("\n", overflow="fold").join(styled(line) for line in heading.split("\n"))
        grid.add_column(lines, justify="left" if column in left else "right", overflow="fold")
    return grid


def plain_grid(headings: Sequence[str], lines: Sequence[Sequence[str]], left: Collection[int]) -> Iterator[str]:
    """A long table that looks like `new_grid`'s, and whose lines are never wrapped."""
    from rich.cells import cell_len

    heading_lines = zip(
        *([*[""] * (1 - heading.count("\n")), *heading.split("\n")] for heading in headings), strict=True
    )
    top = [line for line in heading_lines if any(line)]
    rows = [[safe(text) for text in line] for line in [*top, *lines]]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for number, row in enumerate(rows):
        if number == len(top):
            yield "─" * (sum(widths) + 2 * len(widths) - 2) + "\n"
        padding = [" " * (room - cell_len(text)) for text, room in zip(row, widths, strict=True)]
        cells = [text + padding[index] if index in left else padding[index] + text for index, text in enumerate(row)]
        yield "  ".join(cells).rstrip() + "\n"


def rendered(*things: "RenderableType", columns: int | None = None) -> str:
    from rich.console import Console

    console = Console(width=columns or width(), markup=False, emoji=False, highlight=False)
    with console.capture() as captured:
        for thing in things:
            console.print(thing)
    return re.sub(r" +$", "", captured.get(), flags=re.MULTILINE)


def write(output: str, stream: TextIO | None = None, flush: bool = False) -> None:
    """Write to standard output. If the reader has gone, the command still finishes and exits as it would have."""
    stream = stream or sys.stdout
    if "\x1b" in output and _is_classic_console():
        output = _COLOUR_CODE.sub("", output)
    try:
        stream.write(output)
        if flush:
            stream.flush()
    except OSError as error:
        is_closed_on_windows = on_windows() and error.errno == errno.EINVAL
        if not isinstance(error, BrokenPipeError) and not is_closed_on_windows:
            raise
        _closed.add(stream)
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def flush() -> None:
    write("", flush=True)


def is_stdout_closed() -> bool:
    return sys.stdout in _closed


def print_grid(grid: "Table") -> None:
    write(rendered(grid))


def print_text(text: str = "", style: str = "", indent: int = 0) -> None:
    """A paragraph of results, on standard output: wrapped for a terminal, and one line for a pipe."""
    if not (sys.stdout.isatty() and text):
        print_line(" " * indent + text)
        return
    from rich.padding import Padding

    paragraph = Padding(styled(text, style), (0, 0, 0, indent), expand=False)
    write(rendered(paragraph, columns=min(width(), _WIDEST_PARAGRAPH)))


def print_item(heading: str, text: str) -> None:
    """One item of a list, which opens in bold and is indented where it wraps."""
    if not sys.stdout.isatty():
        print_line(f"- {heading} {text}".rstrip())
        return
    from rich.table import Table

    item = Table.grid()
    item.add_row("- ", styled("") + styled(heading, "bold") + styled(f" {text}".rstrip()))
    write(rendered(item, columns=min(width(), _WIDEST_PARAGRAPH)))


def print_line(text: str) -> None:
    """One line that is never wrapped, so that an id in it can be copied."""
    write(safe(text) + "\n")


def print_notice(message: object) -> None:
    """Progress, a warning or an error, on standard error."""
    flush()
    lines = [safe(line) for line in str(message).split("\n")]
    if sys.stderr.isatty():
        from textwrap import wrap

        columns = min(width(), _WIDEST_PARAGRAPH)
        lines = [part for line in lines for part in wrap(line, columns, break_long_words=False, break_on_hyphens=False)]
    write("".join(line + "\n" for line in lines), sys.stderr, flush=True)


def _is_classic_console() -> bool:
    """Whether this is the console of cmd.exe, which would show the codes for colours, and not the colours."""
    from rich.console import detect_legacy_windows

    return detect_legacy_windows()


def _escaped(control: re.Match[str]) -> str:
    return " " if control[0] in "\n\t" else ascii(control[0]).strip("'")


def _ascii_fallback(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    plain = ""
    for char in error.object[error.start : error.end]:
        without_accents = unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()
        plain += _PLAIN.get(char) or without_accents or "?"
    return plain, error.end
