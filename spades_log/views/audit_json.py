"""`audit --json`. Its keys are a promise: add, but never rename or remove."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from spades_log.audit import Audit
from spades_log.game.errors import Remark, SpadesError
from spades_log.game.findings import Finding
from spades_log.game.record import GameRecord, HandRecord
from spades_log.game.seating import SIDES
from spades_log.views.audit_words import unproven


def report_json(results: Iterable[Audit | SpadesError]) -> dict[str, Any]:
    report: dict[str, Any] = json.loads("".join(report_chunks(results)))
    return report


def report_chunks(results: Iterable[Audit | SpadesError]) -> Iterator[str]:
    """The report a game at a time, so that its size costs no memory."""
    errors: list[dict[str, Any]] = []
    warnings: list[dict[str, Any]] = []
    yield '{"games": ['
    separator = "\n"
    for result in results:
        if isinstance(result, SpadesError):
            problem = {"file": result.file, "line": result.line, "message": result.message}
            (warnings if isinstance(result, Remark) else errors).append(problem)
        else:
            yield separator + json.dumps(_game(result))
            separator = ",\n"
    yield f'],\n"errors": {json.dumps(errors)},\n"warnings": {json.dumps(warnings)}}}\n'


def _game(audit: Audit) -> dict[str, Any]:
    record, sides = audit.record, audit.record.seating.sides
    game = {
        "id": record.game.id,
        "file": audit.logged.file,
        "players": record.seating.players,
        "sides": sides,
        "rules": (record.game.rules or {}) | record.what_if,
        "finished": record.finished,
        "winner": record.winner_name,
        "totals": dict(zip(sides, record.standing.totals, strict=True)),
        "bags": dict(zip(sides, record.standing.bags, strict=True)),
        "hands": [_hand(hand) for hand in record.hands],
        "findings": [_finding(finding, record) for finding in record.findings],
        "adjustments": [
            {"game_id": record.game.id, "hand": hand, "side": sides[side]}
            | {key: getattr(event, key) for key in ("points", "bags", "tricks", "set", "reason")}
            for hand, side, event, _ in record.adjustments
        ],
        "amendments": [
            {
                "event": number,
                "line": audit.logged.lines[number - 1],
                "replaces": amend.replaces,
                "reason": amend.reason,
            }
            for number, amend in audit.logged.amendments()
        ],
        "unproven": unproven(record),
    }
    return game | {"rules_that_fit": audit.rules_that_fit, "consequence": audit.consequence} if audit.disputed else game


def _hand(record: HandRecord) -> dict[str, Any]:
    hand, scores, after = record.hand, record.scores, record.after
    players, (one, other) = hand.seating.players, hand.seating.sides
    count = hand.count_so_far()
    return {
        "hand": hand.number,
        "dealer": players[hand.dealer],
        "detail": hand.detail,
        "bids": dict(zip(players, hand.bidding.bids, strict=True)),
        "blind": [players[seat] for seat in hand.bidding.blind],
        "tricks": dict(zip(players, count.by_seat, strict=True)),
        "contracts": {hand.seating.sides[side]: hand.bidding.contract(side) for side in SIDES},
        "side_tricks": {one: count.by_side[0], other: count.by_side[1]},
        "points": {one: scores[0].points, other: scores[1].points} if scores else None,
        "totals": {one: after.totals[0], other: after.totals[1]},
        "bags": {one: after.bags[0], other: after.bags[1]},
    }


def _finding(finding: Finding, record: GameRecord) -> dict[str, Any]:
    keys = ("code", "hand", "trick", "player", "event", "line", "evidence", "message")
    spelled = {key: getattr(finding, key) for key in keys}
    if wrong := finding.mismatch:
        spelled["side"] = record.seating.sides[wrong.side]
        spelled |= {key: getattr(wrong, key) for key in ("field", "written", "expected", "causes", "explanation")}
    return spelled
