"""A league table, and the order of its rows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

HOW_RANKED = "Ranked by wins, a draw being half; then head to head among those tied; then the difference in points."
RankBy = Literal["wins", "points", "rate"]
HOW_RANKED_BY: dict[RankBy, str] = {
    "wins": HOW_RANKED,
    "points": "Ranked by points scored; then wins; then head to head among those tied; then the difference in points.",
    "rate": (
        "Ranked by the share of games won, a draw being half; then wins; then head to head among those tied; "
        "then the difference in points."
    ),
}


class SeatResult(NamedTuple):
    """One player's part in a game. A forfeit has no points."""

    game_id: str
    side: str
    player: str
    won: bool
    drawn: bool
    points_for: int | None
    # With more than two sides, the best of the others'.
    points_against: int | None

    @property
    def half_wins(self) -> int:
        return 2 * self.won + self.drawn

    @property
    def margin(self) -> int | None:
        if self.points_for is None or self.points_against is None:
            return None
        return self.points_for - self.points_against


class LeagueRow(NamedTuple):
    player: str
    played: int
    wins: int
    draws: int
    losses: int
    points_for: int
    points_against: int
    # Those whom nothing parts share one.
    place: int = 0

    @property
    def half_wins(self) -> int:
        return 2 * self.wins + self.draws

    @property
    def difference(self) -> int:
        return self.points_for - self.points_against

    @property
    def rate(self) -> Fraction:
        return Fraction(self.half_wins, 2 * self.played)


def league_table(results: Iterable[SeatResult], by: RankBy = "wins") -> list[LeagueRow]:
    """Rank the players, the top first. By points or by rate, the usual order parts those who are level."""
    by_player: dict[str, list[SeatResult]] = defaultdict(list)
    by_game: dict[str, list[SeatResult]] = defaultdict(list)
    for result in results:
        by_player[result.player].append(result)
        by_game[result.game_id].append(result)
    rows = {player: _row(player, own) for player, own in by_player.items()}
    level = {player: (_ranked_first(row, by), row.half_wins) for player, row in rows.items()}

    def head_to_head(player: str) -> int:
        """The meetings won, less those lost. Two partners who are both tied with the player are one meeting."""
        lead = 0
        for own in by_player[player]:
            tied = {each.side: each for each in by_game[own.game_id] if level[each.player] == level[player]}
            lead += sum((own.half_wins > each.half_wins) - (own.half_wins < each.half_wins) for each in tied.values())
        return lead

    ranks = {player: (*level[player], head_to_head(player), row.difference) for player, row in rows.items()}
    in_order = sorted(sorted(rows, key=str.casefold), key=ranks.__getitem__, reverse=True)
    places: dict[tuple[int | Fraction, ...], int] = {}
    return [
        rows[player]._replace(place=places.setdefault(ranks[player], place)) for place, player in enumerate(in_order, 1)
    ]


def _ranked_first(row: LeagueRow, by: RankBy) -> int | Fraction:
    if by == "points":
        return row.points_for
    if by == "rate":
        return row.rate
    return row.half_wins


def _row(player: str, results: Sequence[SeatResult]) -> LeagueRow:
    wins, draws = sum(result.won for result in results), sum(result.drawn for result in results)
    return LeagueRow(
        player=player,
        played=len(results),
        wins=wins,
        draws=draws,
        losses=len(results) - wins - draws,
        points_for=sum(result.points_for or 0 for result in results),
        points_against=sum(result.points_against or 0 for result in results),
    )
