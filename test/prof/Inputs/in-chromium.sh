#!/bin/bash
# in-chromium.sh PAGE SCRIPT [FLAG...]: opens the page, runs the script in it, and prints what the
# script passed to say(). An error on the page is said too.
set -euo pipefail
page=$1 script=$2
shift 2
{
  echo '<!DOCTYPE html><meta charset="utf-8"><script>'
  echo 'const say = (...words) => console.log("SAID " + words.join(" ") + " DONE");'
  echo 'addEventListener("error", (event) => say("error:", event.message));</script>'
  cat "$page"
  echo "<script>$(<"$script")</script>"
} >"$page.driven.html"
if ((EUID == 0)); then set -- --no-sandbox "$@"; fi
rm -rf "$page.home"
chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
  --disable-component-update --disable-sync --user-data-dir="$page.home" --enable-logging=stderr \
  --window-size=1300,900 "$@" --dump-dom "file://$page.driven.html" 2>&1 >"$page.dom" |
  sed -n 's/.*"SAID \(.*\) DONE".*/\1/p'
