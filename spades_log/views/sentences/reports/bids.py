"""Verdicts on bids and bags, and on what they cost."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from spades_log.profile.attribution import errors_needed
from spades_log.store.query import DictRow
from spades_log.text import counted, plural
from spades_log.views.sentences.reports.evidence import (
    FEWEST_HANDS,
    TOO_FEW_TO_JUDGE,
    clearly_above_the_rest,
    player_names,
    pooled,
    rates_by,
    said_once,
    total,
    weighted_mean,
    who,
    with_doubt_if_few_hands,
)


class Claim(NamedTuple):
    """A sentence without its full stop, and the one player whom it says takes bags, if there is one."""

    words: str
    player: str | None = None


def most_bags(rows: Sequence[DictRow]) -> list[Claim]:
    counted_rows = [row for row in rows if row["bags_per_hand"] is not None]
    most = max((round(row["bags_per_hand"], 2) for row in counted_rows), default=0)
    baggers = [row for row in counted_rows if round(row["bags_per_hand"], 2) == most]
    if not most or len(baggers) == len(counted_rows):
        return []
    penalties = baggers[0]["penalties"] if len(baggers) == 1 else 0
    paid = f", and {penalties:,} {plural(penalties, 'penalty', 'penalties')} so far" if penalties else ""
    takes = plural(len(baggers), "takes", "tie for")
    player = baggers[0]["player"] if len(baggers) == 1 else None
    return [Claim(f"{player_names(baggers)} {takes} the most bags ({most:.1f} a hand{paid})", player)]


def who_takes_bags(rows: Sequence[DictRow]) -> list[Claim]:
    """Who takes the most; or, with nobody to set above the others, how many they take."""
    if claims := most_bags(rows):
        return claims
    known = [row for row in rows if row["bags_per_hand"] is not None]
    if not known:
        return [Claim("No hand shows how many bags were taken")]
    if len(known) == 1:
        return [Claim(f"{known[0]['player']} takes {known[0]['bags_per_hand']:.1f} bags a hand")]
    return [Claim(f"{player_names(known)} take {known[0]['bags_per_hand']:.1f} bags a hand each")]


def underbidders(rows: Sequence[DictRow]) -> list[Claim]:
    claims = []
    for row in rows:
        if row["rate"] is None or row["others_rate"] is None:
            continue
        # The others are taken to have as many hands each as this player.
        shared = (row["rate"] + row["others_rate"]) / 2
        error = math.sqrt(shared * (1 - shared) * (1 + 1 / max(1, len(rows) - 1)) / row["hands"])
        if row["rate"] - row["others_rate"] > errors_needed(len(rows)) * error:
            claims.append(Claim(f"{row['player']} takes two or more bags more often than the others", row["player"]))
    if not claims and len(rows) == 1:
        player = rows[0]["player"]
        return [Claim(f"{player} does not clearly take two or more bags more often than the others")]
    return claims or [Claim("Nobody clearly takes two or more bags more often than the others")]


def bags_and_their_cost(claims: Sequence[Claim], costs: Sequence[DictRow]) -> list[str]:
    """Say who takes bags, and in the same breath whether it costs them."""
    # Where a cost is clear, it has a sentence of its own.
    unclear = {row["player"]: row for row in costs if not row["named"] and not row["shared_with"]}
    sentences = []
    for claim in claims:
        cost = unclear.get(claim.player)
        if cost is None:
            sentences.append(f"{claim.words}.")
        elif cost["low"] is None:
            sentences.append(f"{claim.words}, but the hands are too few to judge whether it costs them.")
        elif cost["if_one_more"] > 0:
            sentences.append(f"{claim.words}, but it is too early to say whether it costs them.")
        else:
            is_not = "is not" if cost["high"] <= 0 else "does not seem to be"
            sentences.append(f"{claim.words}, but it {is_not} costing them: bidding higher would have scored no more.")
    has_a_bad_habit = len(unclear) < len(costs) or any(row["verdict"] == "too_high" for row in costs)
    is_answered = not has_a_bad_habit and any(claim.player in unclear for claim in claims)
    return sentences if is_answered else [*sentences, *cost_of_bids(costs)]


def cost_of_bids(rows: Sequence[DictRow]) -> list[str]:
    """Who bids too low or too high, in the profile's words."""
    clear = [row for row in rows if row["verdict"] in ("too_low", "too_high") or row["named"] or row["shared_with"]]
    if clear:
        return [*said_once(clear), "That is with the same tricks: after another bid, the play might have differed."]
    if len(rows) < 2:
        return said_once(rows)
    if all(row["low"] is None for row in rows):
        return ["The hands are too few to judge whether anyone bids too high or too low."]
    return ["Nobody clearly bids too high or too low."]


def bids_made(rows: Sequence[DictRow]) -> list[str]:
    numbers = [row for row in rows if row["bid"]]
    if not numbers:
        return [f"Nils made: {pooled(rows, 'made', 'attempts')}. No other bid of a player's own was recorded."]
    bids = pooled(numbers, "made", "attempts")
    but_for_nils = "" if len(numbers) == len(rows) else ", Nils aside"
    if bids.tries < FEWEST_HANDS:
        return [f"Bids made{but_for_nils}: {bids}. {TOO_FEW_TO_JUDGE}"]
    return [f"{bids.successes / bids.tries:.0%} of bids were made{but_for_nils}: {bids}."]


def bags_near_a_penalty(rows: Sequence[DictRow]) -> list[str]:
    compared = [row for row in rows if row["hands_near"] and row["bags_otherwise"] is not None]
    if not compared:
        if total(rows, "hands_near"):
            return ["There are no other hands to compare with those near a bag penalty."]
        return ["No hand has begun near a bag penalty."]
    # Each player weighs the same in both, so that the gap is not just who was near most often.
    near, otherwise = (weighted_mean(compared, column, "hands_near") for column in ("bags_near", "bags_otherwise"))
    hands = total(compared, "hands_near")
    sentence = f"{who(compared)} took {near:.1f} bags a hand near a penalty, and {otherwise:.1f} at other times."
    return [with_doubt_if_few_hands(sentence, hands)]


def games_lost_to_bags(rows: Sequence[DictRow]) -> list[str]:
    most = max(row["lost_to_bags"] for row in rows)
    worst = [row for row in rows if row["lost_to_bags"] == most]
    if not most:
        return [f"{rows[0]['player']} has lost no game to bags." if len(rows) == 1 else "No game was lost to bags."]
    if len(worst) > 1:
        return [f"{player_names(worst)} have lost the most games to bags: {most:,} each."]
    [row] = worst
    player, losses = row["player"], f"{row['losses']:,} {plural(row['losses'], 'loss', 'losses')}"
    if len(rows) == 1:
        return [f"Bags caused {most:,} of {player}'s {losses}."]
    return [f"{player} has lost the most games to bags: {most:,} of {losses}."]


def bids_below_the_cards(rows: Sequence[DictRow]) -> list[str]:
    judged = [row for row in rows if row["bids_judged"]]
    rates = rates_by(judged, "player", "low_bids", "bids_judged")
    sentences = [
        f"{player} bids below the cards more often than the others: {rates[player]} bids were clearly too low."
        for player in clearly_above_the_rest(rates)
    ]
    if sentences or not judged:
        return sentences
    low, bids = pooled(judged, "low_bids", "bids_judged")
    found = f"The coach found {low:,} of {counted(bids, 'bid')} clearly too low for the cards"
    return [f"{found}, and nobody stands out." if low and len(judged) > 1 else f"{found}."]
