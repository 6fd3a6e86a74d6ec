"""Score pads with a slip planted in them: what the audit makes of them, and how long it takes."""

import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count, islice, repeat
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.timing import SPADES_LOG, best_costs, fact, ratio, side_by_side
from spades_log.audit.audit import audit_game
from spades_log.log.events import Event
from spades_log.log.writer import log_bytes
from spades_log.referee.judge import judge
from spades_log.referee.pad.infer import readings_of
from spades_log.referee.results import JudgedGame
from tests.generators import pads, slips
from tests.helpers import logged

# The search was tuned on another.
_SEED = 12
# Games of four alone are much the longest.
_GAMES = {"solo": 50, "partners": 120, "three": 120, "two": 120}


def causes(_: Path) -> None:
    counts = slips.measure(1000, seats=2)
    for kind, of_kind in {**counts, "all": sum(counts.values(), Counter())}.items():
        fact(f"slip: {kind}", ", ".join(f"{of_kind[key]:,} {key}" for key in ("planted", "listed", "first")))


def readings(_: Path) -> None:
    with ProcessPoolExecutor() as pool:
        measured = pool.map(pads.measure, _GAMES, repeat(_SEED), _GAMES.values())
        for (variant, games), counts in zip(_GAMES.items(), measured, strict=True):
            fact(f"{variant}: right pads with a finding", f"{counts['right']['with_findings']} of {games}")
            counts["one slip"] = sum((counts[kind] for kind in slips.KINDS), Counter())
            for kind in ("missed_bag_penalty", "one slip", "two slips"):
                keys = ("planted", "shown", "true_totals", "in_doubt", "wrong_winner", "no_winner")
                fact(f"{variant}: {kind}", ", ".join(f"{counts[kind][key]:,} {key}" for key in keys))


def wrong_pads(folder: Path) -> None:
    for variant in pads.VARIANTS:
        games = (pads.true_game(variant, _SEED, number) for number in count(1))
        long_games = list(islice((game for game in games if len(game.hands) >= 12), 5))
        wrong = [_with_a_slip(game, hands=12) for game in long_games]
        times = side_by_side([partial(_milliseconds, pad) for pad in wrong], 3)
        fact(f"{variant}: a wrong 12-hand pad", f"median {median(times):.0f} ms, worst {max(times):.0f} (target 200)")
        halves = side_by_side([partial(_milliseconds, _with_a_slip(game, hands=6)) for game in long_games], 3)
        ratio("  12 hands / 6 hands", sum(times), sum(halves), unit="ms")
        other_rules = [_kept_by_other_rules(game) for game in long_games]
        slow = side_by_side([partial(_milliseconds, pad) for pad in other_rules], 2)
        fact("  kept by another rule, so wrong in most hands", f"median {median(slow):.0f} ms, worst {max(slow):.0f}")
        slowest = times.index(max(times))
        right = pads.pad_of(_first_hands(long_games[slowest], 12))
        for name, pad in {"wrong": wrong[slowest], "right": right}.items():
            (folder / f"{name}.jsonl").write_bytes(log_bytes(pad))
        ours, yardstick = best_costs(
            [[*SPADES_LOG, "audit", folder / f"{name}.jsonl"] for name in ("wrong", "right")], 5
        )
        ratio("  the worst, as a process / a right one", ours.seconds, yardstick.seconds, 2)


def _first_hands(game: JudgedGame, hands: int) -> JudgedGame:
    return game._replace(hands=game.hands[:hands])


def _with_a_slip(game: JudgedGame, hands: int) -> list[Event]:
    """A slip in adding up, which can fall in any hand."""
    game, rng = _first_hands(game, hands), Random(game.id)
    return pads.pad_of(game, rng.choice(list(pads.every_slip(game, "carry", rng))))


def _kept_by_other_rules(game: JudgedGame) -> list[Event]:
    return pads.pad_of(_first_hands(judge(game.timeline, {"bag_points": 0, "target": 5000}), 12))


def _milliseconds(pad: list[Event]) -> float:
    readings_of.cache_clear()
    log, start = logged(pad), time.process_time()
    audit_game(log)
    return 1000 * (time.process_time() - start)
