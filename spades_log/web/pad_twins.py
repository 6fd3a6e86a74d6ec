"""The game that a pad may be a second record of, so that keeping the pad never doubles it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from spades_log.collection.contents import Contents
from spades_log.collection.covering import TELLING_SCORE
from spades_log.collection.home import usable_aliases
from spades_log.collection.index import GameCopy
from spades_log.errors import SpadesError
from spades_log.game.bids import format_side_bids
from spades_log.log.dates import long_date
from spades_log.log.reader import read_game
from spades_log.messages.scores import describe_result
from spades_log.recorder.state import RecordedGame
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.text import person_key
from spades_log.web.questions import Choice, ScreenQuestion

# These people's latest games are replayed to compare them, and any on the day that the pad is given.
_MOST_COMPARED = 20
# One hand may score alike in two games by chance.
_HANDS_THAT_TELL = 2


class Twin(NamedTuple):
    game: JudgedGame
    # For each side of the pad, its side in that game.
    sides: list[int]
    # Its scores are much the same. Otherwise it has only the same people and day.
    is_alike: bool

    @property
    def when(self) -> str:
        day = self.game.timeline.game.date
        return f", from {long_date(day)}" if day else ""

    def differences(self, pad: JudgedGame) -> Iterator[str]:
        """Say where the pad has other bids or tricks than that game. A set is a set, by however many tricks."""
        for hand, other in zip(pad.hands, self.game.hands, strict=False):
            for side, other_side in enumerate(self.sides):
                if hand.scores and other.scores:
                    here, there = hand.scores[side], other.scores[other_side]
                    if here.points - here.penalty_points != there.points - there.penalty_points:
                        yield (
                            f"Hand {hand.number}: by the pad {pad.seating.side_names[side]} {_did(hand, side)}, "
                            f"but in that game {_did(other, other_side)}."
                        )


def twins_of(pad: JudgedGame, contents: Contents, day: date | None = None) -> list[Twin]:
    """List the games between the same sides whose scores are like the pad's, and then any others of that day."""
    aliases = usable_aliases()
    people = {person_key(name, aliases) for name in pad.seating.names.players}
    theirs = [
        copy
        for copy in contents.past_games
        if copy.game_id != pad.id and people <= {person_key(name, aliases) for name in copy.names.split("\n")}
    ]
    of_day = [copy for copy in theirs if day and copy.played.startswith(day.isoformat())]
    twins = []
    for copy in dict.fromkeys([*of_day, *theirs[:_MOST_COMPARED]]):
        with suppress(SpadesError):
            game = _judged(copy)
            if sides := _same_sides(pad, game, aliases):
                is_alike = _are_alike(pad, game, sides)
                if is_alike or copy in of_day or (day and game.timeline.last_evening == day):
                    twins.append(Twin(game, sides, is_alike))
    return sorted(twins, key=lambda twin: not twin.is_alike)


def questions_before_keeping(pad: JudgedGame, contents: Contents, day: date) -> Iterator[ScreenQuestion]:
    for twin in twins_of(pad, contents, day):
        game = twin.game
        yield ScreenQuestion(
            f"twin {game.id}",
            "Is this the same game?",
            f"They have a game here already{twin.when}. {describe_result(game)}",
            [
                Choice("Yes: leave that game as it is", go="#verdict"),
                Choice("No, it is another game", {}),
            ],
        )


@lru_cache(maxsize=2 * _MOST_COMPARED)
def _judged(copy: GameCopy) -> JudgedGame:
    return RecordedGame(read_game(copy.read())).view(None).game


def _same_sides(pad: JudgedGame, game: JudgedGame, aliases: Mapping[str, str]) -> list[int]:
    """Give the game's side for each of the pad's, or nothing if the sides are not the same."""
    seating = game.seating
    side_of = {person_key(name, aliases): seating.side_named(name) for name in seating.everyone}
    sides = []
    for seats in pad.seating.members:
        found = {side_of.get(person_key(pad.seating.names.players[seat], aliases)) for seat in seats}
        if len(found) > 1 or (side := found.pop()) is None:
            return []
        sides.append(side)
    return sides if sorted(sides) == list(seating.sides) else []


def _are_alike(pad: JudgedGame, game: JudgedGame, sides: list[int]) -> bool:
    """Whether half of their hands score alike, or the game ends on the pad's totals, written or true."""
    pairs = [(one.scores, two.scores) for one, two in zip(pad.hands, game.hands, strict=False)]
    alike = sum(
        all(ours[side].points == theirs[other].points for side, other in enumerate(sides))
        for ours, theirs in pairs
        if ours and theirs
    )
    if alike >= _HANDS_THAT_TELL and 2 * alike >= len(pairs):
        return True
    totals = [game.standing.totals[side] for side in sides]
    written = [pad.hands[-1].written_total(side) for side in pad.seating.sides] if pad.hands else []
    return max(totals) >= TELLING_SCORE and totals in (written, list(pad.standing.totals))


def _did(hand: JudgedHand, side: int) -> str:
    took, bid = hand.tricks_of(side), format_side_bids(hand.moves.bidding, side)
    assert hand.scores is not None
    return f"bid {bid} and " + (f"scored {hand.scores[side].points}" if took is None else f"took {took}")
