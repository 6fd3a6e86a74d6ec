"""The recorder with no typed text and no terminal, as another door would use it."""

from pathlib import Path

import pytest

from spades_log.errors import SpadesError
from spades_log.game.bids import NIL, Bid
from spades_log.game.seating import Names
from spades_log.game.setup import setup_for
from spades_log.recorder import commands
from spades_log.recorder.board import board_of
from spades_log.recorder.new_game import NewGame
from spades_log.recorder.session import GameFilter, Session
from spades_log.recorder.syntax import hints
from spades_log.recorder.syntax.vocabulary import WORDS
from tests.helpers import FOUR, TWO, typed


def test_commands_start_play_resume_and_rematch_a_game():
    with Session(Path("games")) as session:
        session.start(NewGame(setup_for(Names(TWO), {"target": 70})))
        session.submit(commands.Entry([commands.MakeBid(NIL), commands.MakeBid(Bid(7)), commands.PlayCard("KH")]))
        first_log = session.path
    with Session(Path("games")) as session:
        assert session.resume(GameFilter(None, {}), first_log).said == ["Resumed Ann v Bob. Hand 1, Ann to play."]
        assert "Ann won" in session.submit(commands.Entry([commands.CountTricks({"Ann": 8})])).game_over
        session.rematch()
        assert (session.game.rules.target, hints.expected(session.game)) == (70, "Ann to bid")
    assert len(list(Path("games").iterdir())) == 2


def test_an_entry_with_one_bad_command_is_refused_whole():
    typist = typed()
    with pytest.raises(SpadesError, match="stand alone"):
        typist.submit(commands.Entry([commands.MakeBid(Bid(4)), commands.Undo()]))
    assert (len(typist.disk), typist.game.hands) == (1, ())


def test_the_board_is_plain_data():
    board = board_of(typed("adjust ann 200 bags 8", "3 nil 4 2", "kh ah 2h 3h 5c", players=FOUR).game)
    us, them = board.sides
    assert (us.total, us.bid, us.won, us.needs, us.bag_warning) == (200, "2+Nil", 1, "2", "2 more bags cost 100")
    assert [(player.name, player.needs) for player in us.players] == [("Ann", ""), ("Cat", "Nil lost")]
    assert [player.on_turn for player in them.players] == [False, True]
    assert [(trick.number, len(trick.cards), trick.winner) for trick in board.tricks] == [(1, 4, "Cat"), (2, 1, None)]


@pytest.mark.parametrize("word", WORDS, ids=lambda word: word.name)
def test_each_word_has_help_that_fits_the_screen_and_completes(word):
    page = hints.help_text(word.topic).splitlines()
    assert any(word.name in line for line in page)
    assert len(page) <= 19 and max(len(line) for line in page) <= 80
    assert word.name in hints.completions(typed().game, word.name[:2])
