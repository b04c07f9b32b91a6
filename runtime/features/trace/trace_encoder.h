// Puts records into the bytes of the log that are yet to be written. For the sampler,
// with the collector's lock.
#ifndef PROF_TRACE_ENCODER_H
#define PROF_TRACE_ENCODER_H

#include "features/trace/trace_queue.h"

// All zeros is empty.
struct bytes {
  uint8_t *data;
  size_t size, capacity;
};

// What is known of a run so far, encoded. All zeros is empty.
struct run_draft {
  struct bytes events, parameters;
  uint32_t event_count, parameter_count;
  uint32_t last_thread_id;
  uint64_t last_start_ns;
  uint64_t dropped_events;
};

extern struct bytes *const encoder_output;

// Starts a log. It frees nothing, so it can be called in the child of a fork.
void encoder_start(void);

// These add nothing, and return false, at a limit or without memory.
bool encoder_put_header(void); // once; any other record brings it too
bool encoder_add_event(struct run_draft *draft, const struct note *event);
bool encoder_add_parameter(struct run_draft *draft, const struct parameter *parameter);
bool encoder_put_run(const struct run_draft *draft, const struct note *end);
bool encoder_put_lost_runs(uint64_t count);
bool encoder_put_unfinished(const struct run_draft *process, const struct note *so_far);
bool encoder_put_end(const struct run_draft *process, const struct note *end);

// Takes the events out of the draft.
bool encoder_put_process_events(struct run_draft *process);

// Empties a draft, which keeps a little of its memory if it is to serve again.
void encoder_clear(struct run_draft *draft, bool is_reused);

// Counts memory that is held for unfinished runs. False, and nothing counted, at the limit.
bool encoder_hold(size_t bytes);
void encoder_release(size_t bytes);

#endif
