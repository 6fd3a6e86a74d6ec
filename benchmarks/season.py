"""A club's season: importing its sheet again, its ratings, its underbidders, and its page."""

import json
import os
import shutil
from pathlib import Path
from statistics import mean

from benchmarks.timing import SPADES_LOG, best_costs, cost, fact, ratio
from spades_log.analysis.bots.simulate import simulated_game
from spades_log.log.writer import event_json
from tests.generators.clubs import (
    BREAK_EVEN_CAUTION,
    MEMBERS,
    as_csv,
    club_rows,
    club_season,
    league,
    league_rows,
    recovery,
    season_costs,
    true_gain,
)


def club(folder: Path) -> None:
    usual_home = os.environ["SPADES_LOG_HOME"]
    try:
        _importing_again(folder)
        _ratings_speed(folder)
    finally:
        os.environ["SPADES_LOG_HOME"] = usual_home
    for members, name in ((1, "two players"), (2, "partners")):
        fits = [recovery(seed, members) for seed in range(20)]
        figures = f"correlation {mean(fit[0] for fit in fits):.3f}, ranges cover {mean(fit[1] for fit in fits):.1%}"
        fact(f"ratings of 20 leagues, {name}", figures)


def importing_logs(folder: Path) -> None:
    """Simulated games with every card, in one file, as this program and others would write it."""
    game = simulated_game(1, 0, 2, {})
    events = [event_json(event) for event in (game.game, *game.events)]
    spellings = {"as we write it": ((",", ":"), "\n"), "spaced": (None, "\n"), "spaced, with CRLF": (None, "\r\n")}
    usual_home = os.environ["SPADES_LOG_HOME"]
    for name, (separators, newline) in spellings.items():
        one, seconds = "".join(json.dumps(event, separators=separators) + newline for event in events), {}
        for games in (100, 1000):
            log = folder / f"{games}.jsonl"
            log.write_bytes("".join(one.replace(game.game.id, f"game-{number}") for number in range(games)).encode())
            seconds[games] = min(_import_times(folder / "logs-home", [log])[0] for _ in range(2))
        ratio(f"import 1,000 games / 100, {name}", seconds[1000], seconds[100], 10)
    os.environ["SPADES_LOG_HOME"] = usual_home


def underbidders(_: Path, leagues: int = 200) -> None:
    """Simulated leagues of twelve. Where one underbids it is Dan, whose usual partner is Cat."""
    at_break_even = dict.fromkeys(MEMBERS, BREAK_EVEN_CAUTION)
    fact("true gain at break-even", f"{true_gain(BREAK_EVEN_CAUTION, 5000):+.1f} a hand")
    for name, cautions in (("usual bidders", {}), ("all at break-even", at_break_even)):
        seasons = [season_costs(club_season(seed, 48, cautions=cautions)) for seed in range(leagues)]
        wrong = sum(any(cost.named or cost.shared_with for cost in costs) for costs in seasons)
        fact(f"no underbidder, 48 games, {name}", f"somebody named in {wrong} of {leagues}")
    for caution, games, usual_partners in ((2, 48, 0), (2, 144, 0), (2.5, 48, 0), (2.5, 48, 0.8), (2.5, 48, 1)):
        truth, dans, others = true_gain(caution, 5000), [], 0
        for seed in range(leagues):
            costs = season_costs(club_season(seed, games, cautions={"Dan": caution}, usual_partners=usual_partners))
            dans += [cost for cost in costs if cost.player == "Dan"]
            others += any(cost.named for cost in costs if cost.player != "Dan")
        named, as_a_team = mean(dan.named for dan in dans), mean(bool(dan.shared_with) for dan in dans)
        estimate, covered = mean(dan.if_one_more for dan in dans), mean(dan.low <= truth <= dan.high for dan in dans)
        fact(
            f"Dan {caution} short, {games} games, {usual_partners:.0%} with Cat",
            f"named {named:.0%}, as a team {as_a_team:.0%}, another in {others} of {leagues}",
        )
        fact("  points a hand", f"true {truth:+.1f}, estimate {estimate:+.1f}, ranges cover {covered:.0%}")


def _importing_again(folder: Path) -> None:
    times = {}
    for games in (100, 1000):
        season = club_season(1, games + games // 10)
        first, later = folder / f"first-{games}.csv", folder / f"later-{games}.csv"
        first.write_text(as_csv(club_rows(season[:games])))
        # Later, a tenth of the games are new, and a name is respelled in a third of the old ones.
        later.write_text(as_csv(club_rows(season)).replace("Ann", "Anne"))
        runs = [_import_times(folder / "club-home", [first, first, later]) for _ in range(3)]
        times[games] = [min(of_step) for of_step in zip(*runs, strict=True)]
    first_time, unchanged, changed = times[1000]
    ratio("import 1,000 games again / first import", unchanged, first_time, 3)
    ratio("  corrected and extended", changed, first_time, 3)
    ratio("  1,000 games / 100", changed, times[100][2], 12)
    page = folder / "club.html"
    cost([*SPADES_LOG, "stats", "--html", page])
    fact("the club page, 1,100 games", f"{page.stat().st_size / 1000:.0f} KB (target 1,000)")


def _import_times(home: Path, sheets: list[Path]) -> list[float]:
    shutil.rmtree(home, ignore_errors=True)
    os.environ["SPADES_LOG_HOME"] = str(home)
    return [cost([*SPADES_LOG, "import", sheet]).seconds for sheet in sheets]


def _ratings_speed(folder: Path) -> None:
    sheet, log, db = (folder / f"league.{ending}" for ending in ("csv", "jsonl", "duckdb"))
    sheet.write_text(as_csv(league_rows(league(1, 500, 10_000, members=2)[1])))
    cost([*SPADES_LOG, "import", sheet, "--out", log])
    cost([*SPADES_LOG, "load", log, "--db", db])
    for name, flags in {"": [], ", as JSON": ["--format", "json"]}.items():
        commands = [[*SPADES_LOG, "stats", report, "--db", db, *flags] for report in ("ratings", "players")]
        ours, players = best_costs(commands, 5)
        ratio(f"ratings, 10,000 games / stats players{name}", ours.seconds, players.seconds, 2)
