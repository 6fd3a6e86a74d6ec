"""Is this player getting better?"""

from collections.abc import Sequence

from spades_log.profile.career import Career, CareerGame
from spades_log.profile.form import FEWEST_GAMES, Form
from spades_log.profile.line import ProfileLine, Use, about_more_games, format_points, latest_games
from spades_log.text import counted, listed


def form_line(career: Career, form: Form) -> ProfileLine:
    player, compared = career.player, [*form.earlier, *form.later]
    ids = {game.game_id for game in compared}
    behind = latest_games(career, lambda game: game.game_id in ids, _points_a_hand)
    if len(compared) < FEWEST_GAMES:
        undated = " with a date" if any(game.day is None for game in career.games) else ""
        answer = f"It is too early to say whether {player} is getting better."
        detail = f"It needs {about_more_games(FEWEST_GAMES - len(compared))}{undated}."
        return ProfileLine("form", "unknown", answer, detail, Use.TOO_EARLY, "trend", behind)
    opponents = career.sole_opponents(compared)
    against = f" against {listed(opponents)}" if opponents else ""
    if form.verdict == "unknown":
        answer, detail = f"{player}'s form{against} shows no clear change.", _figures(form, "and")
        if form.team:
            detail += f" It is {form.team[0]} with {form.team[1]}, which may be the doing of either."
        elif form.games_needed:
            detail += f" If that is real, {about_more_games(form.games_needed)} will show it."
        return ProfileLine("form", "unknown", answer, detail, Use.TOO_EARLY, "trend", behind)
    who_is = f"{listed(sorted([player, form.team[1]]))} are" if form.team else f"{player} is"
    as_a_team = " as a team" if form.team else ""
    if form.verdict == "better":
        answer, detail = f"{who_is} getting better{as_a_team}{against}.", _figures(form, "up from")
    else:
        answer, detail = f"{who_is} doing worse{as_a_team}{against}.", _figures(form, "down from")
    return ProfileLine("form", form.verdict, answer, detail, Use.NEWS, "trend", behind)


def describe_chart(form: Form) -> str:
    games = round(sum(stretch.games for stretch in form.stretches) / len(form.stretches))
    return f"{'Games won in a hundred' if form.is_by_wins else 'Points a hand'}, {games} games at a time"


def _figures(form: Form, joined_by: str) -> str:
    if form.is_by_wins:
        later, earlier = counted(_wins(form.later), "win"), str(_wins(form.earlier))
    else:
        later = f"{format_points(form.level(form.later))} a hand"
        earlier = format_points(form.level(form.earlier)).split()[0]
    return (
        f"That is {later} in the last {len(form.later)} games, {joined_by} {earlier} in the {len(form.earlier)} before."
    )


def _wins(games: Sequence[CareerGame]) -> int:
    return sum(game.result == "won" for game in games)


def _points_a_hand(game: CareerGame) -> str:
    return f"{format_points(game.points / game.hands)} a hand" if game.hands else ""
