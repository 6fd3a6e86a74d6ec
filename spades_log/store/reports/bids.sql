/*
title = "How each bid turns out"
place = 5
bar = "rate"
verdict = "bids_made"
if_empty = "No player's own bid has been recorded with how it turned out."

[[notes]]
text = "0 is Nil."
if_any = "nils"

[[notes]]
text = "A bid is made when the team's contract is."
variants = ["partners"]

[[notes]]
text = "Team bids are left out."
variants = ["partners"]
if_any = "played WHERE bid IS NULL AND contract > 0"

[columns]
bid = "count"
attempts = ["count", "tries"]
made = "count"
rate = "percent"
low = ["range", "likely\nrange"]
mean_tricks = "decimal"
*/
WITH counts AS (
    SELECT variant, bid, count(*) AS attempts, countif(made) AS made, avg(tricks) AS mean_tricks
    FROM played
    WHERE bid IS NOT NULL AND made IS NOT NULL
    GROUP BY ALL
)
SELECT variant, bid, attempts, made,
    made / attempts AS rate, wilson_low(made, attempts) AS low, wilson_high(made, attempts) AS high, mean_tricks
FROM counts
ORDER BY variant, bid
