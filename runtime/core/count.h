// Exact counts that belong to an invocation. The core counts parallel loops; a feature counts what
// it likes, by defining a `count_kind`.
//
// A live invocation counts in a set of its own. When it ends as a run the set is folded into its
// pipeline's, and when it ends as a query the set is dropped. Whatever happens in an invocation
// also happens in those around it and in the process, so a count is the head of a chain with one
// link for each.
//
// Nothing here is ever freed, so a stale pointer is harmless, and sets must be reused instead. A
// set only ever serves one call site below one enclosing set. That keeps every link of its chains
// right for the next invocation, and memory then depends on how many invocations are open at once,
// not on how many there have been. Every function is signal-safe and lock-free.
#ifndef PROF_COUNT_H
#define PROF_COUNT_H

#include "core/thread.h"
#include "model/profile.h"

struct count;

struct count_kind {
  size_t value_bytes;       // of a count's `values`
  bool is_innermost_only;   // its chains have one link
  bool is_in_thread_tables; // as well as in the process's

  // Unless these two are given, the values are sums of 64 bits each. `fold` empties a count into a
  // total, which may be null.
  void (*fold)(struct count *count, struct count *total);
  bool (*is_empty)(const struct count *count);

  // Copies a count that is not empty into a profile; false without memory. `row` is null if it has
  // none. `finish`, if given, follows the last count of the kind.
  bool (*put)(const struct count *count, struct profile_row *row, struct profile_pipeline *out);
  void (*finish)(struct profile_pipeline *out);
};

// What is counted. The fields that its kind does not use are zero.
struct subject {
  const struct count_kind *kind;
  uint32_t variant; // these two tell the counts of a kind apart
  const struct label *names[2];

  struct node *token; // for a row: the arguments of row_at
  const struct context *context;
  struct node *anchor;        // only in a pipeline's set
  const struct label *nested; // the row below that one in which it happened

  const struct thread *thread; // asks for a count of that thread's own, to spare contention
};

struct count {
  struct entry entry;
  struct count_set *set;
  struct count *outer; // the same events, as the enclosing invocation sees them
  struct count *total; // in its pipeline's set
  struct count *next;
  bool is_listed;
  struct subject subject;
  _Alignas(64) uint64_t values[];
};

struct count_set {
  _Alignas(64) struct count *counts; // those that are in use
  struct count_site *site;           // null for the process's set and the pipelines'
  uint64_t opened;                   // the era in which it began to count; 0 while it is free
  job_handle invocation;
  uint64_t epoch;
  uint32_t references; // by its invocation, by the sets within it, and by count_retain
  bool has_ended, is_run;
  struct count_set *next_free;
};

// The set that a job counts in. Without memory it is that of an enclosing job.
struct count_set *count_set_of(job_handle job);

// What a pipeline's runs have counted; null if nothing.
const struct count_set *count_set_of_pipeline(const struct pipeline *pipeline);

// The token at which a set's invocation began.
struct node *count_set_anchor(const struct count_set *set);

// The chain for a subject. Null without memory.
struct count *count_in(struct count_set *set, const struct subject *subject);

// The same for a job, and null while profiling is stopped.
struct count *count_find(job_handle job, const struct subject *subject);

// Adds sums, laid out as the kind's values, to every link of a chain or to one. These take null.
void count_add(struct count *count, const void *values);
void count_add_to_link(struct count *count, const void *values);

// Copies a count's sums.
void count_read(const struct count *count, void *values);

// For a kind that changes its values itself: call it at least once for each link and invocation.
void count_mark_used(struct count *count);

// Keeps a set from being reused, for amounts that may come after its invocation has ended. They
// still reach its pipeline, unless it was a query. False if it is too late for that.
bool count_retain(struct count_set *set);
void count_release(struct count_set *set);

// A count that is used again, for the same subject and invocation, while it is current. The same
// job is not enough: a standing team works for one invocation after another.
struct kept_count {
  struct count *count;
  uint64_t era, epoch;
};
struct kept_count count_keep(struct count *count);

// Whether a set still counts for the invocation that it did in an era.
static inline bool count_set_is_open_since(const struct count_set *set, uint64_t era) {
  return LOAD(set->opened) - 1 < era;
}

static inline bool count_is_current(const struct kept_count *kept) {
  return kept->count && count_set_is_open_since(kept->count->set, kept->era) &&
         !LOAD(kept->count->set->has_ended) && kept->epoch == LOAD(timeline.epoch) &&
         !timeline_is_stopped();
}

// For an invocation that has ended.
void count_close(struct job *job, bool is_run);

// Call after the epoch has changed.
void count_reset(void);

#endif
