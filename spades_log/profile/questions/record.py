"""How has this player done? The wins, the best partner and the hardest opponent."""

from collections import Counter
from collections.abc import Iterator

from spades_log.profile.career import Career, CareerGame
from spades_log.profile.line import ProfileLine, Use, latest_games
from spades_log.text import counted, listed

_FEWEST_MEETINGS = 2


def record_line(career: Career) -> ProfileLine:
    decided = [game for game in career.games if game.result]
    behind = latest_games(career, lambda _: True, lambda game: _with_whom(career, game))
    if not decided:
        return ProfileLine(
            "record", None, f"{career.player} has yet to finish a game.", "", Use.RECORD, "games", behind
        )
    results = Counter(game.result for game in decided)
    answer = f"{career.player} has won {results['won']:,} of {counted(len(decided), 'game')}"
    if results["drawn"]:
        answer += f", and drawn {results['drawn']:,}"
    opponents = career.sole_opponents(decided)
    always = [f"with {career.sole_partner}"] if career.sole_partner else []
    always += [f"against {listed(opponents)}"] if opponents else []
    if always:
        answer += f", {'all ' if len(decided) > 2 else ''}{' and '.join(always)}"
    detail = " ".join(_best_and_hardest(career, decided, has_several_opponents=not opponents))
    return ProfileLine("record", None, f"{answer}.", detail, Use.RECORD, "games", behind)


def _with_whom(career: Career, game: CareerGame) -> str:
    partner = career.partner_in(game)
    return f"With {partner}" if partner else counted(game.hands, "hand") if game.hands else ""


def _best_and_hardest(career: Career, decided: list[CareerGame], has_several_opponents: bool) -> Iterator[str]:
    together, won_together, met, lost_to = (Counter[str]() for _ in range(4))
    meetings = Counter(
        (other.side == game.side, other.player, other.result)
        for game in decided
        for other in career.tables[game.game_id]
    )
    for (is_on_the_side, name, result), count in meetings.items():
        if result is None or name == career.player:
            continue
        games, wins = (together, won_together) if is_on_the_side else (met, lost_to)
        games[name] += count
        if result == "won":
            wins[name] += count
    if len(together) > 1 and (best := _most_often(won_together, together)):
        yield f"Best partner: {best}, with {counted(won_together[best], 'win')} in {together[best]:,}."
    is_a_choice = has_several_opponents or (len(met) > 1 and not together)
    if is_a_choice and (hardest := _most_often(lost_to, met)):
        yield f"Hardest opponent: {hardest}, who won {lost_to[hardest]:,} of their {met[hardest]:,} games."


def _most_often(wins: Counter[str], games: Counter[str]) -> str | None:
    """Who has the highest share of wins. Each is first given one win and one loss, so 2 of 2 is below 9 of 10."""
    names = sorted(name for name in wins if games[name] >= _FEWEST_MEETINGS)
    return max(names, key=lambda name: ((wins[name] + 1) / (games[name] + 2), games[name]), default=None)
