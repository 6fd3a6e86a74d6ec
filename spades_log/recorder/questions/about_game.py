"""Questions about a game's rules, date and names. A new game is asked the same, in the same words."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

from spades_log.game.rules.house_rules import RULES, Rules
from spades_log.log.dates import long_date
from spades_log.recorder import commands
from spades_log.recorder.corrections.game import swap_meant
from spades_log.recorder.questions.trial import LEAVE_IT, Answer, Question, ScoreChange, Trial
from spades_log.text import listed


class FloorDoubt(NamedTuple):
    title: str
    text: str
    # The floor that was likely meant, and then the one that was given, each by its answer's words.
    floors: dict[str, int | None]


def doubt_about_floor(rules: Rules) -> FloorDoubt | None:
    if rules.floor is None or not rules.starts_on_the_floor:
        return None
    text = f"Everyone starts on 0, so “{RULES['floor'].label} {rules.floor}” can end the game after one hand."
    keep = {f"No, keep {rules.floor}": rules.floor}
    if rules.floor == 0:
        return FloorDoubt("Did you mean to turn that rule off?", text, {"Yes, turn it off": None, **keep})
    return FloorDoubt(f"Did you mean −{rules.floor}?", text, {f"Yes, make it −{rules.floor}": -rules.floor, **keep})


def doubt_about_date(day: date, today: date) -> str | None:
    return f"{long_date(day)} has not come yet." if day > today else None


def floor(trial: Trial) -> Question | None:
    change = trial.command
    if not isinstance(change, commands.ChangeRules) or trial.after.rules.floor == trial.before.rules.floor:
        return None
    doubt = doubt_about_floor(trial.after.rules)
    if doubt is None:
        return None
    answers = [
        Answer(words, trial.with_command(commands.ChangeRules(change.options | {"floor": value})).entry)
        for words, value in doubt.floors.items()
    ]
    return Question("floor", doubt.title, doubt.text, [*answers, LEAVE_IT])


def future_date(trial: Trial) -> Question | None:
    if not isinstance(trial.command, commands.FixDate | commands.KeepGame):
        return None
    doubt = doubt_about_date(trial.command.day, trial.now.date())
    if doubt is None:
        return None
    answers = [Answer("No, I will change it"), Answer("Yes, use that date", trial.entry)]
    return Question("date", "Is that the right date?", doubt, answers)


def swapped_names(trial: Trial) -> Question | commands.Entry | None:
    if not isinstance(trial.command, commands.Rename):
        return None
    names = swap_meant(trial.before.seating, trial.command.names)
    if names is None:
        return None
    swap = trial.with_command(commands.SwapNames(names))
    before, after = swap.before, swap.after
    if before.timeline.is_empty and all(
        old in trial.command.names and trial.command.names[old] != old for old in names
    ):
        return swap.entry
    whose = "the other's" if len(names) == 2 else "that seat's"
    text = f"They change places, and each gets {whose} bids, tricks and points."
    if before.seating.partnered:
        text += f" It is then {after.seating.title}."
    now, then = (dict(zip(game.seating.side_names, game.standing.totals, strict=True)) for game in (before, after))
    scores = [ScoreChange(name, now[name], then[name]) for name in now] if now.keys() == then.keys() else []
    answers = [Answer("Yes, swap them", replace(swap.entry, confirmed=True), is_final=True), LEAVE_IT]
    return Question("swap", f"Swap {listed(names)}?", text, answers, scores if now != then else [])
