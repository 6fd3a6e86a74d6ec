"""What another bid would have scored, and who is named for bidding too low."""

import re
from pathlib import Path
from statistics import mean

import pytest

from tests.generators.clubs import (
    BREAK_EVEN_CAUTION,
    MEMBERS,
    as_csv,
    club_rows,
    club_season,
    season_costs,
    true_gain,
)
from tests.helpers import FOUR, game_of, hand, save, typed

NEITHER = (None, None)


def other_bids(cli, *games):
    cli("load", save("log.jsonl", *games))
    rows = cli("sql", "FROM bids ORDER BY game_id", "--format", "json").json
    return [(row["player"], (row["if_one_more"], row["if_one_less"])) for row in rows]


@pytest.mark.parametrize(
    ("bids", "tricks", "rules", "gains"),
    [
        ("B4 A5", 7, {}, (19, -19)),
        ("B4 A5", 5, {}, (-110, -19)),
        ("B4 A5", 4, {}, (-10, 90)),
        ("B4 A5", 7, {"bag_limit": 0}, (9, -9)),
        ("B4 A5", 7, {"bag_limit": 8}, (21.5, -21.5)),
        ("B4 A9", 10, {"ten_for_200": True}, (119, -19)),
        ("B4 A1", 2, {}, (19, None)),
        ("B4 A4", 5, {"min_bid": 4}, (19, None)),
        ("B4 A13", 13, {}, (None, -19)),
        ("B4 A0", 0, {}, NEITHER),
        ("B4 A*", 0, {}, NEITHER),
        ("", 7, {"first_hand": "itself"}, NEITHER),
    ],
)
def test_the_other_bid_is_scored_by_the_tables_rules(cli, bids, tricks, rules, gains):
    assert dict(other_bids(cli, game_of(hand(bids, Ann=tricks), **rules)))["Ann"] == gains


def test_the_same_outcome_is_priced_afresh_for_other_rules_and_other_bids(cli):
    tricks = {"Ann": 3, "Bob": 3, "Cat": 3, "Dan": 4}
    games = [
        game_of(hand("B3 C4 D3 A1", **tricks), players=FOUR, name="a"),
        game_of(hand("B3 C3 D3 A2", **tricks), players=FOUR, name="b"),
        game_of(hand("B3 C3 D3 A2", **tricks), players=FOUR, name="c", bag_limit=0),
    ]
    assert [gains for player, gains in other_bids(cli, *games) if player == "Ann"] == [(19, None), (19, -19), (9, -9)]


@pytest.mark.parametrize(
    ("row", "ann", "cat"),
    [
        ("5,7,,52", (19, -19), (19, -19)),
        ("5+N Cat,7,0,152", (19, -19), NEITHER),
        ("blind 6,7,,121", NEITHER, NEITHER),
    ],
)
def test_partners_carry_the_figure_of_their_one_bid(cli, row, ann, cat):
    Path("pad.csv").write_text(
        f"Hand,Team 1,Bid,Books,Nil books,Score,Team 2,Bid,Books,Nil books,Score\n1,Ann & Cat,{row},Bob & Dan,6,6,,60\n"
    )
    cli("import", "pad.csv", "--rule", "blind_bid=6")
    rows = cli("sql", "FROM bids WHERE side LIKE 'Ann%' ORDER BY player", "--format", "json").json
    assert [(row["if_one_more"], row["if_one_less"]) for row in rows] == [ann, cat]


def test_a_pad_without_tricks_gives_a_figure_only_where_it_proves_them(cli):
    Path("pad.csv").write_text("Hand,Ann bid,Ann score,Bob bid,Bob score\n1,5,52,6,60\n2,8,-28,8,-20\n")
    cli("import", "pad.csv")
    rows = cli("sql", "FROM bids WHERE player = 'Ann' ORDER BY hand", "--format", "json").json
    assert [(row["if_one_more"], row["if_one_less"]) for row in rows] == [(19, -19), NEITHER]


def test_an_agreed_penalty_stays_as_it_was(cli):
    game = typed("row 5 8 / 4 5", "renege ann").disk
    assert dict(other_bids(cli, game))["Ann"] == (-110, -19)


def imported(cli, season):
    Path("club.csv").write_text(as_csv(club_rows(season)))
    cli("import", "club.csv")


def test_a_planted_underbidder_is_named_with_about_the_true_cost(cli):
    season = club_season(1, 48, cautions={"Dan": 2.5})
    imported(cli, season)
    rows = cli("stats", "bid-costs", "--format", "json").json
    for row, cost in zip(rows, season_costs(season), strict=True):
        expected = cost._asdict() | {"if_one_less": row["if_one_less"]}
        assert {key: row[key] for key in expected} == pytest.approx(expected)
    [dan] = [row for row in rows if row["named"]]
    assert dan["if_one_more"] == pytest.approx(true_gain(2.5, 500), abs=3)
    sentence = dan["text"]
    assert sentence.startswith("Dan bids too low.") and f"about {dan['if_one_more']:.0f} points a hand." in sentence
    for report in ("bags", "underbids", "sandbagging"):
        said = cli("stats", report).out
        assert sentence in said.partition("─")[0] and "the play might have differed" in said
    cli("stats", "--html", "club.html")
    assert sentence in Path("club.html").read_text("utf-8")


def test_a_club_with_no_underbidder_is_told_so(cli):
    imported(cli, club_season(1, 48, cautions={}))
    assert "Nobody clearly bids too high or too low" in cli("stats", "bid-costs").out
    assert re.search("takes the most bags .*, but it .* cost(s|ing) them", cli("stats", "bags").out)
    assert "one more would have lost" in cli("stats", "bags", "--player", "Dan").out


def test_partners_who_never_part_are_named_only_as_a_team(cli):
    imported(cli, club_season(1, 48, cautions={"Dan": 2.5}, usual_partners=1))
    for flags in ([], ["--player", "Cat"]):
        said = cli("stats", "bags", *flags).out
        assert (
            said.count("Cat and Dan bid too low as a team") == 1 and "Cat bids" not in said and "Dan bids" not in said
        )


def test_a_few_lucky_hands_name_nobody(cli):
    games = [game_of(hand("B6 A5", Ann=7), name=f"game{at}") for at in range(15)]
    assert "Nobody clearly bids too high or too low" in cli("stats", "bid-costs", save("log.jsonl", *games)).out


def leagues_that_name_somebody(cautions):
    leagues = [season_costs(club_season(seed, 48, cautions=cautions)) for seed in range(30)]
    return sum(any(cost.named or cost.shared_with for cost in costs) for costs in leagues)


def test_leagues_with_no_underbidder_name_nobody():
    assert leagues_that_name_somebody({}) == 0


def test_leagues_on_the_very_edge_name_somebody_no_more_often_than_is_allowed_for():
    # At one false claim in 40 leagues, 30 have more than two only 4% of the time.
    assert leagues_that_name_somebody(dict.fromkeys(MEMBERS, BREAK_EVEN_CAUTION)) <= 2


def test_an_underbidders_usual_partner_is_never_named_alone():
    seasons = [club_season(seed, 96, cautions={"Dan": 2.5}, usual_partners=0.9) for seed in range(15)]
    costs = [cost for season in seasons for cost in season_costs(season)]
    assert mean(cost.if_one_more for cost in costs if cost.player == "Cat") > 5
    assert {cost.player for cost in costs if cost.named} <= {"Dan"}
    assert all(cost.named or cost.shared_with for cost in costs if cost.player == "Dan")
