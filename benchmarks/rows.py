"""How often one slip in a hand's rows of played cards shows, and how often its true repair is offered."""

import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.timing import fact
from spades_log.log.events import BidEvent, NewHand, Tally
from spades_log.recorder.played_rows import check_rows
from spades_log.recorder.state import RecordedGame
from spades_log.referee.results import JudgedGame
from tests.generators.typos import TABLES, legal_hands, logged

_HANDS = 40
# The odds were not tuned on these hands.
_SEED = 5
Rows = dict[str, list[str]]


def _neighbours_swapped(rng: Random, rows: Rows) -> None:
    row = rng.choice(list(rows.values()))
    at = rng.randrange(len(row) - 1)
    row[at], row[at + 1] = row[at + 1], row[at]


def _backwards(rng: Random, rows: Rows) -> None:
    rng.choice(list(rows.values())).reverse()


def _owners_swapped(rng: Random, rows: Rows) -> None:
    one, other = rng.sample(list(rows), 2)
    rows[one], rows[other] = rows[other], rows[one]


_SLIPS = {"neighbours swapped": _neighbours_swapped, "backwards": _backwards, "owners swapped": _owners_swapped}


def played_rows(_: Path) -> None:
    for table, (seats, rules) in TABLES.items():
        games = list(islice(legal_hands(seats, rules, _SEED), _HANDS))
        for kind, slip in _SLIPS.items():
            fact(f"{table}, {kind}", _measure(games, slip))


def _measure(games: list[JudgedGame], slip: Callable[[Random, Rows], None]) -> str:
    """Each hand has only its bids and its count."""
    rng, milliseconds = Random(_SEED), []
    first = in_three = 0
    for game in games:
        hand = game.hands[0]
        names, position = hand.seating.players, hand.moves.position
        bids = [event for event in game.events[hand.span.start : hand.span.stop] if isinstance(event, BidEvent)]
        count = Tally(dict(zip(names, position.won, strict=True)))
        recorded = RecordedGame(logged([game.timeline.game, NewHand(names[hand.moves.dealer]), *bids, count]))
        true_rows = {name: position.cards_played_by(seat) for seat, name in enumerate(names)}
        rows = {name: list(row) for name, row in true_rows.items()}
        slip(rng, rows)
        start = time.process_time()
        check = check_rows(recorded, 1, rows)
        if check.problem:
            milliseconds.append(1000 * (time.process_time() - start))
            offered = [repair.rows for repair in check.repairs]
            first += true_rows in offered[:1]
            in_three += true_rows in offered
    shown = len(milliseconds)
    return (
        f"{shown} of {len(games)} show: first {first / shown:4.0%}, in three {in_three / shown:4.0%}"
        f"  median {median(milliseconds):.0f} ms, worst {max(milliseconds):.0f} ms"
    )
