"""The words that may start a typed line. A reader and an entry in `WORDS` are all that a new one needs."""

from collections.abc import Callable, Mapping, Sequence
from string import capwords
from typing import Literal, NamedTuple, TypeVar

from spades_log.errors import SpadesError
from spades_log.game.pad_row import PadRow, nil_under_a_team
from spades_log.game.rules.house_rules import RULES
from spades_log.game.rules.options import parse_typed_options
from spades_log.game.rules.presets import options_in_words
from spades_log.log.events import Adjust
from spades_log.recorder import commands
from spades_log.recorder.commands import Addition, Correction, Look, Quit, Rematch
from spades_log.recorder.syntax.examples import row_example
from spades_log.recorder.syntax.fix import FIX_HELP, FIX_WORDS, maybe_hand, read_counts, read_fix, read_pad, read_rows
from spades_log.text import listed
from spades_log.typed_line import TypedLine

# The page of the recorder's help that a word is on.
Topic = Literal["moves", "fix", "more", "club"]
Reader = Callable[[TypedLine], Addition | Correction | Rematch | Look | Quit]


class Word(NamedTuple):
    name: str
    # It is given the line just after the word, and must read it to the end.
    read: Reader
    topic: Topic
    # Each example, and what it does.
    help: Mapping[str, str]
    aliases: Sequence[str] = ()
    # The words that Tab offers next, besides the names.
    then: Sequence[str] = ()
    # A name and a colon may come before it.
    follows_name: bool = False
    # Its line may hold cards that the others must not see again.
    secret: bool = False
    # Its line is copied from somewhere, so it is written even if it brings a finding.
    always_written: bool = False
    # The rest of its line is free text, in which a last `!` confirms nothing.
    free_text: bool = False


C = TypeVar("C")


def _keep(line: TypedLine) -> commands.DrawCard | commands.InsertDraw:
    kept = line.card()
    discarded = line.card() if line.take("drop", "d") else None
    took: Literal["first"] | None = "first" if discarded else None
    return _placed(line, commands.DrawCard(kept, discarded, took, line.whose))


def _drop(line: TypedLine) -> commands.DrawCard | commands.InsertDraw:
    discarded = line.card()
    kept = line.card() if line.take("keep", "k") else None
    took: Literal["second"] | None = "second" if kept else None
    return _placed(line, commands.DrawCard(kept, discarded, took, line.whose))


def _placed(line: TypedLine, draw: commands.DrawCard) -> commands.DrawCard | commands.InsertDraw:
    """Read where a draw was left out, if the line goes on to say."""
    if line.take("after"):
        return commands.InsertDraw(draw, "after", line.card())
    if line.take("before"):
        return commands.InsertDraw(draw, "before", line.card())
    return draw


def _time(line: TypedLine) -> commands.CallTime:
    if line.take("is"):
        line.take("up")
    line.take("called")
    return commands.CallTime(is_dealt=line.take("dealt") is not None)


def _holds(line: TypedLine) -> commands.HoldCards:
    cards = line.cards()
    if line:
        raise line.expected("a card")
    if line.whose is None:
        raise SpadesError(f"Say whose cards they are, as in: {line.example_name}: holds as ks ...")
    return commands.HoldCards(cards, line.whose)


def _swap(line: TypedLine) -> commands.SwapCards:
    gave = line.cards()
    if not line.take("for"):
        raise line.expected("the word for, as in: swap 2c for kd")
    return commands.SwapCards(gave, line.cards(), line.whose)


def _row(line: TypedLine) -> commands.CopyRow:
    seating = line.seating
    groups = [TypedLine(text, line.game) for text in line.rest_as_typed().split("/")]
    if len(groups) == len(seating.sides):
        names = list(seating.side_names)
    elif seating.names.teams:
        names = [seating.players[seat] for members in seating.members for seat in members]
    else:
        names = list(seating.players)
    if len(groups) != len(names):
        raise SpadesError(f"A row has bid, tricks and any total for {listed(names)}, as in: {row_example(line.game)}")
    bids, tricks, totals = {}, dict[str, int | None](), dict[str, int]()
    for name, group in zip(names, groups, strict=True):
        if "+" in group.next:
            raise nil_under_a_team(seating.size)
        if not group.take("-"):
            bids[name] = group.bid()
        if not group or abs(group.ahead().maybe_number() or 0) > line.game.setup.hand_size:
            raise SpadesError(
                f"After {name}'s bid come the tricks (or ?), and then any total, as in: {row_example(line.game)}"
            )
        tricks[name] = None if group.take("?") else group.tricks_of(name)
        total = group.maybe_number()
        group.finish()
        side = seating.side_names[seating.side_named(name)]
        if total is not None and totals.setdefault(side, total) != total:
            raise SpadesError(f"This row gives {side} two different totals.")
    return commands.CopyRow(PadRow(bids, tricks, totals))


def _renege(line: TypedLine) -> commands.Renege:
    name, hand, nil_stood = line.name(), maybe_hand(line), None
    if line.take("nil"):
        word = line.take("stood", "failed")
        if word is None:
            raise line.expected("stood or failed")
        nil_stood = word == "stood"
    return commands.Renege(name, maybe_hand(line) if hand is None else hand, nil_stood)


def _adjust(line: TypedLine) -> commands.AdjustScores:
    side, hand = line.side(), maybe_hand(line)
    figures: dict[str, int] = {}
    is_set = False
    if (points := line.maybe_number()) is not None:
        figures["points"] = points
        line.take("points")
    while word := line.take("points", "bags", "tricks", "set"):
        if word == "set":
            is_set = True
        elif word in figures:
            raise SpadesError(f"This line gives the {word} twice. Keep one figure.")
        else:
            figures[word] = line.number(f"a number after {word}")
    if not figures and not is_set:
        raise line.expected("points, bags N, tricks N or set")
    if line.maybe_number() is not None:
        raise SpadesError(f"Put the word before its number, as in: adjust {line.example_name} 253 bags 7")
    points, bags, tricks = (figures.get(name, 0) for name in ("points", "bags", "tricks"))
    hand = maybe_hand(line) if hand is None else hand
    return commands.AdjustScores([Adjust(side, points, bags, tricks, is_set, reason=line.rest() or None)], hand)


def _substitute(line: TypedLine) -> commands.SubstitutePlayer | commands.FixSubstitute:
    words = []
    while line and line.next != "for":
        words.append(line.skip())
    if not words or not line.take("for"):
        raise SpadesError(f"Say who comes in, and for whom, as in: sub Eve for {line.example_name}")
    name = " ".join(words)
    if name.islower() and not all(player.islower() for player in line.seating.players):
        name = capwords(name)
    substitute, hand = commands.SubstitutePlayer(name, line.player()), maybe_hand(line)
    return substitute if hand is None else commands.FixSubstitute(substitute, hand)


def _note(line: TypedLine) -> commands.AddNote:
    if not line:
        raise line.expected("the remark")
    return commands.AddNote(line.rest_as_typed())


def _ignoring_words(line: TypedLine, command: C) -> C:
    """Skip the words after a command, as in `quit now`. A figure is never skipped."""
    while line and not any(char.isdigit() for char in line.next):
        line.skip()
    return command


def _score(line: TypedLine) -> commands.ShowScore:
    figures = line.rest()
    if any(char.isdigit() for char in figures):
        example = figures if _is_a_pad(TypedLine(figures, line.game)) else f"{line.example_name} 71"
        raise SpadesError(f"score only shows the sheet. To record your own pad's totals, type: pad {example}")
    return commands.ShowScore()


def _is_a_pad(line: TypedLine) -> bool:
    try:
        read_pad(line)
    except SpadesError:
        return False
    return True


def _rule(line: TypedLine) -> commands.ChangeRules:
    typed = line.rest_as_typed()
    if not typed:
        raise SpadesError("Name the rule and its value, as in: rule target=300. To see them all, type: rules")
    return commands.ChangeRules(options_in_words(typed) or parse_typed_options(typed))


def _help(line: TypedLine) -> commands.ShowHelp:
    if word := line.take(*WORD_NAMED):
        return _ignoring_words(line, commands.ShowHelp(WORD_NAMED[word].topic))
    return _ignoring_words(line, commands.ShowHelp(line.take("more", "club")))


# These stand for a draw's words, where they cannot be a player's initial.
DRAW_LETTERS = {"k": "keep", "d": "drop"}

# The moves that need no word.
BARE_MOVES = {
    "4   nil   4 7   bob: blind nil": "the next bid or bids",
    "us: 7   board   us: blind 6": "a team's bid; the lowest allowed; a blind bid",
    "kh   10h   kh ah   ann: qs": "the next card or cards",
}

WORDS = (
    Word(
        "won",
        lambda line: commands.WinTrick(line.player()),
        "moves",
        {"won ann   (or a)": "a trick, without its cards"},
    ),
    Word(
        "rest", lambda line: commands.WinTheRest(line.player()), "moves", {"rest ann": "Ann takes the remaining tricks"}
    ),
    Word(
        "tally",
        lambda line: commands.CountTricks(read_counts(line)),
        "moves",
        {"tally ann 8   tally us 8 cat 0": "the hand's tricks"},
    ),
    Word(
        "played",
        lambda line: commands.PlayedRows(read_rows(line)),
        "moves",
        {"ann: played as ks 2h ...": "after a hand, her cards in the order played"},
        follows_name=True,
        secret=True,
    ),
    Word(
        "row", _row, "moves", {"row 7 8 71 / 4 5 41": "off a paper pad: bid, tricks (or ?), total"}, always_written=True
    ),
    Word("pad", read_pad, "moves", {"pad ann 71 bob 41": "check the totals on your own pad"}, always_written=True),
    Word("undo", lambda _: commands.Undo(), "moves", {"undo": "take back the last line, again and again"}),
    Word("score", _score, "moves", {"score": "the score sheet"}),
    Word(
        "quit",
        lambda line: _ignoring_words(line, commands.Quit()),
        "moves",
        {"quit": "leave, and resume another time"},
        aliases=["exit"],
    ),
    Word(
        "help",
        _help,
        "moves",
        {
            "help fix": "correcting a card (fix 2h qh), a bid, a name",
            "help more": "draws, penalties, rules, ending, a rematch",
            "help club": "a substitute, time, a forfeit",
        },
        then=["fix", "more", "club"],
    ),
    Word("fix", read_fix, "fix", FIX_HELP, then=[*FIX_WORDS, "after", "before"], secret=True),
    Word("first", lambda line: commands.NameDealer(line.player()), "more", {"first bob": "who draws first, or deals"}),
    Word("redeal", lambda _: commands.Redeal(), "more", {"redeal": "throw the hand in"}),
    Word(
        "keep",
        _keep,
        "more",
        {"keep as drop 2c   (k as d 2c)": "a draw: the first card was kept"},
        follows_name=True,
        secret=True,
    ),
    Word(
        "drop",
        _drop,
        "more",
        {"drop 2c keep as   (d 2c k as)": "the second was. If missed, add: after 5h"},
        follows_name=True,
        secret=True,
    ),
    Word("holds", _holds, "more", {"ann: holds as ks ...": "a player's whole hand"}, follows_name=True, secret=True),
    Word("swap", _swap, "more", {"ann: swap 2c for kd": "a Nil's exchange"}, follows_name=True, secret=True),
    Word(
        "adjust",
        _adjust,
        "more",
        {"adjust ann 253 bags 7": "carry a score in", "adjust bob tricks -3   (or set)": "an agreed penalty"},
        then=["bags", "tricks", "set", "hand"],
    ),
    Word(
        "renege",
        _renege,
        "more",
        {"renege bob   (or add: hand 3)": "your table's penalty for a revoke"},
        then=["hand", "nil", "stood", "failed"],
    ),
    Word("rule", _rule, "more", {"rule target=300": "correct this game's rules"}, then=[f"{name}=" for name in RULES]),
    Word("rules", lambda _: commands.ShowRules(), "more", {"rules": "show them"}),
    Word(
        "sub",
        _substitute,
        "club",
        {
            "sub eve for dan": "a substitute, between hands",
            "sub eve for dan hand 3": "one who came in at an earlier hand",
        },
        then=["for", "hand"],
    ),
    Word(
        "time",
        _time,
        "club",
        {
            "time": "finish the hand, and then the leader wins",
            "time dealt": "the same, where the last hand has no bid yet",
        },
        then=["dealt"],
    ),
    Word("forfeit", lambda line: commands.Forfeit(line.side()), "club", {"forfeit bob": "Bob did not play, and loses"}),
    Word("note", _note, "more", {"note ...": "a remark"}, free_text=True),
    Word(
        "end",
        lambda line: commands.StopGame(line.rest() or None),
        "more",
        {"end": "stop early: no winner, or if level a draw"},
    ),
    Word("agreed", lambda _: commands.AgreeResult(), "more", {"agreed": "the pad's result stands, though it is wrong"}),
    Word(
        "likeliest",
        lambda _: commands.TakeLikeliest(),
        "more",
        {"likeliest": "end a doubt over a pad's winner"},
    ),
    Word("concede", lambda line: commands.Concede(line.side()), "more", {"concede bob": "stop early: Bob loses"}),
    Word(
        "rematch",
        lambda line: _ignoring_words(line, commands.Rematch()),
        "more",
        {"rematch": "play again, once the game is over"},
    ),
)
WORD_NAMED = {name: word for word in WORDS for name in (word.name, *word.aliases)}
