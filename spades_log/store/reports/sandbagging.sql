/*
title = "Sandbagging, measured"
notes = """
From load --review, leaving out hands with a Nil. A bag is "underbid" if the cards could force that trick, and \
"handed" if it came on top of all that they could force.\
"""
under = "bags"
place = 4

[columns]
player = "text"
hands = "count"
mean_bid = "decimal"
cards_worth = "decimal"
bags_underbid = "count"
bags_handed = "count"
*/
WITH reviewed AS (
    SELECT variant, played.player, bid, most, bags, greatest(0, least(tricks, most) - bid) AS underbid
    FROM played JOIN reviews ON reviews.game_id = played.game_id AND reviews.hand = played.hand AND reviews.player = spelling
    WHERE bid > 0 AND NOT against_nil
)
SELECT variant, player, count(*) AS hands, avg(bid) AS mean_bid, avg(most) AS cards_worth,
    sum(least(underbid, bags)) AS bags_underbid, sum(bags) - bags_underbid AS bags_handed
FROM reviewed
GROUP BY variant, player
ORDER BY variant, cards_worth - mean_bid DESC, player
