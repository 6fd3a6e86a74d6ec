-- Games
-- To see one: spades-log replay --game ID

WITH picked AS (
    SELECT game_id, list_sort(list(DISTINCT hand)) AS in_hands FROM played WHERE {only_those} AND {hands_with} GROUP BY ALL
)
SELECT seats, game_id, date,
    any_value(side) FILTER (seat = 1) || ' v ' || any_value(side) FILTER (seat = 2) AS sides,
    any_value(total) FILTER (seat = 1) || ' to ' || any_value(total) FILTER (seat = 2) AS score,
    winner, hands, array_to_string(in_hands, ', ') AS in_hands, file
FROM everyone LEFT JOIN picked USING (game_id)
WHERE game_id IN (SELECT game_id FROM seated) AND (picked.in_hands IS NOT NULL OR NOT {only_those})
GROUP BY seats, game_id, date, started, winner, hands, picked.in_hands, file
ORDER BY seats, date, started, game_id
