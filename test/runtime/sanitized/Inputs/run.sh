#!/bin/bash
# run.sh ROOT FOLDER COMPILER SANITIZERS
# Builds the runtime itself with sanitizers, and runs its unit tests against it.
set -eu
root=$1 folder=$2
compile=("$3" -g -D_GNU_SOURCE "-fsanitize=$4" -fno-sanitize-recover=all)
for headers in "$root"/runtime/{,*/} "$root/profile"; do compile+=("-I$headers"); done
rm -rf "$folder" && mkdir -p "$folder/profile" && cd "$folder"
"${compile[@]}" -c "$root"/runtime/*.c "$root"/runtime/*/*.[cS]
(cd profile && "${compile[@]}" -c "$root"/profile/*.c)
for test in "$root"/test/unit/{billing,runtime}-*.c; do
  "${compile[@]}" "$test" ./*.o profile/*.o -lm -o program
  setarch -R ./program
done
