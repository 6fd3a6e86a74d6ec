/*
title = "Sandbagging"
question = "Who bids below their cards? (after load --review)"
notes = """
Sandbagging is bidding below your cards. "below the coach" is how far, on average, a bid fell short of the best \
one for what the player could see. \
A "low bid" clearly cost points, and the bags that it brought are "by choice". The others were "handed".\
"""
under = "bags"
place = 4
coached = true
verdict = "bids_below_the_cards"
answered_by = "bid-costs"
without_cards = "underbids"
without_cards_warning = ["The counts can't show who sandbags, only who takes bags."]
listed_if = ["bids_judged"]
if_empty = "The coach has judged no bid but Nils."

[columns]
player = "text"
bids_judged = "count"
below_the_coach = ["decimal", "below\nthe coach"]
low_bids = "count"
bags_by_choice = ["count", "bags\nby choice"]
other_bags = ["count", "bags\nhanded"]
*/
-- In hindsight, for two players: a bag is underbid if the cards could force that trick.
WITH reviewed AS (
    SELECT variant, played.player, bid, most, bags, greatest(0, least(tricks, most) - bid) AS underbid
    FROM played JOIN reviews ON reviews.game_id = played.game_id AND reviews.hand = played.hand AND reviews.player = spelling
    WHERE bid > 0 AND NOT against_nil
),
in_hindsight AS (
    SELECT variant, player, count(*) AS hands, avg(bid) AS mean_bid, avg(most) AS cards_worth,
        sum(least(underbid, bags)) AS bags_underbid, sum(bags) - bags_underbid AS bags_handed
    FROM reviewed GROUP BY variant, player
),
judged AS (
    SELECT variant, played.player, bags, TRY_CAST(best AS INTEGER) - bid AS short, short > 0 AND grade IS NOT NULL AS is_low
    FROM played JOIN spades_log_decisions d ON d.game_id = played.game_id AND d.hand = played.hand AND d.player = spelling
    WHERE decision = 'bid' AND bid > 0 AND best <> '0'
),
by_the_coach AS (
    SELECT variant, player, count(*) AS bids_judged, avg(short) AS below_the_coach, countif(is_low) AS low_bids,
        sum(if(is_low, least(short, bags), 0)) AS bags_by_choice, sum(bags) - bags_by_choice AS other_bags
    FROM judged GROUP BY variant, player
)
SELECT variant, player, coalesce(hands, 0) AS hands, mean_bid, cards_worth, coalesce(bags_underbid, 0) AS bags_underbid,
    coalesce(bags_handed, 0) AS bags_handed, coalesce(bids_judged, 0) AS bids_judged, below_the_coach, low_bids,
    bags_by_choice, other_bags
FROM in_hindsight FULL JOIN by_the_coach USING (variant, player)
ORDER BY variant, below_the_coach DESC, cards_worth - mean_bid DESC, player
