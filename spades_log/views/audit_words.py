"""An audit's sentences, shared by the terminal and the page."""

from itertools import groupby

from spades_log.audit import Audit
from spades_log.dispute.house_rules import in_words
from spades_log.game.findings import Finding
from spades_log.game.record import GameRecord
from spades_log.game.rules import show_options
from spades_log.game.words import counted, listed
from spades_log.log.amendments import UNDO
from spades_log.record.replies import describe, result

_UNCHECKED = {
    "tally": "a tally only, so just the score was checked",
    "tricks": "some cards unrecorded, so a revoke could have gone unseen",
    "cards": "no full record of the cards held, so the plays were checked against each other",
}


def verdict(record: GameRecord) -> str:
    if not record.findings:
        return f"No findings. {result(record)}"
    hands = sorted({finding.hand for finding in record.findings})
    return f"{counted(len(record.findings), 'finding')}, in {hands_named(hands)}. {result(record)}"


def about(record: GameRecord) -> str:
    rules = show_options(record.game.rules or {})
    parts = [
        record.seating.title,
        record.game.date,
        f"game {record.game.id}",
        rules and f"house rules {' '.join(rules)}",
    ]
    if record.what_if:
        parts.append(f"as if played with {' '.join(show_options(record.what_if))}")
    return " · ".join(str(part) for part in parts if part)


def hands_named(numbers: list[int]) -> str:
    """`hand 2`, `hands 2 and 5`, `hands 1 to 12`."""
    parts: list[object] = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return f"{'hands' if len(numbers) > 1 else 'hand'} {listed(parts)}"


def finding_place(finding: Finding, record: GameRecord) -> str:
    hand = f"Hand {finding.hand}" if finding.hand else "Before the first hand"
    trick = f", trick {finding.trick}" if finding.trick else ""
    return f"{hand}{trick} ({record.timeline.unit} {finding.line})"


def finding_details(finding: Finding, record: GameRecord) -> list[str]:
    unit = record.timeline.unit
    unsaid = [
        line
        for line in finding.evidence
        if f"({unit} {line})" not in finding.message and f"at {unit} {line}." not in finding.message
    ]
    evidence = [f"See {unit}{'s' * (len(unsaid) > 1)} {listed(unsaid)}."] if unsaid else []
    return [*evidence, *(finding.mismatch.explanation if finding.mismatch else ())]


def fitting_rules(audit: Audit) -> list[str]:
    return [
        f"This pad is right if {in_words(choice)}: " + " ".join(f"--rule {rule}" for rule in show_options(choice))
        for choice in audit.rules_that_fit
    ]


def corrections(audit: Audit) -> list[str]:
    logged = audit.logged
    amendments = logged.amendments()
    # One typed correction can be many amendments, and they share their time.
    typed = groupby(amendments, lambda pair: (pair[1].at or pair[0], pair[1].reason))
    said, undos = [], 0
    for (_, reason), group in typed:
        number, amend = next(group)
        if reason == UNDO:
            undos += 1
        elif amend.at and reason:
            said.append(f"Line {logged.lines[number - 1]}: {reason}")
        else:
            old = f"line {logged.lines[amend.replaces - 1]} ({describe([logged.events[amend.replaces - 1]])})"
            change = f"becomes {describe(amend.events)}" if amend.events else "is struck out"
            said.append(f"Line {logged.lines[number - 1]}: {old} {change}" + (f": {reason}" if reason else "."))
    return said + [f"{counted(undos, 'undo')} at the table."] * bool(undos)


def unproven(record: GameRecord) -> list[str]:
    by_detail: dict[str, list[int]] = {detail: [] for detail in (*_UNCHECKED, "full")}
    muddled = []
    for hand in record.hands:
        if hand.scores:
            by_detail[hand.hand.detail].append(hand.number)
        if hand.hand.tricks.sure_tricks is not None:
            muddled.append(hand.number)
    groups = [(by_detail[detail], words) for detail, words in _UNCHECKED.items()]
    groups.append((muddled, "a doubled or missing card, so the later cards prove nothing"))
    unscored = [hand.number for hand in record.hands[:-1] if not hand.scores and not hand.after_end]
    if any(hand.pad for hand in record.hands):
        groups.append((unscored, "no score, so the pad's next total was taken on trust if one hand could explain it"))
    return [
        f"{hands_named(hands).capitalize()} {'have' if hands[1:] else 'has'} {words}."
        for hands, words in groups
        if hands
    ]
