/*
title = "Each player's worst decisions"
under = "mistakes"
coached = true
verdict = "worst_decision"
if_empty = "The coach found no mistake."

[[notes]]
text = "In a last hand, a blunder may lose few points and still lose the game."
if_any = "took_part JOIN spades_log_decisions d USING (game_id) WHERE d.player = spelling AND d.hand = hands AND grade = 'blunder'"

[[notes]]
text = "To see one: spades-log review --game ID --hand N"

[columns]
player = "text"
game_id = ["text", "game"]
hand = "count"
trick = "count"
choice = ["choice", "chose"]
best = "choice"
loss = "whole"
*/
SELECT variant, took_part.player, took_part.game_id, hand, trick, decision, choice, best, loss, grade
FROM took_part JOIN spades_log_decisions d ON d.game_id = took_part.game_id AND d.player = spelling
WHERE grade IS NOT NULL
QUALIFY row_number() OVER (PARTITION BY variant, took_part.player ORDER BY grade <> 'blunder', grade <> 'mistake', loss DESC, took_part.game_id, hand, trick) <= 3
ORDER BY variant, took_part.player, grade <> 'blunder', grade <> 'mistake', loss DESC, took_part.game_id, hand, trick
