// Counts of different kinds stay apart, wherever in memory their outer counts lie.
#include "base/arena.h"
#include "core/count.h"
#include "stage.h"

enum { DEPTH = 24, KINDS = 8 };

static const struct count_kind kinds[KINDS];

int main(void) {
  stage_begin(1);
  for (int depth = 0; depth < DEPTH; depth++) {
    char name[16];
    snprintf(name, sizeof name, "level %d", depth);
    invocation_begin(name);
    CHECK(arena_allocate((size_t)(1 + (depth % 5)) * CACHE_LINE));
    for (int i = 0; i < KINDS; i++) {
      const struct count *count =
          count_find(this_thread.record->job, &(struct subject){.kind = &kinds[i]});
      CHECK(count && count->subject.kind == &kinds[i]);
    }
  }
}
