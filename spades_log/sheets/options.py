"""What a user can say about a sheet that the sheet doesn't."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

from spades_log.game.seating import Names
from spades_log.game.setup import Setup, setup_for

if TYPE_CHECKING:
    from spades_log.sheets.roster import Roster


class SheetOptions(NamedTuple):
    names: Names | None = None
    rules: Mapping[str, Any] = {}
    day_first: bool | None = None
    # The date of games that have none.
    day: date | None = None
    encoding: str | None = None
    # Close a game that the pad ends, and the true score does not, with the pad's winner.
    as_agreed: bool = False
    # Where the rules depend on who turns out to play, as a built-in set's do.
    rules_for: Callable[[Names], Mapping[str, Any]] | None = None
    roster: "Roster | None" = None

    def setup(self, names: Names) -> Setup:
        return setup_for(names, self.rules_for(names) if self.rules_for else self.rules)
