"""The verdict on a paper pad, in one sentence, and with its reasons for a group chat."""

from collections.abc import Sequence

from spades_log.messages.scores import describe_margin, describe_reading, describe_totals
from spades_log.referee.findings import Code
from spades_log.referee.pad_result import pad_winners
from spades_log.referee.results import JudgedGame
from spades_log.text import counted
from spades_log.views.sentences.audit import hands_named, verdict
from spades_log.views.sentences.findings import FindingText

# What may be wrong with a pad whose every row is a hand that could have been played.
_OF_THE_PAD = (Code.SCORE_MISMATCH, Code.AFTER_GAME_END)


def has_a_pad(game: JudgedGame) -> bool:
    return any(hand.pad for hand in game.hands)


def pad_verdict(game: JudgedGame) -> str:
    """Say whether the pad is right, and who won. Without a pad, or with a hand at fault, it is the audit's verdict."""
    if not has_a_pad(game) or any(finding.code not in _OF_THE_PAD for finding in game.findings):
        return verdict(game)
    wrong = sorted({finding.hand for finding in game.findings if finding.code is Code.SCORE_MISMATCH})
    where = f"The pad is wrong in {hands_named(wrong)}" if wrong and wrong[0] else "The pad is wrong"
    if game.is_winner_in_doubt:
        return f"{where if wrong else 'The pad adds up'}, and the winner is in doubt: most likely {_result(game)}."
    if not wrong:
        if any(hand.after_end for hand in game.hands):
            return f"The pad adds up, but the game was over after hand {game.standing.hands}: {_result(game)}."
        # Without the tricks, a slip may leave a pad that could be right.
        is_proven = not any(hand.moves.left_to_pad for hand in game.hands)
        return f"The pad {'is right' if is_proven else 'adds up'}: {_result(game)}."
    if game.took_likeliest:
        return f"{where}, and the table took the likeliest result: {_result(game)}."
    by_pad = next((winner for _, winner in pad_winners(game) if winner is not None), None)
    winner = game.standing.winner
    if winner is None or by_pad is None:
        return f"{where}: {_result(game)}."
    if by_pad == winner:
        return f"{where}, but the winner is the same: {_result(game)}."
    return f"{where}, and that changes the winner: {_result(game)}."


def verdict_lines(game: JudgedGame, reasons: Sequence[FindingText], readings: Sequence[str]) -> list[str]:
    """The verdict to share: whose game it is, and each wrong hand with its reason."""
    lines = [f"♠ {game.seating.title}", pad_verdict(game)]
    lines += [" ".join([f"{told.place}: {told.message}", *told.details]) for told in reasons]
    return [*lines, *readings]


def _result(game: JudgedGame) -> str:
    """The true result, as the end of a sentence."""
    if game.standing.winner is not None:
        is_sure = game.is_winner_in_doubt or game.took_likeliest or not _may_have_other_totals(game)
        margin = describe_margin(game, game.standing.winner)
        return f"{game.winner_name} won, {margin if is_sure else f'most likely {margin}'}"
    if game.finished:
        return describe_reading(game).removesuffix(".")
    is_sure = game.is_winner_in_doubt or not _may_have_other_totals(game)
    hands = counted(game.standing.hands, "hand")
    return f"after {hands} it is {'' if is_sure else 'most likely '}{describe_totals(game)}, and nobody has won yet"


def _may_have_other_totals(game: JudgedGame) -> bool:
    return any(reading.standing.totals != game.standing.totals for reading in game.other_readings)
