"""Substitutes, called time, draws and forfeits, as they are typed."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from spades_log.errors import SpadesError
from spades_log.log.events import NewHand, Substitute, TimeCalled, TrickWon
from spades_log.log.rename import renamed
from spades_log.messages.scores import describe_result
from spades_log.recorder.new_game import rematch_of
from spades_log.text import fold
from tests.helpers import (
    FOUR,
    Typist,
    game_of,
    hand,
    house_rules,
    messages,
    replayed,
    save,
    seeds,
    simulated,
    started,
    typed,
)
from tests.terminal import Terminal

ROW = "row 7 8 / 4 5"
LEVEL = [ROW, "row 4 5 / 7 8"]


def who_played(game):
    return [hand.seating.players[-1] for hand in game.hands]


def test_each_hand_is_its_players_and_the_side_keeps_its_name():
    game = typed(ROW, "sub eve for dan", "3 4 3 2", "tally us 7", ROW, "sub Dan for e", ROW, players=FOUR).game
    assert who_played(game) == ["Dan", "Eve", "Eve", "Dan"]
    assert (game.seating.title, game.findings) == ("Ann & Cat v Bob & Dan", ())
    assert game.seat_owners == FOUR


@pytest.mark.parametrize(("before", "after", "owner"), [(1, 1, "Bob"), (1, 2, "Eve"), (0, 0, "Bob"), (0, 1, "Eve")])
def test_a_seats_result_goes_to_whoever_played_most_or_else_the_starter(before, after, owner):
    assert typed(*[ROW] * before, "sub eve for bob", *[ROW] * after).game.seat_owners == ("Ann", owner)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["4", "sub eve for bob"], "between hands"),
        (["sub ann for bob"], "already seated"),
        (["sub eve for bob", "sub fay for bob"], "Bob has left the table"),
        (["sub eve for bob", "sub bob for ann"], "may come back only for Eve"),
        (["sub eve for bob", "bob: qs"], "Bob has left the table"),
        (["sub eve for bob", "4 7", "won bob"], "Bob has left the table"),
        ([ROW, "sub eve for bob", ROW, "fix hand 1 bid eve 3"], "Eve did not play hand 1"),
        (["sub eve"], "Say who comes in"),
        (["fix name Bob Rob", "sub bob for ann"], "was once another player's name"),
        ([ROW, "time", "sub eve for bob"], "already over"),
        (["4", "time", "time"], "already been called"),
        (["4", "forfeit bob"], "has begun"),
    ],
)
def test_what_is_refused_writes_nothing(lines, words):
    table = typed(*lines[:-1])
    before = list(table.disk)
    with pytest.raises(SpadesError, match=words):
        table.type(lines[-1])
    assert table.disk == before


def test_a_log_with_a_substitute_in_mid_hand_or_a_move_after_leaving_is_unreadable():
    *bids, tally = hand("B4 A7", Ann=8)
    for events, words in [
        ([*bids, Substitute("Eve", "Bob"), tally], "during a hand"),
        ([Substitute("Eve", "Bob"), *started()], "has left"),
        ([Substitute("Eve", "Bob"), NewHand(), TrickWon("Bob")], "Bob has left"),
    ]:
        with pytest.raises(SpadesError, match=words):
            replayed(game_of(events))


@pytest.mark.parametrize("line", ["sub eve for bob", "time", "rule min_total=5"])
def test_the_format_is_raised_only_when_needed_and_undo_lowers_it(line):
    table = typed(ROW)
    assert table.game.timeline.game.format == 1
    table.type(line)
    assert table.game.timeline.game.format == 3
    assert "format" not in table.type("undo").said[0]
    assert (table.game.timeline.game.format, table.game.seating.players, table.game.finished) == (
        1,
        ("Ann", "Bob"),
        False,
    )


def test_a_substitute_can_be_entered_late_respelled_and_cancelled():
    table = typed(ROW, "4 7 kh 2h", "won bob", "tally ann 8", "4")
    table.type("sub eve for bob hand 2")
    assert who_played(table.game) == ["Bob", "Eve", "Eve"]
    table.type("fix name Eve Eva")
    table.type("fix hand 2 2h 3h")
    table.type("sub eva for bob hand 1")
    assert (who_played(table.game), len(table.game.substitutions)) == (["Eva"] * 3, 1)
    table.type("fix cancel sub")
    assert (who_played(table.game), table.game.findings) == (["Bob"] * 3, ())


def test_a_finding_names_who_played_that_hand():
    table = typed("4 7 kh 2c 3h 4h !", "tally ann 8", "sub eve for ann", ROW)
    assert "Ann reneged: they played 2♣" in messages(table.game)[0]


def test_a_rematch_is_for_those_who_are_seated():
    game = typed(ROW, "sub eve for dan", "end", players=FOUR).game
    assert rematch_of(game).setup.seating.title == "Ann & Cat v Bob & Eve"


@pytest.mark.parametrize(
    ("lines", "result"),
    [
        ([ROW, "time"], "Ann won on time, 71 to 41, in 1 hand."),
        ([ROW, "9 3", "time", "tally ann 2"], "Bob won on time, 79 to -19, in 2 hands."),
        ([ROW, "time dealt", "row 3 3 / 9 10"], "Bob won on time, 132 to 101, in 2 hands."),
        ([*LEVEL, "time", "row 6 7 / 6 6"], "Ann won on time, 173 to 172, in 3 hands."),
        (["adjust bob 40", "time"], "Bob won on time, 40 to 0, in 0 hands."),
        (["row 7 ? 71 / 4 ? 41", "time"], "Ann won on time, 71 to 41, in 1 hand."),
        ([*LEVEL, "end"], "A draw after 2 hands: Ann 112, Bob 112."),
        (["forfeit ann"], "Bob won by forfeit."),
    ],
)
def test_how_a_game_ends(lines, result):
    assert not typed(*lines[:-1]).game.finished
    assert describe_result(typed(*lines).game) == result


def test_time_outlasts_a_misdeal_and_can_be_cancelled():
    table = typed(ROW, "4", "time", "redeal", ROW)
    assert table.game.finished
    table.type("fix cancel time")
    assert not table.game.finished


def with_substitutes(events, rng):
    """The same game, in which guests come and go between hands."""
    opening, *moves = events
    seated, out = {fold(name): name for name in opening.players}, [replace(opening, format=3)]
    for event in moves:
        if isinstance(event, NewHand) and not event.redeal and rng.random() < 0.4:
            starter = rng.choice(opening.players)
            comes = rng.choice(
                [name for name in (starter, f"{starter}a", f"{starter}o") if name != seated[fold(starter)]]
            )
            out.append(Substitute(comes, seated[fold(starter)]))
            seated[fold(starter)] = comes
        out.append(event if event.type == "score" else renamed(event, seated))
    return out


@pytest.mark.parametrize("seed", seeds(18, quick=3))
def test_substitutes_change_no_score_and_everything_names_who_played(cli, seed):
    rng, seats = Random(seed), 2 + seed % 3
    plain = simulated(seed, seats, [*house_rules(rng, seats), "hands=5"])
    events = with_substitutes(plain, rng)
    game, before = replayed(events), replayed(plain)
    assert (game.standing, game.findings) == (before.standing, ())
    for each in game.hands:
        assert {event.player for event in game.events[each.span.start : each.span.stop] if event.type == "play"} <= set(
            each.seating.players
        )
    cli("load", save("log.jsonl", events))
    bids = cli(
        "sql", "SELECT hand, list(player ORDER BY player) AS who FROM bids GROUP BY hand", "--format", "json"
    ).json
    assert {row["hand"]: row["who"] for row in bids} == {
        each.number: sorted(each.seating.players) for each in game.hands if each.scores
    }
    [audit] = cli("audit", "log.jsonl", "--json").json["games"]
    assert [list(each["bids"]) for each in audit["hands"]] == [list(each.seating.players) for each in game.hands]
    assert all(name in cli("replay", "log.jsonl").out for name in game.seating.everyone)
    table = Typist(events)
    for _ in game.substitutions:
        table.type("fix cancel sub")
    assert (table.game.standing, table.game.findings, table.game.seating.everyone) == (
        before.standing,
        (),
        before.seating.players,
    )


@pytest.mark.parametrize("seed", range(10))
def test_time_called_anywhere_ends_the_game_at_the_first_hand_with_a_leader(seed):
    rng, events = Random(seed), simulated(seed, 2 + seed % 3)
    whole, place = replayed(events), rng.randrange(2, len(events))
    game = replayed([*events[:place], TimeCalled(), *events[place:]])
    called_in = sum(isinstance(event, NewHand) for event in events[:place])
    last = next(each for each in whole.hands[called_in - 1 :] if len(each.after.leaders) == 1)
    assert (game.standing.totals, [game.winner]) == (last.after.totals, last.after.leaders)


def test_the_prompt_asks_about_a_name_in_doubt_and_flags_do_not(cli, home):
    cli("record", "--players", "John,Mike", stdin=f"{ROW}\n")
    assert "?" not in cli("record", "--players", "Jon,Mike", stdin="end\n").out
    with Terminal("record") as terminal:
        terminal.see("Resume it?")
        terminal.type("n", "Who is playing?")
        terminal.type("Jonh, Mike", "Did you mean John?")
        terminal.type("", "Mike is already playing in John v Mike")
        terminal.type("n", "Add an initial")
        terminal.type("Mike B", "John v Mike B")
        terminal.type("", "Who draws first?")
        terminal.type("", "Mike B to bid>")
        terminal.type("sub mike for john", "Is this the same Mike? [y/N]")
        terminal.type("y", "Mike comes in for John")
    logs = [json.loads(Path(log).read_text().splitlines()[0])["players"] for log in (home / "games").glob("*.jsonl")]
    assert ["John", "Mike B"] in logs
