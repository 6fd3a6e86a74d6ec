"""The header of a table that keeps only each game's result: who played, the final scores, and perhaps the winner."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from spades_log.sheets.layout.owners import (
    columns_naming,
    columns_of_names,
    has_numbers,
    is_a_sides_heading,
    is_opposing,
    named_from_above,
    names_by_position,
    own_and_opposing_columns,
)
from spades_log.sheets.layout.strays import is_a_summary_label, sample_rows
from spades_log.sheets.read import values
from spades_log.sheets.read.dates import date_in_title
from spades_log.sheets.read.grid import NO_ROW, Cell, Row
from spades_log.sheets.read.headings import SCORES, Heading, heading_of, role_of
from spades_log.text import fold

_BOTH_SCORES = re.compile(r"(-?[0-9]{1,4}[*?!†]*) ?(?:-|–|:|/|to) ?(-?[0-9]{1,4} ?[*?!†]*)")
_WINNER_OR_LOSER = re.compile(r"(winn|los)(?:ers?|ing)[ _]?(?:team|player|partner|pair|name)?s?[ _#]*[12ab]?")
_WINNERS_SCORE = re.compile(r"(w|win|winn(ers?|ing)|high(er)?)\b")
_LOSERS_SCORE = re.compile(r"(l|loss|los(e|ers?|ing)|low(er)?)\b")
_HOME_OR_AWAY = ("home", "away", "visitor", "visitors", "us", "them", "our", "their")
_NOT_A_PERSON = re.compile(
    r"years?|months?|days?|season|time|minutes|mins|duration|length|stakes?|pot|fees?|dues|paid|to|spread|losers?"
)
_FOR_AND_AGAINST = ("for", "against")
_NOT_A_SIDE = ("venue", "location", "place", "where", "host", "hosted by", "scorer", "scorekeeper", "kept by")
# These are headings of hands, but in a list of results they number the games or count their hands.
_NOT_OF_A_HAND = ("#", "no", "no.", "hands", "hands played")
LABELS = ("game", "round", "table")


class ScoreOrder(Enum):
    """Whose each of a row's scores is."""

    BY_SIDE = auto()
    # As under `Winning score` and `Losing score`, whichever side won.
    WINNER_FIRST = auto()
    # As under `Home score` and `Away score`, where the sheet names only the winner and the loser.
    WINNER_HIGHER = auto()


class SideColumns(NamedTuple):
    """Where a side's name and score are. Its name is in the cells of `named_in`, or else it is the heading's."""

    heading: str
    named_in: Sequence[int]
    score: int | None


class ResultsLayout(NamedTuple):
    header: Row
    sides: Sequence[SideColumns]
    date: int | None
    winner: int | None
    labels: Sequence[int]
    # The column that has both scores, as in 516-335.
    both_scores: int | None
    rows: Sequence[Row] = ()
    date_above: Cell | None = None
    # Its first side is the winners.
    is_by_winners: bool = False
    # Each row is one player's view of a game, so a game may have several.
    is_by_player: bool = False
    # The names that stand over its headings.
    names_above: Sequence[Cell] = ()
    loser: int | None = None
    score_order: ScoreOrder = ScoreOrder.BY_SIDE

    @property
    def placed_columns(self) -> list[int]:
        columns = [self.date, self.winner, self.loser, self.both_scores, *self.labels]
        columns += [column for side in self.sides for column in (*side.named_in, side.score)]
        return [column for column in columns if column is not None]


def results_layouts(rows: Sequence[Row], players_are_named: bool, loosely: bool = False) -> list[ResultsLayout]:
    """Each header of results, with the rows beneath it. `loosely`, it may have a heading such as # or Hands."""
    places = range(len(rows))
    return with_rows(rows, {at: found for at in places if (found := _layout_at(rows, at, players_are_named, loosely))})


def with_rows(rows: Sequence[Row], by_place: Mapping[int, ResultsLayout]) -> list[ResultsLayout]:
    """Give each header the rows down to the next."""
    stops = [*list(by_place)[1:], len(rows)]
    pairs = zip(by_place.items(), stops, strict=False)
    return [layout._replace(rows=rows[place + 1 : stop]) for (place, layout), stop in pairs]


def _layout_at(rows: Sequence[Row], place: int, players_are_named: bool, loosely: bool) -> ResultsLayout | None:
    header, above = rows[place], rows[place - 1] if place else NO_ROW
    if any(values.maybe_score(text) is not None for text in header.texts) or len(header.texts) < 2:
        return None
    roles = ["notes" if loosely and fold(text) in _NOT_OF_A_HAND else role_of(text) for text in header.texts]
    if not any(roles) and not any(_WINNER_OR_LOSER.fullmatch(fold(text)) for text in header.texts):
        return None
    body = sample_rows(rows, place)
    by_winners = _winners_and_losers(header, body)
    if not (any(roles) or by_winners) or not {"bid", "hand"}.isdisjoint(roles):
        return None
    first_of = {role: column for column, role in reversed(list(enumerate(roles)))}
    winner, labels = first_of.get("winner"), [column for column, role in enumerate(roles) if role in LABELS]
    numbers = [column for column in _unknown_columns(header) if has_numbers(body, column)]
    with_names = columns_of_names(header, body)
    both = next((at for at, role in enumerate(roles) if role in (*SCORES, "result") and _has_both(body, at)), None)
    scores = _score_columns(header, [at for at, role in enumerate(roles) if role in SCORES and at != both])
    layout = ResultsLayout(header, (), first_of.get("date"), winner, labels, both, (), date_in_title(above))
    if by_winners:
        of_winners = sorted(column for side in by_winners for column in side)
        others = side_columns(header, [column for column in with_names if column not in of_winners])
        if both is None and (
            sides := _sides_beside_winners(header, rows[place + 1 :], body, by_winners, scores or numbers, others)
        ):
            return layout._replace(sides=sides, winner=by_winners[0][0], loser=by_winners[1][0])
        with_names = of_winners
    elif winner is None and both is None and "result" in first_of:
        winner = first_of["result"] if body and values.is_a_name(body[0].text(first_of["result"])) else None
    has_a_number_for_each_name = len(numbers) == len(with_names)
    with_names = with_names if by_winners else side_columns(header, with_names)
    for_and_against = [column for column in numbers if fold(header.text(column)) in _FOR_AND_AGAINST]
    if not scores and both is None and (has_a_number_for_each_name or not with_names):
        scores = numbers if with_names else _columns_with_numbers(header, rows[place + 1 :], numbers)
    elif len(for_and_against) == 2 and (len(scores) == 1 or not (scores or by_winners or winner is not None)):
        scores = for_and_against
    layout = layout._replace(winner=winner)
    is_by_ground = len(scores) == 2 and all(fold(owner_of(header, column)) in _HOME_OR_AWAY for column in scores)
    if by_winners and (not scores or max(map(len, by_winners)) > 1 or is_by_ground):
        order = ScoreOrder.WINNER_HIGHER if is_by_ground else ScoreOrder.BY_SIDE
        sides = _sides_of_winners(header, by_winners, scores)
        return layout._replace(sides=sides, winner=None, is_by_winners=True, score_order=order)
    return _by_player(layout, scores, with_names) or _by_game(
        layout, above, scores, with_names, by_winners, players_are_named
    )


def _by_player(layout: ResultsLayout, scores: list[int], with_names: list[int]) -> ResultsLayout | None:
    """The layout, if each row is told from one side, as under `Player, Opponent, Score`."""
    header, winner = layout.header, layout.winner
    own, opposing = own_and_opposing_columns(header, with_names)
    if own and opposing and (len(scores) == 1 or len(own) > 1) and (scores or winner is not None):
        theirs = next((column for column in scores if is_opposing(owner_of(header, column))), None)
        ours = next((column for column in scores if column != theirs), None)
        if len(scores) < 2 or theirs is not None:
            sides = [
                SideColumns(header.text(own[0]), own, ours),
                SideColumns(header.text(opposing[0]), opposing, theirs),
            ]
            return layout._replace(sides=sides, is_by_player=True)
    return None


def _by_game(
    layout: ResultsLayout,
    above: Row,
    scores: list[int],
    with_names: list[int],
    by_winners: Sequence[list[int]],
    players_are_named: bool,
) -> ResultsLayout | None:
    """The layout with its sides, whose names may be in the cells, in the headings, or above those."""
    header, winner, both = layout.header, layout.winner, layout.both_scores
    roles = [role_of(text) for text in header.texts]
    is_a_list_of_games = "date" in roles or "game" in roles or winner is not None
    sides = _sides_named_in_cells(header, scores, with_names, by_result=winner is not None or both is not None)
    if len(sides) == 2 and (by_outcome := _winners_score_first(header, scores)):
        return _with_scores_by_outcome(layout, sides, by_outcome, by_winners)
    if not sides and len(scores) == 1 and with_names and ("game" in roles or "table" in roles):
        sides = [SideColumns("", with_names[-2:] if "partner" in roles else with_names[-1:], scores[0])]
    elif not sides and is_a_list_of_games:
        has_bare_names = all(roles[column] is None for column in scores)
        if not has_bare_names or winner is not None or players_are_named:
            sides = _sides_named_in_headings(header, scores)
    if not sides and not scores and winner is not None and len(with_names) == 1 and "game" in roles:
        # A row for each player, with W or L in the place of a score.
        return layout._replace(sides=[SideColumns("", with_names, winner)], winner=None)
    if (
        not sides
        and scores
        and is_a_list_of_games
        and (naming := named_from_above(dict.fromkeys(scores, Heading("score")), above))
    ):
        sides = [SideColumns(heading.owner or "", (), column) for column, heading in naming.figures.items()]
        layout = layout._replace(names_above=naming.cells)
    return layout._replace(sides=sides) if sides else None


def _score_columns(header: Row, headed: list[int]) -> list[int]:
    """Of the columns that are headed as scores, leave out a difference, and a plain Total beside the sides' own."""
    scores = [column for column in headed if not values.is_nobodys_score(header.text(column))]
    owned = [column for column in scores if owner_of(header, column)]
    plain = [column for column in scores if column not in owned]
    if len(owned) > 1 and len(plain) == 1:
        return owned
    if len(plain) > 2 and len({fold(header.text(column)) for column in plain[:-1]}) == 1:
        return scores if fold(header.text(plain[-1])) == fold(header.text(plain[0])) else scores[:-1]
    return scores


def _unknown_columns(header: Row) -> list[int]:
    """The columns whose headings are no words of ours, and so may be names, or words such as For and Against."""
    return [column for column, text in enumerate(header.texts) if text and role_of(text) is None]


def side_columns(header: Row, with_names: Sequence[int]) -> list[int]:
    """Of the columns of names, those that may be a side's: not a venue, nor a Loser beside the two sides."""
    columns = [column for column in with_names if fold(header.text(column)) not in _NOT_A_SIDE]
    others = [column for column in columns if fold(header.text(column)) not in ("loser", "losers")]
    return columns if len(others) == 1 else others


def may_be_a_person(heading: str) -> bool:
    is_a_label = is_a_summary_label(heading) or values.hand_number(heading) is not None
    return not is_a_label and not _is_no_name(heading) and fold(heading) not in _FOR_AND_AGAINST


def _is_no_name(heading: str) -> bool:
    return values.is_nobodys_score(heading) or bool(_NOT_A_PERSON.fullmatch(fold(heading)))


def _columns_with_numbers(header: Row, below: Sequence[Row], in_sample: Sequence[int]) -> list[int]:
    """Add to the sample's columns of numbers those of people who first play further down."""
    if len(in_sample) < 2:
        return list(in_sample)
    rows = list(takewhile(lambda row: row.texts != header.texts, below))
    return [column for column in _unknown_columns(header) if column in in_sample or has_numbers(rows, column)]


def _sides_beside_winners(
    header: Row,
    below: Sequence[Row],
    body: Sequence[Row],
    by_winners: Sequence[list[int]],
    scores: list[int],
    with_names: list[int],
) -> list[SideColumns]:
    """The sides, where the scores are not the winner's and the loser's, but Home's and Away's or Ann's and Bob's."""
    if len(scores) < 2 or _winners_score_first(header, scores):
        return []
    winners = {person for row in body for at in by_winners[0] if row.text(at) for person in _people(row.text(at))}
    playing = [
        at
        for at in with_names
        if any(winners & _people(row.text(at)) for row in body) or is_a_sides_heading(header.text(at))
    ]
    # A score that stands just after the winner's name, and one after the loser's, are theirs.
    follow_the_winners = all(side[-1] + 1 in scores for side in by_winners)
    columns = playing if len(playing) > 1 else with_names
    if playing and len(columns) > 1 and not follow_the_winners:
        return _sides_named_in_cells(header, scores, columns, by_result=True)
    if role_of(header.text(scores[0])) is None:
        scores = _columns_with_numbers(header, below, scores)
    sides = _sides_named_in_headings(header, scores)
    return sides if any(winners & _people(side.heading) for side in sides) else []


def _people(name: str) -> set[str]:
    return set(values.members_of(fold(name)))


def _winners_score_first(header: Row, scores: Sequence[int]) -> list[int]:
    """The two columns, if their headings say that they are the winner's score and the loser's."""
    ordered = [
        at for pattern in (_WINNERS_SCORE, _LOSERS_SCORE) for at in scores if pattern.match(fold(owner_of(header, at)))
    ]
    return ordered if len(ordered) == len(scores) == 2 else []


def _with_scores_by_outcome(
    layout: ResultsLayout, sides: Sequence[SideColumns], scores: Sequence[int], by_winners: Sequence[list[int]]
) -> ResultsLayout:
    if not by_winners:
        paired = [side._replace(score=score) for side, score in zip(sides, scores, strict=True)]
        return layout._replace(sides=paired, score_order=ScoreOrder.WINNER_FIRST)
    winning, losing = scores
    paired = [side._replace(score=winning if side.named_in == by_winners[0] else losing) for side in sides]
    return layout._replace(sides=paired)


def _winners_and_losers(header: Row, body: Sequence[Row]) -> list[list[int]]:
    """The columns that name each, if the header has both."""
    columns: dict[str, list[int]] = {"winn": [], "los": []}
    for column, text in enumerate(header.texts):
        if (found := _WINNER_OR_LOSER.fullmatch(fold(text))) and not has_numbers(body, column):
            columns[found[1]].append(column)
    return list(columns.values()) if all(columns.values()) else []


def _sides_of_winners(header: Row, by_winners: Sequence[list[int]], scores: Sequence[int]) -> list[SideColumns]:
    """The winners and the losers. Two scores stand in their order, unless their headings say whose they are."""
    in_order = list(scores) if by_winners[0] < by_winners[1] else list(scores)[::-1]
    if len(scores) == 2 and fold(header.text(in_order[0])).startswith("los"):
        in_order.reverse()
    paired: Sequence[int | None] = in_order if len(scores) == 2 else [None, None]
    return [SideColumns(header.text(names[0]), names, score) for names, score in zip(by_winners, paired, strict=True)]


def both_scores(text: str) -> list[str] | None:
    """The two figures of a cell such as 510-320."""
    return list(found.groups()) if (found := _BOTH_SCORES.fullmatch(text)) else None


def _has_both(body: Sequence[Row], column: int) -> bool:
    return any(both_scores(row.text(column)) for row in body)


def owner_of(header: Row, column: int) -> str:
    heading = heading_of(header.text(column))
    return header.text(column) if heading is None else heading.owner or ""


def _sides_named_in_cells(header: Row, scores: list[int], with_names: list[int], by_result: bool) -> list[SideColumns]:
    if len(scores) > 1:
        named_in = [columns_naming(owner_of(header, column), header, with_names) for column in scores]
        if len(scores) == len(with_names) == 2 and sorted(map(len, named_in)) == [0, 1]:
            # Under Visitor and Home, `Away score` is whichever side's the `Home score` is not.
            unclaimed = [column for column in with_names if [column] not in named_in]
            named_in = (
                [columns or unclaimed for columns in named_in]
                if all(len(owner_of(header, at)) > 1 for at in scores)
                else named_in
            )
        if not all(named_in) or len({tuple(columns) for columns in named_in}) < len(scores):
            named_in = names_by_position([(column, column) for column in scores], header, with_names)
        sides = [
            SideColumns(header.text(names[0]), names, score) for names, score in zip(named_in, scores, strict=False)
        ]
        return sorted(sides, key=lambda side: side.named_in[0])
    if by_result and not scores:
        past_the_end = (len(header.texts), len(header.texts))
        return [
            SideColumns(header.text(names[0]), names, None)
            for names in names_by_position([past_the_end] * 2, header, with_names)
        ]
    return []


def _sides_named_in_headings(header: Row, scores: Sequence[int]) -> list[SideColumns]:
    sides = [SideColumns(owner_of(header, column), (), column) for column in scores]
    named = [side for side in sides if side.heading and not _is_no_name(side.heading)]
    are_distinct = len({fold(side.heading) for side in named}) == len(named)
    return named if len(named) > 1 and are_distinct else []
