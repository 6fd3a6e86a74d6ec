"""What a user can say about a sheet that the sheet doesn't."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import Any, NamedTuple

from spades_log.game.seating import Names


class SheetOptions(NamedTuple):
    names: Names | None = None
    rules: Mapping[str, Any] = {}
    day_first: bool | None = None
    # The date of games that have none.
    day: date | None = None
    encoding: str | None = None
    # Where the rules depend on who turns out to play, as a built-in set's do.
    rules_for: Callable[[Names], Mapping[str, Any]] | None = None
