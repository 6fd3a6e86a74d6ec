"""Every report against a plain count over the same seeded games."""

from collections import defaultdict
from datetime import date
from itertools import groupby
from math import sqrt
from pathlib import Path
from statistics import mean
from types import SimpleNamespace

import pytest

from spades_log.analysis.bots.simulate import simulated_game
from spades_log.analysis.solver.hindsight import review_hand, solve_deals
from spades_log.collection.importing.outcomes import Choices
from spades_log.collection.load import load_games
from spades_log.log.events import BidEvent, NewHand
from spades_log.log.split import RawGame
from spades_log.log.writer import log_bytes
from spades_log.referee.judge import judge
from spades_log.store.report import all_reports, read_report
from spades_log.store.reviews import store_solved, unsolved_deals
from spades_log.store.stats import Scope, run_report
from spades_log.store.versions import writing
from spades_log.views.terminal.stats import format_cell
from tests.helpers import FOUR, SAMPLES, game_of, hand, save, typed


def grouped(items, *keys):
    groups = defaultdict(list)
    for item in items:
        groups[tuple(getattr(item, key) for key in ("variant", *keys))].append(item)
    return groups.items()


def rate(successes, attempts):
    if not attempts:
        return {"rate": None, "low": None, "high": None}
    p, z = successes / attempts, 1.96
    middle, spread = p + z * z / (2 * attempts), z * sqrt(p * (1 - p) / attempts + z * z / (4 * attempts**2))
    return {
        "rate": p,
        "low": (middle - spread) / (1 + z * z / attempts),
        "high": (middle + spread) / (1 + z * z / attempts),
    }


def made(hands):
    return {"attempts": len(hands), "made": sum(h.made for h in hands), **rate(sum(h.made for h in hands), len(hands))}


def won(games):
    return {"games": len(games), "wins": sum(g.won for g in games), **rate(sum(g.won for g in games), len(games))}


def average(values):
    return mean(values) if (values := list(values)) else None


def but(item, **more):
    return SimpleNamespace(**vars(item) | more)


def facts(record, is_solved):
    """Each player's game, and each player's hands, straight from the replay."""
    names, seats = record.seating.players, record.seating.size
    reviews = [review_hand(played).players if is_solved else () for played in record.hands]
    for seat, player in enumerate(names):
        variant, totals = record.seating.variant.name, record.standing.totals
        sides = 2 if variant == "partners" else seats
        side = seat % sides
        rivals = [other for other in range(seats) if other % sides != side]
        game = SimpleNamespace(
            variant=variant,
            player=player,
            won=record.winner == side,
            margin=totals[side] - max(totals[other % sides] for other in rivals),
        )
        game = but(
            game,
            game_id=record.timeline.game.id,
            date=record.timeline.game.date,
            month=f"{record.timeline.game.date:%Y-%m}",
            hands=[],
        )
        game = but(
            game, opponents=[names[other] for other in rivals], partner=names[seat - 2] if sides < seats else None
        )
        for played, review in zip(record.hands, reviews, strict=True):
            score, tricks = played.scores[side], played.moves.position
            bids = [bid.tricks for bid in played.moves.bidding.by_seat]
            lead, cards = (
                played.before.totals[side] - max(played.before.totals[other % sides] for other in rivals),
                tricks.cards_played_by(seat),
            )
            first_won = next((n for n, trick in enumerate(tricks.tricks) if trick.winner == seat), None)
            hand_facts = {
                "bid": bids[seat],
                "tricks": tricks.won[seat],
                "score": score,
                "hand_margin": score.points - max(played.scores[other % sides].points for other in rivals),
                "made": score.made if bids[seat] else not tricks.won[seat],
                "kind": "blind_nil" if seat in played.moves.bidding.blind_nil_seats else "nil",
                "against_nil": any(bids[other] == 0 for other in rivals),
                "standing": "ahead" if lead > 0 else "behind" if lead else "level",
                "spades": sum(card[1] == "S" for card in cards),
                "trick": first_won is not None and first_won + 1,
                "card": first_won is not None and cards[first_won],
                "review": review[seat] if review else None,
            }
            game.hands.append(but(game, **hand_facts))
        yield game


def bags(hands):
    total, penalties = sum(h.score.new_bags for h in hands), sum(h.score.penalties for h in hands)
    return {"bags_per_hand": total / len(hands), "penalties": penalties}


def underbids(own, everyone):
    def count(hands):
        free = [h for h in hands if h.score.outcome.contract and not h.against_nil]
        return sum(h.score.made and h.score.new_bags >= 2 for h in free), len(free)

    others = count(h for h in everyone if h.variant == own[0].variant and h.player != own[0].player)
    forced = sum(bool(h.against_nil and h.score.made and h.score.new_bags >= 2) for h in own)
    return {"underbids": count(own)[0], **rate(*count(own)), "others_rate": others[0] / others[1], "forced": forced}


def pressure(hands):
    scores = [h.score for h in hands if h.score.outcome.contract]
    near, far = [s for s in scores if s.bags_before in (7, 8, 9)], [s for s in scores if s.bags_before < 7]
    return {
        "hands_near": len(near),
        "bid_near": average(s.outcome.contract for s in near),
        "bid_otherwise": average(s.outcome.contract for s in far),
        "bags_near": average(s.new_bags for s in near),
    }


def streaks(games):
    results = [game.won for game in sorted(games, key=lambda game: (game.date, game.game_id))]
    runs = [sum(run) for _, run in groupby(results)]
    return {"best_streak": max(runs), "streak_now": runs[-1], "mean_margin": mean(game.margin for game in games)}


def league_record(games):
    wins = sum(game.won for game in games)
    points = sum(hand.score.points for game in games for hand in game.hands)
    against = points - sum(game.margin for game in games)
    return {"wins": wins, "draws": 0, "losses": len(games) - wins, "points_for": points, "points_against": against}


def sandbagging(hands):
    underbid = sum(max(0, min(h.tricks, h.review.most) - h.bid) for h in hands)
    handed = sum(h.score.new_bags for h in hands) - underbid
    return {"cards_worth": mean(h.review.most for h in hands), "bags_underbid": underbid, "bags_handed": handed}


def hindsight(nils):
    kinds = {"sound": (True, True), "lucky": (True, False), "misplayed": (False, True), "hopeless": (False, False)}
    return {kind: sum((h.made, h.review.makeable) == wanted for h in nils) for kind, wanted in kinds.items()}


def nil_points(nils):
    return sum((200 if h.kind == "blind_nil" else 100) * (1 if h.made else -1) for h in nils)


def nil_margins(nils, everyone):
    own = [h for h in everyone if (h.variant, h.player) == (nils[0].variant, nils[0].player)]
    return {"mean_margin": mean(h.hand_margin for h in nils), "other_margin": mean(h.hand_margin for h in own if h.bid)}


def other_bids(hands):
    def worth(contract, tricks):
        return 10 * contract - 9 * (tricks - contract) if tricks >= contract else -10 * contract

    def gains(change):
        for h in hands:
            contract, tricks = h.score.outcome.contract, h.score.counted
            if 0 < h.bid + change <= h.score.outcome.hand_size:
                yield worth(contract + change, tricks) - worth(contract, tricks)

    return {"hands": len(list(gains(1))), "if_one_more": mean(gains(1)), "if_one_less": mean(gains(-1))}


def plain_counts(games):
    """For each report: the facts that it counts, what it groups them by, and a group's figures."""
    hands = [hand for game in games for hand in game.hands]
    nils = [h for h in hands if h.bid == 0]
    failed = [h for h in nils if not h.made]
    return {
        "standings": (games, ["player"], lambda g: won(g) | bags([h for game in g for h in game.hands])),
        "bags": (hands, ["player"], lambda g: bags(g) | {"hands": len(g), "points_lost": 100 * bags(g)["penalties"]}),
        "underbids": (hands, ["player"], lambda g: underbids(g, hands)),
        "bag-pressure": (hands, ["player"], pressure),
        "bag-losses": (
            [game for game in games if not game.won],
            ["player"],
            lambda g: rate(sum(-game.margin <= 100 * bags(game.hands)["penalties"] for game in g), len(g)),
        ),
        "sandbagging": ([h for h in hands if h.review and h.bid and not h.against_nil], ["player"], sandbagging),
        "nil": (nils, ["player", "kind"], lambda g: made(g) | {"points": nil_points(g)} | nil_margins(g, hands)),
        "bid-costs": ([h for h in hands if h.bid], ["player"], other_bids),
        "nil-standing": (nils, ["player", "kind", "standing"], made),
        "nil-breakers": (
            [but(h, breaker=other) for h in nils for other in h.opponents],
            ["breaker", "player"],
            lambda g: rate(sum(not h.made for h in g), len(g)),
        ),
        "nil-tricks": (failed, ["trick"], lambda g: {"failures": len(g)}),
        "nil-cards": (failed, ["card"], lambda g: {"failures": len(g)}),
        "nil-spades": (nils, ["kind", "spades"], made),
        "nil-review": ([h for h in nils if h.review], ["player"], hindsight),
        "bids": (hands, ["bid"], lambda g: made(g) | {"mean_tricks": mean(h.tricks for h in g)}),
        "players": (games, ["player"], lambda g: won(g) | streaks(g)),
        "head-to-head": ([but(g, opponent=other) for g in games for other in g.opponents], ["player", "opponent"], won),
        "partners": ([g for g in games if g.partner and g.player < g.partner], ["player", "partner"], won),
        "covers": (
            [but(h, player=h.partner) for h in nils if h.partner and h.score.outcome.contract],
            ["player"],
            made,
        ),
        "league": (games, ["player"], league_record),
        "trend": (games, ["player", "month"], won),
        "games": (games, ["game_id"], lambda g: {"hands": len(g[0].hands), "date": g[0].date}),
    }


def has_a_nil(record):
    return any(bid.is_nil for played in record.hands for bid in played.moves.bidding.by_seat)


@pytest.fixture(scope="module")
def season():
    """A database of seeded games, and the plain counts over the same games."""
    tables = [(2, {}, 60), (4, {}, 25), (3, {}, 10), (4, {"solo": True}, 5)]
    timelines = [simulated_game(8, number, seats, rules) for seats, rules, games in tables for number in range(games)]
    raws = [RawGame.of("test", log_bytes([timeline.game, *timeline.events]).splitlines()) for timeline in timelines]
    records = [judge(timeline) for timeline in timelines]
    # Solving is the dear part, so as in a real home only some games have had it: the first, and those with a Nil.
    solved = {record.id for record in records[:6]} | {record.id for record in records if has_a_nil(record)}
    with writing(None, pytest.fail) as connection:
        load_games(connection, raws, Choices(), pytest.fail)
        store_solved(connection, solve_deals(unsolved_deals(connection, solved)))
        yield connection, plain_counts([game for record in records for game in facts(record, record.id in solved)])


KEYS_NOT_SHOWN = {
    "league": "head_to_head",
    "games": "drawn forfeit",
    "head-to-head": "opponent_wins",
    "bid-costs": "named shared_with verdict text",
    "sandbagging": "hands mean_bid cards_worth bags_underbid bags_handed",
    "nil-review": "attempts sound lucky misplayed hopeless",
}


# The coach's reports are held to its review in tests/analysis/test_coach.py, and a profile to the replay's in
# tests/web/test_profiles.py.
@pytest.mark.parametrize(
    "name", sorted(set(all_reports()) - {"ratings", "profile", "mistakes", "worst-decisions", "nil-odds"})
)
def test_a_report_agrees_with_a_plain_count(season, name):
    connection, counts = season
    items, keys, figures = counts[name]
    result = run_report(connection, all_reports()[name], Scope())
    declared = [column.name for column in all_reports()[name].columns]
    # The league's place is shown first, and comes last for programs.
    declared.sort(key=lambda column: column == "place")
    only_for_programs = {"seats", "variant", "high", *KEYS_NOT_SHOWN.get(name, "").split()}
    assert declared == [column for column in result.columns if column not in only_for_programs]
    rows = {tuple(row[key] for key in ("variant", *keys)): row for row in result.dicts()}
    assert rows and rows.keys() == dict(grouped(items, *keys)).keys()
    for key, group in grouped(items, *keys):
        counted = figures(group)
        assert {column: rows[key][column] for column in counted} == pytest.approx(counted, abs=1e-4), key


@pytest.fixture
def report(cli):
    games = [
        game_of(hand("B9 A0", Ann=0), name="a", date=date(2026, 1, 5), target=100),
        game_of(hand("B9 A0", Ann=1), name="b", date=date(2026, 2, 5), players=("ANN", "Bob")),
        game_of(NewHand(), BidEvent(player="O'Neil {x}", bid=4), name="c", players=("Rob", "O'Neil {x}")),
    ]
    cli("load", save("log.jsonl", *games))
    return lambda *args: cli("stats", *args, "--format", "json").json


def test_a_failed_nil_is_an_attempt_and_letter_case_makes_no_new_player(report):
    [row] = report("nil")
    assert (row["player"].lower(), row["attempts"], row["made"], row["points"]) == ("ann", 2, 1, 0)


def test_filters_by_date_player_and_opponent(report, cli):
    assert [row["made"] for row in report("nil", "--until", "5 Jan 2026")] == [1]
    assert [row["made"] for row in report("nil", "--since", "2026-01-06")] == [0]
    assert [(row["player"], row["rate"]) for row in report("players", "--player", "o'neil {X}")] == [
        ("O'Neil {x}", None)
    ]
    assert [row["player"] for row in report("players", "--opponent", "ann")] == ["Bob"]
    assert [(row["game_id"], row["in_hands"]) for row in report("games", "--with", "failed-nil")] == [("b", "1")]
    assert report("bags", "--seats", "4") == []
    assert "Did you mean Bob" in cli("stats", "--player", "Bobb", status=2).err


def test_aliases_join_names_without_touching_logs(report, home):
    (home / "settings.toml").write_text('[aliases]\nrob = "Bob"\nBob = "Robert"\n')
    assert [row["player"] for row in report("players", "--player", "Rob")] == ["Robert"]
    assert len(report("games", "--player", "Robert")) == 3


def test_pooled_rules_are_pointed_out(report, cli):
    assert "2 different sets of house rules" in cli("stats").out


@pytest.fixture(scope="module")
def loaded_home(cli, tmp_path_factory):
    """It is shared, so its tests only read."""
    folder = tmp_path_factory.mktemp("loaded")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPADES_LOG_HOME", str(folder))
        cli("load", SAMPLES / "season.jsonl", SAMPLES / "partners.jsonl")
    return folder


@pytest.mark.parametrize("name", [name for name, report in all_reports().items() if not report.fitted])
def test_each_report_prints_and_its_sql_runs_as_shown(cli, loaded_home, monkeypatch, name):
    monkeypatch.setenv("SPADES_LOG_HOME", str(loaded_home))
    query = cli("stats", name, "--player", "Ann", "--show-sql").out
    assert cli("sql", query, "--format", "csv").out == cli("stats", name, "--player", "Ann", "--format", "csv").out
    assert cli("stats", name).out.strip()


def test_a_new_report_is_one_file_whatever_its_query_holds(season):
    Path("best-hands.sql").write_text(
        '/*\ntitle = "Best {hands}"\n[columns]\nbest = ["count", "best\\nhand"]\n*/\n'
        "SELECT variant, {'points': max(points)}.points * 10 AS best, '$games' AS mark FROM played GROUP BY ALL"
    )
    report = read_report(Path("best-hands.sql"))
    row = run_report(season[0], report, Scope(seats=2)).dicts()[0]
    assert (report.title, row["mark"]) == ("Best {hands}", "$games")
    assert row["best"] >= 1000 and format_cell(report.columns[0], row) == f"{row['best']:,}"


def test_the_help_lists_every_report(cli):
    listed = cli("stats", "--help").out
    assert [name for name in all_reports() if f"\n  {name} " not in listed] == []
    assert listed.index("does it cost them?") < listed.index("Other reports") < listed.index("bag-losses")


def test_variants_are_never_pooled_and_one_can_be_picked(cli):
    tricks = {"Ann": 4, "Bob": 3, "Cat": 3, "Dan": 3}
    games = [
        game_of(hand("B3 C3 D3 A3", **tricks), players=FOUR, name=name, solo=name == "solo")
        for name in ("solo", "pairs")
    ]
    cli("load", save("log.jsonl", *games))
    rows = cli("stats", "bags", "--player", "Cat", "--format", "json").json
    assert [(row["seats"], row["variant"], row["bags"]) for row in rows] == [(4, "partners", 1), (4, "solo", 0)]
    [game] = cli("stats", "games", "--variant", "solo", "--format", "json").json
    assert (game["sides"], game["score"]) == ("Ann v Bob v Cat v Dan", "31 to 30 to 30 to 30")
    assert "two, three, partners or solo" in cli("stats", "--variant", "five", status=2).err


def test_a_hand_that_bids_itself_is_in_no_bidding_statistic(cli):
    cli("load", save("log.jsonl", game_of(hand("", Ann=11), hand("B4 A7", Ann=9), first_hand="itself", min_bid=4)))
    rows = {name: cli("stats", name, "--player", "Ann", "--format", "json").json for name in all_reports()}
    assert [(row["bid"], row["attempts"]) for row in rows["bids"]] == [(7, 1)]
    assert [rows[name][0]["hands"] for name in ("bags", "underbids")] == [1, 1]
    assert (rows["standings"][0]["bags_per_hand"], rows["nil"]) == (2, [])


@pytest.mark.parametrize("report", ["standings", "players", "head-to-head", "partners", "trend"])
def test_a_game_that_ended_with_no_winner_is_in_nobodys_rate_or_streak(cli, report):
    rows = ("row 4 4 / 3 3 / 3 3 / 3 3", "concede bob"), ("row 4 4 / 3 3 / 3 3 / 3 3", "end")
    for day, lines in enumerate(rows, 1):
        save(f"{day}.jsonl", typed(*lines, players=FOUR, name=str(day), date=date(2026, 3, day)).disk)
    counted = cli("stats", report, "1.jsonl", "2.jsonl", "--format", "json").json
    assert {row["games"] for row in counted} == {1}
    assert {row["rate"] for row in counted if row["player"] == "Ann"} == {1}
    assert max(row.get("streak_now", 1) for row in counted) == 1
