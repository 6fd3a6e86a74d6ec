-- Hopeless or misplayed Nils
-- From load --review. A failed Nil was "misplayed" if the cards could have held it against any defence, and
-- "hopeless" if not. A "lucky" one was made although it could have been broken.

SELECT seats, played.player, count(*) AS attempts, countif(made AND fewest = 0) AS sound,
    countif(made AND fewest > 0) AS lucky, countif(NOT made AND fewest = 0) AS misplayed,
    countif(NOT made AND fewest > 0) AS hopeless
FROM played JOIN reviews ON reviews.game_id = played.game_id AND reviews.hand = played.hand AND reviews.player = spelling
WHERE bid = 0
GROUP BY ALL
ORDER BY seats, played.player
