"""A wrong figure in players' words: the working, the likely slip, and what came of it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from spades_log.audit.causes import Cause, likely_causes
from spades_log.messages.scores import describe_margin, working
from spades_log.referee.faults import Mismatch
from spades_log.referee.findings import Finding
from spades_log.referee.pad_result import pad_winners
from spades_log.referee.results import JudgedGame
from spades_log.text import listed


class Explanation(NamedTuple):
    causes: list[str]
    # The hand's working and the likeliest slip; and then the other slips, and what became of the error.
    gist: list[str]
    details: list[str]

    @property
    def sentences(self) -> list[str]:
        return self.gist + self.details


def explain_mismatches(game: JudgedGame) -> dict[Finding, Explanation]:
    by_hand: dict[int, list[Mismatch]] = defaultdict(list)
    for finding in game.findings:
        if finding.mismatch:
            by_hand[finding.hand] += [each.mismatch for each in finding.otherwise or [finding] if each.mismatch]
    return {
        finding: _explain(game, finding.hand, finding.mismatch, by_hand[finding.hand])
        for finding in game.findings
        if finding.mismatch
    }


def consequence(game: JudgedGame) -> str | None:
    """Whether going by the pad changes who wins, or when. A wrong count of bags alone can't."""
    if not any(finding.mismatch and finding.mismatch.field != "bags" for finding in game.findings):
        return None
    sentence = _consequence(game)
    return f"On the likeliest reading, {sentence[0].lower()}{sentence[1:]}" if game.rival_readings else sentence


def _consequence(game: JudgedGame) -> str:
    names, winner = game.seating.side_names, game.standing.winner
    by_pad = _pad_result(game)
    if winner is None:
        if by_pad is None:
            return "The error has not decided the game."
        side, hand = by_pad
        return f"It ended the game too early: the pad has {names[side]} winning in hand {hand}, but nobody had won."
    ended = max(hand.number for hand in game.hands if hand.scores)
    truth = f"{names[winner]} won in hand {ended}, {describe_margin(game, winner)}"
    if by_pad == (winner, ended):
        return f"It does not change the result: {truth}."
    if by_pad is None:
        return f"It kept the game going too long: the pad shows no winner, but {truth}."
    pad_winner, pad_ended = by_pad
    timing = "ended the game too early" if pad_ended < ended else "ended the game too late"
    if pad_winner == winner:
        return f"It {timing}, in hand {pad_ended}, but the winner is the same: {truth}."
    also = "" if pad_ended == ended else f", and {timing}"
    return f"It changes the winner{also}: the pad has {names[pad_winner]} winning in hand {pad_ended}, but {truth}."


def _explain(game: JudgedGame, hand: int, wrong: Mismatch, in_same_hand: Sequence[Mismatch]) -> Explanation:
    causes = likely_causes(game, hand, wrong, in_same_hand)
    details = []
    if len(causes) > 1:
        details.append(f"It also fits if they {listed((cause.words for cause in causes[1:]), 'or')}.")
    if carried := _how_it_carried(game, hand, wrong):
        details.append(carried)
    gist = _summary(game, hand, wrong, causes[0] if causes else None)
    return Explanation([cause.code for cause in causes], gist, details)


def _summary(game: JudgedGame, hand: int, wrong: Mismatch, cause: Cause | None) -> list[str]:
    slipped_in = cause.hand if cause else hand
    scores = game.hand_numbered(slipped_in).scores if slipped_in else None
    sentences = []
    if scores:
        where = "" if slipped_in == hand else f"In hand {slipped_in}: "
        sentences.append(where + working(game.hand_numbered(slipped_in), wrong.side))
    if cause:
        sentences.append(f"The pad's figure fits if the scorekeeper {cause.words}.")
    elif wrong.field == "totals" and scores and scores[wrong.side].points == wrong.written:
        sentences.append("The pad has this hand's own points where the running total belongs.")
    else:
        sentences.append(f"No usual slip gives exactly this difference of {wrong.delta:+}.")
    return sentences


def _pad_result(game: JudgedGame) -> tuple[int, int] | None:
    """The side that wins, and the hand, if the pad is believed."""
    return next(((winner, hand.number) for hand, winner in pad_winners(game) if winner is not None), None)


def _how_it_carried(game: JudgedGame, number: int, wrong: Mismatch) -> str | None:
    if wrong.field != "totals":
        return None
    is_carried = False
    for later in range(number, len(game.hands)):
        hand = game.hands[later]
        error = hand.pad_error(wrong.side)
        if not hand.scores or error is None:
            continue
        if not error:
            return f"The pad is right again in hand {hand.number}."
        if error != wrong.written - wrong.expected:
            return "Later totals carry this error."
        is_carried = True
    return "Every later total carries this error." if is_carried else None
