/*
title = "Profile"
question = "What should a player do differently?"
place = 1
fitted = "profile"

[columns]
player = "text"
question = "text"
verdict = "text"
text = "text"
*/
-- A row for each player in each game. Those who were not asked about are there too, since a figure may be their doing.
WITH by_game AS (
    SELECT game_id, player AS spelling, count(*) AS hands, sum(points) AS points,
        count(bags) FILTER (contract IS NOT NULL) AS contracts,
        count(bags) FILTER (contract IS NOT NULL AND NOT scores.made) AS sets,
        count(bags) FILTER (contract IS NOT NULL AND NOT scores.made AND scores.tricks IS NULL) AS unpriced_sets,
        sum(bags) FILTER (contract IS NOT NULL) AS bags,
        sum(penalty_points) FILTER (contract IS NOT NULL) AS lost_to_bags,
        count(bids.made) FILTER (bid = 0 AND NOT bids.blind) AS nils,
        count(*) FILTER (bid = 0 AND NOT bids.blind AND bids.made) AS nils_made,
        sum(nil_points) FILTER (NOT bids.blind) AS nil_points,
        count(bids.made) FILTER (bid = 0 AND bids.blind) AS blind_nils,
        count(*) FILTER (bid = 0 AND bids.blind AND bids.made) AS blind_nils_made,
        sum(if_one_more) AS one_more, sum(if_one_less) AS one_less
    FROM bids JOIN scores USING (game_id, hand, side)
    GROUP BY ALL
)
SELECT variant, player, game_id, date, rules, side,
    CASE WHEN has_result AND is_decided THEN if(won, 'won', if(drawn, 'drawn', 'lost')) END AS result,
    coalesce(by_game.hands, 0) AS hands,
    coalesce(COLUMNS('^(points|contracts|sets|unpriced_sets|bags|lost_to_bags|nils|nils_made|nil_points|blind_nils|blind_nils_made)$'), 0)::BIGINT AS '\0',
    coalesce(one_more, 0) AS one_more, coalesce(one_less, 0) AS one_less
FROM in_games LEFT JOIN by_game USING (game_id, spelling)
ORDER BY date NULLS FIRST, started NULLS FIRST, sheet_place, game_id, seat
