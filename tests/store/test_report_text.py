"""A report's text opens with its answer, and says only what applies to these games."""

import re
import sys
from datetime import date

import pytest

from spades_log.analysis.coach import COACH_VERSION
from spades_log.cli.common.report_text import print_for_people
from spades_log.collection.importing.outcomes import Choices
from spades_log.collection.load import load_games
from spades_log.log.events import End
from spades_log.log.split import RawGame
from spades_log.log.writer import log_bytes
from spades_log.store.report import all_reports
from spades_log.store.reviews import store_decisions
from spades_log.store.stats import Scope, run_report
from spades_log.store.tables import Coached, DecisionRow
from spades_log.store.versions import writing
from spades_log.views.html.club_page import club_html
from spades_log.views.terminal.output import flush
from tests.helpers import FOUR, game_of, hand

# Each game has its own day, by which a test picks it.
PLAIN, JUDGED, NIL, BLIND, TEAMS = (date(2026, 3, day) for day in range(1, 6))
LONG_ID = "a-game-with-an-id-as-long-as-a-sheets-game-has"


@pytest.fixture(scope="module")
def connection():
    usual = hand("B4 A5", Ann=8)
    games = {
        "plain": game_of(usual, End("Ann"), name="plain", date=PLAIN),
        "judged": game_of(usual, End("Ann"), name="judged", date=JUDGED),
        "nil": game_of(hand("B9 A0", Ann=1), End("Bob"), name="nil", date=NIL),
        "blind": game_of(hand("B9 A*", Ann=0), End("Ann"), name="blind", date=BLIND),
        LONG_ID: game_of(
            hand("B3 C0 D3 A4", Ann=5, Bob=4, Cat=0, Dan=4), End("Ann"), players=FOUR, name=LONG_ID, date=TEAMS
        ),
    }
    with writing(None, print) as connection:
        raw = [RawGame.from_text(f"{name}.jsonl", log_bytes(events)) for name, events in games.items()]
        load_games(connection, raw, Choices(), pytest.fail)
        sound_bid = DecisionRow(1, None, "Ann", "bid", "5", "5", 0, None, False, None, 0.9, 0.01)
        store_decisions(connection, "judged", Coached(COACH_VERSION, 50), [sound_bid])
        yield connection


@pytest.fixture
def text(connection, capsys):
    def printed(report, **filters):
        print_for_people(connection, all_reports()[report], Scope(**filters), is_stored=True)
        flush()
        return capsys.readouterr().out

    return printed


@pytest.mark.parametrize("name", [name for name, report in all_reports().items() if report.verdict])
def test_a_report_of_two_players_opens_with_a_sentence_and_has_one_table_and_no_idle_note(text, name):
    said = text(name, until=NIL)
    assert said.splitlines()[0].endswith(".") and "nothing to count" not in said
    assert len(re.findall("─+", said)) <= 1
    if not all_reports()[name].needs_partners:
        assert not re.search(r"(?i)partner|\bteam|\bside|blind|forfeit|renege|left out", said)


def test_a_note_is_printed_for_the_variant_and_the_games_that_it_is_about(text):
    two, partners = text("bids").split("Partners: ")
    assert "team's contract" in partners and "team's contract" not in two
    assert "0 is Nil" in two and "0 is Nil" not in text("bids", until=JUDGED)
    assert "Blind Nils count too" in text("nil-breakers", until=BLIND)


def test_with_counts_alone_sandbagging_says_what_they_show_and_how_to_enter_cards(text, connection):
    for said in (text("sandbagging", until=PLAIN), club_html(connection, Scope(until=PLAIN))):
        assert "show who sandbags, only who takes bags" in said
        assert "two or more bags" in said and "Was my bid right?" in said and "load --review" not in said


def test_a_review_that_found_no_nil_says_so_and_no_more_than_it_knows(text):
    said = text("nil-review", since=JUDGED, until=JUDGED)
    assert said.startswith("No Nil was bid, and no good one was passed up.\n") and "--review" not in said
    said = text("nil-review", since=JUDGED, until=NIL)
    assert "judged none of the Nils that were bid" in said and "has judged 1 of these 2 games" in said


def test_an_empty_answer_says_whom_it_is_about(text):
    assert text("nil", player="Bob") == "No Nil has been bid. This counts only Bob.\n"


def test_a_narrowed_report_says_so_once_at_its_end(text):
    assert text("profile", player="Ann", opponent="Bob").endswith("This counts only Ann, in games against Bob.\n")
    assert text("bags", seats=2).endswith("This counts only games of 2 players.\n")
    assert "counts only" not in text("profile", player="Ann")


def test_after_a_merge_the_games_show_the_person_and_their_rows_keep_the_spelling(text, connection):
    aliases = {"ann": "Annabel"}
    said, page = text("games", aliases=aliases), club_html(connection, Scope(aliases=aliases))
    assert "Annabel v Bob" in said and "Annabel & Cat won" in said and "Lost to <bdi>Annabel</bdi>" in page
    assert not re.search(r"\bAnn\b", said + page)
    assert run_report(connection, all_reports()["games"], Scope(aliases=aliases)).dicts()[0]["sides"] == "Ann v Bob"


def test_a_game_too_wide_for_the_terminal_has_its_id_whole_on_a_line_of_its_own(text, monkeypatch):
    assert f"{LONG_ID}  2026-03-05  Ann & Cat v" in text("games")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    lines = text("games").splitlines()
    assert max(map(len, lines)) <= 80 and LONG_ID in map(str.strip, lines)
