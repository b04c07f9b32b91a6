// PROF_TRACE, as the program's threads see it. An event is noted when it ends, in a queue of its
// thread's own; the sampler sorts the queues into runs and writes those. Times are the timeline's.
//
// All of that is signal-safe and lock-free, and does no I/O.
#ifndef PROF_TRACE_H
#define PROF_TRACE_H

#include "core/thread.h"
#include "features/trace/trace_state.h"

// Every event reads this, so it shares its cache line with nothing that changes.
extern struct trace_setting {
  _Alignas(64) bool is_on;
  uint64_t first_epoch; // invocations of an earlier one are those of the parent of a fork
  uint64_t start_ns;    // of the process
} trace_setting __attribute__((visibility("hidden")));

#define TRACE(call) (UNLIKELY(trace_setting.is_on) ? (call) : (void)0)

// What it follows on the program's threads, once it is on.
extern const struct observer trace_observer;

// prof_pipeline_begin with its place in the source.
void trace_pipeline_begin_at(const char *name, const char *where);

#endif
