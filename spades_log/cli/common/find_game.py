"""Finding the one game that a command is about."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar, cast

from spades_log.audit.audit import Audit, audit_game
from spades_log.collection.contents import id_starting
from spades_log.collection.opening import open_collection
from spades_log.collection.sources import every_copy_in, games_in
from spades_log.errors import Notice, SpadesError
from spades_log.log.events import Game
from spades_log.log.reader import LoggedGame
from spades_log.log.split import RawGame
from spades_log.log.versions import id_of, newest
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.text import counted, typed_argument
from spades_log.views.terminal.output import print_notice

G = TypeVar("G", bound=RawGame | LoggedGame)


class NoGames(SpadesError):
    pass


def pick_game(games: Iterable[G | SpadesError], game_id: str | None, quiet: bool = False) -> G:
    """The game with that id or start of an id, or else the last. Only the game picked is parsed."""
    if game_id is not None:
        return _game_with_id(_readable(games), game_id)
    count = 0
    for game in _readable(games):
        last = game
        count += 1
    if count > 1 and not quiet:
        print_notice(f"This is the last of {counted(count, 'game')}. For another, add --game ID.")
    return last


def _readable(games: Iterable[G | SpadesError]) -> Iterator[G]:
    for game in games:
        if isinstance(game, Notice):
            print_notice(game)
        elif isinstance(game, SpadesError):
            raise game
        else:
            yield game


def _game_with_id(games: Iterable[G], wanted: str) -> G:
    ids: dict[str, None] = {}
    # The copies of the game with that very id, and of the first whose id starts so.
    matches: dict[str, list[G]] = {}
    for game in games:
        if game_id := _id_of(game):
            ids[game_id] = None
            if game_id == wanted or game_id in matches or (game_id.startswith(wanted) and not matches):
                matches.setdefault(game_id, []).append(game)
    copies = matches[id_starting(wanted, list(ids))]
    in_logs = [copy for copy in copies if isinstance(copy, RawGame)]
    return cast(G, newest(in_logs)) if in_logs else copies[-1]


def find_game(file: str | None, game_id: str | None, or_practice: bool = False) -> RawGame | LoggedGame:
    """The game with that id, or else the latest: in the file, or with no file in the collection."""
    if file is not None:
        return pick_game(games_in([file]) if game_id is None else every_copy_in([file]), game_id)
    collection = open_collection(print_notice)
    contents = collection.contents()
    copy = contents.latest(or_practice) if game_id is None else contents.find_by_start(game_id)
    if copy is None and contents.practice_games:
        hint = f"For the latest, add: --game {typed_argument(contents.practice_games[0].game_id)}"
        raise NoGames("There are only practice games so far.", str(collection.home.games), hint=hint)
    if copy is None:
        problem = "There are no games yet. Start one with spades-log record, or name a file."
        raise NoGames(problem, str(collection.home.games))
    for notice in contents.logs[copy.file].problems:
        if isinstance(notice, Notice):
            print_notice(notice)
    return copy.read()


def one_audit(file: str | None, game_id: str | None, or_practice: bool = False) -> Audit:
    return audit_game(find_game(file, game_id, or_practice))


def chosen_hands(game: JudgedGame, number: int | None) -> Sequence[JudgedHand]:
    return game.hands if number is None else [game.hand_numbered(number)]


def _id_of(game: RawGame | LoggedGame) -> str | None:
    if isinstance(game, RawGame):
        return id_of(game)
    first = game.events[0]
    return first.id if isinstance(first, Game) else None
