"""Who sits at a practice game, and the marks by which its log says how to go on."""

from typing import NamedTuple

from spades_log.analysis.bots.levels import LEVELS, Level
from spades_log.analysis.play.shuffle import new_seed
from spades_log.game.seating import Names
from spades_log.game.setup import Setup
from spades_log.game.variants import variant_for
from spades_log.log.events import Game
from spades_log.log.marks import LEVEL, PERSON_SEAT, SEED, TAP
from spades_log.recorder.new_game import NewGame
from spades_log.referee.results import JudgedGame
from spades_log.text import fold

DEFAULT_LEVEL: Level = "good"
# Whoever has not said their name.
DEFAULT_NAME = "Player"
NO_SETTINGS = "This game can't go on: its log needs the bots' level, and a whole number for the seed of its cards."
_LONE_BOTS: dict[Level, str] = {"easy": "Easy bot", "good": "Good bot", "coach": "Coach"}
_BOTS_BY_SEATS = {3: ("West", "East"), 4: ("West", "North", "East")}


class Settings(NamedTuple):
    level: Level
    seed: int


def names_at_practice(person: str, seats: int, level: Level) -> Names:
    bots = _BOTS_BY_SEATS.get(variant_for(seats).size, (_LONE_BOTS[level],))
    players = [f"{name} 2" if fold(name) == fold(person) else name for name in bots]
    players.insert(PERSON_SEAT, person)
    return Names(tuple(players))


def new_practice(setup: Setup, level: Level, seed: int | None = None) -> NewGame:
    return NewGame(setup, uncounted="practice", meta={LEVEL: level, SEED: new_seed() if seed is None else seed})


def settings_of(game: Game) -> Settings | None:
    """None unless it is a practice game that says how to go on."""
    level, seed = (game.meta or {}).get(LEVEL), (game.meta or {}).get(SEED)
    if game.uncounted != "practice" or level not in LEVELS or not isinstance(seed, int):
        return None
    return Settings(level, seed)


def was_begun_on_a_phone(game: JudgedGame) -> bool:
    return TAP in (game.timeline.game.meta or {})
