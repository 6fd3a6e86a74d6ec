"""A game as the lists and the wall show it, with each person under the name that they now go by."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from spades_log.web.summaries import Summary


class SideRow(NamedTuple):
    name: str
    # A forfeit has none, and a sheet may keep just who won.
    total: int | None
    has_won: bool


class GameRow(NamedTuple):
    summary: Summary
    sides: Sequence[SideRow]
    # What the totals do not say.
    state: str


def game_row(game: Summary, aliases: Mapping[str, str]) -> GameRow:
    sides = [
        SideRow(
            side.in_words(aliases),
            total if game.has_totals and not game.is_empty else None,
            name == game.winner and not game.is_in_doubt,
        )
        for side, (name, total) in zip(game.sides, game.totals.items(), strict=True)
    ]
    return GameRow(game, sides, _state(game))


def _state(game: Summary) -> str:
    if game.is_in_doubt:
        return "The winner is in doubt"
    if not game.finished:
        if game.is_empty:
            return "Just starting"
        return f"Hand {game.hand} · time is called" if game.is_timed_out else f"Hand {game.hand}"
    if game.winner is None:
        return "A draw" if game.results else "Stopped, with no winner"
    return "Won by forfeit" if game.is_forfeit else ""
