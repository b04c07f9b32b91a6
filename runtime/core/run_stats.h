// The exact figures of a pipeline: its runs and their times, its queries and its parameters.
// Each thread has statistics of its own, so that invocations share no memory; a reader adds the
// threads' up. Every function is signal-safe and lock-free, and nothing here is ever freed.
#ifndef PROF_RUN_STATS_H
#define PROF_RUN_STATS_H

#include "base/timeline.h"
#include "core/job.h"
#include "core/times.h"
#include "model/slices.h"

struct pipeline {
  struct entry entry;
  struct pipeline *next;
  const struct label *label;
  struct run_stats *thread_stats;
  struct count_set *counts;   // see count.h
  struct grouping *groupings; // see group.h
  uint32_t grouping_count;
  _Alignas(void *) char feature_room[PIPELINE_ROOM];

  // The collector's.
  struct finished_runs *finished;
  struct slow *slow;
};

struct parameter_stats {
  struct entry entry;
  struct parameter_stats *next;
  const struct label *name, *text;
  uint64_t runs;
  double minimum, maximum, sum;
};

// Written by one thread and read by any. Void unless `epoch` is the timeline's.
struct run_stats {
  _Alignas(64) struct entry entry;
  struct run_stats *next;
  struct pipeline *pipeline;
  uint64_t epoch;
  struct times times;
  uint64_t queries;
  struct parameter_stats *parameters;
  uint64_t slowest_ns[SLOWEST_RUNS]; // ascending; each is one more than its run took
  _Alignas(void *) char feature_room[STATS_ROOM];
};

extern struct pipeline pipeline_process;

// Every pipeline but the process, linked by `next`.
struct pipeline *pipeline_list(void);

// Whether a run has enough samples to be rescaled by itself; see billing/rescale.h.
static inline bool run_is_long(uint64_t duration_ns) {
  return duration_ns >= 10 * LOAD(timeline.interval_ns);
}

bool run_stats_is_current(const struct run_stats *stats);

// Null without memory. `owner` stands for the calling thread.
static inline struct run_stats *run_stats_find(const void *owner, uint64_t identity) {
  return registry_find(KEY(owner, identity, TAG_STATS));
}
struct run_stats *run_stats_of(const void *owner, const struct label *label);

// Returns JOB_KEPT if the collector must see the run, sampled or not, and otherwise 0.
uint32_t run_stats_add_notable_run(struct run_stats *stats, uint64_t duration_ns);
static inline uint32_t run_stats_add_run(struct run_stats *stats, uint64_t duration_ns) {
  if (stats->epoch == LOAD(timeline.epoch) && duration_ns < stats->slowest_ns[0] &&
      times_add_usual_run(&stats->times, duration_ns))
    return 0;
  return run_stats_add_notable_run(stats, duration_ns);
}

void run_stats_add_query(struct run_stats *stats);

// Hold the program's floating-point state around this.
void run_stats_add_parameter(struct run_stats *stats, const struct parameter *parameter);

#endif
