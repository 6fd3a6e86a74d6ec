-- A row for each who sat in each game that passes the filters.
in_games AS MATERIALIZED (
    SELECT games.* EXCLUDE (empty, drawn, uncounted) REPLACE (variant::$variants AS variant), games.drawn AS is_a_draw, people.*,
        side, seat, won, sat.drawn, total, margin, has_result,
        -- For a league's rows.
        winner IS NOT NULL OR games.drawn AS is_decided, total AS points_for, total - margin AS points_against,
        -- Imported games have no time, and were stored in their sheet's order.
        if(starts_with(game_id, 'sheet-'), coalesce(place, stored_as), 0) AS sheet_place
    FROM games JOIN sat USING (game_id) JOIN people ON spelling = sat.player
    JOIN (SELECT game_id, rowid AS stored_as FROM spades_log_lines) USING (game_id)
    LEFT JOIN spades_log_places USING (game_id)
    WHERE $games
),
-- Those rows for the players asked about.
took_part AS (FROM in_games WHERE $people),
-- For counting results, the same two with one row for each seat.
everyone AS NOT MATERIALIZED (FROM in_games WHERE has_result),
seated AS NOT MATERIALIZED (FROM took_part WHERE has_result),
-- A row for each scored hand that the players asked about played, with the side's score.
played AS NOT MATERIALIZED (
    SELECT variant, took_part.game_id, date, took_part.player, spelling, took_part.side, bids.hand, bid, bids.blind,
        bids.tricks, bids.made, contract, scores.made AS contract_made, bags,
        penalties, penalty_points, bags_before, bags_to_penalty, lead_before, against_nil, boston, points
    FROM took_part
    JOIN bids ON bids.game_id = took_part.game_id AND bids.player = spelling
    JOIN scores ON scores.game_id = bids.game_id AND scores.hand = bids.hand AND scores.side = bids.side
),
-- A row for each of their Nils and Blind Nils.
nils AS NOT MATERIALIZED (
    SELECT variant, took_part.game_id, took_part.player, spelling, took_part.side, hand, if(blind, 'blind_nil', 'nil') AS kind,
        made, nil_points, spades, failed_trick, failed_card
    FROM took_part JOIN bids ON bids.game_id = took_part.game_id AND bids.player = spelling
    WHERE bid = 0 AND made IS NOT NULL
),
-- Each side of each game, as text shows it: a merged name gives way to the person's. A team's own name stays.
shown_sides AS NOT MATERIALIZED (
    SELECT game_id, side, seat, coalesce(
        persons[list_position(spelled, side)],
        array_to_string([coalesce(persons[list_position(spelled, part)], part) FOR part IN string_split(side, ' & ')], ' & ')
    ) AS shown
    FROM (
        SELECT game_id, side, min(seat) AS seat, list(spelling ORDER BY spelling) AS spelled,
            list(player ORDER BY spelling) AS persons
        FROM in_games GROUP BY ALL
    )
),
-- Their games. Under --with, only those that have such hands, and the numbers of those hands.
picked AS NOT MATERIALIZED (
    SELECT game_id, in_hands
    FROM (SELECT DISTINCT game_id FROM took_part)
    LEFT JOIN (
        SELECT game_id, list_sort(list(DISTINCT hand)) AS in_hands FROM played WHERE $hands_with GROUP BY ALL
    ) USING (game_id)
    WHERE $every_game OR in_hands IS NOT NULL
)
