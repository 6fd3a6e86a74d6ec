"""The club's page: the leagues, and a part for each person. It is one file, which needs no script and no network."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

from duckdb import DuckDBPyConnection as Connection

from spades_log.game.league import HOW_RANKED
from spades_log.game.seasons import Season
from spades_log.game.variants import VARIANTS
from spades_log.profile.profiles import Profile
from spades_log.store.notes import Coverage, coverage, notes_on
from spades_log.store.query import DictRow
from spades_log.store.ratings import ratings_over_time
from spades_log.store.report import all_reports
from spades_log.store.stats import (
    Scope,
    cautions,
    latest_results,
    profiles_in,
    rated_seats,
    run_report,
    with_persons_named,
)
from spades_log.text import counted
from spades_log.views.html.charts import RatingLines, RatingScale, rating_lines, rating_scale
from spades_log.views.html.environment import templates
from spades_log.views.html.profile_part import profile_part
from spades_log.views.sentences.reports.missing_cards import what_the_coach_lacks
from spades_log.views.sentences.reports.results import league_leaders
from spades_log.views.sentences.verdicts import (
    describe_filters,
    format_signed,
    verdicts,
)

_REPORTS = (
    "standings",
    "league",
    "ratings",
    "players",
    "head-to-head",
    "partners",
    "bags",
    "bid-costs",
    "underbids",
    "sandbagging",
    "nil",
    "mistakes",
    "games",
)
_WITH_NOTES = ("ratings", "bid-costs", "sandbagging", "nil")
_TOPIC_OF_A_REPORT = {
    "bid-costs": "bags",
    "bags": "bags",
    "sandbagging": "sandbagging",
    "nil": "nils",
    "nil-review": "nils",
    "games": "meetings",
}
_RECENT_GAMES = 12
_DAYS_CHARTED = 16
_LINES_CHARTED = 6
_IN_THE_GRID = 12
# In a player's own part: opponents and partners, and results.
_MOST_MET = 12
_OWN_RESULTS = 5
_EDGES_SAID = 3


class Player(NamedTuple):
    """One person's figures in one league. Until they finish a game, they have no `place`: their row in its table."""

    name: str
    standing: DictRow
    place: DictRow | None
    mistakes: DictRow | None
    rating: DictRow | None
    record: DictRow | None
    opponents: Sequence[DictRow]
    partners: Sequence[DictRow]
    recent: Sequence[DictRow]


class Topic(NamedTuple):
    """A view behind a league's table. `key` names its macro in club_topics.html."""

    key: str
    title: str
    answer: Sequence[str]


class League(NamedTuple):
    """One variant's games."""

    key: str
    title: str
    rows: dict[str, Sequence[DictRow]]
    headline: Sequence[str]
    topics: Sequence[Topic]
    remarks: Sequence[str]
    scale: RatingScale | None
    lines: RatingLines | None
    # The names along each side of the head-to-head grid, and its cells by player and opponent.
    in_grid: Sequence[str]
    meetings: dict[tuple[str, str], DictRow]
    bags_per_hand: dict[str, float]
    recent: Sequence[DictRow]
    players: Sequence[Player]
    # The coach's figures for each player, over all months.
    mistakes: Sequence[DictRow]

    @property
    def addresses(self) -> dict[str, str]:
        """Where on the page each report behind a profile is."""
        here = {topic.key for topic in self.topics}
        return {report: f"#{self.key}-{key}" for report, key in _TOPIC_OF_A_REPORT.items() if key in here}


class Person(NamedTuple):
    name: str
    # The one in which they have played most comes first.
    leagues: Sequence[tuple[League, Player, Profile]]
    # The variants that they have only practised.
    practised: Sequence[Profile]


def club_html(connection: Connection, scope: Scope, links: bool = False, seasons: Sequence[Season] = ()) -> str:
    """The club's page. With `links`, it is served beside the table's page, and each game leads to its replay.

    It then offers `seasons` to pick from.
    """
    reports = all_reports()
    by_variant: dict[str, dict[str, list[DictRow]]] = defaultdict(lambda: {name: [] for name in _REPORTS})
    remarks: dict[str, Sequence[str]] = {}
    for name in _REPORTS:
        result = run_report(connection, reports[name], scope)
        remarks |= result.remarks
        found = result.dicts()
        for row in with_persons_named(connection, scope, found) if name == "games" else found:
            by_variant[row["variant"]][name].append(row)
    seats = rated_seats(connection, reports["ratings"], scope)
    results = latest_results(connection, scope, _OWN_RESULTS)
    leagues, coached = [], coverage(connection, scope)
    for variant, rows in sorted(by_variant.items(), key=lambda item: -len(item[1]["games"])):
        history = ratings_over_time(seats[variant].seats, _DAYS_CHARTED) if variant in seats else {}
        leagues.append(_league(variant, rows, remarks.get(variant, ()), history, results, coached[variant]))
    games = [game for league in leagues for game in league.rows["games"]]
    page = templates().get_template("club.html")
    persons = _persons(leagues, profiles_in(connection, scope))
    return page.render(
        leagues=leagues,
        persons=persons,
        # Made from the name, so that a link to someone outlasts a change in the league.
        anchors={person.name: f"player-{quote(person.name, safe='')}" for person in persons},
        about=_subtitle(games, len(persons)),
        notes={name: notes_on(connection, reports[name], scope) for name in _WITH_NOTES},
        cautions=cautions(connection, scope, [reports[name] for name in _REPORTS]),
        links=links,
        profile_part=profile_part,
        season=scope.season,
        seasons=seasons,
        how_ranked=HOW_RANKED,
        most_met=_MOST_MET,
        filters=describe_filters(scope),
        signed=format_signed,
    )


def _subtitle(games: Sequence[DictRow], players: int) -> str:
    days = sorted({game["date"] for game in games if game["date"]})
    parts = [counted(len(games), "game"), counted(players, "player")]
    if days:
        parts.append(
            " to ".join(f"{day.day}\u00a0{day:%b}\u00a0{day.year}" for day in dict.fromkeys([days[0], days[-1]]))
        )
    return " · ".join(parts)


def _league(
    variant: str,
    rows: dict[str, list[DictRow]],
    remarks: Sequence[str],
    history: dict[date, dict[str, float]],
    results: Sequence[DictRow],
    coached: Coverage,
) -> League:
    ratings = rows["ratings"]
    regulars = {row["player"] for row in sorted(ratings, key=lambda row: -row["games"])[:_IN_THE_GRID]}
    dated_first = sorted(rows["games"], key=lambda game: game["date"] or date.min)
    meetings = {(row["player"], row["opponent"]): row for row in rows["head-to-head"]}
    mistakes = _over_all_months(rows["mistakes"])
    players = _players(rows | {"mistakes": mistakes}, [row for row in results if row["variant"] == variant])
    # A verdict compares players, and would speak of one as if of everyone.
    is_comparison = len(players) > 1
    return League(
        key=variant,
        title=VARIANTS[variant].title.capitalize(),
        rows=dict(rows),
        headline=league_leaders(rows["league"], rows["standings"]) if is_comparison else [],
        topics=_topics(rows, is_comparison, coached),
        remarks=remarks,
        scale=rating_scale(ratings),
        lines=rating_lines(history, [row["player"] for row in ratings], _LINES_CHARTED),
        in_grid=[row["player"] for row in ratings if row["player"] in regulars],
        meetings=meetings,
        bags_per_hand={row["player"]: row["bags_per_hand"] for row in rows["bags"]},
        recent=dated_first[::-1][:_RECENT_GAMES],
        players=players,
        mistakes=mistakes,
    )


def _topics(rows: dict[str, list[DictRow]], is_comparison: bool, coached: Coverage) -> list[Topic]:
    """The topics that have any figures. Without `is_comparison` there is one player, of whom no verdict speaks."""

    def said(report: str, costs: Sequence[DictRow] = ()) -> list[str]:
        return verdicts(all_reports()[report], rows[report], costs) if is_comparison else []

    topics = []
    if rows["ratings"]:
        topics.append(Topic("ratings", "Ratings", said("ratings")))
    if len(rows["ratings"]) > 1:
        topics.append(Topic("meetings", "Head to head", said("head-to-head")[:_EDGES_SAID]))
    if rows["bid-costs"]:
        topics.append(Topic("bags", "Bids and bags", said("bags", rows["bid-costs"])))
    if any(row["bids_judged"] for row in rows["sandbagging"]):
        topics.append(Topic("sandbagging", "Sandbagging", said("sandbagging")))
    elif rows["underbids"]:
        from_counts = [*all_reports()["sandbagging"].without_cards_warning, *said("underbids", rows["bid-costs"])]
        topics.append(Topic("sandbagging", "Sandbagging", [*from_counts, what_the_coach_lacks(coached)]))
    if rows["mistakes"]:
        topics.append(Topic("coach", "The coach: points lost a hand", said("mistakes")))
    if rows["nil"]:
        topics.append(Topic("nils", "Nils", said("nil")))
    return [*topics, Topic("games", "Recent games", [])]


def _persons(leagues: Sequence[League], profiles: Sequence[Profile]) -> list[Person]:
    figures = {(league.key, player.name): (league, player) for league in leagues for player in league.players}
    by_name: dict[str, list[tuple[League, Player, Profile]]] = defaultdict(list)
    practised: dict[str, list[Profile]] = defaultdict(list)
    for profile in profiles:
        if profile.games:
            by_name[profile.player].append((*figures[profile.variant, profile.player], profile))
        else:
            practised[profile.player].append(profile)
    # Practice alone makes nobody a member of the club.
    return [Person(name, own, practised[name]) for name, own in by_name.items()]


def _over_all_months(by_month: Sequence[DictRow]) -> list[DictRow]:
    rows = []
    for player, group in groupby(by_month, key=lambda row: row["player"]):
        months = list(group)
        row = {"player": player} | {key: sum(month[key] for month in months) for key in ("hands", "blunders")}
        for kind in ("draw", "bid", "play"):
            hands = sum(month[f"{kind}_hands"] for month in months)
            row[kind] = sum((month[kind] or 0) * month[f"{kind}_hands"] for month in months) / hands if hands else None
        rows.append(row)
    return rows


def _players(rows: dict[str, list[DictRow]], results: Sequence[DictRow]) -> list[Player]:
    own: dict[str, dict[str, list[DictRow]]] = defaultdict(lambda: defaultdict(list))
    for name, of_report in rows.items():
        for row in of_report if name != "games" else ():
            own[row["player"]][name].append(row)
    for row in results:
        own[row["player"]]["results"].append(row)
    for row in rows["partners"]:
        own[row["partner"]]["partners"].append(row | {"partner": row["player"]})

    def first(player: str, report: str) -> DictRow | None:
        return next(iter(own[player][report]), None)

    def most_met(player: str, report: str) -> list[DictRow]:
        return sorted(own[player][report], key=lambda row: -row["games"])

    return [
        Player(
            name=(name := standing["player"]),
            standing=standing,
            rating=first(name, "ratings"),
            record=first(name, "players"),
            place=first(name, "league"),
            mistakes=first(name, "mistakes"),
            opponents=most_met(name, "head-to-head"),
            partners=most_met(name, "partners"),
            recent=own[name]["results"],
        )
        for standing in sorted(rows["standings"], key=lambda row: row["player"].casefold())
    ]
