"""One game's audit in a terminal: the verdict first, then the evidence."""

from collections.abc import Iterable, Iterator, Sequence

from spades_log.audit.audit import Audit
from spades_log.messages.findings import describe_finding
from spades_log.messages.scores import counts_in_question
from spades_log.text import fold
from spades_log.views.score_sheet import ScoreSheet, footnotes, score_sheet, sheet_grid
from spades_log.views.sentences import audit as audit_words
from spades_log.views.sentences import findings as finding_words
from spades_log.views.terminal.output import Paragraph, print_grid, print_line, print_text

# A plain string is one line that is never wrapped.
Block = str | Paragraph | ScoreSheet


def print_blocks(blocks: Iterable[Block]) -> None:
    for block in blocks:
        if isinstance(block, str):
            print_line(block)
        elif isinstance(block, Paragraph):
            print_text(block.text, block.style, block.indent)
        else:
            print_grid(sheet_grid(block))


def brief_report(audit: Audit) -> Iterator[Block]:
    yield f"{audit.game.id}: {audit_words.verdict(audit.game)}"
    if audit.game.findings:
        yield Paragraph(f"In {audit.logged.file}", "dim", indent=2)
        yield from _findings(audit)


def full_report(audit: Audit) -> Iterator[Block]:
    game = audit.game
    yield Paragraph(audit_words.verdict(game), "bold red" if game.findings else "bold green")
    yield Paragraph(audit_words.about(game), "dim")
    if game.hands:
        yield ""
        yield score_sheet(game)
    if notes := footnotes(game):
        yield ""
        yield from (Paragraph(note) for note in notes)
    if game.findings:
        yield ""
        yield Paragraph("What is wrong", "bold")
        yield from _findings(audit)
    yield from _section("Corrections", audit_words.corrections(audit))
    yield from _section("What could not be checked", audit_words.unproven(game))


def _findings(audit: Audit) -> Iterator[Block]:
    game = audit.game
    for finding in game.findings:
        yield Paragraph(
            f"{finding_words.finding_place(finding, game)}: {describe_finding(finding, game).full}", indent=2
        )
        for detail in finding_words.finding_details(finding, audit):
            yield Paragraph(detail, indent=4)
    if example := finding_words.amend_example(audit):
        yield Paragraph("If the table agrees that it was a slip, make its fix like this:", indent=2)
        yield f"    {example}"
    if audit.consequence:
        yield Paragraph(audit.consequence, "bold", indent=2)
    yield from (Paragraph(reading, indent=2) for reading in audit_words.readings(game))
    for hand, name in counts_in_question(game):
        if audit.logged.origin.is_sheet:
            how = f"write {name}'s tricks for hand {hand} in the sheet."
        else:
            whose = fold(name) if name.isalnum() else f'"{fold(name)}"'
            how = f"amend it with: hand {hand} tally {whose} TRICKS"
        yield Paragraph(f"If anyone remembers, {how}", indent=4)
    for fitting in audit_words.fitting_rules(audit):
        yield Paragraph(fitting, indent=2)
    if audit.rules_that_fit:
        keep = "import" if audit.logged.origin.is_sheet else "amend"
        yield Paragraph(f"Add that to audit to see the game played so, or to {keep} to keep it.", indent=4)


def _section(title: str, sentences: Sequence[str]) -> Iterator[Block]:
    if sentences:
        yield ""
        yield Paragraph(title, "bold")
        yield from (Paragraph(sentence, indent=2) for sentence in sentences)
