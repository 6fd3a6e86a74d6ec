"""The house rules under which a disputed pad would be right."""

from dataclasses import replace
from itertools import combinations
from typing import Any

from spades_log.game.rules.house_rules import RULES, Rules
from spades_log.game.rules.options import Options
from spades_log.referee.findings import is_pad_wrong
from spades_log.referee.judge import judge
from spades_log.referee.pad.check import blank_pad
from spades_log.referee.results import Carried, JudgedGame, JudgedHand, JudgedMoves
from spades_log.referee.score import settle_hand
from spades_log.text import listed


def common_rules() -> list[tuple[str, Any]]:
    return [(name, value) for name, rule in RULES.items() for value in rule.common]


def rules_that_fit(game: JudgedGame) -> list[Options]:
    """Each single common rule that makes the whole pad right, or if none does, each pair."""
    changes = [(name, value) for name, value in common_rules() if _is_worth_trying(game, name, value)]
    singles = [dict([change]) for change in changes]
    if fitting := [choice for choice in singles if _fits(game, choice)]:
        return fitting
    pairs = [dict([one, other]) for one, other in combinations(changes, 2) if one[0] != other[0]]
    return [choice for choice in pairs if _fits(game, choice)]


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


def _moves_under(rules: Rules, hand: JudgedHand) -> JudgedMoves:
    moves = hand.moves
    if not rules.bids_itself(hand.number):
        return moves
    return moves._replace(position=moves.position.with_bidding(moves.bidding._replace(bids_itself=True)))


def _fits(game: JudgedGame, choice: Options) -> bool:
    """Rescore the hands, which rules out most choices at once. Only a survivor is worth a whole replay."""
    setup = game.setup._replace(rules=replace(game.rules, **choice))
    standing = game.hands[0].before if game.hands else game.standing
    carried = Carried(standing, blank_pad(setup), None)
    for hand in game.hands:
        if hand.after_end:
            break
        if carried.finished:
            # Ending the game sooner would hide the disputed figures, not explain them.
            return False
        settled = settle_hand(setup, hand.number, _moves_under(setup.rules, hand), carried, hand.adjustments, hand.pad)
        if is_pad_wrong(settled.findings):
            return False
        carried = settled.carried
    return not is_pad_wrong(judge(game.timeline, game.what_if | choice).findings)
