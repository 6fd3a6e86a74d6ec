"""The table, More, and the screens that end a game or give a renege's penalty."""

import html
import json
import re

import pytest

ROWS = ["row 7 8 / 4 5", "row 5 4 / 8 9"]
REVOKE = "4 7 kh 2c 3d 4d 5h ah !"


@pytest.fixture
def after(serve):
    """Start a game with these lines, and give a script that plays in it."""

    def played(*lines, rule="target=500"):
        script = serve("--players", "Ann,Bob", "--rule", rule).script()
        for line in lines:
            script.send(line)
        return script

    return played


def screen(script, place):
    answer = script.get(f"/screen/{place}")
    assert answer.status == 200, answer.text
    return answer.text


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def part(markup, start, end):
    return markup.partition(start)[2].partition(">")[2].partition(end)[0]


def answers(markup):
    """Each button's label, and its tap."""
    found = re.findall(r"""<button aria-label="([^"]*)"[^>]*? data-tap='([^']*)'""", markup)
    return {label: json.loads(tap) for label, tap in found}


def test_the_table_shows_the_last_hands_and_its_dealer_can_be_tapped(after):
    table = screen(after(*ROWS, "6"), "table")
    assert words(part(table, 'class="so-far"', "</a>")).endswith("took 2 21 5 / 4 122 8 / 9 1 71 7 / 8 41 4 / 5")
    assert 'class="dealer" href="#who?do=fix-first&amp;hand=3"' in table


@pytest.mark.parametrize(
    ("lines", "first"),
    [
        ([], "Change who draws first Change the rules Adjust a score, or carry one in"),
        (["4 7"], "Change who draws first A late Nil, or a wrong bid A renege A misdeal: throw the hand in"),
        (ROWS, "Change who draws first Correct a bid or a count A renege A substitute"),
        ([*ROWS, "concede ann"], "Replay this game Tonight's league table Recap for the group chat New game"),
    ],
)
def test_more_begins_with_what_fits_the_moment_and_has_nothing_twice(after, lines, first):
    more = screen(after(*lines), "more")
    assert words(part(more, "<nav", "</nav>")) == first
    places = re.findall(r'href="([^"]*)"', more)
    assert len(places) == len(set(places)) and places[-1] == "#delete"


def test_a_draw_and_a_forfeit_say_when_they_do_not_fit(after):
    script = after()
    assert "#who?do=forfeit" in screen(script, "more")
    script.send(ROWS[0])
    assert "#stop?forfeit=1" in screen(script, "more") and "concedes it" in screen(script, "stop?forfeit=1")
    assert "the lead is 30 points" in screen(script, "stop?draw=1")
    script.send("adjust bob 30")
    assert "End it as a draw" in screen(script, "stop?draw=1")


def test_a_finished_game_has_its_result_its_chart_rematch_and_share(after):
    table = screen(after(*ROWS, rule="target=100"), "table")
    assert "Bob won, 122 to 21" in part(table, 'class="over', "</h2>") and table.count("<polyline") == 2
    assert words(part(table, 'class="ask"', "<footer>")) == "Rematch Share"
    assert "Bob won, 122 to 21" in re.search(r'data-share="([^"]*)"', table)[1]


@pytest.mark.parametrize(("label", "bobs"), [("Ann, before taking a trick", 92), ("Ann, after taking a trick", 95)])
def test_where_only_the_table_knows_whether_a_nil_stood_both_are_offered(after, label, bobs):
    script = after("9 nil", "tally ann 2", rule="renege=give")
    said = script.send(**answers(screen(script, "renege"))[label]).json["said"]
    assert script.game["totals"] == {"Ann": -100, "Bob": bobs} and "type" not in " ".join(said)


def test_the_penalty_that_is_offered_after_a_misdeal_goes_with_the_old_deal(after):
    script = after(REVOKE, "redeal", "5 5", "won ann")
    offered = html.unescape(re.search(r'href="#(renege[^"]*)">Give the penalty', screen(script, "table"))[1])
    script.send(**answers(screen(script, offered))["Ann"])
    assert "Give the penalty" not in screen(script, "table")
    script.send("tally ann 6")
    assert script.game["totals"] == {"Ann": 51, "Bob": 52}


def test_a_thrown_in_deal_is_offered_and_an_earlier_hand_is_not_taken_for_granted(after):
    script = after("4 5", "tally ann 7", "4")
    assert "In which hand?" in screen(script, "renege")
    script.send("5")
    script.send("redeal")
    offered = html.unescape(re.search(r'href="#(renege[^"]*)"', screen(script, "renege"))[1])
    assert "Who reneged in the deal that was thrown in?" in screen(script, offered)
    script.send(**answers(screen(script, offered))["Bob"])
    script.send("row 6 6 / 7 7")
    assert script.game["totals"] == {"Ann": 112, "Bob": 112}


def test_a_second_revoke_is_offered_its_own_penalty(after):
    script = after("4 7 kh 2c qd 3c 5h ah 4d 5d !")
    for _ in range(2):
        assert "Give the penalty" in screen(script, "table")
        script.send(**answers(screen(script, "renege"))["Ann"])
    assert "Give the penalty" not in screen(script, "table")


@pytest.mark.slow
def test_a_group_of_more_stays_open_when_another_phone_taps(serve, phone):
    server = serve("--players", "Ann,Bob")
    ann = phone(server)
    ann.tap("More")
    ann.open_group_with("A draw")
    server.script().send("4")
    ann.sees("A late Nil, or a wrong bid")
    assert ann.page.get_by_role("link", name="A draw", exact=True).is_visible()


def test_the_blind_button_says_why_nobody_may_and_a_wrong_dealer_leads_back_to_the_first_hand(serve):
    device = serve().script()
    game = device.start("Ann", "Bob", rules={"blind_behind": 100})
    device.send("row 7 8 / 4 5", game=game)

    def screen(place):
        return device.get(f"/screen/{place}&game={game}").text

    assert ">Blind<" in screen("table?") and "must be 100 points behind" in screen("bid?")
    assert "#who?do=fix-first&amp;hand=1" in screen("who?do=first")
