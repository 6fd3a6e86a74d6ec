"""What the recorder says back. Everyone at the table reads it, so it gives away no unplayed card."""

from collections.abc import Sequence
from typing import NamedTuple

from spades_log.messages.audience import Audience
from spades_log.messages.findings import describe_finding
from spades_log.messages.scores import describe_result, describe_totals
from spades_log.messages.sides import winner_in_words
from spades_log.referee.findings import Finding
from spades_log.referee.pad_result import agreed_end
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.text import listed


class Reply(NamedTuple):
    said: Sequence[str] = ()
    # The findings that the entry brought, and each in words.
    findings: Sequence[Finding] = ()
    warnings: Sequence[str] = ()
    # How the game came out, if the entry ended it.
    game_over: str | None = None
    # The pad has just ended the game and the true score has not: whether its result stands is for the table to say.
    question: str | None = None
    # What had to be done to the file, or is amiss with it.
    notices: Sequence[str] = ()


def reply_for(said: Sequence[str], findings: Sequence[Finding], before: JudgedGame, after: JudgedGame) -> Reply:
    game_over = f"Game over. {describe_result(after)}" if after.finished and not before.finished else None
    return Reply(said, findings, _warnings(findings, after), game_over, _question(before, after))


def _question(before: JudgedGame, after: JudgedGame) -> str | None:
    end = agreed_end(after)
    if end is None or before.finished or (len(before.hands) == len(after.hands) and agreed_end(before) == end):
        return None
    return f"By the pad {end.winner} has won, but by the hands nobody has. Does the pad's result stand"


def hand_result(game: JudgedGame, hand: JudgedHand) -> str:
    scores = dict(zip(game.seating.side_names, hand.scores or (), strict=False))
    points = ", ".join(f"{name} {score.points:+}" for name, score in scores.items())
    sentences = [f"Hand {hand.number}: {points}."]
    tricks = [hand.tricks_of(side) for side in game.seating.sides]
    if hand.moves.left_to_pad and None not in tricks:
        sentences.append(f"So the tricks were {listed(tricks)}.")
    for name, score in scores.items():
        if score.penalties:
            sentences.append(f"{name} loses {-score.penalty_points} for bags.")
    sentences.append(f"Score: {describe_totals(game)}.")
    return " ".join(sentences)


def score_change(before: JudgedGame, after: JudgedGame) -> str | None:
    """What a correction did to the score and the result, if anything."""
    if before.seating.sides != after.seating.sides:
        return f"The score is now: {describe_totals(after)}."
    old, new = before.standing, after.standing
    names = list(enumerate(after.seating.side_names))
    totals = [
        f"{name} {old.totals[side]} → {new.totals[side]}"
        for side, name in names
        if old.totals[side] != new.totals[side]
    ]
    bags = [
        f"bags for {name} {old.bags[side]} → {new.bags[side]}"
        for side, name in names
        if old.bags[side] != new.bags[side]
    ]
    sentences = []
    if totals or bags:
        sentences.append(f"The score changes: {', '.join(totals + bags)}.")
    if after.is_winner_in_doubt != before.is_winner_in_doubt or (after.is_winner_in_doubt and sentences):
        sentences.append(describe_result(after))
    elif before.winner != after.winner:
        sentences.append(f"{winner_in_words(after)} now wins." if after.winner_name else "The game is not over now.")
    return " ".join(sentences) or None


def _warnings(findings: Sequence[Finding], game: JudgedGame) -> list[str]:
    explanations = {}
    if any(finding.mismatch for finding in findings):
        from spades_log.audit.explain import explain_mismatches

        explanations = explain_mismatches(game)
    warnings = []
    for finding in findings:
        gist = explanations[finding].gist if finding in explanations else []
        warnings.append(" ".join([describe_finding(finding, game, Audience.TABLE).full, *gist]))
    return warnings
