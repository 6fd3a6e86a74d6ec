-- Standings
-- Ranked by the low end of the likely range, so that one lucky game does not come top.

WITH results AS (
    SELECT seats, player, countif(finished) AS games, countif(won) AS wins FROM seated GROUP BY ALL
),
habits AS (
    SELECT seats, player, avg(bags) AS bags_per_hand, sum(penalties) AS penalties,
        count(*) FILTER (bid = 0) AS nils, count(*) FILTER (bid = 0 AND made) AS nils_made
    FROM played
    GROUP BY ALL
)
SELECT seats, player, games, wins,
    wins / nullif(games, 0) AS rate, wilson_low(wins, games) AS low, wilson_high(wins, games) AS high,
    bags_per_hand, coalesce(penalties, 0) AS penalties, coalesce(nils, 0) AS nils, coalesce(nils_made, 0) AS nils_made
FROM results LEFT JOIN habits USING (seats, player)
ORDER BY seats, low DESC, player
