"""Starting, removing and choosing among the seasons in the home's settings."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import TYPE_CHECKING

from spades_log.collection import home
from spades_log.game.seasons import ALL, Season, check_new_season, season_named, season_on
from spades_log.log.dates import evening_of
from spades_log.text import fold

if TYPE_CHECKING:
    from spades_log.collection.contents import Contents
    from spades_log.collection.games import Collection


def this_evening() -> date:
    return evening_of(datetime.now())


def current_season() -> Season | None:
    """There is none until the first one's day has come."""
    return season_on(this_evening(), home.seasons())


def chosen_season(typed: str) -> Season | None:
    """The season of that name, or None for all the games."""
    return None if fold(typed) == ALL else season_named(typed, home.seasons())


def games_by_season(contents: "Contents", seasons: Sequence[Season]) -> dict[Season, int]:
    """How many games that count began in each. It needs no database, which a phone's screen can't wait for."""
    evenings = [evening for copy in contents.past_games if (evening := copy.first_evening)]
    return {season: sum(map(season.has, evenings)) for season in seasons}


def start_season(collection: "Collection", typed: str, first_day: date) -> Season:
    name = " ".join(typed.split())
    with collection.writing():
        check_new_season(name, first_day, home.seasons())
        home.set_season(name, first_day)
        return season_named(name, home.seasons())


def remove_season(collection: "Collection", typed: str) -> Season:
    """No game changes: its days go to the season before it, if there is one."""
    with collection.writing():
        season = season_named(typed, home.seasons())
        home.set_season(season.name, None)
        return season
