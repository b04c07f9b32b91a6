#include "core/suspension.h"

enum { LEAST_BACKLOG = 64, SLOTS = 1 << 10, PROBES = 4 };

// A job's `joined` is 0, or has the time above, a part of its generation, and this bit.
enum { IS_OPEN = 1, GENERATION_MASK = 0x3fff, TIME_SHIFT = 15 };

static struct job *recent[SLOTS];

static uint64_t ticked_ns(uint64_t start_ns, uint64_t end_ns) {
  uint64_t interval_ns = LOAD(timeline.interval_ns);
  return interval_ns * timeline_ticks_between(interval_ns, start_ns, end_ns);
}

bool suspension_keep_or_defer(job_handle handle, uint64_t start_ns, uint64_t end_ns) {
  if (!ticked_ns(start_ns, end_ns))
    return false;
  if (job_backlog() >= LEAST_BACKLOG)
    return true;
  job_mark(handle, JOB_KEPT);
  return false;
}

static bool add_time(struct job *job, uint64_t slices, uint64_t ns) {
  for (uint64_t joined = ACQUIRE(job->joined); joined && LOAD(job->slices) == slices;) {
    if ((joined >> TIME_SHIFT) + ns > UINT64_MAX >> TIME_SHIFT)
      return false;
    if (COMPARE_SWAP(job->joined, joined, joined + (ns << TIME_SHIFT)))
      return true;
  }
  return false;
}

uint64_t suspension_ns(const struct ended_run *run) {
  return run_is_long(run->duration_ns) ? run->duration_ns
                                       : ticked_ns(run->end_ns - run->duration_ns, run->end_ns);
}

bool suspension_join(const struct ended_run *run, uint64_t ns) {
  struct job *own = run->job;
  bool is_long = run_is_long(run->duration_ns);
  uint64_t slices = timeline_hash(timeline_hash(run->bin) ^ (uintptr_t)run->stats->pipeline);
  slices = timeline_hash(slices ^ LOAD(own->epoch));
  slices = timeline_hash(slices ^ ((2 * slices_band(run->duration_ns)) + is_long));
  struct job **place = &recent[slices % SLOTS];
  for (uint64_t probe = slices; probe != slices + PROBES; probe++) {
    struct job *other = ACQUIRE(recent[probe % SLOTS]);
    if (other && add_time(other, slices, ns))
      return true;
    if (!other || !LOAD(other->joined))
      place = &recent[probe % SLOTS];
  }
  STORE(own->slices, slices);
  RELEASE(own->joined, (((run->handle >> 32) & GENERATION_MASK) << 1) | IS_OPEN);
  RELEASE(*place, own);
  return false;
}

uint64_t suspension_take_joined_ns(struct job *job) {
  return LOAD(job->joined) ? EXCHANGE(job->joined, 0) >> TIME_SHIFT : 0;
}
