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
        return ProfileLine("bags", "unknown", f"{player}'s bags have not been counted yet.", "", Use.TOO_EARLY, "bags")
    behind = latest_games(career, lambda game: game.bags, _bags_in)
    rate, (others, their_rate) = career.total("bags") / contracts, _opponents_rate(career)
    figures = f"{rate:.1f} a hand"
    if their_rate is not None:
        figures += f", to {their_rate:.1f} for {others}"
    verdict = bidding.verdict if bidding else "unknown"
    if verdict == "too_low":
        lost = career.total("lost_to_bags")
        detail = f"They come to {figures}." + (f" Penalties have taken {format_points(lost)}." if lost else "")
        return ProfileLine("bags", "costly", f"Bags are costing {player}.", detail, Use.ADVICE, "bags", behind)
    if verdict == "unknown" or bidding is None:
        answer, detail = f"{player}'s bags come to {figures}.", "It is too early to say whether a higher bid would pay."
        return ProfileLine("bags", "unknown", answer, detail, Use.TOO_EARLY, "bags", behind)
    answer = f"Bags are no problem for {player}."
    if their_rate is not None and rate - their_rate >= _NOTICEABLY_MORE:
        would_not = "would hardly" if round(bidding.if_one_more or 0) > 0 else "would not"
        answer = f"{player} takes more bags than {others}, but bidding higher {would_not} pay."
    return ProfileLine("bags", "harmless", answer, f"They come to {figures}.", Use.ALL_IS_WELL, "bags", behind)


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
