"""A practice game is read from its log at every move, whatever the rules, and whatever was taken back."""

from dataclasses import replace
from random import Random

import pytest

from spades_log.analysis.bots.levels import good
from spades_log.analysis.coach.decision_points import HandReplay
from spades_log.analysis.coach.evaluation import Effort
from spades_log.analysis.coach.review import coach_hands
from spades_log.analysis.play.turn import LOOK
from spades_log.errors import SpadesError
from spades_log.game.rules.house_rules import Rules
from spades_log.game.standing import Standing
from spades_log.log.events import Amend, Deal, Exchange, Play
from spades_log.log.marks import points_lost_by_hand
from spades_log.practice.coaching import judge_hand, weigh_so_far
from spades_log.practice.game import Practice, noting_points_lost
from spades_log.practice.hint import hint_at
from spades_log.practice.start import names_at_practice
from spades_log.recorder import commands
from spades_log.views.sentences.coach import advice_in_words
from spades_log.views.sentences.practice import describe_play, hint_in_words
from tests.generators.practice import Practising, at_random
from tests.helpers import house_rules, replayed, seeds


def short_rules(seed, seats, hands=2):
    rules = [rule for rule in house_rules(Random(seed), seats) if not rule.startswith("hands=")]
    return [*rules, *(["dealt=true", "club_lead=false"] if seats == 2 and seed % 2 else []), f"hands={hands}"]


def moves_of(game):
    return [replace(event, at=None, meta=None) for event in game.events]


def is_at(question, trick=None):
    return lambda turn: turn.question == question and trick in (None, turn.knowledge.position.trick_number)


@pytest.mark.parametrize("seed", seeds(60, quick=9))
def test_any_person_under_any_rules_leaves_a_log_with_no_finding(seed):
    seats = 2 + seed % 3
    table = Practising(seats, short_rules(seed, seats), ("easy", "good")[seed // 6 % 2], seed).play(at_random(seed))
    game = replayed(table.events)
    assert game.finished and not game.findings and not game.timeline.counts
    assert all(hand.moves.all_cards_played for hand in game.hands)


@pytest.mark.parametrize("seed", seeds(24, quick=3))
def test_a_take_back_gives_the_same_turn_again_and_leaves_the_same_game(seed):
    seats, person, turns = 2 + seed % 3, at_random(seed, chance_of_blind=0.9), []
    rules = [*short_rules(seed, seats, hands=1), *(["nil_exchange=2"] if seats == 4 else [])]
    plain, doubting = Practising(seats, rules, seed=seed), Practising(seats, rules, seed=seed)
    while not plain.play(until=lambda _: True).game.finished:
        before = doubting.play(until=lambda _: True).practice
        answer = person(before.turn)
        doubting.submit(before.answer(answer)).play(until=lambda _: True)
        if answer != LOOK and doubting.practice.last_own_move:
            after = doubting.submit(doubting.practice.take_back()).practice
            assert (after.place, after.turn.question) == (before.place, before.turn.question)
            assert (after.turn.choices, after.turn.knowledge.hand) == (before.turn.choices, before.turn.knowledge.hand)
            doubting.submit(after.answer(answer))
            turns.append(after.turn)
        elif doubting.game.finished:
            plain.submit(plain.practice.answer(answer)).play()
            break
        plain.submit(plain.practice.answer(answer))
    assert len(turns) > 10 and moves_of(doubting.game) == moves_of(plain.game)


def test_the_bots_never_play_on_past_a_finished_trick():
    table = Practising(4, ["hands=1"])
    while not table.game.finished:
        practice, tricks = table.practice, len(table.game.hands[0].moves.position.tricks) if table.game.hands else 0
        table.submit(practice.answer(good(practice.turn)) if practice.turn else practice.bots_moves())
        position = table.game.hands[0].moves.position
        assert len(position.tricks) == tricks or (len(position.tricks), position.current_trick) == (tricks + 1, ())


def test_the_persons_move_never_waits_for_the_coach_and_each_thought_is_a_step():
    table, jobs = Practising(4, level="coach").play(until=is_at("blind")), []
    table.submit(table.practice.answer(LOOK))
    assert [type(event) for event in table.game.events[1:]] == [Deal] * 4 and table.practice.bot_on_turn == "West"
    table.submit(table.practice.bots_moves(think=lambda job: jobs.append(job) or 3))
    assert len(jobs) == 1 and table.game.events[-1].bid == 3 and table.practice.bot_on_turn == "North"


def test_no_card_is_shown_before_the_person_looks_even_where_nobody_may_bid_blind():
    practice = Practising(4, ["blind_nil=0"]).practice
    assert practice.knowledge is None and practice.turn.choices == [LOOK] and not practice.turn.knowledge.hand


def test_two_players_can_bid_blind_nil_and_swap_with_the_discards():
    table = Practising(2)
    table.submit(table.practice.answer(0)).play(until=is_at("give"))
    held = table.practice.turn.knowledge.hand
    assert table.practice.turn.swap_sizes == range(4) and len(held) == 13
    table.submit(table.practice.answer(tuple(held[-2:]))).play(until=is_at("play"))
    [swap] = [event for event in table.game.events if isinstance(event, Exchange)]
    assert set(table.practice.knowledge.hand) == {*held[:-2], *swap.got} and not table.game.findings


def test_the_person_gives_cards_back_to_a_partner_who_bid_nil():
    rules = ["bidding=suicide", "nil_exchange=2", "hands=6"]
    turn = (table := Practising(4, rules).play(until=is_at("give back"))).practice.turn
    assert turn.swap_sizes == range(2, 3)
    with pytest.raises(SpadesError, match="Pick 2 cards"):
        table.practice.answer(tuple(turn.choices[:1]))
    table.submit(table.practice.answer(tuple(turn.choices[:2])))
    swap = next(
        event
        for event in reversed(table.game.events)
        if getattr(event, "player", "") == "North" and type(event) is Exchange
    )
    assert swap.got == tuple(turn.choices[:2])


def test_a_thrown_in_hand_is_dealt_again_with_other_cards():
    table = Practising(4, ["min_total=13", "hands=1"], seed=2).play()
    deals = [event.cards for event in table.game.events if isinstance(event, Deal) and event.player == "Ann"]
    assert len(deals) > 1 and len(set(deals)) == len(deals) and not table.game.findings


def test_a_card_that_does_not_follow_suit_is_refused():
    def may_revoke(turn):
        return turn.question == "play" and len(turn.choices) < len(turn.knowledge.hand)

    practice = Practising(2).play(until=may_revoke).practice
    with pytest.raises(SpadesError, match="can't choose that"):
        practice.answer(next(card for card in practice.knowledge.hand if card not in practice.turn.choices))


def test_a_finished_hand_cannot_be_taken_back():
    table = Practising(2).play(until=lambda turn: turn.standing.hands == 1)
    with pytest.raises(SpadesError, match="nothing to take back"):
        table.practice.take_back()


def test_an_entry_that_a_crash_cut_short_is_made_whole_by_the_next():
    table = Practising(4, ["hands=1"])
    [written] = table.practice.answer(LOOK).commands
    table.submit(commands.Entry([commands.WriteEvents(written.events[:3])])).play()
    assert moves_of(table.game) == moves_of(Practising(4, ["hands=1"]).play().game)


def test_a_log_whose_cards_were_changed_by_hand_says_so():
    table = Practising(4).play(until=is_at("bid"))
    west, east = (replace(table.events[number], at=None, meta=None) for number in (3, 5))
    swapped = [Amend(4, (replace(west, cards=east.cards),)), Amend(6, (replace(east, cards=west.cards),))]
    with pytest.raises(SpadesError, match="has been changed"):
        Practice(replayed([*table.events, *swapped]))


def test_a_bot_gives_up_its_name_to_the_person():
    assert names_at_practice("north", 4, "good").players == ("north", "West", "North 2", "East")


@pytest.mark.parametrize("seats", [2, 4])
def test_the_person_knows_just_what_the_review_says_that_they_knew(seats):
    asked, person = [], at_random(5, chance_of_blind=1)
    table = Practising(seats, ["hands=3", "nil_exchange=1"]).play(lambda turn: asked.append(turn) or person(turn))

    def facts(knowledge):
        return knowledge.hand, knowledge.position.plays, knowledge.position.bidding[1:], knowledge[1:]

    turns = [turn for hand in table.game.hands for turn in HandReplay(table.game, hand).turns]
    reviewed = [facts(turn.knowledge) for turn in turns if turn.knowledge.seat == 0]
    assert reviewed == [facts(turn.knowledge) for turn in asked if turn.question in ("draw", "bid", "play")]


def test_the_verdict_is_the_reviews_and_its_figure_is_kept_once():
    table, person = Practising(2, ["hands=2"]), at_random(3, chance_of_blind=0)
    assert weigh_so_far(table.play(person, until=is_at("play", trick=5)).game) > 13
    game = table.play(person, until=lambda turn: turn.standing.hands == 1).game
    verdict, [reviewed] = judge_hand(game, 1), coach_hands([(game, game.hands[0])], Effort())
    own = reviewed.decisions
    assert {each.knowledge.seat for each in own} == {0} and not reviewed.shares
    assert verdict.points_lost == sum(each.loss for each in own) > 0
    assert verdict.costliest.loss == max(each.loss for each in own if each.knowledge.decision != "bid")
    assert verdict.bid.choice == game.hands[0].moves.bidding.by_seat[0].tricks
    place = table.practice.place
    table.note_points_lost(12.34)
    assert points_lost_by_hand(table.game.events) == {1: 12.3} and noting_points_lost(table.game, 1, 5) is None
    assert table.practice.place == place


def test_careless_play_in_a_game_that_was_already_lost_is_neither_praised_nor_counted():
    game = Practising(2, ["dealt=true", "hands=3"]).play(at_random(1, chance_of_blind=0)).game
    verdict = judge_hand(game, 3)
    assert game.hands[2].before.lead(0) < -100
    assert verdict.points_lost is None and "as good as decided" in describe_play(verdict)


def test_a_hint_says_when_a_nil_is_past_saving():
    def holds_the_ace(turn):
        return turn.question == "play" and "AS" in turn.knowledge.hand and len(turn.choices) > 1

    answers = {"blind": 0, "draw": "keep", "give": ()}
    table = Practising(2, seed=5).play(lambda turn: answers.get(turn.question, turn.choices[0]), holds_the_ace)
    assert hint_in_words(hint_at(table.practice.turn)).startswith("Your Nil is as good as lost.")


def test_a_tie_at_the_top_is_known_for_one():
    rules, standing = Rules(target=50), Standing((60, 60), (0, 0), (0, 0), (0, 0), hands=1)
    others = [standing._replace(totals=totals) for totals in ((60, 50), (40, 40))]
    assert standing.is_tied_at_the_end(rules) and not any(other.is_tied_at_the_end(rules) for other in others)


def test_a_late_verdict_survives_a_take_back_in_the_next_hand():
    table = Practising(4).play(until=lambda turn: turn.standing.hands == 1 and is_at("play", trick=2)(turn))
    table.note_points_lost(7).submit(table.practice.take_back())
    assert points_lost_by_hand(table.game.events) == {1: 7}
    assert not any(isinstance(event, Play) and event.player == "Ann" for event in table.practice.events)


def test_a_hint_is_a_legal_choice_and_is_said_in_a_sentence():
    table = Practising(2)
    for question, verbs in (("draw", ("Keep", "Drop", "It")), ("bid", ("Bid",)), ("play", ("Play", "Lead", "It"))):
        turn = table.play(
            until=lambda turn, wanted=question: turn.question == wanted and len(turn.choices) > 1
        ).practice.turn
        hint = hint_at(turn)
        assert turn.allows(hint.answer) and advice_in_words(turn.knowledge, hint.options).split()[0] in verbs
