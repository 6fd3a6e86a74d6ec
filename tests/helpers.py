"""Tiny builders, so that a test reads as a rule of the game."""

import sys
from datetime import datetime
from functools import cache
from pathlib import Path
from random import Random

import pytest

from spades_log.analysis.bots.simulate import simulated_game
from spades_log.game.position import Position
from spades_log.game.rules.options import parse_options
from spades_log.log.events import BidEvent, Deal, Game, NewHand, Play, Tally
from spades_log.log.reader import LoggedGame
from spades_log.log.timeline import Origin
from spades_log.log.writer import log_bytes
from spades_log.messages.findings import describe_finding
from spades_log.recorder.plan import plan
from spades_log.recorder.state import RecordedGame
from spades_log.recorder.syntax.parse import parse_typed
from spades_log.referee.judge import judge

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "samples"
COMMAND = [sys.executable, "-m", "spades_log"]
FOUR = ("Ann", "Bob", "Cat", "Dan")
TWO, THREE = FOUR[:2], FOUR[:3]
NAMES = {name[0]: name for name in FOUR}
JOKERS = {"high_trumps": ["BJ", "LJ", "2D", "2S"], "removed": ["2H", "2C"]}


def seeds(count, quick):
    """Seeds to fuzz with. `make test` tries the first few, and `make test-all` the rest."""
    return [seed if seed < quick else pytest.param(seed, marks=pytest.mark.slow) for seed in range(count)]


def logged(events):
    return LoggedGame(Origin("test"), list(events), list(range(1, len(events) + 1)))


def replayed(events):
    return judge(logged(events).timeline())


def flat(parts):
    return [event for part in parts for event in (flat(part) if isinstance(part, list) else [part])]


def game_of(*parts, players=TWO, teams=None, name="test", date=None, **rules):
    return [Game(1, name, players, teams, date, rules or None), *flat(parts)]


def judged(*parts, **setup):
    return replayed(game_of(*parts, **setup))


def codes(record):
    return [finding.code for finding in record.findings]


def placed(game):
    """Each finding's code and line."""
    return [(finding.code, game.line_of(finding)) for finding in game.findings]


def messages(game):
    return [describe_finding(finding, game).full for finding in game.findings]


def bids(text):
    """`B4 A7`; `A*` is Ann's Blind Nil."""
    return [BidEvent(player=NAMES[w[0]], bid=0 if w[1] == "*" else int(w[1:]), blind=w[1] == "*") for w in text.split()]


def plays(text):
    """`B:KH A:AH`."""
    return [Play(NAMES[word[0]], word[2:]) for word in text.split()]


def deal(player, text):
    return Deal(player, tuple(text.split()))


def started(text="B4 A7"):
    return [NewHand("Ann"), *bids(text)]


def hand(text, **tricks):
    """A pad-only hand in which Ann draws first."""
    if len(tricks) == 1:
        tricks["Bob"] = 13 - tricks["Ann"]
    return [*started(text), Tally(tricks)]


def random_deal(rng, setup, size=None, cards=None):
    """The position at the first lead, with the first player as dealer."""
    size, position = size or setup.hand_size, Position.start(setup, 0)
    shuffled = rng.sample(cards or setup.deck.cards, size * setup.seating.size)
    for seat in setup.seating.seats:
        position = position.with_cards(seat, shuffled[seat * size : (seat + 1) * size])
    return position


_SOMETIMES = (
    "solo=true target=300 floor=-200 hands=6 max_sets=3 set=short ten_for_200=true min_bid=4 first_hand=itself "
    "boston=200 boston_wins=true boston_bid=true bag_limit=5 nil=0 blind_bid=6 blind_behind=100 blind_loss=20 "
    "nil_helps=true nil_exchange=2 club_lead=true dealer_first=true break_spades=false"
)


def house_rules(rng, seats):
    """A random table's rules, as --rule takes them."""
    rules = format_2_rules(rng, seats)
    return rules + club_rules(Random(repr(rules)), seats, rules)


def format_2_rules(rng, seats):
    rules = [rule for rule in _SOMETIMES.split() if rng.random() < 0.35]
    if rng.random() < 0.4:
        rules += ["high_trumps=BJ,LJ,2D,2S"] if seats == 3 else ["high_trumps=BJ,LJ,2D,2S", "removed=2H,2C"]
    return rules


def club_rules(rng, seats, others):
    """Those that go with the others."""
    rules = [rule for rule in ("sets_in_a_row=2", "both_nil=200", "ten_win=150", "ten_loss=150") if rng.random() < 0.25]
    ways = [] if "nil=0" in others else ["suicide"] if seats == 4 and "solo=true" not in others else []
    if "nil=0" not in others and "min_bid=4" not in others:
        ways += ["mirror", "whiz"]
    if ways and rng.random() < 0.4:
        rules.append(f"bidding={rng.choice(ways)}")
    return rules + (["min_total=11"] if rng.random() < 0.2 else [])


@cache
def _simulated(number, seats, rules):
    timeline = simulated_game(99, number, seats, parse_options(rules))
    return (timeline.game, *timeline.events)


def simulated(number, seats=2, rules=()):
    return list(_simulated(number, seats, tuple(rules)))


def first_hand(number, seats=2, types=("hand", "draw", "deal", "exchange", "bid", "play"), rules=()):
    events = simulated(number, seats, rules)
    end = next(place for place, event in enumerate(events) if event.type == "score")
    return [events[0], *(event for event in events[:end] if event.type in types)]


def save(path, *games):
    Path(path).write_bytes(b"".join(map(log_bytes, games)))
    return path


class Typist:
    """A game that takes typed lines. `disk` stands for its file."""

    def __init__(self, disk):
        self.disk, self.recorded = disk, RecordedGame(logged(disk))

    @property
    def game(self):
        return self.recorded.judged

    def submit(self, entry):
        events, reply, self.recorded = plan(self.recorded, entry, now=datetime.now().astimezone())
        self.disk.extend(events)
        return reply

    def type(self, line):
        return self.submit(parse_typed(line, self.game))


def typed(*lines, **setup):
    typist = Typist(game_of(**setup))
    for line in lines:
        typist.type(line)
    return typist
