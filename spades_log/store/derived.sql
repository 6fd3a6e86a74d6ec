-- Filled by replaying the stored lines. docs/database.md explains each column.
CREATE TABLE games (
    game_id VARCHAR, date DATE, started TIMESTAMP, seats INTEGER, finished BOOLEAN, winner VARCHAR, hands INTEGER,
    rules VARCHAR, file VARCHAR, variant VARCHAR, evening DATE, in_doubt BOOLEAN, empty BOOLEAN, last_evening DATE,
    drawn BOOLEAN, forfeit BOOLEAN, uncounted VARCHAR
);
CREATE TABLE players (
    game_id VARCHAR, player VARCHAR, side VARCHAR, seat INTEGER, won BOOLEAN, total BIGINT, margin BIGINT,
    name_key VARCHAR, person VARCHAR, drawn BOOLEAN
);
CREATE TABLE bids (
    game_id VARCHAR, hand INTEGER, player VARCHAR, side VARCHAR, position INTEGER, bid INTEGER, blind BOOLEAN,
    tricks INTEGER, made BOOLEAN, nil_points INTEGER, spades INTEGER, failed_trick INTEGER, failed_card VARCHAR,
    if_one_more DOUBLE, if_one_less DOUBLE, person VARCHAR
);
CREATE TABLE scores (
    game_id VARCHAR, hand INTEGER, side VARCHAR, contract INTEGER, tricks INTEGER, made BOOLEAN, bags INTEGER,
    bags_carried BIGINT, penalties BIGINT, points BIGINT, total BIGINT, penalty_points BIGINT, bags_before BIGINT,
    bags_to_penalty BIGINT, lead_before BIGINT, against_nil BOOLEAN, blind BOOLEAN, boston BOOLEAN
);
CREATE TABLE plays (
    game_id VARCHAR, hand INTEGER, trick INTEGER, position INTEGER, player VARCHAR, card VARCHAR, won BOOLEAN
);
CREATE TABLE draws (
    game_id VARCHAR, hand INTEGER, turn INTEGER, player VARCHAR, kept VARCHAR, discarded VARCHAR, took VARCHAR
);
CREATE TABLE adjustments (
    game_id VARCHAR, hand INTEGER, side VARCHAR, points INTEGER, bags INTEGER, tricks INTEGER, "set" BOOLEAN,
    reason VARCHAR, nil VARCHAR
);
CREATE TABLE findings (game_id VARCHAR, hand INTEGER, trick INTEGER, player VARCHAR, code VARCHAR, message VARCHAR);

-- Those who sat in a game whose seat's result is another's. `players` has one row for each seat.
CREATE TABLE spades_log_others (game_id VARCHAR, player VARCHAR, side VARCHAR, seat INTEGER, name_key VARCHAR);

-- What the coach found that the person's decisions cost, in each hand of a practice game whose log says so.
CREATE TABLE spades_log_points_lost (game_id VARCHAR, hand INTEGER, points DOUBLE);

-- The hands that the solver can take.
CREATE TABLE spades_log_deals (game_id VARCHAR, hand INTEGER, leader VARCHAR, follower VARCHAR, deal VARCHAR);

CREATE OR REPLACE VIEW reviews AS
SELECT game_id, hand, leader AS player, most, fewest FROM spades_log_deals JOIN spades_log_solved USING (deal)
UNION ALL
SELECT game_id, hand, follower, 13 - most, 13 - fewest FROM spades_log_deals JOIN spades_log_solved USING (deal);

-- The 95% Wilson interval of `k` successes in `n` attempts.
CREATE OR REPLACE MACRO wilson(k, n, z) AS
    (k + z * z / 2 + z * sqrt(k::DOUBLE * (n - k) / nullif(n, 0) + z * z / 4)) / (n + z * z);
CREATE OR REPLACE MACRO wilson_low(k, n) AS
    CASE WHEN n > 0 AND k = 0 THEN 0 ELSE wilson(k, n, -1.959964::DOUBLE) END;
CREATE OR REPLACE MACRO wilson_high(k, n) AS
    CASE WHEN n > 0 AND k = n THEN 1 ELSE wilson(k, n, 1.959964::DOUBLE) END;
