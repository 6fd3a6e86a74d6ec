"""Each command that shares its work among processes gives what it gives in one."""

from contextvars import Context
from pathlib import Path

import pytest

from spades_log import parallel
from tests.helpers import first_hand, save


@pytest.fixture
def with_workers(cli, monkeypatch):
    """Runs a command on two workers, however many cores there are, and fails if it starts none."""
    pools, in_pool = [], parallel._in_pool

    def counted(job, inputs, workers):
        pools.append(job)
        return in_pool(job, inputs, workers)

    monkeypatch.setattr(parallel, "_in_pool", counted)
    monkeypatch.setattr(parallel, "_cores", lambda: 2)

    def run(*args, pools_started=1):
        # A new context is free of conftest's `without_workers`.
        printed = Context().run(cli, *args)
        assert len(pools) == pools_started
        return printed

    return run


@pytest.fixture
def log():
    """Four games, the fewest for which workers are started."""
    return save("log.jsonl", *(first_hand(number, types=("hand", "bid", "play")) for number in range(1, 5)))


def test_audit(cli, with_workers, log, monkeypatch):
    monkeypatch.setattr("spades_log.views.audit_reports.LINES_A_JOB", 1)
    assert with_workers("audit", log, "--json").json == cli("audit", log, "--json").json


def test_load_with_its_solver_and_its_coach(cli, with_workers, log, monkeypatch):
    def stored(db):
        tables = ("plays", "reviews", "decisions")
        return [cli("sql", f"FROM {table} ORDER BY ALL", "--db", db, "--format", "json").json for table in tables]

    monkeypatch.setattr("spades_log.store.replay.LINES_A_JOB", 1)
    monkeypatch.setattr("spades_log.cli.common.load_reviews._DEALS_A_JOB", 1)
    with_workers("load", log, "--review", "--deals", 50, "--db", "shared.duckdb", pools_started=3)
    cli("load", log, "--review", "--deals", 50, "--db", "alone.duckdb")
    alone = stored("alone.duckdb")
    assert all(alone) and stored("shared.duckdb") == alone


def test_simulate(cli, with_workers, monkeypatch):
    def written(folder):
        return {file.name: file.read_bytes() for file in Path(folder).iterdir()}

    monkeypatch.setattr("spades_log.cli.simulate._GAMES_A_JOB", 1)
    with_workers("simulate", "--games", 4, "--out", "shared")
    cli("simulate", "--games", 4, "--out", "alone")
    assert len(written("alone")) == 4 and written("shared") == written("alone")
