"""Programs that play: whole games, matches, and what each seat is shown."""

import gc
import pickle
import subprocess
import sys
from random import Random

import numpy as np
import pytest

import spades_log as sl
from spades_log.analysis.bots.levels import LEVELS, PLAYERS
from spades_log.analysis.play.hand import HandInPlay
from spades_log.analysis.play.loop import MAX_DEALS, play_on
from spades_log.analysis.play.shuffle import Shuffler
from spades_log.api.view import view_of
from spades_log.game.position import Position
from spades_log.game.rules.options import parse_options
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from spades_log.game.standing import Standing
from spades_log.log.events import Deal, Draw
from tests.helpers import FOUR, house_rules, seeds

VARIANTS = {
    "two": (2, {}),
    "dealt": (2, {"dealt": True}),
    "three": (3, {}),
    "partners": (4, {}),
    "solo": (4, {"solo": True}),
}


def lowest(view):
    return view.choices[0]


def seen_in(players, rules, seed=1):
    """Each view that the first player is shown."""
    views = []
    sl.play({"Me": lambda view: views.append(view) or sl.bot("good")(view)} | players, rules, seed)
    return views


def cards_in(game):
    return [
        event.get("cards") or sorted([event["kept"], event["discarded"]])
        for event in game.events
        if event["type"] in ("deal", "draw")
    ]


def test_a_game_has_every_card_and_no_finding():
    game = sl.play({"Me": lowest, "Bot": sl.bot("good")}, rules={"hands": 4}, seed=1)
    assert isinstance(game, sl.Game) and game.finished and game.winner == "Bot" and not game.findings
    assert [event["type"] for event in game.events].count("play") == 4 * 26


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("level", ["easy", "good", pytest.param("coach", marks=pytest.mark.slow)])
def test_every_level_plays_every_variant_with_no_finding(level, variant):
    seats, rules = VARIANTS[variant]
    game = sl.play(
        dict.fromkeys(FOUR[:seats], sl.bot(level)), rules | ({"hands": 1} if level == "coach" else {}), seed=2
    )
    assert game.finished and game.winner and game.audit()["findings"] == []


@pytest.mark.parametrize("seed", seeds(150, quick=30))
def test_any_choices_under_any_house_rules_leave_no_finding(seed):
    rng, seats = Random(seed), 2 + seed % 3
    choosers = [lambda view: rng.choice(view.choices), sl.bot("easy"), lowest, sl.bot("good")]
    rules = parse_options(house_rules(rng, seats)) | {"hands": 3}
    assert not sl.play(dict(zip(FOUR[:seats], choosers, strict=False)), rules, seed).findings


def test_in_suicide_no_bid_is_offered_that_leaves_the_partner_none():
    def least_number(view):
        return next((bid for bid in view.choices if bid), 0)

    game = sl.play(dict.fromkeys(FOUR, least_number), {"bidding": "suicide", "min_bid": 7, "hands": 1}, seed=1)
    assert [event["bid"] for event in game.events if event["type"] == "bid"][:4] == [7, 7, 0, 0] and not game.findings


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_the_coach_plays_under_any_house_rules(seed):
    seats = 2 + seed % 3
    players = {name: sl.bot("good" if seat else "coach") for seat, name in enumerate(FOUR[:seats])}
    assert not sl.play(players, parse_options(house_rules(Random(seed), seats)) | {"hands": 1}, seed).findings


@pytest.mark.parametrize("seats", [2, 4])
def test_the_same_seed_gives_the_same_cards_whoever_plays_them(seats):
    def played(chooser, seed):
        return sl.play(dict.fromkeys(FOUR[:seats], chooser), {"hands": 3, "target": 9999}, seed)

    game, other_players = played(sl.bot("easy"), 7), played(sl.bot("good"), 7)
    assert game == played(sl.bot("easy"), 7) and game.id != other_players.id
    assert cards_in(game) == cards_in(other_players) != cards_in(played(sl.bot("easy"), 8))
    assert cards_in(played(lowest, None)) != cards_in(played(lowest, None))


def test_a_seed_keeps_its_cards_in_every_release_since_saved_games_rest_on_it():
    assert Shuffler.of(1, 1).sample(range(52), 5) == [29, 22, 33, 50, 27]


def test_a_view_says_how_the_hand_stands():
    views = seen_in({name: sl.bot("good") for name in FOUR[1:]}, {"hands": 2})
    view = next(view for view in views if view.totals["Me & Cat"] and len(view.hand) == 9)
    assert (view.decision, view.player, view.partner, view.side) == ("play", "Me", "Cat", "Me & Cat")
    assert sum(view.won.values()) == 4 and view.plays[16:] == view.trick and set(view.bids) == set(view.players)
    assert set(view.choices) <= set(view.hand) and view.turned_up is None and set(view.bags) == set(view.totals)
    assert {view.decision for view in views} == {"bid", "play"}


def test_a_view_of_the_draw_has_the_card_and_ones_own_discards():
    views = [view for view in seen_in({"Bot": sl.bot("good")}, {"hands": 1}) if view.decision == "draw"]
    assert [(len(view.hand), len(view.discards), view.choices) for view in views] == [
        (n, n, ["keep", "drop"]) for n in range(13)
    ]
    assert views[0].turned_up in views[1].hand + views[1].discards


def test_nothing_that_can_be_reached_from_a_view_has_anothers_cards():
    for view in seen_in({name: sl.bot("good") for name in FOUR[1:]}, {"hands": 1}):
        reached, waiting = {}, [view]
        while waiting:
            thing = waiting.pop()
            if id(thing) not in reached and not isinstance(thing, type):
                reached[id(thing)] = thing
                waiting += gc.get_referents(thing)
        positions = [thing for thing in reached.values() if isinstance(thing, Position)]
        assert positions and not any(any(position.held[1:]) for position in positions)
        assert not any(isinstance(thing, HandInPlay | Random | Deal | Draw) for thing in reached.values())


class Stacked(Random):
    def __init__(self, stock):
        super().__init__(0)
        self._stock = stock

    def sample(self, population, k):
        return list(self._stock)


def turns_of_first_seat(setup, stock, script, level, most):
    """Its first views and choices. The others do as the script says, which notes what they do the first time."""
    hand, seen, earlier = HandInPlay(setup, 0, Standing.at_start(setup.seating), Stacked(stock)), [], iter(list(script))

    def first_seat(turn):
        seen.append((view_of(turn), turn.knowledge, PLAYERS[level](turn)))
        return seen[-1][2]

    def other(turn):
        script.append(next(earlier, None) or PLAYERS["good"](turn))
        return script[-1]

    play_on(hand, [first_seat, *[other] * 3], until=lambda _: len(seen) == most)
    return seen, hand


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("variant", [*VARIANTS, "club lead"])
def test_no_view_or_choice_changes_when_the_hidden_cards_do(variant, level):
    seats, rules = VARIANTS.get(variant, (4, {"club_lead": True}))
    setup, script = setup_for(Names(FOUR[:seats]), rules), []
    stock = Shuffler.of(4, 1).sample(setup.deck.cards, 52)
    most = {"two": 17, "club lead": 2}.get(variant, 4)
    first, hand = turns_of_first_seat(setup, stock, script, level, most)
    known = {*first[0][1].hand, *hand.knowledge_of(0).hand, *hand.knowledge_of(0).discards}
    known |= {card for _, card in hand.position.plays}
    # Each hidden card changes places with another of its suit, so that all that was played is still legal.
    other_stock = list(stock)
    for suit in "CDHS":
        places = [place for place, card in enumerate(stock) if card not in known and setup.deck.suit[card] == suit]
        for place, other in zip(places, reversed(places), strict=True):
            other_stock[place] = stock[other]
    second, other_hand = turns_of_first_seat(setup, other_stock, script, level, most)
    assert other_hand.position.held[1] != hand.position.held[1]
    assert variant != "club lead" or other_hand.position.leader != hand.position.leader
    assert second == first and len(first) == most


@pytest.mark.parametrize(
    ("decision", "choice", "code"),
    [
        ("draw", "KEEP", "bad_draw"),
        ("bid", 14, "bad_bid"),
        ("bid", True, "bad_bid"),
        ("bid", 3.0, "bad_bid"),
        ("bid", np.arange(3), "bad_bid"),
        ("play", None, "card_not_held"),
        ("play", "BJ", "card_not_held"),
    ],
)
def test_a_choice_that_was_not_offered_names_its_player(decision, choice, code):
    def wrong(view):
        view.choices.append(choice)
        return choice if view.decision == decision else view.choices[0]

    with pytest.raises(sl.IllegalMove, match=r"(?s)^Zoë chose .* of hand 1, where the choices were") as raised:
        sl.play({"Bot": sl.bot("good"), "Zoë": wrong}, seed=1)
    assert (raised.value.finding["player"], raised.value.finding["code"]) == ("Zoë", code)


def test_not_following_suit_is_a_revoke():
    def off_suit(view):
        others = [card for card in view.hand if card not in view.choices]
        return others[0] if view.trick and others else view.choices[0]

    with pytest.raises(sl.IllegalMove) as raised:
        sl.play({"Me": off_suit, "Bot": sl.bot("good")}, seed=1)
    assert raised.value.finding["code"] == "revoke"


def test_numpys_own_values_will_do_and_a_functions_own_error_comes_through():
    assert sl.play({"A": lambda view: np.array(view.choices)[-1], "B": lowest}, {"hands": 1}, np.int64(1)).finished
    with pytest.raises(ZeroDivisionError):
        sl.play({"A": lambda view: 1 / 0, "B": lowest})


def test_our_bot_swaps_for_a_programs_nil():
    game = sl.play(dict.fromkeys(FOUR, lowest), {"nil_exchange": 2, "hands": 1}, seed=1)
    assert [len(event["gave"]) for event in game.events if event["type"] == "exchange"][:4] == [2] * 4


@pytest.mark.parametrize("rules", [{}, {"min_total": 5}])
def test_a_game_that_cannot_end_stops(rules):
    game = sl.play({"A": lowest, "B": lowest}, rules, seed=1)
    assert game.finished and game.winner is None and not game.findings
    assert [event["type"] for event in game.events].count("hand") == MAX_DEALS


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: sl.bot("hard"), sl.SpadesError, "easy, good or coach"),
        (lambda: sl.play({"A": lowest}), sl.SpadesError, "two, three or four"),
        (lambda: sl.play({"A": lowest, "a": lowest}), sl.SpadesError, "same name"),
        (lambda: sl.play({"A": lowest, "B": "good"}), TypeError, "function of a view"),
        (lambda: sl.play([lowest, lowest]), TypeError, "by name"),
        (lambda: sl.play({"A": lowest, "B": lowest}, {"nill": 5}), sl.SpadesError, "nil"),
        (lambda: sl.play({"A": lowest, "B": sl.bot}), TypeError, "brackets"),
        (lambda: sl.match(lowest, lambda _: None), sl.IllegalMove, "The second player, as West, chose None"),
        (lambda: sl.match(lowest, lowest, deals=0), sl.SpadesError, "deals"),
        (lambda: sl.match(lowest, lowest, seats=5), sl.SpadesError, "two, three or four"),
        (lambda: sl.match(lowest, lowest, seed="x"), sl.SpadesError, "seed"),
    ],
)
def test_a_wrong_argument_is_told_plainly(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_match_cancels_the_luck_of_the_cards(variant):
    seats, rules = VARIANTS[variant]
    assert sl.match(sl.bot("good"), sl.bot("good"), 5, seats, rules, seed=1) == pytest.approx((0, 0))


def test_a_matchs_margin_is_the_lead_a_hand_with_bags_at_their_share():
    def lead_of_first(first, second):
        game = sl.play({"A": first, "B": second}, {"hands": 1, "bag_limit": 20, "bag_penalty": 140}, seed=3)
        return game.totals["A"] - 7 * game.bags["A"] - game.totals["B"] + 7 * game.bags["B"]

    easy, good = sl.bot("easy"), sl.bot("good")
    result = sl.match(easy, good, deals=1, rules={"bag_limit": 20, "bag_penalty": 140}, seed=3)
    assert result.margin == (lead_of_first(easy, good) - lead_of_first(good, easy)) / 2 != 0


@pytest.mark.parametrize("variant", VARIANTS)
def test_good_is_clearly_stronger_than_easy(variant):
    result = sl.match(sl.bot("good"), sl.bot("easy"), 80, *VARIANTS[variant], seed=1)
    assert result.margin > 3 * result.error > 0


@pytest.mark.slow
def test_the_coach_is_clearly_stronger_than_good():
    result = sl.match(sl.bot("coach"), sl.bot("good"), deals=30, seed=1)
    assert result.margin > 2 * result.error > 0


def test_a_bot_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(sl.bot("easy"))) == sl.bot("Easy")


def test_only_the_coach_needs_numpy():
    code = "import sys, spades_log as sl; sl.play({'A': sl.bot('easy'), 'B': sl.bot()}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "duckdb", "rich", "typer"}.intersection(loaded)
