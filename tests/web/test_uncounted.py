"""A pad that is only being checked counts nowhere, until it is kept."""

import json

import spades_log
from spades_log.collection.games import Collection
from spades_log.collection.home import this_home

WON = "row 10 10 100 / 3 3 30"


def checked_pad(device, *players):
    game_id = device.start(*(players or ("Ida", "Joe")), rules={"target": 100}, uncounted="pad")
    device.send(WON, game=game_id)
    return game_id


def listed(cli, *flags):
    return [row["game_id"] for row in json.loads(cli("stats", "games", "--format", "json", *flags).out)]


def test_a_pad_is_in_no_list_or_report_and_is_never_the_default(serve, cli):
    device = serve().script()
    real = device.start("Ann", "Bob")
    device.send("4 7")
    pad = checked_pad(device)

    assert device.game["id"] == real
    assert [game["id"] for game in device.get("/api/games").json["games"]] == [real]
    for screen in ("tonight", "new"):
        assert "Ida" not in device.get(f"/screen/{screen}").text
    assert "As last time" not in device.get("/screen/new?p=Ida&p=Joe").text
    contents = Collection(this_home()).contents()
    assert (contents.latest().game_id, set(contents.names)) == (real, {"Ann", "Bob"})
    assert listed(cli) == [real]
    assert "Ida" not in cli("people").out + cli("recap").out
    assert "Nobody named" in cli("stats", "--player", "Ida", status=2).err

    assert set(listed(cli, "--uncounted")) == {real, pad}
    assert [row["game_id"] for row in spades_log.report("games", player="ida", uncounted=True)] == [pad]


def test_keeping_a_pad_dates_it_and_can_be_undone(serve, cli):
    device = serve().script()
    pad = checked_pad(device)
    assert "--uncounted" in cli("stats").out
    device.send("fix keep 2026-03-04", game=pad)
    assert [(row["game_id"], row["date"]) for row in spades_log.report("games")] == [(pad, "2026-03-04")]
    assert "counts already" in device.send("fix keep 2026-03-05", game=pad, status=422).text
    device.send("undo", game=pad)
    assert listed(cli) == []


def test_a_pad_covers_no_result_until_it_is_kept(serve, cli, tmp_path):
    device = serve().script()
    pad = checked_pad(device)
    device.send("fix date 2026-03-04", game=pad)
    sheet = tmp_path / "results.csv"
    sheet.write_text("Date,Ida,Joe\n2026-03-04,100,30\n")
    cli("import", sheet)
    [result] = listed(cli)
    assert result.startswith("sheet-")
    device.send("fix keep 2026-03-04", game=pad)
    assert listed(cli) == [pad]


def test_a_pad_travels_in_a_backup_and_still_does_not_count(serve, cli, tmp_path, monkeypatch):
    server = serve()
    pad = checked_pad(server.script())
    server.stop()
    opening = json.loads((this_home().games / f"{pad}.jsonl").read_text().splitlines()[0])
    assert (opening["format"], opening["uncounted"]) == (4, "pad")
    assert "1 game" in cli("backup", tmp_path / "all.zip").out
    monkeypatch.setenv("SPADES_LOG_HOME", str(tmp_path / "other"))
    cli("import", tmp_path / "all.zip")
    assert (listed(cli), listed(cli, "--uncounted")) == ([], [pad])


def test_a_pad_at_the_end_of_a_served_file_is_not_resumed(serve, tmp_path):
    file = tmp_path / "night.jsonl"
    server = serve(file)
    real = server.script().start("Ann", "Bob")
    checked_pad(server.script())
    server.stop()
    assert serve(file, "--players", "Ann,Bob").script().game["id"] == real
