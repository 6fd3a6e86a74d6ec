/*
title = "Bidding near a penalty"
notes = '"Near" is within three bags of one: 7 to 9 under the usual rules.'
under = "bags"
place = 2
verdict = "bags_near_a_penalty"
if_empty = "No hand with its bids and tricks has been recorded."

[columns]
player = "text"
hands_near = "count"
bid_near = "decimal"
bid_otherwise = "decimal"
bags_near = "decimal"
bags_otherwise = "decimal"
*/
WITH marked AS (
    SELECT variant, player, coalesce(bags_to_penalty <= 3, false) AS near, count(*) AS hands,
        avg(contract) AS bid, avg(bags) AS bags
    FROM played
    WHERE contract > 0 AND bags IS NOT NULL AND bags_before IS NOT NULL
    GROUP BY ALL
)
SELECT variant, player, sum(if(near, hands, 0)) AS hands_near,
    max(bid) FILTER (near) AS bid_near, max(bid) FILTER (NOT near) AS bid_otherwise,
    max(bags) FILTER (near) AS bags_near, max(bags) FILTER (NOT near) AS bags_otherwise
FROM marked
GROUP BY ALL
ORDER BY variant, player
