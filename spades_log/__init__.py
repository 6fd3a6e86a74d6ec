"""The referee and the memory of a Spades table.

The public Python API is the names in `__all__`, which docs/python.md describes. Every module beneath this one is
internal and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from spades_log.errors import SpadesError

if TYPE_CHECKING:
    from spades_log.api.errors import IllegalMove
    from spades_log.api.files import audit_report, read_games, write_games
    from spades_log.api.game import Game
    from spades_log.api.playing import bot, match, play
    from spades_log.api.queries import connect, report
    from spades_log.api.view import View

__version__ = "0.1.0"
__all__ = [
    "Game",
    "IllegalMove",
    "SpadesError",
    "View",
    "__version__",
    "audit_report",
    "bot",
    "connect",
    "match",
    "play",
    "read_games",
    "report",
    "write_games",
]

# Each is imported when it is first used: every command starts here, and playing a game needs no DuckDB.
_MODULES = {
    "Game": "game",
    "IllegalMove": "errors",
    "audit_report": "files",
    "read_games": "files",
    "write_games": "files",
    "View": "view",
    "bot": "playing",
    "match": "playing",
    "play": "playing",
    "connect": "queries",
    "report": "queries",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'spades_log' has no attribute {name!r}")
        return getattr(import_module(f"spades_log.api.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return list(__all__)
