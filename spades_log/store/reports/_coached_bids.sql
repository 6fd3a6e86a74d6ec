-- What the coach found in each player's bids in each game.
SELECT variant, played.player, played.game_id, countif(bid > 0 AND best <> '0') AS bids,
    countif(bid > 0 AND TRY_CAST(best AS INTEGER) > bid AND grade IS NOT NULL) AS low_bids,
    countif(bid > 0 AND best = '0' AND grade IS NOT NULL) AS nils_passed_up,
    countif(bid = 0) AS nils, countif(bid = 0 AND grade IS NULL) AS good_nils
FROM played JOIN spades_log_decisions d ON d.game_id = played.game_id AND d.hand = played.hand AND d.player = spelling
WHERE decision = 'bid' AND bid IS NOT NULL
GROUP BY ALL
