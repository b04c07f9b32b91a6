// Exact counts that belong to an invocation: device calls, kernels and allocations.
//
// A live invocation counts on a sheet of its own. When it ends as a run the sheet is added to its
// pipeline's, and when it ends as a query the sheet is dropped. Whatever happens in an invocation
// also happens in those around it and in the process, so a count is the head of a chain with one
// link for each. Every function is signal-safe and lock-free, and nothing here is ever freed.
#ifndef PROF_COUNT_H
#define PROF_COUNT_H

#include "thread.h"

enum subject_kind {
  SUBJECT_OPERATION,
  SUBJECT_KERNEL,
  SUBJECT_HEAP,
  SUBJECT_LOOP,    // of a parallel row: its `bytes` are threads, and its chain is one link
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

struct count {
  struct entry entry;
  struct sheet *sheet;
  struct count *outer; // the same events, as the enclosing invocation sees them
  struct amounts amounts;
  uint64_t released_bytes, peak_bytes;
  bool is_listed;
  struct count *next;
  struct subject subject;
};

struct sheet {
  struct count *counts; // those that are in use
  uint64_t opened;      // the era in which it began to count; 0 once its invocation has ended
  uint64_t held_bytes, peak_bytes;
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

// Counts one loop of a team, on the thread that began it.
void count_loop(const struct job *team, uint64_t team_size);

// Counts one block of memory, and returns the era to give back with it. Releasing it affects only
// the invocations that are still the ones it was held in.
uint64_t count_hold(struct count *count, uint64_t bytes);
void count_release(struct count *count, uint64_t bytes, uint64_t era);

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
