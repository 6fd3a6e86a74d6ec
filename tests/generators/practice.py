"""Practice games, with a function in the person's seat."""

from dataclasses import replace
from datetime import datetime
from random import Random

from spades_log.analysis.bots.levels import good
from spades_log.game.rules.options import parse_options
from spades_log.game.setup import setup_for
from spades_log.practice.game import Practice, noting_points_lost
from spades_log.practice.start import names_at_practice, new_practice
from spades_log.recorder.new_game import begin_game, new_game_event
from spades_log.recorder.plan import plan


class Practising:
    """One game in memory. Like a door, it reads the game afresh from its log for every move."""

    def __init__(self, seats=2, rules=(), level="good", seed=1, name="Ann", now=None):
        self.now = now or datetime.now().astimezone()
        new = new_practice(setup_for(names_at_practice(name, seats, level), parse_options(rules)), level, seed)
        event = replace(new_game_event(new.setup, self.now, 8, uncounted=new.uncounted), meta=new.meta)
        self.recorded = begin_game(event, new.dealer, self.now)

    @property
    def game(self):
        return self.recorded.judged

    @property
    def practice(self):
        return Practice(self.game)

    @property
    def events(self):
        return list(self.recorded.logged.events)

    def submit(self, entry):
        self.recorded = plan(self.recorded, entry, now=self.now).game
        return self

    def play(self, person=good, until=lambda turn: False):
        """Play to the end of the game, or to the first of the person's turns that `until` stops at."""
        while not self.game.finished:
            practice = self.practice
            if practice.turn and until(practice.turn):
                break
            self.submit(practice.answer(person(practice.turn)) if practice.turn else practice.bots_moves())
        return self

    def note_points_lost(self, *points):
        """One figure for each hand, from the first."""
        for hand, lost in enumerate(points, 1):
            self.submit(noting_points_lost(self.game, hand, lost))
        return self


def at_random(seed, chance_of_blind=0.3):
    """A person who does anything that they may, and bids blind and Nil far too often."""
    rng = Random(seed)

    def answer(turn):
        if turn.swap_sizes is not None:
            return tuple(rng.sample(list(turn.choices), rng.choice(turn.swap_sizes)))
        if turn.question == "blind":
            return rng.choice(turn.choices[:3]) if rng.random() < chance_of_blind else turn.choices[0]
        return rng.choice(turn.choices[:6] if turn.question == "bid" else turn.choices)

    return answer


def practised(*points, day="2026-03-01 20:00", hands=None, seats=2, seed=1, name="Ann"):
    """A whole game's events, with a figure noted for each hand, or with `hands` for only the first of them."""
    now = datetime.fromisoformat(day).astimezone()
    game = Practising(seats, [f"hands={hands or len(points)}", "target=5000"], seed=seed, name=name, now=now)
    return game.play().note_points_lost(*points).events


def bots_cards(game):
    """Those that the bots still hold in a hand that was dealt."""
    moves = game.open_hand.moves
    played = [card for _, card in moves.position.plays]
    return [card for card, seat in moves.holder.items() if seat > 0 and card not in played]
