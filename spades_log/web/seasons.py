"""The phones' screens of seasons, and their two taps."""

from spades_log.collection import home
from spades_log.collection.games import Collection
from spades_log.collection.seasons import games_by_season, remove_season, start_season, this_evening
from spades_log.errors import SpadesError
from spades_log.game.seasons import MAX_SEASON_NAME
from spades_log.log.dates import parse_typed_date
from spades_log.text import counted, fold
from spades_log.views.sentences.seasons import describe_days, describe_removal, describe_start, doubt_about_the_year
from spades_log.web.params import Params
from spades_log.web.questions import Choice, ScreenQuestion, ask_first
from spades_log.web.requests import Tap
from spades_log.web.screens import render

SEASON_SCREENS = ("seasons", "season")
SEASON_TAPS = ("start-season", "remove-season")


def season_screen(collection: Collection, name: str, params: Params) -> str:
    """`seasons` lists them. `season` starts one, or with `remove` asks before removing one that is still there."""
    try:
        seasons = home.seasons()
    except SpadesError as error:
        return render("seasons", problem=error.problem)
    to_remove = next((season for season in seasons if season.name == params.get("remove")), None)
    if name == "season" and (to_remove or "remove" not in params):
        return render("season", to_remove=to_remove, tonight=this_evening(), longest_name=MAX_SEASON_NAME)
    games = {
        season: counted(count, "game") for season, count in games_by_season(collection.contents(), seasons).items()
    }
    return render(
        "seasons", problem=None, seasons=seasons, games=games, tonight=this_evening(), describe_days=describe_days
    )


def take_season_tap(collection: Collection, tap: Tap) -> str:
    """Start or remove a season, and say so. A tap whose answer was lost is sent again, and finds its work done."""
    name = tap.needs("text")
    with collection.writing():
        held = next((season for season in home.seasons() if fold(season.name) == fold(name)), None)
        if tap.do == "remove-season":
            return describe_removal(remove_season(collection, name), home.seasons()) if held else "It is removed."
        first_day = parse_typed_date(tap.date) if tap.date else this_evening()
        if held is None or held.first_day != first_day:
            if doubt := doubt_about_the_year(first_day, this_evening()):
                answers = [Choice("No, change the day"), Choice(f"Yes, {first_day.year}", {})]
                ask_first(tap, [ScreenQuestion("year", "Is the year right?", doubt, answers)])
            held = start_season(collection, name, first_day)
        return describe_start(held, this_evening())
