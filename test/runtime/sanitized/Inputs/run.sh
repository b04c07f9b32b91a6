#!/bin/bash
# run.sh ROOT FOLDER COMPILER SANITIZERS
# Builds the runtime itself with sanitizers, and runs its unit tests against it.
set -eu
root=$1 folder=$2
compile=("$3" -g -D_GNU_SOURCE "-fsanitize=$4" -fno-sanitize-recover=all)
compile+=("-I$root/runtime" "-I$root/runtime/include" "-I$root/profile")
rm -rf "$folder" && mkdir -p "$folder" && cd "$folder"
"${compile[@]}" -r -fno-sanitize-link-runtime -o runtime.o \
  "$root"/{runtime,runtime/features,profile}/*/*.[cS]
for test in "$root"/test/unit/{billing,runtime}-*.c; do
  "${compile[@]}" "$test" runtime.o -lm -o program
  setarch -R ./program
done
