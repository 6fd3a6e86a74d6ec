"""`spades-log simulate`: write the logs of games between bots."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from spades_log.analysis.bots.simulate import simulated_game
from spades_log.cli.common import options
from spades_log.errors import SpadesError
from spades_log.game.rules.options import parse_options
from spades_log.game.variants import SOLO, TWO
from spades_log.log.disk import replacing
from spades_log.log.writer import log_bytes
from spades_log.parallel import batches, in_parallel
from spades_log.text import counted
from spades_log.views.terminal.output import print_text
from spades_log.views.terminal.progress import progress

_GAMES_A_JOB = 25


def simulate(
    games: Annotated[int, typer.Option("--games", metavar="N", min=1, max=1_000_000, help="How many.")],
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to write in, a file for each game.")],
    seed: Annotated[int, typer.Option("--seed", metavar="S", help="The same seed gives the same games.")] = 0,
    seats: options.SeatsOption = None,
    rule: options.RuleOption = None,
) -> None:
    """Have bots play games, for samples and benchmarks.

    \b
    Example:
      spades-log simulate --games 20 --out season --seed 7
    """
    rules = parse_options(rule or ())
    usual = SOLO if rules.get("solo") else TWO
    play = partial(_write_games, out, seed, options.checked_seats(seats) or usual.size, rules)
    jobs = batches(range(1, games + 1), lambda _: 1, _GAMES_A_JOB)
    with progress("Playing", games) as advance:
        for written in in_parallel(play, jobs):
            advance(written)
    print_text(f"Wrote {counted(games, 'simulated game')} in {out}")


def _write_games(folder: Path, seed: int, seats: int, rules: dict[str, Any], numbers: list[int]) -> int:
    for number in numbers:
        timeline = simulated_game(seed, number, seats, rules)
        path, data = folder / f"{timeline.game.id}.jsonl", log_bytes([timeline.game, *timeline.events])
        if path.exists() and path.read_bytes() != data:
            raise SpadesError("A different file of this name exists. Choose another --out folder.", str(path))
        with replacing(path) as stream:
            stream.write(data)
    return len(numbers)
