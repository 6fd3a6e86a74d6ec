/*
title = "How each bid turns out"
notes = "0 is Nil. With partners, a bid is made when the team's contract is, and team bids are left out."
place = 5
bar = "rate"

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
