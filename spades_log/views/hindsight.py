"""A review in players' words, and as JSON."""

from collections.abc import Sequence
from typing import Any

from spades_log.analysis.solver.hindsight import HandReview, Misplay, Moment, PlayerReview, costliest
from spades_log.game.bids import format_bid
from spades_log.game.cards import format_card
from spades_log.referee.results import JudgedGame
from spades_log.text import counted, listed
from spades_log.views.sentences import audit as audit_words
from spades_log.views.terminal.output import print_text

HINDSIGHT = "This is hindsight: it looks at both hands, which neither player could see."


def two_players_only(game: JudgedGame) -> str:
    return f"Hindsight solves two-player hands only, and this game has {game.seating.size} players."


def worth_words(name: str, player: PlayerReview) -> str:
    start = f"{name} bid {format_bid(player.bid)} and took {player.tricks}."
    if not player.bid.is_nil:
        luck = "" if player.makeable else ", so the bid needed luck"
        return f"{start} The cards were worth {player.most}{luck}."
    if player.makeable:
        return f"{start} The cards could duck every trick."
    return f"{start} The best defence forces {counted(player.fewest, 'trick')} on those cards."


def moment_words(moment: Moment, game: JudgedGame) -> str:
    players, opponent = game.during(moment.hand).seating.players, game.seating.after(moment.seat)
    bidding = game.hand_numbered(moment.hand).moves.bidding
    start = f"At trick {moment.misplay.trick}, {players[moment.seat]}"
    card = format_card(moment.misplay.card)
    better = listed((format_card(card) for card in moment.misplay.better), "or")
    if moment.kind == "nil":
        return f"{start} lost the Nil with {card}; {better} would have held it."
    if moment.kind == "set":
        return f"{start} lost the bid of {bidding.contract(moment.seat)} with {card}; {better} would have made it."
    if moment.kind == "bags":
        return f"{start} had the bid safe and played {card}; {better} would have ducked {counted(moment.bags, 'bag')}."
    if bidding.is_nil(opponent):
        return f"{start} played {card}; {better} would have broken {players[opponent]}'s Nil."
    return f"{start} played {card}; {better} would have set {players[opponent]}'s bid of {bidding.contract(opponent)}."


def print_review(game: JudgedGame, reviews: Sequence[HandReview]) -> None:
    print_text(audit_words.about(game), "dim")
    print_text(HINDSIGHT)
    skipped: dict[str, list[int]] = {}
    for review in reviews:
        if review.skipped:
            skipped.setdefault(review.skipped, []).append(review.number)
        else:
            _print_hand(game, review)
    for reason, hands in skipped.items():
        print_text()
        print_text(f"Skipped {audit_words.hands_named(hands)}: {reason}.")
    if moments := costliest(reviews):
        print_text()
        print_text("The costliest moments", "bold")
        for place, moment in enumerate(moments, 1):
            swing = f"Hand {moment.hand}, a swing of {moment.cost} points."
            print_text(f"{place}. {swing} {moment_words(moment, game)}", indent=2)
    elif any(review.players for review in reviews):
        print_text()
        print_text("No card threw away a bid, a set or a bag.", "bold")


def review_json(game: JudgedGame, reviews: Sequence[HandReview]) -> dict[str, Any]:
    return {
        "id": game.id,
        "hands": [_hand_json(game, review) for review in reviews if not review.skipped],
        "skipped": [{"hand": review.number, "reason": review.skipped} for review in reviews if review.skipped],
        "costliest": [_moment_json(game, moment) for moment in costliest(reviews)],
    }


def _print_hand(game: JudgedGame, review: HandReview) -> None:
    print_text()
    print_text(f"Hand {review.number}", "bold")
    for name, player in zip(game.during(review.number).seating.players, review.players, strict=True):
        print_text(worth_words(name, player), indent=2)
    for moment in sorted(review.moments, key=lambda moment: moment.misplay.event_index):
        print_text(moment_words(moment, game), "yellow", indent=2)


def _hand_json(game: JudgedGame, review: HandReview) -> dict[str, Any]:
    players = {}
    for name, player in zip(game.during(review.number).seating.players, review.players, strict=True):
        players[name] = {
            "bid": player.bid.tricks,
            "tricks": player.tricks,
            "most": player.most,
            "fewest": player.fewest,
            "makeable": player.makeable,
            "lost_at": _misplay_json(player.lost_at) if player.lost_at else None,
        }
    return {"hand": review.number, "players": players}


def _moment_json(game: JudgedGame, moment: Moment) -> dict[str, Any]:
    return {
        "hand": moment.hand,
        "player": game.during(moment.hand).seating.players[moment.seat],
        "kind": moment.kind,
        "cost": moment.cost,
        **_misplay_json(moment.misplay),
        "message": moment_words(moment, game),
    }


def _misplay_json(misplay: Misplay) -> dict[str, Any]:
    return {"trick": misplay.trick, "card": misplay.card, "better": misplay.better}
