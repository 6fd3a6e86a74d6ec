/*
title = "Ratings"
question = "Who is best?"
place = 1
fitted = "ratings"
verdict = "best_rated"
if_empty = "No game has a winner yet."

[[notes]]
text = "Ratings allow for each player's opponents, and 1500 is the average."
variants = ["two", "three", "solo"]

[[notes]]
text = "Ratings allow for each player's partners and opponents, and 1500 is the average."
variants = ["partners"]

[[notes]]
text = "A player who is 100 ahead wins about 64 games in 100, and one who is 200 ahead 76."
variants = ["two"]

[[notes]]
text = """
Partners' ratings add together. A team that is 100 ahead wins about 64 games in 100, and one that is 200 ahead 76.\
"""
variants = ["partners"]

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
