#!/bin/sh
# Records, audits, loads and queries the samples, in a home folder that is thrown away.
set -eu
cd "$(dirname "$0")"
SPADES_LOG_HOME=$(mktemp -d)
export SPADES_LOG_HOME
trap 'rm -rf "$SPADES_LOG_HOME"' EXIT

run() {
  printf '\n$ spades-log %s\n' "$*"
  spades-log "$@"
}

# An audit that finds something wrong exits 1, which these samples are meant to do.
with_findings() {
  status=0
  run "$@" || status=$?
  [ "$status" -eq 1 ]
}

printf '$ spades-log record --players Ann,Bob < keystrokes.txt\n...\n'
spades-log record --players Ann,Bob <keystrokes.txt >"$SPADES_LOG_HOME/said.txt"
tail -n 5 "$SPADES_LOG_HOME/said.txt"
run audit
with_findings audit disputed.jsonl
with_findings audit revoke.jsonl
run review clean.jsonl --hand 1
run load season.jsonl clean.jsonl
run stats
run stats bags
run stats nil
run import club.csv
run stats ratings --variant partners
run recap --until 2026-10-22
printf '\nWho has lost the most points to bags?\n'
run sql "SELECT side, sum(penalty_points) AS lost FROM scores GROUP BY side ORDER BY lost DESC LIMIT 1"
run stats profile --player Maria couple.jsonl
