"""Finding the one game that a command is about."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

from spades_log import home
from spades_log.audit import Audit, audit_game, games_in
from spades_log.game.errors import Remark, SpadesError
from spades_log.game.events import Game
from spades_log.game.record import GameRecord, HandRecord
from spades_log.game.words import counted, did_you_mean, listed, quoted
from spades_log.log.parse import parse_line
from spades_log.log.read import LoggedGame
from spades_log.log.split import RawGame
from spades_log.views.terminal import tell

G = TypeVar("G", bound=RawGame | LoggedGame)


class NoSuchGame(SpadesError):
    """No game has the id that was asked for."""


def pick_game(games: Iterable[G | SpadesError], game_id: str | None, quiet: bool = False) -> G:
    """The game with that id or start of an id, or else the last. Only the game picked is parsed."""
    ids: list[str] = []
    matches: dict[str, G] = {}
    count = 0
    for game in games:
        if isinstance(game, Remark):
            tell(game)
        elif isinstance(game, SpadesError):
            raise game
        elif game_id is None:
            matches, count = {"": game}, count + 1
        elif found := _id_of(game):
            ids.append(found)
            if found == game_id or (found.startswith(game_id) and len(matches) < 4):
                matches[found] = game
    if game_id is None:
        if count > 1 and not quiet:
            tell(f"This is the last of {counted(count, 'game')}. For another, add --game ID.")
        return matches[""]
    if not matches:
        raise NoSuchGame(f"There is no game {quoted(game_id)}.{did_you_mean(game_id, ids)}")
    if game_id not in matches and len(matches) > 1:
        raise SpadesError(f"{quoted(game_id)} could be {listed(matches, 'or')}. Give more of the id.")
    return matches.get(game_id) or next(iter(matches.values()))


def find_game(file: str | None, game_id: str | None) -> RawGame | LoggedGame:
    """With no file, look in the home folder, and for an id in its database too."""
    if file is not None or game_id is None:
        return pick_game(games_in([home.latest_log() if file is None else file]), game_id, quiet=file is None)
    try:
        readable = (game for game in games_in(reversed(home.logs_latest_first())) if not isinstance(game, SpadesError))
        return pick_game(readable, game_id)
    except NoSuchGame:
        if home.database().exists():
            from spades_log.store.lines import stored_game
            from spades_log.store.versions import reading

            with reading(home.database(), tell) as connection:
                if stored := stored_game(connection, game_id):
                    return stored
        raise


def one_audit(file: str | None, game_id: str | None) -> Audit:
    return audit_game(find_game(file, game_id))


def chosen_hands(record: GameRecord, number: int | None) -> Sequence[HandRecord]:
    return record.hands if number is None else [record.hand_required(number)]


def _id_of(game: RawGame | LoggedGame) -> str | None:
    with suppress(SpadesError, IndexError):
        first = parse_line(game.lines[0]) if isinstance(game, RawGame) else game.events[0]
        return first.id if isinstance(first, Game) else None
    return None
