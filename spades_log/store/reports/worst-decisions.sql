/*
title = "Each player's worst decisions"
notes = "To see one: spades-log review --game ID --hand N"
under = "mistakes"
coached = true

[columns]
player = "text"
game_id = ["text", "game"]
hand = "count"
trick = "count"
choice = ["choice", "chose"]
best = "choice"
loss = "whole"
*/
SELECT variant, seated.player, seated.game_id, hand, trick, decision, choice, best, loss, grade
FROM seated JOIN spades_log_decisions d ON d.game_id = seated.game_id AND d.player = spelling
WHERE grade IS NOT NULL
QUALIFY row_number() OVER (PARTITION BY variant, seated.player ORDER BY loss DESC, seated.game_id, hand, trick) <= 3
ORDER BY variant, seated.player, loss DESC, seated.game_id, hand, trick
