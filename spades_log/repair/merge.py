"""A game's findings as an audit gives them: with their repairs, and as one where one slip explains several."""

from collections.abc import Mapping

from spades_log.log.timeline import Timeline
from spades_log.referee import faults
from spades_log.referee.findings import FALSE_VOIDS, Code, Finding
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.repair.apply import HandEditor, Replacements, with_replacements
from spades_log.repair.edits import Repair
from spades_log.repair.search import find_repairs, is_about_cards

# A game with more faulty hands than this is nonsense, and the rest of it is not searched.
MOST_HANDS_SEARCHED = 30
_FOLLOW_FROM_THE_SCORE = (Code.SCORE_MISMATCH, Code.AFTER_GAME_END)


def with_repairs(game: JudgedGame) -> JudgedGame:
    """Add repairs to a game's findings. The game and its score stay the same."""
    if not game.findings:
        return game
    faulty = [hand for hand in game.hands if any(is_about_cards(finding, hand) for finding in hand.findings)]
    found = {hand.number: find_repairs(game, hand) for hand in faulty[:MOST_HANDS_SEARCHED]}
    repairs = {number: of_hand for number, of_hand in found.items() if of_hand}
    if not repairs:
        return game
    knock_on = _consequent_findings(game, {number: of_hand[0] for number, of_hand in repairs.items()})
    # Each finding that a slip explains, and what takes its place.
    instead: dict[Finding, Finding | None] = {}
    for number, of_hand in repairs.items():
        hand = game.hand_numbered(number)
        explained = [finding for finding in hand.findings if is_about_cards(finding, hand)]
        instead |= dict.fromkeys([*explained, *knock_on[number]])
        instead[explained[0]] = _merged_finding(hand, explained, knock_on[number], of_hand)
    findings = [kept for finding in game.findings if (kept := instead.get(finding, finding))]
    by_hand: dict[int, list[Finding]] = {}
    for finding in findings:
        by_hand.setdefault(finding.hand, []).append(finding)
    hands = tuple(hand._replace(findings=tuple(by_hand.get(hand.number, ()))) for hand in game.hands)
    return game._replace(hands=hands, findings=tuple(findings))


def with_likeliest_fixes(game: JudgedGame) -> JudgedGame | None:
    """The game as it would be if each finding's first repair were made, if any has one."""
    repairs = {finding.hand: finding.repairs[0] for finding in game.findings if finding.repairs}
    return _repaired(game, repairs) if repairs else None


def _repaired(game: JudgedGame, repairs: Mapping[int, Repair]) -> JudgedGame:
    replacements: Replacements = {}
    for number, repair in repairs.items():
        replacements |= HandEditor(game, game.hand_numbered(number)).apply(repair.edit)[0]
    events = with_replacements(game.events, range(len(game.events)), replacements)
    return judge(Timeline.of(game.timeline.game, events), game.what_if)


def _consequent_findings(game: JudgedGame, repairs: Mapping[int, Repair]) -> dict[int, list[Finding]]:
    """The later findings that each hand's repair would clear too.

    A slip that changes who won a trick makes an honest pad look wrong, then or hands later.
    """
    by_hand: dict[int, list[Finding]] = {number: [] for number in repairs}
    first = min(repairs)
    later = [finding for finding in game.findings if finding.code in _FOLLOW_FROM_THE_SCORE and finding.hand >= first]
    if later:
        remaining = {_finding_key(finding) for finding in _repaired(game, repairs).findings}
        for finding in later:
            if _finding_key(finding) not in remaining:
                by_hand[max(number for number in repairs if number <= finding.hand)].append(finding)
    return by_hand


def _finding_key(finding: Finding) -> tuple[Code, int, int | None]:
    return finding.code, finding.hand, finding.mismatch.side if finding.mismatch else None


def _merged_finding(
    hand: JudgedHand, explained: list[Finding], knock_on: list[Finding], repairs: list[Repair]
) -> Finding:
    first, otherwise = explained[0], (*explained, *knock_on)
    if len(otherwise) == 1:
        return first._replace(repairs=tuple(repairs))
    is_one_offender = all(finding.code in FALSE_VOIDS and finding.seat == first.seat for finding in otherwise)
    has_one_finding_of_its_own = len([finding for finding in otherwise if finding.hand == hand.number]) == 1
    if is_one_offender or has_one_finding_of_its_own:
        evidence = sorted({index for finding in explained for index in finding.evidence})
        return first._replace(evidence=tuple(evidence), repairs=tuple(repairs), otherwise=otherwise)
    index = repairs[0].event_index
    trick = hand.moves.trick_of(index) if hand.moves.card_indexes and index >= hand.moves.card_indexes[0] else None
    return Finding(
        Code.MISRECORDED, hand.number, index, faults.Misrecorded(), trick, None, (), tuple(repairs), otherwise
    )
