// Runs that a tick fell in while no thread was in them, such as requests in a queue.
//
// Every tick falls in every open request, so a record for each would take memory in proportion to
// the collector's longest delay. While it is behind, runs of one pipeline, band of durations and
// bin of a series share the record of the first. Groups combine in too many ways for that, so each
// adds up such time for itself. The figures come out the same. Every function is signal-safe and
// lock-free.
#ifndef PROF_SUSPENSION_H
#define PROF_SUSPENSION_H

#include "core/run_stats.h"

// For a detached job that is about to end. Keeps it if a tick fell in it; or returns true, and then
// suspension_join has to follow.
bool suspension_keep_or_defer(job_handle handle, uint64_t start_ns, uint64_t end_ns);

// What such a run counts for: its exact time if it is long, and otherwise that of its ticks.
uint64_t suspension_ns(const struct ended_run *run);

// Adds that to a record that waits for the collector. If there is none, it returns false, and the
// run's own has to be kept.
bool suspension_join(const struct ended_run *run, uint64_t ns);

// For the collector: the time of the runs that have joined a record, after which none can.
uint64_t suspension_take_joined_ns(struct job *job);

#endif
