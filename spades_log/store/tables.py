"""The database's tables: their SQL, and a named row for each that a replay fills. Every row also has its `game_id`."""

import datetime
import re
from pathlib import Path
from typing import NamedTuple

KEPT_SQL = Path(__file__).with_name("kept.sql").read_text("utf-8")
DERIVED_SQL = Path(__file__).with_name("derived.sql").read_text("utf-8")
COACHED_SQL = Path(__file__).with_name("coached.sql").read_text("utf-8")
HOME_SQL = Path(__file__).with_name("home.sql").read_text("utf-8")
COACHED_TABLES = ("spades_log_coached", "spades_log_decisions")
DERIVED_TABLES: list[str] = re.findall(r"CREATE TABLE (\w+)", DERIVED_SQL)
# A deal, with the most and the fewest tricks that its first leader can force.
Solved = tuple[str, int, int]


class GameRow(NamedTuple):
    date: datetime.date | None
    started: datetime.datetime | None
    seats: int
    finished: bool
    winner: str | None
    hands: int
    rules: str
    file: str
    variant: str
    evening: datetime.date | None
    in_doubt: bool
    empty: bool
    last_evening: datetime.date | None
    drawn: bool
    forfeit: bool
    uncounted: str | None


class PlayerRow(NamedTuple):
    player: str
    side: str
    seat: int
    won: bool
    total: int | None
    margin: int | None
    name_key: str
    # It is the spelling until `people.py` has said whose that is.
    person: str
    drawn: bool


class OtherPlayerRow(NamedTuple):
    player: str
    side: str
    seat: int
    name_key: str


class BidRow(NamedTuple):
    hand: int
    player: str
    side: str
    position: int
    bid: int | None
    blind: bool
    tricks: int | None
    made: bool | None
    nil_points: int | None
    spades: int | None
    failed_trick: int | None
    failed_card: str | None
    if_one_more: float | None
    if_one_less: float | None
    person: str


class ScoreRow(NamedTuple):
    hand: int
    side: str
    contract: int | None
    tricks: int | None
    made: bool | None
    bags: int | None
    bags_carried: int | None
    penalties: int | None
    points: int
    total: int
    penalty_points: int | None
    bags_before: int | None
    bags_to_penalty: int | None
    lead_before: int
    against_nil: bool
    blind: bool
    boston: bool


class PlayRow(NamedTuple):
    hand: int
    trick: int
    position: int
    player: str
    card: str
    won: bool | None


class DrawRow(NamedTuple):
    hand: int
    turn: int
    player: str
    kept: str | None
    discarded: str | None
    took: str | None


class AdjustmentRow(NamedTuple):
    hand: int
    side: str
    points: int
    bags: int
    tricks: int
    set: bool
    reason: str | None
    nil: str | None


class FindingRow(NamedTuple):
    hand: int
    trick: int | None
    player: str | None
    code: str
    message: str


class PointsLostRow(NamedTuple):
    hand: int
    points: float


class DealRow(NamedTuple):
    hand: int
    leader: str
    follower: str
    deal: str


class DecisionRow(NamedTuple):
    hand: int
    trick: int | None
    player: str
    decision: str
    choice: str
    best: str
    loss: float
    grade: str | None
    for_the_game: bool
    turned_up: str | None
    odds: float | None
    nil_odds: float | None


class Coached(NamedTuple):
    """How a game was reviewed. A greater one takes the place of a lesser."""

    coach: int
    deals: int
