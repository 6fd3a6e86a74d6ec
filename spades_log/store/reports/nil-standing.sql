/*
title = "Nils when ahead and when behind"
under = "nil"
place = 1
bar = "rate"
verdict = "nils_ahead_and_behind"
needs_bids = true
if_empty = "No Nil has been bid."

[columns]
player = "text"
kind = "kind"
standing = "text"
attempts = ["count", "tries"]
made = "count"
rate = "percent"
low = ["range", "likely\nrange"]
*/
WITH counts AS (
    SELECT variant, player, kind,
        CASE WHEN lead_before > 0 THEN 'ahead' WHEN lead_before < 0 THEN 'behind' ELSE 'level' END AS standing,
        count(*) AS attempts, countif(nils.made) AS made
    FROM nils JOIN scores USING (game_id, hand, side)
    GROUP BY ALL
)
SELECT *, made / attempts AS rate, wilson_low(made, attempts) AS low, wilson_high(made, attempts) AS high
FROM counts
ORDER BY variant, kind DESC, player, standing
