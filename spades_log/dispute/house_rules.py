"""The house rules under which a disputed pad would be right."""

from dataclasses import replace
from itertools import combinations

from spades_log.game.findings import Clerk
from spades_log.game.ledger import settle
from spades_log.game.pad import PadColumn
from spades_log.game.record import GameRecord
from spades_log.game.referee import judge
from spades_log.game.rules import Options
from spades_log.game.seating import SIDES
from spades_log.game.words import listed

COMMON_RULES: dict[tuple[str, str | int | bool], str] = {
    ("set", "zero"): "a set scores zero",
    ("set", "short"): "a set costs 10 for each trick short",
    ("set", "bid"): "a set costs 10 for each trick bid",
    ("ten_for_200", True): "a made bid of 10 or more scores 200",
    ("ten_for_200", False): "a bid of 10 scores like any other",
    ("bag_points", 0): "bags score nothing",
    ("bag_points", -1): "each bag costs 1",
    ("bag_points", -10): "each bag costs 10",
    ("bag_points", 1): "each bag scores 1",
    ("bag_limit", 0): "there is no bag penalty",
    ("bag_limit", 5): "the penalty comes at 5 bags",
    ("bag_limit", 10): "the penalty comes at 10 bags",
    ("bag_penalty", 50): "the bag penalty is 50",
    ("bag_penalty", 100): "the bag penalty is 100",
    ("bags_carry", False): "bags restart at 0 after a penalty",
    ("bags_carry", True): "bags carry on after a penalty",
    ("nil", 50): "Nil is worth 50",
    ("nil", 100): "Nil is worth 100",
    ("blind_nil", 100): "Blind Nil is worth 100",
    ("blind_nil", 200): "Blind Nil is worth 200",
    ("nil_bags", True): "a failed Nil's tricks are bags",
    ("nil_bags", False): "a failed Nil's tricks are not bags",
    ("nil_helps", True): "a failed Nil's tricks count for the partner",
    ("nil_helps", False): "a failed Nil's tricks do not count for the partner",
}


def rules_that_fit(record: GameRecord) -> list[Options]:
    """Each single common rule that makes the whole pad right, or if none does, each pair."""
    changes = [(name, value) for name, value in COMMON_RULES if getattr(record.rules, name) != value]
    for size in (1, 2):
        choices = [dict(chosen) for chosen in combinations(changes, size)]
        fitting = [choice for choice in choices if len(choice) == size and _fits(record, choice)]
        if fitting:
            return fitting
    return []


def in_words(choice: Options) -> str:
    return listed(COMMON_RULES[rule] for rule in choice.items())


def _fits(record: GameRecord, choice: Options) -> bool:
    """Rescore the hands, which rules out most choices at once. Only a survivor is worth a whole replay."""
    rules = replace(record.rules, **choice)
    columns = [PadColumn(side, "") for side in SIDES]
    standing = record.hands[0].before if record.hands else record.standing
    for hand in record.hands:
        if hand.after_end:
            break
        if standing.winner is not None:
            # Ending the game sooner would hide the disputed figures, not explain them.
            return False
        clerk = Clerk(record.timeline, hand.number)
        scores, after = settle(rules, hand.hand, standing, hand.adjustments)
        for column in columns:
            column.review(rules, scores, standing, after, hand.pad, clerk)
        if clerk.findings:
            return False
        standing = after
    return not any(finding.mismatch for finding in judge(record.timeline, record.what_if | choice).findings)
