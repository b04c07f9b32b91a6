#!/bin/sh
# expect-status.sh STATUS COMMAND...: runs the command, with its errors on standard output, and
# fails unless it exits with that status.
expected=$1
shift
"$@" 2>&1
status=$?
[ "$status" = "$expected" ] || echo "exit status $status, not $expected" >&2
[ "$status" = "$expected" ]
