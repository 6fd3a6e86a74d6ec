"""A report is one file in reports/: a comment that declares it, in TOML, and then its query.

The terminal, the help and any page take its title, its columns and their formats from that declaration alone.
"""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from spades_log.game.variants import VARIANTS
from spades_log.text import fold

FOLDER = Path(__file__).with_name("reports")
DEFAULT_REPORT = "standings"

# A `range` is the low end of a rate's likely range, and is shown with the column `high`. A `span` is the same for
# a whole number, and a `signed_span` for a gain or a loss.
CellFormat = Literal[
    "text", "count", "whole", "decimal", "percent", "range", "span", "signed", "signed_span", "card", "choice", "kind"
]


class Column(NamedTuple):
    name: str
    format: CellFormat
    heading: str


class Note(NamedTuple):
    """A sentence of a report, and the games of which it is said."""

    text: str
    variants: Sequence[str] = tuple(VARIANTS)
    # What follows FROM in a query over _scope.sql. The note is said only of a variant that has such a row.
    if_any: str | None = None

    @property
    def always_applies(self) -> bool:
        return self.if_any is None and set(self.variants) == set(VARIANTS)


class Report(NamedTuple):
    name: str
    title: str
    columns: Sequence[Column]
    query: str
    # How to read it.
    notes: Sequence[Note] = ()
    # Its answer when it has no rows: the first of these that applies.
    if_empty: Sequence[Note] = ()
    # Its text has only the rows with a figure in one of these columns.
    listed_if: Sequence[str] = ()
    needs_partners: bool = False
    # Its `if_empty` is true only of games whose bids were recorded.
    needs_bids: bool = False
    # For the few with which the help leads: what people ask.
    question: str | None = None
    # The report that points to it, and its place in the list.
    under: str | None = None
    place: int = 100
    # The column that is also drawn as a bar.
    bar: str | None = None
    # What can be concluded from it, by its name in views/sentences/verdicts.py.
    verdict: str | None = None
    # Another report, whose rows this one's verdict also draws on.
    answered_by: str | None = None
    # Its query gives only the counts, from which this module of the store works out the rows.
    fitted: Literal["ratings", "bid_costs", "league", "profile"] | None = None
    # Columns that are newer than `variant`, and so come after it.
    after_variant: Sequence[str] = ()
    # It counts the coach's decisions, which only a stored game has.
    coached: bool = False
    # The report whose verdict stands in, for games that the coach has not judged.
    without_cards: str | None = None
    # What is said before that verdict, where it could be taken for this report's own.
    without_cards_warning: Sequence[str] = ()


@cache
def all_reports() -> dict[str, Report]:
    reports = [read_report(path) for path in sorted(FOLDER.glob("[a-z]*.sql"))]
    return {report.name: report for report in sorted(reports, key=lambda report: report.place)}


def reports_under(name: str | None) -> list[Report]:
    """The reports that are listed under this one, or with None the main reports."""
    return [report for report in all_reports().values() if report.under == name]


def read_report(path: Path) -> Report:
    comment, _, query = path.read_text("utf-8").partition("*/")
    declared = tomllib.loads(comment.removeprefix("/*"))
    columns = [_column(name, how) for name, how in declared.pop("columns").items()]
    for key in ("notes", "if_empty"):
        declared[key] = _notes(declared.get(key, []))
    return Report(path.stem, columns=columns, query=query.strip(), **declared)


def _notes(declared: Any) -> list[Note]:
    """Read notes, which are declared as one text that always applies, or as a table for each."""
    if isinstance(declared, str):
        return [Note(declared)]
    return [Note(**note) for note in declared]


def _column(name: str, declared: Any) -> Column:
    """Read a column, which is declared as its format, or as its format and its heading."""
    if isinstance(declared, str):
        declared = [declared, name.replace("_", "\n")]
    return Column(name, *declared)


def report_named(typed: str) -> Report | None:
    return all_reports().get(fold(typed).replace("_", "-"))
