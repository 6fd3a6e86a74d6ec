"""Whoever records makes one slip in a legal hand. How often is it found, by the audit or at the first refused tap?"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import count
from random import Random
from typing import NamedTuple

from spades_log.analysis.bots.simulate import simulated_game
from spades_log.errors import SpadesError
from spades_log.game.bids import Bid
from spades_log.game.rules.options import Options
from spades_log.log.events import BidEvent, Deal, Draw, Event, Game, NewHand, Play, Score
from spades_log.log.reader import LoggedGame
from spades_log.log.timeline import Origin
from spades_log.messages.repairs import describe_repair
from spades_log.recorder import commands
from spades_log.recorder.plan import plan
from spades_log.recorder.refusals import Offer, Refusal
from spades_log.recorder.state import RecordedGame
from spades_log.recorder.syntax.parse import parse_correction, parse_typed
from spades_log.referee.checks.hand import MoveChecker
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame
from spades_log.repair.merge import with_repairs
from spades_log.repair.notation import SOME_CARD
from tests.generators.logs import at_detail, with_times

KINDS = ("suit", "rank", "swap", "player", "card", "trick")
TAPPED_KINDS = ("suit", "rank", "swap", "card")
# Whose cards have been entered: nobody's, those of the phone that taps, or also the others', each on their own phone.
ENTERED = ("none", "own", "hidden")
_PHONE = "the phone that taps"
# Ann's 8♣ in trick 3 is tapped as a spade, and wins either way. Her Q♣ comes next, in trick 8, and is refused.
EIGHT_OF_SPADES_FOR_CLUBS = "ah 3h kh 6h 5c 8s ad 4d kd 7d 2d qd 9h 7h 3c"
TABLES: dict[str, tuple[int, Options]] = {
    "two": (2, {}),
    "three": (3, {}),
    "partners": (4, {}),
    "solo": (4, {"solo": True}),
}


class Planted(NamedTuple):
    events: list[Event]
    # The lines that are mistyped, or those on either side of what was left out.
    lines: set[int]


@dataclass
class Figures:
    shown: int = 0
    one_finding: int = 0
    first: int = 0
    in_first_three: int = 0
    repairs: int = 0
    legal_repairs: int = 0
    milliseconds: list[float] = field(default_factory=list)


@dataclass
class TableFigures:
    """Of the slips that brought a refusal. `first` and `in_first_three` count only those that were refused `later`."""

    # All that is recorded is right, so "I tapped the wrong card" is the true repair.
    at_once: int = 0
    later: int = 0
    first: int = 0
    in_first_three: int = 0
    milliseconds: list[float] = field(default_factory=list, compare=False)


def logged(events: list[Event]) -> LoggedGame:
    return LoggedGame(Origin(), events, range(1, len(events) + 1))


def legal_hands(seats: int, rules: Options, seed: int = 6) -> Iterator[JudgedGame]:
    for number in count(1):
        yield judge(simulated_game(seed, number, seats, rules | {"hands": 1}))


def plant(kind: str, game: JudgedGame, rng: Random) -> Planted:
    """The first hand with one slip, and another hand begun.

    At random, the log has the cards held or not, has the pad or not, and names its players or takes them by turn.
    """
    hand = game.hands[0]
    events = at_detail(game, hand, rng.choice(["cards", "full"]))
    if rng.random() < 0.5:
        events = [event for event in events if not isinstance(event, Score)]
    events = [replace(game.timeline.game, rules=game.setup.options | {"hands": 2}), *events, NewHand()]
    lines = _slip(kind, events, game, rng)
    if kind != "player" and rng.random() < 0.5:
        events = with_times(_named_by_turn(events, game))
    return Planted(events, lines)


def _slip(kind: str, events: list[Event], game: JudgedGame, rng: Random) -> set[int]:
    cards = [place for place, event in enumerate(events) if isinstance(event, Play)]
    size, place = game.seating.size, rng.choice(cards[:-1] if kind == "swap" else cards)
    play, following = events[place : place + 2]
    assert isinstance(play, Play)
    if kind in ("suit", "rank"):
        same = 0 if kind == "suit" else 1
        alike = [card for card in game.setup.deck.cards if card[same] == play.card[same] and card != play.card]
        events[place] = replace(play, card=rng.choice(alike or game.setup.deck.cards))
        return {place + 1}
    if kind == "player":
        events[place] = replace(play, player=rng.choice([name for name in game.seating.players if name != play.player]))
        return {place + 1}
    if kind == "swap":
        assert isinstance(following, Play)
        if rng.random() < 0.5:
            events[place : place + 2] = following, play
        else:
            events[place : place + 2] = replace(play, card=following.card), replace(following, card=play.card)
        return {place + 1, place + 2}
    if kind == "trick":
        place = rng.choice(cards[::size])
    del events[place : place + (size if kind == "trick" else 1)]
    return {line for line in (place, place + 1) if isinstance(events[line - 1], Play)}


def _named_by_turn(events: list[Event], game: JudgedGame) -> list[Event]:
    """As the recorder hands out cards that are typed with no name."""
    checker, named = MoveChecker(game.hands[0].start), events[:2]
    for at, event in enumerate(events[2:], 2):
        if isinstance(event, Play) and not checker.anyone_may_lead:
            event = replace(event, player=game.seating.players[checker.turn])
        assert not isinstance(event, Game) and event.type != "amend"
        checker.take(event, at)
        named.append(event)
    return named


def after_fix(events: list[Event], fix: str) -> JudgedGame:
    """The game once `amend` has taken these words."""
    recorded = RecordedGame(logged(events))
    return plan(recorded, parse_correction(fix, recorded.judged), now=datetime.now()).game.judged


def measure(kind: str, games: list[JudgedGame]) -> Figures:
    figures = Figures()
    for number, game in enumerate(games):
        planted = plant(kind, game, Random(f"{kind}{number}"))
        as_recorded = judge(logged(planted.events).timeline())
        if not as_recorded.hands[0].moves.findings:
            continue
        start = time.process_time()
        audited = with_repairs(as_recorded)
        figures.milliseconds.append(1000 * (time.process_time() - start))
        repairs = [repair for finding in audited.findings for repair in finding.repairs]
        places = [set(audited.lines_of(repair.place)) for repair in repairs]
        figures.shown += 1
        figures.one_finding += len(audited.findings) == 1
        figures.first += planted.lines in places[:1]
        figures.in_first_three += planted.lines in places[:3]
        for repair in repairs:
            figures.repairs += 1
            figures.legal_repairs += _is_legal(
                planted.events, describe_repair(repair, audited, audited.hands[0]).whole_fix
            )
    return figures


def _is_legal(events: list[Event], fix: str) -> bool:
    try:
        return not after_fix(events, fix).hands[0].moves.findings
    except SpadesError:
        return False


def measure_at_table(kind: str, entered: str, games: Sequence[JudgedGame]) -> TableFigures:
    """One phone taps each hand's cards, with one slip, until a tap is refused."""
    figures = TableFigures()
    for game in games:
        rng = Random(f"{kind}{game.id}")
        true_plays = _plays(game)
        events: list[Event] = [NewHand(), *true_plays, NewHand()]
        _slip(kind, events, game, rng)
        recorded = _before_the_lead(game, entered, rng.choice(game.seating.players))
        for play in (event for event in events if isinstance(event, Play)):
            start = time.process_time()
            try:
                recorded = _entered(recorded, commands.PlayCard(play.card))
            except Refusal as refusal:
                offers = refusal.offers
                figures.milliseconds.append(1000 * (time.process_time() - start))
                if _is_true_so_far(recorded, true_plays):
                    figures.at_once += 1
                    break
                are_true = [_mends(offer, recorded, play.card, true_plays) for offer in offers]
                figures.later += 1
                figures.first += any(are_true[:1])
                figures.in_first_three += any(are_true[:3])
                break
    return figures


def _plays(game: JudgedGame) -> list[Play]:
    return [
        Play(event.player, event.card) for event in game.events[: game.hands[0].span.stop] if isinstance(event, Play)
    ]


def _is_true_so_far(recorded: RecordedGame, true_plays: list[Play]) -> bool:
    plays = _plays(recorded.judged)
    return plays == true_plays[: len(plays)]


def _entered(recorded: RecordedGame, command: commands.Command, phone: str = _PHONE) -> RecordedGame:
    return plan(recorded, commands.Entry([command]), phone, now=datetime.now()).game


def _before_the_lead(game: JudgedGame, entered: str, owner: str) -> RecordedGame:
    recorded = RecordedGame(logged([game.timeline.game]))
    for event in game.events[: game.hands[0].span.stop]:
        if isinstance(event, BidEvent):
            recorded = _entered(recorded, commands.MakeBid(Bid(event.bid, event.blind), event.bidder))
        elif isinstance(event, Draw | Deal) and (entered == "hidden" or (entered == "own" and event.player == owner)):
            held: commands.Command = (
                commands.HoldCards(event.cards, event.player)
                if isinstance(event, Deal)
                else commands.DrawCard(event.kept, event.discarded, event.took, event.player)
            )
            recorded = _entered(recorded, held, _PHONE if event.player == owner else event.player)
    return recorded


def _mends(offer: Offer, recorded: RecordedGame, refused: str, true_plays: list[Play]) -> bool:
    """Whether taking the offer records the cards as they were played, given the true card if it asks for one."""
    pairs = zip(_plays(recorded.judged), true_plays, strict=False)
    true_card = next(true.card for play, true in pairs if play != true)
    try:
        entry = parse_typed(offer.line.replace(SOME_CARD, true_card), recorded.view(_PHONE).game)
        assert isinstance(entry, commands.Entry)
        mended = plan(recorded, entry, _PHONE, now=datetime.now()).game
        if offer.is_before_refused:
            mended = _entered(mended, commands.PlayCard(refused))
    except SpadesError:
        return False
    return _is_true_so_far(mended, true_plays)
