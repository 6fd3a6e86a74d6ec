"""The audit in a terminal: the verdict first, then the evidence."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from spades_log.audit import Audit
from spades_log.game.words import counted
from spades_log.views import audit_words
from spades_log.views.terminal import safe, say, show, write

_SHOWN_IN_FULL = 3


def show_audits(audits: Iterator[Audit], in_full: bool) -> None:
    """A few games get the whole report. More get a line each, and their findings."""
    first = list(islice(audits, _SHOWN_IN_FULL + 1))
    in_full = in_full or len(first) <= _SHOWN_IN_FULL
    games = with_findings = 0
    for audit in chain(first, audits):
        if in_full:
            write("\n\n" * bool(games))
            _full_report(audit)
        else:
            write(safe(f"{audit.record.game.id}: {audit_words.verdict(audit.record)}") + "\n")
            if audit.record.findings:
                say(f"In {audit.logged.file}", "dim", indent=2)
                _findings(audit, indent=2)
        games += 1
        with_findings += bool(audit.record.findings)
    if games > 1:
        say()
        hint = "" if in_full else " For score sheets, add --game ID or --full."
        say(f"{counted(games, 'game')}, {with_findings or 'none'} with findings.{hint}", "bold")


def _full_report(audit: Audit) -> None:
    from spades_log.views.score_sheet import footnotes, score_sheet

    record = audit.record
    say(audit_words.verdict(record), "bold red" if record.findings else "bold green")
    say(audit_words.about(record), "dim")
    if record.hands:
        say()
        show(score_sheet(record))
    _section("", footnotes(record))
    if record.findings:
        say()
        say("Findings", "bold")
        _findings(audit, indent=2)
    _section("Corrections", audit_words.corrections(audit))
    _section("What the log could not prove", audit_words.unproven(record))


def _findings(audit: Audit, indent: int) -> None:
    record = audit.record
    for finding in record.findings:
        say(f"{audit_words.finding_place(finding, record)}: {finding.message}", indent=indent)
        for detail in audit_words.finding_details(finding, record):
            say(detail, indent=indent + 2)
    if audit.consequence:
        say(audit.consequence, "bold", indent)
    for fitting in audit_words.fitting_rules(audit):
        say(fitting, indent=indent)
    if audit.rules_that_fit:
        keep = "amend" if audit.logged.unit == "line" else "import"
        say(f"Add that to audit to see the game played so, or to {keep} to keep it.", indent=indent + 2)


def _section(title: str, sentences: Iterable[str]) -> None:
    for number, sentence in enumerate(sentences):
        if not number:
            say()
            if title:
                say(title, "bold")
        say(sentence, indent=2 * bool(title))
