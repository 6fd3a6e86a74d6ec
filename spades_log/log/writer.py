"""Events to bytes."""

import datetime
import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import fields
from typing import Any, get_args

from spades_log.log.events import Amend, Event, Tally

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def _defaults(model: type[Event]) -> list[tuple[str, Any]]:
    """The fields in the order that a log has them, with those that every event shares last."""
    defaults = {field.name: field.default for field in fields(model) if field.name != "type"}
    if model is Tally:
        defaults["tricks"] = {}
    shared = [(name, defaults.pop(name)) for name in ("at", "meta")]
    return [*defaults.items(), *shared]


_FIELDS = {model: _defaults(model) for model in get_args(Event)}


def event_json(event: Event) -> dict[str, Any]:
    """The event as a log spells it: its type first, and no field that is at its default."""
    spelled: dict[str, Any] = {"type": event.type}
    for name, default in _FIELDS[type(event)]:
        if (value := getattr(event, name)) != default:
            spelled[name] = value.isoformat() if isinstance(value, datetime.date) else value
    if isinstance(event, Tally) and not event.from_pad:
        spelled.setdefault("tricks", {})
    if isinstance(event, Amend):
        spelled["events"] = [event_json(inner) for inner in event.events]
    return spelled


def event_line(event: Event) -> bytes:
    return _ENCODER.encode(event_json(event)).encode("utf-8", "backslashreplace")


def log_bytes(events: Iterable[Event]) -> bytes:
    return b"".join([event_line(event) + b"\n" for event in events])


def slug(text: str) -> str:
    """Text that is safe as part of a file's name."""
    plain = "".join(char for char in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(char))
    return "-".join(re.findall(r"[a-z0-9]+", plain))[:60].strip("-")


def log_name(game_id: str) -> str:
    """The name of a game's own file. An id that had to be changed gets a suffix, so that two never share one."""
    safe = slug(game_id)
    # Windows reserves short names such as nul and com1.
    if safe == game_id and len(safe) > 4:
        return f"{safe}.jsonl"
    return f"{safe or 'game'}_{hashlib.sha256(game_id.encode()).hexdigest()[:10]}.jsonl"
