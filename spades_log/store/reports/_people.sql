-- Who sat in each game, and which person each spelling of a name is.
WITH aliases(alias_key, person_key, name) AS (VALUES $aliases),
-- Everyone who sat in each game. With substitutes, a seat's result is only one of theirs.
sat AS NOT MATERIALIZED (
    SELECT * EXCLUDE (person), true AS has_result FROM players
    UNION ALL BY NAME SELECT *, false AS has_result FROM spades_log_others
),
-- One person for each name, whatever its letter case or alias, shown in its commonest spelling.
spellings AS (
    SELECT player AS spelling, coalesce(aliases.person_key, name_key) AS person_key, aliases.name, count(*) AS uses
    FROM sat LEFT JOIN aliases ON alias_key = name_key
    WHERE game_id IN (SELECT game_id FROM games WHERE $counted)
    GROUP BY ALL
),
people AS (
    SELECT spelling, person_key,
        first(coalesce(name, spelling)) OVER (PARTITION BY person_key ORDER BY name, uses DESC, spelling) AS player
    FROM spellings
)
