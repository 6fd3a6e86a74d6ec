/*
title = "Nil bids"
notes = "Points are the Nil's own, won less lost."
place = 3
bar = "rate"
verdict = "nils_pay"

[columns]
player = "text"
kind = "kind"
attempts = ["count", "tries"]
made = "count"
rate = "percent"
low = ["range", "likely\nrange"]
points = "count"
points_per_attempt = ["whole", "points\na try"]
*/
WITH counts AS (
    SELECT variant, player, kind, count(*) AS attempts, countif(made) AS made,
        sum(nil_points) AS points
    FROM nils
    GROUP BY ALL
)
SELECT variant, player, kind, attempts, made,
    made / attempts AS rate, wilson_low(made, attempts) AS low, wilson_high(made, attempts) AS high,
    points, points / attempts AS points_per_attempt
FROM counts
ORDER BY variant, kind DESC, low DESC, player
