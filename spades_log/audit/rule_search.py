"""The house rules under which a disputed pad would be right."""

from itertools import combinations
from typing import Any

from spades_log.game.rules.house_rules import RULES
from spades_log.game.rules.options import Options
from spades_log.referee.judge import PadUnderOtherRules
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.text import listed


def common_rules() -> list[tuple[str, Any]]:
    return [(name, value) for name, rule in RULES.items() for value in rule.common]


def rules_that_fit(game: JudgedGame) -> list[Options]:
    """Each single common rule that makes the whole pad right, or if none does, each pair."""
    pad = PadUnderOtherRules(game)
    changes = [(name, value) for name, value in common_rules() if _is_worth_trying(game, name, value)]
    reach = {change: pad.hands_that_fit(dict([change])) for change in changes}
    if fitting := [dict([change]) for change in changes if pad.is_right(dict([change]), reach[change])]:
        return fitting
    # A rule that spoils a hand which was right is no half of the answer. Most do, which spares most of the pairs.
    as_played = pad.hands_that_fit({})
    harmless = [change for change in changes if reach[change] >= as_played]
    pairs = [dict([one, other]) for one, other in combinations(harmless, 2) if one[0] != other[0]]
    return [pair for pair in pairs if pad.is_right(pair, pad.hands_that_fit(pair))]


def describe_choice(choice: Options) -> str:
    return listed(RULES[name].common[value] for name, value in choice.items())


def _is_worth_trying(game: JudgedGame, name: str, value: Any) -> bool:
    """Whether this rule could change this game's score. Most games have no use for most rules."""
    if getattr(game.rules, name) == value:
        return False
    if game.hands_on_trust:
        # Their scores have no working to go by.
        return True
    scores = [score for hand in game.hands for score in hand.scores or ()]
    nils = [nil for score in scores for nil in score.outcome.nils]
    match name:
        case "blind_bid" | "blind_win" | "blind_loss":
            return any(score.outcome.blind for score in scores)
        case "nil" | "blind_nil":
            return any(nil.bid.blind == (name == "blind_nil") for nil in nils)
        case "nil_bags" | "nil_helps":
            return bool(nils)
        case "both_nil":
            return any(len(score.outcome.nils) > 1 for score in scores)
        case "ten_for_200" | "ten_loss":
            return any((score.outcome.contract or 0) >= 10 for score in scores)
        case "boston" | "boston_bid":
            return any(map(_may_have_a_boston, game.hands))
    return True


def _may_have_a_boston(hand: JudgedHand) -> bool:
    """Whether a side may have taken every trick. With no tricks written, at most one side's contract has scored."""
    if not hand.scores:
        return False
    if not hand.moves.left_to_pad:
        return any(score.outcome.tricks == score.outcome.hand_size for score in hand.scores)
    return sum(score.contract_points > 0 for score in hand.scores) <= 1
