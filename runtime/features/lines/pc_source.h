// One thread's program counters, sampled by its CPU time into a ring.
//
// The kernel fills the ring from a perf_event cpu-clock, and the thread notices nothing. The event
// lives on in its mapping, so no descriptor stays open. Where that is refused, a CPU timer sends
// the thread SIGURG, whose handler fills a ring of the same form. That signal is ignored by
// default, so it cannot kill a program that resets its handlers.
#ifndef PROF_PC_SOURCE_H
#define PROF_PC_SOURCE_H

#include <linux/perf_event.h>

#include "base/atomic.h"
#include "model/addresses.h"

struct pc_source {
  struct perf_event_mmap_page *ring;
  enum address_method method;
  int timer;             // -1 for none
  uint64_t start_cpu_ns; // of the thread
};

struct pc_sample {
  uint64_t address;
  uint64_t cpu_ns; // since the source was opened
};

enum { PC_RECORD_BYTES = sizeof(struct perf_event_header) + sizeof(struct pc_sample) };

extern struct pc_plan {
  uint64_t period_ns;
  size_t page_bytes, ring_bytes;
  bool may_use_events;
} pc_plan;

// `own_source` gives the calling thread's source or null, inside a signal handler.
void pc_source_initialize(double rate_hz, struct pc_source *(*own_source)(void));

// For the calling thread, and signal-safe but for errno. False if there is no way to sample it.
bool pc_source_open(struct pc_source *source);

// Positions count all the bytes that were ever written to the ring.
static inline uint64_t pc_source_head(const struct pc_source *source) {
  return ACQUIRE(source->ring->data_head);
}

// The rest is for the collector. Taking a record frees its room; false if it was not a sample.
bool pc_source_take(struct pc_source *source, struct pc_sample *sample);
bool pc_source_is_full(const struct pc_source *source, uint64_t head);

// Whether the program has since taken the timers' signal for itself. They must then be stopped.
bool pc_source_lost_signal(void);
void pc_source_stop_timer(struct pc_source *source);

void pc_source_close(struct pc_source *source);
void pc_source_forget(struct pc_source *source); // in the child of a fork

#endif
