"""One finding's sentences, shared by the audit, the replay and the page."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.audit.audit import Audit
from spades_log.messages.findings import describe_finding
from spades_log.messages.repairs import RepairWording, repair_wording
from spades_log.referee.findings import FALSE_VOIDS, Finding
from spades_log.referee.results import JudgedGame
from spades_log.repair.edits import Repair
from spades_log.repair.search import would_give_a_card_away
from spades_log.text import listed, plural, typed_argument


class FindingText(NamedTuple):
    """A finding for a page: no lines, and nothing to type."""

    hand: int
    place: str
    message: str
    details: Sequence[str]
    # Each repair in words, and the line that makes it, if it is sure which cards it needs.
    repairs: Sequence[tuple[str, str | None]]


def for_players(finding: Finding, audit: Audit) -> FindingText:
    game = audit.game
    at_table = is_in_play(finding, game)
    details = list(audit.explanations[finding].sentences) if finding in audit.explanations else []
    if _was_penalised(finding, game):
        details.append("The table agreed a penalty in this hand.")
    repairs = [
        (wording.message, None if wording.hides_cards or wording.doubt else f"fix {wording.whole_fix}")
        for _, wording in _repairs_to_offer(finding, game, at_table)
    ]
    return FindingText(finding.hand, finding_place(finding, game), replayed_message(finding, game), details, repairs)


def finding_place(finding: Finding, game: JudgedGame) -> str:
    hand = f"Hand {finding.hand}" if finding.hand else "Before the first hand"
    trick = f", trick {finding.trick}" if finding.trick else ""
    if game.timeline.origin.is_unseen:
        return hand + trick
    return f"{hand}{trick} ({game.timeline.origin.unit} {game.line_of(finding)})"


def is_in_play(finding: Finding, game: JudgedGame) -> bool:
    """A replay may be on the table's screen, so it keeps the unplayed cards of such a hand hidden."""
    return game.open_hand is not None and finding.hand == game.open_hand.number


def replayed_message(finding: Finding, game: JudgedGame) -> str:
    wording = describe_finding(finding, game)
    return wording.discreet if is_in_play(finding, game) else wording.full


def finding_details(finding: Finding, audit: Audit, at_table: bool = False) -> list[str]:
    game, details = audit.game, []
    cited = game.lines_of(describe_finding(finding, game).cites)
    uncited = [line for line in game.lines_of(finding.evidence) if line not in cited]
    if uncited and not at_table:
        details.append(f"See {_lines_named(uncited, game)}.")
    if finding in audit.explanations:
        details += audit.explanations[finding].sentences
    if _was_penalised(finding, game):
        details.append("The table agreed a penalty in this hand.")
    repairs = repair_sentences(finding, game, at_table)
    details += repairs
    if repairs and finding.otherwise:
        lines = _lines_named(sorted({game.line_of(other) for other in finding.otherwise}), game)
        details.append(f"This stands for {len(finding.otherwise)} findings ({lines}). The first fix clears them all.")
    return details


def _was_penalised(finding: Finding, game: JudgedGame) -> bool:
    """The table has then settled that it was no typo."""
    if finding.code not in FALSE_VOIDS or finding.seat is None:
        return False
    side = game.seating.side_of[finding.seat]
    against = [each.event for each in game.hand_numbered(finding.hand).adjustments if each.side == side]
    return any(penalty.set or penalty.tricks < 0 or penalty.points < 0 for penalty in against)


def _repairs_to_offer(finding: Finding, game: JudgedGame, at_table: bool) -> list[tuple[Repair, RepairWording]]:
    if not finding.repairs or _was_penalised(finding, game):
        return []
    hand = game.hand_numbered(finding.hand)
    if at_table and would_give_a_card_away(hand):
        return []
    return [(repair, repair_wording(repair, game, hand, at_table)) for repair in finding.repairs]


def repair_sentences(finding: Finding, game: JudgedGame, at_table: bool) -> list[str]:
    sentences: list[str] = []
    for repair, wording in _repairs_to_offer(finding, game, at_table):
        opening = "Or if" if sentences else "Everything fits if"
        sentence = f"{opening} {wording.condition} ({_lines_named(game.lines_of(repair.place), game)})."
        sentences.append(" ".join(part for part in (sentence, wording.doubt, f"Fix: {wording.whole_fix}") if part))
    return sentences


def amend_example(audit: Audit) -> str | None:
    """The command that makes the first fix on offer."""
    game, logged = audit.game, audit.logged
    unsettled = (finding for finding in game.findings if finding.repairs and not _was_penalised(finding, game))
    finding = next(unsettled, None)
    if finding is None or logged.file == "-":
        return None
    fix = repair_wording(finding.repairs[0], game, game.hand_numbered(finding.hand)).whole_fix
    which = "" if logged.lines[0] == 1 else f" --game {typed_argument(game.id)}"
    words = " ".join(typed_argument(word) for word in fix.split())
    return f"spades-log amend {typed_argument(logged.file)}{which} {words}"


def _lines_named(lines: Sequence[int], game: JudgedGame) -> str:
    unit = game.timeline.origin.unit
    return f"{plural(len(lines), unit, unit + 's')} {listed(lines)}"
