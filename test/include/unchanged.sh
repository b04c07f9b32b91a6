#!/bin/bash
# unchanged.sh OUTPUT PLUGIN COMPILER [ARGUMENT...]
#
# Builds a program with and without the plugin and runs both. Fails unless their output and exit
# status are the same. Leaves the instrumented build as OUTPUT and its profile as OUTPUT.json.
set -eu
output=$1 flag=-fplugin=$2
[[ $3 != clang* ]] || flag=-fpass-plugin=$2
shift 2
"$@" -o "$output.plain"
"$@" "$flag" -o "$output"
rm -f "$output".json

run() {
  local status=0
  PROF_REPORT=off PROF_RATE=2000 PROF_OUTPUT=$output.json timeout 100 "$1" || status=$?
  [ "$status" -ne 124 ]
  echo "exit status $status"
}

run "$output.plain" >"$output.plain.out"
run "$output" >"$output.out"
diff "$output.plain.out" "$output.out"
