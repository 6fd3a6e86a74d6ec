"""How often one slip in a legal hand is found, by the audit and at the table, and how long the search takes."""

import gc
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.timing import fact, ratio, side_by_side
from spades_log.log.events import Event, Play
from spades_log.parallel import collect_garbage_less_often
from spades_log.referee.judge import judge
from spades_log.repair.merge import with_repairs
from tests.generators.logs import at_detail
from tests.generators.typos import (
    ENTERED,
    KINDS,
    TABLES,
    TAPPED_KINDS,
    Figures,
    TableFigures,
    legal_hands,
    logged,
    measure,
    measure_at_table,
)

_HANDS = 400
_HANDS_TAPPED = 60
# The odds were not tuned on these hands.
_SEED_TAPPED = 77


def _added(parts: list[Figures]) -> Figures:
    total = Figures()
    for part in parts:
        total.shown += part.shown
        total.one_finding += part.one_finding
        total.first += part.first
        total.in_first_three += part.in_first_three
        total.repairs += part.repairs
        total.legal_repairs += part.legal_repairs
        total.milliseconds += part.milliseconds
    return total


def repairs(_: Path) -> None:
    collect_garbage_less_often()
    for table, (seats, rules) in TABLES.items():
        games = [game for game, _ in zip(legal_hands(seats, rules), range(_HANDS), strict=False)]
        # A command does not hold hundreds of other games for the collector to walk through.
        gc.freeze()
        by_kind = {kind: measure(kind, games) for kind in KINDS}
        for kind, figures in {**by_kind, "all": _added(list(by_kind.values()))}.items():
            shares = [
                100 * part / figures.shown for part in (figures.one_finding, figures.first, figures.in_first_three)
            ]
            fact(
                f"{table}, {kind}: {figures.shown} show",
                "one finding {:5.1f}%  first {:5.1f}%  in three {:5.1f}%".format(*shares)
                + f"  legal {figures.legal_repairs}/{figures.repairs}"
                + f"  median {median(figures.milliseconds):.1f} ms, worst {max(figures.milliseconds):.0f} ms",
            )
    _nonsense()


def refusals(_: Path) -> None:
    collect_garbage_less_often()
    games = {table: list(islice(legal_hands(*TABLES[table], _SEED_TAPPED), _HANDS_TAPPED)) for table in TABLES}
    gc.freeze()
    for entered in ENTERED:
        every: list[TableFigures] = []
        for kind in TAPPED_KINDS:
            for table in TABLES:
                every.append(measure_at_table(kind, entered, games[table]))
                _report_refusals(f"entered {entered}, {kind}, {table}", every[-1:])
            _report_refusals(f"entered {entered}, {kind}, all", every[-len(TABLES) :])
        _report_refusals(f"entered {entered}, all", every)


def _report_refusals(label: str, parts: list[TableFigures]) -> None:
    at_once, later = sum(part.at_once for part in parts), sum(part.later for part in parts)
    first, in_three = sum(part.first for part in parts), sum(part.in_first_three for part in parts)
    milliseconds = [each for part in parts for each in part.milliseconds]
    fact(
        label,
        f"{later:4} refused later: first {first / (later or 1):4.0%}, in three {in_three / (later or 1):4.0%}"
        f"  with {at_once:4} at once: {(first + at_once) / (later + at_once):4.0%}, "
        f"{(in_three + at_once) / (later + at_once):4.0%}"
        f"  median {median(milliseconds):.0f} ms, worst {max(milliseconds):.0f} ms",
    )


def _nonsense() -> None:
    """The longest game that is read, with its cards in any order."""
    rng, game = Random(1), next(legal_hands(4, {}))
    events: list[Event] = [replace(game.timeline.game, rules={"target": 1_000_000})]
    while len(events) < 99_000:
        hand = at_detail(game, game.hands[0], "cards")
        cards = iter(rng.sample(game.setup.deck.cards, len(game.setup.deck.cards)))
        events += [replace(event, card=next(cards)) if isinstance(event, Play) else event for event in hand]
    timeline = logged(events).timeline()

    def seconds(search: bool) -> float:
        start = time.process_time()
        judged = judge(timeline)
        if search:
            with_repairs(judged)
        return time.process_time() - start

    ratio(
        "99,000 events of nonsense, searched / not", *side_by_side([lambda: seconds(True), lambda: seconds(False)], 3)
    )
