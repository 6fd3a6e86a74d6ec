"""The list of commands. A command's module, with the libraries that it needs, is loaded only when it is called."""

from importlib import import_module
from keyword import iskeyword
from typing import Any

import typer
from typer.main import get_group

# Each summary repeats the first sentence of its command's own help, so that listing them loads none.
SUMMARIES_BY_JOB = {
    "Record a game": {
        "serve": "Keep score from the phones, at any number of tables.",
        "record": "Record a game as you play it, or resume one.",
        "scan": "Read the fans of cards in a photo.",
        "import": "Bring in a score sheet, a log, a folder or a backup.",
        "amend": "Correct a card, bid, tally or rule in a log.",
    },
    "Settle a score, and learn from a game": {
        "audit": "Check every move and score, and explain a wrong pad.",
        "replay": "Show a game trick by trick, here or as a web page.",
        "review": "Have the coach judge each draw, bid and card.",
        "advise": "Ask the coach what to draw, bid or play now.",
    },
    "Play and practise": {
        "play": "Play against the coach, or an easier bot.",
        "drill": "Try ten draws, bids and cards, and hear why.",
    },
    "Ask about many games": {
        "stats": "Ready answers: who is best, what bags cost, how Nils turn out.",
        "recap": "The latest evening in a few lines, for the group chat.",
        "people": "List everyone who has played, and likely misspellings.",
        "season": "List the seasons, or start one.",
        "sql": "Ask the database anything.",
    },
    "Look after your games": {
        "backup": "Put all your games in one file, to keep or to move.",
        "remove": "Take games out of every list and count.",
        "load": "Add logs to your games or to a database, or review them.",
        "export": "Write out the database's tables, or the logs themselves.",
    },
    "Reference": {
        "rules": "List the house rules that --rule can set.",
        "home": "Print the folder that holds your games and settings.",
        "schema": "Print the JSON Schema of one event in a log.",
        "simulate": "Have bots play games, for samples and benchmarks.",
    },
}
SUMMARIES = {name: summary for summaries in SUMMARIES_BY_JOB.values() for name, summary in summaries.items()}


def load_command(name: str) -> Any:
    """Import cli/NAME.py, and make a command of its NAME: a function, or a Typer that has commands of its own.

    The module's COMMAND_SETTINGS, if it has any, are passed on to Typer.
    """
    identifier = f"{name}_" if iskeyword(name) else name
    module = import_module(f"spades_log.cli.{identifier}")
    command = getattr(module, identifier)
    holder = typer.Typer(rich_markup_mode=None)
    if isinstance(command, typer.Typer):
        holder.add_typer(command, name=name)
    else:
        holder.command(name, **getattr(module, "COMMAND_SETTINGS", {}))(command)
    return get_group(holder).commands[name]
