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
    answer, detail = _habit(career, bidding)
    use = Use.NEWS if bidding.given_up else _USES[bidding.verdict]
    return ProfileLine("bidding", bidding.verdict, answer, detail, use, "bid-costs", behind)


def _habit(career: Career, bidding: Bidding) -> tuple[str, str]:
    """The answer, and its detail."""
    player = career.player
    partner = bidding.team[1] if bidding.team else career.sole_partner
    team = listed(sorted([player, partner])) if partner else None
    if bidding.given_up:
        habit, games = bidding.given_up[0].replace("_", " "), bidding.given_up[1]
        answer = f"{team} no longer bid {habit} as a team." if team else f"{player} no longer bids {habit}."
        return answer, f"In the last {games} games, {_what_others_would_do(bidding)}."
    if bidding.has_hidden_sets:
        sets = f"{player} was set in {career.total('sets'):,} of {counted(career.total('contracts'), 'hand')}"
        return (
            f"{player}'s bidding can't be judged without the tricks.",
            f"{sets}, and the pad often hides by how much.",
        )
    if bidding.verdict in ("too_low", "too_high") or bidding.team:
        return _bad_habit(bidding, team if bidding.team else None)
    left_out = f" That leaves out the hands with {listed(bidding.without)}." if bidding.without else ""
    if bidding.verdict == "unknown":
        answer = f"It is too early to judge {player}'s bidding."
        if bidding.is_high_enough:
            answer = f"{player} does not bid too low, but it is too early to rule out too high."
        needs = f"It needs {about_more_games(career.games_for(bidding.hands_needed))}."
        return answer, f"{_so_far(bidding)} {needs}{left_out}".strip()
    figures = f"Over {counted(bidding.hands, 'hand')}, {_what_others_would_do(bidding)}"
    return f"{team} bid about right." if team else f"{player} bids about right.", f"{figures}.{left_out}"


def _bad_habit(bidding: Bidding, team: str | None) -> tuple[str, str]:
    if (bidding.team[0] if bidding.team else bidding.verdict) == "too_low":
        too, change, gain = "too low", "one more", bidding.if_one_more
    else:
        too, change, gain = "too high", "one less", bidding.if_one_less
    figure = f"over {counted(bidding.hands, 'hand')}, that would have gained about {format_points(gain or 0)} a hand"
    if bidding.lately:
        figure += f", though only {max(0, round(bidding.lately[1]))} in the last {bidding.lately[0]} games"
    if team is None:
        return f"{bidding.cost.player} bids {too}.", f"When in doubt, bid {change}: {figure}."
    detail = f"When in doubt, bid {change} between you: {figure}. The scores can't say which of the two it is."
    return f"{team} bid {too} as a team.", detail


def _why_there_is_nothing(career: Career) -> str:
    if career.total("unpriced_sets"):
        return "That needs the tricks, which the pad does not show."
    if career.total("contracts"):
        return "The house rules have left no other bid to compare."
    return f"That needs the bids and tricks of {about_more_games(career.games_for(FEWEST_HANDS_TO_BE_RIGHT))}."


def _what_others_would_do(bidding: Bidding) -> str:
    words = f"bidding one more would have {_gained_or_lost(bidding.if_one_more or 0, ' a hand')}"
    if bidding.if_one_less is not None:
        words += f", and one less would have {_gained_or_lost(bidding.if_one_less)}"
    return words


def _gained_or_lost(points: float, each: str = "") -> str:
    if round(points) == 0:
        return "scored the same"
    return f"{'lost' if points < 0 else 'gained'} {format_points(abs(points))}{each}"


def _so_far(bidding: Bidding) -> str:
    gain, change = max((bidding.if_one_more or 0, "one more"), (bidding.if_one_less or 0, "one less"))
    if bidding.is_high_enough and gain < _WORTH_A_MENTION:
        return f"So far, {_what_others_would_do(bidding)}."
    if gain < _WORTH_A_MENTION or bidding.cost.low is None:
        return ""
    return f"So far, bidding {change} would have gained {format_points(gain)} a hand, which may be luck."


def _sets_and_bags(game: CareerGame) -> str:
    return f"{counted(game.sets, 'set')} and {counted(game.bags, 'bag')} in {counted(game.contracts, 'hand')}"
