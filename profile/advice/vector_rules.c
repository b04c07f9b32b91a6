// Advice on hot loops, from their counters.
#include "advice/advice_rules.h"

#include <string.h>

enum {
  // With fewer operations a call than this, there is no loop worth vectorising.
  LEAST_LOOP_OPERATIONS = 1000,
  // A row that takes longer for each operation and access spends its time on something else.
  MOST_OPERATION_NS = 25
};

#define VECTOR_REMARKS                                                                             \
  "-Rpass-analysis=loop-vectorize or -fopt-info-vec-missed says what is in the way."

static double accesses(const uint64_t *counts) {
  return (double)counts[COUNTER_SCALAR_ACCESSES] + (double)counts[COUNTER_VECTOR_ACCESSES] +
         (double)counts[COUNTER_GATHER_ACCESSES];
}

static bool is_hot_loop(const struct advice_case *at) {
  const uint64_t *counts = at->row->counters.of;
  double calls = counts[COUNTER_CALLS] ? (double)counts[COUNTER_CALLS] : (double)at->pipeline->runs;
  return percent_of_run(at, at->row->self_ns) >= 20 && calls > 0 &&
         (double)counts[COUNTER_FLOPS] + accesses(counts) >= LEAST_LOOP_OPERATIONS * calls;
}

// Parsers, interpreters, sorts and hash tables are integer code that no compiler can vectorise, and
// counts do not tell them from a loop over pixels. So integer code must be most of the pipeline,
// and call next to nothing.
static bool may_suit_vectors(const struct advice_case *at) {
  const struct profile_row *row = at->row;
  double flops = (double)row->counters.of[COUNTER_FLOPS];
  return 8 * flops >= accesses(row->counters.of) ||
         (percent_of_run(at, row->self_ns) > 50 && !row->is_partial &&
          over(row->self_ns + at->facts->idle_ns + at->facts->profiler_ns, row->total_ns) > 0.99);
}

static uint64_t scalar_loop(const struct advice_case *at, struct advice *advice) {
  const uint64_t *counts = at->row->counters.of;
  double all = (double)counts[COUNTER_FLOPS] + accesses(counts);
  double vector = (double)counts[COUNTER_VECTOR_FLOPS] + (double)counts[COUNTER_VECTOR_ACCESSES] +
                  (double)counts[COUNTER_GATHER_ACCESSES];
  if (!is_hot_loop(at) || vector > all / 100 || !may_suit_vectors(at) ||
      (double)at->row->thread_ns > MOST_OPERATION_NS * all)
    return 0;
  EVIDENCE("it takes %.0f%% of the time, and %s of its operations and accesses use vectors.",
           percent_of_run(at, at->row->self_ns), vector > 0 ? "under 1%" : "none");
  if (at->profile->optimization && strcmp(at->profile->optimization, "-O3") == 0)
    advice->remedy = "If its iterations are independent, restrict or `omp simd` may vectorise "
                     "it; " VECTOR_REMARKS;
  return at->row->self_ns;
}

// Each gather has a load of its indices beside it, so a loop of little else has a third.
static uint64_t gathers(const struct advice_case *at, struct advice *advice) {
  const uint64_t *counts = at->row->counters.of;
  if (!is_hot_loop(at) || 3.5 * (double)counts[COUNTER_GATHER_ACCESSES] <= accesses(counts))
    return 0;
  EVIDENCE("it takes %.0f%% of the time, and %.0f%% of its accesses are gathers or scatters, which "
           "touch memory once for each lane.",
           percent_of_run(at, at->row->self_ns),
           100 * (double)counts[COUNTER_GATHER_ACCESSES] / accesses(counts));
  return at->row->self_ns;
}

const struct advice_rule vector_rules[] = {
    {"scalar_loop", scalar_loop,
     "If its iterations are independent, -O3, restrict or `omp simd` may vectorise "
     "it; " VECTOR_REMARKS},
    {"gathers", gathers,
     "Lay the data out in the order that the loop reads it, or copy it into that order once."},
    {0}};
