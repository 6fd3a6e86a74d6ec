/*
title = "Partnerships"
under = "players"
place = 2
bar = "rate"
verdict = "best_partnership"
needs_partners = true
if_empty = "No game with partners has a winner yet."

[[notes]]
text = "Games that nobody won are left out."
if_any = "seated WHERE winner IS NULL"

[columns]
player = "text"
partner = "text"
games = "count"
wins = "count"
rate = "percent"
low = ["range", "likely\nrange"]
mean_margin = "whole"
*/
WITH counts AS (
    SELECT variant, player, partner, count(*) AS games, countif(won) AS wins, avg(margin) AS mean_margin
    FROM (
        SELECT DISTINCT seated.variant, seated.game_id, seated.side, seated.won, seated.margin,
            least(seated.player, other.player) AS player, greatest(seated.player, other.player) AS partner
        FROM seated
        JOIN everyone other ON other.game_id = seated.game_id AND other.side = seated.side AND other.seat <> seated.seat
        WHERE seated.winner IS NOT NULL
    )
    GROUP BY ALL
)
SELECT variant, player, partner, games, wins,
    wins / nullif(games, 0) AS rate, wilson_low(wins, games) AS low, wilson_high(wins, games) AS high, mean_margin
FROM counts
ORDER BY low DESC, player, partner
