"""A report as text for people: its answer and its table, or why it has neither."""

from collections.abc import Mapping, Sequence

from duckdb import DuckDBPyConnection as Connection

from spades_log.game.variants import PARTNERS
from spades_log.store.notes import Coverage, coverage, games_by_kind, games_with_bids, notes_on, those_that_apply
from spades_log.store.query import DictRow
from spades_log.store.report import DEFAULT_REPORT, Report, all_reports, reports_under
from spades_log.store.stats import Scope, profiles_in, run_report, run_together, with_persons_named
from spades_log.views.sentences.reports.missing_cards import how_many_were_judged, what_the_coach_lacks
from spades_log.views.sentences.verdicts import describe_filters, describe_games, verdicts
from spades_log.views.terminal.output import print_text


def print_for_people(connection: Connection, report: Report, scope: Scope, is_stored: bool) -> None:
    if report.fitted == "profile":
        _print_profiles(connection, scope, is_stored)
        return
    reports = [report, all_reports()[report.answered_by]] if report.answered_by else [report]
    with run_together(connection, reports, scope) as results:
        # Loading rich takes as long as a query, so the two overlap.
        from spades_log.views.terminal import stats as view

        notes = notes_on(connection, report, scope)
        (rows, remarks), *others = results
    costs = others[0][0] if others else []
    if report.listed_if:
        rows = [row for row in rows if any(row[column] for column in report.listed_if)]
    if rows and report.name == "games":
        view.print_games(verdicts(report, rows), with_persons_named(connection, scope, rows), notes[rows[0]["variant"]])
        _print_if_narrowed(scope)
        return
    games = coverage(connection, scope) if report.coached or not rows else {}
    if not rows and not games:
        print_text(_why_no_games(connection, scope, is_stored))
        return
    if not rows and not report.coached:
        # With no table to show whose figures these are, it would seem to be said of everyone.
        print_text(f"{_why_no_rows(connection, report, scope, games)} {describe_filters(scope)}".strip())
        return

    parts = []
    for variant in games or dict.fromkeys(row["variant"] for row in rows):
        if own := _of_variant(rows, variant):
            answer = verdicts(report, own, _of_variant(costs, variant), scope.rank_by)
            footnotes = [*notes[variant], *(how_many_were_judged(games[variant]) if games else [])]
            parts.append(view.Part(variant, answer, own, remarks.get(variant, ()), footnotes))
        else:
            answer = _answer_with_no_decisions(connection, report, scope, variant, games[variant], is_stored)
            parts.append(view.Part(variant, answer))
    further = _further_reports(report, [part.variant for part in parts]) if rows else []
    if report.without_cards and not any(each.judged for each in games.values()):
        further = [report.without_cards]
    view.print_report(report, parts, further, is_practice=scope.counts == "practice")
    _print_if_narrowed(scope, names_its_players=bool(rows))


def _print_if_narrowed(scope: Scope, names_its_players: bool = True) -> None:
    """A table shows whose figures it has, but not which games."""
    if describe_games(scope) or (scope.player and not names_its_players):
        print_text(describe_filters(scope))


def _print_profiles(connection: Connection, scope: Scope, is_stored: bool) -> None:
    from spades_log.views.terminal.profile import print_profiles

    if profiles := profiles_in(connection, scope):
        print_profiles(profiles, is_practice=scope.counts == "practice")
        _print_if_narrowed(scope)
    else:
        print_text(_why_no_games(connection, scope, is_stored))


def _of_variant(rows: Sequence[DictRow], variant: str) -> list[DictRow]:
    return [row for row in rows if row["variant"] == variant]


def _further_reports(report: Report, variants: Sequence[str]) -> list[str]:
    under = reports_under(None if report.name == DEFAULT_REPORT else report.name)
    names = [each.name for each in under if PARTNERS.name in variants or not each.needs_partners]
    return [name for name in dict.fromkeys([report.answered_by, *names]) if name and name != report.name]


def _answer_with_no_decisions(
    connection: Connection, report: Report, scope: Scope, variant: str, games: Coverage, is_stored: bool
) -> list[str]:
    """For a report of the coach's: that it found nothing; or else what the counts show, and what it lacks."""
    if games.judged:
        return [_why_no_rows(connection, report, scope, {variant: games}), *how_many_were_judged(games)]
    from_counts = []
    if report.without_cards:
        stand_in = all_reports()[report.without_cards]
        rows = run_report(connection, stand_in, scope).dicts()
        costs = (
            run_report(connection, all_reports()[stand_in.answered_by], scope).dicts() if stand_in.answered_by else []
        )
        from_counts = verdicts(stand_in, _of_variant(rows, variant), _of_variant(costs, variant))
    warning = report.without_cards_warning if from_counts else []
    return [*warning, *from_counts, what_the_coach_lacks(games, is_stored)]


def _why_no_rows(connection: Connection, report: Report, scope: Scope, games: Mapping[str, Coverage]) -> str:
    if report.needs_partners and PARTNERS.name not in games:
        return "None of these games was played with partners."
    answers = those_that_apply(connection, report.if_empty, scope)
    answer = next((text for variant in games for text in answers[variant]), f"{report.title}: nothing to count.")
    if not report.needs_bids:
        return answer
    with_bids, in_all = games_with_bids(connection, scope), sum(each.games for each in games.values())
    if not with_bids:
        return "No bids were recorded in these games, so there is nothing to count."
    if with_bids < in_all:
        return f"{answer} But bids were recorded in only {with_bids:,} of these {in_all:,} games."
    return answer


def _why_none_counts(pads: int, practice: int, is_stored: bool) -> str:
    if pads and practice:
        return "No game here counts. For the practice games add --practice, or for the checked pads --uncounted."
    if pads:
        return "No game here counts: each is a pad that was only checked. To see them too, add --uncounted."
    if practice:
        return "There are only practice games here. To count them, add --practice."
    if is_stored:
        return "There are no games yet. Start with spades-log record, import or load."
    return "These files hold no games."


def _why_no_games(connection: Connection, scope: Scope, is_stored: bool) -> str:
    counting, pads, practice = games_by_kind(connection)
    if scope.counts == "practice":
        if not practice:
            return (
                "No practice games yet. Play one: spades-log play"
                if is_stored
                else "These files hold no practice games."
            )
    elif not counting and not (pads and scope.counts == "with_pads"):
        return _why_none_counts(pads, practice, is_stored)
    if scope.season and not coverage(connection, Scope(season=scope.season, counts=scope.counts)):
        return f"No {'practice ' if scope.counts == 'practice' else ''}game has been played in this season."
    return f"No game fits, so there is nothing to count. {describe_filters(scope)}".strip()
