/*
title = "Which Nils were good bids"
under = "nil"
place = 6
coached = true
verdict = "nils_judged"
without_cards = "nil"
listed_if = ["nils_judged", "passed_over"]

[[notes]]
text = """
"odds" is a Nil's mean chance when it was bid, from what the player could see. A "good" one cost nothing clear \
against the best bid.\
"""
if_any = "nils"

[[notes]]
text = '"passed over" are hands where Nil was clearly better than the bid that was made.'

[[notes]]
text = "Blind Nils are not judged."
if_any = "nils WHERE kind = 'blind_nil'"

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
nils_judged = ["count", "Nils"]
odds = "percent"
nils_made = ["count", "made"]
good_bids = ["count", "good"]
passed_over = "count"
*/
-- In hindsight, for two players: whether the cards could have held it against any defence.
WITH in_hindsight AS (
    SELECT variant, nils.player, count(*) AS attempts, countif(made AND fewest = 0) AS sound,
        countif(made AND fewest > 0) AS lucky, countif(NOT made AND fewest = 0) AS misplayed,
        countif(NOT made AND fewest > 0) AS hopeless
    FROM nils JOIN reviews ON reviews.game_id = nils.game_id AND reviews.hand = nils.hand AND reviews.player = spelling
    GROUP BY ALL
),
by_the_coach AS (
    SELECT variant, played.player, countif(bid = 0) AS nils_judged, avg(odds) FILTER (bid = 0) AS odds,
        countif(bid = 0 AND made) AS nils_made, countif(bid = 0 AND grade IS NULL) AS good_bids,
        countif(bid > 0) AS passed_over
    FROM played JOIN spades_log_decisions d ON d.game_id = played.game_id AND d.hand = played.hand AND d.player = spelling
    WHERE decision = 'bid' AND (bid = 0 OR (best = '0' AND grade IS NOT NULL))
    GROUP BY ALL
)
SELECT variant, player, coalesce(COLUMNS('^(attempts|sound|lucky|misplayed|hopeless|nils_judged)$'), 0) AS '\0',
    odds, coalesce(COLUMNS('^(nils_made|good_bids|passed_over)$'), 0) AS '\0'
FROM in_hindsight FULL JOIN by_the_coach USING (variant, player)
ORDER BY variant, player
