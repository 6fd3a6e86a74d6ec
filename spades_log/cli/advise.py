"""`spades-log advise`: ask the coach what to do now."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

import typer

from spades_log.analysis.coach.advice import Advice, advise_draw, advise_game, advise_hand, advise_kept
from spades_log.analysis.coach.evaluation import Effort
from spades_log.audit.audit import audit_game
from spades_log.cli.common import options
from spades_log.cli.common.problems import Problems
from spades_log.errors import SpadesError
from spades_log.game.bids import NIL, Bid
from spades_log.game.cards import format_card, parse_card
from spades_log.game.seating import Names
from spades_log.game.setup import Setup, setup_for
from spades_log.game.variants import SOLO, TWO
from spades_log.referee.results import JudgedGame
from spades_log.text import counted, fold, quoted
from spades_log.views.json.coach import advice_json
from spades_log.views.terminal.coach import print_advice
from spades_log.views.terminal.output import print_text, write


def advise(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="Logs, folders or -. By default, your latest game.")
    ] = None,
    holds: Annotated[
        str | None,
        typer.Option(
            "--holds", metavar="CARDS", help="What would you bid with these? With --turned-up, those kept so far."
        ),
    ] = None,
    bids: Annotated[
        str | None,
        typer.Option(
            "--bids", metavar="4,nil", help="With --holds, the bids before yours, in order. By default, none."
        ),
    ] = None,
    turned_up: Annotated[
        str | None,
        typer.Option("--turned-up", metavar="CARD", help="In a two-player draw: keep this card, or drop it?"),
    ] = None,
    player: Annotated[
        str | None, typer.Option("--player", metavar="NAME", help="Who turned it up. By default, whoever's draw it is.")
    ] = None,
    seats: options.SeatsOption = None,
    rule: options.RuleOption = None,
    table: options.TableOption = None,
    as_json: options.JsonOption = False,
    deals: options.DealsOption = None,
    seed: options.SeedOption = 0,
) -> None:
    """Ask the coach what to draw, bid or play now.

    It needs the cards of the player whose turn it is, and shows them.

    \b
    Example:
      spades-log advise friday.jsonl
      spades-log advise friday.jsonl --turned-up qh
      spades-log advise --seats 4 --holds "as ks 9s 4s ah 7h 2h kd 8d 3d qc 6c 5c"
      spades-log advise --holds "ks 9s 6s 4s ah jh 8h kd td 5d qc 9c 7c" --bids 6
      spades-log advise --holds "as 9s kh" --turned-up qh
    """
    effort, problems = Effort(deals, seed), Problems()
    answers: Iterator[tuple[str | None, Advice]]
    if holds is not None and paths:
        raise SpadesError("Give a log or --holds, not both. Put all the cards in one pair of double quotes.")
    if bids is not None and (holds is None or turned_up is not None):
        raise SpadesError("--bids goes with a whole hand in --holds. A log has its own bids, and a draw has none yet.")
    if player is not None and turned_up is None:
        raise SpadesError("--player goes with --turned-up. Otherwise the advice is for whoever's turn it is.")
    if player is not None and holds is not None:
        raise SpadesError("--player names someone in a log. With --holds, the advice is for whoever holds those cards.")
    if holds is None and turned_up is not None and not (paths or player) and (seats or rule or table):
        holds = "none"
    if holds is not None:
        setup = _setup(options.checked_seats(seats), options.RuleFlags(table, rule or []))
        if turned_up is None:
            advice = advise_hand(setup, _whole_hand(holds, setup), effort, _bids(bids or "", setup))
        else:
            advice = advise_kept(setup, _cards(holds, setup), _card_of(turned_up, setup), effort)
        answers = iter([(None, advice)])
    elif seats or rule or table:
        raise SpadesError("A log has its own players and rules. --seats, --rule and --table go with --holds.")
    elif turned_up is not None:
        answers = _for_a_draw(paths, _card(turned_up), player, effort, problems)
    else:
        answers = _for_each_game(paths, partial(advise_game, effort=effort), problems)
    if as_json:
        write(json.dumps({"games": [advice_json(*answer) for answer in answers]}) + "\n")
    else:
        for place, (game_id, advice) in enumerate(answers):
            if place:
                print_text()
            if game_id:
                print_text(f"Game {game_id}", "dim")
            print_advice(advice)
    problems.exit_if_any()


def _for_each_game(
    paths: list[str] | None, ask: Callable[[JudgedGame], Advice], problems: Problems
) -> Iterator[tuple[str, Advice]]:
    # --holds reads no log, and is spared the collection and its file locks.
    from spades_log.cli.common.find_game import find_game
    from spades_log.collection.sources import games_in

    for source in problems.sift(games_in(paths)) if paths else [find_game(None, None)]:
        try:
            game = audit_game(source).game
            advice = ask(game)
        except SpadesError as error:
            problems.report(error)
        else:
            yield game.id, advice


def _for_a_draw(
    paths: list[str] | None, card: str, player: str | None, effort: Effort, problems: Problems
) -> Iterator[tuple[str | None, Advice]]:
    """Advise in each game, or where there is no game at all, on the first draw of a new one."""
    from spades_log.cli.common.find_game import NoGames

    try:
        yield from _for_each_game(paths, partial(advise_draw, turned_up=card, player=player, effort=effort), problems)
    except NoGames:
        if player is not None:
            raise
        setup = _setup(None, options.RuleFlags(None, []))
        yield None, advise_kept(setup, [], _card_of(card, setup), effort)


def _setup(seats: int | None, flags: options.RuleFlags) -> Setup:
    players = ("North", "East", "South", "West")
    usual = SOLO if flags.options_for(Names(players)).get("solo") else TWO
    names = Names(players[: seats or usual.size])
    return setup_for(names, flags.options_for(names))


def _card(typed: str) -> str:
    card = parse_card(typed.strip())
    if card is None:
        raise SpadesError(f"{quoted(typed)} is not a card. Write each as as, 10h or q♠, with spaces between.")
    return card


def _card_of(typed: str, setup: Setup) -> str:
    card = _card(typed)
    if card not in setup.deck.suit:
        raise SpadesError(f"{format_card(card)} is not in this deck. Check it, or add --table jokers or a --rule.")
    return card


def _words(typed: str) -> list[str]:
    return [] if fold(typed) == "none" else re.findall(r"[^\s,;]+", typed)


def _bids(typed: str, setup: Setup) -> list[Bid]:
    bids = []
    for word in _words(typed):
        if fold(word) in ("nil", "n"):
            bids.append(NIL)
        elif re.fullmatch("[0-9]{1,2}", word) and int(word) <= setup.hand_size:
            bids.append(Bid(int(word)))
        else:
            raise SpadesError(
                f"--bids takes nil or a number up to {setup.hand_size} for each bid, as in 4,nil, not {quoted(word)}."
            )
    return bids


def _cards(typed: str, setup: Setup) -> list[str]:
    cards: list[str] = []
    for word in _words(typed):
        card = _card_of(word, setup)
        if card in cards:
            raise SpadesError(f"{format_card(card)} stands twice.")
        cards.append(card)
    return cards


def _whole_hand(typed: str, setup: Setup) -> list[str]:
    cards = _cards(typed, setup)
    if len(cards) != setup.hand_size:
        given, title = counted(len(cards), "card"), setup.seating.variant.title
        raise SpadesError(
            f"That is {given}, and with {title} a hand has {setup.hand_size}. Check them, or give --seats 2, 3 or 4."
        )
    return cards
