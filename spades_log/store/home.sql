-- These are filled only in the home's database, which is a cache of the home's files.

-- The fingerprint of those files when it was last brought into line with them, and what was wrong in them, as JSON.
CREATE TABLE IF NOT EXISTS spades_log_home (fingerprint VARCHAR, warnings VARCHAR);

-- The order in which imported games came, which stands in for the time that they lack.
CREATE TABLE IF NOT EXISTS spades_log_places (game_id VARCHAR, place INTEGER);
