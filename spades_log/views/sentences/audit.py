"""An audit's sentences, shared by the terminal and the page."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from spades_log.audit.audit import Audit
from spades_log.audit.rule_search import describe_choice
from spades_log.game.rules.options import Options, format_options
from spades_log.log.events import NEWER_FORMAT, Amend
from spades_log.log.marks import MISSING, entry_of, has_mark, unchecked_columns
from spades_log.log.reader import LoggedGame
from spades_log.log.timeline import UNDO, amendments_in, changes_not_undone
from spades_log.messages.audience import Audience
from spades_log.messages.events import describe_events
from spades_log.messages.scores import describe_reading, describe_result, describe_slips, describe_totals
from spades_log.referee.findings import Code
from spades_log.referee.pad.mistakes import MANY_SLIPS
from spades_log.referee.reneges import is_confirmed
from spades_log.referee.results import JudgedGame
from spades_log.repair.merge import with_likeliest_fixes
from spades_log.text import counted, listed, plural, quoted
from spades_log.views.sentences.rules import rules_changed

_UNCHECKED = {
    "pad": "no count of tricks, so the score was checked against every count that there could have been",
    "tally": "a tally only, so just the score was checked",
    "tricks": "some cards unrecorded, so a revoke could have gone unseen",
    "cards": "no full record of the cards held, so the plays were checked against each other",
}
_MOST_OTHER_TOTALS = 2
_OUT_OF_STEP = "a doubled or missing card, so the later cards prove nothing"
_NIL_ON_TRUST = "a Nil with no count. If it was scored the wrong way, the pad may still add up"
_OPEN = "tricks that the pad does not settle, so they are in no statistic"
_UNSCORED = "no score here, and the pad is not blamed for a total that counts it"


def verdict(game: JudgedGame) -> str:
    """Whether anything is wrong, and where; and then the result."""
    result = describe_result(game)
    if not game.findings:
        return f"{_all_is_well(game)} {result}".strip()
    mended = with_likeliest_fixes(game)
    if mended and describe_result(mended) != result:
        return f"{_what_is_wrong(game)} As it stands: {result} If it was a typo: {describe_result(mended)}"
    return f"{_what_is_wrong(game)} {result}"


def _all_is_well(game: JudgedGame) -> str:
    """As much as was checked, and no more. Empty where there was nothing to check."""
    if gaps := _gaps_in_the_sheet(game):
        return f"Nothing wrong was found, but {listed(gaps)}."
    scored = [hand for hand in game.hands if hand.scores]
    if not scored:
        return ""
    # With no count of tricks, a slip can hide in a pad that adds up.
    return "The pad adds up." if any(hand.moves.detail == "pad" for hand in scored) else "Every score is right."


def _what_is_wrong(game: JudgedGame) -> str:
    reneged: dict[str, list[int]] = {}
    wrong_pad, to_check = [], []
    for finding in game.findings:
        if finding.code is Code.REVOKE and is_confirmed(game, finding):
            reneged.setdefault(game.player_of(finding) or "", []).append(finding.hand)
        elif finding.code is Code.SCORE_MISMATCH:
            wrong_pad.append(finding.hand)
        else:
            to_check.append(finding.hand)
    sentences = [f"{name} reneged {_where(hands)}." for name, hands in reneged.items()]
    if wrong_pad:
        mismatches = [finding.mismatch for finding in game.findings if finding.mismatch]
        is_certain = all(each.is_certain for each in mismatches) and not game.is_winner_in_doubt
        sentences.append(f"The pad goes wrong{'' if is_certain else ', most likely'} {_where(wrong_pad)}.")
    if to_check:
        sentences.append(f"Something needs checking {_where(to_check)}.")
    return " ".join(sentences)


def _where(hands: Iterable[int]) -> str:
    numbers = sorted(set(hands))
    places = ["before the first hand"] if 0 in numbers else []
    if played := [number for number in numbers if number]:
        places.append(f"in {hands_named(played)}")
    return listed(places)


def _gaps_in_the_sheet(game: JudgedGame) -> list[str]:
    gaps = []
    if headings := unchecked_columns(game.timeline.game):
        columns = plural(len(headings), "column", "columns")
        gaps.append(f"the sheet's {columns} {listed(map(quoted, headings))} went unchecked")
    if missing := _missing_hands(game):
        gaps.append(f"{hands_named(missing)} {plural(len(missing), 'is', 'are')} missing from the sheet")
    return gaps


def _missing_hands(game: JudgedGame) -> list[int]:
    return [hand.number for hand in game.hands if has_mark(game.events[hand.span.start], MISSING) and not hand.scores]


def about(game: JudgedGame, audience: Audience = Audience.AUDITOR) -> str:
    event = game.timeline.game
    parts = [game.seating.title]
    if event.date:
        parts.append(str(event.date))
    if audience is not Audience.AUDITOR:
        return " · ".join([*parts, *rules_changed(game.setup)])
    parts.append(f"game {event.id}")
    if event.rules:
        parts.append(f"house rules {' '.join(format_options(event.rules))}")
    if game.what_if:
        parts.append(f"as if played with {' '.join(format_options(game.what_if))}")
    return " · ".join(parts)


def hands_named(numbers: Sequence[int]) -> str:
    """Name hands by number: `hand 2`, `hands 2 and 5`, `hands 1 to 12`."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    parts: list[object] = []
    for run in runs:
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return f"{plural(len(numbers), 'hand', 'hands')} {listed(parts)}"


def readings(game: JudgedGame) -> list[str]:
    """What each reading of a pad with no tricks supposes, where more than one remains."""
    if game.took_likeliest:
        return []
    if rivals := game.rival_readings:
        return [f"If {describe_slips(each)}: {describe_reading(each)}" for each in (game, *rivals)]
    others = [each for each in game.other_readings if each.standing.totals != game.standing.totals]
    return [
        f"The totals could also be {describe_totals(each)}, if {describe_slips(each)}."
        for each in others[:_MOST_OTHER_TOTALS]
    ]


def fitting_rules(audit: Audit) -> list[str]:
    sentences = []
    for choice in audit.rules_that_fit:
        flags = " ".join(f"--rule {option}" for option in format_options(choice))
        sentences.append(f"This pad is right if {describe_choice(choice)}: {flags}")
    return sentences


def fitting_rules_in_words(audit: Audit) -> list[tuple[str, Options]]:
    return [
        (f"Do you play that {describe_choice(choice)}? Then the pad is right.", choice)
        for choice in audit.rules_that_fit
    ]


def corrections(audit: Audit) -> list[str]:
    def typed_as(numbered: tuple[int, Amend]) -> object:
        """A key that groups the amendments of one typed correction, which can be many."""
        number, amend = numbered
        return entry_of(amend) or number, amend.reason

    numbered = [(number, amend) for number, amend in amendments_in(audit.logged.events) if amend.reason != NEWER_FORMAT]
    if not numbered:
        return []
    sentences, undos = [], 0
    standing = {change.number for change in changes_not_undone(audit.logged.events)}
    for _, amendments in groupby(numbered, typed_as):
        number, amend = next(amendments)
        if amend.reason == UNDO:
            undos += 1
        else:
            taken_back = "" if number in standing else " It was taken back."
            if audit.audience is not Audience.AUDITOR:
                sentences.append(f"Corrected: {_correction_for_players(amend, audit.logged)}{taken_back}")
            else:
                line = audit.logged.lines[number - 1]
                sentences.append(f"Line {line}: {_correction(amend, audit.logged)}{taken_back}")
    if undos:
        sentences.append(f"{counted(undos, 'undo')} at the table.")
    return sentences


def unproven(game: JudgedGame) -> list[str]:
    hands_by_gap = {
        gap: [hand.number for hand in game.hands if hand.scores and hand.moves.detail == detail]
        for detail, gap in _UNCHECKED.items()
    }
    hands_by_gap[_NIL_ON_TRUST] = [
        hand.number
        for hand in game.hands
        if hand.moves.detail == "pad" and any(score.outcome.nils for score in hand.scores or ())
    ]
    hands_by_gap[_OUT_OF_STEP] = [hand.number for hand in game.hands if hand.moves.sure_tricks is not None]
    hands_by_gap[_OPEN] = [
        hand.number for hand in game.hands if hand.scores and None in map(hand.tricks_of, game.seating.sides)
    ]
    if any(hand.pad for hand in game.hands):
        hands_by_gap[_UNSCORED] = [hand.number for hand in game.hands[:-1] if not hand.scores and not hand.after_end]
    sentences = [f"{gap[0].upper()}{gap[1:]}." for gap in _gaps_in_the_sheet(game)]
    if game.is_result_only and game.winner is not None and game.standing.lead(game.winner) < 0:
        sentences.append(f"{game.winner_name} is named as the winner, but has the lower score.")
    if len(game.slips) >= MANY_SLIPS:
        sentences.append("With so many slips, other readings of the pad may fit too. Check the house rules.")
    return sentences + [
        f"{hands_named(hands).capitalize()} {plural(len(hands), 'has', 'have')} {gap}."
        for gap, hands in hands_by_gap.items()
        if hands
    ]


def _correction(amend: Amend, logged: LoggedGame) -> str:
    # A recorder's reason says all.
    if entry_of(amend) and amend.reason:
        return amend.reason
    old = f"line {logged.lines[amend.replaces - 1]} ({describe_events([logged.events[amend.replaces - 1]])})"
    change = f"becomes {describe_events(amend.events)}" if amend.events else "is struck out"
    return f"{old} {change}: {amend.reason}" if amend.reason else f"{old} {change}."


def _correction_for_players(amend: Amend, logged: LoggedGame) -> str:
    if amend.replaces == 1:
        return "the rules, or a name."
    if entry_of(amend) and amend.reason:
        return amend.reason
    change = f"becomes {describe_events(amend.events)}" if amend.events else "is struck out"
    return f"{describe_events([logged.events[amend.replaces - 1]])} {change}" + (
        f": {amend.reason}" if amend.reason else "."
    )
