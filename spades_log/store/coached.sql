-- The coach's work. It takes long to redo, so a rebuild keeps it, and it goes only when its game changes.
CREATE TABLE IF NOT EXISTS spades_log_coached (game_id VARCHAR, deals INTEGER);
-- Which coach judged it.
ALTER TABLE spades_log_coached ADD COLUMN IF NOT EXISTS coach INTEGER DEFAULT 1;
CREATE TABLE IF NOT EXISTS spades_log_decisions (
    game_id VARCHAR, hand INTEGER, trick INTEGER, player VARCHAR, decision VARCHAR, choice VARCHAR, best VARCHAR,
    loss DOUBLE, grade VARCHAR, for_the_game BOOLEAN, turned_up VARCHAR, odds DOUBLE, nil_odds DOUBLE
);
-- A user's own table of this name is left as it is.
CREATE VIEW IF NOT EXISTS decisions AS FROM spades_log_decisions;
