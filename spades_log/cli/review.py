import json

from spades_log.cli import options
from spades_log.views.terminal import say, tell, write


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
    from spades_log.cli.choose import chosen_hands, one_audit
    from spades_log.review.verdicts import review_hand
    from spades_log.views.review import TWO_PLAYERS_ONLY, review_json, show_review

    record = one_audit(file, game).record
    reviews = [review_hand(record, played) for played in chosen_hands(record, hand)]
    if record.seating.partnered:
        (tell if as_json else say)(TWO_PLAYERS_ONLY)
    if as_json:
        write(json.dumps(review_json(record, reviews)) + "\n")
    elif not record.seating.partnered:
        show_review(record, reviews)
