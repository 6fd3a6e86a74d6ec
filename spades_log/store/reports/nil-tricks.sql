/*
title = "The trick on which Nils fail"
under = "nil"
place = 3
bar = "failures"
verdict = "when_nils_fail"
if_empty = "No Nil has failed in a hand that was recorded trick by trick."

[[notes]]
text = "Nils that failed with no tricks recorded are left out."
if_any = "nils WHERE NOT made AND failed_trick IS NULL"

[columns]
trick = "count"
failures = "count"
*/
SELECT variant, failed_trick AS trick, count(*) AS failures
FROM nils
WHERE failed_trick IS NOT NULL
GROUP BY ALL
ORDER BY variant, trick
