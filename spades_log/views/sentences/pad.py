"""The verdict on a paper pad, in one sentence, and with its reasons for a group chat."""

from collections.abc import Sequence

from spades_log.log.marks import unchecked_columns
from spades_log.messages.scores import describe_margin, describe_reading, describe_totals
from spades_log.messages.sides import winner_in_words
from spades_log.referee.findings import Code
from spades_log.referee.pad_result import pad_winners
from spades_log.referee.results import JudgedGame
from spades_log.views.sentences.audit import hands_named, verdict
from spades_log.views.sentences.findings import FindingText

# What may be wrong with a pad whose every row is a hand that could have been played.
_OF_THE_PAD = (Code.SCORE_MISMATCH, Code.AFTER_GAME_END)


def has_a_pad(game: JudgedGame) -> bool:
    return any(hand.pad for hand in game.hands)


def pad_verdict(game: JudgedGame) -> str:
    """Say whether the pad is right, and who won. Without a whole pad of possible hands, it is the audit's verdict."""
    has_gaps = any(not hand.scores and not hand.after_end and hand is not game.open_hand for hand in game.hands)
    is_only_the_pad = all(finding.code in _OF_THE_PAD for finding in game.findings)
    if not has_a_pad(game) or has_gaps or unchecked_columns(game.timeline.game) or not is_only_the_pad:
        return verdict(game)
    where, result = _where_it_is_wrong(game), _result(game)
    if game.is_winner_in_doubt:
        return f"{where or 'The pad adds up'}, and the winner is in doubt: most likely {result}."
    if where is None:
        return f"{_how_it_is_right(game)}: {result}."
    if game.took_likeliest:
        return f"{where}, and the table took the likeliest result: {result}."
    by_pad = next((winner for _, winner in pad_winners(game) if winner is not None), None)
    if by_pad is None:
        return f"{where}: {result}."
    if game.standing.winner is None:
        return f"{where}{'' if game.finished else ', and nobody has won yet'}: {result}."
    if by_pad == game.standing.winner:
        return f"{where}, but the winner is the same: {result}."
    return f"{where}, and that changes the winner: {result}."


def verdict_lines(game: JudgedGame, reasons: Sequence[FindingText], readings: Sequence[str]) -> list[str]:
    """The verdict to share: whose game it is, and each wrong hand with its reason."""
    lines = [f"♠ {game.seating.title}", pad_verdict(game)]
    lines += [" ".join([f"{told.place}: {told.message}", *told.details]) for told in reasons]
    return [*lines, *readings]


def _where_it_is_wrong(game: JudgedGame) -> str | None:
    wrong = [finding for finding in game.findings if finding.code is Code.SCORE_MISMATCH]
    if not wrong:
        return None
    hands = sorted({finding.hand for finding in wrong})
    if hands[0] == 0:
        return "The pad is wrong from the start"
    # Where some totals are not given, the slip may be in any hand since the last that is.
    for finding in wrong:
        if finding.mismatch and finding.mismatch.field == "totals" and finding.mismatch.since < finding.hand - 1:
            return f"The pad has gone wrong by hand {hands[0]}"
    is_certain = all(finding.mismatch is None or finding.mismatch.is_certain for finding in wrong)
    return f"The pad is wrong{'' if is_certain or game.is_winner_in_doubt else ', most likely'} in {hands_named(hands)}"


def _how_it_is_right(game: JudgedGame) -> str:
    if any(hand.after_end for hand in game.hands):
        return f"The pad adds up, but the game was over after hand {game.standing.hands}"
    # Without the tricks, a slip may leave a pad that could be right.
    how = "The pad adds up" if any(hand.moves.left_to_pad for hand in game.hands) else "The pad is right"
    last = max(hand.number for hand in game.hands if hand.pad)
    return f"{how} as far as hand {last}" if any(hand.scores for hand in game.hands[last:]) else how


def _result(game: JudgedGame) -> str:
    """The true result, as the end of a sentence."""
    has_other_totals = any(reading.standing.totals != game.standing.totals for reading in game.other_readings)
    is_doubt_told = game.is_winner_in_doubt or game.took_likeliest
    likely = "most likely " if has_other_totals and not is_doubt_told else ""
    if game.standing.winner is not None:
        return f"{winner_in_words(game)} won, {likely}{describe_margin(game, game.standing.winner)}"
    if game.finished:
        return describe_reading(game).removesuffix(".")
    return f"the true score is {likely}{describe_totals(game)}"
