/*
title = "The card on which Nils fail"
notes = "Where the cards were recorded."
under = "nil"
place = 4
bar = "failures"

[columns]
card = "card"
failures = "count"
*/
SELECT variant, failed_card AS card, count(*) AS failures
FROM nils
WHERE failed_card IS NOT NULL
GROUP BY variant, card
ORDER BY variant, failures DESC, card
