"""Mirrored deals: each is played again with the sides changed over, so that the luck of the deal cancels."""

import io
import subprocess
import sys
import tarfile
from collections.abc import Iterable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from benchmarks import yardstick
from spades_log.analysis.bits import count, layout_of, lowest
from spades_log.analysis.bots.bot import Bot
from spades_log.analysis.coach.bidding import finish_bidding
from spades_log.analysis.coach.evaluation import Effort, Evaluation, has_a_choice
from spades_log.analysis.coach.knowledge import Knowledge
from spades_log.analysis.coach.playouts import PlayerView, Playouts
from spades_log.analysis.coach.rollouts import Ends
from spades_log.analysis.coach.sampling import Sampler
from spades_log.analysis.coach.values import lead
from spades_log.game.bids import Bid
from spades_log.game.position import Position
from spades_log.game.scoring import Outcome, TrickCount, score_side, worth
from spades_log.game.seating import Names
from spades_log.game.setup import Setup, setup_for
from spades_log.parallel import in_parallel

OLD_COACH = "9162594"
_MID_HAND = 6
# Each seat's hand and discards.
Piles = list[tuple[list[str], list[str]]]


class Yardstick:
    """The first release's bot, with its Nils turned off."""

    def __init__(self, setup: Setup, seat: int) -> None:
        self._bot = yardstick.Bot(setup, seat, caution=0.1)

    def bid(self, knowledge: Knowledge) -> int:
        return self._bot.bid(knowledge.position)

    def play(self, knowledge: Knowledge) -> str:
        return self._bot.play(knowledge.position)


class Thumb(Yardstick):
    """The bot of `simulate`."""

    def __init__(self, setup: Setup, seat: int) -> None:
        self._bot = Bot(setup, seat, caution=0)

    def bid(self, knowledge: Knowledge) -> int:
        may_bid_nil = not knowledge.position.bidding.nil_seats(knowledge.side)
        return 0 if may_bid_nil and self._bot.fits_nil(knowledge.position) else self._bot.bid(knowledge.position)


class Keen(Thumb):
    """It tries each card on deals that fit the voids, plays them out at random, and so always tries for a set."""

    deals = 300

    def play(self, knowledge: Knowledge) -> str:
        position, legal = knowledge.position, knowledge.position.legal_plays()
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


class OldCoach:
    """The coach of the commit OLD_COACH, run from its own code. Call `unpack_old_coach` first."""

    def __init__(self, setup: Setup, seat: int) -> None:
        seating, setups = import_module("old_spades.game.seating"), import_module("old_spades.game.setup")
        self._setup, self._coach = (
            setups.setup_for(seating.Names(setup.seating.players)),
            import_module("old_spades.analysis.coach.evaluation"),
        )

    def bid(self, knowledge: Knowledge) -> int | str:
        seen, seat = knowledge.position, knowledge.seat
        position = import_module("old_spades.game.position").Position.start(self._setup, 0)
        position = position.with_cards(seat, [*seen.held[seat], *seen.cards_played_by(seat)])
        for bidder in seen.bidding.order:
            if bid := seen.bidding.by_seat[bidder]:
                position = position.with_bidding(
                    position.bidding.with_bid(bidder, import_module("old_spades.game.bids").Bid(bid.tricks))
                )
        for _, card in seen.plays:
            position = position.play(card)
        known = import_module("old_spades.analysis.coach.knowledge").Knowledge(position, seat, knowledge.discards)
        return self._coach.Evaluation(known, self._coach.Effort()).options[0].choice

    def play(self, knowledge: Knowledge) -> str:
        return self.bid(knowledge) if has_a_choice(knowledge) else knowledge.position.legal_plays()[0]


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


class Coach:
    effort = Effort()

    def __init__(self, setup: Setup, seat: int) -> None:
        self.said: dict[str, Said] = {}

    def bid(self, knowledge: Knowledge) -> int:
        return self._choose(knowledge, "bid")

    def play(self, knowledge: Knowledge) -> str:
        if not has_a_choice(knowledge):
            return knowledge.position.legal_plays()[0]
        return self._choose(knowledge, "card" if knowledge.position.trick_number >= _MID_HAND else None)

    def _choose(self, knowledge: Knowledge, when: str | None) -> int | str:
        best, position = Evaluation(knowledge, self.effort).best(), knowledge.position
        is_for_a_nil = best.choice == 0 or position.bidding.is_nil(knowledge.seat)
        if when:
            self.said.setdefault(when, Said(when, is_for_a_nil, _has_a_nil(position), best.made, best.value))
        return best.choice


class Result(NamedTuple):
    lead: float
    said: list[Said]
    # Each hand's final position, with the side that was ours.
    hands: list[tuple[int, Position]]

    @property
    def has_a_nil(self) -> bool:
        return any(_has_a_nil(end) for _, end in self.hands)


def setup_of(seats: int) -> Setup:
    return setup_for(Names(tuple("ABCD"[:seats])))


def dealt(setup: Setup, rng: Random) -> Piles:
    """Everyone draws as the first release's bots do."""
    stock, size = rng.sample(setup.deck.cards, len(setup.deck.cards)), setup.hand_size
    if not setup.seating.variant.drawn:
        return [(stock[seat * size : (seat + 1) * size], []) for seat in setup.seating.seats]
    drawer, piles = yardstick.Bot(setup, 0, 0), []
    for _ in setup.seating.seats:
        pairs = [(stock.pop(), stock.pop()) for _ in range(size)]
        kept = [pair if drawer.keeps(pair[0], for_nil=False) else pair[::-1] for pair in pairs]
        piles.append(([card for card, _ in kept], [card for _, card in kept]))
    return piles


def _after_the_bids(setup: Setup, piles: Piles, players: list) -> Position:
    position = Position.start(setup, 0)
    for seat, (hand, _) in enumerate(piles):
        position = position.with_cards(seat, hand)
    for seat in position.bidding.waiting:
        bid = players[seat].bid(Knowledge(position.seen_by(seat), seat, tuple(piles[seat][1])))
        position = position.with_bidding(position.bidding.with_bid(seat, Bid(bid)))
    return position


def _played(position: Position, piles: Piles, players: list) -> Position:
    while position.tricks_left:
        seat = position.to_move
        position = position.play(players[seat].play(Knowledge(position.seen_by(seat), seat, tuple(piles[seat][1]))))
    return position


def _has_a_nil(position: Position) -> bool:
    return any(map(position.bidding.is_nil, position.setup.seating.seats))


def _mirrored(seats: int, ours: type, theirs: type, only_nils: bool, number: int) -> Result | None:
    setup = setup_of(seats)
    seating, piles, leads, said, hands = setup.seating, dealt(setup, Random(number)), [], [], []
    tables = []
    # Against itself, the second table would be the first again.
    for side in seating.sides[:1] if ours is theirs else seating.sides:
        players = [(ours if seating.side_of[seat] == side else theirs)(setup, seat) for seat in seating.seats]
        tables.append((side, players, _after_the_bids(setup, piles, players)))
    if only_nils and not any(_has_a_nil(position) for *_, position in tables):
        return None
    for side, players, position in tables:
        end = _played(position, piles, players)
        tricks = TrickCount.of(seating, end.won)
        scores = [score_side(setup.rules, Outcome.of(end, tricks, each)) for each in seating.sides]
        leads.append(float(lead([worth(setup.rules, score) for score in scores], side)))
        hands.append((side, end))
        for seat, player in enumerate(players):
            for each in getattr(player, "said", {}).values():
                came_true = not end.won[seat] if each.is_for_a_nil else scores[seating.side_of[seat]].made is not False
                said.append(each._replace(came_true=came_true))
    return Result(sum(leads) / len(leads), said, hands)


def match(seats: int, ours: type, theirs: type, deals: Iterable[int], only_nils: bool = False) -> Iterator[Result]:
    """With `only_nils`, a deal is passed over unless a Nil is bid at one of its tables."""
    return filter(None, in_parallel(partial(_mirrored, seats, ours, theirs, only_nils), deals))
