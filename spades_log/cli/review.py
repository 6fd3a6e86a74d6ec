"""`spades-log review`: print the coach's verdicts on a game."""

import json
from typing import Annotated

import typer

from spades_log.analysis.solver.double_dummy import can_be_solved
from spades_log.analysis.solver.hindsight import review_hand
from spades_log.cli.common import options
from spades_log.cli.common.find_game import chosen_hands, one_audit
from spades_log.views.hindsight import print_review, review_json, two_players_only
from spades_log.views.terminal.output import print_notice, print_text, write


def review(
    file: options.FileArgument = None,
    game: options.GameOption = None,
    hand: options.HandOption = None,
    as_json: options.JsonOption = False,
    hindsight: Annotated[
        bool, typer.Option("--hindsight", help="Just what perfect play could do with both hands face up.")
    ] = False,
    deals: options.DealsOption = None,
    seed: options.SeedOption = 0,
) -> None:
    """Have the coach judge each draw, bid and card.

    It goes by what each player could see, and needs hands whose cards are recorded.

    \b
    Example:
      spades-log review friday.jsonl --hand 3
    """
    judged = one_audit(file, game, or_practice=True).game
    hands, is_solvable = chosen_hands(judged, hand), can_be_solved(judged.seating)
    if as_json:
        answer = review_json(judged, [review_hand(played) for played in hands])
        if not hindsight:
            from spades_log.cli.common.coach import coached
            from spades_log.views.json.coach import coaching_json

            answer |= coaching_json(judged, coached(judged, hands, deals, seed))
        elif not is_solvable:
            print_notice(two_players_only(judged))
        write(json.dumps(answer) + "\n")
    elif not hindsight:
        from spades_log.cli.common.coach import coached
        from spades_log.views.terminal.coach import print_coaching

        print_coaching(judged, coached(judged, hands, deals, seed))
    elif is_solvable:
        print_review(judged, [review_hand(played) for played in hands])
    else:
        print_text(two_players_only(judged))
