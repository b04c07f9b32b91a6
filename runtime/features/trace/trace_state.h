// What tracing keeps in frames, jobs, threads and launches. All zeros is the state with it off.
#ifndef PROF_TRACE_STATE_H
#define PROF_TRACE_STATE_H

#include <stdbool.h>
#include <stdint.h>

// An event that has begun.
struct trace_span {
  struct trace_site *site; // null if it is not being traced
  uint64_t start_ns;
  uint64_t items;         // 0 if unknown
  const struct job *team; // of a parallel loop
};

struct trace_job {
  struct trace_site *site;
  uint32_t thread_id, dropped_events;
  bool is_shared; // another thread than its first has made a note for it
};

struct trace_kernel {
  struct trace_span span;
  uint64_t run;
};

struct trace_thread {
  struct trace_block *newest, *oldest; // of its queue; the sampler moves the second on
  uint64_t last_ns;
  const char *where; // of the prof_pipeline_begin that it is in
  struct trace_span call;
  uint64_t mapped_bytes;
  const struct request *request;
};

#endif
