-- Nils when ahead and when behind

WITH counts AS (
    SELECT seats, player, if(blind, 'blind_nil', 'nil') AS kind,
        CASE WHEN lead_before > 0 THEN 'ahead' WHEN lead_before < 0 THEN 'behind' ELSE 'level' END AS standing,
        count(*) AS attempts, countif(made) AS made
    FROM played
    WHERE bid = 0
    GROUP BY ALL
)
SELECT *, made / attempts AS rate, wilson_low(made, attempts) AS low, wilson_high(made, attempts) AS high
FROM counts
ORDER BY seats, kind DESC, player, standing
