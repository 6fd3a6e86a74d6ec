-- The trick on which Nils fail
-- Where the tricks were recorded.

SELECT seats, failed_trick AS trick, count(*) AS failures
FROM nils
WHERE failed_trick IS NOT NULL
GROUP BY ALL
ORDER BY seats, trick
