/*
title = "Month by month"
place = 6
bar = "rate"
verdict = "form"
answered_by = "profile"
if_empty = "No game has a date."

[[notes]]
text = "Games with no date are left out."
if_any = "took_part WHERE date IS NULL"

[columns]
player = "text"
month = "text"
games = "count"
wins = "count"
rate = "percent"
low = ["range", "likely\nrange"]
points_per_hand = ["whole", "points\na hand"]
bags_per_hand = ["decimal", "bags\na hand"]
*/
WITH results AS (
    SELECT variant, player, strftime(date, '%Y-%m') AS month, count(winner) FILTER (has_result) AS games,
        count(*) FILTER (won) AS wins
    FROM took_part
    WHERE date IS NOT NULL
    GROUP BY ALL
),
habits AS (
    SELECT variant, player, strftime(date, '%Y-%m') AS month, avg(points) AS points_per_hand,
        avg(bags) FILTER (contract IS NOT NULL) AS bags_per_hand
    FROM played
    GROUP BY ALL
)
SELECT variant, player, month, games, wins,
    wins / nullif(games, 0) AS rate, wilson_low(wins, games) AS low, wilson_high(wins, games) AS high,
    points_per_hand, bags_per_hand
FROM results LEFT JOIN habits USING (variant, player, month)
ORDER BY variant, player, month
