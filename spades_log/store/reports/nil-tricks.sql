/*
title = "The trick on which Nils fail"
notes = "Where the tricks were recorded."
under = "nil"
place = 3
bar = "failures"

[columns]
trick = "count"
failures = "count"
*/
SELECT variant, failed_trick AS trick, count(*) AS failures
FROM nils
WHERE failed_trick IS NOT NULL
GROUP BY ALL
ORDER BY variant, trick
