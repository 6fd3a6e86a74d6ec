"""A hand's score, worked through in players' words."""

from spades_log.game.bidding import show_bid
from spades_log.game.events import Adjust
from spades_log.game.rules import Rules
from spades_log.game.scoring import SideScore
from spades_log.game.seating import Seating
from spades_log.game.words import counted


def short_working(score: SideScore, rules: Rules) -> str:
    """The sum alone, such as `40+3-100`."""
    parts = [score.contract_points] if score.outcome.contract else []
    parts += [nil.points(rules) for nil in score.outcome.nils]
    parts += [points for points in (score.bag_points, score.penalty_points) if points]
    return "".join(f"{points:+}" for points in parts).removeprefix("+")


def working(score: SideScore, rules: Rules, seating: Seating) -> str:
    outcome, sentences = score.outcome, []
    if outcome.contract:
        took = f"took {score.counted}" + (" after the agreed penalty" if outcome.extra_tricks else "")
        result = str(score.contract_points) if score.made else f"set, {score.contract_points}"
        bags = f" + {counted(score.new_bags, 'bag')}" if score.new_bags else ""
        sentences.append(f"Bid {outcome.contract}, {took}: {result}{bags}.")
    for nil in outcome.nils:
        whose = f"{seating.players[nil.seat]}'s " if seating.partnered else ""
        result = "made" if nil.made else f"took {nil.tricks}"
        sentences.append(f"{whose}{show_bid(0, nil.blind)}, {result}: {nil.points(rules):+}.")
    if score.new_bags and not outcome.contract:
        sentences.append(f"That is {counted(score.new_bags, 'bag')}.")
    if score.penalties:
        sentences.append(f"That makes {score.bags_before + score.new_bags} bags, so {-score.penalty_points} comes off.")
    return " ".join([*sentences, f"The hand scores {score.points}."])


def show_adjustment(event: Adjust) -> str:
    figures = {"points": event.points, "bags": event.bags, "tricks": event.tricks}
    parts = [f"{figure:+} {name}" for name, figure in figures.items() if figure] + ["set"] * event.set
    return (", ".join(parts) or "no change") + (f" ({event.reason})" if event.reason else "")
