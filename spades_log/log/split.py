"""Cutting a log into games without parsing its events, so that a file of any size is read a game at a time."""

import codecs
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import BinaryIO

from spades_log.errors import Notice, SpadesError

MAX_LINE = 64 * 1024
MAX_EVENTS = 100_000
MAX_GAME = 64 * 1024 * 1024
MAX_ARRAY = 64 * 1024 * 1024
_CHUNK = 128 * 1024

_TYPE = re.compile(rb'"type"\s*:\s*"\s*(\w*)', re.IGNORECASE)
_GAME_KEY = re.compile(rb'(?<!\\)"(players|format|id)"', re.IGNORECASE)
_OTHER_TYPES = frozenset(b"hand draw deal exchange bid play trick tally score adjust note amend end".split())
# Nearly every line starts like one of these, and needs no closer look here.
_USUAL_STARTS = (b'{"type":"play"', b'{"type":"draw"', b'{"type":"bid"', b'{"type": "play"', b'{"type": "draw"')
# Some lines, and the number of the first.
_Block = tuple[int, list[bytes]]
# Where one log's last event runs into the next log's first, which may have a byte order mark.
_JOIN = re.compile(rb"\}[ \t]*(?:\xef\xbb\xbf)?(?=\{)")
_SPACE = re.compile(r"\s*")


@dataclass(slots=True)
class RawGame:
    """One game's lines as they were written, less the blank ones, and their line numbers."""

    file: str
    lines: list[bytes] = field(default_factory=list)
    line_numbers: list[int] = field(default_factory=list)
    problem: SpadesError | None = None
    _bytes_added: int = field(default=0, compare=False)

    @property
    def text(self) -> bytes:
        return b"\n".join([*self.lines, b""])

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.text).hexdigest()

    def extend(self, lines: list[bytes], first_number: int) -> None:
        self.lines += lines
        self.line_numbers += range(first_number, first_number + len(lines))
        self._bytes_added += sum(map(len, lines))
        if len(self.lines) > MAX_EVENTS:
            message = f"A game may have {MAX_EVENTS:,} events at most. Is a game line missing?"
            self.problem = self.problem or SpadesError(message, self.file, self.line_numbers[MAX_EVENTS])
            del self.lines[1:], self.line_numbers[1:]
        elif self._bytes_added > MAX_GAME:
            message = f"A game may be {MAX_GAME >> 20} MiB at most, and this one is larger."
            self.problem = self.problem or SpadesError(message, self.file, self.line_numbers[0])
            del self.lines[1:], self.line_numbers[1:]

    @classmethod
    def of(cls, file: str, lines: list[bytes], first_number: int = 1) -> "RawGame":
        return cls(file, lines, list(range(first_number, first_number + len(lines))))

    @classmethod
    def from_text(cls, file: str, text: bytes, first_number: int = 1) -> "RawGame":
        """The reverse of `text`."""
        return cls.of(file, text.split(b"\n")[:-1], first_number)


class CutOff(Notice):
    """A last line that a crash cut short. Everything before it reads."""


def split_games(stream: BinaryIO, file: str) -> Iterator[RawGame | SpadesError]:
    game = RawGame(file)
    try:
        for first, lines in _blocks(stream):
            taken = 0
            unusual = [place for place, line in enumerate(lines) if not line.startswith(_USUAL_STARTS)]
            for place in unusual:
                if _is_blank(lines[place]):
                    game.extend(lines[taken:place], first + taken)
                    taken = place + 1
                elif starts_game(lines[place]):
                    game.extend(lines[taken:place], first + taken)
                    taken = place
                    if game.lines:
                        yield game
                        game = RawGame(file)
            game.extend(lines[taken:], first + taken)
    except CutOff as cut_off:
        if game.lines:
            yield game
            yield cut_off.at(file)
        else:
            yield SpadesError("This is not a spades-log log, or its first line was cut off.", file, cut_off.line)
        return
    except SpadesError as error:
        game.problem = error.at(file)
    if game.lines or game.problem:
        yield game
    else:
        yield SpadesError("The file holds no game.", file, hint="Start one with: spades-log record")


def starts_game(line: bytes) -> bool:
    """Whether the line is a `game` event or what is left of one."""
    named = _TYPE.search(line)
    kind = named[1].lower() if named else b""
    if kind in _OTHER_TYPES:
        # The type may be one inside `meta` or an `amend`, so a whole line has the last word.
        return line.count(b'"type"') > 1 and _top_type(line) == "game"
    is_typed_as_game = bool(kind) and b"game".startswith(kind)
    has_game_keys = len(set(_GAME_KEY.findall(line))) > 1
    if is_typed_as_game or has_game_keys:
        return _top_type(line).encode() not in _OTHER_TYPES
    return False


def split_at_game_starts(line: bytes) -> list[bytes]:
    """The line, cut wherever a game starts in it, as when logs without a final newline were joined."""
    parts = []
    while len(line) <= MAX_LINE and _JOIN.search(line):
        # Latin-1 has a character for each byte, so a place in the text is a place in the line.
        text = line.decode("latin-1")
        try:
            end = json.JSONDecoder().raw_decode(text, text.index("{"))[1]
        except (ValueError, RecursionError):
            break
        join = _JOIN.match(line, end - 1)
        if not join or not starts_game(line[join.end() :]):
            break
        parts.append(line[:end])
        line = line[join.end() :]
    return [*parts, line]


def is_cut_off(last_line: bytes) -> bool:
    """Whether a line with no newline after it stops short of being JSON."""
    if not last_line.strip() or len(last_line) > MAX_LINE:
        return False
    try:
        json.JSONDecoder().raw_decode(last_line.decode("utf-8-sig", "replace").strip())
    except json.JSONDecodeError:
        return True
    except (ValueError, RecursionError):
        pass
    return False


def _top_type(line: bytes) -> str:
    try:
        return str(json.loads(line[:MAX_LINE])["type"]).strip().lower().encode("ascii", "replace").decode()
    except (ValueError, RecursionError, LookupError, TypeError):
        return ""


def _is_blank(line: bytes) -> bool:
    return not line.strip() or line == codecs.BOM_UTF8


def _blocks(stream: BinaryIO) -> Iterator[_Block]:
    chunks = _utf8_chunks(stream)
    first = next(chunks, b"").removeprefix(codecs.BOM_UTF8)
    reader = _array_elements if first.lstrip().startswith(b"[") else _text_lines
    return reader(chain([first], chunks))


def _utf8_chunks(stream: BinaryIO) -> Iterator[bytes]:
    first = stream.read(_CHUNK)
    chunks = chain([first], iter(lambda: stream.read(_CHUNK), b""))
    encoding = json.detect_encoding(first)
    if encoding.startswith("utf-8"):
        yield from chunks
        return
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for chunk in chunks:
            yield decoder.decode(chunk).encode()
    except UnicodeError:
        raise SpadesError("The file starts as UTF-16 text but does not go on so. Save it as UTF-8.") from None


def _text_lines(chunks: Iterable[bytes]) -> Iterator[_Block]:
    number, rest, overlong = 1, b"", 0
    for chunk in chunks:
        text = rest + chunk
        # A last CR waits for the next chunk, which may begin with its LF.
        end = max(text.rfind(b"\n"), text.rfind(b"\r", 0, -1)) + 1
        lines = text[:end].splitlines()
        rest = text[end:]
        if len(rest) > MAX_LINE + 2:
            rest = rest[: MAX_LINE + 1] + rest[-1:]
        overlong = 0 if end else overlong + len(chunk)
        if overlong > MAX_ARRAY:
            raise SpadesError(f"This line is longer than the limit of {MAX_LINE // 1024} KiB.", line=number)
        if _JOIN.search(text, 0, end):
            yield from (
                (number + place, [part]) for place, line in enumerate(lines) for part in split_at_game_starts(line)
            )
        else:
            yield number, lines
        number += len(lines)
    if not rest.endswith(b"\r") and is_cut_off(rest):
        raise CutOff("The last line was cut off, perhaps by a crash. Everything before it was read.", line=number)
    yield from ((number, [part]) for part in split_at_game_starts(rest.removesuffix(b"\r")))


def _array_elements(chunks: Iterable[bytes]) -> Iterator[_Block]:
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) > MAX_ARRAY:
            raise SpadesError(f"A JSON array may be {MAX_ARRAY >> 20} MiB at most. Save it with one event a line.")
    text = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n").decode("utf-8", "surrogateescape")
    decoder = json.JSONDecoder(parse_int=str)
    position, counted_to, line = _skip_space(text, text.index("[") + 1), 0, 1
    try:
        while not text.startswith("]", position):
            line += text.count("\n", counted_to, position)
            counted_to, end = position, decoder.raw_decode(text, position)[1]
            element = "".join(part.strip(" \t") for part in text[position:end].split("\n"))
            yield line, [element.encode("utf-8", "surrogateescape")]
            position = _skip_space(text, end)
            if text.startswith(",", position):
                position = _skip_space(text, position + 1)
            elif not text.startswith("]", position):
                raise json.JSONDecodeError("Expecting a comma or ]", text, position)
        if text[position + 1 :].strip():
            raise json.JSONDecodeError("More text after the closing ]", text, _skip_space(text, position + 1))
    except json.JSONDecodeError as error:
        raise SpadesError(
            f"This is not valid JSON: {error.msg}. Mend it in a text editor.", line=error.lineno
        ) from None
    except RecursionError:
        raise SpadesError("This event is nested too deeply: the limit is 32 levels.", line=line) from None


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position
