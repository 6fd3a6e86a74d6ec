"""Plain questions at a terminal, before the board is drawn."""

import typer

from spades_log.text import fold
from spades_log.views.terminal.output import print_text, safe


def ask(question: str) -> str:
    """Ask, and return the answer. Ctrl-C or the end of the input leaves quietly: nothing has been begun."""
    try:
        return input(f"{safe(question)} ").strip()
    except (EOFError, KeyboardInterrupt):
        print_text()
        raise typer.Exit from None


def agrees(question: str) -> bool:
    while True:
        answer = fold(ask(f"{question} [Y/n]"))
        if answer in ("", "y", "yes"):
            return True
        if answer in ("n", "no"):
            return False
