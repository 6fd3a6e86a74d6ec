"""A game's lines to its events: quickly when they are clean, and with a clear message when one is not."""

import codecs
import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, NoReturn, get_args

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from spades_log.errors import SpadesError
from spades_log.game.fields import MAX_NAME
from spades_log.log.events import Event, TaggedEvent
from spades_log.log.normalize import normalize_event
from spades_log.log.split import MAX_LINE, RawGame
from spades_log.log.timeline import Origin, Timeline, corrected
from spades_log.log.writer import event_line
from spades_log.text import did_you_mean, quoted


class LoggedGame(NamedTuple):
    """A game's events as written, corrections and all, and the line of each."""

    origin: Origin
    events: Sequence[Event]
    lines: Sequence[int]

    @property
    def file(self) -> str:
        return self.origin.file

    def timeline(self) -> Timeline:
        return corrected(self.events, self.lines, self.origin)

    def with_event(self, event: Event) -> "LoggedGame":
        return LoggedGame(self.origin, (*self.events, event), (*self.lines, self.lines[-1] + 1))


def read_game(raw: RawGame) -> LoggedGame:
    if raw.problem:
        raise raw.problem
    events = parse_lines(raw.lines) or list(_line_by_line(raw))
    return LoggedGame(Origin(raw.file), events, raw.line_numbers)


def _line_by_line(raw: RawGame) -> Iterator[Event]:
    for line, number in zip(raw.lines, raw.line_numbers, strict=True):
        try:
            yield parse_line(line)
        except SpadesError as error:
            raise error.at(raw.file, number) from None


MAX_DEPTH = 32
_TYPES = {model.__dataclass_fields__["type"].default: model for model in get_args(Event)}

# Nearly every line is one of these. It has no repeated key and no null, so it can go straight to the models, which is
# seven times as quick. They refuse a loose spelling such as "kh", and the game is then read line by line.
# `?+` and `++` never give back what they took, which spares the matcher its bookkeeping.
_PLAIN_LINE = re.compile(
    rb"""
    \{"type":\ ?
    (?: "play" ,\ ?+"player":TEXT ,\ ?+"card":TEXT
      | "draw" ,\ ?+"player":TEXT (?:,\ ?+"kept":TEXT)?+ (?:,\ ?+"discarded":TEXT)?+ (?:,\ ?+"took":TEXT)?+
        (?:,"private":true)?+
      | "bid" ,\ ?+"player":TEXT ,\ ?+"bid":\ ?[0-9]+
      | "trick" ,\ ?+"winner":TEXT
      | "deal" ,"player":TEXT ,"cards":\[ [^\]]*+ \]
      | (?: "score" ,"totals" | "tally" ,"tricks" ) :\{
        # Names so plain that only their letter case could hide a repeat, and no such repeat.
        (?: "([A-Za-z]++(?:\ &\ [A-Za-z]++)?)":-?[0-9]++ (?![^}]*"(?i:\1)") ,?)+ \}
      | "hand"
    )
    (?:,\ ?+"at":\ ?+"[0-9]{4}-[^"]++")?+
    (?:,"meta":\{ (?:"named":true,?)?+ (?:"entry":[0-9]+,?)?+ (?:"device":"\w+",?)?+ (?:"tap":"\w+")? \})?+
    \}
    """.replace(b"TEXT", rb'\ ?+"[^"]++"'),
    re.VERBOSE,
)


@cache
def _events_adapter() -> TypeAdapter[list[Event]]:
    return TypeAdapter(list[TaggedEvent])


def parse_lines(lines: Sequence[bytes]) -> list[Event] | None:
    """A game's events in one call to the models. None if some line needs `parse_line`, to be tidied or refused."""
    if len(max(lines, key=len)) > MAX_LINE:
        return None
    try:
        normalized = [line if _PLAIN_LINE.fullmatch(line) else _normalized(line) for line in lines]
        return _events_adapter().validate_json(b"[" + b",".join(normalized) + b"]")
    except (SpadesError, ValidationError):
        return None


def parse_line(line: bytes) -> Event:
    if len(line) > MAX_LINE:
        raise SpadesError(f"This line is longer than the limit of {MAX_LINE // 1024} KiB.")
    try:
        [event] = _events_adapter().validate_json(b"[" + _normalized(line) + b"]")
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the cause.
        unknown_keys = [problem for problem in error.errors() if problem["type"] == "unexpected_keyword_argument"]
        raise SpadesError(_describe_validation_error((unknown_keys or error.errors())[0])) from None
    return event


def check_reads_back(event: Event) -> None:
    """Refuse an event before it is written, if a reader would refuse it afterwards."""
    parse_line(event_line(event))


def _normalized(line: bytes) -> bytes:
    """The line as JSON in the one spelling that the models take."""
    try:
        value = _DECODER.decode(line.removeprefix(codecs.BOM_UTF8).decode())
    except UnicodeDecodeError:
        raise SpadesError("This line is not UTF-8 text. If it is a log, save the file as UTF-8.") from None
    except json.JSONDecodeError as error:
        cause = "two things stand on one line" if error.msg == "Extra data" else error.msg.removesuffix(" at").lower()
        message = f"This is not valid JSON ({cause}, at column {error.colno}). A log has one whole event a line."
        raise SpadesError(message) from None
    except ValueError:
        raise SpadesError("A number here is far too long. Numbers must be within ±1,000,000.") from None
    except RecursionError:
        raise _too_deep() from None
    brackets = line.count(b"{") + line.count(b"[")
    if brackets > MAX_DEPTH and _deeper_than(value, MAX_DEPTH):
        raise _too_deep()
    if not isinstance(value, dict):
        raise SpadesError('An event is a JSON object, such as {"type":"hand"}.')
    return json.dumps(normalize_event(value)).encode()


def _too_deep() -> SpadesError:
    return SpadesError(f"This event is nested too deeply: the limit is {MAX_DEPTH} levels.")


def _deeper_than(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_deeper_than(item, levels - 1) for item in inner)


def _refuse_duplicate_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen: dict[str, Any] = {}
    for key, value in pairs:
        if key in seen:
            raise SpadesError(f"The key {quoted(key)} stands twice. Keep one.")
        seen[key] = value
    return seen


def _refuse_constant(name: str) -> NoReturn:
    raise SpadesError(f"{name} is not a number that a log may hold. Write a whole number.")


_DECODER = json.JSONDecoder(object_pairs_hook=_refuse_duplicate_keys, parse_constant=_refuse_constant)


def _describe_validation_error(problem: ErrorDetails) -> str:
    kind, given = problem["type"], problem["input"]
    if kind == "union_tag_not_found":
        return 'This event has no "type".'
    if kind == "union_tag_invalid":
        typed = str(given["type"])
        return (
            f"There is no event type {quoted(typed)}.{did_you_mean(typed, _TYPES)} The types are: {', '.join(_TYPES)}."
        )
    path = [str(part) for part in problem["loc"] if not isinstance(part, int)]
    if path[:2] == ["amend", "events"] and len(path) > 3:
        path = path[2:]
    if len(path) < 2:
        return f"This event cannot be read: {problem['msg']}."
    event, key = path[:2]
    if kind == "unexpected_keyword_argument":
        hint = did_you_mean(key, _TYPES[event].__dataclass_fields__)
        return f'A {event} event has no field {quoted(key)}.{hint} Anything extra belongs in "meta".'
    if kind == "missing" and isinstance(given, dict):
        return f'This {event} event needs "{key}".'
    shown = quoted(given if isinstance(given, str) else json.dumps(given))
    if kind == "string_pattern_mismatch" and "TJQKA" in problem["msg"]:
        return f"{shown} is not a card. Write rank then suit, such as KH, 10H or 2C."
    if kind.startswith("string_") and kind != "string_type":
        return f'A name in "{key}" must have 1 to {MAX_NAME} characters and no control characters, unlike {shown}.'
    if key == "teams" and kind in ("too_short", "too_long", "missing"):
        return '"teams" must list exactly 2.'
    wanted = problem["msg"].replace("Input should", "should").replace("a valid integer", "a whole number")
    return f'"{key}" in this {event} event {wanted}, not {shown}.'
