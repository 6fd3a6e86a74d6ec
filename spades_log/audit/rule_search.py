"""The house rules under which a disputed pad would be right."""

from itertools import combinations
from typing import Any

from spades_log.game.rules.house_rules import RULES
from spades_log.game.rules.options import Options
from spades_log.referee.judge import is_pad_right_under
from spades_log.referee.results import JudgedGame
from spades_log.text import listed


def common_rules() -> list[tuple[str, Any]]:
    return [(name, value) for name, rule in RULES.items() for value in rule.common]


def rules_that_fit(game: JudgedGame) -> list[Options]:
    """Each single common rule that makes the whole pad right, or if none does, each pair."""
    changes = [(name, value) for name, value in common_rules() if _is_worth_trying(game, name, value)]
    singles = [dict([change]) for change in changes]
    if fitting := [choice for choice in singles if is_pad_right_under(game, choice)]:
        return fitting
    pairs = [dict([one, other]) for one, other in combinations(changes, 2) if one[0] != other[0]]
    return [choice for choice in pairs if is_pad_right_under(game, choice)]


def describe_choice(choice: Options) -> str:
    return listed(RULES[name].common[value] for name, value in choice.items())


def _is_worth_trying(game: JudgedGame, name: str, value: Any) -> bool:
    """Most games have no blind bid and no Boston, and leaving those rules out halves the pairs."""
    if getattr(game.rules, name) == value:
        return False
    outcomes = (score.outcome for hand in game.hands for score in hand.scores or ())
    if name in ("blind_bid", "blind_win", "blind_loss"):
        return any(outcome.blind for outcome in outcomes)
    if name in ("boston", "boston_bid"):
        return any(outcome.tricks == outcome.hand_size for outcome in outcomes) or any(
            hand.moves.left_to_pad for hand in game.hands
        )
    return True
