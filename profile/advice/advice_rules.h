// The rules of advice.h, and what they are told.
#ifndef PROF_ADVICE_RULES_H
#define PROF_ADVICE_RULES_H

#include "model/tree.h"

struct advice {
  const char *code, *remedy;
  const struct profile_row *row;
  uint64_t stake_ns;
  char evidence[sizeof((struct profile_advice *)0)->evidence];
};

// Wall times of a row with its descendants, unless they say otherwise. Those of a partial row may
// be short.
struct row_facts {
  uint64_t thread_ns, work_thread_ns; // thread time, and the part of it that is no wait
  uint64_t idle_ns, idle_thread_ns;   // team members with nothing to do, outside loops nested in it
  uint64_t serial_ns, parallel_ns;    // work on one thread; anything on several
  uint64_t lock_ns;                   // in its own calls of locks
  uint64_t profiler_ns;               // in libprof's hooks, right under it
  uint64_t allocating_ns, freeing_ns; // in its own calls of allocators
  uint64_t work_watched_ns, work_running_ns; // of the work, as in a row
  const struct profile_row *longest_lock;    // of its own calls of locks; may be null
  bool is_foreign;                           // it is another thread's
  bool is_in_loop;                           // a parallel one
};

struct advice_case {
  const struct profile *profile;
  const struct profile_pipeline *pipeline;
  bool is_busiest; // so it speaks for what was counted only for the whole process
  const struct tree_node *nodes;
  const struct row_facts *all_facts; // for each row
  const struct profile_row *row;
  const struct row_facts *facts;
};

// Whether so much of a pipeline's time is surely enough to give advice about.
bool advice_is_at_stake(const struct profile_pipeline *pipeline, uint64_t ns);

struct advice_rule {
  const char *code;
  // Returns the wall time at stake and writes the evidence, or returns 0. It may change the row
  // and the remedy.
  uint64_t (*test)(const struct advice_case *at, struct advice *advice);
  const char *remedy;
};

// Each ends with a null code.
extern const struct advice_rule parallel_rules[], lock_rules[], memory_rules[], vector_rules[],
    device_rules[];

#define EVIDENCE(...) snprintf(advice->evidence, sizeof advice->evidence, __VA_ARGS__)

static inline double over(uint64_t part, uint64_t whole) {
  return whole ? (double)part / (double)whole : 0;
}

static inline double percent_of_run(const struct advice_case *at, uint64_t ns) {
  return 100 * over(ns, at->pipeline->wall_ns);
}

#endif
