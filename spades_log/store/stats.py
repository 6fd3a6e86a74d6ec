"""Running a report. Its query comes after the filters in reports/_scope.sql, and reads from them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from string import Template
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

from duckdb import DuckDBPyConnection as Connection

from spades_log.analysis.coach import COACH_VERSION
from spades_log.errors import SpadesError
from spades_log.game import league
from spades_log.game.league import RankBy
from spades_log.game.seasons import Season
from spades_log.game.variants import VARIANTS
from spades_log.log.marks import PERSON_SEAT
from spades_log.profile.bid_costs import BidCost, judge_bidding
from spades_log.profile.profiles import Profile, profiles
from spades_log.store.connection import literal
from spades_log.store.people import Counts, counted_sql, people_sql
from spades_log.store.profiles import practice_games, stored_rows
from spades_log.store.query import DictRow, Result, run
from spades_log.store.report import FOLDER, Report
from spades_log.store.tables import DecisionRow
from spades_log.text import counted, did_you_mean, fold, listed, quoted

if TYPE_CHECKING:
    from spades_log.store.ratings import Ratings, Seat

# What `stats games --with` picks out, as a test on the rows of `played`.
HANDS_WITH = {
    "nil": "bid = 0",
    "failed-nil": "bid = 0 AND NOT made",
    "blind-nil": "blind AND bid = 0",
    "blind-bid": "blind AND bid IS DISTINCT FROM 0",
    "boston": "boston",
    "set": "contract_made = false",
    "penalty": "penalties > 0",
    "underbid": "contract_made AND bags >= 2 AND NOT against_nil",
}
_POOLED = "SELECT variant, count(DISTINCT rules) AS sets FROM seated GROUP BY variant HAVING sets > 1 ORDER BY variant"
_IN_DOUBT = "SELECT count(DISTINCT game_id) FROM seated WHERE in_doubt"
_BY_COACH = f"""
    SELECT count(*) FILTER (coach < {COACH_VERSION}), count(*) FILTER (coach >= {COACH_VERSION})
    FROM spades_log_coached SEMI JOIN took_part USING (game_id)
"""
_WHO_PRACTISED = f"""
    SELECT DISTINCT people.player FROM players JOIN games USING (game_id) JOIN people ON spelling = players.player
    WHERE {counted_sql("practice")} AND seat = {PERSON_SEAT + 1}
"""
_MOST_PLAYERS_LISTED = 12
_MOST_IN_A_REMARK = 6


class RatedSeats(NamedTuple):
    seats: "list[Seat]"
    # The players whom the scope asks about.
    asked: set[str]


@dataclass
class Scope:
    """Which games and players a report counts."""

    player: str | None = None
    opponent: str | None = None
    since: date | None = None
    until: date | None = None
    seats: int | None = None
    variant: str | None = None
    hands_with: str | None = None
    aliases: Mapping[str, str] = field(default_factory=dict)
    # For the league table.
    rank_by: RankBy = "wins"
    counts: Counts = "usual"
    season: Season | None = None

    def person_key(self, name: str) -> str:
        return fold(self.aliases.get(fold(name), name))


def checked_rank_by(typed: str | None, report: Report, argument: str) -> RankBy:
    choices: dict[str, RankBy] = {each: each for each in get_args(RankBy)}
    if typed is not None and (report.fitted != "league" or fold(typed) not in choices):
        raise SpadesError(f"{argument} goes with the report league, and takes {listed(choices, 'or')}.")
    return choices[fold(typed or "wins")]


def checked_counts(uncounted: bool, practice: bool, arguments: str) -> Counts:
    if uncounted and practice:
        raise SpadesError(f"Practice games are counted alone. Give {arguments}, not both.")
    return "practice" if practice else "with_pads" if uncounted else "usual"


def report_sql(report: Report, scope: Scope) -> str:
    """A whole query, with the filters written in, which `spades-log sql` can run as it stands."""
    about = " ".join([f"{report.title}.", *(note.text for note in report.notes if note.always_applies)])
    # A query groups by `variant` alone. Scripts that count columns find each where it has always been.
    seats = " ".join(f"WHEN '{name}' THEN {variant.size}" for name, variant in VARIANTS.items())
    last = ", ".join(["variant", *report.after_variant])
    query = f"SELECT CASE variant {seats} END AS seats, * EXCLUDE ({last}), {last} FROM (\n{report.query}\n)"
    return f"/* {about} */\n{in_scope(query, scope)}\n"


def run_report(connection: Connection, report: Report, scope: Scope) -> Result:
    if report.fitted == "ratings":
        return _ratings(connection, report, scope)
    if report.fitted == "bid_costs":
        return _bid_costs(connection, scope)
    if report.fitted == "profile":
        return _profile(connection, scope)
    if report.fitted == "league":
        return _league(connection, report, scope)
    return run(connection, report_sql(report, scope))


def _league(connection: Connection, report: Report, scope: Scope) -> Result:
    by_variant: dict[str, list[league.SeatResult]] = defaultdict(list)
    asked = set()
    for variant, *result, is_asked in run(connection, in_scope(f"FROM ({report.query})", scope)).rows:
        by_variant[variant].append(league.SeatResult(*result))
        if is_asked:
            asked.add((variant, by_variant[variant][-1].player))
    rows = [
        (VARIANTS[variant].size, *row[:-1], variant, row.head_to_head)
        for variant, results in by_variant.items()
        for row in league.league_table(results, scope.rank_by)
        if (variant, row.player) in asked
    ]
    return Result(["seats", *league.LeagueRow._fields[:-1], "variant", "head_to_head"], iter(rows), {})


def _bid_costs(connection: Connection, scope: Scope) -> Result:
    """Each player's gains over all the hands, and the profile's verdict, which also knows what has changed lately."""
    stored, asked = stored_rows(connection, partial(in_scope, scope=scope))
    lines = {
        (profile.variant, profile.player): (line.verdict, line.text)
        for profile in profiles(stored, asked)
        for line in profile.lines
        if line.question == "bidding"
    }
    rows = [
        (VARIANTS[variant].size, *bidding.cost, variant, *lines[variant, bidding.cost.player])
        for variant, gains in stored.gains.items()
        for bidding in judge_bidding(gains)
        if (variant, bidding.cost.player) in asked
    ]
    return Result(["seats", *BidCost._fields, "variant", "verdict", "text"], iter(rows), {})


def profiles_in(connection: Connection, scope: Scope) -> list[Profile]:
    """Whichever games are counted, a profile also tells of the practice games that pass the same filters."""
    rows, asked = stored_rows(connection, partial(in_scope, scope=scope))
    practice = practice_games(connection, partial(in_scope, scope=replace(scope, counts="practice")))
    return profiles(rows, asked, practice)


def _profile(connection: Connection, scope: Scope) -> Result:
    rows = [
        (VARIANTS[profile.variant].size, profile.player, line.question, line.verdict, line.text, profile.variant)
        for profile in profiles_in(connection, scope)
        for line in profile.lines
    ]
    return Result(["seats", "player", "question", "verdict", "text", "variant"], iter(rows), {})


def _ratings(connection: Connection, report: Report, scope: Scope) -> Result:
    from spades_log.store.ratings import Rating, fit_ratings

    rows, remarks = [], {}
    for variant, (seats, asked) in rated_seats(connection, report, scope).items():
        ratings = fit_ratings(seats)
        rows += [(VARIANTS[variant].size, *rating, variant) for rating in ratings.rated if rating.player in asked]
        remarks[variant] = list(_cannot_be_compared(ratings, asked))
    return Result(["seats", *Rating._fields, "variant"], iter(rows), remarks)


def rated_seats(connection: Connection, report: Report, scope: Scope) -> dict[str, RatedSeats]:
    """The seats that ratings are fitted to, by variant."""
    from spades_log.store.ratings import Seat

    by_variant: dict[str, RatedSeats] = defaultdict(lambda: RatedSeats([], set()))
    for variant, game_id, day, side, player, won, is_asked in run(connection, in_scope(report.query, scope)).rows:
        by_variant[variant].seats.append(Seat(game_id, day, side, player, won))
        if is_asked:
            by_variant[variant].asked.add(player)
    return dict(by_variant)


def _cannot_be_compared(ratings: "Ratings", asked: set[str]) -> Iterator[str]:
    if len(ratings.groups) > 1:
        groups = _truncated_list([_truncated_list(group, ", ") for group in ratings.groups], "; ")
        yield f"These groups have never met, so their ratings can't be compared: {groups}."
    if pairs := [" & ".join(pair) for pair in ratings.inseparable if not asked.isdisjoint(pair)]:
        yield f"Partners who always play together can't be told apart: {_truncated_list(pairs, '; ')}."


def _truncated_list(names: Sequence[str], separator: str) -> str:
    more = f" and {len(names) - _MOST_IN_A_REMARK:,} more" if len(names) > _MOST_IN_A_REMARK else ""
    return separator.join(names[:_MOST_IN_A_REMARK]) + more


@contextmanager
def run_together(
    connection: Connection, reports: Sequence[Report], scope: Scope
) -> Iterator[Iterator[tuple[list[dict[str, Any]], Mapping[str, Sequence[str]]]]]:
    """Each report's rows and remarks, in order. They are worked out while the caller gets ready."""

    def fetched(report: Report) -> tuple[list[dict[str, Any]], Mapping[str, Sequence[str]]]:
        result = run_report(connection.cursor(), report, scope)
        return result.dicts(), result.remarks

    with ThreadPoolExecutor(2) as pool:
        yield pool.map(fetched, reports)


def check_names(connection: Connection, scope: Scope, is_for_a_profile: bool = False) -> None:
    """Refuse a name that no counted game has. Someone who has only practised has a profile all the same."""
    wanted = [name for name in (scope.player, scope.opponent) if name is not None]
    if not wanted:
        return
    names = _names(connection, f"{people_sql({}, scope.counts)} SELECT DISTINCT player FROM people")
    people = {scope.person_key(name) for name in names}
    for name in (name for name in wanted if scope.person_key(name) not in people):
        practising = _names(connection, f"{people_sql({}, 'practice')} {_WHO_PRACTISED}")
        if scope.person_key(name) in map(scope.person_key, practising):
            if is_for_a_profile and name != scope.opponent:
                continue
            raise SpadesError(f"{name} has played only practice games. To count those, add --practice.")
        known = sorted(
            [*names, *(each for each in practising if is_for_a_profile and scope.person_key(each) not in people)]
        )
        hint = did_you_mean(name, known)
        if not hint and 0 < len(known) <= _MOST_PLAYERS_LISTED:
            hint = f" The players are {listed(known)}."
        what = " a practice game" if scope.counts == "practice" else ""
        raise SpadesError(f"Nobody named {quoted(name)} has played{what}.{hint}")


def _names(connection: Connection, query: str) -> list[str]:
    return [name for (name,) in connection.execute(query).fetchall()]


def cautions(connection: Connection, scope: Scope, reports: Sequence[Report]) -> list[str]:
    """What a reader of these figures should know."""
    [(rule_sets, undated, in_doubt)] = connection.execute(
        "SELECT count(DISTINCT rules), countif(date IS NULL), countif(in_doubt) FROM games"
        f" WHERE {counted_sql(scope.counts)}"
    ).fetchall()
    sentences = []
    if rule_sets > 1:
        for variant, sets in connection.execute(in_scope(_POOLED, scope)).fetchall():
            sentences.append(
                f"These figures pool games of {VARIANTS[variant].title} under {sets} different sets of house rules."
            )
    if in_doubt:
        [(games,)] = connection.execute(in_scope(_IN_DOUBT, scope)).fetchall()
        if games:
            sentences.append(f"The winner of {counted(games, 'game')} is in doubt, and the likeliest is counted.")
    if any(report.coached for report in reports):
        [(older, newer)] = connection.execute(in_scope(_BY_COACH, scope)).fetchall()
        if older:
            pooled = f", and pooled with {counted(newer, 'game')} that this one judged" if newer else ""
            sentences.append(
                f"An older coach, whose figures were less true, judged {counted(older, 'game')}, counted here{pooled}. "
                "To have them judged again: spades-log load --review"
            )
    if undated and (scope.since or scope.until or scope.season):
        sentences.append(f"Games with no date are left out ({undated}).")
    return sentences


def in_scope(query: str, scope: Scope) -> str:
    filters = Template((FOLDER / "_scope.sql").read_text("utf-8").rstrip()).substitute(
        # As an enumeration, they sort in this order.
        variants=f"ENUM ({', '.join(literal(name) for name in VARIANTS)})",
        games=" AND ".join(_game_tests(scope)),
        people=" AND ".join(_people_tests(scope)) or "true",
        hands_with=HANDS_WITH[scope.hands_with] if scope.hands_with else "false",
        every_game="false" if scope.hands_with else "true",
    )
    return f"{people_sql(scope.aliases, scope.counts)},\n{filters}\n{query}"


def _game_tests(scope: Scope) -> Iterator[str]:
    yield counted_sql(scope.counts)
    if scope.since:
        yield f"date >= '{scope.since}'"
    if scope.until:
        yield f"date <= '{scope.until}'"
    if scope.season:
        yield f"evening BETWEEN '{scope.season.first_day}' AND '{scope.season.last_day or date.max}'"
    if scope.seats:
        yield f"seats = {scope.seats}"
    if scope.variant:
        yield f"variant = {literal(scope.variant)}"


def _people_tests(scope: Scope) -> Iterator[str]:
    if scope.player:
        yield f"person_key = {literal(scope.person_key(scope.player))}"
    if scope.opponent:
        yield (
            "EXISTS (FROM in_games other WHERE other.game_id = in_games.game_id AND other.side <> in_games.side"
            f" AND other.person_key = {literal(scope.person_key(scope.opponent))})"
        )


def with_persons_named(connection: Connection, scope: Scope, games: Sequence[DictRow]) -> list[DictRow]:
    """The rows of the report `games`, with each person under the name that the other reports use."""
    query = """
        SELECT game_id, list(side ORDER BY seat), list(shown ORDER BY seat) FROM shown_sides
        GROUP BY game_id HAVING bool_or(shown <> side)"""
    renamed = {
        game_id: dict(zip(sides, shown, strict=True))
        for game_id, sides, shown in connection.execute(in_scope(query, scope)).fetchall()
    }
    named = []
    for game in games:
        if shown := renamed.get(game["game_id"]):
            game = game | {"sides": " v ".join(shown.values()), "winner": shown.get(game["winner"])}
        named.append(game)
    return named


def latest_results(connection: Connection, scope: Scope, most: int) -> list[dict[str, Any]]:
    """That many finished games for each player of each variant, the latest first."""
    query = f"""
        SELECT variant, player, game_id, date, won, drawn, winner IS NULL AND NOT is_a_draw AS has_no_winner, total,
            (SELECT string_agg(shown, ', ' ORDER BY shown) FROM shown_sides other
                WHERE other.game_id = seated.game_id AND other.side <> seated.side) AS against,
            total - margin AS best_other,
            row_number() OVER (
                PARTITION BY variant, player ORDER BY date DESC, started DESC, sheet_place DESC, game_id DESC
            ) AS place
        FROM seated WHERE finished QUALIFY place <= {most} ORDER BY place"""
    return run(connection, in_scope(query, scope)).dicts()


def costliest_mistakes(connection: Connection, scope: Scope, most: int) -> list[tuple[str, DecisionRow]]:
    """The worst decisions, each with its game's id, and at most one from a hand.

    An unfinished game's cards are not yet for showing.
    """
    # A blunder that loses the game may lose few points.
    worst_first = "grade <> 'blunder', grade <> 'mistake', loss DESC"
    query = f"""
        SELECT d.* FROM took_part JOIN spades_log_decisions d ON d.game_id = took_part.game_id AND d.player = spelling
        WHERE grade IS NOT NULL AND finished
        QUALIFY row_number() OVER (PARTITION BY d.game_id, hand ORDER BY {worst_first}, trick) = 1
        ORDER BY {worst_first}, d.game_id, hand LIMIT {most}
    """
    return [(game_id, DecisionRow(*row)) for game_id, *row in connection.execute(in_scope(query, scope)).fetchall()]
