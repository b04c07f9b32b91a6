#include "core/loop_count.h"

static bool put(const struct count *count, struct profile_row *row, struct profile_pipeline *out) {
  (void)out;
  struct loop_count values;
  count_read(count, &values);
  if (row) {
    row->loops += values.loops;
    row->team_threads += values.threads;
    row->tasks += values.tasks;
  }
  return true;
}

static const struct count_kind loops = {.value_bytes = sizeof(struct loop_count),
                                        .is_innermost_only = true,
                                        .is_in_thread_tables = true,
                                        .put = put};

struct count *loop_count_at(struct place place) {
  struct subject subject = {.kind = &loops, .token = place.token, .context = place.context};
  return count_find(place.job, &subject);
}
