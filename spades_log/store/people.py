"""Who each spelling of a name is. Reports work that out as they run, and `person` keeps it for SQL and exports."""

import datetime
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Literal, NamedTuple

from duckdb import DuckDBPyConnection as Connection

from spades_log.store.connection import literal
from spades_log.text import fold

_PEOPLE_SQL = Path(__file__).with_name("reports") / "_people.sql"
_TABLES_WITH_A_PERSON = ("players", "bids")

# Which games a report counts: those that count, those and the pads that were only checked, or practice games alone.
Counts = Literal["usual", "with_pads", "practice"]
_TESTS: dict[Counts, str] = {
    "usual": "uncounted IS NULL",
    "with_pads": "uncounted IS DISTINCT FROM 'practice'",
    "practice": "uncounted = 'practice'",
}


class Person(NamedTuple):
    person: str
    # All that they sat in, finished or not.
    games: int
    last_played: datetime.date | None
    other_spellings: Sequence[str]


def counted_sql(counts: Counts = "usual") -> str:
    """The test for the rows of `games` that a report counts."""
    return f"NOT empty AND {_TESTS[counts]}"


def people_sql(aliases: Mapping[str, str], counts: Counts = "usual") -> str:
    """The start of a query, which can then read `sat` and `people`."""
    values = [f"({literal(alias)}, {literal(fold(name))}, {literal(name)})" for alias, name in aliases.items()]
    return Template(_PEOPLE_SQL.read_text("utf-8").rstrip()).substitute(
        aliases=", ".join(values) or "(NULL::VARCHAR, NULL::VARCHAR, NULL::VARCHAR)",
        counted=counted_sql(counts),
    )


def name_people(connection: Connection, aliases: Mapping[str, str]) -> None:
    for table in _TABLES_WITH_A_PERSON:
        connection.execute(
            f"{people_sql(aliases)} UPDATE {table} SET person = people.player FROM people"
            f" WHERE spelling = {table}.player AND person <> people.player"
        )


def are_people_named(connection: Connection, aliases: Mapping[str, str]) -> bool:
    named = " UNION ".join(f"SELECT player AS spelling, person FROM {table}" for table in _TABLES_WITH_A_PERSON)
    query = f"{people_sql(aliases)} FROM ({named}) JOIN people USING (spelling) WHERE person <> player"
    return not connection.execute(query).fetchall()


def everyone(connection: Connection, aliases: Mapping[str, str]) -> list[Person]:
    rows = connection.execute(f"""{people_sql(aliases)}
        SELECT people.player, count(DISTINCT game_id), max(date), list(DISTINCT spelling ORDER BY spelling)
        FROM sat JOIN people ON spelling = sat.player JOIN games USING (game_id)
        WHERE {counted_sql()} GROUP BY ALL""").fetchall()
    people = [
        Person(name, games, day, [each for each in spelled if each != name]) for name, games, day, spelled in rows
    ]
    return sorted(people, key=lambda person: fold(person.person))


def games_by_person(connection: Connection, aliases: Mapping[str, str]) -> dict[str, set[str]]:
    query = f"""{people_sql(aliases)}
        SELECT people.player, game_id FROM sat JOIN people ON spelling = sat.player JOIN games USING (game_id)
        WHERE {counted_sql()}"""
    games = defaultdict(set)
    for person, game_id in connection.execute(query).fetchall():
        games[person].add(game_id)
    return games
