/*
title = "Hopeless or misplayed Nils"
notes = """
From load --review. A failed Nil was "misplayed" if the cards could have held it against any defence, and \
"hopeless" if not. A "lucky" one was made although it could have been broken.\
"""
under = "nil"
place = 6

[columns]
player = "text"
attempts = ["count", "tries"]
sound = "count"
lucky = "count"
misplayed = "count"
hopeless = "count"
*/
SELECT variant, nils.player, count(*) AS attempts, countif(made AND fewest = 0) AS sound,
    countif(made AND fewest > 0) AS lucky, countif(NOT made AND fewest = 0) AS misplayed,
    countif(NOT made AND fewest > 0) AS hopeless
FROM nils JOIN reviews ON reviews.game_id = nils.game_id AND reviews.hand = nils.hand AND reviews.player = spelling
GROUP BY ALL
ORDER BY variant, nils.player
