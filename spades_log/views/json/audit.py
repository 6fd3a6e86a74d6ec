"""One game of `audit --json`. Its keys are a promise: add, but never rename or remove."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from spades_log.audit.audit import Audit
from spades_log.log.timeline import amendments_in
from spades_log.messages.findings import describe_finding
from spades_log.messages.repairs import describe_repair
from spades_log.messages.scores import counts_in_question, describe_slips
from spades_log.referee.faults import Mismatch, NoCountFits
from spades_log.referee.findings import Finding, is_pad_wrong
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.referee.score_events import Adjustment
from spades_log.repair.edits import Repair
from spades_log.repair.search import is_about_cards
from spades_log.views.sentences.audit import unproven


def game_json(audit: Audit) -> str:
    game, logged, sides = audit.game, audit.logged, audit.game.seating.side_names
    spelled = {
        "id": game.id,
        "file": logged.file,
        "players": game.seating.names.players,
        "sides": sides,
        "variant": game.seating.variant.name,
        "rules": (game.timeline.game.rules or {}) | game.what_if,
        "finished": game.finished,
        "winner": game.winner_name,
        "draw": bool(game.drawn_sides),
        "forfeit": game.is_forfeit,
        "time_called": game.standing.is_timed_out,
        "substitutes": [
            {"hand": game.first_hand_of(each), "player": each.player, "out": each.out} for each in game.substitutions
        ],
        "totals": _by_name(sides, game.standing.totals),
        "bags": _by_name(sides, map(game.carried.bags_of, game.seating.sides)),
        "hands": [_hand(hand, game) for hand in game.hands],
        "findings": [_finding(finding, audit) for finding in game.findings],
        "adjustments": [_adjustment(adjustment, game) for adjustment in game.adjustments],
        "amendments": [
            {"event": number, "line": logged.lines[number - 1], "replaces": amend.replaces, "reason": amend.reason}
            for number, amend in amendments_in(logged.events)
        ],
        "unproven": unproven(game),
    }
    if is_pad_wrong(game.findings):
        spelled["rules_that_fit"] = audit.rules_that_fit
        spelled["consequence"] = audit.consequence
    if game.is_winner_in_doubt:
        spelled["readings"] = [_reading(reading) for reading in (game, *game.rival_readings)]
        spelled["questions"] = [{"hand": hand, "name": name} for hand, name in counts_in_question(game)]
    return json.dumps(spelled)


def _reading(game: JudgedGame) -> dict[str, Any]:
    return {
        "totals": _by_name(game.seating.side_names, game.standing.totals),
        "winner": game.winner_name,
        "causes": [slip.code for slip in game.slips if slip.code],
        "explanation": f"If {describe_slips(game)}.",
    }


def _hand(hand: JudgedHand, game: JudgedGame) -> dict[str, Any]:
    players, sides = hand.seating.players, game.seating.side_names
    moves, bidding, count = hand.moves, hand.moves.bidding, hand.moves.count_so_far
    return {
        "hand": hand.number,
        "dealer": players[moves.dealer],
        "detail": moves.detail,
        "bids": _by_name(players, [bid.tricks if bid else None for bid in bidding.by_seat]),
        "blind": [
            players[seat] for seat in dict.fromkeys([*moves.bid_index, *game.seating.seats]) if moves.is_blind(seat)
        ],
        "tricks": _by_name(players, count.by_seat),
        "contracts": _by_name(sides, [bidding.contract(side) for side in game.seating.sides]),
        "side_tricks": _by_name(sides, map(hand.tricks_of, game.seating.sides)),
        "points": _by_name(sides, [score.points for score in hand.scores]) if hand.scores else None,
        "totals": _by_name(sides, hand.after.totals),
        "bags": _by_name(sides, map(hand.carried_out.bags_of, game.seating.sides)),
    }


def _finding(finding: Finding, audit: Audit) -> dict[str, Any]:
    game = audit.game
    spelled: dict[str, Any] = {
        "code": finding.code,
        "hand": finding.hand,
        "trick": finding.trick,
        "player": game.player_of(finding),
        "event": game.timeline.numbers[finding.event_index],
        "line": game.line_of(finding),
        "evidence": game.lines_of(finding.evidence),
        "message": describe_finding(finding, game).full,
    }
    if finding.repairs or (finding.hand and is_about_cards(finding, game.hand_numbered(finding.hand))):
        spelled["repairs"] = [_repair(repair, game, game.hand_numbered(finding.hand)) for repair in finding.repairs]
        spelled["otherwise"] = [_finding(other, audit) for other in finding.otherwise]
    if isinstance(wrong := finding.fault, Mismatch | NoCountFits):
        explanation = audit.explanations.get(finding)
        spelled |= {
            "side": game.seating.side_names[wrong.side],
            "field": wrong.field,
            "written": wrong.written,
            "expected": wrong.expected if isinstance(wrong, Mismatch) else None,
            "causes": explanation.causes if explanation else [],
            "explanation": explanation.sentences if explanation else [],
        }
    return spelled


def _repair(repair: Repair, game: JudgedGame, hand: JudgedHand) -> dict[str, Any]:
    wording = describe_repair(repair, game, hand)
    return {"lines": game.lines_of(repair.place), "fix": wording.whole_fix, "message": wording.message}


def _adjustment(adjustment: Adjustment, game: JudgedGame) -> dict[str, Any]:
    event = adjustment.event
    return {
        "game_id": game.id,
        "hand": adjustment.hand,
        "side": game.seating.side_names[adjustment.side],
        "points": event.points,
        "bags": event.bags,
        "tricks": event.tricks,
        "set": event.set,
        "reason": event.reason,
        "nil": event.nil,
    }


def _by_name(names: Sequence[str], figures: Iterable[int | None]) -> dict[str, int | None]:
    return dict(zip(names, figures, strict=True))
