"""The room's games in brief: those that are unfinished, and tonight's."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Any, NamedTuple

from spades_log.collection.home import usable_aliases
from spades_log.collection.index import GameCopy
from spades_log.collection.people import InPlay, NameDoubt, doubts_about
from spades_log.errors import SpadesError
from spades_log.game.league import LeagueRow, SeatResult, league_table
from spades_log.game.people import name_of_each_spelling
from spades_log.game.rules.options import Options
from spades_log.log.dates import evening_of
from spades_log.log.events import Uncounted
from spades_log.log.marks import TAP
from spades_log.log.reader import read_game
from spades_log.log.split import RawGame
from spades_log.messages.scores import describe_result
from spades_log.messages.sides import ResultSide, result_sides
from spades_log.profile.profiles import Profile, profiles
from spades_log.recorder.state import RecordedGame
from spades_log.referee.results import JudgedGame
from spades_log.store.career_rows import CareerRows, career_rows, practice_games, profile_rows
from spades_log.text import fold, person_key
from spades_log.web.room import Room
from spades_log.web.shared_game import hand_on_screen
from spades_log.web.version import Version

# Whether a game is finished is known only by replaying it. An older one is among the past games, and can be resumed.
RECENT_GAMES = 200


class Summary(NamedTuple):
    id: str
    title: str
    players: Sequence[str]
    options: Options
    totals: dict[str, int]
    hand: int
    finished: bool
    result: str
    is_empty: bool
    uncounted: Uncounted | None
    day: date | None
    started: datetime | None
    evening: date | None
    # How long its log is, and the tap that began it.
    events: int
    tap: str | None
    is_timed_out: bool
    winner: str | None
    sides: Sequence[ResultSide]
    has_totals: bool
    is_forfeit: bool
    is_in_doubt: bool
    # For the league table, if it was won or drawn.
    results: Sequence[SeatResult]
    # It is over, and has cards for the coach, none of which is hidden.
    can_be_reviewed: bool
    career: CareerRows

    @classmethod
    def of(cls, recorded: RecordedGame) -> "Summary":
        game, opening = recorded.view(None).game, recorded.logged.events[0]
        return cls(
            id=game.id,
            title=game.seating.title,
            players=game.seating.players,
            options=game.setup.options,
            totals=dict(zip(game.seating.side_names, game.standing.totals, strict=True)),
            hand=hand_on_screen(game),
            finished=game.finished,
            result=describe_result(game),
            is_empty=game.timeline.is_empty,
            uncounted=game.timeline.game.uncounted,
            day=game.timeline.game.date,
            started=opening.at,
            evening=game.timeline.last_evening,
            events=len(recorded.logged.events),
            tap=(opening.meta or {}).get(TAP),
            is_timed_out=game.standing.is_timed_out,
            winner=game.winner_name,
            sides=result_sides(game),
            has_totals=game.has_totals,
            is_forfeit=game.is_forfeit,
            is_in_doubt=game.is_winner_in_doubt,
            results=game.league_results,
            can_be_reviewed=_is_all_public(recorded)
            and any(hand.moves.card_indexes or hand.moves.holder for hand in game.hands),
            career=career_rows(game),
        )

    @property
    def was_played_tonight(self) -> bool:
        return self.evening == evening_of(datetime.now()) or (self.started is None and self.evening == date.today())

    @property
    def is_tonights(self) -> bool:
        """Whether it was played or begun tonight, as last week's pad is on the evening that it is copied in."""
        tonight = evening_of(datetime.now())
        was_begun_tonight = self.started is not None and evening_of(self.started) == tonight
        return was_begun_tonight or self.evening in (tonight, date.today())


class Tonight(NamedTuple):
    # In the order that they began.
    games: Sequence[Summary]
    league: Sequence[LeagueRow]


class Summaries:
    """The lists of games. A game is replayed for them only once for each state that it is in."""

    def __init__(self, room: Room, by_digest: dict[str, Summary] | None = None) -> None:
        """The app gives `by_digest`, which it keeps between launches. A computer remembers only the latest games."""
        self._room, self._remembers_all = room, by_digest is not None
        self._by_digest = {} if by_digest is None else by_digest
        self._of_open: dict[RecordedGame, Summary] = {}

    def recent(self, with_uncounted: bool = False) -> list[Summary]:
        """List the games that are held, and the home's latest, the latest first."""
        contents = self._room.collection.contents(ignoring=self._room.held_files)
        self._of_open = of_open = {
            recorded: self._of_open.get(recorded) or Summary.of(recorded) for recorded in self._room.held_games()
        }
        found = {summary.id: summary for summary in of_open.values()}
        latest = contents.recent(RECENT_GAMES)
        wanted = [copy for copy in latest if copy.game_id not in found and (with_uncounted or not copy.uncounted)]
        found |= {summary.id: summary for summary in self.of(wanted)}
        worth_keeping = {copy.digest for copy in (contents.games.values() if self._remembers_all else latest)}
        for digest in self._by_digest.copy().keys() - worth_keeping:
            self._by_digest.pop(digest, None)
        games = [game for game in found.values() if with_uncounted or game.uncounted is None]
        return sorted(games, key=_when_started, reverse=True)

    def of(self, copies: Iterable[GameCopy]) -> list[Summary]:
        """Sum up those of these games that can be read."""
        summaries = []
        for copy in copies:
            with suppress(SpadesError):
                summary = self._by_digest.get(copy.digest) or Summary.of(RecordedGame(read_game(copy.read())))
                self._by_digest[copy.digest] = summary
                summaries.append(summary)
        return summaries

    def profiles_of(self, player: str) -> list[Profile]:
        """Give a player's profiles by replaying every game. A computer asks its database instead."""
        contents, aliases = self._room.collection.contents(), usable_aliases()
        rows = profile_rows((game.career for game in self.of(contents.past_games)), contents.places, aliases)
        wanted = person_key(player, aliases)
        asked = {(game.variant, game.player) for game in rows.games if fold(game.player) == wanted}
        practised = self.of(
            copy for copy in contents.practice_games if person_key(copy.who_practised, aliases) == wanted
        )
        return profiles(rows, asked, practice_games((game.career for game in practised), aliases))

    def pads_being_checked(self) -> list[Summary]:
        """List the pads that have been copied in and not kept, the latest first."""
        return [game for game in self.recent(with_uncounted=True) if game.uncounted == "pad" and not game.is_empty]

    def in_the_room(self) -> list[Summary]:
        games = []
        for game in self.recent():
            if game.is_empty:
                # It is there only to be joined.
                is_listed = not game.finished and (game.is_tonights or game.id == self._room.saved.state.game_id)
            else:
                is_listed = not game.finished or game.is_tonights
            if is_listed:
                games.append(game)
        return games

    def worth_a_review(self) -> list[GameCopy]:
        """List the finished games that have cards for the coach, the latest first."""
        games = [game for game in self.recent() if game.can_be_reviewed]
        copies = self._room.collection.contents(ignoring=self._room.held_files).games
        return [copies[game.id] for game in games if game.id in copies and copies[game.id].length == game.events]

    def finished_log(self, recorded: RecordedGame) -> RawGame | None:
        """Give a game's lines if it is over, and no card in it is hidden any more."""
        copy = self._room.collection.contents().games.get(recorded.judged.id)
        raw = copy.read() if copy and _is_all_public(recorded) else None
        return raw if raw and len(raw.lines) == len(recorded.logged.events) else None

    def name_doubts(self, names: Sequence[str], own: JudgedGame | None = None) -> list[NameDoubt]:
        """Find the names that may be misspelt or taken: for a new game, or with `own` for a substitute in that one."""
        others = [game for game in self.recent() if not game.finished and game.was_played_tonight]
        elsewhere = [InPlay(game.title, game.players) for game in others if own is None or game.id != own.id]
        known = self._room.collection.contents(ignoring=self._room.held_files).names + Counter(
            name for game in others if not game.is_empty for name in game.players
        )
        return doubts_about(names, own.seating.everyone if own else (), known, elsewhere)

    def tonight(self) -> Tonight:
        games = [game for game in reversed(self.in_the_room()) if game.was_played_tonight]
        results = [result for game in games for result in game.results]
        known = self._room.collection.contents(ignoring=self._room.held_files).names
        uses = known | Counter(result.player for result in results)
        names = name_of_each_spelling(uses, usable_aliases())
        return Tonight(games, league_table(result._replace(player=names[result.player]) for result in results))

    def as_json(self, game: Summary) -> dict[str, Any]:
        """Give a game's row of GET /api/games. Its keys are a promise: add, but never rename or remove."""
        return {
            "id": game.id,
            "players": game.players,
            "totals": game.totals,
            "finished": game.finished,
            "version": Version(self._room.saved.of_game(game.id).epoch, game.events).number,
            "hand": game.hand,
        }


def _is_all_public(recorded: RecordedGame) -> bool:
    return recorded.judged.finished and not recorded.view(None).taken_out


def _when_started(game: Summary) -> tuple[date, datetime]:
    return game.evening or date.min, (game.started or datetime.min).replace(tzinfo=None)
