/*
title = "Ratings"
question = "Who is best?"
notes = """
Ratings allow for each player's partners and opponents, and 1500 is the average. A side that is 100 ahead wins about \
64 games in 100, and one that is 200 ahead 76. Partners' ratings add together.\
"""
place = 1
fitted = "ratings"
verdict = "best_rated"

[columns]
player = "text"
games = "count"
rating = "whole"
low = ["span", "likely\nrange"]
*/
-- The games that the ratings are fitted to. Everyone's count, whichever players are asked about.
SELECT variant, game_id, date, side, player, won, player IN (SELECT player FROM seated) AS asked
FROM everyone
WHERE winner IS NOT NULL
ORDER BY variant, date NULLS FIRST, game_id, side
