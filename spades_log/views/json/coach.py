"""The coach's review and advice, for programs. The keys are a promise: add, but never rename or remove."""

from collections.abc import Sequence
from typing import Any

from spades_log.analysis.coach.advice import Advice
from spades_log.analysis.coach.results import CoachedHand, Decision, Option
from spades_log.referee.results import JudgedGame
from spades_log.views.sentences.coach import remark_on, rounded_shares, what_was_lacking


def coaching_json(game: JudgedGame, hands: Sequence[CoachedHand]) -> dict[str, Any]:
    with_shares = [hand for hand in hands if hand.shares]
    return {
        "decisions": [_decision_json(decision) for hand in hands for decision in hand.decisions],
        "luck": {
            "hands": [{"hand": hand.number, "sides": _shares_json(game, [hand])} for hand in with_shares],
            "game": _shares_json(game, with_shares) if with_shares else None,
        },
        "unjudged": [{"hand": hand.number, "reason": hand.skipped} for hand in hands if hand.skipped],
        "notes": what_was_lacking(game, hands),
    }


def advice_json(game_id: str | None, advice: Advice) -> dict[str, Any]:
    return {
        "id": game_id,
        "player": advice.player,
        "decision": advice.decision,
        "options": [_option_json(option) for option in advice.options],
        "reason": advice.reason,
        "lacks_discards": advice.lacks_discards,
    }


def _option_json(option: Option) -> dict[str, Any]:
    figures = {"choice": option.choice, "value": round(option.value, 1), "made": round(option.made, 3)}
    return figures if option.wins is None else figures | {"wins": round(option.wins, 3)}


def _decision_json(decision: Decision) -> dict[str, Any]:
    remark = remark_on(decision) if decision.has_a_remark else None
    return {
        "hand": decision.hand,
        "trick": decision.trick,
        "player": decision.knowledge.player,
        "decision": decision.knowledge.decision,
        "choice": decision.choice,
        "best": decision.best,
        "loss": round(decision.loss, 1),
        "wins_lost": None if decision.wins_lost is None else round(decision.wins_lost, 3),
        "grade": decision.grade,
        "close": decision.is_close,
        "turned_up": decision.knowledge.turned_up,
        "for_the_game": decision.for_the_game,
        "message": f"{remark.headline} {remark.situation} {remark.why}" if remark else None,
    }


def _shares_json(game: JudgedGame, hands: Sequence[CoachedHand]) -> dict[str, dict[str, int]]:
    parts = ("lead", "cards", "decisions", "luck")
    return {
        name: dict(zip(parts, rounded_shares([hand.shares[side] for hand in hands]), strict=True))
        for side, name in enumerate(game.seating.side_names)
    }
