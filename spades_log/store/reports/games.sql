/*
title = "Games"
notes = "To see one: spades-log replay --game ID"
place = 7
after_variant = ["drawn", "forfeit"]
verdict = "games_listed"
if_empty = "No game fits."

[columns]
game_id = "text"
date = "text"
sides = "text"
score = "text"
winner = "text"
hands = "count"
in_hands = "text"
file = "text"
finished = "text"
in_doubt = "text"
*/
WITH sides AS (
    SELECT variant, game_id, date, started, sheet_place, winner, hands, file, finished, in_doubt, side, total,
        is_a_draw AS drawn, forfeit, min(seat) AS seat
    FROM everyone
    GROUP BY ALL
)
SELECT variant, game_id, date,
    string_agg(side, ' v ' ORDER BY seat) AS sides, string_agg(total, ' to ' ORDER BY seat) AS score,
    winner, hands, array_to_string(in_hands, ', ') AS in_hands, file, finished, in_doubt, drawn, forfeit
FROM sides JOIN picked USING (game_id)
GROUP BY variant, game_id, date, started, sheet_place, winner, hands, picked.in_hands, file, finished, in_doubt,
    drawn, forfeit
ORDER BY variant, date, started, sheet_place, game_id
