// PROF_TRACE, as the program's threads see it. An event is noted when it ends, in a queue of its
// thread's own; the sampler sorts the queues into runs and writes those. Times are the timeline's.
//
// Call these through TRACE. Those that take a thread need it locked. All are signal-safe and
// lock-free, and none does I/O.
#ifndef PROF_TRACE_H
#define PROF_TRACE_H

#include "core/thread.h"

// Every event reads this, so it shares its cache line with nothing that changes.
extern struct trace_setting {
  _Alignas(64) bool is_on;
  uint64_t first_epoch; // invocations of an earlier one are those of the parent of a fork
  uint64_t start_ns;    // of the process
} trace_setting __attribute__((visibility("hidden")));

#define TRACE(call) (UNLIKELY(trace_setting.is_on) ? (call) : (void)0)

// For a frame that was just pushed, and a team, or 0, just begun. `where` is "FILE:LINE", or null.
void trace_region(struct thread *thread, struct frame *frame, const char *where);
void trace_team(struct thread *thread, job_handle team, const struct prof_site *site);

// For a stand-in that has just begun a shared loop. `code` is an address that goes with the loop's
// body, and `items` is 0 if unknown.
void trace_shared_loop(uint64_t mark, const void *code, uint64_t items);

// For a frame that has a span, before its job is retired. `now_ns` is 0 if the clock was not read.
void trace_frame_end(struct thread *thread, const struct frame *frame, uint64_t now_ns);

// The second comes while the job still has its parameters.
void trace_run_begin(struct job *job);
void trace_run_end(struct thread *thread, struct job *job, job_handle handle, uint32_t flags,
                   uint64_t now_ns);

// Passes on a parameter of the process. Those of an invocation go with its end.
void trace_parameter(struct thread *thread, const struct parameter *parameter);

// prof_pipeline_begin with its place in the source. This one is called directly.
void trace_pipeline_begin_at(const char *name, const char *where);

// Around a visit to a device; and, from its stand-in, what it asks for and what its maps move.
void trace_call_begin(struct thread *thread, const struct prof_site *site);
void trace_call_end(struct thread *thread, const struct visit *visit, uint64_t now_ns);
void trace_request(const struct request *request);
void trace_transfer(uint32_t operation, uint64_t bytes);

// A run is not written until each kernel that it launched has finished.
struct subject;
struct kernel_events;
void trace_kernel_launched(struct trace_kernel *kernel, const struct subject *subject);
void trace_kernel_finished(const struct trace_kernel *kernel, const struct kernel_events *events,
                           uint64_t ns);

#endif
