#!/bin/sh
# await.sh COMMAND...: runs the command until it succeeds, for up to 20 seconds.
end=$(($(date +%s) + 20))
until "$@" >/dev/null 2>&1; do
  [ "$(date +%s)" -lt "$end" ] || exec "$@"
  sleep 0.05
done
