/*
title = "Nil bids"
question = "How do Nils turn out?"
place = 3
bar = "rate"
verdict = "nil_bonus_and_margin"
after_variant = ["mean_margin", "other_margin"]
needs_bids = true
if_empty = "No Nil has been bid."

[[notes]]
text = "The bonus is the Nil's own points, won less lost."

[[notes]]
text = "A margin is the player's points for a hand, less the opponent's."
variants = ["two"]

[[notes]]
text = "A margin is the player's points for a hand, less the best opponent's."
variants = ["three", "solo"]

[[notes]]
text = "A margin is the team's points for a hand, less the other team's."
variants = ["partners"]

[[notes]]
text = "Only the coach can say whether a Nil was a good bid, from the cards."

[columns]
player = "text"
kind = "kind"
attempts = ["count", "tries"]
made = "count"
rate = "percent"
low = ["range", "likely\nrange"]
points = ["count", "bonus"]
points_per_attempt = ["whole", "bonus\na try"]
mean_margin = ["signed", "Nil\nmargin"]
other_margin = ["signed", "other\nhands"]
*/
WITH margins AS (
    SELECT own.game_id, own.hand, own.side, any_value(own.points) - max(other.points) AS margin
    FROM scores own JOIN scores other ON other.game_id = own.game_id AND other.hand = own.hand AND other.side <> own.side
    GROUP BY ALL
),
counts AS (
    SELECT variant, player, kind, count(*) AS attempts, countif(made) AS made,
        sum(nil_points) AS points, avg(margin) AS mean_margin
    FROM nils JOIN margins USING (game_id, hand, side)
    GROUP BY ALL
),
other_hands AS (
    SELECT variant, took_part.player, avg(margins.margin) AS other_margin
    FROM took_part
    JOIN bids ON bids.game_id = took_part.game_id AND bids.player = spelling
    JOIN margins ON margins.game_id = bids.game_id AND margins.hand = bids.hand AND margins.side = bids.side
    WHERE bid IS DISTINCT FROM 0
    GROUP BY ALL
)
SELECT variant, player, kind, attempts, made,
    made / attempts AS rate, wilson_low(made, attempts) AS low, wilson_high(made, attempts) AS high,
    points, points / attempts AS points_per_attempt, mean_margin, other_margin
FROM counts LEFT JOIN other_hands USING (variant, player)
ORDER BY variant, kind DESC, low DESC, player
