"""What a side is called in a result, which may count for a substitute."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from spades_log.referee.results import JudgedGame
from spades_log.text import fold


class ResultSide(NamedTuple):
    # Those whom the result counts for, or a team's own name.
    names: Sequence[str]
    came_in_for: Mapping[str, str] = {}

    def in_words(self, aliases: Mapping[str, str] = {}) -> str:
        """Name the side, as in `Bob & Eve (for Dan)`. Every result, on a screen or in a recap, says it so."""

        def known_as(name: str) -> str:
            return aliases.get(fold(name), name)

        return " & ".join(
            f"{known_as(name)} (for {known_as(self.came_in_for[name])})" if name in self.came_in_for else known_as(name)
            for name in self.names
        )


def result_sides(game: JudgedGame) -> list[ResultSide]:
    """Until a game is over, nobody knows whom it will count for, and each side is called after those who began."""
    seating = game.seating
    starters = seating.names.players
    owners = game.seat_owners if game.substitutions and game.finished else starters
    came_in_for = {owner: starter for owner, starter in zip(owners, starters, strict=True) if owner != starter}
    return [
        ResultSide([owners[seat] for seat in seating.members[side]], came_in_for)
        if name == seating.joined_names(side)
        else ResultSide([name])
        for side, name in enumerate(seating.side_names)
    ]


def winner_in_words(game: JudgedGame) -> str | None:
    return None if game.winner is None else result_sides(game)[game.winner].in_words()
