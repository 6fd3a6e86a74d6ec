/*
title = "The card on which Nils fail"
under = "nil"
place = 4
bar = "failures"
verdict = "card_that_sinks_nils"
if_empty = "No Nil has failed in a hand whose cards were recorded."

[[notes]]
text = "Nils that failed with no cards recorded are left out."
if_any = "nils WHERE NOT made AND failed_card IS NULL"

[columns]
card = "card"
failures = "count"
*/
SELECT variant, failed_card AS card, count(*) AS failures
FROM nils
WHERE failed_card IS NOT NULL
GROUP BY variant, card
ORDER BY variant, failures DESC, card
