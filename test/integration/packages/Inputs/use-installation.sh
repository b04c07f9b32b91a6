#!/usr/bin/env bash
# usage: use-installation.sh SOURCE BUILD PREFIX
# Profiles a program in the current folder with the installation at PREFIX. SOURCE and BUILD are
# covered with empty folders, in a mount namespace that ends with this script.
set -euxo pipefail

if [[ $1 != --inside ]]; then
  cp "$1"/test/integration/Inputs/{app.c,work.c,expect-rows.sh} "$0" .
  exec unshare --mount --map-root-user "./$(basename "$0")" --inside "$@"
fi
mount -t tmpfs empty "$3"
mount -t tmpfs empty "$2"
prefix=$4

# The variables stand for the system's own search paths.
LD_LIBRARY_PATH=$prefix/lib CPATH=$prefix/include \
  clang-19 -O2 -fpass-plugin=libprof.so app.c work.c -o by_clang
./expect-rows.sh step/churn ./by_clang

read -ra flags < <("$prefix/bin/prof" flags gcc)
gcc -O2 "${flags[@]}" app.c work.c -o by_gcc
PROF_OUTPUT=profile.json ./expect-rows.sh step/churn ./by_gcc
"$prefix/bin/prof" report profile.json | grep churn
