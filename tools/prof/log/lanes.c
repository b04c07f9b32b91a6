#include "log/lanes.h"

#include "support/failure.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LANES = 128, MOST_SLICES = 1024 };

// Its latest slices, in order. When they are too many, the older half become one.
struct lane {
  struct slice {
    uint64_t start_ns, end_ns;
  } *slices;
  size_t count;
};

static bool take(struct lane *lane, struct slice slice) {
  size_t at = lane->count;
  while (at && lane->slices[at - 1].start_ns >= slice.end_ns)
    at--;
  if (at && lane->slices[at - 1].end_ns > slice.start_ns)
    return false;
  lane->slices = must_extend(lane->slices, lane->count, sizeof slice);
  memmove(lane->slices + at + 1, lane->slices + at, (lane->count++ - at) * sizeof slice);
  lane->slices[at] = slice;
  if (lane->count == MOST_SLICES) {
    lane->count /= 2;
    lane->slices[lane->count].start_ns = lane->slices[0].start_ns;
    memcpy(lane->slices, lane->slices + lane->count, lane->count * sizeof slice);
  }
  return true;
}

size_t lanes_place(struct lanes *lanes, uint64_t start_ns, uint64_t end_ns) {
  for (size_t number = 0; number < MOST_LANES - 1; number++) {
    if (number == lanes->count)
      lanes->items = must_extend(lanes->items, lanes->count++, sizeof *lanes->items);
    if (take(&lanes->items[number], (struct slice){start_ns, end_ns}))
      return number;
  }
  return MOST_LANES - 1;
}

void lanes_free(struct lanes *lanes) {
  for (size_t i = 0; i < lanes->count; i++)
    free(lanes->items[i].slices);
  free(lanes->items);
}
