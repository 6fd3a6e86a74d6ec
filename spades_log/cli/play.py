"""`spades-log play`: a game against the bots, in the terminal."""

import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from spades_log.analysis.bots.levels import LEVELS, Level, level_named
from spades_log.cli.common import options
from spades_log.cli.interactive.practice import PracticePrompt
from spades_log.collection import home
from spades_log.collection.opening import open_collection
from spades_log.errors import SpadesError
from spades_log.game.setup import setup_for
from spades_log.game.variants import TWO
from spades_log.log.marks import PERSON_SEAT
from spades_log.log.paths import one_matching
from spades_log.log.reader import read_game
from spades_log.practice.game import Practice
from spades_log.practice.replay import ChangedByHand
from spades_log.practice.start import (
    DEFAULT_LEVEL,
    DEFAULT_NAME,
    NO_SETTINGS,
    names_at_practice,
    new_practice,
    settings_of,
    was_begun_on_a_phone,
)
from spades_log.recorder.new_game import NewGame
from spades_log.recorder.session import Session
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame
from spades_log.text import fold, quoted
from spades_log.views.terminal.output import print_notice, print_text

# Each is replayed to see whether it fits.
_MOST_LOOKED_AT = 20


class _Wanted(NamedTuple):
    """What the flags ask for, as far as any were given."""

    player: str | None
    seats: int | None
    level: Level | None
    seed: int | None
    rules: options.RuleFlags

    def new_game(self, player: str) -> NewGame:
        level = self.level or DEFAULT_LEVEL
        names = names_at_practice(player, self.seats or TWO.size, level)
        return new_practice(setup_for(names, self.rules.options_for(names)), level, self.seed)

    def fits(self, game: JudgedGame) -> bool:
        settings, seating = settings_of(game.timeline.game), game.seating
        if settings is None or (self.player and fold(self.player) != fold(seating.players[PERSON_SEAT])):
            return False
        if self.seats not in (None, seating.size) or self.level not in (None, settings.level):
            return False
        return self.seed in (None, settings.seed) and (not self.rules.any_given or self._has_its_rules(game))

    def _has_its_rules(self, game: JudgedGame) -> bool:
        with suppress(SpadesError):
            return setup_for(game.seating.names, self.rules.options_for(game.seating.names)).rules == game.rules
        return False


def play(
    file: options.LogToWrite = None,
    seats: options.SeatsOption = None,
    level: Annotated[
        str | None, typer.Option("--level", metavar="NAME", help="easy, good or coach. By default, good.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option("--seed", metavar="S", min=0, help="The same seed gives the same cards.")
    ] = None,
    rule: options.RuleOption = None,
    table: options.TableOption = None,
    player: Annotated[
        str | None, typer.Option("--player", metavar="NAME", help="Your name, under which your progress is kept.")
    ] = None,
    new: Annotated[bool, typer.Option("--new", help="Start a game, even if your last one is unfinished.")] = False,
) -> None:
    """Play against the coach, or an easier bot.

    It gives hints, takes moves back, and judges each hand. Your last game that fits the flags goes on, if it is
    unfinished.

    \b
    Example:
      spades-log play
      spades-log play --seats 4 --level coach --table jokers
    """
    rules = options.RuleFlags(table, rule or [])
    seats = options.seats_meant(seats, rule, table)
    wanted = _Wanted(player and player.strip(), seats, level_named(level) if level else None, seed, rules)
    last_file, last = (_checked_file(file), None) if file else _last_practice(wanted)
    goes_on = last is not None and not new and wanted.fits(last) and _can_go_on(last)
    with Session(home.games_folder(), last_file if file or goes_on else None) as session:
        if last and goes_on:
            session.take_up(last.id)
        elif session.can_resume:
            _resume_file(session, wanted, new)
        else:
            # Rules that make no game are refused before a name is asked for.
            wanted.new_game(DEFAULT_NAME)
            session.start(wanted.new_game(wanted.player or _usual_name(last)))
        PracticePrompt(session).run()
        for sentence in session.finish().notices:
            print_text(sentence)


def _checked_file(typed: Path) -> Path:
    file = Path(one_matching(str(typed)))
    if file.suffix or file.exists():
        return file
    if fold(str(file)) in LEVELS:
        raise SpadesError(f"There is no file {quoted(file)}. For that level, use --level {fold(str(file))}")
    raise SpadesError(f"There is no file {quoted(file)}. For a new log, name it {file}.jsonl")


def _last_practice(wanted: _Wanted) -> tuple[Path | None, JudgedGame | None]:
    """The terminal's latest game that fits the flags, or else its latest. One begun on a phone may be anybody's."""
    latest: tuple[Path | None, JudgedGame | None] = None, None
    for copy in islice(open_collection(print_notice).contents().last_written("practice"), _MOST_LOOKED_AT):
        with suppress(SpadesError):
            game = judge(read_game(copy.read()).timeline())
            if was_begun_on_a_phone(game):
                continue
            if wanted.fits(game):
                return Path(copy.file), game
            if latest == (None, None):
                latest = Path(copy.file), game
    return latest


def _can_go_on(game: JudgedGame) -> bool:
    try:
        Practice(game)
    except ChangedByHand:
        print_notice(f"The log of your last game, {game.id}, has been changed and can't go on. This is a new game.")
        return False
    return not game.finished


def _resume_file(session: Session, wanted: _Wanted, new: bool) -> None:
    session.resume()
    if not session.game.timeline.is_practice:
        raise SpadesError("This log is not a game against the bots. Name a new file.", str(session.path))
    if new:
        session.start(wanted.new_game(wanted.player or _usual_name(session.game)))
    elif settings_of(session.game.timeline.game) is None:
        raise SpadesError(NO_SETTINGS, str(session.path), hint="Mend its first line, or add --new.")
    elif not wanted.fits(session.game):
        problem = "This log's game is not as the flags say. Leave them out to go on with it, or add --new."
        raise SpadesError(problem, str(session.path))


def _usual_name(last: JudgedGame | None) -> str:
    if last:
        return last.seating.players[PERSON_SEAT]
    if not sys.stdin.isatty():
        return DEFAULT_NAME
    with suppress(EOFError):
        return input("What is your name? ").strip() or DEFAULT_NAME
    return DEFAULT_NAME
