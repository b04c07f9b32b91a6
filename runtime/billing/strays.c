// Work counts only while some marked invocation is running, which leaves out set-up. It is much
// once it passes both a least time and a share of the marked invocations' thread time.
#include "billing/strays.h"

#include <string.h>

#include "base/warning.h"

enum { LEAST_STRAY_NS = 100 * 1000 * 1000, MOST_MARKED_PER_STRAY = 4 };

static struct {
  uint32_t marked, stray;
} threads;
static uint64_t marked_ns, stray_ns;

void strays_see_marked(void) {
  threads.marked++;
}

// Members of a team that the main thread forked have its token, and are left out with it.
void strays_see_unmarked(struct place place) {
  const struct node *outermost = place.token;
  while (outermost->head.depth > 1)
    outermost = node_parent(outermost);
  threads.stray += outermost->head.depth && strcmp(outermost->label->symbol, "main") != 0;
}

void strays_end_tick(uint64_t weight_ns) {
  if (threads.marked) {
    marked_ns += threads.marked * weight_ns;
    stray_ns += threads.stray * weight_ns;
  }
  threads.marked = threads.stray = 0;
  if (stray_ns >= LEAST_STRAY_NS && MOST_MARKED_PER_STRAY * stray_ns >= marked_ns)
    warning_raise(WARNING_STRAY_WORK, NULL);
}

void strays_reset(void) {
  marked_ns = stray_ns = 0;
}
