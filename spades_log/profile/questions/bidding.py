"""Does this player bid too high or too low? It goes by what one more and one less would have scored."""

from spades_log.profile.bid_costs import FEWEST_HANDS_TO_BE_RIGHT, Bidding
from spades_log.profile.career import Career, CareerGame
from spades_log.profile.line import ProfileLine, Use, about_more_games, format_points, latest_games
from spades_log.text import counted, listed

# Points a hand. A smaller gain that may be luck is not worth a mention.
_WORTH_A_MENTION = 3
_USES = {"too_low": Use.ADVICE, "too_high": Use.ADVICE, "about_right": Use.NEWS, "unknown": Use.TOO_EARLY}


def bidding_line(career: Career, bidding: Bidding | None) -> ProfileLine:
    behind = latest_games(career, lambda game: game.contracts, _sets_and_bags)
    if bidding is None:
        answer, detail = f"{career.player}'s bidding can't be judged yet.", _why_there_is_nothing(career)
        return ProfileLine("bidding", "unknown", answer, detail, Use.TOO_EARLY, "bid-costs", behind)
    answer, detail = _habit(bidding, career.sole_partner)
    if bidding.hands_needed:
        detail += f" It needs {about_more_games(career.games_for(bidding.hands_needed))}."
    use = Use.NEWS if bidding.given_up else _USES[bidding.verdict]
    return ProfileLine("bidding", bidding.verdict, answer, detail.strip(), use, "bid-costs", behind)


def describe_habit(bidding: Bidding) -> str:
    return " ".join(_habit(bidding, None)).strip()


def _habit(bidding: Bidding, sole_partner: str | None) -> tuple[str, str]:
    """The answer, and its detail."""
    player = bidding.cost.player
    if bidding.verdict in ("too_low", "too_high") or bidding.team:
        return _bad_habit(bidding)
    if bidding.given_up:
        habit, games = bidding.given_up
        answer = f"{player} no longer bids {habit.replace('_', ' ')}."
        return answer, f"In the last {games} games, {_what_others_would_do(bidding)}."
    left_out = f" That leaves out the hands with {listed(bidding.without)}." if bidding.without else ""
    if bidding.verdict == "unknown":
        return f"It is too early to judge {player}'s bidding.", (_so_far(bidding) + left_out).strip()
    who_bids = f"{listed(sorted([player, sole_partner]))} bid" if sole_partner else f"{player} bids"
    return (
        f"{who_bids} about right.",
        f"Keep it so: over {counted(bidding.hands, 'hand')}, {_what_others_would_do(bidding)}.{left_out}",
    )


def _bad_habit(bidding: Bidding) -> tuple[str, str]:
    player = bidding.cost.player
    habit, partner = bidding.team or (bidding.verdict, None)
    if habit == "too_low":
        too, change, gain = "too low", "one more", bidding.if_one_more
    else:
        too, change, gain = "too high", "one less", bidding.if_one_less
    figure = f"over {counted(bidding.hands, 'hand')}, that would have gained about {format_points(gain or 0)} a hand"
    if partner is None:
        return f"{player} bids {too}.", f"When in doubt, bid {change}: {figure}."
    return (
        f"{listed(sorted([player, partner]))} bid {too} as a team.",
        f"When in doubt, bid {change} between you: {figure}. The scores can't say which of the two it is.",
    )


def _why_there_is_nothing(career: Career) -> str:
    if career.total("contracts"):
        return "So far, the house rules have left no other bid to compare."
    return f"That needs the bids and tricks of {about_more_games(career.games_for(FEWEST_HANDS_TO_BE_RIGHT))}."


def _what_others_would_do(bidding: Bidding) -> str:
    words = f"one more would have {_gained_or_lost(bidding.if_one_more or 0, ' a hand')}"
    if bidding.if_one_less is not None:
        words += f", and one less would have {_gained_or_lost(bidding.if_one_less)}"
    return words


def _gained_or_lost(points: float, each: str = "") -> str:
    if round(points) == 0:
        return "scored the same"
    return f"{'lost' if points < 0 else 'gained'} {format_points(abs(points))}{each}"


def _so_far(bidding: Bidding) -> str:
    gain, change = max((bidding.if_one_more or 0, "one more"), (bidding.if_one_less or 0, "one less"))
    if gain < _WORTH_A_MENTION or bidding.cost.low is None:
        return ""
    return f"So far {change} would have gained {format_points(gain)} a hand, which may be luck."


def _sets_and_bags(game: CareerGame) -> str:
    return f"{counted(game.sets, 'set')} and {counted(game.bags, 'bag')} in {counted(game.contracts, 'hand')}"
