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
    # The meetings won, less those lost, among those who are tied with this player.
    head_to_head: int = 0

    @property
    def half_wins(self) -> int:
        return 2 * self.wins + self.draws

    @property
    def difference(self) -> int:
        return self.points_for - self.points_against

    @property
    def rate(self) -> Fraction:
        return Fraction(self.half_wins, 2 * self.played)


Tiebreak = Literal["wins", "head_to_head", "difference"]


class Tie(NamedTuple):
    """Those who are level with the leader on what the table is ranked by, and what puts the leader above them."""

    level: Sequence[LeagueRow]
    # In the order in which they are tried.
    broken_by: Sequence[Tiebreak]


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

    rows = {player: row._replace(head_to_head=head_to_head(player)) for player, row in rows.items()}
    ranks = {player: (_ranked_first(row, by), *_tiebreaks(row).values()) for player, row in rows.items()}
    in_order = sorted(sorted(rows, key=str.casefold), key=ranks.__getitem__, reverse=True)
    places: dict[tuple[int | Fraction, ...], int] = {}
    return [
        rows[player]._replace(place=places.setdefault(ranks[player], place)) for place, player in enumerate(in_order, 1)
    ]


def tie_at_the_top(table: Sequence[LeagueRow], by: RankBy) -> Tie:
    """The tie that the first row has won. With a clear lead, nobody is level."""
    leader, own = table[0], _tiebreaks(table[0])
    level = [row for row in table if row.place > leader.place and _ranked_first(row, by) == _ranked_first(leader, by)]
    deciding = {next(name for name, value in _tiebreaks(row).items() if value != own[name]) for row in level}
    return Tie(level, [name for name in own if name in deciding])


def _tiebreaks(row: LeagueRow) -> dict[Tiebreak, int]:
    return {"wins": row.half_wins, "head_to_head": row.head_to_head, "difference": row.difference}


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
