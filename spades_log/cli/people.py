"""`spades-log people`: list the players, and merge two names."""

from typing import Annotated

import typer

from spades_log.cli.common import options
from spades_log.cli.common.database import for_questions
from spades_log.collection import home
from spades_log.collection.opening import open_collection
from spades_log.errors import SpadesError
from spades_log.game.people import likely_misspellings
from spades_log.store.people import Person, everyone, games_by_person
from spades_log.store.query import Result
from spades_log.text import did_you_mean, fold, person_key, quoted, typed_argument
from spades_log.views.sentences.imports import describe_misspelling
from spades_log.views.terminal.output import print_notice, print_text
from spades_log.views.terminal.rows import write_rows

people = typer.Typer(rich_markup_mode=None)


@people.callback(invoke_without_command=True)
def list_people(
    context: typer.Context, db: options.DbOption = None, kind: options.FormatOption = options.Format.table
) -> None:
    """List everyone who has played, and likely misspellings.

    \b
    Example:
      spades-log people
      spades-log people merge Jon John
    """
    if context.invoked_subcommand:
        return

    aliases = home.aliases()
    with for_questions(db) as connection:
        listed, games = everyone(connection, aliases), games_by_person(connection, aliases)
    is_for_people = kind == options.Format.table
    if is_for_people and not listed:
        print_text("Nobody has played yet. Start with spades-log serve, record or import.")
        return
    rows = [(*person[:-1], ", ".join(person.other_spellings)) for person in listed]
    write_rows(Result(list(Person._fields), iter(rows)), kind)
    for rare, usual in likely_misspellings(games):
        (print_text if is_for_people else print_notice)(describe_misspelling(rare, usual, games))


@people.command()
def merge(
    old: Annotated[str, typer.Argument(metavar="OLD", help="The name that is to give way.")],
    new: Annotated[str | None, typer.Argument(metavar="NEW", help="The name that is to be shown.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Count OLD as a person of their own again.")] = False,
    db: options.DbOption = None,
) -> None:
    """Count two names as one person. No log changes.

    \b
    Example:
      spades-log people merge Jon John
      spades-log people merge --undo Jon
    """
    if new is None and not undo:
        raise SpadesError(f"Say who {old} really is, as in: spades-log people merge {typed_argument(old)} John")
    games: dict[str, set[str]] = {}
    if not undo:
        with for_questions(db) as connection:
            games = games_by_person(connection, home.aliases())
    with open_collection(print_notice).writing():
        aliases = home.aliases()
        if new is None or undo:
            if fold(old) not in aliases:
                raise SpadesError(f"{quoted(old)} has not been merged into anyone.{did_you_mean(old, aliases)}")
            home.set_alias(old, None)
            print_text(f"{old} and {aliases[fold(old)]} are two people again.")
        else:
            old, new = _checked_merge(old, new, games, aliases)
            home.set_alias(old, new)
            print_text(f"{old} now counts as {new}. To undo that: spades-log people merge --undo {typed_argument(old)}")
    if home.this_home().database.exists():
        # Other programs read the file itself.
        with for_questions(None):
            pass


def _checked_merge(old: str, new: str, games: dict[str, set[str]], aliases: dict[str, str]) -> tuple[str, str]:
    """The two as they are spelled in the games."""
    spelled = {fold(person): person for person in games}
    if person_key(old, aliases) != fold(old):
        hint = f"To change that, first: spades-log people merge --undo {typed_argument(old)}"
        raise SpadesError(f"{old} already counts as {aliases[fold(old)]}.", hint=hint)
    for name in (old, new):
        if person_key(name, aliases) not in spelled:
            raise SpadesError(f"Nobody named {quoted(name)} has played.{did_you_mean(name, games)}")
    typed, old, new = new, spelled[fold(old)], spelled[person_key(new, aliases)]
    if old == new:
        hint = f"To turn that round, first: spades-log people merge --undo {typed_argument(typed)}"
        raise SpadesError(f"Those are one person already: {new}.", hint=hint if fold(typed) in aliases else "")
    if together := games[old] & games[new]:
        raise SpadesError(f"{old} and {new} both played in game {min(together)}, so they are two people.")
    return old, new
