-- What a rebuild never touches. Changing one of these needs a migration.
CREATE TABLE spades_log_version (schema_version INTEGER, engine_version INTEGER);

-- Each game's original lines.
CREATE TABLE spades_log_lines (game_id VARCHAR, digest VARCHAR, file VARCHAR, lines VARCHAR);

-- The solver's answers for the first leader of a deal, which no later edit of the game can outdate.
CREATE TABLE spades_log_solved (deal VARCHAR, most INTEGER, fewest INTEGER);
