/*
title = "Head to head"
under = "players"
place = 1
bar = "rate"
verdict = "has_the_edge"
after_variant = ["opponent_wins"]
if_empty = "No game has a winner yet."

[[notes]]
text = "Games that nobody won are left out."
if_any = "seated WHERE winner IS NULL"

[[notes]]
text = "A win is the whole game won; the margin is over this opponent."
variants = ["three", "solo"]

[columns]
player = "text"
opponent = "text"
games = "count"
wins = "count"
rate = "percent"
low = ["range", "likely\nrange"]
mean_margin = "whole"
*/
WITH counts AS (
    SELECT seated.variant, seated.player, other.player AS opponent, count(*) AS games, countif(seated.won) AS wins,
        avg(seated.total - other.total) AS mean_margin, countif(other.won) AS opponent_wins
    FROM seated JOIN everyone other ON other.game_id = seated.game_id AND other.side <> seated.side
    WHERE seated.winner IS NOT NULL
    GROUP BY ALL
)
SELECT variant, player, opponent, games, wins,
    wins / nullif(games, 0) AS rate, wilson_low(wins, games) AS low, wilson_high(wins, games) AS high, mean_margin,
    opponent_wins
FROM counts
ORDER BY variant, player, low DESC, opponent
