"""From what was tapped or typed, and the table's answers so far, to the next question or the entry to record.

Like `plan`, it writes nothing. Piped lines, `amend`, scripts and the Python API do not come this way.
"""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from spades_log.errors import SpadesError
from spades_log.recorder import commands
from spades_log.recorder.questions import about_corrections, about_game, about_moves
from spades_log.recorder.questions.trial import Question, Trial
from spades_log.recorder.state import RecordedGame

# In the order asked. Each gives a question, or the entry that must have been meant, or nothing.
_STEPS = (
    about_game.floor,
    about_game.future_date,
    about_game.swapped_names,
    about_moves.unfinished_draw,
    about_moves.late_draw,
    about_moves.spades_bid,
    about_moves.low_bids,
    about_moves.count_of_played_hand,
    about_moves.count_against_tricks,
    about_moves.deal_of_renege,
    about_corrections.dealer,
    about_corrections.side_effects,
)


def settle(
    game: RecordedGame, entry: commands.Entry, picked: Mapping[str, int], viewer: str | None = None, *, now: datetime
) -> commands.Entry | Question:
    """Give the first question that is still open, or else the entry as the answers have made it.

    `picked` has the place of each answer that was given, by its question's key.
    """
    trial = Trial(game, replace(entry, keeps_turns=True), viewer, now)
    for step in _STEPS:
        outcome = step(trial)
        if isinstance(outcome, commands.Entry):
            trial = trial.with_entry(outcome)
        elif outcome is not None:
            if outcome.key not in picked:
                return outcome
            answer = dict(enumerate(outcome.answers)).get(picked[outcome.key])
            if answer is None or answer.entry is None:
                raise SpadesError("Nothing was recorded.")
            if answer.is_final:
                return answer.entry
            trial = trial.with_entry(answer.entry)
    return trial.entry
