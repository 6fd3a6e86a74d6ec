from dataclasses import replace
from datetime import datetime
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spades_log.errors import SpadesError
from spades_log.log.writer import event_json
from spades_log.recorder.plan import plan
from spades_log.recorder.syntax import hints
from spades_log.recorder.syntax.parse import parse_typed
from spades_log.referee import judge
from tests.helpers import FOUR, Typist, codes, first_hand, replayed, simulated, typed

TEAMS = {"players": FOUR, "teams": ("Us", "Them")}


def standing_events(typist):
    """The corrected game, one short text for each event."""
    spelled = [event_json(event) for event in typist.game.timeline.events]
    return [" ".join(str(value) for key, value in event.items() if key not in ("at", "meta")) for event in spelled]


@pytest.mark.parametrize(
    ("lines", "last_events"),
    [
        (["4 7"], ["hand", "bid Bob 4", "bid Ann 7"]),
        (["ann blind nil", "bob 9"], ["bid Ann 0 True", "bid Bob 9"]),
        (["NIL"], ["bid Bob 0"]),
        (["b: double nil", "7"], ["bid Bob 0 True", "bid Ann 7"]),
        (["4 7", "10h q♥ 2C"], ["play Bob TH", "play Ann QH", "play Ann 2C"]),
        (["4 7", "a", "b"], ["trick Ann", "trick Bob"]),
        (["4 7", "kh", "won ann"], ["play Bob KH", "trick Ann"]),
        (["4 7", "tally ann 8"], ["tally {'Ann': 8, 'Bob': 5}"]),
        (["row 7 8 71 / 4 5"], ["bid Bob 4", "bid Ann 7", "tally {'Ann': 8, 'Bob': 5}", "score {'Ann': 71}"]),
        (["first bob", "4"], ["hand Bob", "bid Ann 4"]),
        (["4", "redeal"], ["hand True"]),
        (["keep as drop 2c", "drop 3c keep ks"], ["draw Ann AS 2C first", "draw Bob KS 3C second"]),
        (["bob: keep as", "keep ks"], ["draw Bob AS", "draw Bob KS"]),
        (["bob: blind nil", "bob: swap as for 2d"], ["exchange Bob ('AS',) ('2D',)"]),
        (["adjust ann 253 bags 7"], ["adjust Ann 253 7"]),
        (["4", "adjust bob tricks -3 revoke", "adjust b set"], ["adjust Bob -3 revoke", "adjust Bob True"]),
        (["note Pizza at 8:15!"], ["note Pizza at 8:15!"]),
        (["concede bob"], ["end Ann Bob conceded"]),
        (["4 7", "ann: 2h !"], ["play Ann 2H"]),
    ],
)
def test_what_each_line_records(lines, last_events):
    assert standing_events(typed(*lines))[-len(last_events) :] == last_events


def test_a_claim_takes_the_remaining_tricks():
    assert typed("4 7", "b b b b", "rest ann").game.standing.totals == (72, 40)


def test_names_may_have_spaces_digits_and_markup():
    typist = typed("mary ann: blind nil", "[/b] 2: 9", "tally [/b] 2 13", players=("Mary Ann", "[/b] 2"))
    assert typist.game.standing.totals == (200, 94)


def test_teams_bid_and_tally_by_name():
    lines = ("us: 7", "them: 4", "cat: nil", "tally us 8 cat 0", "row 5 6 / 6 7", "row 2 2 / 3 3 / 4 4 / 3 4")
    assert typed(*lines, **TEAMS).game.standing.totals == (272, 173)
    assert typed("us: 7", "them: 4", "tally a 4 c 4 b 2", players=FOUR).game.standing.totals == (71, 41)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["14"], "up to 13"),
        (["ann: 7"], "Bob's turn"),
        (["4 7 5"], "bids are in"),
        (["kh"], "bids first"),
        (["4 7", "kh ah zz"], "not a bid, a card"),
        (["4 7", "bj"], "not in this game's deck"),
        (["4 7", "kh ah", "kh"], "fix kh"),
        (["4 7", "kh 2c", "3h 9h"], r"Ann's 2♣ at trick 1 does not fit.*undo.*fix 2c.*!"),
        (["4 7", "tally ann 8 bob 8"], "adds up to 16"),
        (["4 7", "first bob"], "not finished"),
        (["cat: 4"], "not Ann or Bob"),
        (["adjust ann 2000000"], "1000000"),
        (["end", "4"], "game is over"),
        (["undo"], "nothing to undo"),
        (["4 7", "fix hand 2 bid ann 5"], "no hand 2"),
    ],
)
def test_a_refused_line_is_explained_and_leaves_no_trace(lines, words):
    typist = typed(*lines[:-1])
    before = list(typist.disk), standing_events(typist)
    with pytest.raises(SpadesError, match=words):
        typist.type(lines[-1])
    assert (typist.disk, standing_events(typist)) == before


def test_a_pad_or_a_row_is_written_even_when_wrong():
    typist = typed("row 7 8 / 4 5")
    assert [finding.code for finding in typist.type("pad ann 70").findings] == ["score_mismatch"]
    assert [finding.code for finding in typist.type("row 7 8 / 4 6").findings] == ["tally_mismatch"]


def test_a_pad_typed_after_the_next_bid_is_still_the_last_hands():
    assert codes(typed("row 7 8 / 4 5", "5", "pad ann 71 bob 41", "6", "tally ann 6").game) == []


def test_a_pad_is_checked_against_the_score_on_the_board_however_the_hand_began():
    assert codes(typed("first bob", "adjust ann 253", "pad ann 253").game) == []
    assert codes(typed("row 7 8 / 4 5", "4", "redeal", "pad ann 99").game) == ["score_mismatch"]


def test_a_line_shares_one_entry_and_no_other_line_has_it():
    disk = typed("4 7", "kh ah", "2c", "undo").disk
    assert [event.meta["entry"] for event in disk[1:]] == [2, 2, 2, 5, 5, 7, 8]


def test_undo_takes_back_one_line_however_coarse_the_clock():
    recorded = typed().recorded
    for line in ("4 7", "kh ah", "2c 3c", "undo"):
        recorded = plan(recorded, parse_typed(line, recorded.judged), now=datetime(2026, 3, 14)).game
    assert [event.card for event in recorded.judged.events if event.type == "play"] == ["KH", "AH"]


def test_planning_changes_nothing_and_gives_the_same_again():
    recorded, now = typed("4 7").recorded, datetime(2026, 3, 14)
    first, again = (plan(recorded, parse_typed("kh", recorded.judged), now=now) for _ in range(2))
    assert (first.events, first.reply) == (again.events, again.reply)
    assert (len(recorded.logged.events), len(first.game.logged.events)) == (4, 5)


def test_a_tapped_card_is_judged_once(monkeypatch):
    recorded, judged_hands = typed("4 7").recorded, []
    entry = replace(parse_typed("kh", recorded.judged), tap="abc")
    judge_moves = judge.judge_moves
    monkeypatch.setattr(judge, "judge_moves", lambda *args: judged_hands.append(args) or judge_moves(*args))
    after = plan(recorded, entry, "a phone", now=datetime(2026, 3, 14)).game
    assert len(judged_hands) == 1
    assert after.judged.timeline.events[-1].meta == {"entry": 5, "tap": "abc"}


def test_a_fix_hands_later_cards_back_and_one_undo_reverses_it():
    typist = typed("4 7", "5h 2h", "3c 4c", "9d td")
    before = standing_events(typist)
    assert "4 later cards" in typist.type("fix 2h qh").said[0]
    assert standing_events(typist)[3:] == standing_events(typed("4 7", "5h qh 3c 4c 9d td"))[3:]
    typist.type("undo")
    assert standing_events(typist) == before


@pytest.mark.parametrize(
    ("lines", "meant"),
    [
        (["4 7", "5h 3c 4c", "fix insert qh after 5h"], ["4 7", "5h qh 3c 4c"]),
        (["4 7", "qh 3c", "fix insert 5h before qh"], ["4 7", "5h qh 3c"]),
        (["4 7", "5h 2d qh", "fix remove 2d"], ["4 7", "5h qh"]),
        (["4 7", "5h 2h", "fix 2h 3h", "fix insert 9c after 3h", "fix 3h 4h"], ["4 7", "5h 4h 9c"]),
        (["4 7", "a", "2h", "fix trick 1 won bob"], ["4 7", "b", "2h"]),
        (["keep as drop 2c", "fix as ks"], ["keep ks drop 2c"]),
        (["row 7 8 / 4 5", "3", "fix hand 1 bid ann nil"], ["row 0 8 / 4 5", "3"]),
        (["row 7 8 / 4 5", "3", "fix hand 1 tally ann 7"], ["row 7 7 / 4 6", "3"]),
        (["row 7 8 17 / 4 5 41", "fix pad ann 71"], ["row 7 8 71 / 4 5 41"]),
    ],
)
def test_a_fixed_game_is_the_game_that_was_meant(lines, meant):
    assert standing_events(typed(*lines)) == standing_events(typed(*meant))


def test_a_fix_that_brings_a_new_finding_is_refused_unless_confirmed():
    typist = typed("4 7", "5h 2h", "3c 4c")
    before = list(typist.disk)
    with pytest.raises(SpadesError, match="something else would not fit"):
        typist.type("fix 3c 5h")
    assert typist.disk == before
    assert [finding.code for finding in typist.type("fix 3c 5h !").findings] == ["card_repeated"]


def test_a_fix_shows_what_changes_in_the_score():
    assert "Ann 71 → -90" in typed("row 7 8 / 4 5").type("fix bid ann 9").said[1]


@pytest.mark.slow
@given(st.integers(1, 30), st.sampled_from([2, 4]), st.integers(0, 10**6).map(Random))
def test_any_run_of_moves_and_undos_leaves_the_game_that_the_surviving_moves_would(number, seats, rng):
    events = [event for event in simulated(number, seats)[:230] if event.type in ("bid", "play")]
    script = [f"{e.player}: {e.card if e.type == 'play' else 'bn' if e.blind else e.bid}" for e in events]
    setup = {"players": simulated(number, seats)[0].players, "target": 70}
    typist = typed(**setup)
    surviving = []
    for _ in range(120):
        done = sum(used for _, used in surviving)
        size = rng.choice([1, 1, 1, 0])
        line = script[done] if size else rng.choice(["note hm", "fix bid ann 6", "fix hand 1 bid bob 2", "pad ann 5"])
        try:
            if surviving and rng.random() < 0.25:
                typist.type("undo")
                surviving.pop()
            else:
                typist.type(line)
                surviving.append((line, size))
        except SpadesError:
            typist = Typist(typist.disk)
    assert standing_events(typist) == standing_events(typed(*(line for line, _ in surviving), **setup))
    assert replayed(typist.disk).standing == typist.game.standing


def test_undo_works_on_a_log_with_no_times():
    disk = first_hand(1, types=("hand", "bid"))
    typist = Typist(disk)
    typist.type("undo")
    typist.type("undo")
    assert standing_events(typist) == []


def test_completions_offer_names_words_and_cards_that_could_still_be_played():
    record = typed("4 7", "kh kc").game
    assert hints.completions(record, "k") == ["ks", "kd", "keep"]
    assert hints.completions(record, "tally a") == ["ann"]
    assert hints.completions(record, "fix k") == ["kh", "kc", "keep"]


def test_an_unplayed_card_stays_out_of_completions_and_messages():
    typist = typed("ann: keep 9h drop 2d", "4 7", "kh")
    assert hints.completions(typist.game, "9") == []
    with pytest.raises(SpadesError) as refusal:
        typist.type("3c")
    assert "still held a heart" in str(refusal.value) and "9" not in str(refusal.value)
