/*
title = "Nils by spades held"
notes = "Where the cards are known, after any swap."
under = "nil"
place = 5
bar = "rate"

[columns]
kind = "kind"
spades = "count"
attempts = ["count", "tries"]
made = "count"
rate = "percent"
low = ["range", "likely\nrange"]
*/
WITH counts AS (
    SELECT variant, kind, spades, count(*) AS attempts, countif(made) AS made
    FROM nils
    WHERE spades IS NOT NULL
    GROUP BY ALL
)
SELECT *, made / attempts AS rate, wilson_low(made, attempts) AS low, wilson_high(made, attempts) AS high
FROM counts
ORDER BY variant, kind DESC, spades
