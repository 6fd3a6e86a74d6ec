"""Questions about draws, bids, counts and reneges that our record, or a house rule, leaves in doubt."""

from dataclasses import replace

from spades_log.game.cards import SPADES
from spades_log.game.rules.house_rules import RULES
from spades_log.log.events import Draw
from spades_log.recorder import commands
from spades_log.recorder.choices import draws_missing, is_drawing
from spades_log.recorder.questions.trial import LEAVE_IT, Answer, Question, Trial
from spades_log.recorder.reneges import is_deal_in_doubt
from spades_log.referee.faults import BadTally, FewerThanRecorded
from spades_log.referee.judge import coming_moves
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.text import counted, listed

_WHERE_IT_WAS_MISSED = "For a draw that was missed earlier, add a card of the draw before it: k as d 2c after 5h"
_ENDS_THE_DRAW = commands.PlayCard | commands.WinTrick | commands.WinTheRest | commands.CountTricks


def unfinished_draw(trial: Trial) -> Question | None:
    game = trial.before
    goes_on = any(
        isinstance(command, _ENDS_THE_DRAW) or (isinstance(command, commands.MakeBid) and not command.bid.blind)
        for command in trial.entry.commands
    )
    if not goes_on or trial.entry.confirmed or not game.open_hand or not draws_missing(game, game.open_hand.moves):
        return None
    moves = coming_moves(game)
    if not is_drawing(moves) or trial.is_refused:
        return None
    drawn = zip(game.seating.players, moves.draw_indexes, strict=True)
    counts = listed(f"{len(draws)} for {name}" for name, draws in drawn if draws)
    text = f"The draws so far are {counts}, and a hand has {game.setup.hand_size}."
    answers = [Answer("No, finish the draw first"), Answer("Yes, go on", trial.entry)]
    return Question("unfinished-draw", "Go on with the draw unfinished?", text, answers, hint=_WHERE_IT_WAS_MISSED)


def late_draw(trial: Trial) -> Question | commands.Entry | None:
    """Take a draw that is typed after the bids or the first cards."""
    draw, game, hand = trial.command, trial.before, trial.before.open_hand
    if not isinstance(draw, commands.DrawCard) or trial.viewer is not None or hand is None or is_drawing(hand.moves):
        return None
    missing = draws_missing(game, hand.moves)
    if not missing:
        return None
    entry = trial.with_command(commands.InsertDraw(draw)).entry
    if sum(missing.values()) > 1:
        return entry if hand.moves.play_began else None
    if draw.player or isinstance(game.events[-1], Draw) or trial.with_entry(entry).is_refused:
        return entry
    name = game.seating.players[next(iter(missing))]
    text = "If it came earlier, each draw since then is down for the wrong player."
    answers = [Answer("Yes, it was the last", entry), Answer("No, it came earlier")]
    return Question("late-draw", f"Was that {name}'s last draw?", text, answers, hint=_WHERE_IT_WAS_MISSED)


def spades_bid(trial: Trial) -> Question | None:
    """Ask about Mirror or Whiz bids that the deck cannot hold, as the first such bid of a hand is made."""
    game = trial.before
    if not game.rules.bids_spades or not _gives_a_bid(trial):
        return None
    already = {hand.number for hand in game.hands if _has_impossible_bids(hand)}
    hand = next((hand for hand in trial.after.hands if _has_impossible_bids(hand) and hand.number not in already), None)
    if hand is None:
        return None
    bid, spades = hand.moves.bidding.tricks_bid, len(game.setup.deck.of_suit[SPADES])
    text = (
        f"In {game.rules.bidding.title()} you bid the spades that you hold. "
        f"These bids add up to {bid}, and the deck has {counted(spades, 'spade')}."
    )
    if bid < spades and game.setup.cards_left_over:
        text += f" At most {game.setup.cards_left_over} of them can be in nobody's hand."
    answers = [Answer("No, we will count again"), Answer("Yes, that is what was bid", trial.entry)]
    return Question("spades-bid", "Are those the right bids?", text, answers)


def low_bids(trial: Trial) -> Question | None:
    """Ask before a corrected bid, or a pad's row, has a hand thrown in."""
    game = trial.before
    is_a_row = isinstance(trial.command, commands.CopyRow)
    if not game.rules.min_total or not (is_a_row or _corrects_a_bid(trial)):
        return None
    hand = first_hand_thrown_in(game, trial.after)
    if hand is None:
        return None
    text = (
        f"Its bids add up to {hand.low_totals[-1]}, and your rule “{RULES['min_total'].label}” "
        f"throws in a hand of under {game.rules.min_total}."
    )
    without_rule = trial.with_entry(replace(trial.confirmed, rules_off=["min_total"]))
    play = Answer("No: count it, and turn that rule off", without_rule.entry, is_final=True)
    throw_in = Answer("Yes: it scores nothing", trial.confirmed, is_final=not trial.scores)
    title = f"Was hand {hand.number} thrown in?"
    if is_a_row or game.hand_numbered(hand.number).moves.play_began:
        return Question("low-bids", title, text, [play, throw_in, LEAVE_IT], without_rule.scores)
    return Question("low-bids", f"Throw hand {hand.number} in?", text, [throw_in, play, LEAVE_IT])


def count_of_played_hand(trial: Trial) -> Question | None:
    """Ask before a count overrules a hand whose every trick is recorded."""
    fix, game = trial.command, trial.before
    if not isinstance(fix, commands.Fix) or not isinstance(fix.edit, commands.FixTally):
        return None
    finished = [hand for hand in game.hands if hand.moves.over and fix.hand in (None, hand.number)]
    if not finished or finished[-1].moves.position.tricks_left:
        return None
    hand = finished[-1]
    overruled = trial.with_command(replace(fix, edit=replace(fix.edit, replaces_last_trick=True)))
    if overruled.after.hand_numbered(hand.number).moves.final_count == hand.moves.final_count:
        return None
    text = "The tricks that were entered give a different count. If you can find the wrong one, correct it instead."
    answers = [Answer("Yes, and take out the last trick", overruled.confirmed, is_final=True), LEAVE_IT]
    return Question("count", f"Score hand {hand.number} by your count?", text, answers, overruled.scores)


def count_against_tricks(trial: Trial) -> Question | None:
    command = trial.command
    is_a_count = isinstance(command, commands.CountTricks) and not trial.entry.confirmed and trial.before.open_hand
    if not is_a_count and not (isinstance(command, commands.Fix) and isinstance(command.edit, commands.FixTally)):
        return None
    for finding in trial.new_faults:
        match finding.fault:
            case BadTally(FewerThanRecorded(name, tallied, recorded)):
                tricks = f"only {counted(tallied, 'trick')}" if tallied else "no trick"
                text = f"The play that was entered gives {name} {recorded}, but a card or a trick may be down wrongly."
                yes = Answer("Yes, score our count", trial.confirmed, is_final=True)
                return Question(
                    "count", f"Did {name} take {tricks}?", text, [yes, Answer("No, we will count again")], trial.scores
                )
    return None


def deal_of_renege(trial: Trial) -> Question | None:
    renege = trial.command
    if not isinstance(renege, commands.Renege) or not is_deal_in_doubt(trial.before, renege):
        return None
    old, new = (trial.with_command(replace(renege, thrown_in=thrown_in)) for thrown_in in (True, False))
    answers = [Answer("The one that was thrown in: it costs nothing", old.entry)]
    if not new.is_refused:
        answers.append(Answer("The new deal: it costs the penalty", new.entry))
    text = "A deal of this hand was thrown in, and a renege goes with its deal."
    return Question("renege-deal", "In which deal was the renege?", text, [*answers, LEAVE_IT])


def first_hand_thrown_in(before: JudgedGame, after: JudgedGame) -> JudgedHand | None:
    """The first hand that has a deal thrown in for its low bids, and did not have that one before."""
    earlier = {hand.number: len(hand.low_totals) for hand in before.hands}
    return next((hand for hand in after.hands if len(hand.low_totals) > earlier.get(hand.number, 0)), None)


def _gives_a_bid(trial: Trial) -> bool:
    bids = any(isinstance(command, commands.MakeBid) for command in trial.entry.commands)
    if bids:
        return not trial.entry.confirmed and not trial.before.finished and not trial.is_refused
    return isinstance(trial.command, commands.CopyRow) or _corrects_a_bid(trial)


def _corrects_a_bid(trial: Trial) -> bool:
    return isinstance(trial.command, commands.Fix) and isinstance(
        trial.command.edit, commands.FixBid | commands.FixRow | commands.InsertRow
    )


def _has_impossible_bids(hand: JudgedHand) -> bool:
    return not hand.start.setup.deck_holds_bids(hand.moves.bidding)
