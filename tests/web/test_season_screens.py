"""Seasons on the phones."""

import re
from datetime import date

from spades_log.collection.home import seasons
from spades_log.game.seasons import Season
from spades_log.log.events import End
from tests.helpers import game_of, save


def test_a_phone_starts_a_season_picks_one_on_the_clubs_page_and_removes_it(serve, home):
    (home / "games").mkdir(parents=True)
    save(home / "games" / "old.jsonl", game_of(End("Ann"), date=date(2025, 1, 5)))
    device = serve().device()
    start = {"do": "start-season", "text": "R&B <2025>", "date": "2025-06-01", "version": 0, "game": ""}
    assert "over a year from now" in device.send(**start | {"date": "2999-06-01"}, ask=True, status=422).text
    # The second is the same tap, sent again.
    for _ in range(2):
        assert "has started" in device.send(**start).json["said"][0]
    assert "already a season" in device.send(**start | {"date": "2025-07-01"}, status=422).json["words"]
    assert seasons() == [Season("R&B <2025>", date(2025, 6, 1))]
    assert "R&amp;B &lt;2025&gt;</bdi><i>current" in device.get("/screen/seasons").text

    device.send(**start | {"text": "Old", "date": "2025-01-05"})
    assert re.findall(r"· (\d+ games?)", device.get("/screen/seasons").text) == ["0 games", "1 game"]
    device.send(do="remove-season", text="Old", version=0, game="")

    current = device.get("/club").text
    assert "No game has been played in this season." in current and "club?season=R%26B%20%3C2025%3E" in current
    assert "Ann leads" in device.get("/club?season=all").text
    assert "There is no season" in device.get("/club?season=other").text

    for _ in range(2):
        device.send(do="remove-season", text="R&B <2025>", version=0, game="")
    assert seasons() == []


def test_tonights_league_has_a_players_commonest_spelling(serve, home):
    (home / "games").mkdir(parents=True)
    old = [game_of(End("Ann"), name=name, date=date(2025, 1, 5)) for name in ("first", "second")]
    save(home / "games" / "all.jsonl", *old, game_of(End("ANN"), players=("ANN", "Bob"), date=date.today()))
    league = serve().device().get("/screen/tonight").text.partition("League table")[2]
    assert re.findall("<bdi>(.*?)</bdi>", league) == ["Ann", "Bob"]
