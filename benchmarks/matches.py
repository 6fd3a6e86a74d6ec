"""The players that the coach is measured against, and a match that also notes the odds that it gave."""

import io
import subprocess
import sys
import tarfile
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import yardstick
from spades_log.analysis.bits import count, layout_of, lowest
from spades_log.analysis.bots.levels import good
from spades_log.analysis.coach.bidding import finish_bidding
from spades_log.analysis.coach.evaluation import Effort, Evaluation, has_a_choice
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.playouts import PlayerView, Playouts
from spades_log.analysis.coach.results import DROP, KEEP
from spades_log.analysis.coach.rollouts import Ends
from spades_log.analysis.coach.sampling import Sampler
from spades_log.analysis.coach.values import lead
from spades_log.analysis.play.loop import play_on
from spades_log.analysis.play.match import deal_of_match, lead_in, match_setup, seated
from spades_log.analysis.play.turn import LOOK, Answer, Turn
from spades_log.game.position import Position
from spades_log.game.scoring import score_side
from spades_log.game.seating import Names
from spades_log.game.setup import Setup
from spades_log.log.events import Game, GameEvent, NewHand
from spades_log.log.timeline import Timeline
from spades_log.parallel import in_parallel
from spades_log.referee.judge import judge
from spades_log.referee.results import JudgedGame

OLD_COACH = "9162594"
_MID_HAND = 6


class Yardstick:
    """The first release's bot, with its Nils turned off. Every player here draws as it does."""

    def __init__(self, setup: Setup, seat: int) -> None:
        self._yardstick = yardstick.Bot(setup, seat, caution=0.1)

    def __call__(self, turn: Turn) -> Answer:
        if turn.question == "blind":
            return LOOK
        if turn.question == "draw":
            return KEEP if self._yardstick.keeps(turn.knowledge.turned_up, for_nil=False) else DROP
        return self.bid(turn) if turn.question == "bid" else self.play(turn)

    def bid(self, turn: Turn) -> int:
        return self._yardstick.bid(turn.knowledge.position)

    def play(self, turn: Turn) -> str:
        return self._yardstick.play(turn.knowledge.position)


class Keen(Yardstick):
    """It tries each card on deals that fit the voids, plays them out at random, and so always tries for a set."""

    deals = 300

    def bid(self, turn: Turn) -> int:
        return good(turn)

    def play(self, turn: Turn) -> str:
        knowledge, position, legal = turn.knowledge, turn.knowledge.position, turn.choices
        if not has_a_choice(knowledge):
            return legal[0]
        rng = np.random.default_rng(knowledge.seed)
        hands = np.tile(Sampler(knowledge).any_hands(self.deals, rng), len(legal))
        playouts = Playouts(position, hands, finish_bidding(position, hands))
        playouts.play(np.repeat([layout_of(position.setup.deck).bit[card] for card in legal], self.deals))
        playouts.play_out(partial(any_legal_card, rng))
        worths = [side.worth for side in Ends(playouts.bids, playouts.won).results(position)]
        return legal[lead(worths, knowledge.side).reshape(len(legal), -1).mean(axis=1).argmax()]


def any_legal_card(rng: np.random.Generator, view: PlayerView) -> np.ndarray:
    cards, passed_over = view.legal.copy(), (rng.random(len(view.legal)) * count(view.legal)).astype(np.int8)
    for step in range(passed_over.max()):
        cards &= cards - (passed_over > step)
    return lowest(cards)


class OldCoach(Yardstick):
    """The coach of the commit OLD_COACH, run from its own code. Call `unpack_old_coach` first."""

    def __init__(self, setup: Setup, seat: int) -> None:
        super().__init__(setup, seat)
        seating, setups = import_module("old_spades.game.seating"), import_module("old_spades.game.setup")
        self._setup, self._coach = (
            setups.setup_for(seating.Names(setup.seating.players)),
            import_module("old_spades.analysis.coach.evaluation"),
        )

    def bid(self, turn: Turn) -> int | str:
        seen, seat, discards = turn.knowledge.position, turn.knowledge.seat, turn.knowledge.discards
        dealer = (seen.bidding.opener - 1) % seen.setup.seating.size
        position = import_module("old_spades.game.position").Position.start(self._setup, dealer)
        position = position.with_cards(seat, [*seen.held[seat], *seen.cards_played_by(seat)])
        for bidder in seen.bidding.order:
            if bid := seen.bidding.by_seat[bidder]:
                position = position.with_bidding(
                    position.bidding.with_bid(bidder, import_module("old_spades.game.bids").Bid(bid.tricks))
                )
        for _, card in seen.plays:
            position = position.play(card)
        known = import_module("old_spades.analysis.coach.knowledge").Knowledge(position, seat, discards)
        return self._coach.Evaluation(known, self._coach.Effort()).options[0].choice

    def play(self, turn: Turn) -> str:
        return self.bid(turn) if has_a_choice(turn.knowledge) else turn.choices[0]


def unpack_old_coach(folder: Path) -> None:
    """Under another name, so that both coaches can play in one process."""
    archive = subprocess.run(["git", "archive", OLD_COACH, "spades_log"], capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in (member for member in tar if member.isfile()):
            file, data = folder / member.name.replace("spades_log", "old_spades"), tar.extractfile(member).read()
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data.replace(b"spades_log", b"old_spades") if file.suffix == ".py" else data)
    sys.path.append(str(folder))


class Said(NamedTuple):
    """Odds that the coach gave."""

    # "bid", or "card" for one in the middle of the hand.
    when: str
    is_for_a_nil: bool
    # By then.
    was_a_nil_bid: bool
    chance: float
    value: float
    came_true: bool | None = None


class Coach(Yardstick):
    effort = Effort()

    def __init__(self, setup: Setup, seat: int) -> None:
        super().__init__(setup, seat)
        self.said: dict[str, Said] = {}

    def bid(self, turn: Turn) -> int:
        return self._choose(turn.knowledge, "bid")

    def play(self, turn: Turn) -> str:
        if not has_a_choice(turn.knowledge):
            return turn.choices[0]
        return self._choose(turn.knowledge, "card" if turn.knowledge.position.trick_number >= _MID_HAND else None)

    def _choose(self, knowledge: Knowledge, when: str | None) -> int | str:
        best, position = Evaluation(knowledge, self.effort).best(), knowledge.position
        is_for_a_nil = best.choice == 0 or position.bidding.is_nil(knowledge.seat)
        if when:
            self.said.setdefault(when, Said(when, is_for_a_nil, _has_a_nil(position), best.made, best.value))
        return best.choice


class PlayedHand(NamedTuple):
    # The side that was ours.
    side: int
    end: Position
    events: Sequence[GameEvent]

    def as_a_game(self) -> JudgedGame:
        names = self.end.setup.seating.players
        opening = NewHand(dealer=names[(self.end.bidding.opener - 1) % len(names)])
        return judge(Timeline.of(Game(1, "match", names), [opening, *self.events[1:]]))


class Result(NamedTuple):
    lead: float
    said: list[Said]
    hands: list[PlayedHand]

    @property
    def has_a_nil(self) -> bool:
        return any(_has_a_nil(hand.end) for hand in self.hands)


def _has_a_nil(position: Position) -> bool:
    return any(map(position.bidding.is_nil, position.setup.seating.seats))


def _mirrored(seats: int, ours: type, theirs: type, only_nils: bool, number: int) -> Result | None:
    setup = match_setup(Names(tuple("ABCD"[:seats])), {})
    seating, tables, leads, said, hands = setup.seating, [], [], [], []
    # Against itself, the second table would be the first again.
    for side in seating.sides[:1] if ours is theirs else seating.sides:
        hand = deal_of_match(setup, 0, number)
        players = [kind(setup, seat) for seat, kind in enumerate(seated(setup, side, ours, theirs))]
        play_on(hand, players, until=lambda turn: turn.question == "play")
        tables.append((side, hand, players))
    if only_nils and not any(_has_a_nil(hand.position) for _, hand, _ in tables):
        return None
    for side, hand, players in tables:
        play_on(hand, players)
        scores = [score_side(setup.rules, outcome) for outcome in hand.outcomes()]
        leads.append(lead_in(hand, side))
        hands.append(PlayedHand(side, hand.position, hand.events))
        for seat, player in enumerate(players):
            made_nil, made = not hand.position.won[seat], scores[seating.side_of[seat]].made is not False
            for each in getattr(player, "said", {}).values():
                said.append(each._replace(came_true=made_nil if each.is_for_a_nil else made))
    return Result(sum(leads) / len(leads), said, hands)


def match(seats: int, ours: type, theirs: type, deals: Iterable[int], only_nils: bool = False) -> Iterator[Result]:
    """With `only_nils`, a deal is passed over unless a Nil is bid at one of its tables."""
    return filter(None, in_parallel(partial(_mirrored, seats, ours, theirs, only_nils), deals))
