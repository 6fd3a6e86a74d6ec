/*
title = "Bags"
question = "Who takes bags, and does it cost them?"
place = 2
bar = "bags_per_hand"
verdict = "most_bags"
answered_by = "bid-costs"
if_empty = "No hand with its bids and tricks has been recorded."

[[notes]]
text = "A team's bags and penalties count for both partners."
variants = ["partners"]

[columns]
player = "text"
hands = "count"
bags = "count"
bags_per_hand = ["decimal", "bags\na hand"]
penalties = "count"
points_lost = "count"
*/
SELECT variant, player, count(bags) AS hands, coalesce(sum(bags), 0) AS bags, avg(bags) AS bags_per_hand,
    coalesce(sum(penalties), 0) AS penalties, coalesce(sum(penalty_points), 0) AS points_lost
FROM played
WHERE contract IS NOT NULL
GROUP BY ALL
ORDER BY variant, bags_per_hand DESC, player
