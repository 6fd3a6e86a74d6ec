"""Whatever is done in whatever order, every door agrees with a simple model of which games exist."""

import os
import shutil
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from random import Random

import pytest

import spades_log
from spades_log.collection.opening import open_collection
from spades_log.log.reader import read_game
from spades_log.recorder.state import RecordedGame
from spades_log.web.past_games import past_games
from spades_log.web.summaries import Summary
from tests.helpers import game_of, hand, save, seeds

HAND = hand("B4 A7", Ann=8)


@dataclass(frozen=True)
class Known:
    hands: int
    # How many lines its log has had added. Of two versions, the higher wins.
    changes: int = 0
    # When it was last removed or brought back, and the changes that it had then.
    said_at: int = 0
    removed_with: int | None = None

    @property
    def counts(self):
        return self.removed_with is None or self.changes > self.removed_with


class Player:
    def __init__(self, cli, home, rng):
        self.cli, self.home, self.rng = cli, home, rng
        self.known, self.backups, self.clock = {}, {}, count(1)

    def pick(self, counting=True):
        ids = sorted(game_id for game_id, game in self.known.items() if game.counts == counting)
        return self.rng.choice(ids) if ids else None

    def ids_in_the_home(self):
        return set(open_collection(print).contents().copies)

    def record(self):
        before = self.ids_in_the_home()
        self.cli("record", "--players", "Ann,Bob", stdin="4 7\ntally ann 8\n")
        [game_id] = self.ids_in_the_home() - before
        self.known[game_id] = Known(hands=1)

    def record_nothing(self):
        self.cli("record", "--players", "Cat,Dan", stdin="")

    def bring_a_log(self):
        game_id = f"game-{next(self.clock)}"
        command, file = self.rng.choice([("load", "a.jsonl"), ("import", "a.jsonl"), ("import", "a.txt")])
        self.cli(command, save(file, game_of(HAND, HAND, name=game_id)))
        self.known[game_id] = Known(hands=2)

    def import_a_sheet(self):
        before, day = self.ids_in_the_home(), next(self.clock)
        Path("sheet.csv").write_text(
            f"Date,Team 1,Team 2,Score 1,Score 2\n{2000 + day}-01-13,Eve,Fay,{500 + day},300\n"
        )
        self.cli("import", "sheet.csv")
        [game_id] = self.ids_in_the_home() - before
        self.known[game_id] = Known(hands=0)

    def amend(self):
        if game_id := self.pick():
            self.cli("amend", "--game", game_id, "date", f"{1900 + next(self.clock)}-01-13")
            self.known[game_id] = replace(self.known[game_id], changes=self.known[game_id].changes + 1)

    def remove(self):
        if game_id := self.pick():
            self.cli("remove", game_id)
            game = self.known[game_id]
            self.known[game_id] = replace(game, said_at=next(self.clock), removed_with=game.changes)

    def bring_back(self):
        if game_id := self.pick(counting=False):
            self.cli("remove", "--undo", game_id)
            self.known[game_id] = replace(self.known[game_id], said_at=next(self.clock), removed_with=None)

    def back_up(self):
        name = f"{next(self.clock)}.zip"
        self.cli("backup", name)
        self.backups[name] = dict(self.known)

    def restore(self):
        if not self.backups:
            return
        name = self.rng.choice(sorted(self.backups))
        self.cli("import", name)
        for game_id, theirs in self.backups[name].items():
            ours = self.known.get(game_id, theirs)
            last_word = max(ours, theirs, key=lambda game: game.said_at)
            self.known[game_id] = replace(last_word, changes=max(ours.changes, theirs.changes))

    def move_to_a_new_laptop(self):
        self.back_up()
        shutil.rmtree(self.home)
        self.cli("import", list(self.backups)[-1])

    def delete_the_database(self):
        (self.home / "spades.duckdb").unlink(missing_ok=True)

    def check_every_door(self):
        expected = {game_id: game.hands for game_id, game in self.known.items() if game.counts}
        in_sql = self.cli("sql", "SELECT game_id, hands FROM games WHERE NOT empty", "--format", "json").json
        assert {row["game_id"]: row["hands"] for row in in_sql} == expected
        assert {row["game_id"] for row in spades_log.report("games")} == expected.keys()
        listed = past_games(open_collection(print), 0, 1000).games
        on_the_phones = [Summary.of(RecordedGame(read_game(copy.read()))) for copy in listed]
        # A game in play is at the hand after its last.
        assert {game.id: game.hand if game.finished else game.hand - 1 for game in on_the_phones} == expected
        assert {game.id for game in spades_log.read_games() if "Cat" not in game.players} == expected.keys()
        if game_id := self.pick():
            assert self.cli("audit", "--game", game_id, "--json").json["games"][0]["id"] == game_id
        if game_id := self.pick(counting=False):
            assert "was removed" in self.cli("audit", "--game", game_id, status=2).err


@pytest.mark.parametrize("seed", seeds(int(os.environ.get("SEEDS", "4")), quick=1))
def test_every_door_agrees_on_which_games_exist(cli, home, seed):
    player = Player(cli, home, Random(seed))
    steps = [
        *(player.record, player.record_nothing, player.bring_a_log, player.import_a_sheet, player.amend, player.remove),
        *(player.bring_back, player.back_up, player.restore, player.move_to_a_new_laptop, player.delete_the_database),
    ]
    for step in player.rng.sample(steps * 3, 3 * len(steps)):
        step()
        if player.rng.random() < 0.6:
            player.check_every_door()
    player.check_every_door()
