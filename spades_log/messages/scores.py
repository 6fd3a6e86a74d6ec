"""A hand's score, worked through in players' words."""

from spades_log.game.bids import format_bid, format_side_bids
from spades_log.game.rules.house_rules import Rules
from spades_log.game.scoring import SideScore
from spades_log.referee.results import JudgedHand
from spades_log.text import counted


def short_working(score: SideScore, rules: Rules) -> str:
    """The sum alone, such as `40+3-100`."""
    parts = [] if score.kind == "none" else [score.contract_points]
    parts += [nil.points(rules) for nil in score.outcome.nils]
    parts += [points for points in (score.bag_points, score.penalty_points) if points]
    return "".join(f"{points:+}" for points in parts).removeprefix("+")


def working(hand: JudgedHand, side: int, with_total: bool = True) -> str:
    """For a hand that has a score."""
    assert hand.scores is not None
    score, setup = hand.scores[side], hand.start.setup
    if score.kind == "written":
        return f"The pad's {score.points} stands, unproven."
    if hand.certain(side, lambda possible: (possible.outcome, possible.penalties)) is None:
        bids = format_side_bids(hand.moves.bidding, side)
        return f"Bid {bids}. More than one count of tricks or bags fits the pad. The hand scores {score.points}."
    sentences = []
    if score.kind != "none":
        sentences.append(_contract_working(score, setup.rules))
    for nil in score.outcome.nils:
        whose = f"{setup.seating.players[nil.seat]}'s " if setup.seating.partnered else ""
        result = "made" if nil.made else f"took {nil.tricks}"
        sentences.append(f"{whose}{format_bid(nil.bid)}, {result}: {nil.points(setup.rules):+}.")
    if score.new_bags and score.kind == "none":
        sentences.append(f"That is {counted(score.new_bags, 'bag')}.")
    if score.penalties:
        bags = hand.certain(side, lambda possible: possible.bags_before + possible.new_bags) or "enough"
        sentences.append(f"That makes {bags} bags, so {-score.penalty_points} comes off.")
    if with_total:
        sentences.append(f"The hand scores {score.points}.")
    return " ".join(sentences)


def _contract_working(score: SideScore, rules: Rules) -> str:
    outcome, points = score.outcome, score.contract_points
    if score.kind == "boston":
        return f"Took all {outcome.tricks} tricks, a Boston: {points}."
    took = f"took {score.counted}"
    if outcome.extra_tricks:
        took += " after the agreed penalty"
    result = str(points)
    if score.made is False:
        result = f"set by agreement, {points}" if outcome.forced_set else f"set, {points}"
    if score.kind == "itself":
        short = f", short of {rules.min_bid}" if score.counted < rules.min_bid else ""
        return f"The hand bids itself, {took}{short}: {result}."
    if score.new_bags:
        result += f" + {counted(score.new_bags, 'bag')}"
    from_nils = score.new_bags - (score.counted - (outcome.contract or 0) if score.made else 0)
    if from_nils:
        result += f" ({from_nils} from the Nil)"
    blind = "blind " if score.kind == "blind" else ""
    return f"Bid {blind}{outcome.contract}, {took}: {result}."
