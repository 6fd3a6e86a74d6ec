"""The application, and the one place where errors become messages and exit codes."""

import gc
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from spades_log import __version__
from spades_log.cli.commands import SUMMARIES, SUMMARIES_BY_JOB, load_command
from spades_log.cli.common.problems import BAD_INPUT
from spades_log.errors import SpadesError
from spades_log.log.disk import on_windows
from spades_log.parallel import collect_garbage_less_often, keep_numpy_to_one_thread
from spades_log.views.terminal.output import flush, print_notice, set_up_streams, write

_INTERRUPTED = 130


class _Commands(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        # Placeholders are enough for the help's list, and for "Did you mean".
        self.commands = {name: TyperCommand(name, help=summary) for name, summary in SUMMARIES.items()}

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return load_command(cmd_name) if cmd_name in SUMMARIES else None

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        longest = max(map(len, self.commands))
        room = formatter.width - longest - 6
        for job, names in SUMMARIES_BY_JOB.items():
            with formatter.section(job):
                formatter.write_dl(
                    [(name.ljust(longest), self.commands[name].get_short_help_str(room)) for name in names]
                )

    def invoke(self, ctx: Any) -> Any:
        """Run the command, and turn its errors into messages. Typer would exit 1, which here means findings."""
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


def _expand_home(argument: str) -> str:
    """Expand a path's ~ on Windows, where no shell does."""
    is_from_home = argument == "~" or argument.startswith(("~/", "~\\"))
    return os.path.expanduser(argument) if on_windows() and is_from_home else argument


def main() -> None:
    keep_numpy_to_one_thread()
    collect_garbage_less_often()
    set_up_streams()
    try:
        # Typer would expand patterns and variables in every argument on Windows, a query's too.
        app([_expand_home(argument) for argument in sys.argv[1:]], prog_name="spades-log", windows_expand_args=False)
    finally:
        # Python would otherwise search every object for cycles on its way out.
        gc.freeze()
