"""An imported game's id. Once the game is in a log, that is all that says it came from a sheet."""

import hashlib
from datetime import date

from spades_log.game.events import Game
from spades_log.log.write import slug

_PREFIX = "sheet"


def imported_id(day: date | None, folded_names: list[str], opening_hands: object) -> str:
    """It depends on the date, the players and the first hands, so that it outlasts most edits of the sheet."""
    digest = hashlib.sha256(ascii((folded_names, opening_hands)).encode()).hexdigest()[:8]
    parts = [_PREFIX, day.isoformat() if day else "", slug(" ".join(folded_names)), digest]
    return "-".join(part for part in parts if part)


def was_imported(game: Game) -> bool:
    return game.id.startswith(f"{_PREFIX}-")
