"""A game's log, held open for writing. The prompt, `amend` and the server all write through a `Session`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple, Self

from spades_log.errors import SpadesError
from spades_log.game.rules.options import Options, format_options
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from spades_log.log.journal import Journal, LogChanged, open_journal
from spades_log.log.marks import TAP
from spades_log.log.reader import read_game
from spades_log.log.split import RawGame
from spades_log.log.versions import id_of, newest, warnings_of_longer_copies
from spades_log.messages.scores import describe_result
from spades_log.recorder import commands
from spades_log.recorder.new_game import NewGame, begin_game, new_game_event, rematch_of
from spades_log.recorder.plan import plan
from spades_log.recorder.replies import Reply
from spades_log.recorder.state import RecordedGame
from spades_log.recorder.syntax.hints import expected
from spades_log.referee.results import JudgedGame
from spades_log.text import same_names


class GameFilter(NamedTuple):
    """The players, rules and date that were asked for, as far as any were."""

    names: Names | None
    options: Options
    day: date | None = None

    def check(self, game: JudgedGame) -> None:
        """Raise SpadesError unless the game is as asked."""
        players, starters = game.seating.players, game.seating.names.players
        if self.names and not any(same_names(self.names.players, each) for each in (players, starters)):
            hint = "Leave out --players to resume it, or name a new file."
            raise SpadesError(f"This log is a game of {','.join(players)}.", hint=hint)
        if setup_for(game.seating.names, game.setup.options | self.options).rules != game.rules:
            flags = " ".join(f"--rule {option}" for option in format_options(self.options))
            hint = f"Leave out --rule to resume it, or change them with: amend {flags}"
            raise SpadesError("This game has other rules.", hint=hint)
        if self.day and self.day != game.timeline.game.date:
            hint = f"Leave out --date to resume it, or change it with: amend date {self.day}"
            raise SpadesError("This game has another date.", hint=hint)


ANY_GAME = GameFilter(None, {})


class Session:
    """Records games, writing each entry to its log.

    Use it in a `with`, and `start`, `resume`, `pick` or `take_up` a game before anything else.

    A call that fails leaves it with the game that it had.
    """

    _journal: Journal

    def __init__(self, games_folder: Path, file: Path | None = None) -> None:
        """Games go one after another in `file`, or without one each in a file of its own in `games_folder`."""
        self._games_folder = games_folder
        self.file = file
        self._lock = ExitStack()
        self.recorded: RecordedGame | None = None
        # The game's place among those of its file, if it is not the last.
        self._place: int | None = None
        self._notices: list[str] = []

    def __enter__(self) -> Self:
        if self.file:
            self._journal = self._lock.enter_context(open_journal(self.file, self._games_folder))
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.close()

    @property
    def game(self) -> JudgedGame:
        assert self.recorded is not None
        return self.recorded.judged

    @property
    def path(self) -> Path:
        return self._journal.path

    @property
    def saved_in(self) -> Path:
        """The file that holds the game. It differs from `path` only if another program has spoilt that one."""
        return self._journal.saved_in

    @property
    def can_resume(self) -> bool:
        """Whether the file that it was given already holds a game."""
        return self.file is not None and not self._journal.is_new

    def start(self, new_game: NewGame, tap: str | None = None) -> Reply:
        setup, dealer, day, uncounted, meta = new_game
        now = _now()
        game = new_game_event(setup, now, day=day, uncounted=uncounted)
        while self._is_taken(game.id):
            game = new_game_event(setup, now, day=day, uncounted=uncounted)
        game = replace(game, meta={**(meta or {}), TAP: tap} if tap else meta)
        own_file = None if self.file else self._games_folder / f"{game.id}.jsonl"
        line = self.recorded.logged.lines[-1] + 1 if self.file and self.recorded else 1
        with self._switching_journal(own_file) as journal:
            recorded = begin_game(game, dealer, now, str(journal.path), line)
            journal.repair_last_line()
            journal.append(recorded.logged.events)
        self.recorded, self._place = recorded, None
        return self._with_notices(Reply([f"New game: {setup.seating.title}{f', played on {day}' if day else ''}."]))

    def resume(self, wanted: GameFilter = ANY_GAME, file: Path | None = None) -> Reply:
        """Go on with the last game of the session's own file, or of another."""
        with self._switching_journal(file) as journal:
            for raw in journal.games():
                last = raw
            recorded = RecordedGame(read_game(last))
            try:
                wanted.check(recorded.judged)
            except SpadesError as error:
                raise error.at(str(journal.path)) from None
            journal.repair_last_line()
        self.recorded, self._place = recorded, None
        self._notices += warnings_of_longer_copies(last)
        game = self.game
        where = describe_result(game) if game.finished else f"Hand {game.next_hand_number}, {expected(game)}."
        return self._with_notices(Reply([f"Resumed {game.seating.title}. {where}"]))

    def pick(self, choose: Callable[[Iterable[RawGame]], RawGame]) -> RecordedGame:
        """Take up any game of the session's own file, to correct it. Nothing is written yet."""
        games = list(self._journal.games())
        raw = choose(games)
        self.recorded = RecordedGame(read_game(raw))
        self._place = None if raw is games[-1] else games.index(raw)
        self._notices += warnings_of_longer_copies(raw)
        return self.recorded

    def take_up(self, game_id: str, known: RecordedGame | None = None) -> RecordedGame:
        """Turn to this game of the session's own file. If it is as `known`, it is not judged again."""
        if self.recorded and self.game.id == game_id:
            return self.recorded
        games = list(self._journal.games())
        copies = [raw for raw in games if id_of(raw) == game_id]
        if not copies:
            raise LogChanged(f"Game {game_id} is no longer in this file.", str(self.path))
        raw = newest(copies)
        logged = read_game(raw)
        is_as_known = known is not None and list(known.logged.events) == list(logged.events)
        self.recorded = known if known and is_as_known else RecordedGame(logged)
        self._place = None if raw is games[-1] else games.index(raw)
        return self.recorded

    def submit(self, entry: commands.Entry, viewer: str | None = None) -> Reply:
        """Record an entry. Once this returns, it is on disk. If this raises, none of it is."""
        assert self.recorded is not None
        events, reply, after = plan(self.recorded, entry, viewer, now=_now())
        self._journal.repair_last_line()
        if self._place is None:
            self._journal.append(events)
        else:
            self._journal.insert(self._place, events)
        self.recorded = after
        return self._with_notices(reply)

    def rematch(self) -> Reply:
        return self.start(rematch_of(self.game))

    def finish(self) -> Reply:
        """What to say on leaving, once the game is known to be on disk."""
        if self.recorded is None:
            return Reply()
        self._journal.ensure_saved()
        return self._with_notices(Reply([f"Saved in {self._journal.saved_in}"]))

    def _is_taken(self, game_id: str) -> bool:
        if self.file:
            return self.can_resume and any(id_of(raw) == game_id for raw in self._journal.games())
        return (self._games_folder / f"{game_id}.jsonl").exists()

    @contextmanager
    def _switching_journal(self, file: Path | None) -> Iterator[Journal]:
        """Switch to that file's journal, or with none keep the present one, which is let go only if all goes well."""
        if self.recorded is not None:
            self._journal.ensure_saved()
            self._notices += self._journal.take_notices()
        if file is None:
            yield self._journal
            return
        with ExitStack() as lock:
            journal = lock.enter_context(open_journal(file, self._games_folder))
            yield journal
            self._lock.close()
            self._journal, self._lock = journal, lock.pop_all()

    def _with_notices(self, reply: Reply) -> Reply:
        notices, self._notices = [*self._notices, *self._journal.take_notices()], []
        return reply._replace(notices=notices)


def _now() -> datetime:
    return datetime.now().astimezone()
