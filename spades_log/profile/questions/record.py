"""How has this player done? The wins, the best partner and the hardest opponent."""

from collections import Counter
from collections.abc import Iterator

from spades_log.profile.career import Career, CareerGame
from spades_log.profile.line import ProfileLine, Use, latest_games
from spades_log.profile.rates import FEWEST_TRIES
from spades_log.text import counted, listed, plural

_FEWEST_MEETINGS = 2
_MOST_TIED = 3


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
    share_won = sum(game.result == "won" for game in decided) / len(decided)
    if len(together) > 1 and (best := _most_often(won_together, together, share_won)):
        figure = f"{counted(won_together[best[0]], 'win')} in {together[best[0]]:,}{plural(len(best), '', ' each')}"
        yield f"{_title('Best partner', best, together)}: {listed(best)}, with {figure}."
    is_a_choice = has_several_opponents or (len(met) > 1 and not together)
    usual = sum(lost_to.values()) / max(1, sum(met.values()))
    if is_a_choice and (hardest := _most_often(lost_to, met, usual)):
        figure = f"{plural(len(hardest), 'won', 'each won')} {lost_to[hardest[0]]:,} of their {met[hardest[0]]:,} games"
        yield f"{_title('Hardest opponent', hardest, met)}: {listed(hardest)}, who {figure}."


def _title(noun: str, names: list[str], games: Counter[str]) -> str:
    return plural(len(names), noun, f"{noun}s") + (" so far" if games[names[0]] < FEWEST_TRIES else "")


def _most_often(wins: Counter[str], games: Counter[str], usual: float) -> list[str]:
    """Those who have the highest share of wins, if that is above the usual share, and they are few.

    Each is first given one win and one loss, so 2 of 2 is below 9 of 10.
    """
    names = sorted(name for name in wins if games[name] >= _FEWEST_MEETINGS and wins[name] / games[name] > usual)
    ranks = {name: ((wins[name] + 1) / (games[name] + 2), games[name]) for name in names}
    highest = max(ranks.values(), default=None)
    tied = [name for name in names if ranks[name] == highest]
    return tied if len(tied) <= _MOST_TIED else []
