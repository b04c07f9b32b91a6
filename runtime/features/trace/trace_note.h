// What the hooks of trace.h share. Each takes a locked thread.
#ifndef PROF_TRACE_NOTE_H
#define PROF_TRACE_NOTE_H

#include "features/trace/trace.h"
#include "features/trace/trace_queue.h"
#include "features/trace/trace_site.h"

extern struct trace_totals {
  uint64_t lost_runs, process_dropped_events;
} trace_totals __attribute__((visibility("hidden")));

// No two times of a thread are equal or out of order, so they show which event encloses which.
static inline uint64_t trace_time(struct thread *thread, uint64_t now_ns) {
  if (now_ns <= trace_of(thread)->last_ns)
    now_ns = trace_of(thread)->last_ns + 1;
  return trace_of(thread)->last_ns = now_ns;
}

// Linux makes a thread's CPU clock from its id.
static inline uint32_t trace_thread_id(const struct thread *thread) {
  return ~(uint32_t)thread->cpu_clock >> 3;
}

// The run that the thread's next note in a job belongs to; 0 for the process.
job_handle trace_run_of(const struct thread *thread, job_handle job);

// Counts the event as dropped if there is no room, and then returns false.
bool trace_put(struct thread *thread, const struct note *note);

// Ends a span. `flags` may add LOG_HAS_AMOUNT.
void trace_put_event(struct thread *thread, const struct span *span, job_handle job,
                     uint64_t now_ns, uint16_t flags, uint64_t amount);

#endif
