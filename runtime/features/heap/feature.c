// The option `memory`: allocations by pipeline and row, and the sizes of stack frames.
#include "features/heap/heap.h"
#include "features/heap/heap_thread.h"
#include "features/heap/stack_frame.h"
#include "model/profile.h"

// An odd word in place of the parent is the size of the site's stack frame, plus one.
static void note_frame(struct miss *miss, bool *is_served) {
  if ((uintptr_t)miss->parent % 2) {
    stack_frame_note(miss->site, (uintptr_t)miss->parent - 1);
    *is_served = true;
  }
}

static void put_frame(const struct label *label, struct profile_row *out) {
  out->stack_bytes = stack_frame_bytes(label);
}

static struct stand_in find_stand_in(uint64_t symbol) {
  return stand_in_among((const struct stand_in *const[]){heap_stand_ins, NULL}, symbol);
}

struct feature heap_feature = {.bytes[IN_THREAD] = sizeof(struct heap_thread),
                               .observer = &(const struct observer){.slow_miss = note_frame},
                               .stand_in = find_stand_in,
                               .put_row = put_frame};
