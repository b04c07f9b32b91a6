#include "billing/slice.h"

enum { MOST_ROWS = 360, TRIMMED_ROWS = 160 };

static void trim(struct row_times *times) {
  if (times->count > MOST_ROWS)
    row_times_trim(times, TRIMMED_ROWS);
}

static void add(struct row_times *to, const struct row_times *from, double scale) {
  row_times_add(to, from, scale);
  trim(to);
}

void slice_trim(struct slice *slice) {
  trim(&slice->long_runs);
  trim(&slice->short_runs);
}

void slice_add_run(struct slice *slice, const struct folded_run *run) {
  add(run->is_long ? &slice->long_runs : &slice->short_runs, run->samples, folded_run_scale(run));
}

void slice_add(struct slice *to, const struct slice *from) {
  add(&to->long_runs, &from->long_runs, 1);
  add(&to->short_runs, &from->short_runs, 1);
}

void slice_clear(struct slice *slice) {
  row_times_clear(&slice->long_runs);
  row_times_clear(&slice->short_runs);
}

void slice_total(const struct slice *slice, uint64_t wall_ns, struct row_times *total) {
  double short_ns = (double)wall_ns - slice->long_runs.wall_ns;
  struct row_times pool = {0};
  row_times_add(&pool, &slice->short_runs, 1);
  row_times_pay(&pool);
  if (pool.wall_ns > 0 && short_ns > 0)
    row_times_add(total, &pool, short_ns / pool.wall_ns);
  row_times_add(total, &slice->long_runs, 1);
  row_times_clear(&pool);
}
