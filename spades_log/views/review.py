"""A review in players' words, and as JSON."""

from collections.abc import Sequence
from typing import Any

from spades_log.game.bidding import show_bid
from spades_log.game.cards import show_card
from spades_log.game.record import GameRecord
from spades_log.game.words import counted, listed
from spades_log.review.verdicts import HandReview, Moment, PlayerReview, costliest
from spades_log.views import audit_words
from spades_log.views.terminal import say

HINDSIGHT = "This is hindsight: it looks at both hands, which neither player could see."
TWO_PLAYERS_ONLY = "The review solves two-player hands only, and this game has four players."


def worth_words(name: str, player: PlayerReview) -> str:
    start = f"{name} bid {show_bid(player.bid, player.blind)} and took {player.tricks}."
    if player.bid:
        return f"{start} The cards were worth {player.most}" + (
            ", so the bid needed luck." * (not player.makeable) or "."
        )
    if player.makeable:
        return f"{start} The cards could duck every trick."
    return f"{start} The best defence forces {counted(player.fewest, 'trick')} on those cards."


def moment_words(moment: Moment, review: HandReview, record: GameRecord) -> str:
    name, other = record.seating.players[moment.seat], record.seating.players[1 - moment.seat]
    own, theirs = review.players[moment.seat], review.players[1 - moment.seat]
    played = f"At trick {moment.slip.trick}, {name}"
    card, better = show_card(moment.slip.card), listed(map(show_card, moment.slip.better), "or")
    if moment.kind == "nil":
        return f"{played} lost the Nil with {card}; {better} would have held it."
    if moment.kind == "set":
        return f"{played} lost the bid of {own.bid} with {card}; {better} would have made it."
    if moment.kind == "bags":
        return f"{played} had the bid safe and played {card}; {better} would have ducked {counted(moment.bags, 'bag')}."
    aim = f"set {other}'s bid of {theirs.bid}" if theirs.bid else f"broken {other}'s Nil"
    return f"{played} played {card}; {better} would have {aim}."


def show_review(record: GameRecord, reviews: Sequence[HandReview]) -> None:
    say(audit_words.about(record), "dim")
    say(HINDSIGHT)
    for review in reviews:
        if not review.skipped:
            say()
            say(f"Hand {review.number}", "bold")
            for name, player in zip(record.seating.players, review.players, strict=True):
                say(worth_words(name, player), indent=2)
            for moment in sorted(review.moments, key=lambda moment: moment.slip.at):
                say(moment_words(moment, review, record), "yellow", indent=2)
    for reason in dict.fromkeys(review.skipped for review in reviews if review.skipped):
        say()
        say(f"Skipped {audit_words.hands_named([r.number for r in reviews if r.skipped == reason])}: {reason}.")
    by_number = {review.number: review for review in reviews}
    if moments := costliest(reviews):
        say()
        say("The costliest moments", "bold")
        for place, moment in enumerate(moments, 1):
            words = moment_words(moment, by_number[moment.hand], record)
            say(f"{place}. Hand {moment.hand}, a swing of {moment.cost} points. {words}", indent=2)
    elif any(review.players for review in reviews):
        say()
        say("No card threw away a bid, a set or a bag.", "bold")


def review_json(record: GameRecord, reviews: Sequence[HandReview]) -> dict[str, Any]:
    names, by_number = record.seating.players, {review.number: review for review in reviews}
    return {
        "id": record.game.id,
        "hands": [
            {"hand": review.number, "players": dict(zip(names, map(_player_json, review.players), strict=True))}
            for review in reviews
            if not review.skipped
        ],
        "skipped": [{"hand": review.number, "reason": review.skipped} for review in reviews if review.skipped],
        "costliest": [
            {"hand": moment.hand, "player": names[moment.seat], "kind": moment.kind, "cost": moment.cost}
            | {"trick": moment.slip.trick, "card": moment.slip.card, "better": moment.slip.better}
            | {"message": moment_words(moment, by_number[moment.hand], record)}
            for moment in costliest(reviews)
        ],
    }


def _player_json(player: PlayerReview) -> dict[str, Any]:
    slip = player.lost_at
    figures = {key: getattr(player, key) for key in ("bid", "tricks", "most", "fewest", "makeable")}
    return figures | {"lost_at": slip and {"trick": slip.trick, "card": slip.card, "better": slip.better}}
