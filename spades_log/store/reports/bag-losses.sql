/*
title = "Games lost to bags"
notes = "A game is lost to bags when the loser's bag penalties were at least the margin."
under = "bags"
place = 3
bar = "rate"
verdict = "games_lost_to_bags"
if_empty = "No game with its hands recorded has been lost."

[columns]
player = "text"
losses = "count"
lost_to_bags = ["count", "lost to\nbags"]
rate = "percent"
low = ["range", "likely\nrange"]
*/
WITH lost AS (
    SELECT variant, player, game_id, margin, sum(penalty_points) AS penalty_points
    FROM seated LEFT JOIN scores USING (game_id, side)
    WHERE winner IS NOT NULL AND NOT won AND (hands > 0 OR started IS NOT NULL) AND NOT forfeit
    GROUP BY ALL
)
SELECT variant, player, count(*) AS losses,
    count(*) FILTER (penalty_points > 0 AND margin <= 0 AND -margin <= penalty_points) AS lost_to_bags,
    lost_to_bags / losses AS rate, wilson_low(lost_to_bags, losses) AS low, wilson_high(lost_to_bags, losses) AS high
FROM lost
GROUP BY variant, player
ORDER BY variant, low DESC, player
