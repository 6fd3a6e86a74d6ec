"""Homes that a test moves between, and what a kill would leave of one."""

import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

import pytest

from spades_log.collection.games import Collection
from spades_log.collection.home import Home
from spades_log.log.reader import read_game
from spades_log.referee.judge import judge


class Laptop:
    """One home, and the commands that are run in it."""

    def __init__(self, cli, name):
        self.cli, self.name, self.folder = cli, name, Path(name).absolute()

    def run(self, *args, **options):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SPADES_LOG_HOME", str(self.folder))
            run = self.cli(*args, **options)
        return " ".join((run.out + run.err).split())

    def backup(self, name=None):
        name = name or f"{self.name}.zip"
        self.run("backup", name, "--force")
        return name

    def set(self, settings):
        self.folder.mkdir(exist_ok=True)
        (self.folder / "settings.toml").write_text(settings)

    @property
    def scores(self):
        return sorted(totals for _, totals in games_in(self.folder).values())


def games_in(folder):
    """By id, the day and the totals of each game that counts. It only reads."""
    games = {}
    for game_id, copy in Collection(Home(folder)).contents().games.items():
        game = judge(read_game(copy.read()).timeline())
        games[game_id] = copy.played.split(" ")[0], tuple(sorted(game.standing.totals, reverse=True))
    return games


def results(name, *rows):
    """Each row is `day of December, player, player, score, score`."""
    Path(name).write_text("Date,Team 1,Team 2,Score 1,Score 2\n" + "".join(f"2026-12-{row}\n" for row in rows))
    return name


@contextmanager
def writing_elsewhere(collection):
    has_begun, may_end = threading.Event(), threading.Event()

    def write():
        with collection.writing():
            has_begun.set()
            may_end.wait()

    with ThreadPoolExecutor() as pool:
        writer = pool.submit(write)
        has_begun.wait()
        try:
            yield
        finally:
            may_end.set()
            writer.result()


@contextmanager
def kills_of(folder):
    """It gives a list that fills with copies of the folder, as a kill before each change to a file would leave it."""
    copies, is_copying = [], False

    def copying_first(change):
        def changed(*args, **options):
            nonlocal is_copying
            if not is_copying and folder.exists():
                is_copying = True
                copies.append(shutil.copytree(folder, Path(mkdtemp(dir="."), "home").absolute()))
                is_copying = False
            return change(*args, **options)

        return changed

    with pytest.MonkeyPatch.context() as patch:
        for name in ("replace", "fsync", "unlink"):
            patch.setattr(os, name, copying_first(getattr(os, name)))
        yield copies
