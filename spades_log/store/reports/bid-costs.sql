/*
title = "Points a hand from bidding one more or one less"
under = "bags"
place = 0
verdict = "cost_of_bids"
fitted = "bid_costs"
if_empty = "No hand with its bids and tricks has been recorded."

[[notes]]
text = "Each bag is counted at its share of a penalty."

[[notes]]
text = "Partners share a contract, so a figure may be a partner's doing."
variants = ["partners"]

[columns]
player = "text"
hands = "count"
if_one_more = ["signed", "one\nmore"]
low = ["signed_span", "likely\nrange"]
if_one_less = ["signed", "one\nless"]
*/
-- Those who were not asked about are counted too, since a gain may be theirs.
WITH compared AS (FROM took_part UNION ALL FROM in_games ANTI JOIN took_part USING (variant, player)),
by_game AS (
    SELECT bids.game_id, bids.player AS spelling, partner.player AS partner_spelling, count(*) AS hands,
        sum(bids.if_one_more) AS one_more, sum(bids.if_one_more * bids.if_one_more) AS one_more_squared,
        sum(abs(points)) AS points_at_stake, count(bids.if_one_less) AS hands_one_less, sum(bids.if_one_less) AS one_less,
        sum(bids.if_one_less * bids.if_one_less) AS one_less_squared
    FROM bids JOIN scores USING (game_id, hand, side)
    LEFT JOIN (FROM bids WHERE bid IS DISTINCT FROM 0) partner ON partner.game_id = bids.game_id
        AND partner.hand = bids.hand AND partner.side = bids.side AND partner.position <> bids.position
    WHERE bids.if_one_more IS NOT NULL
    GROUP BY ALL
)
SELECT variant, compared.player, people.player AS partner, sum(by_game.hands) AS hands, sum(one_more) AS one_more,
    sum(one_more_squared) AS one_more_squared, sum(points_at_stake) AS points_at_stake,
    sum(hands_one_less) AS hands_one_less, coalesce(sum(one_less), 0) AS one_less,
    coalesce(sum(one_less_squared), 0) AS one_less_squared
FROM compared JOIN by_game USING (game_id, spelling) LEFT JOIN people ON people.spelling = partner_spelling
GROUP BY variant, compared.player, people.player
ORDER BY variant, compared.player, people.player
