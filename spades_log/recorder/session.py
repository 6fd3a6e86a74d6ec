"""The recorder: it holds a log open, starts or resumes a game in it, and goes on to the rematch."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Self

from spades_log.errors import SpadesError
from spades_log.game.rules.options import Options, format_options
from spades_log.game.seating import Names
from spades_log.game.setup import Setup, setup_for
from spades_log.log.events import Event, Game, format_for
from spades_log.log.journal import Journal, open_journal
from spades_log.log.marks import Meta
from spades_log.log.paths import raw_games_in
from spades_log.log.reader import LoggedGame, check_reads_back, read_game
from spades_log.log.split import RawGame
from spades_log.log.timeline import Origin
from spades_log.log.versions import longest_copy, warnings_of_longer_copies
from spades_log.log.writer import slug
from spades_log.messages.events import describe_result
from spades_log.recorder import commands
from spades_log.recorder.plan import OpenGame
from spades_log.recorder.replies import Reply
from spades_log.recorder.syntax.hints import expected
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame
from spades_log.text import same_names

_RECENT_LOGS = 10


class GameFilter(NamedTuple):
    """The players and rules that were asked for, as far as any were."""

    names: Names | None
    options: Options


class Recorder:
    """Use it in a `with`, and `start` or `resume` a game before anything else."""

    _journal: Journal
    _open_game: OpenGame

    def __init__(self, games_folder: Path, file: Path | None = None) -> None:
        """Games go one after another in `file`, or without one each in a file of its own in `games_folder`."""
        self._games_folder = games_folder
        self._file = file
        self._locks = ExitStack()
        self._has_a_game = False

    def __enter__(self) -> Self:
        if self._file:
            self._open(self._file)
        return self

    def __exit__(self, *_: object) -> None:
        self._locks.close()

    @property
    def game(self) -> JudgedGame:
        return self._open_game.game

    @property
    def path(self) -> Path:
        return self._journal.path

    @property
    def logged(self) -> LoggedGame:
        return self._open_game.logged

    @property
    def saved_in(self) -> Path:
        """The file that has the whole game, even if another program has spoilt the log."""
        return self._journal.saved_in

    @property
    def can_resume(self) -> bool:
        """Whether the file that it was given already holds a game."""
        return self._file is not None and not self._journal.is_new

    def start(self, setup: Setup, dealer: int = 0, meta: Meta = None) -> Reply:
        game, line, notices = replace(new_game_event(setup), meta=meta), 1, []
        if self._has_a_game:
            self._journal.keep_whole()
            line, notices = self.logged.lines[-1] + 1, self._journal.take_notices()
        if self._file is None:
            self._open(self._games_folder / f"{game.id}.jsonl")
            line = 1
        self._journal.repair_last_line()
        self._journal.append([game])
        logged = LoggedGame(Origin(str(self.path)), [game], [line])
        self._open_game = OpenGame(logged, self._journal.append)
        self._has_a_game = True
        if dealer:
            self._open_game.take(commands.Entry([commands.NameDealer(game.players[dealer])]))
        return Reply([*notices, *self._journal.take_notices(), f"New game: {setup.seating.title}."])

    def resume(self, wanted: GameFilter, file: Path | None = None) -> Reply:
        """Go on with the last game of the recorder's own file, or of another."""
        if file:
            self._open(file)
        for raw in self._journal.games():
            last = raw
        self._open_game = OpenGame(read_game(last), self._journal.append)
        self._has_a_game = True
        game = self.game
        if problem := _differences(game, wanted):
            raise SpadesError(problem, str(self.path))
        where = describe_result(game) if game.finished else f"Hand {game.next_hand_number}, {expected(game)}."
        self._journal.repair_last_line()
        said = [*warnings_of_longer_copies(last), f"Resumed {game.seating.title}. {where}"]
        return self._with_notices(Reply(said))

    def take(self, request: commands.Entry | commands.Rematch) -> Reply:
        if isinstance(request, commands.Entry):
            return self._with_notices(self._open_game.take(request))
        return self.start(*self.rematch())

    def write(self, events: Sequence[Event]) -> list[str]:
        """Write an entry that was vetted on a view of the game, and give anything that had to be done to the file."""
        self._open_game.write(events)
        return self._journal.take_notices()

    def rematch(self) -> tuple[Setup, int]:
        """The next game's setup, and who goes first in it."""
        game = self.game
        if not game.finished:
            raise SpadesError("This game is not over. To stop it early, type: end")
        first_dealer = game.hands[0].moves.dealer if game.hands else 0
        return game.setup, game.setup.next_dealer(first_dealer)

    def finish(self) -> list[str]:
        """What to say on leaving, once the game is known to be on disk."""
        self._journal.keep_whole()
        return [*self._journal.take_notices(), f"Saved in {self._journal.saved_in}"]

    def question_for(self, request: commands.Request) -> str | None:
        """What a door should ask before it hands this over."""
        if isinstance(request, commands.Entry) and request.stops_game and not self.game.finished:
            return "End the game now"
        return None

    def _open(self, path: Path) -> None:
        """The log before it is let go, once this one is held."""
        with ExitStack() as locks:
            self._journal = locks.enter_context(open_journal(path, self._games_folder))
            self._locks.close()
            self._locks = locks.pop_all()

    def _with_notices(self, reply: Reply) -> Reply:
        return reply._replace(said=[*self._journal.take_notices(), *reply.said])


def new_game_event(setup: Setup) -> Game:
    now, names = datetime.now().astimezone(), setup.seating.names
    parts = [now.date().isoformat(), slug(" ".join(setup.seating.side_names)), os.urandom(2).hex()]
    game_id = "-".join(part for part in parts if part)
    game = Game(format_for(setup), game_id, names.players, names.teams, now.date(), setup.options or None, at=now)
    check_reads_back(game)
    return game


def unfinished_game(
    logs: Sequence[str], wanted: GameFilter, report: Callable[[SpadesError], None]
) -> tuple[Path, JudgedGame] | None:
    """The first of these logs whose last game is not over, and is as wanted. A stale copy is never offered."""
    for raw, game in _recorded_games(logs):
        if game.finished or not _is_as_wanted(game, wanted):
            continue
        try:
            best = longest_copy(raw, logs)
        except SpadesError as error:
            report(error)
            return None
        if best is raw:
            return Path(raw.file), game
    return None


def last_recorded_game(logs: Sequence[str]) -> JudgedGame | None:
    return next((game for _, game in _recorded_games(logs)), None)


def _recorded_games(logs: Sequence[str]) -> Iterator[tuple[RawGame, JudgedGame]]:
    """The last game of each of the first few logs, where a recorder began it. An imported game has no time."""
    for log in logs[:_RECENT_LOGS]:
        last = None
        for raw in raw_games_in(log):
            if isinstance(raw, RawGame):
                last = raw
        game = _judged(last) if last else None
        if last and game and game.timeline.game.at:
            yield last, game


def _judged(raw: RawGame) -> JudgedGame | None:
    try:
        return judge(read_game(raw).timeline())
    except SpadesError:
        return None


def _is_as_wanted(game: JudgedGame, wanted: GameFilter) -> bool:
    try:
        return not _differences(game, wanted)
    except SpadesError:
        # The rules that are wanted make no game at all with this one's players.
        return False


def _differences(game: JudgedGame, wanted: GameFilter) -> str | None:
    players = game.seating.players
    if wanted.names and not same_names(wanted.names.players, players):
        return f"This log is a game of {','.join(players)}. Leave out --players to resume it, or name a new file."
    if setup_for(game.seating.names, game.setup.options | wanted.options).rules != game.rules:
        flags = " ".join(f"--rule {option}" for option in format_options(wanted.options))
        return f"This game has other rules. Leave out --rule to resume it, or change them with: amend {flags}"
    return None
