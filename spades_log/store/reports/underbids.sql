/*
title = "Underbids by 2 or more"
under = "bags"
place = 1
bar = "rate"
verdict = "underbidders"
answered_by = "bid-costs"
if_empty = "No hand with its bids and tricks has been recorded."

[[notes]]
text = "\"others\" is everyone else's rate."

[[notes]]
text = 'Hands against a Nil are set apart as "forced", since those bags are hard to avoid.'
if_any = "played WHERE against_nil"

[columns]
player = "text"
hands = "count"
underbids = "count"
rate = "percent"
low = ["range", "likely\nrange"]
others_rate = ["percent", "others"]
forced = "count"
*/
WITH sides AS (
    SELECT variant, in_games.player, against_nil, scores.made AND bags >= 2 AS underbid, in_games.game_id
    FROM in_games
    JOIN bids ON bids.game_id = in_games.game_id AND bids.player = spelling
    JOIN scores ON scores.game_id = bids.game_id AND scores.hand = bids.hand AND scores.side = bids.side
    WHERE contract > 0 AND bags IS NOT NULL
),
field AS (
    SELECT variant, player, count(*) AS hands, countif(underbid) AS underbids FROM sides WHERE NOT against_nil GROUP BY ALL
),
counts AS (
    SELECT variant, player, countif(NOT against_nil) AS hands, countif(underbid AND NOT against_nil) AS underbids,
        countif(underbid AND against_nil) AS forced
    FROM sides SEMI JOIN took_part USING (game_id, player)
    GROUP BY ALL
)
SELECT variant, player, hands, underbids,
    underbids / nullif(hands, 0) AS rate, wilson_low(underbids, hands) AS low, wilson_high(underbids, hands) AS high,
    (SELECT sum(underbids) / sum(hands) FROM field WHERE field.variant = counts.variant AND field.player <> counts.player)
        AS others_rate,
    forced
FROM counts
ORDER BY variant, low DESC, player
