/*
title = "Covering a partner's Nil"
under = "players"
place = 3
bar = "rate"
verdict = "best_cover"
needs_partners = true
needs_bids = true
if_empty = "Nobody has had a partner's Nil to cover."

[[notes]]
text = "How often the partner's Nil held, when this player did not also bid Nil."

[[notes]]
text = "Blind Nils count too."
if_any = "in_games JOIN bids USING (game_id) WHERE bid = 0 AND blind"

[columns]
player = "text"
attempts = ["count", "tries"]
made = "count"
rate = "percent"
low = ["range", "likely\nrange"]
*/
WITH counts AS (
    SELECT variant, played.player, count(*) AS attempts, countif(partner.made) AS made
    FROM played
    JOIN bids partner ON partner.game_id = played.game_id AND partner.hand = played.hand AND partner.side = played.side
    WHERE partner.player <> spelling AND partner.bid = 0 AND partner.made IS NOT NULL
        AND played.bid IS DISTINCT FROM 0
    GROUP BY ALL
)
SELECT *, made / attempts AS rate, wilson_low(made, attempts) AS low, wilson_high(made, attempts) AS high
FROM counts
ORDER BY low DESC, player
