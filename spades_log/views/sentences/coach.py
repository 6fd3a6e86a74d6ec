"""The coach's remarks, in players' words. Every reason is a figure that the playouts gave."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.results import (
    KEEP,
    NO_CARDS,
    Choice,
    CoachedHand,
    Decision,
    Option,
    Shares,
    cost_of,
    grade_of,
)
from spades_log.game.bids import Bid, format_bid, format_side_bids
from spades_log.game.cards import SUIT_NAMES, format_card, format_cards
from spades_log.game.position import Position
from spades_log.game.rules.house_rules import POINTS_A_TRICK
from spades_log.game.scoring import TrickCount
from spades_log.referee.results import JudgedGame
from spades_log.text import counted, fold, listed, plural
from spades_log.views.sentences.audit import hands_named
from spades_log.views.sentences.lessons import lessons
from spades_log.views.sentences.team_bids import team_bids_lacking

FROM_WHAT_WAS_SEEN = "Each decision is judged from what its player could see at the time."
WHAT_A_LEAD_IS = (
    "Decisions is what the others gave up, less what this side did. The rest of a margin is the cards and luck. "
    "The margin is not the pad's: here each bag already costs its share of the penalty, which is usually 10 points."
)
# A second reason is given if it is at least this share of the loss.
_WORTH_SAYING = 0.3
# In points. Less than this is no reason at all.
_LEAST_REASON = 0.5
# A bid that has the hand thrown in more often than this is known by that, and not by how often it is made.
_MOSTLY = 0.5


class Remark(NamedTuple):
    place: str
    headline: str
    situation: str
    why: str


class _Reason(NamedTuple):
    """Why the best choice is better, and by how many points. `words` follow "it", as in "it sets Ann every time"."""

    points: float
    words: str


def remark_on(decision: Decision, is_yours: bool = False) -> Remark:
    knowledge, best, chosen = decision.knowledge, decision.options[0], decision.chosen
    assert chosen is not None
    name = "You" if is_yours else knowledge.player
    when = f"trick {decision.trick}" if decision.trick else f"the {knowledge.decision}"
    did = f"{name} {_did(knowledge, decision.choice)}"
    if decision.for_the_game:
        excuse = "is sound so near the end of the game" if decision.is_a_gamble else "hardly matters to the result"
        headline = f"{did}, which gives up {counted(round(decision.loss), 'point')} but {excuse}."
        why = _game_chances(knowledge, decision.richest, chosen)
    elif not decision.grade:
        headline, why = f"{did}: {in_a_word(decision)}.", " ".join(_why_no_grade(decision, chosen))
    else:
        headline = f"{did}: {in_a_word(decision)}, {_cost(chosen, best, ('costing', 'cutting'))}."
        why = " ".join(_why(decision, best, chosen))
    return Remark(f"Hand {decision.hand}, {when}", headline, situation(knowledge, name) + at_stake(decision), why)


def in_a_word(decision: Decision) -> str:
    """What a decision that has a remark is called."""
    if decision.grade:
        return f"{'an' if decision.grade == 'inaccuracy' else 'a'} {decision.grade}"
    if decision.is_close:
        return "a close decision"
    if len(decision.options) == 1:
        return "a forced bid"
    is_best = decision.chosen is not None and not round(cost_of(decision.chosen, decision.options[0]))
    return "the right bid" if is_best else "a sound bid"


def first_sight_of(knowledge: Knowledge, made: Choice, rival: Choice) -> str:
    """What is said of a decision while it is being weighed again."""
    return (
        f"{knowledge.player} {_did(knowledge, made)}. At first sight, {_doing(knowledge, rival)} may have been better."
    )


def advice_in_words(knowledge: Knowledge, options: Sequence[Option]) -> str:
    """What to do now, and why that beats the next best choice that is clearly worse."""
    best, what_to_do = options[0], _what_to_do(knowledge, options)
    if knowledge.decision == "bid":
        return f"{what_to_do}: it {_bid_outlook(knowledge, best)}."
    worse = [option for option in options if round(cost_of(option, best)) > 0]
    if not worse:
        return "It hardly matters which you choose."
    other = next((option for option in worse if grade_of(cost_of(option, best))), worse[-1])
    reason = max(_reasons(knowledge, best, other), key=lambda reason: reason.points, default=None)
    if reason is None:
        return f"{what_to_do}." if grade_of(cost_of(other, best)) else f"{what_to_do}, though it is close."
    instead = _doing(knowledge, other.choice)
    if knowledge.turned_up or instead in reason.words:
        return f"{what_to_do}: it {reason.words}."
    return f"{what_to_do}: it {reason.words} than {instead} does."


def reason_for(decision: Decision) -> str:
    """Why the best choice beats the decision's own, where nobody has made that one."""
    knowledge, best, other = decision.knowledge, decision.options[0], decision.chosen
    assert other is not None
    if knowledge.turned_up and not knowledge.position.bidding.is_nil(knowledge.seat):
        return f"{_what_to_do(knowledge, decision.options)}: {_outlook_of_a_draw(knowledge, best, other)}."
    return " ".join(_why(decision._replace(loss=cost_of(other, best)), best, other, is_past=False))


def verdict_on(option: Option, best: Option) -> tuple[str, bool]:
    """Words for a choice that is tried in the place of the one that was made, and whether it is as good as any."""
    is_best = not round(cost_of(option, best))
    return "is best" if is_best else _cost(option, best, ("costs", "cuts")), is_best


def question_for(knowledge: Knowledge) -> str:
    name = knowledge.player
    questions = {"bid": f"What should {name} bid?", "play": f"Tap the card that {name} should play."}
    return questions.get(knowledge.decision, f"Should {name} keep this card?")


def _cost(option: Option, best: Option, verbs: tuple[str, str]) -> str:
    if option.wins is None or best.wins is None:
        return f"{verbs[0]} {counted(round(best.value - option.value), 'point')}"
    before, after = _chance_in_ten(best.wins), _chance_in_ten(option.wins)
    return f"{verbs[1]} the chance of winning the game {'a little' if before == after else f'from {before} to {after}'}"


def at_stake(decision: Decision) -> str:
    """The score, where it is what the choice turns on."""
    if decision.options[0].wins is None:
        return ""
    totals = zip(decision.knowledge.position.setup.seating.side_names, decision.standing.totals, strict=True)
    rules, score = decision.knowledge.position.setup.rules, ", ".join(f"{name} {total}" for name, total in totals)
    is_the_last = decision.standing.is_timed_out or (rules.hands and decision.standing.hands + 1 >= rules.hands)
    game = "It was the last hand" if is_the_last else f"The game, to {rules.target}, could end in this hand"
    return f" {game}, which began at {score}."


def situation(knowledge: Knowledge, name: str) -> str:
    position, seating = knowledge.position, knowledge.position.setup.seating
    held = f"{name} held {format_cards(knowledge.hand[::-1]) or 'nothing yet'}"
    if knowledge.is_for_the_team:
        hands = {
            seating.players[seat]: position.setup.deck.in_order(position.held[seat]) for seat in knowledge.seats_seen
        }
        held = ", and ".join(f"{player} held {format_cards(cards[::-1])}" for player, cards in hands.items())
    if knowledge.turned_up:
        return f"{held}, and turned up {format_card(knowledge.turned_up)}."
    bids = [(side, format_side_bids(position.bidding, side)) for side in seating.sides]
    if knowledge.decision == "bid":
        made = [(seating.players[seat], position.bidding.by_seat[seat]) for seat in position.bidding.order]
        made += zip(seating.side_names, position.bidding.by_team, strict=True)
        so_far = listed(f"{bidder} {format_bid(bid)}" for bidder, bid in made if bid)
        return f"{held}. The bids so far: {so_far}." if so_far else f"{held}. Nobody had bid yet."
    won = TrickCount.of(seating, position.won).by_side
    standing = "; ".join(f"{seating.side_names[side]} bid {bid}, won {won[side]}" for side, bid in bids)
    on_the_table = ", ".join(f"{seating.players[seat]} {format_card(card)}" for seat, card in position.current_trick)
    if passed := [card for card in knowledge.passed if card not in [play.card for play in position.plays]]:
        held += f", and had passed {format_cards(passed)} to partner"
    sentences = [
        held,
        standing.replace("bid -, ", ""),
        *nils_so_far(position),
        f"On the table: {on_the_table}" if on_the_table else "",
    ]
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def nils_so_far(position: Position) -> list[str]:
    players = position.setup.seating.players
    nils = [seat for seat in position.setup.seating.seats if position.bidding.is_nil(seat)]
    return [f"{players[seat]}'s Nil {'had failed' if position.won[seat] else 'still stood'}" for seat in nils]


def format_choice(choice: Choice) -> str:
    if isinstance(choice, int):
        return format_bid(Bid(choice))
    return format_card(choice) if choice.isupper() else choice


def format_percent(chance: float) -> str:
    return f"{round(100 * chance)}%"


def how_often(chance: float) -> str:
    """A chance as a player says it: `6 times in 10`, `hardly ever`."""
    tens = round(10 * chance)
    if tens == 0:
        return "hardly ever" if chance else "never"
    if tens == 10:
        return "nearly every time" if chance < 1 else "every time"
    return f"{counted(tens, 'time')} in 10"


def _chance_in_ten(chance: float) -> str:
    tens = round(10 * chance)
    return {0: "almost none", 10: "almost certain"}.get(tens, f"{tens} in 10")


def _roughly(number: float, noun: str) -> str:
    """An average of bags or tricks, to the nearest half: `about half a bag`, `about 2 bags`."""
    halves = round(2 * number)
    if halves < 2:
        return f"about half a {noun}" if halves else f"hardly a {noun}"
    return f"about {halves // 2}½ {noun}s" if halves % 2 else f"about {counted(halves // 2, noun)}"


def as_good_as_the_best(options: Sequence[Option]) -> list[Choice]:
    return [option.choice for option in options if (option.wins, option.value) == (options[0].wins, options[0].value)]


def rounded_shares(shares: Sequence[Shares]) -> tuple[int, int, int, int]:
    """The lead, the cards, the decisions and luck over these hands, in whole points that add up."""
    lead, cards, decisions = (round(sum(part)) for part in zip(*shares, strict=True))
    return lead, cards, decisions, lead - cards - decisions


def share_rows(game: JudgedGame, hands: Sequence[CoachedHand]) -> list[list[str]]:
    """The margin and the decisions' part: for the side that did best in each hand, and then over all of them."""
    names, with_shares = game.seating.side_names, [hand for hand in hands if hand.shares]
    rows = [(str(hand.number), [hand], 1) for hand in with_shares]
    if len(with_shares) > 1:
        rows.append(("all", with_shares, 1 if len(names) == 2 else len(names)))
    lines = []
    for label, of_row, how_many in rows:
        by_side = [(rounded_shares([hand.shares[side] for hand in of_row]), name) for side, name in enumerate(names)]
        for figures, name in sorted(by_side, key=lambda pair: -pair[0][0])[:how_many]:
            lines.append([label, name, *(f"{figure:+}" if figure else "0" for figure in (figures[0], figures[2]))])
    return lines


def what_was_lacking(game: JudgedGame, hands: Sequence[CoachedHand]) -> list[str]:
    by_reason: dict[str, list[int]] = {}
    for hand in hands:
        unknown = listed(game.during(hand.number).seating.players[seat] for seat in hand.unknown)
        without = listed(game.during(hand.number).seating.players[seat] for seat in hand.without_discards)
        reasons = [
            f"Skipped {{}}: {hand.skipped}." if hand.skipped else "",
            f"In {{}}, the cards of {unknown} were not entered, so their choices were not judged." if unknown else "",
            *(f"In {{}}, {words}" for words in team_bids_lacking(game.hand_numbered(hand.number)) if not hand.skipped),
            f"In {{}}, the coach did not know all that {without} threw away in the draw." if without else "",
            "In {}, some cards were played unrecorded, so those after them went unjudged." if hand.has_a_gap else "",
            "In {}, a Nil may have swapped cards, and nobody entered which." if hand.lacks_a_swap else "",
        ]
        for reason in filter(None, reasons):
            by_reason.setdefault(reason, []).append(hand.number)
    sentences = [reason.replace("{}", hands_named(numbers), 1) for reason, numbers in by_reason.items()]
    if lacking := [hand.number for hand in hands if hand.skipped == NO_CARDS]:
        size, example = (
            game.setup.hand_size,
            f"fix hand {lacking[-1]} holds {fold(game.during(lacking[-1]).seating.players[0])} as ks ...",
        )
        sentences.append(
            f"Your own {size} cards and the count are enough to have your bid judged. "
            f"Enter them on the phone, under that hand in the Sheet, or type: {example}"
        )
    return sentences


def _did(knowledge: Knowledge, choice: Choice) -> str:
    if knowledge.turned_up:
        return f"{'kept' if choice == KEEP else 'dropped'} {format_card(knowledge.turned_up)}"
    if knowledge.decision == "bid":
        return f"bid {format_choice(choice)}"
    return f"{'played' if knowledge.position.current_trick else 'led'} {format_choice(choice)}"


def _doing(knowledge: Knowledge, choice: Choice) -> str:
    if knowledge.turned_up:
        return "keeping it" if choice == KEEP else "dropping it"
    if knowledge.decision == "bid":
        return f"a bid of {choice}" if choice else "Nil"
    return f"the {format_choice(choice)}"


def _what_to_do(knowledge: Knowledge, options: Sequence[Option]) -> str:
    best = options[0].choice
    if knowledge.turned_up:
        return f"{'Keep' if best == KEEP else 'Drop'} the {format_card(knowledge.turned_up)}"
    if knowledge.decision == "bid":
        return f"Bid {format_choice(best)}"
    equals = as_good_as_the_best(options)
    cards = listed((format_card(card) for card in knowledge.hand if card in equals), "or")
    return f"{'Play' if knowledge.position.current_trick else 'Lead'} the {cards}"


def _game_chances(knowledge: Knowledge, richest: Option, chosen: Option) -> str:
    ours, theirs = how_often(chosen.wins or 0), how_often(richest.wins or 0)
    wins, other = _with_how_often("wins the game", chosen.wins or 0), _doing(knowledge, richest.choice)
    if ours == theirs:
        return f"It {wins}, much as {other} does."
    return f"It {wins}, and {other} {theirs}."


def _why(decision: Decision, best: Option, chosen: Option, is_past: bool = True) -> Iterator[str]:
    knowledge, what_to_do = decision.knowledge, _what_to_do(decision.knowledge, decision.options)
    reasons = sorted(_reasons(knowledge, best, chosen), key=lambda reason: -reason.points)
    told = [*reasons[:1], *(reason for reason in reasons[1:2] if reason.points >= _WORTH_SAYING * decision.loss)]
    if knowledge.decision == "bid":
        yield f"{what_to_do}: it {_bid_outlook(knowledge, best)}."
        in_others = _reasons_in_others(knowledge, best, chosen)
        yield from (f"It also {reason.words}." for reason in told if reason in in_others and best.wins is None)
        yield f"{_doing(knowledge, chosen.choice).capitalize()} {_bid_outlook(knowledge, chosen)}."
        safer = next(option for option in decision.options if option.choice != 0)
        if best.choice == 0 and safer.choice != chosen.choice:
            yield f"Short of Nil, the best bid {'was' if is_past else 'is'} {safer.choice}."
        yield from lessons(decision, is_past)
        return
    if told:
        yield f"{what_to_do}: it {told[0].words}."
    elif is_past:
        yield f"{what_to_do}."
    else:
        gain = counted(round(decision.loss), "point")
        yield f"{what_to_do}: on average it brings {gain} more than {_doing(knowledge, chosen.choice)}."
    yield from (f"It also {reason.words}." for reason in told[1:])
    yield from lessons(decision, is_past)
    if knowledge.decision == "play" and not knowledge.position.current_trick:
        yield from _known_voids(knowledge, [str(chosen.choice), str(best.choice)], is_past)


def _outlook_of_a_draw(knowledge: Knowledge, best: Option, other: Option) -> str:
    """One card changes a hand by a fraction of a trick, so this alone is said with a decimal."""
    side, instead = knowledge.side, "with the next card, unseen" if best.choice == KEEP else "if you keep it"
    tricks, otherwise = (round(option.prospects.tricks[side], 1) for option in (best, other))
    gain = cost_of(other, best)
    if best.prospects.nil_points[side] - other.prospects.nil_points[side] >= gain / 2:
        return f"this hand may well bid Nil, and its chances are worse {instead}"
    if tricks > otherwise:
        return f"the hand then takes {tricks} tricks on average, against {otherwise} {instead}"
    return f"on average you do {counted(round(gain), 'point')} worse {instead}"


def _why_no_grade(decision: Decision, chosen: Option) -> Iterator[str]:
    knowledge, best = decision.knowledge, decision.options[0]
    if decision.is_close:
        # Where all of its cost is in doubt, the choice that was made may itself stand first.
        best = next(option for option in decision.options if not option.doubt)
    if knowledge.decision == "bid":
        yield f"It {_bid_outlook(knowledge, chosen)}."
    other = _doing(knowledge, best.choice)
    other = other[0].upper() + other[1:]
    if decision.is_close:
        yield f"{other} may be a little better, but not clearly."
    elif round(cost_of(chosen, best)):
        yield f"{other} is only a little better."
    elif len(decision.options) == 1:
        yield "The rules allowed no other."
    elif isinstance(chosen.choice, int) and chosen.choice:
        bolder = next((option for option in decision.options if option.choice == chosen.choice + 1), chosen)
        if round(10 * bolder.made) < round(10 * chosen.made):
            yield f"One more {_with_how_often('makes it', bolder.made)}."


def _bid_outlook(knowledge: Knowledge, option: Option) -> str:
    if (thrown_in := option.prospects.thrown_in[knowledge.side]) > _MOSTLY:
        return f"has the hand dealt again {how_often(thrown_in)}"
    if option.choice == 0:
        return _with_how_often("holds", option.made)
    made = _with_how_often("makes the contract", option.made)
    bags = _roughly(option.prospects.bags[knowledge.side], "bag")
    if knowledge.position.bidding.nil_seats(knowledge.side) and knowledge.position.setup.rules.nil_bags:
        bags += ", a failed Nil's included"
    return f"{made}, with {bags}" if round(10 * option.made) else made


def _with_how_often(does: str, chance: float) -> str:
    return f"{does} {how_often(chance)}" if round(10 * chance) else f"{how_often(chance)} {does}"


def _reasons(knowledge: Knowledge, best: Option, chosen: Option) -> list[_Reason]:
    """The reasons that favour the best choice."""
    side, position = knowledge.side, knowledge.position
    if knowledge.turned_up and not position.bidding.is_nil(knowledge.seat):
        # The bids differ from deal to deal, so how often they are made says nothing.
        tricks = best.prospects.tricks[side] - chosen.prospects.tricks[side]
        nil_points = best.prospects.nil_points[side] - chosen.prospects.nil_points[side]
        reasons = [
            _Reason(2 * POINTS_A_TRICK * tricks, f"is worth {_more(tricks, 'trick')}"),
            _Reason(nil_points, "leaves a better chance of a Nil"),
        ]
    else:
        reasons = [*_reasons_in_side(knowledge, best, chosen, side, 1), *_reasons_in_others(knowledge, best, chosen)]
    return [reason for reason in reasons if reason.points >= _LEAST_REASON]


def _reasons_in_others(knowledge: Knowledge, best: Option, chosen: Option) -> list[_Reason]:
    others = knowledge.position.setup.seating.other_sides(knowledge.side)
    return [reason for side in others for reason in _reasons_in_side(knowledge, best, chosen, side, -1 / len(others))]


def _reasons_in_side(knowledge: Knowledge, best: Option, chosen: Option, side: int, share: float) -> Iterator[_Reason]:
    """The reasons in one side's figures. `share` is how much of that side's points go to the player's lead."""
    bidding, seating = knowledge.position.bidding, knowledge.position.setup.seating
    one, other, name = best.prospects, chosen.prospects, seating.side_names[side]
    is_own, instead = side == knowledge.side, _doing(knowledge, chosen.choice)
    contract_gain = one.contract_points[side] - other.contract_points[side]
    nil_gain = one.nil_points[side] - other.nil_points[side]
    bag_gain = one.worth[side] - other.worth[side] - contract_gain - nil_gain

    def more_often(points: float, does: str, made: float, otherwise: float) -> Iterator[_Reason]:
        """`made` and `otherwise` are how often this side succeeds, which the player wants only for their own."""
        chances = (made, otherwise) if is_own else (1 - made, 1 - otherwise)
        if chances[0] > chances[1]:
            yield _Reason(share * points, _compared(does, *chances, instead))

    if bidding.bids_itself:
        tricks = one.tricks[side] - other.tricks[side]
        yield _Reason(share * contract_gain, f"leaves {name} with {_more(tricks, 'trick')}")
        return
    does = "makes the bid" if is_own else f"sets {name}"
    yield from more_often(contract_gain, does, one.made[side], other.made[side])
    for seat in bidding.nil_seats(side):
        nil = "the Nil" if seat == knowledge.seat else f"{seating.players[seat]}'s Nil"
        does = f"saves {nil}" if is_own else f"breaks {nil}"
        yield from more_often(nil_gain, does, one.nils_made[seat], other.nils_made[seat])
    if bags := one.bags[side] - other.bags[side]:
        yield _Reason(share * bag_gain, f"leaves {name} with {_more(bags, 'bag')}")


def _compared(does: str, chance: float, otherwise: float, instead: str) -> str:
    """What the best choice does more often: `sets Ann 6 times in 10, and the J♠ never does`."""
    tens, other_tens = round(10 * chance), round(10 * otherwise)
    if tens == other_tens:
        return f"{does} a little more often than {instead}"
    if other_tens == 0:
        return f"{does} {how_often(chance)}, and {instead} {how_often(otherwise)} does"
    return f"{does} {how_often(chance)}, and {instead} only {how_often(otherwise)}"


def _more(difference: float, noun: str) -> str:
    """A difference in bags or tricks: `about half a bag less`."""
    if round(2 * difference) == 0:
        return f"slightly {'more' if difference > 0 else 'fewer'} {noun}s"
    return f"{_roughly(abs(difference), noun)} {'more' if difference > 0 else 'less'}"


def _known_voids(knowledge: Knowledge, leads: Sequence[str], is_past: bool) -> Iterator[str]:
    setup, voids = knowledge.position.setup, knowledge.position.voids()
    suits = dict.fromkeys(setup.deck.suit[card] for card in leads)
    for suit in suits if len(suits) > 1 else ():
        if out := [setup.seating.players[seat] for seat in setup.seating.seats if suit in voids[seat]]:
            known = "It was known that {} had" if is_past else f"You know that {{}} {plural(len(out), 'has', 'have')}"
            yield f"{known.format(listed(out))} no {SUIT_NAMES[suit]}s left."
