// What tracing keeps in jobs, threads and launches. All zeros is the state with it off.
#ifndef PROF_TRACE_STATE_H
#define PROF_TRACE_STATE_H

#include <stdbool.h>
#include <stdint.h>

#include "core/thread.h"

struct trace_job {
  struct trace_site *site;
  uint32_t thread_id, dropped_events;
  bool is_shared; // another thread than its first has made a note for it
};

struct trace_kernel {
  struct span span;
  uint64_t run;
};

struct trace_thread {
  struct trace_block *newest, *oldest; // of its queue; the sampler moves the second on
  uint64_t last_ns;
  const char *where; // of the prof_pipeline_begin that it is in
  struct span call;
  uint64_t mapped_bytes;
  const struct request *request;
};

extern struct feature trace_feature __attribute__((visibility("hidden")));

static inline struct trace_thread *trace_of(const struct thread *thread) {
  return FEATURE_STATE(trace_feature, IN_THREAD, thread);
}

static inline struct trace_job *trace_of_job(const struct job *job) {
  return FEATURE_STATE(trace_feature, IN_JOB, job);
}

#endif
