"""Does this player bid below their cards? Only the coach can say, and only of hands whose cards were entered."""

from collections.abc import Mapping

from spades_log.profile.career import Career, CoachedGame
from spades_log.profile.line import ProfileLine, Use, about_more_games, latest_games
from spades_log.profile.rates import FEWEST_TRIES, likely_rate
from spades_log.text import counted

# Anyone misjudges a hand now and then. So a habit must surely be above one share of the bids, or below another.
_A_HABIT, _NO_HABIT = 0.2, 0.3


def sandbagging_line(career: Career, coached: Mapping[str, CoachedGame]) -> ProfileLine:
    """`coached` is by game, and has at least one bid."""
    bids, low_bids = sum(game.bids for game in coached.values()), sum(game.low_bids for game in coached.values())
    figure = f"From the cards, the coach found {low_bids:,} of {counted(bids, 'bid')} clearly too low."
    behind = latest_games(
        career,
        lambda game: game.game_id in coached and coached[game.game_id].low_bids,
        lambda game: f"{coached[game.game_id].low_bids} of {counted(coached[game.game_id].bids, 'bid')} too low",
    )
    low, high = likely_rate(low_bids, bids)
    if bids >= FEWEST_TRIES and low > _A_HABIT:
        verdict, use, answer = "often", Use.ADVICE, f"{career.player} sandbags."
        figure += " Bid what the cards are worth."
    elif bids >= FEWEST_TRIES and high < _NO_HABIT:
        verdict, use, answer = "seldom", Use.ALL_IS_WELL, f"{career.player} does not sandbag."
    else:
        verdict, use, answer = "unknown", Use.TOO_EARLY, f"It is too early to say whether {career.player} sandbags."
        figure += f" It needs the cards of {about_more_games(career.games_for(_bids_needed(low_bids, bids)))}."
    return ProfileLine("sandbagging", verdict, answer, figure, use, "sandbagging", behind)


def _bids_needed(low_bids: int, bids: int) -> int:
    """How many more bids would settle it, if the same share of them were low."""
    more = max(1, FEWEST_TRIES - bids)
    while True:
        low, high = likely_rate(round(low_bids * (bids + more) / bids), bids + more)
        if low > _A_HABIT or high < _NO_HABIT:
            return more
        more *= 2
