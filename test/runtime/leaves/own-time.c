// The runtime's time, here in the hooks of empty regions, has a row of its own and is in the estimate.
// RUN: %cc -O2 %s -o %t && %profile %t
// RUN: %retry jq -e '([.pipelines[0].rows[] | select(.kind == "profiler") | .self_ns] | add) as $own \
// RUN:   | $own > .pipelines[0].wall_ns / 4 and .overhead.other_ns > $own / 2' %t.json
#include "truth.h"

int main(void) {
  for (long long end = now_ns() + (400 * MS); now_ns() < end;) {
    for (int i = 0; i < 1000; i++) {
      PROF_REGION("empty");
    }
  }
}
