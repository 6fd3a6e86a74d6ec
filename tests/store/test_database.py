import csv
import io
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pytest

from spades_log.collection.importing.outcomes import Choices
from spades_log.collection.load import load_games
from spades_log.collection.sources import games_in_logs
from spades_log.log.events import Adjust, Note
from spades_log.log.writer import log_name
from spades_log.store import PUBLIC_TABLES
from spades_log.store.versions import reading, writing
from tests.helpers import COMMAND, SAMPLES, first_hand, game_of, hand, save, simulated

ONE = hand("B4 A7", Ann=8)


@pytest.fixture
def ask(cli):
    return lambda query, *more: [tuple(row.values()) for row in cli("sql", query, "--format", "json", *more).json]


def everything(ask, *more):
    return {table: ask(f"FROM {table} ORDER BY ALL", *more) for table in PUBLIC_TABLES}


def test_the_tables_hold_what_the_engine_computed(cli, ask):
    cli("load", save("a.jsonl", game_of(Adjust("Ann", 100, 9), ONE, hand("B0 A9", Ann=13), target=150)))
    assert ask("SELECT seats, finished, winner, hands, rules FROM games") == [(2, True, "Ann", 2, '{"target": 150}')]
    assert ask("SELECT player, position, bid, tricks FROM bids WHERE hand = 1") == [("Bob", 1, 4, 5), ("Ann", 2, 7, 8)]
    scores = ask("SELECT contract, made, bags, bags_carried, penalties, points, total FROM scores WHERE side = 'Ann'")
    assert scores == [(7, True, 1, 0, 1, -29, 71), (9, True, 4, 4, 0, 94, 165)]
    assert ask("SELECT hand, side, points, bags FROM adjustments") == [(0, "Ann", 100, 9)]


def test_every_card_and_draw_is_a_row(cli, ask):
    events = simulated(1)
    cli("load", save("a.jsonl", events))
    assert ask("SELECT player, card FROM plays ORDER BY hand, trick, position") == [
        (e.player, e.card) for e in events if e.type == "play"
    ]
    assert ask("SELECT player, kept FROM draws ORDER BY hand, turn") == [
        (e.player, e.kept) for e in events if e.type == "draw"
    ]
    assert ask("SELECT DISTINCT countif(won) FROM plays GROUP BY hand") == [(13,)]


def test_a_game_loaded_again_is_unchanged_grown_older_or_refused(cli, ask, home):
    short, long = save("short.jsonl", game_of(ONE)), save("long.jsonl", game_of(ONE, ONE))
    other = save("other.jsonl", game_of(hand("B4 A6", Ann=8)))
    Path("resaved.jsonl").write_bytes(Path(short).read_text().replace('":', '": ').encode("utf-16"))
    assert "1 new, 1 unchanged" in cli("load", short, "resaved.jsonl").out
    assert "1 grown" in cli("load", long).out
    assert "1 skipped as older" in cli("load", short).out
    refusal = cli("load", other, status=2).err
    assert "other.jsonl" in refusal and str(home / "games" / log_name("test")) in refusal
    assert ask("SELECT max(total), count(*) FROM scores") == [(142, 4)]
    cli("load", other, "--replace")
    assert ask("SELECT max(total), count(*) FROM scores") == [(62, 2)]


def test_one_bad_file_is_named_and_the_rest_load(cli, ask):
    Path("logs").mkdir()
    save("logs/g[1].jsonl", game_of(ONE))
    Path("logs/bad.jsonl").write_text("oops\n")
    Path("logs/package.json").write_text('{"type": "module"}')
    error = cli("load", "logs", SAMPLES / "revoke.jsonl", status=2).err
    assert "bad.jsonl, line 1" in error and "package.json" not in error
    assert ask("SELECT (SELECT count(*) FROM games), code FROM findings") == [(2, "revoke")]


def test_the_home_folders_games_load_by_themselves_and_a_removed_one_stays_out(cli, ask, home):
    (home / "games").mkdir(parents=True)
    log = save(home / "games/a.jsonl", game_of(ONE))
    assert ask("SELECT game_id FROM games") == [("test",)]
    assert "Did you mean test" in cli("remove", "tset", status=2).err
    cli("remove", "test")
    assert not any(everything(ask).values())
    cli("load", log)
    assert ask("SELECT game_id FROM games") == [("test",)]


def test_stats_on_paths_count_each_game_once_and_write_no_database(cli, home):
    logs = [save(name, game_of(ONE)) for name in ("a.jsonl", "b.jsonl")]
    assert [row["hands"] for row in cli("stats", "bags", *logs, "--format", "json").json] == [1, 1]
    assert not home.exists()


@pytest.mark.parametrize("column", ["schema_version", "engine_version"])
def test_an_older_database_is_rebuilt_by_replay_and_nothing_is_lost(cli, ask, home, column):
    cli("load", save("a.jsonl", first_hand(1)), SAMPLES / "disputed.jsonl", "--review", "--deals", 50)
    before = everything(ask)
    with duckdb.connect(home / "spades.duckdb") as old:
        old.execute(f"UPDATE spades_log_version SET {column} = 0; UPDATE scores SET points = 0; DROP TABLE draws")
        old.execute("ALTER TABLE bids DROP COLUMN spades; CREATE TABLE mine AS SELECT 42")
    assert everything(ask) == before and before["reviews"] and before["decisions"] and before["draws"]
    assert ask("FROM mine") == [(42,)]


def test_a_newer_damaged_busy_or_mistaken_database_gets_a_clear_message(cli):
    log = save("a.jsonl", game_of(ONE))
    before = Path(log).read_bytes()
    assert "not a DuckDB database" in cli("load", log, "--db", log, status=2).err
    assert Path(log).read_bytes() == before
    assert "no database here" in cli("stats", "--db", "none.duckdb", status=2).err
    cli("load", log, "--db", "a.duckdb")
    Path("cut.duckdb").write_bytes(Path("a.duckdb").read_bytes()[:20_000])
    assert "damaged" in cli("stats", "--db", "cut.duckdb", status=2).err
    with duckdb.connect("a.duckdb") as holder:
        busy = subprocess.run([*COMMAND, "stats", "--db", "a.duckdb"], capture_output=True, text=True)
        holder.execute("UPDATE spades_log_version SET schema_version = 99")
    assert busy.returncode == 2 and "in use by" in busy.stderr
    assert "newer spades-log" in cli("load", log, "--db", "a.duckdb", status=2).err


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("DELETE FROM games", "only reads"),
        ("SET enable_external_access = true", "only reads"),
        ("FROM read_text('a.jsonl')", "cannot reach files"),
        ("COPY games TO 'out.csv'", "cannot reach files"),
        ("ATTACH 'other.duckdb'", "cannot reach files|only reads"),
        ("FROM game", "The tables are"),
        (" ", "empty"),
    ],
)
def test_sql_only_reads_and_reaches_no_file(cli, ask, query, words):
    cli("load", save("a.jsonl", game_of(ONE)))
    error = cli("sql", query, status=2).err
    assert any(phrase in error for phrase in words.split("|"))
    assert sorted(path.name for path in Path().iterdir()) == ["a.jsonl", "home"] and len(ask("FROM games")) == 1


def test_sql_json_is_valid_for_awkward_values(ask):
    assert ask("-- a comment\nSELECT 1.5 a, 'nan'::DOUBLE a, [2.5], DATE '2026-03-14'") == [
        (1.5, None, [2.5], "2026-03-14")
    ]


@pytest.mark.slow
def test_sql_streams_and_stops_on_a_closed_pipe_or_ctrl_c():
    with subprocess.Popen(
        [*COMMAND, "sql", "FROM range(1e13::BIGINT)"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as endless:
        assert b"range" in endless.stdout.readline()
        endless.stdout.close()
        assert (endless.wait(60), endless.stderr.read()) == (0, b"")
    with subprocess.Popen(
        [*COMMAND, "sql", "SELECT sum(hash(range)) FROM range(1e13::BIGINT)"],
        stderr=subprocess.PIPE,
        # A shell that runs the tests in the background has them ignore Ctrl-C, and their children too.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as slow:
        time.sleep(3)
        slow.send_signal(signal.SIGINT)
        try:
            assert (slow.wait(30), slow.stderr.read()) == (130, b"Stopped.\n")
        finally:
            slow.kill()


# The kill comes from inside: one batch is committed, and the second has its games' rows but not yet their cards.
KILLED_IN_THE_SECOND_BATCH = """
import os
from spades_log.store import replay, writer
writer.LINES_A_COMMIT = 1_000
insert_packed, tables = replay.insert_packed, []
def insert_or_die(connection, table, games):
    tables.append(table)
    if tables.count("plays") == 2:
        assert tables.count("games") == 2
        os.kill(os.getpid(), 9)
    insert_packed(connection, table, games)
replay.insert_packed = insert_or_die
from spades_log.cli.main import main
main()
"""


def test_a_killed_load_leaves_only_whole_games_and_the_next_finishes(cli, ask):
    one = Path(save("one.jsonl", simulated(1))).read_text()
    Path("many.jsonl").write_text("".join(one.replace("simulated-", f"{number}-") for number in range(12)))
    load = ["load", "many.jsonl", "--db", "a.duckdb"]
    assert subprocess.run([sys.executable, "-c", KILLED_IN_THE_SECOND_BATCH, *load]).returncode == -9
    counts = """
        SELECT count(*), (SELECT count(*) FROM spades_log_lines), 26 * sum(hands) - (SELECT count(*) FROM plays)
        FROM games"""
    [(games, logs, cards_missing)] = ask(counts, "--db", "a.duckdb")
    assert 0 < games < 12 and (logs, cards_missing) == (games, 0)
    assert f"{12 - games} new" in cli(*load).out
    assert ask(counts, "--db", "a.duckdb") == [(12, 12, 0)]


def test_no_hand_is_solved_twice(cli, ask):
    ends = [place for place, event in enumerate(simulated(2)) if event.type == "score"]
    events, second_hand_ends = simulated(2)[: ends[3]], ends[1]
    assert "Solved 2 new" in cli("load", save("a.jsonl", events[:second_hand_ends]), "--review", "--deals", 50).out
    hands = cli("review", "--hindsight", save("a.jsonl", events), "--json").json["hands"]
    assert f"Solved {len(hands) - 2} new" in cli("load", "a.jsonl", "--review", "--deals", 50).out
    assert "Solved 0 new" in cli("load", "a.jsonl", "--review", "--deals", 50).out
    expected = [(hand["hand"], name, p["most"], p["fewest"]) for hand in hands for name, p in hand["players"].items()]
    assert ask("SELECT hand, player, most, fewest FROM reviews ORDER BY ALL") == sorted(expected)


def test_exports_keep_text_as_text_and_logs_whole(cli):
    log = save("a.jsonl", game_of(Adjust("=1+1", -40), Note("a\u2028b"), players=("=1+1", "O'Neil"), name="../up"))
    cli("load", log)
    for kind in ("csv", "parquet", "jsonl"):
        cli("export", "--out", kind, "--format", kind)
    for text in (Path("csv/adjustments.csv").read_text(), cli("sql", "FROM adjustments", "--format", "csv").out):
        assert [(row["side"], row["points"]) for row in csv.DictReader(io.StringIO(text))] == [("'=1+1", "-40")]
    assert duckdb.sql("SELECT player FROM 'parquet/players.parquet'").fetchall() == [("=1+1",), ("O'Neil",)]
    assert [file.read_bytes() for file in Path("jsonl").iterdir()] == [Path(log).read_bytes()]
    assert "--force" in cli("export", "--out", "csv", status=2).err


def test_the_store_works_from_any_thread():
    def load_and_count():
        with writing(Path("a.duckdb"), pytest.fail) as connection:
            load_games(connection, games_in_logs([str(SAMPLES / "clean.jsonl")]), Choices(), pytest.fail)
        with reading(Path("a.duckdb"), pytest.fail) as connection:
            return connection.execute("SELECT count(*) FROM games").fetchall()

    with ThreadPoolExecutor() as pool:
        assert pool.submit(load_and_count).result() == [(1,)]


def test_text_that_looks_like_the_carriers_own_marks_is_stored_as_it_is(cli, ask):
    reason = 'None;a,b "c" \\ \x00 {x}'
    cli("load", save("a.jsonl", game_of(Adjust("None", 1, reason=reason), players=("None", "null"))))
    assert ask("SELECT side, reason FROM adjustments") == [("None", reason)]
