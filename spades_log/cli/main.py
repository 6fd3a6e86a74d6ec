"""The application, and the one place where errors become messages and exit codes."""

import gc
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from spades_log import __version__
from spades_log.cli import (
    advise,
    amend,
    audit,
    backup,
    export,
    import_,
    load,
    people,
    recap,
    record,
    reference,
    remove,
    replay,
    review,
    serve,
    simulate,
    sql,
    stats,
)
from spades_log.cli.common.problems import BAD_INPUT
from spades_log.errors import SpadesError
from spades_log.log.disk import on_windows
from spades_log.parallel import collect_garbage_less_often
from spades_log.views.terminal.output import flush, print_notice, set_up_streams, write

_INTERRUPTED = 130
_COMMANDS_BY_JOB = {
    "Record a game": ("serve", "record", "import", "amend"),
    "Settle a score, and learn from a game": ("audit", "replay", "review", "advise"),
    "Ask about many games": ("stats", "recap", "people", "sql"),
    "Look after your games": ("backup", "remove", "load", "export"),
    "Reference": ("rules", "home", "schema", "simulate"),
}


class _Commands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        longest = max(map(len, self.commands))
        room = formatter.width - longest - 6
        for job, names in _COMMANDS_BY_JOB.items():
            with formatter.section(job):
                formatter.write_dl(
                    [(name.ljust(longest), self.commands[name].get_short_help_str(room)) for name in names]
                )

    def invoke(self, ctx: Any) -> Any:
        """Typer would exit 1 on any failure, and 1 means that the audit has findings."""
        try:
            try:
                return super().invoke(ctx)
            finally:
                flush()
        except SpadesError as error:
            print_notice(error)
        except OSError as error:
            print_notice(SpadesError(f"{error.strerror or error}.", error.filename and str(error.filename)))
        except KeyboardInterrupt:
            print_notice("Stopped.")
            raise typer.Exit(_INTERRUPTED) from None
        except Exception as error:
            if type(error).__module__.startswith("typer") or os.environ.get("SPADES_LOG_DEBUG"):
                raise
            print_notice(
                f"spades-log has a fault: {error!r}. To report it, run the command again with SPADES_LOG_DEBUG=1."
            )
        raise typer.Exit(BAD_INPUT)


app = typer.Typer(
    name="spades-log",
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _version(asked: bool) -> None:
    if asked:
        write(f"spades-log {__version__}\n")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """The referee and the memory of a Spades table.

    \b
    Example:
      spades-log serve
      spades-log record
      spades-log audit
      spades-log stats
    """


app.command()(serve.serve)
app.command()(record.record)
app.command()(audit.audit)
app.command()(replay.replay)
app.command()(review.review)
app.command()(advise.advise)
# A correction may hold a negative number, and a query may start with a comment: neither is an option.
app.command(context_settings={"ignore_unknown_options": True})(amend.amend)
app.command("import")(import_.import_)
app.command(cls=stats.ListingReports)(stats.stats)
app.command()(recap.recap)
app.add_typer(people.people, name="people")
app.command(context_settings={"ignore_unknown_options": True})(sql.sql)
app.command()(load.load)
app.command()(remove.remove)
app.command()(backup.backup)
app.command()(export.export)
app.command()(simulate.simulate)
app.command()(reference.rules)
app.command()(reference.schema)
app.command()(reference.home)


def _with_home(argument: str) -> str:
    """On Windows no shell spells out a path's ~."""
    is_from_home = argument == "~" or argument.startswith(("~/", "~\\"))
    return os.path.expanduser(argument) if on_windows() and is_from_home else argument


def main() -> None:
    # The coach has a process on each core, and threads within NumPy would only get in their way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_garbage_less_often()
    set_up_streams()
    try:
        # Typer would expand patterns and variables in every argument on Windows, a query's too.
        app([_with_home(argument) for argument in sys.argv[1:]], prog_name="spades-log", windows_expand_args=False)
    finally:
        # Python would otherwise search every object for cycles on its way out.
        gc.freeze()
