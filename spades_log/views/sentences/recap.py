"""An evening in a few lines for a group chat, where no font has a fixed width."""

from collections import Counter
from collections.abc import Iterator, Sequence

from spades_log.game.league import LeagueRow
from spades_log.log.dates import long_date
from spades_log.messages.sides import ResultSide
from spades_log.store.evenings import Evenings
from spades_log.store.query import DictRow
from spades_log.text import counted, listed, plural

# A club night has all its results. A season has only its latest.
_MOST_OF_AN_EVENING, _MOST_OF_A_SEASON = 48, 12
_MOST_NAMED = 6
_MOST_IN_THE_TABLE = 48
# Less than these is not worth a line.
_COMEBACK, _STREAK = 100, 3


def recap_lines(evenings: Evenings, own_id: str | None = None) -> list[str]:
    """Sum up the evenings. The game with `own_id` is among the results, however many there are."""
    games = evenings.games
    most = _MOST_OF_AN_EVENING if len({game["evening"] for game in games}) == 1 else _MOST_OF_A_SEASON
    shown = [game for game in games[:-most] if game["game_id"] == own_id] + games[-most:]
    results = [f"• {_result(_with_substitutes(game, evenings.substitutes))}" for game in shown]
    if len(games) > len(shown):
        results.append(f"And {counted(len(games) - len(shown), 'earlier game')}.")
    return [
        f"♠ Spades{_when(games)}: {counted(len(games), 'game')}",
        *results,
        *_highlights(evenings),
        *_table(evenings.league),
    ]


def _when(games: Sequence[DictRow]) -> str:
    days = sorted({game["evening"] for game in games if game["evening"]})
    if len(days) > 1:
        return f", {long_date(days[0])} to {long_date(days[-1])}"
    return f", {long_date(days[0])}" if days else ""


def _with_substitutes(game: DictRow, substitutes: Sequence[DictRow]) -> DictRow:
    came_in_for = {row["player"]: row["came_in_for"] for row in substitutes if row["game_id"] == game["game_id"]}
    return game | {"names": [ResultSide(name.split(" & "), came_in_for).in_words() for name in game["names"]]}


def _result(game: DictRow) -> str:
    if game["in_doubt"]:
        return f"The winner is in doubt. Likeliest: {_likeliest_result(game)}"
    return _likeliest_result(game)


def _likeliest_result(game: DictRow) -> str:
    (first, *others), totals = game["names"], game["totals"]
    score = "" if None in totals else f", {totals[0]} to {listed(totals[1:])}"
    if game["forfeit"]:
        return f"{first} beat {listed(others)} by forfeit"
    if game["is_a_draw"]:
        level = [name for name, total in zip(others, totals[1:], strict=True) if total == totals[0]]
        behind = f", ahead of {listed(others[len(level) :])}" if others[len(level) :] else ""
        return f"{first} drew with {listed(level)}{behind}{score}"
    if game["has_winner"] and score and totals[0] <= max(totals[1:]):
        return f"{first} beat {listed(others)}, though the score stood at{score.removeprefix(',')}"
    if game["has_winner"]:
        return f"{first} beat {listed(others)}{score}"
    return f"{' v '.join(game['names'])}{score} ({'no winner' if game['finished'] else 'unfinished'})"


def _highlights(evenings: Evenings) -> Iterator[str]:
    wins = Counter(game["names"][0] for game in evenings.games if game["has_winner"] and not game["in_doubt"])
    most = max(wins.values(), default=0)
    if most > 1:
        yield f"Most wins: {_names([name for name, count in wins.items() if count == most])}, with {most}."
    if best := evenings.best_hands:
        yield f"Best hand: {_names([row['name'] for row in best])}, {best[0]['points']:+}."
    if nils := evenings.nils:
        yield f"Nils: {_names([_nils(row) for row in nils], '; ')}."
    if penalties := evenings.penalties:
        lost = [f"{row['name']} −{row['points']:,}" for row in penalties]
        yield f"Bag penalties: {_names(lost, '; ')}."
    if (comebacks := evenings.comebacks) and comebacks[0]["behind"] >= _COMEBACK:
        who = _names(list(dict.fromkeys(row["name"] for row in comebacks)))
        yield f"Comeback: {who} won from {comebacks[0]['behind']} behind."
    if (streaks := evenings.streaks) and streaks[0]["wins"] >= _STREAK:
        has = plural(len(streaks), "has", "have")
        yield f"Streak: {_names([row['player'] for row in streaks])} {has} won {streaks[0]['wins']} in a row."


def _table(league: Sequence[LeagueRow]) -> Iterator[str]:
    """The league table's lines. Partners who have played all evening together share one."""
    lines: dict[str, list[str]] = {}
    for row in league:
        lines.setdefault(f"{row.place}. {{}}: {row.wins}-{row.draws}-{row.losses}, {row.difference:+}", []).append(
            row.player
        )
    if lines:
        yield "Table (won-drawn-lost, points ahead):"
    for line, names in list(lines.items())[:_MOST_IN_THE_TABLE]:
        yield line.format(listed(names))
    if len(lines) > _MOST_IN_THE_TABLE:
        yield f"And {sum(map(len, list(lines.values())[_MOST_IN_THE_TABLE:]))} more."


def _nils(row: DictRow) -> str:
    return f"{row['player']} made {row['made']} of {row['tries']}{' blind' if row['blind'] else ''}"


def _names(names: Sequence[str], separator: str | None = None) -> str:
    shown = list(names[:_MOST_NAMED])
    if len(names) > _MOST_NAMED:
        shown.append(f"{len(names) - _MOST_NAMED} more")
    return separator.join(shown) if separator else listed(shown)
