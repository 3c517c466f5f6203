#!/bin/sh
# All three passes. Set COUNTERSIGN to run the program some other way than through npx.
set -eu
cd "$(dirname "$0")"
countersign=${COUNTERSIGN:-npx --no-install countersign}

export COUNTERSIGN_CONTRACT=contract.yml COUNTERSIGN_EXAMPLES=examples.yml
export COUNTERSIGN_DB=duckdb::memory: COUNTERSIGN_SETUP=setup.sql

$countersign verify --markdown reports/verify.md --junit reports/verify.xml

rm -f reports/attempts.jsonl
node agent.mjs $countersign mcp --principal analyst --docket memory: --record reports/attempts.jsonl
echo
$countersign eval --attempts reports/attempts.jsonl --require-all --min-pass-rate 0.9 \
  --markdown reports/eval.md --junit reports/eval.xml
