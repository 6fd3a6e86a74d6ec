"""Verdicts on who wins: records, the league, ratings and meetings."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from spades_log.game.league import LeagueRow, RankBy, Tiebreak, tie_at_the_top
from spades_log.profile.attribution import errors_needed
from spades_log.profile.rates import FEWEST_TRIES
from spades_log.store.query import DictRow
from spades_log.text import counted, plural
from spades_log.views.sentences.reports.evidence import (
    MOST_NAMED,
    TOO_FEW,
    player_names,
    said_once,
    total,
)

_MOST_RIVALS = 3
_AVERAGE_RATING = 1500
_RANKED_ON: dict[RankBy, str] = {"wins": "wins", "points": "points scored", "rate": "the share won"}
_TIEBREAKS: dict[Tiebreak, str] = {"wins": "wins", "head_to_head": "head to head", "difference": "points ahead"}


def best_record(rows: Sequence[DictRow]) -> list[str]:
    best = rows[0]
    if not total(rows, "games"):
        return ["No game has a winner yet."]
    if len(rows) == 1:
        return [f"{best['player']} has won {best['wins']:,} of {counted(best['games'], 'game')}."]
    if not best["wins"]:
        return [f"{player_names(rows)} have won none of these games."]
    tied = [row for row in rows if (row["wins"], row["games"]) == (best["wins"], best["games"])]
    record = f"{best['wins']:,} of {counted(best['games'], 'game')}"
    if len(tied) > 1:
        return [f"{player_names(tied)} tie for the best record: {record}."]
    runner_up = rows[1]
    is_clear = runner_up["high"] is not None and best["low"] > runner_up["high"]
    doubt = "" if is_clear else f" That may be luck: the games are {TOO_FEW}."
    return [f"{best['player']} has the best record: {record}.{doubt}"]


def league_leaders(league: Sequence[DictRow], standings: Sequence[DictRow] = (), by: RankBy = "wins") -> list[str]:
    """Who tops a league's table, and by what tiebreak; and who has the best record, where that is someone else."""
    leaders = [row for row in league if row["place"] == 1]
    if not leaders:
        return []
    leader, table = leaders[0], [league_row(row) for row in league]
    doubts = _doubts_about_a_rate(table) if by == "rate" else []
    if len(leaders) > 1:
        return [f"{player_names(leaders)} share the lead.", *doubts]
    sentence = f"{leader['player']} leads, with {_record(table[0])}."
    if (tie := tie_at_the_top(table, by)).level:
        reason = " and then ".join(_TIEBREAKS[name] for name in tie.broken_by)
        sentence = f"{leader['player']} leads on {reason}, level on {_RANKED_ON[by]} with {_names(tie.level)}."
    if standings and standings[0]["wins"] * leader["played"] > leader["wins"] * standings[0]["games"]:
        return [sentence, *doubts, *best_record(standings)]
    return [sentence, *doubts]


def league_row(row: DictRow) -> LeagueRow:
    return LeagueRow(*(row[field] for field in LeagueRow._fields))


def _doubts_about_a_rate(table: Sequence[LeagueRow]) -> list[str]:
    """A visitor who wins one game tops a table by rate. A regular has played half as much as the keenest, or plenty."""
    played = table[0].played
    if played >= FEWEST_TRIES:
        return []
    doubt = "That rests on few games."
    fewest = min(FEWEST_TRIES, max(2, math.ceil(max(row.played for row in table) / 2)))
    regulars = [row for row in table if row.played >= fewest]
    if played >= fewest or not regulars:
        return [doubt]
    best = [row for row in regulars if row.rate == regulars[0].rate]
    record = _record(best[0]) if len(best) == 1 else f"{float(best[0].rate):.0%} won"
    is_best = plural(len(best), "is", "are")
    return [
        doubt,
        f"Among the regulars, who have {fewest} games or more, {_names(best)} {is_best} best, with {record}.",
    ]


def _record(row: LeagueRow) -> str:
    return f"{counted(row.wins, 'win')} in {counted(row.played, 'game')}"


def _names(rows: Sequence[LeagueRow]) -> str:
    return player_names([row._asdict() for row in rows])


def best_rated(rows: Sequence[DictRow]) -> list[str]:
    best = rows[0]
    if len(rows) == 1:
        return [_own_rating(best)]
    tied = [row for row in rows if round(row["rating"]) == round(best["rating"])]
    close = [row for row in rows[len(tied) :] if not _is_clearly_above(best, row)]
    top = f"{player_names(tied)} tie for the highest rating" if len(tied) > 1 else f"{best['player']} is rated highest"
    if len(tied) == len(rows):
        return [f"{top}."]
    if not close:
        return [f"{top}, clearly ahead of everyone else."]
    rivals = (
        player_names(close) if len(close) <= _MOST_RIVALS else f"{close[0]['player']} and {len(close) - 1:,} others"
    )
    return [f"{top}, but {rivals} may be as good: the games are {TOO_FEW}."]


def _own_rating(row: DictRow) -> str:
    rated = f"{row['player']} is rated {row['rating']:.0f}"
    if row["low"] > _AVERAGE_RATING:
        return f"{rated}, clearly above the average."
    if row["high"] < _AVERAGE_RATING:
        return f"{rated}, clearly below the average."
    return f"{rated}, which is not clearly above or below the average."


def _is_clearly_above(one: DictRow, other: DictRow) -> bool:
    reach = math.hypot(one["high"] - one["rating"], other["high"] - other["rating"])
    return bool(one["rating"] - other["rating"] > reach)


def best_partnership(rows: Sequence[DictRow]) -> list[str]:
    best = rows[0]
    team, record = f"{best['player']} & {best['partner']}", f"{best['wins']:,} of {counted(best['games'], 'game')}"
    if not best["wins"]:
        return ["None of these partnerships has won a game."]
    if len(rows) == 1:
        return [f"{team} have won {record} together."]
    tied = [row for row in rows[1:] if (row["wins"], row["games"]) == (best["wins"], best["games"])]
    if tied:
        return [f"{team} and {counted(len(tied), 'other pair')} tie for the best record together: {record}."]
    doubt = "" if best["low"] > max(row["high"] for row in rows[1:]) else f" That may be luck: the games are {TOO_FEW}."
    return [f"{team} have the best record together: {record}.{doubt}"]


def league_places(rows: Sequence[DictRow], by: RankBy) -> list[str]:
    """Who leads; or, where a filter has left the others out, where the highest of these stands."""
    top = rows[0]
    if len(rows) > 1 and top["place"] == 1:
        return league_leaders(rows, by=by)
    return [f"{top['player']} is No. {top['place']} in the league, with {_record(league_row(top))}."]


def has_the_edge(rows: Sequence[DictRow]) -> list[str]:
    meetings = _from_the_winners_side(rows)
    needed = errors_needed(len(meetings))
    clear = [each for each in meetings if each.wins - each.losses > needed * math.sqrt(each.wins + each.losses)]
    clear.sort(key=lambda each: -(each.wins - each.losses) / math.sqrt(each.wins + each.losses))
    sentences = [f"{each.player} has the edge over {each.opponent}: {each.record}." for each in clear[:MOST_NAMED]]
    if len(clear) > MOST_NAMED:
        sentences.append(f"So have {len(clear) - MOST_NAMED:,} more, at the top of their rows.")
    if sentences:
        return sentences
    if len(meetings) > 1:
        return [f"The games are {TOO_FEW} who has the edge over whom."]
    [only] = meetings
    if only.wins == only.losses:
        return [f"{only.player} and {only.opponent} are level, with {counted(only.wins, 'win')} each."]
    return [f"{only.player} leads {only.opponent}, with {only.record}. That may be luck: the games are {TOO_FEW}."]


class _Meetings(NamedTuple):
    """The games between two players. With more than two sides, some were won by neither."""

    player: str
    opponent: str
    wins: int
    losses: int
    games: int

    @property
    def record(self) -> str:
        if self.wins + self.losses == self.games:
            return f"{self.wins:,} of {counted(self.games, 'game')}"
        return f"{counted(self.wins, 'win')} to {self.losses:,}"


def _from_the_winners_side(rows: Sequence[DictRow]) -> list[_Meetings]:
    """Each pair once, whether the rows have it from both sides or, under a filter, from one."""
    pairs: dict[frozenset[str], _Meetings] = {}
    for row in rows:
        if row["wins"] >= row["opponent_wins"]:
            meetings = _Meetings(row["player"], row["opponent"], row["wins"], row["opponent_wins"], row["games"])
        else:
            meetings = _Meetings(row["opponent"], row["player"], row["opponent_wins"], row["wins"], row["games"])
        pairs.setdefault(frozenset([row["player"], row["opponent"]]), meetings)
    return list(pairs.values())


def games_listed(rows: Sequence[DictRow]) -> list[str]:
    days = sorted({row["date"] for row in rows if row["date"]})
    games = counted(len(rows), "game")
    if not days:
        return [f"{games}."]
    first, last = (f"{day.day} {day:%B %Y}" for day in (days[0], days[-1]))
    when = f"on {first}" if first == last else f"from {first} to {last}"
    undated = sum(1 for row in rows if not row["date"])
    if undated:
        return [f"{games}: {len(rows) - undated:,} {when}, and {undated:,} with no date."]
    return [f"{games}, {when}."]


def form(profile_rows: Sequence[DictRow]) -> list[str]:
    """Who is getting better or worse, in the profile's words."""
    rows = [row for row in profile_rows if row["question"] == "form"]
    changed = [row for row in rows if row["verdict"] != "unknown"]
    if changed or len(rows) < 2:
        return said_once(changed or rows)
    return ["Nobody is clearly getting better or worse."]
