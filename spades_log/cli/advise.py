"""`spades-log advise`: ask the coach what to do now."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

import typer

from spades_log.analysis.coach.advice import Advice, advise_draw, advise_game, advise_hand
from spades_log.analysis.coach.evaluation import Effort
from spades_log.audit.audit import audit_game
from spades_log.cli.common import options
from spades_log.cli.common.problems import Problems
from spades_log.errors import SpadesError
from spades_log.game.cards import format_card, parse_card
from spades_log.game.seating import Names
from spades_log.game.setup import Setup, setup_for
from spades_log.game.variants import SOLO, TWO
from spades_log.referee.results import JudgedGame
from spades_log.text import counted, quoted
from spades_log.views.json.coach import advice_json
from spades_log.views.terminal.coach import print_advice
from spades_log.views.terminal.output import print_text, write


def advise(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="Logs, folders or -. By default, your latest game.")
    ] = None,
    holds: Annotated[
        str | None, typer.Option("--holds", metavar="CARDS", help="What would you bid, first, with these?")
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
    """
    effort, problems = Effort(deals, seed), Problems()
    answers: Iterator[tuple[str | None, Advice]]
    if holds is not None and paths:
        raise SpadesError("Give a log or --holds, not both. Put all the cards in one pair of double quotes.")
    if holds is not None and turned_up is not None:
        raise SpadesError("--holds is for a whole hand, and --turned-up for a draw in a log. Give one of them.")
    if player is not None and turned_up is None:
        raise SpadesError("--player goes with --turned-up. Otherwise the advice is for whoever's turn it is.")
    if holds is not None:
        setup = _setup(options.checked_seats(seats), options.RuleFlags(table, rule or []))
        answers = iter([(None, advise_hand(setup, _cards(holds, setup), effort))])
    elif seats or rule or table:
        raise SpadesError("A log has its own players and rules. --seats, --rule and --table go with --holds.")
    elif turned_up is not None:
        answers = _for_each_game(
            paths, partial(advise_draw, turned_up=_card(turned_up), player=player, effort=effort), problems
        )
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


def _cards(typed: str, setup: Setup) -> list[str]:
    cards: list[str] = []
    for word in re.findall(r"[^\s,;]+", typed):
        card = _card(word)
        if card not in setup.deck.suit:
            raise SpadesError(f"{format_card(card)} is not in this deck. Check it, or add --table jokers or a --rule.")
        if card in cards:
            raise SpadesError(f"{format_card(card)} stands twice.")
        cards.append(card)
    if len(cards) != setup.hand_size:
        given, title = counted(len(cards), "card"), setup.seating.variant.title
        raise SpadesError(
            f"That is {given}, and with {title} a hand has {setup.hand_size}. Check them, or give --seats 2, 3 or 4."
        )
    return cards
