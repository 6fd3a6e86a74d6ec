/*
title = "Who breaks whose Nils"
under = "nil"
place = 2
bar = "rate"
verdict = "best_breaker"
needs_bids = true
if_empty = "There has been no Nil to break."

[[notes]]
text = "Blind Nils count too."
if_any = "nils WHERE kind = 'blind_nil'"

[[notes]]
text = "Every opponent gets the credit."
variants = ["three", "partners", "solo"]

[[notes]]
text = "A Nil that was lost by a renege is left out."
if_any = "nils JOIN adjustments USING (game_id, hand) WHERE nil = spelling"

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
