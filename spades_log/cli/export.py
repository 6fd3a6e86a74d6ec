"""`spades-log export`: write out the tables or the logs."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from spades_log.cli.common import options
from spades_log.cli.common.database import with_people_named
from spades_log.errors import SpadesError
from spades_log.store.export import export_logs, export_tables
from spades_log.text import counted
from spades_log.views.terminal.output import print_text


class ExportFormat(StrEnum):
    csv = "csv"
    parquet = "parquet"
    jsonl = "jsonl"


def export(
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to write in.")],
    db: options.DbOption = None,
    kind: Annotated[
        ExportFormat, typer.Option("--format", help="The tables, or with jsonl the logs.")
    ] = ExportFormat.csv,
    excel: Annotated[bool, typer.Option("--excel", help="CSV in which Excel shows names such as Zoë right.")] = False,
    force: options.ForceOption = False,
) -> None:
    """Write out the database's tables, or the logs themselves.

    \b
    Example:
      spades-log export --out tables --excel
      spades-log export --out tables --format parquet
    """
    if excel and kind != ExportFormat.csv:
        raise SpadesError("--excel is for CSV. Leave out --format.")
    with with_people_named(db) as connection:
        if kind == ExportFormat.jsonl:
            written = export_logs(connection, out, force)
        else:
            written = export_tables(connection, out, kind, force, excel)
    print_text(f"Wrote {counted(len(written), 'file')} in {out}")
