"""Options that several commands share."""

from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from spades_log.collection import home
from spades_log.errors import SpadesError
from spades_log.game.rules.options import parse_options
from spades_log.game.seating import Names, parse_names
from spades_log.game.variants import SOLO, variant_for
from spades_log.log.dates import parse_typed_date

if TYPE_CHECKING:
    from spades_log.sheets.roster import Roster


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


RuleOption = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="NAME=VALUE", help="A house rule; repeat for more. See: spades-log rules"),
]
PlayersOption = Annotated[
    str | None,
    typer.Option(
        "--players", metavar="NAMES", help='Two to four names, as in Ann,Bob,Cat, or "Us=Ann+Cat,Them=Bob+Dan".'
    ),
]
TableOption = Annotated[
    str | None,
    typer.Option("--table", metavar="NAME", help="jokers, tournament, cutthroat, or a table in settings.toml."),
]
GameOption = Annotated[str | None, typer.Option("--game", metavar="ID", help="The game's id, or a unique start of it.")]
HandOption = Annotated[int | None, typer.Option("--hand", metavar="N", help="Just this hand.")]
FileArgument = Annotated[str | None, typer.Argument(metavar="[FILE]", help="A log. By default, your latest game.")]
LogToWrite = Annotated[
    Path | None, typer.Argument(metavar="[FILE]", help="The log to start or resume. By default, in the home folder.")
]
DbOption = Annotated[
    Path | None, typer.Option("--db", metavar="FILE", help="The database. By default, the home folder's.")
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the rows.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Overwrite files that exist.")]
SeatsOption = Annotated[int | None, typer.Option("--seats", metavar="2|3|4", help="The number of players.")]
DealsOption = Annotated[
    int | None,
    typer.Option(
        "--deals", metavar="N", min=50, max=20_000, help="For each decision: fewer is quicker, more is surer."
    ),
]
SeedOption = Annotated[int, typer.Option("--seed", metavar="S", min=0, help="Another seed gives other deals.")]
DayFirstOption = Annotated[
    bool | None, typer.Option("--day-first/--month-first", help="How to read a sheet's dates, such as 3/4/26.")
]
EncodingOption = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help="A CSV's encoding, such as cp1251.")
]


class RuleFlags(NamedTuple):
    """--table and --rule, kept as they were given, since a built-in set depends on who turns out to play."""

    table: str | None
    rules: list[str]

    @property
    def any_given(self) -> bool:
        return self.table is not None or bool(self.rules)

    def options_for(self, names: Names) -> dict[str, Any]:
        named = home.NamedTable() if self.table is None else home.named_table(self.table)
        return named.rules_for(names) | parse_options(self.rules)


def names_and_rules(
    players: str | None, rules: list[str] | None, table: str | None = None
) -> tuple[Names | None, dict[str, Any]]:
    """Who plays, and how, as --players, --rule and --table give it."""
    named = home.NamedTable() if table is None else home.named_table(table)
    # In an ASCII locale, the bytes of a name such as Zoë arrive undecoded.
    typed = named.players if players is None else players.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    names = None if typed is None else parse_names(typed)
    return names, named.rules_for(names) | parse_options(rules or ())


def date_option(flag: str, text: str | None) -> date | None:
    try:
        return None if text is None else parse_typed_date(text)
    except SpadesError as error:
        raise error.at(flag) from None


def checked_seats(seats: int | None) -> int | None:
    if seats is not None:
        try:
            variant_for(seats)
        except SpadesError as error:
            raise error.at("--seats") from None
    return seats


def seats_meant(seats: int | None, rules: list[str] | None, table: str | None) -> int | None:
    """How many play: as --seats says, or else as many as sit at --table, or as the rules need."""
    names, chosen = names_and_rules(None, rules, table)
    if seats is not None:
        return checked_seats(seats)
    if names:
        return len(names.players)
    return SOLO.size if chosen.get("solo") or chosen.get("bidding") == "suicide" else None


TeamsOption = Annotated[
    str | None, typer.Option("--teams", metavar="ROSTER", help="A sheet of teams and their members, by name or code.")
]


def roster_option(teams: str | None, players: str | None) -> "Roster | None":
    if teams is None:
        return None
    if players:
        raise SpadesError("Give --players for one table, or --teams for a league, not both.")
    # Only --teams needs the readers of spreadsheets.
    from spades_log.sheets.roster import Roster

    return Roster(teams)
