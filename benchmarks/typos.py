"""How often the audit finds the place of one slip in a legal hand, and how long it looks."""

import gc
import time
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.timing import fact, ratio, side_by_side
from spades_log.log.events import Event, Play
from spades_log.parallel import collect_garbage_less_often
from spades_log.referee.judge import judge
from spades_log.repair.merge import with_repairs
from tests.generators.logs import at_detail
from tests.generators.typos import KINDS, TABLES, Figures, legal_hands, logged, measure

_HANDS = 400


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
