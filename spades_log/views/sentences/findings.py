"""One finding's sentences, shared by the audit, the replay and the page."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.audit.audit import Audit
from spades_log.messages.audience import Audience
from spades_log.messages.findings import describe_finding
from spades_log.messages.repairs import RepairMessage, describe_repair
from spades_log.referee.findings import FALSE_VOIDS, Code, Finding
from spades_log.referee.reneges import is_penalised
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
    # For a revoke that has had no penalty, whose it is.
    reneger: str | None = None
    # Its deal was thrown in.
    is_thrown_in: bool = False


def for_players(finding: Finding, audit: Audit) -> FindingText:
    game = audit.game
    audience = replay_audience(finding, game, audit.audience)
    details = list(audit.explanations[finding].sentences) if finding in audit.explanations else []
    if _was_penalised(finding, game):
        details.append("The table agreed a penalty in this hand.")
    repairs = [
        (repair.message, None if repair.is_masked or repair.doubt else f"fix {repair.whole_fix}")
        for _, repair in _repairs_to_offer(finding, game, audience)
    ]
    place, message = finding_place(finding, game, audience), describe_finding(finding, game, audience)
    due = _next_to_penalise(finding, game)
    reneger = game.player_of(due) if due else None
    is_thrown_in = due is not None and due.event_index in game.hand_numbered(due.hand).thrown_in_deals
    return FindingText(finding.hand, place, message.full, details, repairs, reneger, is_thrown_in)


def finding_place(finding: Finding, game: JudgedGame, audience: Audience = Audience.AUDITOR) -> str:
    hand = f"Hand {finding.hand}" if finding.hand else "Before the first hand"
    trick = f", trick {finding.trick}" if finding.trick else ""
    if audience is not Audience.AUDITOR:
        return hand + trick
    return f"{hand}{trick} ({game.timeline.origin.unit} {game.line_of(finding)})"


def replay_audience(finding: Finding, game: JudgedGame, usual: Audience = Audience.AUDITOR) -> Audience:
    """Whom to word a finding for. A replay may be on the table's screen while that hand is still being played."""
    if game.open_hand is not None and finding.hand == game.open_hand.number:
        return Audience.TABLE
    return usual


def replayed_message(finding: Finding, game: JudgedGame) -> str:
    return describe_finding(finding, game, replay_audience(finding, game)).full


def finding_details(finding: Finding, audit: Audit) -> list[str]:
    game, details = audit.game, []
    cited = game.lines_of(describe_finding(finding, game).cites)
    uncited = [line for line in game.lines_of(finding.evidence) if line not in cited]
    if uncited:
        details.append(f"See {_lines_named(uncited, game)}.")
    if finding in audit.explanations:
        details += audit.explanations[finding].sentences
    if _was_penalised(finding, game):
        details.append("The table agreed a penalty in this hand.")
    repairs = repair_sentences(finding, game, Audience.AUDITOR)
    details += repairs
    if repairs and finding.otherwise:
        lines = _lines_named(sorted({game.line_of(other) for other in finding.otherwise}), game)
        details.append(f"It shows in {len(finding.otherwise)} places ({lines}). The first fix clears them all.")
    return details


def _next_to_penalise(finding: Finding, game: JudgedGame) -> Finding | None:
    """The first revoke with no penalty, of those that the finding stands for.

    What looks like one mistyped card is offered none, until the table has shown otherwise by giving one.
    """
    revokes = [each for each in finding.otherwise or [finding] if each.code is Code.REVOKE]
    unpenalised = [each for each in revokes if not _was_penalised(each, game)]
    if finding.code is Code.MISRECORDED and unpenalised == revokes:
        return None
    return next(iter(unpenalised), None)


def _was_penalised(finding: Finding, game: JudgedGame) -> bool:
    """Whether the table penalised this revoke or spade lead, and so has settled that it was no typo."""
    if finding.code not in FALSE_VOIDS or finding.seat is None:
        return False
    return is_penalised(game, game.hand_numbered(finding.hand), finding.event_index)


def _repairs_to_offer(finding: Finding, game: JudgedGame, audience: Audience) -> list[tuple[Repair, RepairMessage]]:
    if not finding.repairs or _was_penalised(finding, game):
        return []
    hand = game.hand_numbered(finding.hand)
    if audience is Audience.TABLE and would_give_a_card_away(hand):
        return []
    return [(repair, describe_repair(repair, game, hand, audience)) for repair in finding.repairs]


def repair_sentences(finding: Finding, game: JudgedGame, audience: Audience) -> list[str]:
    sentences: list[str] = []
    for repair, message in _repairs_to_offer(finding, game, audience):
        opening = "Or if" if sentences else "Everything fits if"
        sentence = f"{opening} {message.condition} ({_lines_named(game.lines_of(repair.place), game)})."
        sentences.append(" ".join(part for part in (sentence, message.doubt, f"Fix: {message.whole_fix}") if part))
    return sentences


def amend_example(audit: Audit) -> str | None:
    """The command that makes the first fix on offer."""
    game, logged = audit.game, audit.logged
    unsettled = (finding for finding in game.findings if finding.repairs and not _was_penalised(finding, game))
    finding = next(unsettled, None)
    if finding is None or logged.file == "-":
        return None
    fix = describe_repair(finding.repairs[0], game, game.hand_numbered(finding.hand)).whole_fix
    which = "" if logged.lines[0] == 1 else f" --game {typed_argument(game.id)}"
    words = " ".join(typed_argument(word) for word in fix.split())
    return f"spades-log amend {typed_argument(logged.file)}{which} {words}"


def _lines_named(lines: Sequence[int], game: JudgedGame) -> str:
    unit = game.timeline.origin.unit
    return f"{plural(len(lines), unit, unit + 's')} {listed(lines)}"
