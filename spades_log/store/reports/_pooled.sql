-- Tables whose games were played under more than one set of rules

SELECT seats, count(DISTINCT rules) AS rule_sets FROM seated GROUP BY seats HAVING rule_sets > 1 ORDER BY seats
