/*
title = "Each Nil, and each that was passed over"
notes = "The latest first. To see one: spades-log review --game ID --hand N"
under = "nil-review"
coached = true
verdict = "each_nil_judged"
without_cards = "nil"

[[if_empty]]
text = "The coach has judged none of the Nils that were bid, and found no good one passed up."
if_any = "nils WHERE kind = 'nil'"

[[if_empty]]
text = "Only Blind Nils were bid, which the coach does not judge. No good Nil was passed up."
if_any = "nils"

[[if_empty]]
text = "No Nil was bid, and no good one was passed up."

[columns]
player = "text"
game_id = ["text", "game"]
hand = "count"
odds = "percent"
outcome = "text"
*/
SELECT variant, played.player, played.game_id, played.hand, date, nil_odds AS odds,
    CASE WHEN bid > 0 THEN 'passed over' WHEN made THEN 'made' ELSE 'failed' END AS outcome, loss, grade
FROM played JOIN spades_log_decisions d ON d.game_id = played.game_id AND d.hand = played.hand AND d.player = spelling
WHERE decision = 'bid' AND (bid = 0 OR (best = '0' AND grade IS NOT NULL))
ORDER BY variant, date DESC, played.game_id DESC, played.hand DESC, played.player
