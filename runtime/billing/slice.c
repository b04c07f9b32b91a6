#include "billing/slice.h"

enum { MOST_ROWS = 360, TRIMMED_ROWS = 160 };

static void trim(struct ledger *ledger) {
  if (ledger->count > MOST_ROWS)
    ledger_trim(ledger, TRIMMED_ROWS);
}

static void add(struct ledger *to, const struct ledger *from, double scale) {
  ledger_add(to, from, scale);
  trim(to);
}

void slice_trim(struct slice *slice) {
  trim(&slice->long_runs);
  trim(&slice->short_runs);
}

void slice_add_run(struct slice *slice, const struct folded_run *run) {
  if (run->is_long)
    add(&slice->long_runs, run->samples, (double)run->duration_ns / run->samples->wall_ns);
  else
    add(&slice->short_runs, run->samples, 1);
}

void slice_add(struct slice *to, const struct slice *from) {
  add(&to->long_runs, &from->long_runs, 1);
  add(&to->short_runs, &from->short_runs, 1);
}

void slice_clear(struct slice *slice) {
  ledger_clear(&slice->long_runs);
  ledger_clear(&slice->short_runs);
}

void slice_total(const struct slice *slice, uint64_t wall_ns, struct ledger *total) {
  double short_ns = (double)wall_ns - slice->long_runs.wall_ns;
  struct ledger pool = {0};
  ledger_add(&pool, &slice->short_runs, 1);
  ledger_pay(&pool);
  if (pool.wall_ns > 0 && short_ns > 0)
    ledger_add(total, &pool, short_ns / pool.wall_ns);
  ledger_add(total, &slice->long_runs, 1);
  ledger_clear(&pool);
}
