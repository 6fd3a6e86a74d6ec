"""Questions about a correction that would change more than the thing that it names."""

from dataclasses import replace

from spades_log.game.rules.house_rules import RULES
from spades_log.log.events import Play
from spades_log.messages.audience import Audience
from spades_log.messages.findings import describe_finding
from spades_log.messages.sides import winner_in_words
from spades_log.recorder import commands
from spades_log.recorder.corrections.dealer import with_another_dealer
from spades_log.recorder.played_rows.record import hand_for_rows
from spades_log.recorder.questions.about_moves import first_hand_thrown_in
from spades_log.recorder.questions.trial import LEAVE_IT, Answer, Question, Trial
from spades_log.referee.faults import CardOutOfTurn
from spades_log.referee.results import JudgedGame
from spades_log.repair import edits
from spades_log.text import counted, listed, plural

_MOST_HANDS_NAMED = 4


def dealer(trial: Trial) -> Question | commands.Entry | None:
    """Leave each move with the player who was named for it, unless the table says that they went by turn."""
    fix, game = trial.command, trial.before
    if not isinstance(fix, commands.FixDealer) or not game.hands:
        return None
    staying = trial.with_command(replace(fix, moves_follow_turns=False))
    early_lead = next((each for each in staying.new_faults if isinstance(each.fault, CardOutOfTurn)), None)
    hand = game.hand_numbered(len(game.hands) if fix.hand is None else fix.hand)
    _, moved = with_another_dealer(game, hand, game.seating.seat_named(fix.player))
    if not moved:
        return staying.entry
    if early_lead and isinstance(early_lead.fault, CardOutOfTurn):
        led, due = (
            staying.after.player_of(early_lead),
            game.during(early_lead.hand).seating.players[early_lead.fault.due],
        )
        text = f"The first card is down as {led}'s, but it would now be {due}'s lead."
        answers = [
            Answer(f"{due}: the cards are right, under the wrong names", trial.entry),
            Answer(f"{led}, out of turn", staying.confirmed, is_final=not staying.scores),
            LEAVE_IT,
        ]
        return Question("dealer", f"Who led first in hand {early_lead.hand}?", text, answers)
    if trial.viewer is not None:
        return staying.entry
    # The prompt names a player too, but a typist may go round the table without looking.
    text = f"{counted(moved, 'move')} had no name, and went to the player whom the prompt named."
    answers = [
        Answer("Yes, each stays with that player", staying.entry),
        Answer("No, they were typed in the order that we played", trial.entry),
        LEAVE_IT,
    ]
    return Question("dealer", "Were those the right players?", text, answers)


def side_effects(trial: Trial) -> Question | commands.Entry | None:
    """Say what else a correction changes, with the score before and after."""
    command = trial.command
    if not _may_have_side_effects(command, trial.before):
        return None
    is_about_cards = isinstance(command, commands.Fix) and isinstance(command.edit, edits.CardEdit)
    if isinstance(command, commands.PlayedRows):
        return _rescored_by_rows(trial)
    if is_about_cards and trial.new_faults and not trial.entry.confirmed:
        # `plan` refuses it, and says which card does not fit.
        return None
    before, after = trial.before, trial.after
    effects = _rescored_hands(trial) + _changed_result(trial)
    if is_about_cards and not trial.entry.is_offered:
        effects = _moved_cards(before, after) + effects
    if not is_about_cards and not first_hand_thrown_in(before, after):
        effects += [describe_finding(finding, after, Audience.TABLE).fact for finding in trial.new_faults[:1]]
    entry = trial.entry if is_about_cards else trial.confirmed
    if not effects:
        return entry
    title = "That changes the score. Go on?" if trial.scores else "That changes something else. Go on?"
    return Question(
        "side-effects", title, " ".join(effects), [Answer("Make the change", entry), LEAVE_IT], trial.scores
    )


def _rescored_by_rows(trial: Trial) -> Question | None:
    """Ask before rows change a finished hand's score. Rows that don't fit are left for `plan` to refuse."""
    if trial.is_refused or not trial.scores:
        return None
    text = " ".join(_rescored_hands(trial) + _changed_result(trial))
    answers = [Answer("Make the change", trial.entry), LEAVE_IT]
    return Question("side-effects", "That changes the score. Go on?", text, answers, trial.scores)


def _may_have_side_effects(command: commands.Command | None, game: JudgedGame) -> bool:
    match command:
        case commands.Fix(edit):
            return not isinstance(edit, commands.FixPad | commands.HoldCards | edits.ReplaceHeldCard)
        case commands.PlayedRows():
            return hand_for_rows(game, command) < game.next_hand_number
        case commands.Cancel(what):
            return what not in ("end", "time", "note", "pad")
        case commands.AdjustScores(_, int(hand)) | commands.Renege(_, int(hand)):
            return hand < len(game.hands)
    return isinstance(command, commands.FixDealer | commands.ChangeRules | commands.FixPads)


def _rescored_hands(trial: Trial) -> list[str]:
    """Name the hands that score differently. A corrected figure is expected to change its own hand."""
    before, after = trial.before, trial.after
    if hand := first_hand_thrown_in(before, after):
        return [f"Hand {hand.number} is thrown in, under your rule “{RULES['min_total'].label}”, and scores nothing."]
    if before.seating.sides != after.seating.sides:
        return [f"The game becomes {after.seating.title}, from its first hand."] if before.standing.hands else []
    old, new = _points_by_hand(before), _points_by_hand(after)
    changed = sorted(number for number in old.keys() | new.keys() if old.get(number) != new.get(number))
    own_hand = _hand_of_figure(trial, changed)
    others = [number for number in changed if number != own_hand and number in new]
    if not others:
        return []
    ending = " too" if own_hand in changed else ""
    if own_hand and all(_bag_penalties(before, number) != _bag_penalties(after, number) for number in others):
        ending += ", because of the penalty for bags"
    if len(others) > _MOST_HANDS_NAMED:
        return [f"{len(others)} hands score differently{ending}."]
    verb = plural(len(others), "scores", "score")
    return [f"{plural(len(others), 'Hand', 'Hands')} {listed(others)} {verb} differently{ending}."]


def _points_by_hand(game: JudgedGame) -> dict[int, list[int]]:
    return {hand.number: [score.points for score in hand.scores] for hand in game.hands if hand.scores}


def _bag_penalties(game: JudgedGame, number: int) -> list[int]:
    return [score.penalties for hand in game.hands[number - 1 : number] for score in hand.scores or ()]


def _hand_of_figure(trial: Trial, changed: list[int]) -> int | None:
    """The hand whose bid, count, trick or penalty is being corrected."""
    match trial.command:
        case (
            commands.Fix(commands.FixBid() | commands.FixTally() | commands.FixRow() | edits.ReplaceWinner(), hand)
            | commands.Cancel(_, hand)
            | commands.AdjustScores(_, hand)
            | commands.Renege(_, hand)
        ):
            return next(iter(changed), None) if hand is None else hand
    return None


def _changed_result(trial: Trial) -> list[str]:
    before, after = trial.before, trial.after
    if before.finished and not after.finished:
        return ["The game is then not over."]
    counted_before, counted_after = (sum(not hand.after_end for hand in game.hands) for game in (before, after))
    if after.winner is None or (before.winner == after.winner and counted_after >= counted_before):
        return []
    winner = winner_in_words(after)
    if any(hand.after_end and hand.moves.begun for hand in after.hands):
        return [f"The game then goes to {winner} in hand {counted_after}, and later hands do not count."]
    return [f"The game then goes to {winner}."]


def _moved_cards(before: JudgedGame, after: JudgedGame) -> list[str]:
    """Say how many cards go to another player because the lead changes. Two that change places are not news."""
    moved = 0
    for old, new in zip(before.hands, after.hands, strict=False):
        was, now = (
            {event.card: event.player for event in game.events[span.start : span.stop] if isinstance(event, Play)}
            for game, span in ((before, old.span), (after, new.span))
        )
        moved += sum(now.get(card, player) != player for card, player in was.items())
    return [f"The lead changes, so {moved} cards go to other players."] if moved > 2 else []
