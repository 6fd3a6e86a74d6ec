/*
title = "Who breaks whose Nils"
notes = "Nil and Blind Nil together. Every opponent gets the credit, but not for a renege."
under = "nil"
place = 2
bar = "rate"

[columns]
breaker = "text"
player = "text"
attempts = ["count", "tries"]
broken = "count"
rate = "percent"
low = ["range", "likely\nrange"]
*/
WITH counts AS (
    SELECT nils.variant, other.player AS breaker, nils.player, count(*) AS attempts, countif(NOT nils.made) AS broken
    FROM nils
    JOIN bids ON bids.game_id = nils.game_id AND bids.hand = nils.hand AND bids.side <> nils.side
    JOIN people other ON other.spelling = bids.player
    WHERE NOT EXISTS (
        FROM adjustments a WHERE a.game_id = nils.game_id AND a.hand = nils.hand AND a.nil = nils.spelling
    )
    GROUP BY ALL
)
SELECT *, broken / attempts AS rate, wilson_low(broken, attempts) AS low, wilson_high(broken, attempts) AS high
FROM counts
ORDER BY variant, low DESC, breaker, player
