"""Does this player take many bags, and does it cost them? Bags are the price of a safe bid, so many may be right."""

from spades_log.profile.bid_costs import Bidding
from spades_log.profile.career import Career, CareerGame
from spades_log.profile.line import ProfileLine, Use, format_points, latest_games
from spades_log.text import counted

# Bags a hand. A smaller difference is not remarked on.
_NOTICEABLY_MORE = 0.3


def bags_line(career: Career, bidding: Bidding | None) -> ProfileLine:
    player, contracts = career.player, career.total("contracts")
    if not contracts:
        return ProfileLine("bags", "unknown", f"{player}'s bags have not been counted yet.", "", Use.NONE, "bags")
    behind = latest_games(career, lambda game: game.bags, _bags_in)
    rate, (others, their_rate) = career.total("bags") / contracts, _opponents_rate(career)
    figures, lost = f"{rate:.1f} a hand", career.total("lost_to_bags")
    if their_rate is not None:
        figures += f", against {their_rate:.1f} for {others}"
    penalties = f" Penalties have taken {format_points(lost)}"
    if bidding and bidding.verdict == "too_low":
        detail = f"They come to {figures}." + (f"{penalties}." if lost else "")
        return ProfileLine("bags", "costly", f"Bags are costing {player}.", detail, Use.ADVICE, "bags", behind)
    if bidding is None or (bidding.verdict == "unknown" and not bidding.is_high_enough):
        detail = "It is too early to say whether a higher bid would pay." if bidding else ""
        return ProfileLine(
            "bags", "unknown", f"{player}'s bags come to {figures}.", detail, Use.TOO_EARLY, "bags", behind
        )
    answer, detail = f"Bags are no problem for {player}.", f"They come to {figures}."
    would_lose = round(bidding.if_one_more or 0) < 0
    if their_rate is not None and rate - their_rate >= _NOTICEABLY_MORE:
        how_much = "not" if would_lose else "hardly"
        answer = f"{player} takes more bags than {others}, but bidding higher would {how_much} pay."
        if lost and would_lose:
            detail += f"{penalties}, but the sets from higher bids would have taken more."
    return ProfileLine("bags", "harmless", answer, detail, Use.ALL_IS_WELL, "bags", behind)


def _opponents_rate(career: Career) -> tuple[str, float | None]:
    """What to call the opponents, and their bags a hand in these games."""
    bags = contracts = 0
    for game in career.games:
        for other in career.tables[game.game_id]:
            if other.side != game.side:
                bags += other.bags
                contracts += other.contracts
    names = career.sole_opponents(career.games)
    return names[0] if len(names) == 1 else "the opponents", bags / contracts if contracts else None


def _bags_in(game: CareerGame) -> str:
    lost = f", and {format_points(game.lost_to_bags)} lost" if game.lost_to_bags else ""
    return f"{counted(game.bags, 'bag')} in {counted(game.contracts, 'hand')}{lost}"
