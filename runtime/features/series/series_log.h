// A thread's side of the time series. It adds its runs to a leaf of its own, and turns to a new one
// when a run ends in another bin. The collector adds the turned leaves to the pipeline's bins, and
// the thread then reuses them. The width of a bin follows from its position alone, so threads agree
// on it without a word, and one that outruns the collector needs only logarithmically many leaves.
// Every function is signal-safe and lock-free.
#ifndef PROF_SERIES_LOG_H
#define PROF_SERIES_LOG_H

#include "core/run_stats.h"
#include "core/thread.h"
#include "features/series/series_plan.h"
#include "model/slices.h"

// The position of a run that is in no bin.
#define SERIES_OUTSIDE UINT64_MAX

// What a bin adds up, besides times and samples.
struct bin_totals {
  uint64_t from_ns, to_ns; // from_ns is UINT64_MAX while there are no runs
  struct profile_heap heap;
  struct profile_measures measures;
};

// Written by one thread and read by any.
struct series_leaf {
  _Alignas(64) struct series_leaf *next; // null while it is being written
  uint64_t epoch;
  uint64_t position;    // of its first run
  uint64_t from, until; // the positions of its bin
  struct bin_totals totals;
  struct times times;
};

// What the series keeps in each record.
struct series_job {
  uint64_t position;
};
struct series_stats {
  struct series_leaf *spare_leaf, *unread_leaf, *open_leaf;
};
struct series_pipeline {
  bool has_turned_leaves;
  uint64_t numbered_runs;
  struct series *series; // the collector's
};

// The time that positions count from. The collector sets it before each new epoch.
extern uint64_t series_origin_ns;

// For a run that has just been counted in its statistics. True if the collector has a leaf to take.
bool series_log_run(struct run_stats *stats, struct job *job, uint64_t duration_ns);

// The way into the series for a finished run's energy and counters. Call it on the thread that ends
// the run, between run_stats_add_run and job_retire. It does nothing if the run is in no bin.
void series_log_measures(struct run_stats *stats, const struct job *job,
                         const struct profile_measures *measures);

struct bin_totals series_log_read(const struct series_leaf *leaf);

extern struct feature series_feature __attribute__((visibility("hidden")));

static inline struct series_job *series_of_job(const struct job *job) {
  return FEATURE_STATE(series_feature, IN_JOB, job);
}

static inline struct series_stats *series_of_stats(const struct run_stats *stats) {
  return FEATURE_STATE(series_feature, IN_STATS, stats);
}

static inline struct series_pipeline *series_of_pipeline(const struct pipeline *pipeline) {
  return FEATURE_STATE(series_feature, IN_PIPELINE, pipeline);
}

#endif
