import json

from spades_log.cli import options
from spades_log.views.terminal import print_notice, print_text, write


def review(
    file: options.FileArgument = None,
    game: options.GameOption = None,
    hand: options.HandOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """See what perfect play could have done, in hindsight.

    It solves two-player hands whose 26 cards are recorded.

    \b
    Example:
      spades-log review friday.jsonl --hand 3
    """
    from spades_log.analysis.face_up import can_be_solved
    from spades_log.analysis.hindsight import review_hand
    from spades_log.cli.choose import chosen_hands, one_audit
    from spades_log.views.review import print_review, review_json, two_players_only

    judged = one_audit(file, game).game
    reviews = [review_hand(played) for played in chosen_hands(judged, hand)]
    is_solvable = can_be_solved(judged.seating)
    if as_json:
        if not is_solvable:
            print_notice(two_players_only(judged))
        write(json.dumps(review_json(judged, reviews)) + "\n")
    elif is_solvable:
        print_review(judged, reviews)
    else:
        print_text(two_players_only(judged))
