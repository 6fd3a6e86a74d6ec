from dataclasses import replace
from functools import cache
from itertools import islice, product
from random import Random

import pytest

from spades_log.errors import SpadesError
from spades_log.log.events import NewHand, Play, Score
from spades_log.messages.repairs import describe_repair
from spades_log.messages.scores import describe_result
from spades_log.referee.checks.hand import judge_moves
from spades_log.repair import edits
from spades_log.repair.apply import HandEditor
from spades_log.repair.merge import MOST_HANDS_SEARCHED, with_repairs
from spades_log.repair.prefilter import Prefilter
from spades_log.repair.search import MOST_REPAIRS
from tests.generators import typos
from tests.generators.logs import with_times
from tests.helpers import (
    FOUR,
    bids,
    codes,
    first_hand,
    game_of,
    judged,
    messages,
    plays,
    replayed,
    save,
    simulated,
    started,
    typed,
)

# Ann's 4♦ in trick 2 is typed as a heart. She then seems out of diamonds, and loses a trick that she won.
SLIPPED = "B:KC A:2C B:3D A:4H A:9D B:5D A:TD B:2D"


@cache
def legal_hands(table):
    return list(islice(typos.legal_hands(*typos.TABLES[table]), 12))


def fixes(game):
    [finding] = game.findings
    return [describe_repair(repair, game, game.hands[0]).whole_fix for repair in finding.repairs]


@pytest.mark.parametrize("table", typos.TABLES)
def test_one_slip_is_one_finding_and_every_repair_leaves_the_hand_legal(table):
    figures = [typos.measure(kind, legal_hands(table)) for kind in typos.KINDS]
    shown = sum(of_kind.shown for of_kind in figures)
    assert shown > 50
    assert sum(of_kind.one_finding for of_kind in figures) >= 0.95 * shown
    assert sum(of_kind.in_first_three for of_kind in figures) >= 0.9 * shown
    assert [of_kind.legal_repairs for of_kind in figures] == [of_kind.repairs for of_kind in figures]


@pytest.mark.parametrize("table", ["two", "partners"])
def test_the_prefilter_loses_no_edit_that_the_referee_accepts(table):
    accepted = 0
    for number, legal in enumerate(legal_hands(table)[:4]):
        game = replayed(typos.plant("suit", legal, Random(number)).events)
        hand = game.hands[0]
        editor = HandEditor(game, hand)
        prefilter = Prefilter(editor)
        unplayed = set(game.setup.deck.cards) - {game.events[at].card for at in hand.moves.card_indexes}
        for index, card in product(hand.moves.card_indexes, sorted(unplayed)):
            edit = edits.ReplaceCard(editor.ref_to(index), card)
            events = editor.events_after(edit)
            if not judge_moves(hand.start, events, range(len(events)), len(events)).findings:
                accepted += 1
                assert prefilter.ending_with(editor.replacements_in_place(edit)), edit
    assert accepted


def test_findings_against_both_players_become_one_that_accuses_nobody():
    as_recorded = judged(started(), plays(SLIPPED))
    game = with_repairs(as_recorded)
    [finding] = game.findings
    assert len(as_recorded.findings) > 1
    assert (finding.code, finding.seat, finding.otherwise) == ("misrecorded", None, as_recorded.findings)
    assert "hand 1 4h 4d" in fixes(game)[:3]
    assert not any(name in messages(game)[0] for name in ("Ann", "Bob"))
    assert game.standing == as_recorded.standing


def test_a_lone_revoke_keeps_its_code_its_line_and_its_proof_and_gains_the_other_reading():
    as_recorded = judged(started(), plays("B:KH A:2C B:3H A:9H"))
    game = with_repairs(as_recorded)
    [finding] = game.findings
    assert finding.code == "revoke"
    assert finding._replace(repairs=()) == as_recorded.findings[0]
    assert 0 < len(finding.repairs) <= MOST_REPAIRS
    assert len({repair.place for repair in finding.repairs}) == len(finding.repairs)


def test_one_players_revokes_are_the_first_of_them_naming_every_trick():
    game = with_repairs(judged(started(), plays("B:KH A:2C B:QH A:3C B:3H A:9H")))
    [finding] = game.findings
    assert (finding.code, finding.trick, [other.trick for other in finding.otherwise]) == ("revoke", 1, [1, 2])
    assert "trick 2" in messages(game)[0]


def test_a_card_that_the_table_confirmed_is_never_offered_as_the_slip():
    cards = plays("B:KH A:2C B:3H A:9H")
    assert any(fix.startswith("hand 1 2c ") for fix in fixes(with_repairs(judged(started(), cards))))
    cards[1] = replace(cards[1], meta={"confirmed": True})
    assert not any("2c" in fix.split()[2:4] for fix in fixes(with_repairs(judged(started(), cards))))


def test_a_hand_with_no_finding_is_not_searched():
    game = replayed(first_hand(1))
    assert with_repairs(game) is game


def test_the_search_stops_in_a_game_of_nonsense():
    faulty = [NewHand("Ann"), *bids("B4 A7"), *plays("B:KH A:2C B:3H A:9H")]
    game = with_repairs(judged([faulty] * (MOST_HANDS_SEARCHED + 5)))
    assert sum(bool(finding.repairs) for finding in game.findings) == MOST_HANDS_SEARCHED


def test_the_json_gives_a_fix_that_amend_takes_and_the_page_shows_it(cli, tmp_path):
    save("game.jsonl", game_of(started(), plays(SLIPPED)))
    [finding] = cli("audit", "game.jsonl", "--json", status=1).json["games"][0]["findings"]
    repair = next(repair for repair in finding["repairs"] if repair["lines"] == [8])
    assert repair["fix"] == "hand 1 4h 4d"
    assert repair["message"].startswith("Everything fits if trick 2's 4♥ was a diamond.")
    assert {other["code"] for other in finding["otherwise"]} >= {"revoke"}
    assert "Everything fits if" in cli("audit", "game.jsonl", status=1).out
    cli("replay", "game.jsonl", "--html", "game.html")
    assert "Everything fits if" in (tmp_path / "game.html").read_text("utf-8")
    cli("amend", "game.jsonl", *repair["fix"].split())
    assert cli("audit", "game.jsonl", "--json").json["games"][0]["findings"] == []


@pytest.mark.parametrize(
    ("cards", "fix", "right"),
    [
        ("9c ac 2d 5d", "fix swap 9c ac", "B:AC A:9C B:2D A:5D"),
        ("3d 7d 4h 5h", "fix insert qd 2s after 7d", "B:3D A:7D A:QD B:2S B:4H A:5H"),
    ],
)
def test_each_slip_is_mended_by_one_line(cards, fix, right):
    game = typed("4 7", cards, fix).game
    assert [Play(event.player, event.card) for event in game.events if event.type == "play"] == plays(right)
    assert codes(game) == []


@pytest.mark.parametrize(
    "lines",
    [
        ["row 6 7 61 / 5 6 51", "adjust bob -100 revoke", "row 6 7 122 / 5 6 2"],
        ["row 6 7 / 5 6", "adjust bob -100 revoke", "pad ann 61 bob -49", "row 6 7 122 / 5 6 2"],
    ],
)
def test_a_pad_is_right_before_or_after_an_agreed_penalty(lines):
    game = typed(*lines).game
    assert (codes(game), game.standing.totals) == ([], (122, 2))


def test_a_pad_that_never_takes_the_penalty_is_wrong_from_the_next_hand():
    game = typed("row 6 7 61 / 5 6 51", "adjust bob -100 revoke", "row 6 7 122 / 5 6 102").game
    assert [(finding.code, finding.hand) for finding in game.findings] == [("score_mismatch", 2)]


def test_no_unplayed_card_shows_in_the_replay_of_a_hand_in_play(cli, tmp_path):
    shown = []
    for hidden in ("9h", "5h"):
        save("game.jsonl", typed(f"ann: keep {hidden} drop 2d", "4 7", "kh", "3c !").disk)
        cli("replay", "game.jsonl", "--html", "game.html", "--force")
        shown.append((cli("replay", "game.jsonl").out, (tmp_path / "game.html").read_text("utf-8")))
    assert "3♣" in shown[0][0]
    assert shown[0] == shown[1]


def test_a_refusal_and_a_replay_are_the_same_whoever_holds_the_card(cli):
    hearts, shown = " ".join(f"{rank}h" for rank in "23456789tjqka"), set()
    for holder in ("cat", "dan", "ann"):
        typist = typed(f"{holder}: holds {hearts}", "3 3 3 3", players=FOUR)
        with pytest.raises(SpadesError) as refusal:
            typist.type("9h")
        typist.type("9h !")
        replay = cli("replay", save("game.jsonl", typist.disk)).out
        shown.add((str(refusal.value), replay[replay.index("9♥") :]))
    assert len(shown) == 1


def test_no_repair_is_offered_whose_words_would_mend_another_card():
    events = game_of(started("B3 C3 D3 A3"), plays("C:5D B:KD C:5D"), players=FOUR)
    game = with_repairs(replayed(events))
    for repair in (repair for finding in game.findings for repair in finding.repairs):
        assert codes(typos.after_fix(events, describe_repair(repair, game, game.hands[0]).whole_fix)) == []
    assert game.findings


def test_a_revoke_that_the_table_penalised_is_not_called_a_typo(cli):
    lines = ["6 6", "ad 5h", "kd 6d !", "qd 7d", "tally ann 7"]
    assert "Everything fits" in cli("audit", save("a.jsonl", typed(*lines).disk), status=1).out
    settled = cli("audit", save("b.jsonl", typed(*lines, "renege ann").disk), status=1).out
    assert ("agreed a penalty" in settled, "fits" in settled, "amend" in settled) == (True, False, False)


def test_slips_in_two_hands_leave_an_honest_pad_unblamed_and_the_true_result_in_the_headline(cli):
    events = simulated(3)
    true_result = describe_result(replayed(events))
    card_indexes = [at for at, event in enumerate(events) if event.type == "play"]
    slipped = [event for at, event in enumerate(events) if at not in (card_indexes[5], card_indexes[60])]
    report = cli("audit", save("game.jsonl", slipped), status=1).out
    assert report.startswith("Something needs checking in hands 1 and 3. As it stands:")
    assert f"If it was a typo: {true_result}" in report
    assert " pad\n" not in report


def test_a_penalty_that_the_pad_left_out_is_named(cli):
    save("game.jsonl", typed("row 7 8 71 / 4 5 41", "adjust bob set", "row 6 6 131 / 7 7 111").disk)
    [finding] = cli("audit", "game.jsonl", "--json", status=1).json["games"][0]["findings"]
    assert finding["causes"][0] == "missed_adjustment"


def test_of_two_slips_that_fit_the_one_that_makes_the_pad_right_comes_first():
    # Bob ruffs a club in trick 5, and ends with one. Swapping two spades mends that too, but changes the count.
    cards = plays(
        "B:AC A:5C B:AD A:2D B:QH A:7H B:QD A:KD A:KC B:2S B:7D A:3S A:QC B:7S "
        "B:4D A:5S A:KS B:AS B:4H A:6S A:QS B:8S A:JS B:2H A:9S B:3C"
    )

    def best_fixes(*pad):
        events = with_times(game_of(started("B5 A7"), cards, *pad, NewHand()))
        return fixes(with_repairs(replayed(events)))[:2]

    assert best_fixes() == ["hand 1 swap ks as", "hand 1 3c 3d"]
    assert best_fixes(Score({"Ann": 70, "Bob": 51})) == ["hand 1 3c 3d", "hand 1 swap ks as"]
