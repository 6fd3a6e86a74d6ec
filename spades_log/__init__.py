"""The referee and the memory of a Spades table.

The public Python API is the names in `__all__`. Every module beneath this one is internal and may change.
"""

import json
import os
from typing import Any

from spades_log.errors import SpadesError

__version__ = "0.1.0"
__all__ = ["SpadesError", "__version__", "audit_report"]


def audit_report(*paths: str | os.PathLike[str], rules: dict[str, Any] | None = None) -> dict[str, Any]:
    """Audit logs, folders or sheets, and return what `spades-log audit --json` prints.

    Unreadable input is listed under "errors". `rules` asks "what if we had played it so?", and raises
    `SpadesError` if it is not a set of house rules.
    """
    from spades_log.collection.sources import games_in
    from spades_log.game.rules.options import checked_options
    from spades_log.views.audit_reports import Form, audit_in_turn, report_chunks

    games = games_in([os.fspath(path) for path in paths])
    # Workers would run the caller's own script again, so this stays in one process.
    results = audit_in_turn(games, checked_options(rules or {}), Form.JSON)
    report: dict[str, Any] = json.loads("".join(report_chunks(results)))
    return report
