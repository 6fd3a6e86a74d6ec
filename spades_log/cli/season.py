"""`spades-log season`: list the seasons, start one, and remove one."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Annotated, NamedTuple

import typer

from spades_log.cli.common import options
from spades_log.collection import home
from spades_log.collection.opening import open_collection
from spades_log.collection.seasons import remove_season, start_season, this_evening
from spades_log.game.seasons import Season
from spades_log.log.dates import short_date
from spades_log.text import counted, plural, typed_argument
from spades_log.views.sentences.seasons import describe_removal, describe_start, doubt_about_the_year
from spades_log.views.terminal.output import new_grid, print_grid, print_notice, print_text, styled

season = typer.Typer(rich_markup_mode=None)
_NameArgument = Annotated[list[str], typer.Argument(metavar="NAME", help="The season's name, of one word or more.")]


class SeasonRow(NamedTuple):
    season: str
    first_day: date
    last_day: date | None
    games: int
    current: bool


@season.callback(invoke_without_command=True)
def list_seasons(context: typer.Context, kind: options.FormatOption = options.Format.table) -> None:
    """List the seasons, or start one.

    \b
    Example:
      spades-log season
      spades-log season start "Autumn 2026"
    """
    if context.invoked_subcommand:
        return
    from spades_log.cli.common.database import for_questions
    from spades_log.store.evenings import games_by_evening
    from spades_log.store.query import Result
    from spades_log.views.terminal.rows import write_rows

    seasons, is_for_people = home.seasons(), kind == options.Format.table
    if is_for_people and not seasons:
        print_text('There is no season yet, so every game counts. To start one: spades-log season start "Autumn"')
        return
    with for_questions(None) as connection:
        games = games_by_evening(connection)
    rows = [SeasonRow(*each, _games_in(each, games), each.has(this_evening())) for each in seasons]
    if not is_for_people:
        write_rows(Result(list(SeasonRow._fields), iter(rows)), kind)
        return
    _print_seasons(rows)
    undated = games.get(None, 0)
    if earlier := sum(games.values()) - undated - sum(row.games for row in rows):
        print_text(f"{counted(earlier, 'game')} came before the first season.")
    if undated:
        print_text(f"{counted(undated, 'game')} with no date {plural(undated, 'is', 'are')} in no season.")


def _games_in(season: Season, games: Mapping[date | None, int]) -> int:
    return sum(count for evening, count in games.items() if evening and season.has(evening))


def _print_seasons(rows: Sequence[SeasonRow]) -> None:
    grid = new_grid("season", "from", "to", "games", "", left=(0, 4))
    for row in rows:
        last_day = short_date(row.last_day) if row.last_day else ""
        state = "current" if row.current else ""
        if row.first_day > this_evening():
            state = "to come"
        grid.add_row(*map(styled, (row.season, short_date(row.first_day), last_day, f"{row.games:,}", state)))
    print_grid(grid)


@season.command()
def start(
    words: _NameArgument,
    day: Annotated[
        str | None, typer.Option("--date", metavar="DATE", help="Its first day. By default, this evening.")
    ] = None,
) -> None:
    """Start a season. It lasts until the next one starts.

    \b
    Example:
      spades-log season start "Autumn 2026" --date 2026-09-01
    """
    first_day = options.date_option("--date", day) or this_evening()
    started = start_season(open_collection(print_notice), " ".join(words), first_day)
    print_text(describe_start(started, this_evening()))
    if doubt := doubt_about_the_year(first_day, this_evening()):
        print_text(f"{doubt} Check the year.")
    print_text(f"To undo that: spades-log season remove {typed_argument(started.name)}")


@season.command()
def remove(words: _NameArgument) -> None:
    """Remove a season, and keep its games.

    \b
    Example:
      spades-log season remove "Autunm 2026"
    """
    removed = remove_season(open_collection(print_notice), " ".join(words))
    print_text(describe_removal(removed, home.seasons()))
    print_text(f"To undo that: spades-log season start {typed_argument(removed.name)} --date {removed.first_day}")
