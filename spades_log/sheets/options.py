"""What a user can say about a sheet that the sheet doesn't."""

from collections.abc import Mapping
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
