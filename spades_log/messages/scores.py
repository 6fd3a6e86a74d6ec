"""A hand's score and a game's result, in players' words."""

from spades_log.game.bids import format_bid, format_side_bids
from spades_log.game.rules.house_rules import Rules
from spades_log.game.scoring import SideScore, are_scored_together
from spades_log.messages.sides import result_sides, winner_in_words
from spades_log.referee.pad.mistakes import SWAPPED_SIDES
from spades_log.referee.pad_result import AS_AGREED
from spades_log.referee.results import JudgedGame, JudgedHand
from spades_log.referee.substitutes import Substitution
from spades_log.text import counted, listed

_MOST_SLIPS_NAMED = 3


def short_working(score: SideScore, rules: Rules) -> str:
    """The sum alone, such as `40+3-100`."""
    parts = [] if score.kind == "none" else [score.contract_points]
    nils = score.outcome.nils
    parts += [score.nil_points] if are_scored_together(rules, nils) else [nil.points(rules) for nil in nils]
    parts += [points for points in (score.bag_points, score.penalty_points) if points]
    return "".join(f"{points:+}" for points in parts).removeprefix("+")


def working(hand: JudgedHand, side: int, with_total: bool = True) -> str:
    """How a side's score was reached, in words. The hand must have a score."""
    assert hand.scores is not None
    score, setup = hand.scores[side], hand.start.setup
    if score.kind == "written":
        return f"The pad's {score.points} stands, unproven."
    if hand.certain(side, lambda possible: (possible.outcome, possible.penalties)) is None:
        bids = format_side_bids(hand.moves.bidding, side)
        return f"Bid {bids}. More than one count of tricks or bags fits the pad. The hand scores {score.points}."
    sentences = []
    if score.kind != "none":
        sentences.append(_contract_working(score, setup.rules))
    are_together = are_scored_together(setup.rules, score.outcome.nils)
    for nil in score.outcome.nils:
        whose = f"{setup.seating.players[nil.seat]}'s " if setup.seating.partnered else ""
        result = "made" if nil.made else f"took {nil.tricks}"
        if nil.reneged:
            result = f"lost by a renege, took {nil.tricks}" if nil.tricks else "lost by a renege"
        points = "" if are_together else f": {nil.points(setup.rules):+}"
        sentences.append(f"{whose}{format_bid(nil.bid)}, {result}{points}.")
    if are_together:
        sentences.append(f"The two Nils count together: {score.nil_points:+}.")
    if score.new_bags and score.kind == "none":
        sentences.append(f"That is {counted(score.new_bags, 'bag')}.")
    if score.penalties:
        bags = hand.certain(side, lambda possible: possible.bags_before + possible.new_bags) or "enough"
        sentences.append(f"That makes {bags} bags, so {-score.penalty_points} comes off.")
    if with_total:
        sentences.append(f"The hand scores {score.points}.")
    return " ".join(sentences)


def _contract_working(score: SideScore, rules: Rules) -> str:
    outcome, points = score.outcome, score.contract_points
    if score.kind == "boston":
        return f"Took all {outcome.tricks} tricks, a Boston: {points}."
    took = f"took {score.counted}"
    if outcome.extra_tricks:
        took += " after the agreed penalty"
    result = str(points)
    if score.made is False:
        result = f"set by agreement, {points}" if outcome.forced_set else f"set, {points}"
    if score.kind == "itself":
        short = f", short of {rules.min_bid}" if score.counted < rules.min_bid else ""
        return f"The hand bids itself, {took}{short}: {result}."
    if score.new_bags:
        result += f" + {counted(score.new_bags, 'bag')}"
    from_nils = score.new_bags - (score.counted - (outcome.contract or 0) if score.made else 0)
    if from_nils:
        result += f" ({from_nils} from the Nil)"
    blind = "blind " if score.kind == "blind" else ""
    return f"Bid {blind}{outcome.contract}, {took}: {result}."


def describe_totals(game: JudgedGame) -> str:
    return ", ".join(
        f"{side.in_words()} {total}" for side, total in zip(result_sides(game), game.standing.totals, strict=True)
    )


def describe_margin(game: JudgedGame, winner: int) -> str:
    """The winner's total, and then the others' from the highest down: `509 to 413`."""
    totals = game.standing.totals
    others = sorted((totals[side] for side in game.seating.other_sides(winner)), reverse=True)
    return f"{totals[winner]} to {listed(others)}"


def describe_reading(game: JudgedGame) -> str:
    """The result, as if nothing were in doubt."""
    standing, hands = game.standing, counted(game.standing.hands, "hand")
    if standing.winner is not None:
        how = "won"
        if standing.boston is not None:
            how = "won with a Boston"
        elif standing.set_out(game.rules):
            how = "won on sets"
        elif standing.is_won_on_time(game.rules):
            how = "won on time"
        return f"{winner_in_words(game)} {how}, {describe_margin(game, standing.winner)}, in {hands}."
    if game.is_forfeit:
        return f"{winner_in_words(game)} won by forfeit."
    if game.drawn_sides:
        totals = f": {describe_totals(game)}" if game.has_totals else ""
        return f"A draw{totals}. Only the result was kept." if game.is_result_only else f"A draw after {hands}{totals}."
    if game.is_result_only and game.winner is not None:
        margin = f", {describe_margin(game, game.winner)}" if game.has_totals else ""
        return f"{winner_in_words(game)} won{margin}. Only the result was kept."
    if game.end and game.end.reason == AS_AGREED and game.winner is not None:
        return f"{winner_in_words(game)} won {AS_AGREED}, after {hands}. The hands add up to: {describe_totals(game)}."
    if game.end:
        outcome = "with no winner" if game.winner is None else f"and {winner_in_words(game)} won"
        reason = f" ({game.end.reason})" if game.end.reason else ""
        return f"The table stopped{reason} after {hands}, {outcome}: {describe_totals(game)}."
    so_far = f"In progress after {hands}: {describe_totals(game)}."
    if not standing.hands:
        so_far = "No hand has been scored yet."
        if any(standing.totals):
            so_far += f" It stands at {describe_totals(game)}."
    return " ".join(filter(None, [so_far, describe_time(game)]))


def describe_time(game: JudgedGame) -> str | None:
    """What called time means for a game that still goes on."""
    if game.finished or not game.standing.is_timed_out:
        return None
    if game.open_hand or len(game.standing.leaders) == 1:
        return "Time is called: this hand is the last, unless it ends in a tie."
    return "Time is called, but nobody leads: play on until a hand breaks the tie."


def describe_substitution(game: JudgedGame, substitution: Substitution) -> str:
    return f"{substitution.player} came in for {substitution.out} from hand {game.first_hand_of(substitution)}."


def describe_result(game: JudgedGame) -> str:
    """A game's result in words, with any doubt. Everything that tells a result uses this."""
    if not game.is_winner_in_doubt:
        return describe_reading(game)
    sentences = ["The winner is in doubt.", f"Likeliest: {describe_reading(game)}"]
    if on_trust := game.hands_on_trust:
        sentences.append(f"But no count of tricks explains hand {on_trust[0]}.")
    sentences += [f"Or: {describe_reading(rival)}" for rival in game.rival_readings]
    if asked := counts_in_question(game):
        (first_hand, first_name), *others = asked
        questions = [f"how many tricks did {first_name} take in hand {first_hand}?"]
        questions += [f"And {'' if name == first_name else f'{name} '}in hand {hand}?" for hand, name in others]
        sentences.append(f"To settle it: {' '.join(questions)}")
    return " ".join(sentences)


def counts_in_question(game: JudgedGame) -> list[tuple[int, str]]:
    """For each reading with another winner, a hand, and whose tricks there tell it from the likeliest."""
    if not game.is_winner_in_doubt:
        return []
    asked: dict[tuple[int, str], None] = {}
    for rival in (reading for reading in game.other_readings if reading.winner != game.winner):
        differences = [
            (not hand.slips, hand.number, name)
            for hand, other in zip(game.hands, rival.hands, strict=True)
            for name in _whose_tricks_differ(hand, other)[:1]
        ]
        if not differences:
            # They differ in the bags alone, which the count of a hand with no score would give.
            unscored = [hand for hand in game.hands if not hand.scores and not hand.after_end]
            differences = [(True, hand.number, game.seating.side_names[0]) for hand in unscored]
        if differences and asked.keys().isdisjoint((hand, name) for _, hand, name in differences):
            _, hand, name = min(differences)
            asked[hand, name] = None
    return [*asked, *((hand, game.seating.side_names[0]) for hand in game.hands_on_trust[:1])]


def _whose_tricks_differ(hand: JudgedHand, other: JudgedHand) -> list[str]:
    """The names whose tricks, and points too, differ in two readings: a set is a set, by however many tricks."""
    seating, names = hand.start.setup.seating, []
    for side, (one, two) in enumerate(zip(hand.scores or (), other.scores or (), strict=False)):
        if one.points == two.points or one.outcome == two.outcome:
            continue
        nils = [nil for nil, their in zip(one.outcome.nils, two.outcome.nils, strict=False) if nil != their]
        names.append(seating.players[nils[0].seat] if nils else seating.side_names[side])
    return names


def describe_slips(game: JudgedGame) -> str:
    """What a reading of the pad supposes: the words that follow "if"."""
    slips = []
    for slip in game.slips[:_MOST_SLIPS_NAMED]:
        whose = "" if slip.code == SWAPPED_SIDES.code else f", {game.seating.side_names[slip.side]}"
        slips.append(f"{slip.words} (hand {slip.hand}{whose})")
    if len(game.slips) > _MOST_SLIPS_NAMED:
        slips.append(f"made {counted(len(game.slips) - _MOST_SLIPS_NAMED, 'more slip')}")
    if slips:
        return f"the scorekeeper {listed(slips)}"
    if game.hands_on_trust:
        return f"the figures of hand {game.hands_on_trust[0]}, which no count of tricks explains, are right"
    return "the pad is right as far as that"
