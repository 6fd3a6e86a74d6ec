"""A game's findings as an audit gives them: with their repairs, and as one where one slip explains several."""

from collections.abc import Sequence

from spades_log.game.timeline import Timeline
from spades_log.referee import faults
from spades_log.referee.findings import FALSE_VOIDS, Code, Finding
from spades_log.referee.judge import judge
from spades_log.referee.judged import JudgedGame, JudgedHand
from spades_log.referee.mending import mend, with_replacements
from spades_log.referee.repairs import find_repairs, is_about_cards
from spades_log.referee.slips import Repair

# A game with more faulty hands than this is nonsense, and the rest of it is not searched.
MOST_HANDS_SEARCHED = 30
_FOLLOW_FROM_THE_SCORE = (Code.SCORE_MISMATCH, Code.AFTER_GAME_END)


def with_repairs(game: JudgedGame) -> JudgedGame:
    """The same game and the same score. Only its findings change."""
    if not game.findings:
        return game
    findings = list(game.findings)
    faulty = [hand for hand in game.hands if any(is_about_cards(finding, hand) for finding in hand.findings)]
    for hand in faulty[:MOST_HANDS_SEARCHED]:
        if repairs := find_repairs(game, hand):
            explained = [finding for finding in hand.findings if is_about_cards(finding, hand)]
            first = findings.index(explained[0])
            knock_on = _knock_on(game, hand, repairs[0], findings)
            findings[first] = _as_one(hand, explained, knock_on, repairs)
            findings = [finding for finding in findings if finding not in (*explained[1:], *knock_on)]
    by_hand: dict[int, list[Finding]] = {}
    for finding in findings:
        by_hand.setdefault(finding.hand, []).append(finding)
    hands = tuple(hand._replace(findings=tuple(by_hand.get(hand.number, ()))) for hand in game.hands)
    return game._replace(hands=hands, findings=tuple(findings))


def _knock_on(game: JudgedGame, hand: JudgedHand, repair: Repair, findings: Sequence[Finding]) -> list[Finding]:
    """A slip that changes who won a trick makes an honest pad look wrong, then or hands later."""
    later = [finding for finding in findings if finding.code in _FOLLOW_FROM_THE_SCORE and finding.hand >= hand.number]
    if not later:
        return []
    replacements, _ = mend(game, hand, repair.slip)
    events = with_replacements(game.events, range(len(game.events)), replacements)
    mended = judge(Timeline.of(game.timeline.game, events), game.what_if)
    remaining = {_about(finding) for finding in mended.findings}
    return [finding for finding in later if _about(finding) not in remaining]


def _about(finding: Finding) -> tuple[Code, int, int | None]:
    return finding.code, finding.hand, finding.mismatch.side if finding.mismatch else None


def _as_one(hand: JudgedHand, explained: list[Finding], knock_on: list[Finding], repairs: list[Repair]) -> Finding:
    first, otherwise = explained[0], (*explained, *knock_on)
    if len(otherwise) == 1:
        return first._replace(repairs=tuple(repairs))
    is_one_offender = all(finding.code in FALSE_VOIDS and finding.seat == first.seat for finding in otherwise)
    has_one_finding_of_its_own = len([finding for finding in otherwise if finding.hand == hand.number]) == 1
    if is_one_offender or has_one_finding_of_its_own:
        evidence = sorted({at for finding in explained for at in finding.evidence})
        return first._replace(evidence=tuple(evidence), repairs=tuple(repairs), otherwise=otherwise)
    at = repairs[0].slip.at
    trick = hand.moves.trick_of(at) if hand.moves.cards_at and at >= hand.moves.cards_at[0] else None
    return Finding(Code.MISRECORDED, hand.number, at, faults.Misrecorded(), trick, None, (), tuple(repairs), otherwise)
