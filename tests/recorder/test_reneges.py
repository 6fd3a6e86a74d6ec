"""What a renege costs a Nil, which deal its penalty goes with, and which revokes still lack one."""

from dataclasses import replace

import duckdb
import pytest

import spades_log
from spades_log.errors import SpadesError
from spades_log.log.events import Adjust
from spades_log.messages.scores import working
from spades_log.recorder.board import board_of
from spades_log.referee.reneges import unpenalised_revokes
from tests.helpers import FOUR, save, typed

# Bob bids and leads first. Ann, on Nil, throws a club on a heart, and then wins trick 3 with a heart.
REVOKE_ON_NIL = "4 nil kh 2c 5d 4d 5h ah !"
# Here she has won trick 1 before her revoke.
REVOKE_AFTER_FAILING = "4 nil 3d kd 2d 4d kh 2c 5h ah !"
REVOKE = "4 7 kh 2c 3d 4d 5h ah !"


def totals(*lines, **setup):
    return typed(*lines, **setup).game.standing.totals


def format_of(table):
    return table.game.timeline.game.format


def unpenalised(table):
    return [(each.seat, each.trick) for each in unpenalised_revokes(table.game, table.game.hands[0])]


@pytest.mark.parametrize("rule", ["take", "give", "set"])
@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["9 nil", "renege ann", "tally ann 0"], (-100, 94)),
        (["9 nil", "tally ann 0", "renege ann"], (-100, 94)),
        (["9 nil", "renege ann", "tally ann 2"], (-100, 92)),
        (["9 nil", "tally ann 2", "renege ann nil stood"], (-100, 92)),
        (["9 nil", "tally ann 0", "row 6 6 / 7 7", "renege ann hand 1"], (-40, 164)),
        ([REVOKE_ON_NIL, "renege ann", "tally ann 5"], (-100, 44)),
        ([REVOKE_ON_NIL, "tally ann 5", "renege ann"], (-100, 44)),
    ],
)
def test_a_standing_nil_is_lost_and_that_is_the_whole_penalty(lines, expected, rule):
    table = typed(*lines, renege=rule)
    assert (table.game.standing.totals, format_of(table)) == (expected, 4)


@pytest.mark.parametrize(
    "lines",
    [
        ["9 nil", "tally ann 5", "renege ann"],
        ["9 nil", "renege ann nil failed", "tally ann 5"],
        ["9 nil", "won ann", "renege ann", "tally ann 5"],
        [REVOKE_AFTER_FAILING.replace("4 nil", "9 nil"), "renege ann", "tally ann 5"],
    ],
)
def test_after_a_nil_has_failed_the_usual_penalty_applies_in_the_older_format(lines):
    table = typed(*lines, renege="give")
    assert table.game.standing.totals == (-100, 92) and format_of(table) < 3


@pytest.mark.parametrize("rule", ["take", "give", "set"])
@pytest.mark.parametrize(
    "lines",
    [
        ["9 nil", "tally ann 1", "renege ann", "fix tally ann 0"],
        ["9 nil", "renege ann nil failed", "tally ann 0"],
        ["9 1", "renege ann", "tally ann 0", "fix bid ann nil"],
        ["9 1", "renege ann", "fix bid ann nil", "tally ann 0"],
        ["9 1", "tally ann 0", "4", "renege ann hand 1", "fix hand 1 bid ann nil"],
    ],
)
def test_a_nil_that_proves_trickless_after_the_penalty_is_lost_instead_and_one_undo_takes_both_back(lines, rule):
    table = typed(*lines[:-1], renege=rule)
    before = table.game
    assert "Ann took no trick, so the renege loses the Nil, and costs nothing else." in table.type(lines[-1]).said
    assert (table.game.standing.totals, format_of(table)) == ((-100, 94), 4)
    assert "loses the Nil" not in table.type("undo").said[0]
    assert (table.game.standing, table.game.events) == (before.standing, before.events)


def test_a_late_nil_beside_a_teams_bid_is_lost_only_by_its_own_bidders_renege():
    bids, late = ("bob & dan: 4", "ann & cat: 6"), ("bob: nil", "tally bob 0 dan 5")
    assert totals(*bids, "renege bob", *late, players=FOUR) == (62, -59)
    assert totals(*bids, "renege dan", *late, players=FOUR) == (62, 60)


def test_a_typed_renege_says_what_it_had_to_assume():
    assert "renege ann nil failed" in typed("9 nil").type("renege ann").said[-1]
    assert "renege ann nil stood" in typed("9 nil", "tally ann 2").type("renege ann").said[-1]
    assert "undo" not in " ".join(typed(REVOKE_ON_NIL).type("renege ann").said)
    assert "undo" not in " ".join(typed("9 nil", "tally ann 0").type("renege ann").said)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["4 7", "renege ann nil stood"], "did not bid Nil"),
        (["9 nil", "tally ann 0", "renege ann nil failed"], "took no trick"),
        (["9 nil", "renege ann", "renege ann nil stood"], "already lost"),
        (["9 nil", "renege ann nil"], "stood or failed"),
    ],
)
def test_what_cannot_be_so_is_refused(lines, message):
    with pytest.raises(SpadesError, match=message):
        typed(*lines)


def test_partners_blind_nil_and_a_second_renege():
    bids, count = "3 nil 4 5", "tally ann 6 cat 0 bob 3 dan 4"
    assert totals(bids, count, players=FOUR) == (151, 70)
    assert totals(bids, "renege cat", count, players=FOUR) == (-49, 70)
    assert totals(bids, "renege ann", count, players=FOUR) == (50, 70)
    assert totals(bids, "renege cat", "renege cat", count, players=FOUR) == (-150, 70)
    assert totals("3 nil 4 nil", "renege cat", "tally ann 0 cat 0 bob 6 dan 7", players=FOUR, both_nil=300)[0] == -300
    assert totals("ann: blind nil", "9", "renege ann", "tally ann 0", blind_behind=0)[0] == -200


def test_the_working_and_the_board_say_why_the_nil_is_lost():
    table = typed("9 nil", "renege ann")
    assert board_of(table.game).sides[0].players[0].needs == "Nil lost"
    table.type("tally ann 0")
    assert working(table.game.hands[0], 0) == "Nil, lost by a renege: -100. The hand scores -100."


def test_undo_and_cancel_give_the_nil_back_and_a_rename_keeps_it_lost():
    lines = "9 nil", "tally ann 0", "renege ann"
    undone = typed(*lines, "undo")
    assert (undone.game.standing.totals, format_of(undone)) == ((100, 94), 1)
    assert totals(*lines, "fix cancel renege") == (100, 94)
    assert totals(*lines, "fix name ann Anna") == (-100, 94)


def test_a_nil_that_is_corrected_to_a_number_leaves_the_usual_penalty():
    assert totals("9 nil", "renege ann", "tally ann 5", "fix bid ann 4", renege="give") == (-40, 92)


def test_a_pad_with_no_tricks_is_read_with_the_nil_lost():
    game = typed("row nil ? -100 / 9 ? 94", "renege ann").game
    assert (game.standing.totals, game.findings, game.hands[0].made_nil(0)) == ((-100, 94), (), False)


def test_a_stored_penalty_of_tricks_still_leaves_the_nil_alone():
    table = typed("9 nil", "tally ann 0")
    stored = save("old.jsonl", [*table.disk, Adjust("Ann", tricks=-3, reason="renege by Ann")])
    [game] = spades_log.read_games(stored)
    assert game.totals == {"Ann": 100, "Bob": 94}
    assert game.enter("fix bid bob 8").totals == {"Ann": 100, "Bob": 85}


def test_the_api_loses_the_nil():
    game = spades_log.Game.new(["Ann", "Bob"]).bid(9).bid("nil").enter("renege ann").enter("tally ann 0")
    assert game.totals == {"Ann": -100, "Bob": 94}


def test_a_lost_nil_must_be_that_of_the_side(cli):
    *events, penalty = typed("9 nil", "renege ann").disk
    wrong = save("wrong.jsonl", [*events, replace(penalty, side="Bob")])
    assert "Ann does not play for Bob" in cli("audit", wrong, status=2).err


def test_amend_loses_the_nil_and_no_opponent_is_credited_with_breaking_it(cli):
    log = save("game.jsonl", typed("9 nil", "tally ann 0").disk)
    cli("amend", log, "renege", "ann")
    cli("load", log, "--db", "a.duckdb")
    with duckdb.connect("a.duckdb", read_only=True) as database:
        assert database.sql("SELECT made, nil_points FROM bids WHERE bid = 0").fetchall() == [(False, -100)]
        assert database.sql("SELECT nil FROM adjustments").fetchall() == [("Ann",)]
    assert "Bob" not in cli("stats", "nil-breakers", "--db", "a.duckdb").out


@pytest.mark.parametrize(
    "lines",
    [
        [REVOKE, "redeal", "renege ann", "5 5"],
        [REVOKE, "redeal", "5 5", "renege ann"],
        ["4 nil", "renege ann", "redeal", "5 5"],
    ],
)
def test_a_penalty_goes_with_the_deal_that_was_thrown_in(lines):
    table = typed(*lines, "tally ann 6")
    assert (table.game.standing.totals, unpenalised(table)) == ((51, 52), [])


def test_a_renege_in_the_new_deal_costs_the_new_deal():
    assert totals("4 7", "redeal", "5 5", "renege ann", "tally ann 6") == (-50, 52)
    assert totals("4 7", "redeal", "renege ann", "5 5", "tally ann 6") == (-50, 52)
    assert totals(REVOKE, "redeal", "renege ann", "5 5", "renege ann", "tally ann 6") == (-50, 52)


def test_each_revoke_of_a_side_has_a_penalty_of_its_own():
    table = typed("4 7 kh 2c qd 3c 5h ah 4d 5d !")
    assert unpenalised(table) == [(0, 1), (0, 2)]
    table.type("renege ann")
    assert unpenalised(table) == [(0, 2)]
    table.type("renege ann")
    assert unpenalised(table) == []
