// The exact figures of a pipeline: its runs and their times, its queries and its parameters.
// Each thread counts in a tally of its own, so that invocations share no memory; a reader adds the
// tallies up. Every function is signal-safe and lock-free, and nothing here is ever freed.
#ifndef PROF_TALLY_H
#define PROF_TALLY_H

#include "base/timeline.h"
#include "core/job.h"
#include "core/times.h"
#include "model/slices.h"

struct pipeline {
  struct entry entry;
  struct pipeline *next;
  const struct label *label;
  struct tally *tallies;
  struct count_set *counts;   // see count.h
  struct grouping *groupings; // see group.h
  uint32_t grouping_count;
  _Alignas(void *) char feature_room[PIPELINE_ROOM];

  // The collector's.
  struct books *books;
  struct slow *slow;
};

struct parameter_tally {
  struct entry entry;
  struct parameter_tally *next;
  const struct label *name, *text;
  uint64_t runs;
  double minimum, maximum, sum;
};

// Written by one thread and read by any. Void unless `epoch` is the timeline's.
struct tally {
  _Alignas(64) struct entry entry;
  struct tally *next;
  struct pipeline *pipeline;
  uint64_t epoch;
  struct times times;
  uint64_t queries;
  struct parameter_tally *parameters;
  uint64_t slowest_ns[SLOWEST_RUNS]; // ascending; each is one more than its run took
  _Alignas(void *) char feature_room[TALLY_ROOM];
};

extern struct pipeline pipeline_process;

// Every pipeline but the process, linked by `next`.
struct pipeline *pipeline_list(void);

bool tally_is_current(const struct tally *tally);

// Null without memory. `owner` stands for the calling thread.
static inline struct tally *tally_find(const void *owner, uint64_t identity) {
  return registry_find(KEY(owner, identity, TAG_TALLY));
}
struct tally *tally_of(const void *owner, const struct label *label);

// Returns JOB_KEPT if the collector must see the run, sampled or not, and otherwise 0.
uint32_t tally_add_notable_run(struct tally *tally, uint64_t duration_ns);
static inline uint32_t tally_add_run(struct tally *tally, uint64_t duration_ns) {
  if (tally->epoch == LOAD(timeline.epoch) && duration_ns < tally->slowest_ns[0] &&
      times_add_usual_run(&tally->times, duration_ns))
    return 0;
  return tally_add_notable_run(tally, duration_ns);
}

void tally_add_query(struct tally *tally);

// Hold the program's floating-point state around this.
void tally_add_parameter(struct tally *tally, const struct parameter *parameter);

#endif
