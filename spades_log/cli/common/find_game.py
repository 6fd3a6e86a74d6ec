"""Finding the one game that a command is about."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar, cast

from spades_log.audit.audit import Audit, audit_game
from spades_log.collection import home
from spades_log.collection.sources import every_copy_in, games_in
from spades_log.errors import Notice, SpadesError
from spades_log.log.events import Game
from spades_log.log.paths import raw_games_in
from spades_log.log.reader import LoggedGame
from spades_log.log.split import RawGame
from spades_log.log.versions import id_of, longest, longest_copy
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.text import counted, did_you_mean, listed, quoted
from spades_log.views.terminal.output import print_notice

G = TypeVar("G", bound=RawGame | LoggedGame)

_MOST_IDS_LISTED = 4


class NoSuchGame(SpadesError):
    """No game has the id that was asked for."""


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
    ids: list[str] = []
    # Each id that matches, and every copy of its game.
    matches: dict[str, list[G]] = {}
    for game in games:
        if game_id := _id_of(game):
            ids.append(game_id)
            has_room = game_id in matches or len(matches) < _MOST_IDS_LISTED
            if game_id == wanted or (game_id.startswith(wanted) and has_room):
                matches.setdefault(game_id, []).append(game)
    if not matches:
        raise NoSuchGame(f"There is no game {quoted(wanted)}.{did_you_mean(wanted, ids)}")
    if wanted not in matches and len(matches) > 1:
        raise SpadesError(f"{quoted(wanted)} could be {listed(matches, 'or')}. Give more of the id.")
    copies = matches.get(wanted) or matches.popitem()[1]
    in_logs = [copy for copy in copies if isinstance(copy, RawGame)]
    return cast(G, longest(in_logs)) if in_logs else copies[-1]


def find_game(file: str | None, game_id: str | None) -> RawGame | LoggedGame:
    """With no file, look in the home folder, and for an id in its database too."""
    if file is not None:
        return pick_game(games_in([file]) if game_id is None else every_copy_in([file]), game_id)
    if game_id is None:
        latest = pick_game(raw_games_in(home.latest_log()), None, quiet=True)
        return longest_copy(latest, home.logs_latest_first())
    try:
        readable = (game for game in every_copy_in(home.logs_latest_first()) if not isinstance(game, SpadesError))
        return pick_game(readable, game_id)
    except NoSuchGame:
        if home.database().exists():
            from spades_log.store.connection import NoDatabase
            from spades_log.store.lines import stored_game
            from spades_log.store.versions import reading

            with suppress(NoDatabase), reading(home.database(), print_notice) as connection:
                if stored := stored_game(connection, game_id):
                    return stored
        raise


def one_audit(file: str | None, game_id: str | None) -> Audit:
    return audit_game(find_game(file, game_id))


def chosen_hands(game: JudgedGame, number: int | None) -> Sequence[JudgedHand]:
    return game.hands if number is None else [game.hand_numbered(number)]


def _id_of(game: RawGame | LoggedGame) -> str | None:
    if isinstance(game, RawGame):
        return id_of(game)
    first = game.events[0]
    return first.id if isinstance(first, Game) else None
