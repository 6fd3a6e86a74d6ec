/*
title = "Games"
notes = "To see one: spades-log replay --game ID"
place = 7

[columns]
game_id = "text"
date = "text"
sides = "text"
score = "text"
winner = "text"
hands = "count"
in_hands = "text"
file = "text"
*/
SELECT seats, game_id, date,
    any_value(side) FILTER (seat = 1) || ' v ' || any_value(side) FILTER (seat = 2) AS sides,
    any_value(total) FILTER (seat = 1) || ' to ' || any_value(total) FILTER (seat = 2) AS score,
    winner, hands, array_to_string(in_hands, ', ') AS in_hands, file
FROM everyone JOIN picked USING (game_id)
GROUP BY seats, game_id, date, started, winner, hands, picked.in_hands, file
ORDER BY seats, date, started, game_id
