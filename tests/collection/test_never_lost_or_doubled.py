"""Two homes record, import, correct, remove and swap backups, with any answers and with kills."""

import os
import re
import shutil
from collections import Counter
from itertools import cycle
from pathlib import Path
from random import Random

import pytest
from typer.testing import CliRunner

from spades_log.cli.main import app
from spades_log.collection.games import Collection
from spades_log.collection.home import Home
from tests.collection.homes import games_in, kills_of
from tests.helpers import seeds

# One game is played on each, so a game is known by its day. The first two are recorded, and may be in a sheet too.
RECORDED_DAYS = ("2026-12-01", "2026-12-02")
RESULT_DAYS = ("2026-12-03", "2026-12-04")
PAD_DAYS = ("2026-12-05", "2026-12-06")
ANSWERS = ("--replace", "--keep-mine", "--keep-both", "--keep-amended")


class Club:
    def __init__(self, laptops, rng):
        self.laptops, self.rng = laptops, rng
        # The days that each has been given, and those that each backup has.
        self.seen = {laptop: set() for laptop in laptops}
        self.backups, self.bids = {}, cycle(range(5, 14))
        self.recorded, self.ever_removed, self.said_to_be_two = set(), set(), set()
        self.spelling = dict(zip(laptops, ("Bob", rng.choice(["Bob", "Robert"])), strict=True))
        laptops[1].set('[aliases]\nRobert = "Bob"\n')

    def record(self, laptop):
        if days := [day for day in RECORDED_DAYS if day not in self.recorded]:
            laptop.run("record", "--players", "Ann,Bob", "--date", days[0], stdin="row 7 8 / 4 5\ntime\n")
            self.recorded.add(days[0])
            self.seen[laptop].add(days[0])

    def import_results(self, laptop):
        days = self.rng.sample(RECORDED_DAYS + RESULT_DAYS, self.rng.randint(1, 4))
        scores = {day: "71,41" if day in RECORDED_DAYS else f"{self.rng.choice([510, 530, 550])},320" for day in days}
        rows = [f"{day},Ann,{self.spelling[laptop]},{scores[day]}\n" for day in sorted(days)]
        Path("results.csv").write_text("Date,Team 1,Team 2,Score 1,Score 2\n" + "".join(rows))
        self._import(laptop, "results.csv", days)

    def import_a_pad(self, laptop):
        day, slip, bob = self.rng.choice(PAD_DAYS), self.rng.randint(0, 6), self.spelling[laptop]
        extra = PAD_DAYS.index(day) * 3
        hands = range(1, self.rng.randint(6, 7))
        rows = [f"{day},{n},{2 + n - (n == slip)},{3 + n},{1 + extra},{10 - n}\n" for n in hands]
        Path("pad.csv").write_text(f"Date,Hand,Ann bid,Ann tricks,{bob} bid,{bob} tricks\n" + "".join(rows))
        self._import(laptop, "pad.csv", [day])

    def amend(self, laptop):
        if game_id := self._pick(laptop, PAD_DAYS):
            laptop.run("amend", "--game", game_id, "hand", 2, "bid", "ann", next(self.bids))

    def remove(self, laptop):
        if game_id := self._pick(laptop, (RECORDED_DAYS[0], RESULT_DAYS[0], PAD_DAYS[0])):
            self.ever_removed.add(games_in(laptop.folder)[game_id][0])
            laptop.run("remove", game_id)
            assert game_id not in games_in(laptop.folder)

    def back_up(self, laptop):
        self.backups[laptop.backup(f"{len(self.backups)}.zip")] = set(self.seen[laptop])

    def restore_any(self, laptop):
        if self.backups:
            name = self.rng.choice(sorted(self.backups))
            self._import(laptop, name, self.backups[name])

    def swap(self, laptop, answers=ANSWERS, may_kill=True):
        [other] = set(self.laptops) - {laptop}
        self.back_up(other)
        self._import(laptop, list(self.backups)[-1], self.seen[other], answers, may_kill)

    def check(self, laptop):
        contents = Collection(Home(laptop.folder)).contents()
        assert not contents.problems
        days = Counter(day for day, _ in games_in(laptop.folder).values())
        assert {day for day, count in days.items() if count > 1} <= self.said_to_be_two
        assert self.seen[laptop] - self.ever_removed <= days.keys() <= self.seen[laptop]

    def _pick(self, laptop, days):
        ids = sorted(game_id for game_id, (day, _) in games_in(laptop.folder).items() if day in days)
        return self.rng.choice(ids) if ids else None

    def _import(self, laptop, source, days, answers=ANSWERS, may_kill=True):
        before, lines_before, flags = games_in(laptop.folder), all_lines(laptop.folder), []
        is_killed = may_kill and self.rng.random() < 0.25
        while True:
            with kills_of(laptop.folder if is_killed else Path("nowhere")) as kills:
                result = CliRunner().invoke(
                    app, ["import", source, "--list-all", *flags], env={"SPADES_LOG_HOME": str(laptop.folder)}
                )
            if result.exit_code == 0:
                break
            assert result.exit_code == 2 and "Nothing was written" in result.stderr, result.output
            assert games_in(laptop.folder) == before
            assert not {"--replace", "--keep-mine"} & set(flags), result.output
            answer = self.rng.choice([each for each in answers if each in result.stderr and each not in flags])
            flags = [answer] if answer == "--replace" else [*flags, answer]
        if "--keep-both" in flags:
            # A sheet's answer goes for all its games.
            self.said_to_be_two.update(days)
        after = games_in(laptop.folder)
        if kills:
            killed = self.rng.choice(kills)
            shutil.rmtree(laptop.folder)
            killed.rename(laptop.folder)
            assert games_in(laptop.folder) in (before, after)
        if games_in(laptop.folder) == after:
            self.seen[laptop].update(days)
        assert lines_before <= all_lines(laptop.folder)


def all_lines(folder):
    """Those of every log, with the replaced ones."""
    return {line for file in folder.rglob("*.jsonl") for line in re.split(b"\n", file.read_bytes())}


@pytest.mark.parametrize("seed", seeds(int(os.environ.get("SEEDS", "12")), quick=2))
def test_no_game_is_ever_lost_or_doubled(ours, theirs, seed):
    club = Club([ours, theirs], Random(seed))
    steps = [club.record, club.amend, club.remove, club.back_up, club.restore_any]
    steps += [club.import_results, club.import_a_pad, club.swap] * 2
    for _ in range(40):
        laptop = club.rng.choice(club.laptops)
        club.rng.choice(steps)(laptop)
        club.check(laptop)
    for laptop in (ours, theirs, ours, theirs):
        club.swap(laptop, answers=("--replace", "--keep-mine"), may_kill=False)
        club.check(laptop)
    assert games_in(ours.folder) == games_in(theirs.folder)
