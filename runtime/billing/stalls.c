#include "billing/stalls.h"

#include "sampler/census.h"
#include "sampler/schedule.h"

// With this many samples, chance alone does not hide a sixth of the work.
enum { SAMPLES_TO_JUDGE = 500, MOST_WORK_PER_MISSED = 6, MOST_WORK_PER_SPREAD = 10 };

static struct member_work {
  uint64_t due_samples;
  double due_ns, seen_ns;
  double spread_ns; // seen in rows under the parallel one
} work;

// Looks that are apart from the ticks are fair, and so they miss nothing.
void stalls_count(double thread_ns, const struct row *row) {
  if (census.is_due) {
    work.due_samples++;
    work.due_ns += thread_ns;
  }
  if (schedule_apart_ns() ? census.is_due : census.is_look) {
    work.seen_ns += thread_ns;
    work.spread_ns += row == row->stratum ? 0 : thread_ns;
  }
}

bool stalls_bias_rows(void) {
  return work.due_samples >= SAMPLES_TO_JUDGE &&
         MOST_WORK_PER_MISSED * (work.due_ns - work.seen_ns) > work.due_ns &&
         MOST_WORK_PER_SPREAD * work.spread_ns > work.seen_ns;
}

void stalls_reset(void) {
  work = (struct member_work){0};
}
