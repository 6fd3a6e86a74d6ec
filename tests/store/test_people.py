"""Who is who: the list, merges, `person`, and whose each hand is in the reports."""

from pathlib import Path

import pytest

import spades_log

ROW = "row 7 8 / 4 5\n"


@pytest.fixture
def club(cli):
    for players in ("John,Ann", "John,Bob", "Jon,ann", "Mark,Mary"):
        cli("record", "--players", players, stdin=f"{ROW}time\n")


def people_in(cli, table, *flags):
    return [
        row["person"]
        for row in cli("sql", f"SELECT DISTINCT person FROM {table} ORDER BY 1", "--format", "json", *flags).json
    ]


def test_the_list_points_out_a_misspelling_but_not_two_who_have_met(cli, club):
    listed = cli("people", "--format", "json")
    assert [(row["person"], row["games"]) for row in listed.json] == [
        ("Ann", 2),
        ("Bob", 1),
        ("John", 2),
        ("Jon", 1),
        ("Mark", 1),
        ("Mary", 1),
    ]
    assert "people merge Jon John" in " ".join(listed.err.split()) and "Mar" not in listed.err


def test_a_merge_reaches_the_reports_sql_exports_and_a_named_database_and_can_be_undone(cli, club, home):
    (home / "settings.toml").write_text('# Ours\n[tables.friday]\nplayers = ["Ann", "Bob"]\n', "utf-16")
    cli("load", home / "games", "--db", "own.duckdb")
    before, untouched = people_in(cli, "players"), Path("own.duckdb").read_bytes()
    cli("people", "merge", "jon", "john")
    merged = [name for name in before if name != "Jon"]
    assert people_in(cli, "players") == people_in(cli, "bids") == people_in(cli, "bids", "--db", "own.duckdb") == merged
    assert sorted(row["player"] for row in spades_log.report("league")) == merged
    cli("export", "--out", "tables")
    assert any(",Jon," in line and ",John," in line for line in Path("tables/players.csv").read_text().splitlines())
    assert Path("own.duckdb").read_bytes() == untouched
    cli("people", "merge", "--undo", "JON")
    assert people_in(cli, "bids") == before
    assert (home / "settings.toml").read_text().startswith("# Ours\n[tables.friday]")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["Mark", "Mary"], "two people"),
        (["Jonn", "John"], "Nobody named"),
        (["ann", "Ann"], "one person already"),
        (["Jon"], "Say who"),
        (["--undo", "Jon"], "not been merged"),
    ],
)
def test_a_merge_that_makes_no_sense_is_refused(cli, club, home, words, message):
    assert message in " ".join(cli("people", "merge", *words, status=2).err.split())
    assert not (home / "settings.toml").exists()


def test_a_merge_cannot_go_round_in_a_circle(cli, club):
    cli("people", "merge", "Jon", "John")
    assert "one person already" in cli("people", "merge", "John", "Jon", status=2).err


def test_a_substitutes_hands_are_hers_in_every_report(cli):
    lines = (
        "row nil 1 / 4 4 / 4 4 / 3 4\n" * 2
        + "sub eve for dan\nrow nil 0 / 2 2 / 4 4 / 2 7\nrow 3 3 / 3 5 / 3 5 / nil 0\ntime\n"
    )
    cli("record", "--players", "Ann,Bob,Cat,Dan", stdin=lines)

    def column(name, key, by="player"):
        return {row[by]: row[key] for row in spades_log.report(name) if row[by] in ("Dan", "Eve")}

    assert column("standings", "games") == column("trend", "games") == {"Dan": 1, "Eve": 0}
    assert column("league", "played") == column("ratings", "games") == {"Dan": 1}
    assert column("bags", "bags") == {"Dan": 2, "Eve": 7}
    assert column("nil", "attempts") == {"Eve": 1}
    assert column("nil-breakers", "broken", "breaker") == {"Dan": 2, "Eve": 0}
    assert column("underbids", "forced") == {"Dan": 0, "Eve": 1}
    assert column("bid-costs", "hands") == {"Dan": 2, "Eve": 1}
    assert "Eve made 1 of 1" in cli("recap").out
    assert len(spades_log.report("games", player="eve")) == 1
    cli("stats", "--html", "club.html")
    assert "Eve" in Path("club.html").read_text()


def test_by_goes_only_with_the_league(cli, club):
    assert "--by goes with" in cli("stats", "bags", "--by", "points", status=2).err
    assert "wins, points or rate" in cli("stats", "league", "--by", "bags", status=2).err
