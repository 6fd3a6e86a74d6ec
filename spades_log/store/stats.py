"""The ready reports. Each is a file in reports/, which runs after the filters in reports/_scope.sql."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from spades_log.game.errors import SpadesError
from spades_log.game.words import did_you_mean, fold, listed, quoted
from spades_log.store.connection import literal
from spades_log.store.query import Result, run

_FOLDER = Path(__file__).with_name("reports")

# In a terminal, these reports go on to the ones listed.
FURTHER = {
    "bags": ("underbids", "bag-pressure", "bag-losses", "sandbagging"),
    "nil": ("nil-standing", "nil-breakers", "nil-tricks", "nil-cards", "nil-spades", "nil-review"),
    "players": ("head-to-head", "partners", "covers"),
}

# What `stats games --with` picks out, as a test on the rows of `played`.
HANDS_WITH = {
    "nil": "bid = 0",
    "failed-nil": "bid = 0 AND NOT made",
    "blind-nil": "blind",
    "set": "contract_made = false",
    "penalty": "penalties > 0",
    "underbid": "contract_made AND bags >= 2 AND NOT against_nil",
}


@dataclass
class Scope:
    player: str | None = None
    opponent: str | None = None
    since: date | None = None
    until: date | None = None
    seats: int | None = None
    hands_with: str | None = None
    aliases: Mapping[str, str] = field(default_factory=dict)

    def person_key(self, name: str) -> str:
        return fold(self.aliases.get(fold(name), name))


def report_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("[a-z]*.sql"))


def title_of(report: str) -> str:
    """A report's first line is its title."""
    return _read(report).split("\n")[0].removeprefix("-- ")


def notes_of(report: str) -> str:
    """The comment lines under the title say how to read it."""
    comments = _read(report).split("\n\n")[0].split("\n")[1:]
    return " ".join(line.removeprefix("-- ") for line in comments if line.startswith("--"))


def report_sql(report: str, scope: Scope) -> str:
    """A whole query, with the filters written in, which `spades-log sql` can run as it stands."""
    aliases = [f"({literal(alias)}, {literal(fold(name))}, {literal(name)})" for alias, name in scope.aliases.items()]
    games = [f"date >= '{scope.since}'"] * bool(scope.since) + [f"date <= '{scope.until}'"] * bool(scope.until)
    games += [f"seats = {scope.seats}"] * bool(scope.seats)
    people = [f"person_key = {literal(scope.person_key(scope.player))}"] if scope.player else []
    if scope.opponent:
        people.append(
            "EXISTS (FROM everyone other WHERE other.game_id = everyone.game_id AND other.side <> everyone.side"
            f" AND other.person_key = {literal(scope.person_key(scope.opponent))})"
        )
    heading, _, body = _read(report).partition("\n\n")
    joined = ",\n" + body.removeprefix("WITH ") if body.startswith("WITH ") else "\n" + body
    return f"/* {heading.replace('-- ', '')} */\n{_read('_scope').rstrip()}{joined}".format(
        aliases=", ".join(aliases) or "(NULL::VARCHAR, NULL::VARCHAR, NULL::VARCHAR)",
        games=" AND ".join(games) or "true",
        people=" AND ".join(people) or "true",
        hands_with=HANDS_WITH[scope.hands_with] if scope.hands_with else "true",
        only_those="true" if scope.hands_with else "false",
    )


def run_report(connection: Connection, report: str, scope: Scope) -> Result:
    return run(connection, report_sql(report, scope))


@contextmanager
def run_together(
    connection: Connection, reports: Sequence[str], scope: Scope
) -> Iterator[Iterator[list[dict[str, Any]]]]:
    """Each report's rows, in order. Later ones are worked out while the caller shows the earlier."""
    with ThreadPoolExecutor(2) as pool:
        yield pool.map(lambda report: run_report(connection.cursor(), report, scope).dicts(), reports)


def check_names(connection: Connection, scope: Scope) -> None:
    wanted = [name for name in (scope.player, scope.opponent) if name is not None]
    names = [name for (name,) in connection.execute("SELECT DISTINCT player FROM players").fetchall()] if wanted else []
    for name in wanted:
        if scope.person_key(name) not in map(scope.person_key, names):
            hint = did_you_mean(name, names) or (f" The players are {listed(sorted(names))}." * (0 < len(names) <= 12))
            raise SpadesError(f"Nobody named {quoted(name)} has played.{hint}")


def cautions(connection: Connection, scope: Scope) -> list[str]:
    """What a reader of these figures should know."""
    [(rule_sets, undated)] = connection.execute(
        "SELECT count(DISTINCT rules), countif(date IS NULL) FROM games"
    ).fetchall()
    pooled = run_report(connection, "_pooled", scope).dicts() if rule_sets > 1 else []
    said = [
        f"These figures pool {row['seats']}-player games played under {row['rule_sets']} different sets of house rules."
        for row in pooled
    ]
    if undated and (scope.since or scope.until):
        said.append(f"Games with no date are left out ({undated}).")
    return said


def _read(report: str) -> str:
    return (_FOLDER / f"{report}.sql").read_text("utf-8")
