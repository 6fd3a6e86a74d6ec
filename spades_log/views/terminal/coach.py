"""The coach's review and advice, for a terminal."""

from collections.abc import Sequence

from spades_log.analysis.coach.advice import Advice
from spades_log.analysis.coach.results import (
    GRADES,
    CoachedHand,
    Decision,
    cost_of,
    grade_of,
    judged_bids,
    notable_decisions,
)
from spades_log.game.cards import format_card, format_cards
from spades_log.referee.results import JudgedGame
from spades_log.text import listed
from spades_log.views.sentences import coach as coach_words
from spades_log.views.sentences.coach import format_choice, format_percent
from spades_log.views.sentences.rules import rules_in_phrases
from spades_log.views.terminal.output import plain_grid, print_text, write

_MOST_BIDS_SHOWN = 5
_MOST_BIDS_IN_FULL = 4


def print_coaching(game: JudgedGame, hands: Sequence[CoachedHand]) -> None:
    day = game.timeline.game.date
    print_text(
        " · ".join([game.seating.title, *([str(day)] if day else []), f"rules: {rules_in_phrases(game.setup)}"]), "dim"
    )
    if any(hand.decisions for hand in hands):
        print_text(coach_words.FROM_WHAT_WAS_SEEN)
        _print_remarks(hands)
        _print_bids(hands)
        _print_losses(game, hands)
    if rows := coach_words.share_rows(game, hands):
        _heading("How much of the margin was decisions")
        write("".join(plain_grid(["hand", "ahead", "margin", "decisions"], rows, left=[1])))
        print_text(coach_words.WHAT_A_LEAD_IS, "dim")
    lacking = coach_words.what_was_lacking(game, hands) if hands else ["No hand has been played."]
    if lacking:
        print_text()
    for sentence in lacking:
        print_text(sentence)


def print_advice(advice: Advice) -> None:
    knowledge, options = advice.knowledge, advice.options
    if knowledge is None:
        print_text(f"No advice: {advice.reason}.")
        return
    verb = advice.decision or ""
    equals = coach_words.as_good_as_the_best(options)
    best = listed(map(format_choice, sorted(equals) if verb == "bid" else equals), "or")
    what = f"{best} the {format_card(knowledge.turned_up)}" if knowledge.turned_up else f"{verb} {best}"
    why = "" if options[0].wins is None else ", for the best chance of winning the game"
    print_text(
        f"{advice.player or 'You'} {'may' if knowledge.turned_up and equals[1:] else 'should'} {what}{why}.", "bold"
    )
    held = format_cards(knowledge.hand[::-1]) or "nothing yet"
    variant = knowledge.position.setup.seating.variant
    print_text(f"Holding {held}, with {variant.title}{' who draw' if variant.drawn else ''}.")
    runner_up = next((option for option in options if cost_of(option, options[0]) > 0), None)
    if runner_up and not grade_of(cost_of(runner_up, options[0])):
        print_text(f"It is close: {format_choice(runner_up.choice)} is nearly as good.")
    if advice.decision == "bid":
        options = [option for place, option in enumerate(options) if place < _MOST_BIDS_SHOWN or option.choice == 0]
    has_wins = options[0].wins is not None
    rows = [
        [
            format_choice(option.choice),
            f"{round(option.value):+}",
            format_percent(option.made),
            f"{option.prospects.bags[knowledge.side]:.1f}",
            *([format_percent(option.wins or 0)] if has_wins else []),
        ]
        for option in options
    ]
    print_text()
    write("".join(plain_grid([verb, "points", "made", "bags", *(["wins game"] if has_wins else [])], rows, left=[0])))
    whose = "the team's contract" if knowledge.position.setup.seating.partnered else "the bid"
    whose = "the bid that you go on to make" if knowledge.turned_up else whose
    legend = f"points: how far ahead the hand leaves you, on average. made: how often {whose}, or your Nil, is made."
    print_text(legend, "dim")
    if len({(option.wins, option.value) for option in options}) < len(options) and verb == "bid":
        print_text("Bids with the same points are too close to tell apart.", "dim")
    richest = max(advice.options, key=lambda option: option.value)
    if round(richest.value) > round(options[0].value):
        print_text(f"The most points come from {format_choice(richest.choice)}, but the game may end in this hand.")
    if advice.lacks_discards:
        print_text("The player's discards are not known, so this leaves them out.", "dim")


def _heading(words: str) -> None:
    print_text()
    print_text(words, "bold")


def _print_remarks(hands: Sequence[CoachedHand]) -> None:
    decisions = notable_decisions(hands)
    _heading("What mattered most" if decisions else "No decision was clearly wrong.")
    for decision in decisions:
        _print_remark(decision)
    more = sum(bool(each.grade) for hand in hands for each in hand.decisions) - sum(
        bool(each.grade) for each in decisions
    )
    if more:
        print_text()
        print_text(f"That leaves out {more} more. To see all of one hand's, add --hand N.", "dim")


def _print_remark(decision: Decision) -> None:
    remark = coach_words.remark_on(decision)
    print_text()
    print_text(f"{remark.place}. {remark.headline}", "yellow" if decision.grade else "green")
    print_text(remark.situation, indent=2)
    print_text(remark.why, indent=2)


def _print_bids(hands: Sequence[CoachedHand]) -> None:
    """A few bids are told in full, and many as a table."""
    bids, told = judged_bids(hands), {each.event_index for each in notable_decisions(hands)}
    if not (untold := [bid for bid in bids if bid.event_index not in told]):
        return
    if len(untold) <= _MOST_BIDS_IN_FULL:
        _heading("The other bids" if len(untold) < len(bids) else "The bids")
        for bid in untold:
            _print_remark(bid)
        return
    by_hand: dict[int, dict[str, str]] = {}
    for bid in bids:
        verdict = f"{bid.grade}: {format_choice(bid.best)}" if bid.grade else "close" if bid.is_close else "good"
        by_hand.setdefault(bid.hand, {})[bid.knowledge.player] = f"{format_choice(bid.choice)} {verdict}"
    names = list(dict.fromkeys(name for of_hand in by_hand.values() for name in of_hand))
    rows = [[str(number), *(of_hand.get(name, "") for name in names)] for number, of_hand in by_hand.items()]
    _heading("Every bid, and any better one")
    write("".join(plain_grid(["hand", *names], rows, left=range(1, len(names) + 1))))


def _print_losses(game: JudgedGame, hands: Sequence[CoachedHand]) -> None:
    kinds, rows = ["draw", "bid", "play"] if game.seating.variant.drawn else ["bid", "play"], []
    for name in dict.fromkeys([*game.seating.everyone, *game.seating.side_names]):
        own = [each for hand in hands for each in hand.decisions if each.knowledge.player == name]
        by_kind = [[each for each in own if each.knowledge.decision == kind] for kind in kinds]
        losses = [
            f"{sum(each.loss for each in of_kind if not each.for_the_game):.0f}" if of_kind else "-"
            for of_kind in by_kind
        ]
        if own:
            rows.append([name, *losses, *(str(sum(each.grade == grade for each in own)) for grade in GRADES)])
    _heading("Points lost")
    write("".join(plain_grid(["player", *kinds, "blunders", "mistakes", "inaccuracies"], rows, left=[0])))
