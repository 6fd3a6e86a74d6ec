"""A hand after it is played: each player's row of cards, in order, and the play that all the rows give.

For a screen, these write nothing: `why_no_rows` says whether a hand can take rows, `rows_in` gives those that it has,
and `check_rows` says what some more would come to. The command that records them is `commands.PlayedRows`.
"""

from spades_log.recorder.played_rows.check import RowRepair, RowsCheck, check_rows, rows_in
from spades_log.recorder.played_rows.stored import why_no_rows

__all__ = ["RowRepair", "RowsCheck", "check_rows", "rows_in", "why_no_rows"]
