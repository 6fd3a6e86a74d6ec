"""A drill: ten draws, bids and cards from simulated hands, each with one clearly best answer. It loads NumPy."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count, islice

from spades_log.analysis.bits import layout_of
from spades_log.analysis.bots.levels import good, needs_thought
from spades_log.analysis.bots.strength import Strength
from spades_log.analysis.coach.clear_best import ClearBest
from spades_log.analysis.coach.draws import DrawSampler
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.results import DROP, GRADES, KEEP, Choice, Decision, Option
from spades_log.analysis.play.loop import play_on
from spades_log.analysis.play.match import deal_of_match, match_setup
from spades_log.analysis.play.shuffle import Shuffler
from spades_log.analysis.play.turn import Answer, Question, Turn
from spades_log.game.cards import SPADES
from spades_log.game.position import winning_play
from spades_log.game.setup import Setup
from spades_log.log.marks import PERSON_SEAT
from spades_log.practice.drill_names import names_in_a_drill

QUESTIONS = 10
_MIX_WHERE_DRAWN: dict[Question, int] = {"draw": 3, "bid": 2, "play": 5}
_MIX_WHERE_DEALT: dict[Question, int] = {"bid": 3, "play": 7}
# A kind of question is given up when so many hands, or so many decisions weighed, bring none.
_MOST_HANDS, _MOST_WEIGHED = 120, 60
# A card is weighed only if the policy is this sure of it, in log odds: less so where the rule of thumb differs.
_SURE_HUNCH, _SURE_AGAINST_THE_RULE = 3.0, 1.0
# In points. Nobody is tempted by a bid that costs more.
_TEMPTING_BID = 50
# Whether a Nil holds depends much on how well the others attack it, so as an answer it must win by more.
_LEAST_FOR_A_NIL = GRADES["blunder"]
# So many numbers are weighed first, and Nil too if it has this chance.
_LIKELY_BIDS, _LIKELY_NIL = 3, 0.2
_LEAST_TRICKS_FOR_A_DRAW = 0.15
# Counted from the top of a suit, where the ace is 0.
_KING, _JACK, _NINE = 1, 3, 5

_Theme = tuple[object, ...]


def drill(setup: Setup, seed: int, on_progress: Callable[[int], object] = lambda _: None) -> list[Decision]:
    """Ten decisions from ten hands, or fewer if the rules leave few clear ones. `on_progress` is told 1 for each.

    Only the variant and the rules of a hand are taken from `setup`. Nobody has chosen yet, so a decision's `choice` is
    the best of the wrong answers, against which the reason is given.
    """
    names = names_in_a_drill(setup.seating.size, setup.seating.partnered)
    search = _Search(match_setup(names, setup.options), seed)
    mix = _MIX_WHERE_DRAWN if setup.seating.variant.drawn else _MIX_WHERE_DEALT
    decisions = []
    for kind in Shuffler.of(seed, 0).sample(list(Counter(mix).elements()), QUESTIONS):
        # Another kind stands in for one that has run out, and a card first.
        if decision := next(filter(None, map(search.find, (kind, *reversed(mix)))), None):
            decisions.append(decision)
        on_progress(1)
    return decisions


class _Search:
    def __init__(self, setup: Setup, seed: int) -> None:
        self._setup, self._seed = setup, seed
        self._hand_numbers = count(1)
        self._asked = Counter[_Theme]()
        self._run_out = set[Question]()

    def find(self, kind: Question) -> Decision | None:
        if kind in self._run_out:
            return None
        for number, turn, weighing in islice(self._promising(kind), _MOST_WEIGHED):
            if options := weighing.options(_likely_bids(turn) if kind == "bid" else None):
                best = options[0]
                rival = next(each for each in options if not weighing.are_equal(each.choice, best.choice))
                if _is_fair(turn.knowledge, best, rival) and self._is_worth_asking(turn, weighing, best.choice):
                    self._asked[_theme(turn.knowledge, best.choice)] += 1
                    return Decision(number, 0, turn.knowledge, rival.choice, turn.standing, options)
        self._run_out.add(kind)
        return None

    def _promising(self, kind: Question) -> Iterator[tuple[int, Turn, ClearBest]]:
        """The turns that pass the cheap tests, with the number of each one's hand."""
        for number in islice(self._hand_numbers, _MOST_HANDS):
            for turn in self._own_turns(number, kind):
                weighing = ClearBest(turn.knowledge)
                if len(weighing.distinct_choices) > 1 and self._is_promising(turn, weighing):
                    yield number, turn, weighing

    def _own_turns(self, number: int, kind: Question) -> list[Turn]:
        """In no order, or the first trick would have most of the questions."""
        turns = []

        def noted(turn: Turn) -> Answer:
            if turn.knowledge.seat == PERSON_SEAT and turn.question == kind and needs_thought(turn):
                turns.append(turn)
            return good(turn)

        hand = deal_of_match(self._setup, self._seed, number)
        play_on(hand, [noted] * self._setup.seating.size, until=lambda turn: turn.question == "play" and kind != "play")
        return Shuffler.of(self._seed, -number).sample(turns, len(turns))

    def _is_promising(self, turn: Turn, weighing: ClearBest) -> bool:
        if turn.question == "bid":
            return self._is_worth_asking(turn, weighing, _usual_bid(turn))
        if turn.question == "draw":
            plain = [choice for choice in (KEEP, DROP) if DrawSampler(turn.knowledge).is_plainly_right(choice)]
            return all(self._is_worth_asking(turn, weighing, choice) for choice in plain)
        card, margin = weighing.hunch()
        least = _SURE_HUNCH if _is_by_the_rule(turn, weighing, card) else _SURE_AGAINST_THE_RULE
        return margin >= least and self._is_worth_asking(turn, weighing, card)

    def _is_worth_asking(self, turn: Turn, weighing: ClearBest, answer: Choice) -> bool:
        # Ordinary cards have only a few themes, and each has more to teach.
        most_alike = 2 if turn.question == "play" and not _standing_nils(turn.knowledge) else 1
        if self._asked[_theme(turn.knowledge, answer)] >= most_alike:
            return False
        if turn.question == "draw":
            return not _is_an_obvious_draw(turn.knowledge, answer)
        is_one_of_two = turn.question == "play" and len(weighing.distinct_choices) == 2
        return not (is_one_of_two and _is_by_the_rule(turn, weighing, answer))


def _likely_bids(turn: Turn) -> list[Choice]:
    """The few numbers that are nearest to the rule of thumb's, and any Nil that has a chance."""
    setup, usual, numbers = turn.knowledge.position.setup, _usual_bid(turn), [int(bid) for bid in turn.choices if bid]
    layout = layout_of(setup.deck)
    has_a_chance = Strength(setup, layout).nil_chance(layout.of(turn.knowledge.hand)) >= _LIKELY_NIL
    nearest = sorted(numbers, key=lambda bid: (abs(bid - usual), -bid))[:_LIKELY_BIDS]
    return [bid for bid in turn.choices if bid in nearest or (bid == 0 and (has_a_chance or len(nearest) == 1))]


def _usual_bid(turn: Turn) -> int:
    bid = good(turn)
    assert isinstance(bid, int)
    return bid


def _is_fair(knowledge: Knowledge, best: Option, rival: Option) -> bool:
    """Whether the answer is neither a giveaway nor owed to the habits of the coach's playouts."""
    margin, side = best.value - rival.value, knowledge.side
    if knowledge.decision == "bid":
        return margin >= _LEAST_FOR_A_NIL if best.choice == 0 else margin <= _TEMPTING_BID
    if knowledge.decision == "draw":
        # The playouts bid by a rule, so a card may gain points only by how that is rounded.
        brings_tricks = best.prospects.tricks[side] - rival.prospects.tricks[side] >= _LEAST_TRICKS_FOR_A_DRAW
        return brings_tricks or best.prospects.nil_points[side] - rival.prospects.nil_points[side] >= margin / 2
    return True


def _is_by_the_rule(turn: Turn, weighing: ClearBest, card: Choice) -> bool:
    """Whether the rule of thumb plays this card too."""
    return weighing.are_equal(str(good(turn)), card)


def _is_an_obvious_draw(knowledge: Knowledge, answer: Choice) -> bool:
    """Keeping an ace, a king or a high spade, or dropping a small card of another suit."""
    is_a_spade, depth = _turned_up(knowledge)
    if answer == KEEP:
        return depth <= (_NINE if is_a_spade else _KING)
    return not is_a_spade and depth > _NINE


def _turned_up(knowledge: Knowledge) -> tuple[bool, int]:
    """Whether it is a spade, and how far it is from the top of its suit."""
    deck, card = knowledge.position.setup.deck, knowledge.turned_up or ""
    return deck.suit[card] == SPADES, layout_of(deck).depth[card]


def _standing_nils(knowledge: Knowledge) -> list[int]:
    position = knowledge.position
    return [seat for seat in position.setup.seating.seats if position.has_standing_nil(seat)]


def _theme(knowledge: Knowledge, answer: Choice) -> _Theme:
    """What a question with this answer teaches, roughly."""
    if knowledge.decision == "bid":
        return "bid", answer
    if knowledge.decision == "draw":
        is_a_spade, depth = _turned_up(knowledge)
        return "draw", answer, is_a_spade, is_a_spade or depth <= _JACK
    position, deck, card = knowledge.position, knowledge.position.setup.deck, str(answer)
    nils = _standing_nils(knowledge)
    whose_nil = (knowledge.seat in nils, bool(nils))
    if not position.current_trick:
        return "lead", whose_nil
    overtakes = deck.beats(card, winning_play(deck, position.current_trick).card)
    return "follow", whose_nil, overtakes, deck.suit[card] in position.owed_suits
