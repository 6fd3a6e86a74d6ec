/*
title = "League table"
question = "Who tops the league, or tonight's table?"
place = 1
fitted = "league"
verdict = "league_places"
if_empty = "No game has been won or drawn yet."

[[notes]]
text = "A forfeit has no points."
if_any = "seated WHERE forfeit"

[columns]
place = ["count", ""]
player = "text"
played = "count"
wins = "count"
draws = "count"
losses = "count"
points_for = ["count", "points\nfor"]
points_against = ["count", "points\nagainst"]
*/
-- The results that the table is made from. Everyone's count, since a place depends on the others.
WITH compared AS (
    SELECT *, true AS asked FROM seated
    UNION ALL SELECT *, false FROM everyone ANTI JOIN seated USING (variant, player)
)
SELECT variant, game_id, side, player, won, drawn, points_for, points_against, asked
FROM compared
WHERE is_decided
ORDER BY variant, game_id, seat
