"""What the recorder notes in a move's `meta` about how it was typed."""

from typing import Any

from spades_log.game.events import Event

Meta = dict[str, Any] | None

# It was typed with its player's name, and not just in turn.
NAMED = "named"
# The table said, with `!`, that it really happened.
CONFIRMED = "confirmed"


def has_mark(event: Event, mark: str) -> bool:
    return event.meta is not None and event.meta.get(mark) is True


def with_mark(meta: Meta, mark: str) -> Meta:
    return {**(meta or {}), mark: True}


def without_mark(meta: Meta, mark: str) -> Meta:
    return {key: value for key, value in (meta or {}).items() if key != mark} or None
