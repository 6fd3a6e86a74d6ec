/*
title = "Standings"
question = "Who is winning?"
place = 0
verdict = "standings"

[columns]
player = "text"
games = "count"
wins = "count"
rate = "percent"
low = ["range", "likely\nrange"]
bags_per_hand = ["decimal", "bags\na hand"]
penalties = "count"
nils = ["count", "Nils"]
nils_made = ["count", "Nils\nmade"]
*/
WITH results AS (
    SELECT variant, player, count(winner) FILTER (has_result) AS games, count(*) FILTER (won) AS wins
    FROM took_part
    GROUP BY ALL
),
habits AS (
    SELECT variant, player, avg(bags) FILTER (contract IS NOT NULL) AS bags_per_hand, sum(penalties) AS penalties
    FROM played
    GROUP BY ALL
),
nil_bids AS (SELECT variant, player, count(*) AS nils, countif(made) AS nils_made FROM nils GROUP BY ALL)
SELECT variant, player, games, wins,
    wins / nullif(games, 0) AS rate, wilson_low(wins, games) AS low, wilson_high(wins, games) AS high,
    bags_per_hand, coalesce(penalties, 0) AS penalties, coalesce(nils, 0) AS nils, coalesce(nils_made, 0) AS nils_made
FROM results LEFT JOIN habits USING (variant, player) LEFT JOIN nil_bids USING (variant, player)
-- By the low end of the likely range, so that one lucky game does not come top.
ORDER BY variant, low DESC, player
