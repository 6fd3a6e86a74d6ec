"""Is this player getting better?"""

from collections.abc import Sequence
from itertools import takewhile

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
    later = takewhile(lambda game: game is not compared[-1], reversed(career.games))
    left_out = sum(1 for game in later if game.hands and game.day and not form.is_by_wins)
    but_for = f" That leaves out {counted(left_out, 'later game')} under other house rules." if left_out else ""
    if form.verdict == "unknown":
        answer, detail = f"{player}'s form{against} shows no clear change.", _figures(player, form, "and")
        if form.team or form.has_side_changed:
            answer = f"{player}'s results have changed, but that may be a partner's doing."
        elif form.games_needed:
            detail += f" If that is real, {about_more_games(form.games_needed)} will show it."
        return ProfileLine("form", "unknown", answer, detail + but_for, Use.TOO_EARLY, "trend", behind, form.trend)
    who_is = f"{listed(sorted([player, form.team[1]]))} are" if form.team else f"{player} is"
    as_a_team, who = (" as a team", "They") if form.team else ("", player)
    if form.verdict == "better":
        answer, detail = f"{who_is} getting better{as_a_team}{against}.", _figures(who, form, "up from")
    else:
        answer, detail = f"{who_is} doing worse{as_a_team}{against}.", _figures(who, form, "down from")
    return ProfileLine("form", form.verdict, answer, detail + but_for, Use.NEWS, "trend", behind, form.trend)


def _figures(who: str, form: Form, joined_by: str) -> str:
    if form.is_by_wins:
        later, earlier = f"won {_wins(form.later)} of", f"{_wins(form.earlier)} of"
    else:
        later = f"scored {format_points(form.level(form.later))} a hand in"
        earlier = f"{format_points(form.level(form.earlier)).split()[0]} in"
    return f"{who} {later} the last {len(form.later)} games, {joined_by} {earlier} the {len(form.earlier)} before."


def _wins(games: Sequence[CareerGame]) -> int:
    return sum(game.result == "won" for game in games)


def _points_a_hand(game: CareerGame) -> str:
    return f"{format_points(game.points / game.hands)} a hand" if game.hands else ""
