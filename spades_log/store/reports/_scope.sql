WITH aliases(alias_key, person_key, name) AS (VALUES $aliases),
-- One person for each name, whatever its letter case or alias, shown in its commonest spelling.
spellings AS (
    SELECT player AS spelling, coalesce(aliases.person_key, name_key) AS person_key, aliases.name, count(*) AS uses
    FROM players LEFT JOIN aliases ON alias_key = name_key
    WHERE game_id NOT IN (SELECT game_id FROM games WHERE empty)
    GROUP BY ALL
),
people AS (
    SELECT spelling, person_key,
        first(coalesce(name, spelling)) OVER (PARTITION BY person_key ORDER BY name, uses DESC, spelling) AS player
    FROM spellings
),
-- A row for each player in each game that passes the filters.
everyone AS MATERIALIZED (
    SELECT games.* EXCLUDE (empty) REPLACE (variant::$variants AS variant), people.*, side, seat, won, total, margin,
        -- Imported games have no time, and were stored in their sheet's order.
        if(starts_with(game_id, 'sheet-'), coalesce(place, stored_as), 0) AS sheet_place
    FROM games JOIN players USING (game_id) JOIN people ON spelling = players.player
    JOIN (SELECT game_id, rowid AS stored_as FROM spades_log_lines) USING (game_id)
    LEFT JOIN spades_log_places USING (game_id)
    WHERE NOT empty AND $games
),
-- Those rows for the players asked about.
seated AS (FROM everyone WHERE $people),
-- A row for each of their scored hands, with the side's score.
played AS NOT MATERIALIZED (
    SELECT variant, seated.game_id, date, seated.player, spelling, seated.side, bids.hand, bid, bids.blind, bids.tricks,
        bids.made, contract, scores.made AS contract_made, bags,
        penalties, penalty_points, bags_to_penalty, lead_before, against_nil, boston, points
    FROM seated
    JOIN bids ON bids.game_id = seated.game_id AND bids.player = spelling
    JOIN scores ON scores.game_id = bids.game_id AND scores.hand = bids.hand AND scores.side = bids.side
),
-- A row for each of their Nils and Blind Nils.
nils AS NOT MATERIALIZED (
    SELECT variant, seated.game_id, seated.player, spelling, seated.side, hand, if(blind, 'blind_nil', 'nil') AS kind,
        made, nil_points, spades, failed_trick, failed_card
    FROM seated JOIN bids ON bids.game_id = seated.game_id AND bids.player = spelling
    WHERE bid = 0 AND made IS NOT NULL
),
-- Their games. Under --with, only those that have such hands, and the numbers of those hands.
picked AS NOT MATERIALIZED (
    SELECT game_id, in_hands
    FROM (SELECT DISTINCT game_id FROM seated)
    LEFT JOIN (
        SELECT game_id, list_sort(list(DISTINCT hand)) AS in_hands FROM played WHERE $hands_with GROUP BY ALL
    ) USING (game_id)
    WHERE $every_game OR in_hands IS NOT NULL
)
