// Each thread's notes for the sampler: a chain of blocks, with one writer and one reader. Blocks
// come from one pool of fixed size, so memory is bounded however many threads there are, and only
// as much is touched as the sampler falls behind. Signal-safe and lock-free.
#ifndef PROF_TRACE_QUEUE_H
#define PROF_TRACE_QUEUE_H

#include "core/thread.h"
#include "features/trace/trace_state.h"

enum note_type {
  NOTE_EVENT,
  NOTE_LAUNCH, // promises a NOTE_KERNEL
  NOTE_KERNEL, // its site is null if the device gave no time
  NOTE_PARAMETER,
  NOTE_RUN,
  NOTE_QUERY,
};

// The flags of a NOTE_RUN, beside LOG_RUN_DETACHED. Those of an event say which arguments it has.
enum { NOTE_IS_NESTED = 0x100, NOTE_IS_SHARED = 0x200 };

struct note {
  uint16_t type, flags;
  uint32_t thread_id;
  job_handle run;
  union {
    struct {
      struct trace_site *site;
      uint64_t start_ns, latency_ns;
      union {
        struct {
          uint64_t amount, items;
        };
        struct {
          job_handle outer_run;
          uint64_t dropped_events;
        };
      };
    };
    struct parameter parameter;
  };
};

enum { BLOCK_NOTES = 145 };
enum { PREFETCH_BYTES = 512 };

struct trace_block {
  _Alignas(64) uint16_t count;
  uint16_t read_count;
  uint32_t next; // a block's number, from 1; or 0
  _Alignas(64) struct note notes[BLOCK_NOTES];
};

// False without memory.
bool trace_queue_initialize(void);
struct note *trace_queue_extend(struct trace_thread *queue);

// A block was last in the sampler's cache, and a store that waits for it soon stalls the thread.
// On x86-64 the builtin asks only to read, unless the build names a processor.
static inline void trace_queue_prefetch(const void *line) {
#if defined(__x86_64__)
  __asm__("prefetchw (%0)" : : "r"(line));
#else
  __builtin_prefetch(line, 1);
#endif
}

// Room for `count` notes in a row, to fill in and then publish. Null when the pool is used up.
static inline struct note *trace_queue_reserve(struct trace_thread *queue, uint32_t count) {
  struct trace_block *block = queue->newest;
  return block && block->count + count <= BLOCK_NOTES ? &block->notes[block->count]
                                                      : trace_queue_extend(queue);
}

static inline void trace_queue_publish(struct trace_thread *queue, uint32_t count) {
  struct trace_block *block = queue->newest;
  RELEASE(block->count, block->count + count);
  for (uint32_t i = 0; i < count; i++)
    trace_queue_prefetch((char *)&block->notes[block->count - i] + PREFETCH_BYTES);
}

// For the sampler: passes on at least what every thread had published when it was called.
void trace_queue_drain(void (*take)(const struct note *notes, uint32_t count));

// In the child of a fork.
void trace_queue_forget_all(void);

#endif
