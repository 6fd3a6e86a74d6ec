-- Who breaks whose Nils
-- Nil and Blind Nil together. With four players, both opponents get the credit.

WITH counts AS (
    SELECT played.seats, other.player AS breaker, played.player, count(*) AS attempts, countif(NOT made) AS broken
    FROM played JOIN everyone other ON other.game_id = played.game_id AND other.side <> played.side
    WHERE bid = 0
    GROUP BY ALL
)
SELECT *, broken / attempts AS rate, wilson_low(broken, attempts) AS low, wilson_high(broken, attempts) AS high
FROM counts
ORDER BY seats, low DESC, breaker, player
