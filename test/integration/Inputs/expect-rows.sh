#!/usr/bin/env bash
# usage: expect-rows.sh PIPELINE/ROW[,ROW...] COMMAND...
# The command must print one table, in which the pipeline ran five times and has each row once.
set -euo pipefail

pipeline=${1%%/*}
rows=${1#*/}
shift
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

PROF_RATE=5000 PROF_OUTPUT=$scratch/profile.json "$@" 2>&1 | tee "$scratch/output" >&2
[[ $(grep -c "^pipeline $pipeline " "$scratch/output") == 1 ]]
jq -e --arg pipeline "$pipeline" --arg rows "$rows" '
  [.pipelines[] | select(.name == $pipeline)] as $found
  | ($found | map(.runs)) == [5]
    and all($pipeline, ($rows | split(",")[]); . as $name
            | [$found[0].rows[] | select(.name == $name)] | length == 1)' "$scratch/profile.json"
