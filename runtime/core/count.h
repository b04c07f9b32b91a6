// Exact counts that belong to an invocation: device calls, kernels and allocations.
//
// A live invocation counts on a sheet of its own. When it ends as a run the sheet is added to its
// pipeline's, and when it ends as a query the sheet is dropped. Whatever happens in an invocation
// also happens in those around it and in the process, so a count is the head of a chain with one
// link for each. Every function is signal-safe and lock-free, and nothing here is ever freed.
#ifndef PROF_COUNT_H
#define PROF_COUNT_H

#include "core/level.h"
#include "core/thread.h"

enum subject_kind {
  SUBJECT_OPERATION,
  SUBJECT_ROUND_TRIP,
  SUBJECT_KERNEL,
  SUBJECT_HEAP,
  SUBJECT_LOOP,    // of a parallel row: see loop_amounts. Its chain is one link
  SUBJECT_WATCHED, // thread time, and the part of it on a processor; see cpu_watch.h
  SUBJECT_RUNNING
};

// What is counted. The fields that its kind does not use are zero.
struct subject {
  enum subject_kind kind;
  uint32_t operation;                  // enum offload_operation
  const struct label *kernel, *device; // their names
  struct node *token;                  // for a row: the arguments of row_at
  const struct context *context;
  struct node *anchor;
  const struct label *nested; // the invocation below that row in which it happened
};

struct amounts {
  uint64_t calls, bytes, ns;
};

enum { COUNT_NUMBER_BITS = 20 };

struct count {
  _Alignas(64) struct entry entry;
  struct sheet *sheet;
  struct count *outer; // the same events, as the enclosing invocation sees them
  bool is_listed;
  uint32_t number;     // unique, and never 0
  uint64_t newest_era; // of its blocks; see block.h
  _Alignas(64) struct level heap;
  uint64_t own_calls;     // by its sheet's owner
  struct amounts amounts; // what count_amounts adds to those two
  struct count *next;
  struct subject subject;
};

struct sheet {
  struct count *counts; // those that are in use
  uint64_t opened;      // the era in which it began to count; 0 once its invocation has ended
  struct thread *owner; // of the levels here and in its counts: the first thread to allocate
  struct level heap;
  uint32_t debts;       // amounts that are promised and yet to come
  struct sheet *target; // once it has ended: its pipeline's, or null for a query
  struct node *anchor;
  uint64_t epoch;
  bool is_reusable, is_free; // it has outlived an invocation; and is now nobody's
  struct sheet *next;
};

// The chain for a subject in a job. Null while profiling is stopped, and without memory.
struct count *count_find(job_handle job, const struct subject *subject);

// Takes null.
void count_add(struct count *count, struct amounts amounts);

// The count of a parallel row, or of a row of tasks, and what to add to it.
struct count *count_of_loop(struct place place);
static inline struct amounts loop_amounts(uint64_t loops, uint64_t threads, uint64_t tasks) {
  return (struct amounts){loops, threads, tasks};
}

struct amounts count_amounts(const struct count *count);

// A result of count_find that is used again, for the same subject and invocation, while it is
// current. The same job is not enough: a standing team works for one invocation after another.
struct kept_count {
  struct count *count;
  uint64_t era, epoch;
};
struct kept_count count_keep(struct count *count);

// Whether a sheet still counts for the invocation that it did in an era.
static inline bool sheet_is_open_since(const struct sheet *sheet, uint64_t era) {
  return LOAD(sheet->opened) - 1 < era;
}

static inline bool count_is_current(const struct kept_count *kept) {
  for (const struct count *count = kept->count; count; count = count->outer)
    if (!sheet_is_open_since(count->sheet, kept->era))
      return false;
  return kept->count && kept->epoch == LOAD(timeline.epoch) && !timeline_is_stopped();
}

// Makes a chain ready for count_hold, which does no more than add.
void count_prepare_to_hold(struct count *count, struct thread *thread);

// Count one block of memory, for a thread that is locked. A release takes the era of the kept
// count, and affects only the invocations that are still the ones that the block was held in.
static inline void count_hold(struct count *count, const struct thread *thread, uint64_t bytes) {
  for (; count; count = count->outer) {
    bool is_owner = LOAD(count->sheet->owner) == thread;
    level_hold(&count->heap, is_owner, bytes);
    level_hold(&count->sheet->heap, is_owner, bytes);
    if (is_owner)
      OWNER_ADD(count->own_calls, 1);
    else
      FETCH_ADD(count->amounts.calls, 1);
  }
}

static inline __attribute__((always_inline)) void
count_release(struct count *count, const struct thread *thread, uint64_t bytes, uint64_t era) {
  for (; count; count = count->outer) {
    struct sheet *sheet = count->sheet;
    if (!sheet_is_open_since(sheet, era))
      continue;
    bool is_owner = thread && LOAD(sheet->owner) == thread;
    level_release(&count->heap, is_owner, bytes);
    level_release(&sheet->heap, is_owner, bytes);
  }
}

// Promises an amount that may come after the invocation has ended. Each promise is kept once.
void count_promise(struct count *count);
void count_keep_promise(struct count *count, struct amounts amounts);

// For a job that has a sheet and has ended.
void count_close(struct job *job, bool is_run);

// What a pipeline's runs have counted; null if nothing.
const struct sheet *count_sheet(const struct pipeline *pipeline);

// Call after the epoch has changed.
void count_reset(void);

#endif
