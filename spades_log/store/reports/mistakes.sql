/*
title = "Points lost a hand, by month"
place = 60
coached = true
after_variant = ["draw_hands", "bid_hands", "play_hands"]
verdict = "where_points_are_lost"
if_empty = "The coach has judged none of these decisions."

[[notes]]
text = "Lower is better. Each kind is averaged over the hands in which it was judged."

[[notes]]
text = "Points that were given up to win a game are left out."
if_any = "took_part JOIN spades_log_decisions d USING (game_id) WHERE d.player = spelling AND for_the_game"

[columns]
player = "text"
month = "text"
hands = "count"
draw = "decimal"
bid = "decimal"
play = "decimal"
blunders = "count"
*/
WITH by_hand AS (
    SELECT variant, took_part.player, strftime(date, '%Y-%m') AS month, took_part.game_id, hand,
        sum(if(for_the_game, 0, loss)) FILTER (decision = 'draw') AS draw,
        sum(if(for_the_game, 0, loss)) FILTER (decision = 'bid') AS bid,
        sum(if(for_the_game, 0, loss)) FILTER (decision = 'play') AS play,
        count(*) FILTER (grade = 'blunder') AS blunders
    FROM took_part JOIN spades_log_decisions d ON d.game_id = took_part.game_id AND d.player = spelling
    GROUP BY ALL
)
SELECT variant, player, month, count(*) AS hands, avg(draw) AS draw, avg(bid) AS bid, avg(play) AS play,
    sum(blunders) AS blunders, count(by_hand.draw) AS draw_hands, count(by_hand.bid) AS bid_hands,
    count(by_hand.play) AS play_hands
FROM by_hand
GROUP BY variant, player, month
ORDER BY variant, player, month
