/*
title = "Players"
place = 4
bar = "rate"
verdict = "best_record"

[[notes]]
text = "The margin is the mean lead at the end; a streak is wins in a row."

[[notes]]
text = "Games that nobody won are left out."
if_any = "seated WHERE winner IS NULL"

[columns]
player = "text"
games = "count"
wins = "count"
rate = "percent"
low = ["range", "likely\nrange"]
mean_margin = "whole"
best_streak = "count"
streak_now = "count"
*/
WITH ordered AS (
    -- Games in one run of wins have the same number of other results before them.
    SELECT variant, player, won, margin,
        countif(NOT won) OVER (
            PARTITION BY variant, player ORDER BY date NULLS FIRST, started NULLS FIRST, sheet_place, game_id
        ) AS run
    FROM seated
    WHERE winner IS NOT NULL
),
runs AS (
    SELECT variant, player, run, count(*) AS games, countif(won) AS wins, sum(margin) AS margin,
        count(margin) AS margins
    FROM ordered
    GROUP BY ALL
),
counts AS (
    SELECT variant, player, coalesce(sum(games), 0) AS games, coalesce(sum(wins), 0) AS wins,
        sum(margin) / sum(margins) AS mean_margin, coalesce(max(wins), 0) AS best_streak,
        coalesce(arg_max(wins, run), 0) AS streak_now
    FROM (SELECT DISTINCT variant, player FROM took_part) LEFT JOIN runs USING (variant, player)
    GROUP BY variant, player
)
SELECT variant, player, games, wins,
    wins / nullif(games, 0) AS rate, wilson_low(wins, games) AS low, wilson_high(wins, games) AS high,
    mean_margin, best_streak, streak_now
FROM counts
ORDER BY variant, low DESC, player
