"""A league's sheets: substitutes, time, draws, forfeits, byes, rosters, and results in their several layouts."""

from pathlib import Path

import pytest

from tests.sheets.test_import import events, read

HEAD = "Round,Team 1,Team 2,Score 1,Score 2"
ROSTER = "Code,Team name,Player 1,Player 2,Email\n1,Larks,Ida,Jo,i@x\n2,Moles,Kim,Lee,\nW3,Newts,Max,Ned,"


@pytest.fixture
def imported(cli):
    def run(text, *flags, status=0):
        Path("sheet.csv").write_text(text.replace("|", "\n") + "\n")
        done = cli("import", "sheet.csv", *flags, status=status)
        return " ".join((done.out + done.err).split())

    return run


def report(cli, *words):
    return cli("stats", *words, "--format", "json").json


def games(cli):
    return [(game["sides"], game["score"], game["winner"]) for game in report(cli, "games")]


def records(cli):
    return {row["player"]: (row["wins"], row["draws"], row["losses"]) for row in report(cli, "league")}


@pytest.mark.parametrize(
    "sheet",
    [
        "Hand,Team 1,Bid,Books,Team 2,Bid,Books|1,Ida & Jo,6,7,Kim & Lee,5,6"
        "|2,Ida & Jo,6,7,Max & Kim,5,6|3,Ida & Jo,6,7,Kim & Max,5,6",
        "Hand,Player,Bid,Tricks|"
        + "|".join(
            f"{hand},Ida,3,3|{hand},Kim,3,3|{hand},Jo,3,4|{hand},{name},2,3"
            for hand, name in enumerate(["Lee", "Max", "Max"], 1)
        ),
        "Hand,Ida bid,Ida tricks,Kim bid,Kim tricks,Jo bid,Jo tricks,Lee bid,Lee tricks,Max bid,Max tricks"
        "|1,3,3,3,3,3,4,2,3,,|2,3,3,3,3,3,4,,,2,3|3,3,3,3,3,3,4,,,2,3",
    ],
)
def test_a_substitute(cli, imported, sheet):
    assert "Max came in for Lee from hand 2" in imported(sheet, "--rule", "target=150")
    assert games(cli) == [("Ida & Jo v Kim & Lee", "183 to 153", "Ida & Jo")]
    assert {row["player"]: row["hands"] for row in report(cli, "bags")} == {
        "Ida": 3,
        "Jo": 3,
        "Kim": 3,
        "Lee": 1,
        "Max": 2,
    }
    assert records(cli).keys() == {"Ida", "Jo", "Kim", "Max"}
    assert "1 unchanged" in imported(sheet, "--rule", "target=150")


@pytest.mark.parametrize(
    ("team", "words"),
    [("Kim & Leee", "one name spelled two ways"), ("Max & Ned", "replaces one player"), ("Kim & Jo", "already seated")],
)
def test_a_change_of_name_that_is_no_substitute_is_refused(cli, imported, team, words):
    sheet = f"Hand,Team 1,Bid,Books,Team 2,Bid,Books|1,Ida & Jo,6,7,Kim & Lee,5,6|2,Ida & Jo,6,7,{team},5,6"
    said = imported(sheet, status=2)
    assert "row 3" in said and words in said and not games(cli)


def test_a_winner_beside_unfinished_hands_stands_as_agreed_and_stays(cli, imported):
    sheet = "Hand,Ida bid,Ida books,Jo bid,Jo books,Winner|1,6,7,5,6,|2,4,4,8,9,jo"
    assert "--as-agreed" in imported(sheet)
    assert games(cli) == [("Ida v Jo", "101 to 132", None)]
    imported(sheet, "--as-agreed")
    imported(sheet)
    assert games(cli) == [("Ida v Jo", "101 to 132", "Jo")]


def test_each_hands_winner_is_not_the_games(cli, imported):
    said = imported("Hand,Ida bid,Ida books,Jo bid,Jo books,Winner|1,6,7,5,6,Ida|2,4,4,8,9,Jo", "--as-agreed")
    assert "Left out: column 'Winner'" in said and games(cli)[0][2] is None


@pytest.mark.parametrize("tricks", [",", "7,6"])
def test_a_row_whose_bids_are_too_low_is_thrown_in(cli, imported, tricks):
    ida, jo = tricks.split(",")
    said = imported(
        f"Hand,Ida bid,Ida books,Ida total,Jo bid,Jo books,Jo total"
        f"|1,6,7,61,5,6,51|2,4,{ida},61,4,{jo},51|3,6,7,122,5,6,102",
        "--rule",
        "min_total=11",
    )
    assert games(cli) == [("Ida v Jo", "122 to 102", None)]
    assert ("Nothing wrong was found" in said) == (not ida)


def test_draws_count_in_the_league_and_the_recap_and_not_in_the_rates(cli, imported):
    imported(f"{HEAD}|1,Ida,Jo,300,300|2,Ida,Kim,310,200|3,Jo,Kim,0,0")
    assert records(cli) == {"Ida": (1, 1, 0), "Jo": (0, 1, 0), "Kim": (0, 0, 1)}
    best = report(cli, "players")[0]
    assert (best["player"], best["games"], best["rate"]) == ("Ida", 1, 1)
    recap = cli("recap").out.splitlines()
    assert "• Ida drew with Jo, 300 to 300" in recap
    assert recap[-3:] == ["1. Ida: 1-1-0, +110", "2. Jo: 0-1-0, +0", "3. Kim: 0-0-1, -110"]


@pytest.mark.parametrize("scores", ["w,", ",Forfeit", "500,F", "W,0", "1,0"])
def test_each_way_to_write_a_forfeit_gives_the_same_games(scores):
    sheet = HEAD + "\n1,Ida,Jo,{}\n2,Ida,Jo,520,400\n"
    assert events(sheet.format(scores)) == events(sheet.format("W,F"))
    assert "1 forfeit" in " ".join(read(sheet.format(scores)).notes())


def test_a_forfeit_is_a_win_with_no_margin(cli, imported):
    assert "1 forfeit" in imported(f"{HEAD}|1,Ida,Jo,W,F|2,Ida,Jo,520,400")
    ida = report(cli, "players")[0]
    assert (ida["player"], ida["wins"], ida["mean_margin"]) == ("Ida", 2, 120)
    assert report(cli, "league")[0]["points_for"] == 520
    assert "Ida beat Jo by forfeit" in cli("recap").out


def test_one_to_nothing_is_a_score_among_low_scores_and_w_and_l_are_no_forfeit(cli, imported):
    assert "forfeit" not in imported(f"{HEAD},Winner|1,Ida,Jo,1,0|2,Ida,Kim,2,1|3,Jo,Kim,L,W")
    assert [game[1:] for game in games(cli)] == [("1 to 0", "Ida"), ("2 to 1", "Ida"), (None, "Kim")]


@pytest.mark.parametrize("scores", ["W,W", "F,F"])
def test_marks_with_no_one_winner_are_refused(imported, scores):
    assert "no one winner" in imported(f"{HEAD}|1,Ida,Jo,500,300|2,Ida,Kim,{scores}", status=2)


@pytest.mark.parametrize("row", ["Kim,BYE,500,0", "bye,Kim,,", "Kim,,Bye,"])
def test_a_bye_is_named_and_counts_for_nobody(cli, imported, row):
    said = imported(f"{HEAD}|1,Ida,Jo,500,300|1,{row}")
    assert "A bye, which counts for nobody: Kim (row 3)" in said and "Left out" not in said
    assert records(cli).keys() == {"Ida", "Jo"}


@pytest.mark.parametrize(
    "sheet",
    [
        "Winners,Losers|Ida & Jo,Kim & Lee",
        "Date,Loser 1,Loser 2,Winner 1,Winner 2|2026-01-01,Kim,Lee,Ida,Jo",
        "Winning team,Losing team,Score|Ida / Jo,Kim / Lee,300-510",
        "Winner 1,Winner 2,Loser 1,Loser 2,Loser score,Winner score|Ida,Jo,Kim,Lee,300,510",
        "Round,Name,Partner,Opponent 1,Opponent 2,Score|1,Ida,Jo,Kim,Lee,510|1,Kim,Lee,Jo,Ida,300|1,Jo,Ida,Kim,Lee,510",
        "Player,Partner,Opponent 1,Opponent 2,Score,Opp score"
        "|Ida,Jo,Kim,Lee,510,300|Jo,Ida,Kim,Lee,510,300|Lee,Kim,Jo,Ida,300,510",
        "Player,Partner,Opponent 1,Opponent 2,Result|Ida,Jo,Kim,Lee,W|Kim,Lee,Ida,Jo,L",
        "Game,Player,Partner,Score|1,Ida,Jo,510|1,Jo,Ida,510|1,Kim,Lee,300|1,Lee,Kim,300",
        ",Ida & Jo,Kim & Lee|Date,Score,Score|2026-01-01,510,300",
    ],
)
def test_one_game_of_four_people_in_each_layout(sheet):
    found = read(sheet.replace("|", "\n"))
    [(game, _)] = found.read
    assert (game.seating.players, game.winner, found.refused) == (("Ida", "Kim", "Jo", "Lee"), 0, [])
    assert (game.standing.totals if game.has_totals else None) == ((510, 300) if "510" in sheet else None)


@pytest.mark.parametrize("sheet", ["Winners,Losers|Ida & Jo,Kim & Lee", f"{HEAD}|1,Ida & Jo,Kim & Lee,510,300"])
def test_a_game_of_four_people_counts_for_each_of_them(cli, imported, sheet):
    imported(sheet)
    assert records(cli) == {"Ida": (1, 0, 0), "Jo": (1, 0, 0), "Kim": (0, 0, 1), "Lee": (0, 0, 1)}
    assert [game[1] for game in games(cli)] == ["510 to 300" if "510" in sheet else None]


def test_rows_sorted_by_player_still_make_each_game_once(cli, imported):
    imported("Name,Opponent,Score|Ida,Jo,510|Ida,Jo,200|Jo,Ida,300|Jo,Ida,505")
    assert [game[1] for game in games(cli)] == ["510 to 300", "200 to 505"]


@pytest.mark.parametrize(
    "sides", ["Ida / Jo,Kim / Lee / Max", "Ida and Jo,Kim and Lee and Max", "Ida / Jo,Kim", "Ida+Jo+Max,Kim+Lee+Ned"]
)
def test_a_reading_that_invents_a_person_is_refused(cli, imported, sides):
    assert "two teams of two" in imported(f"{HEAD}|1,{sides},500,300", status=2)


@pytest.mark.parametrize("roster", [ROSTER, "Team,Member\nLarks,Ida\n,Jo\nMoles,Kim\nMoles,Lee\nNewts,Max & Ned"])
def test_a_roster_gives_teams_their_members_and_corrects_an_import_without_it(cli, imported, roster):
    Path("roster.csv").write_text(roster)
    sheet = f"{HEAD}|1,Larks,Moles,510,300|2,newts,Larks,W,F"
    imported(sheet)
    assert "2 corrected" in imported(sheet, "--teams", "roster.csv")
    assert [(row["player"], row["partner"], row["wins"]) for row in report(cli, "partners")] == [
        ("Max", "Ned", 1),
        ("Ida", "Jo", 1),
        ("Kim", "Lee", 0),
    ]


def test_teams_may_go_by_their_codes(cli, imported):
    Path("roster.csv").write_text(ROSTER)
    imported("Game,Home,Away,Home,Away,Winner|1,1,2,510,300,1|2,w3,2,1,0,", "--teams", "roster.csv")
    assert games(cli) == [("Larks v Moles", "510 to 300", "Larks"), ("Newts v Moles", None, "Newts")]


@pytest.mark.parametrize(
    ("roster", "words"),
    [
        (ROSTER, "no team 'Larkz'. Did you mean Larks?"),
        ("Team,Players\nLarkz,Ida", "Larkz has 1 member"),
        ("a,b", "needs a header"),
    ],
)
def test_a_roster_that_will_not_do_gets_one_message_and_nothing_is_written(cli, imported, roster, words):
    Path("roster.csv").write_text(roster)
    said = imported(
        f"{HEAD}|1,Larkz,Moles,510,300|2,Larkz,Newts,510,300", "--teams", "roster.csv", "--skip-bad", status=2
    )
    assert said.count("roster.csv") == 1 and words in said and not games(cli)


@pytest.mark.parametrize(
    ("sheet", "winner", "is_a_forfeit"),
    [
        ("Winner 1,Winner 2,Winner Score,Loser 1,Loser 2,Loser Score|Ida,Jo,210,Kim,Lee,340", "Ida & Jo", False),
        ("Game,Player,Opponent,Result|1,Fay,Ida,F", "Ida", True),
        ("Game,Player,Result|1,Kim,L|1,Lee,L|1,Ida,W|1,Jo,W", "Ida & Jo", False),
    ],
)
def test_the_named_winner_wins(cli, imported, sheet, winner, is_a_forfeit):
    imported(sheet)
    assert [(game["winner"], game["forfeit"]) for game in report(cli, "games")] == [(winner, is_a_forfeit)]


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        ("Game,Player,Score|1,Ida,400|1,Jo,400|1,Kim,400|1,Lee,400", "who are partners"),
        ("Game,Player,Partner,Opponent 1,Opponent 2,Result|1,Ida,Jo,Kim,Lee,W|1,Kim,Lee,Ida,Jo,W", "both sides"),
        ("Home,Away,Home Score,Away Score,Winner|Owls,Hares,W,,Hares", "both sides"),
    ],
)
def test_a_result_that_would_take_a_guess_is_refused(imported, sheet, words):
    assert words in imported(sheet, status=2)


def test_a_redeal_may_have_the_number_of_the_hand_that_was_thrown_in(cli, imported):
    imported("Hand,Ida bid,Ida books,Jo bid,Jo books|1,3,,4,|1,6,7,5,6|2,3,,4,|2,6,7,5,6", "--rule", "min_total=10")
    assert games(cli) == [("Ida v Jo", "122 to 102", None)]


def test_a_result_that_was_recorded_at_the_table_counts_once_and_a_near_name_is_pointed_out(cli, imported):
    cli("record", "--players", "John,Ida", "--date", "2026-03-01", stdin="row 7 8 / 4 5\ntime\n")
    sheet = "Date,Team 1,Team 2,Score 1,Score 2|2026-03-01,Ida,John,41,71|2026-03-01,Jon,Kim,500,300"
    said = imported(sheet)
    assert "Left out Ida v John" in said and "people merge John Jon" in said and len(games(cli)) == 2
    imported(sheet, "--keep-both")
    assert len(games(cli)) == 3
