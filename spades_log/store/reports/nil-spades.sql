/*
title = "Nils by spades held"
under = "nil"
place = 5
bar = "rate"
verdict = "nils_by_spades"
if_empty = "No Nil has been bid in a hand whose cards were recorded."

[[notes]]
text = "Nils whose cards are not known are left out."
if_any = "nils WHERE spades IS NULL"

[[notes]]
text = "The spades are counted after any swap."
variants = ["partners"]
if_any = "nils WHERE kind = 'blind_nil'"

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
