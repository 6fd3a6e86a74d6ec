-- Bidding near a penalty
-- "Near" is within three bags of one: 7 to 9 under the usual rules.

WITH marked AS (SELECT *, coalesce(bags_to_penalty <= 3, false) AS near FROM played WHERE contract > 0)
SELECT seats, player, countif(near) AS hands_near,
    avg(contract) FILTER (near) AS bid_near, avg(contract) FILTER (NOT near) AS bid_otherwise,
    avg(bags) FILTER (near) AS bags_near, avg(bags) FILTER (NOT near) AS bags_otherwise
FROM marked
GROUP BY ALL
ORDER BY seats, player
