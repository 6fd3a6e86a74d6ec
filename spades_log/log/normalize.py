"""The spellings that readers accept, turned into the one that the event models take."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import Any

from spades_log.errors import SpadesError
from spades_log.game.cards import parse_card
from spades_log.game.rules.options import checked_options
from spades_log.log.dates import parse_date
from spades_log.log.events import FORMAT
from spades_log.text import fold, quoted

# Control characters are no space: they are left in, for the models to refuse.
_OUTER_SPACE = re.compile(r"^[^\S\x00-\x1f\x85]+|[^\S\x00-\x1f\x85]+$")
_FAR_TOO_LONG = 1000


def normalize_event(event: Any, inside_amend: bool = False) -> Any:
    """Tidy what can be tidied. What can't is left for the models to refuse."""
    if not isinstance(event, dict):
        return event
    version = _number(event.get("format"))
    if isinstance(version, int) and version > FORMAT:
        raise SpadesError(f"This game is in log format {version}. A newer spades-log is needed to read it.")
    normalized = {}
    for key, value in event.items():
        if value is None and key in _KNOWN:
            continue
        normalized[key] = _NORMALIZERS[key](value) if key in _NORMALIZERS else value
    if normalized.get("type") == "bid" and ("player" in normalized) == ("side" in normalized):
        raise SpadesError('A bid needs either "player" or, for a team bid, "side", and not both.')
    if normalized.get("type") == "tally" and normalized.get("from_pad") is not True:
        if "tricks" not in normalized and normalized.keys() <= _KNOWN:
            raise SpadesError('This tally event needs "tricks", or to leave them to the pad, "from_pad":true.')
        if normalized.get("failed_nils"):
            raise SpadesError('A tally with "failed_nils" leaves their tricks to the pad. Add "from_pad":true.')
    if normalized.get("type") == "amend" and inside_amend:
        raise SpadesError("An amend may not hold another amend.")
    return normalized


def _word(value: Any) -> Any:
    return fold(value) if isinstance(value, str) else value


def _name(value: Any) -> Any:
    return _OUTER_SPACE.sub("", value[:_FAR_TOO_LONG]) if isinstance(value, str) else value


def _card(value: Any) -> Any:
    return (parse_card(value) or value) if isinstance(value, str) else value


def _number(value: Any) -> Any:
    if isinstance(value, str) and re.fullmatch(r"[-+]?[0-9]{1,15}(\.0*)?", text := fold(value).replace("−", "-")):
        return int(float(text))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _bid(value: Any) -> Any:
    return 0 if _word(value) == "nil" else _number(value)


def _each(normalized: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: [normalized(item) for item in value] if isinstance(value, list) else value


def _figures(value: Any) -> Any:
    if not isinstance(value, dict):
        return _number(value)
    if len({fold(name) for name in value}) < len(value):
        raise SpadesError("One name stands twice here, spelled two ways. Give each name once.")
    return {name: _number(figure) for name, figure in value.items()}


def _date(value: Any) -> Any:
    return parse_date(value).isoformat() if isinstance(value, str) else value


def _time(value: Any) -> Any:
    try:
        return datetime.fromisoformat(value.strip().upper()).isoformat()
    except (ValueError, AttributeError):
        raise SpadesError(f'"at" must be a time such as 2026-03-14T20:15:00Z, not {quoted(value)}.') from None


def _rules(value: Any) -> Any:
    return checked_options(value) if isinstance(value, dict) else value


_NORMALIZERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(["type", "took"], _word),
    **dict.fromkeys(["id", "player", "side", "dealer", "winner", "out", "nil"], _name),
    **dict.fromkeys(["players", "teams", "failed_nils"], _each(_name)),
    **dict.fromkeys(["card", "kept", "discarded"], _card),
    **dict.fromkeys(["cards", "gave", "got"], _each(_card)),
    **dict.fromkeys(["format", "replaces"], _number),
    **dict.fromkeys(["tricks", "totals", "points", "bags"], _figures),
    "bid": _bid,
    "date": _date,
    "at": _time,
    "rules": _rules,
    "events": _each(lambda event: normalize_event(event, inside_amend=True)),
}
_KNOWN = {*_NORMALIZERS, "meta", "redeal", "blind", "set", "reason", "text", "from_pad", "private"}
